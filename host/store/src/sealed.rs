//! The files that cannot be derived. Each carries a checksum, and has a hidden spare to be restored from.

use crate::error::At;
use crate::{Error, Result, Syncer, files};
use dotbsp_manifest::document::{self, Document};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// Writes the file and its spare. The spare is written first, so that it is never the older.
pub(crate) fn write<T: Document + Serialize>(
    path: &Path,
    document: &T,
    syncer: &Syncer,
) -> Result<()> {
    let bytes = seal(&document::pretty(document));
    files::write_synced(&spare(path), &bytes, syncer)?;
    files::write_synced(path, &bytes, syncer)
}

/// Checks the file and its spare. It is no fault if both are absent.
pub(crate) fn check(path: &Path) -> Vec<Error> {
    let mut faults = Vec::new();
    for path in [path.to_owned(), spare(path)] {
        if path.exists() && read_if_intact(&path).is_none() {
            let fault = "it is not as dotbsp wrote it";
            faults.push(Error::Damaged { path, fault });
        }
    }
    if !path.exists() && spare(path).exists() {
        faults.push(Error::Damaged {
            path: path.to_owned(),
            fault: "it is missing",
        });
    }
    faults
}

/// Restores each from the other. What a damaged file held is kept beside it, as `.damaged`.
pub(crate) fn repair(path: &Path, syncer: &Syncer) -> Result<()> {
    match (read_if_intact(path), read_if_intact(&spare(path))) {
        (Some(bytes), _) => files::write_synced(&spare(path), &bytes, syncer),
        (None, Some(bytes)) => {
            if path.exists() {
                std::fs::copy(path, path.with_added_extension("damaged")).at(path)?;
            }
            files::write_synced(path, &bytes, syncer)
        }
        (None, None) => Ok(()),
    }
}

pub(crate) fn spare(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    path.with_file_name(format!(".{name}.spare"))
}

/// Inserts a checksum of the JSON as its second line.
fn seal(json: &[u8]) -> Vec<u8> {
    let (brace, rest) = json.split_at(json.len().min(2));
    let checksum = hex::encode(&Sha256::digest(json)[..8]);
    let line = format!("  \"checksum\": \"{checksum}\",\n");
    [brace, line.as_bytes(), rest].concat()
}

fn read_if_intact(path: &Path) -> Option<Vec<u8>> {
    let bytes = std::fs::read(path).ok()?;
    let mut lines = bytes.splitn(3, |&byte| byte == b'\n');
    let json = [b"{\n", lines.nth(2)?].concat();
    if seal(&json) == bytes {
        Some(bytes)
    } else {
        None
    }
}
