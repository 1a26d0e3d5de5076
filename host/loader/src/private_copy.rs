//! Opens a copy of a library that nothing else can write to.
//!
//! Unix maps a library's file into memory, so a build that writes over the file changes the code
//! of every program that runs it. Windows refuses such a write, and needs no copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

type Loaded = &'static libloading::Library;
/// A file's path, length and time of change.
type Version = (PathBuf, usize, SystemTime);

/// Libraries are never unloaded, so each version of a file is copied only once.
static COPIES: Mutex<BTreeMap<Version, Loaded>> = Mutex::new(BTreeMap::new());

/// `bytes` are the contents of `path`. Returns `None` if the file itself must be opened: the
/// temporary folder may forbid running code, or the library may look for others beside it.
pub(crate) fn open(
    path: &Path,
    bytes: &[u8],
    load: impl Fn(&Path) -> Option<Loaded>,
) -> Option<Loaded> {
    if cfg!(windows) {
        return None;
    }
    let changed = path.metadata().ok()?.modified().ok()?;
    let version = (path.to_owned(), bytes.len(), changed);
    let mut copies = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&library) = copies.get(&version) {
        return Some(library);
    }
    // In a folder that only this user can enter, so that nobody can put a library beside the copy.
    let folder = private_folder().ok()?;
    let copy = folder.path().join(path.file_name()?);
    std::fs::write(&copy, bytes).ok()?;
    // The copy is deleted on return. What has been mapped of it stays.
    let library = load(&copy)?;
    copies.insert(version, library);
    Some(library)
}

fn private_folder() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("dotbsp-plugin-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.tempdir()
}
