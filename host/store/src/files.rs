//! Writing a file so that it appears whole or not at all.

use crate::Result;
use crate::error::At;
use std::io::Write;
use std::path::Path;

/// Makes `path` hold `bytes`. A file that already does is left untouched.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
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
        .prefix(".draft-")
        .make_in(folder, |path| std::fs::File::create_new(path));
    let mut draft = draft.at(path)?;
    draft.as_file_mut().write_all(bytes).at(path)?;
    draft
        .persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
        .at(path)
}

pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let same_length = path
        .metadata()
        .is_ok_and(|file| file.len() == bytes.len() as u64);
    same_length && std::fs::read(path).is_ok_and(|held| held == bytes)
}

/// Deletes a file or link; one that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        other => other.at(path),
    }
}
