//! The files that cannot be derived. Each carries a checksum, and has a hidden spare to be restored from.

use crate::error::At;
use crate::{Error, Result, files};
use dotbsp_manifest::document::{self, Document};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// The spare goes first, so that it is never the older.
pub(crate) fn write<T: Document + Serialize>(path: &Path, document: &T) -> Result<()> {
    let bytes = seal(&document::pretty(document));
    files::write_whole(&spare(path), &bytes)?;
    files::write_whole(path, &bytes)
}

/// Neither need be there.
pub(crate) fn check(path: &Path) -> Vec<Error> {
    let is_lost = !path.exists() && spare(path).exists();
    let changed = [path.to_owned(), spare(path)].into_iter();
    let changed = changed.filter(|path| path.exists() && whole(path).is_none());
    let faults = changed.map(|path| (path, "it is not as dotbsp wrote it"));
    let faults = faults.chain(is_lost.then(|| (path.to_owned(), "it is missing")));
    Vec::from_iter(faults.map(|(path, fault)| Error::Damaged { path, fault }))
}

/// Restores each from the other. What a damaged file held is kept beside it, as `.damaged`.
pub(crate) fn repair(path: &Path) -> Result<()> {
    match (whole(path), whole(&spare(path))) {
        (Some(bytes), _) => files::write_whole(&spare(path), &bytes),
        (None, Some(bytes)) => {
            if path.exists() {
                std::fs::copy(path, path.with_added_extension("damaged")).at(path)?;
            }
            files::write_whole(path, &bytes)
        }
        (None, None) => Ok(()),
    }
}

pub(crate) fn spare(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    path.with_file_name(format!(".{name}.spare"))
}

/// The checksum of all the other lines becomes the second.
fn seal(json: &[u8]) -> Vec<u8> {
    let (brace, rest) = json.split_at(json.len().min(2));
    let checksum = hex::encode(&Sha256::digest(json)[..8]);
    let line = format!("  \"checksum\": \"{checksum}\",\n");
    [brace, line.as_bytes(), rest].concat()
}

fn whole(path: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(path).ok()?;
    let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
    let json = [b"{\n", lines.nth(2)?].concat();
    (seal(&json) == bytes).then_some(bytes)
}
