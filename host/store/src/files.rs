//! Writing a file so that it appears whole or not at all, while other programs use its folder.

use crate::error::At;
use crate::{Result, Syncer};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DRAFT: &str = ".draft-";
/// How many former versions of one library may be in use at a time.
const MAX_REPLACED: u32 = 32;
/// The pauses between the tries at a file that is in use, in milliseconds.
const PAUSES: [u64; 7] = [2, 10, 30, 100, 300, 600, 1000];

/// Makes `path` hold `bytes`. A file that already does is left untouched.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_synced(path, bytes, &Syncer::none())
}

/// As [`write_whole`]. The bytes are synced before they get the name, so that a power cut leaves
/// either the old file or the new one.
pub(crate) fn write_synced(path: &Path, bytes: &[u8], syncer: &Syncer) -> Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    let folder = path
        .parent()
        .filter(|folder| *folder != "")
        .unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder).at(folder)?;
    // Made with `File::create_new` so that it gets the user's usual permissions.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .make_in(folder, |path| File::create_new(path));
    let mut draft = draft.at(path)?;
    draft.as_file_mut().write_all(bytes).at(path)?;
    // On Windows, `persist` refuses a path of over 260 characters, and to replace a file that is being read.
    let mut draft = draft.into_temp_path();
    syncer.sync(&draft)?;
    rename(&draft, path).at(path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// As [`write_whole`], for a library that a running program may have loaded. Windows lets such a file
/// be renamed, but neither replaced nor deleted. So it is moved aside, and a later call deletes it.
pub fn write_library(path: &Path, bytes: &[u8]) -> Result<()> {
    let aside = |number: u32| path.with_added_extension(format!("{number}.replaced"));
    for former in (1..=MAX_REPLACED).map(aside) {
        _ = std::fs::remove_file(former);
    }
    let written = write_whole(path, bytes);
    if written.is_err()
        && cfg!(windows)
        && let Some(free) = (1..=MAX_REPLACED).map(aside).find(|name| !name.exists())
        && std::fs::rename(path, &free).is_ok()
    {
        return write_whole(path, bytes).inspect_err(|_| _ = std::fs::rename(free, path));
    }
    written
}

/// Renames a file or a folder, and waits a little if it is in use.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_while(is_in_use, || std::fs::rename(from, to))
}

/// Takes a shared lock on the file. Before that it calls `tidy`, if no other run has the file locked.
pub fn share_lock(file: &File, tidy: impl FnOnce()) -> io::Result<()> {
    if file.try_lock().is_ok() {
        tidy();
        unlock(file);
    }
    file.lock_shared()
}

/// Gives up a shared lock for an exclusive one. Returns false, and holds no lock, if another run has one.
pub fn take_sole_lock(file: &File) -> bool {
    unlock(file);
    file.try_lock().is_ok()
}

/// Deletes the drafts that a killed run has left, down to this depth. No other run may be writing there.
pub fn sweep(folder: &Path, depth: usize) {
    for draft in drafts(folder, depth) {
        _ = std::fs::remove_file(draft);
    }
}

pub(crate) fn drafts(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_draft = |item: &walkdir::DirEntry| {
        let name = item.file_name().as_encoded_bytes();
        name.starts_with(DRAFT.as_bytes())
    };
    let found = walkdir::WalkDir::new(folder).max_depth(depth).into_iter();
    found
        .flatten()
        .filter(is_draft)
        .map(walkdir::DirEntry::into_path)
}

/// Every file under a folder that is not hidden.
pub fn under(folder: &Path) -> BTreeSet<PathBuf> {
    let found = walkdir::WalkDir::new(folder).into_iter().flatten();
    let files = found.filter(|item| {
        !item.file_type().is_dir() && !item.file_name().as_encoded_bytes().starts_with(b".")
    });
    files.map(walkdir::DirEntry::into_path).collect()
}

/// Whether the file holds exactly these bytes. It is read piece by piece, as it may be as large
/// as a map.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    const PIECE: usize = 1 << 18;
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    if !file
        .metadata()
        .is_ok_and(|metadata| metadata.len() == bytes.len() as u64)
    {
        return false;
    }
    let mut held = vec![0; bytes.len().min(PIECE)];
    bytes.chunks(PIECE).all(|piece| {
        let held = &mut held[..piece.len()];
        file.read_exact(held).is_ok() && held == piece
    })
}

/// Deletes a file or link; one that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match retry_while(is_in_use, || std::fs::remove_file(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.at(path),
    }
}

/// Call it before taking the other kind of lock: Windows adds a second lock where Unix exchanges them.
fn unlock(file: &File) {
    // Wine reports a fault although it has unlocked the file.
    _ = file.unlock();
}

/// On Windows an open file can block a rename or a deletion, and virus scanners open every new file
/// for a moment.
fn is_in_use(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(ACCESS_DENIED | SHARING_VIOLATION)
        )
}

fn retry_while(
    may_pass: fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for pause in PAUSES {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(pause)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_that_is_alone_tidies_or_gets_the_sole_lock() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = [(); 2].map(|()| File::create(folder.path().join("lock")).unwrap());
        let mut tidied = Vec::new();
        share_lock(&first, || tidied.push("first")).unwrap();
        share_lock(&second, || tidied.push("second")).unwrap();
        assert_eq!(tidied, ["first"]);
        assert!(!take_sole_lock(&first));
        assert!(take_sole_lock(&second));
    }

    #[test]
    fn a_file_is_replaced_at_a_long_path_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a".repeat(200)).join("b".repeat(200));
        write_whole(&path, b"old").unwrap();
        write_whole(&path, b"new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
        assert_eq!(path.with_file_name("").read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_library_that_was_moved_aside_is_deleted_later() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.dll");
        std::fs::write(folder.path().join("game.dll.2.replaced"), "old").unwrap();
        write_library(&path, b"new").unwrap();
        assert_eq!(under(folder.path()), [path].into());
    }

    #[test]
    fn only_a_fault_that_may_pass_is_tried_again() {
        use io::ErrorKind::{NotFound, ResourceBusy};
        let mut faults = [ResourceBusy, ResourceBusy, NotFound, ResourceBusy].into_iter();
        let outcome = retry_while(
            |error| error.kind() == ResourceBusy,
            || faults.next().map_or(Ok(()), |kind| Err(kind.into())),
        );
        assert_eq!(outcome.unwrap_err().kind(), NotFound);
    }
}
