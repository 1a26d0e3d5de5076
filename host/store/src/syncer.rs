//! Waiting until files are on the disk, so that a power cut cannot lose them.

use crate::Result;
use crate::error::At;
use rayon::prelude::*;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type SyncPath = dyn Fn(&Path) -> io::Result<()> + Send + Sync;

/// How a file, or the list of a folder's files, is made to last.
#[derive(Clone)]
pub struct Syncer(Arc<SyncPath>);

impl Syncer {
    /// Asks the operating system, and waits for the disk.
    pub fn system() -> Self {
        Self::new(sync_to_disk)
    }

    /// Leaves it to the operating system when to write.
    pub fn none() -> Self {
        Self::new(|_| Ok(()))
    }

    pub fn new(sync: impl Fn(&Path) -> io::Result<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(sync))
    }

    pub(crate) fn sync(&self, path: &Path) -> Result<()> {
        self.0(path).at(path)
    }

    /// Syncs the paths side by side, which lets the file system serve many with one commit.
    pub(crate) fn sync_all(&self, paths: &[PathBuf]) -> Result<()> {
        paths.par_iter().try_for_each(|path| self.sync(path))
    }
}

fn sync_to_disk(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder for syncing, and syncs only a file that is open for writing.
    if cfg!(windows) && path.is_dir() {
        return Ok(());
    }
    let file = File::options().read(true).write(cfg!(windows)).open(path)?;
    // Some network file systems cannot sync a folder.
    let cannot_be_synced = [io::ErrorKind::InvalidInput, io::ErrorKind::Unsupported];
    match file.sync_all() {
        Err(error) if cannot_be_synced.contains(&error.kind()) => Ok(()),
        outcome => outcome,
    }
}
