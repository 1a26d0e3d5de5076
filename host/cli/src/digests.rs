//! Tells one build of a program or a plugin from another.

use anyhow::{Context, Result};
use dotbsp_loader::Plugin;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Remembers the digest of each file that it has read, as several games may use one plugin.
#[derive(Default)]
pub struct Digests(Mutex<BTreeMap<PathBuf, String>>);

impl Digests {
    pub fn of(&self, path: &Path) -> io::Result<String> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(digest) = known().get(path) {
            return Ok(digest.clone());
        }
        let digest = digest_of(path)?;
        known().insert(path.into(), digest.clone());
        Ok(digest)
    }

    /// A fingerprint of the files of these plugins.
    pub fn of_plugins(&self, plugins: &[Plugin]) -> Result<String> {
        let paths = plugins.iter().map(|plugin| &plugin.path);
        paths
            .map(|path| self.of(path).with_context(|| path.display().to_string()))
            .collect()
    }
}

/// A fast, non-cryptographic hash of a file. SHA-256 would take a third of the time of a `fleet`
/// that has nothing to do.
pub fn digest_of(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, std::fs::File::open(path)?);
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    while let piece @ [_, ..] = file.fill_buf()? {
        let length = piece.len();
        hasher.write(piece);
        file.consume(length);
    }
    Ok(hex::encode(hasher.finish().to_le_bytes()))
}
