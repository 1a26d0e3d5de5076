//! Writing a file so that it appears whole or not at all.

use crate::Result;
use crate::error::At;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

const DRAFT: &str = ".draft-";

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
        .prefix(DRAFT)
        .make_in(folder, |path| File::create_new(path));
    let mut draft = draft.at(path)?;
    draft.as_file_mut().write_all(bytes).at(path)?;
    draft
        .persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
        .at(path)
}

/// Deletes the drafts that a killed run has left, down to this depth. No other run may be writing there.
pub fn sweep(folder: &Path, depth: usize) {
    for item in walkdir::WalkDir::new(folder)
        .max_depth(depth)
        .into_iter()
        .flatten()
    {
        if item
            .file_name()
            .as_encoded_bytes()
            .starts_with(DRAFT.as_bytes())
        {
            _ = std::fs::remove_file(item.path());
        }
    }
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
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
        other => other.at(path),
    }
}
