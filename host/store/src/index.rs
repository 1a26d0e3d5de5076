//! The names of the stored maps, and the locks that let several runs share a store.

use crate::error::At;
use crate::{GameName, MapHash, MapName, Result, Store, files, sealed};
use dotbsp_manifest::document::{self, Document};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub(crate) const INDEX: &str = "index.json";
pub(crate) const REMOVED: &str = "removed.json";
const SCRATCH: &str = ".scratch";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    pub maps: BTreeMap<MapName, MapHash>,
    #[serde(skip)]
    pub removed: BTreeSet<MapName>,
}

impl Document for Index {
    const FORMAT: &str = "dot-bsp-index";
    const VERSION: u32 = 1;
}

/// Lets `fleet` tell a map that was taken down from one that this store never had.
#[derive(Default, Serialize, Deserialize)]
struct Removed {
    maps: BTreeSet<MapName>,
}

impl Document for Removed {
    const FORMAT: &str = "dot-bsp-removed";
    const VERSION: u32 = 1;
}

impl Index {
    pub fn read(store: &Store) -> Result<Self> {
        // A missing index is read from its spare. If it were taken for an empty one, the next
        // write would overwrite the spare too.
        let path = store.root.join(INDEX);
        let mut index: Self = match document::read_if_present(&path)? {
            Some(index) => index,
            None => document::read_if_present(&sealed::spare(&path))?.unwrap_or_default(),
        };
        let removed: Removed =
            document::read_if_present(&store.root.join(REMOVED))?.unwrap_or_default();
        index.removed = removed.maps;
        index.removed.retain(|name| !index.maps.contains_key(name));
        Ok(index)
    }

    /// Returns once the new index would outlast a power cut. The caller holds the lock.
    pub fn write(&self, store: &Store) -> Result<()> {
        let removed = Removed {
            maps: self.removed.clone(),
        };
        if !removed.maps.is_empty() {
            sealed::write(&store.root.join(REMOVED), &removed, &store.syncer)?;
        }
        sealed::write(&store.root.join(INDEX), self, &store.syncer)?;
        store.syncer.sync(&store.root)
    }

    pub fn games_of(&self, hash: &MapHash) -> BTreeSet<GameName> {
        let names = self.maps.iter().filter(|(_, stored)| *stored == hash);
        names.map(|(name, _)| name.game.clone()).collect()
    }
}

/// A folder inside the store for work in progress, deleted when dropped.
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _in_use: File,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Store {
    /// Held while the index, the links or any credit change.
    pub(crate) fn lock(&self) -> Result<File> {
        let (file, path) = self.lock_file(".lock")?;
        file.lock().at(&path)?;
        Ok(file)
    }

    pub(crate) fn scratch(&self) -> Result<Scratch> {
        let (in_use, lock_path) = self.lock_file(".scratch.lock")?;
        let parent = self.root.join(SCRATCH);
        // With no other run at work, whatever lies here was left by one that was killed.
        // What cannot be deleted now, as some program has it open, is left for a later run.
        files::share_lock(&in_use, || _ = fs::remove_dir_all(&parent)).at(&lock_path)?;
        fs::create_dir_all(&parent).at(&parent)?;
        Ok(Scratch {
            folder: tempfile::tempdir_in(&parent).at(&parent)?,
            _in_use: in_use,
        })
    }

    /// Deletes what killed runs have left in the scratch folder, unless another run is at work there.
    pub(crate) fn clear_scratch(&self) -> Result<()> {
        let items = fs::read_dir(self.root.join(SCRATCH));
        if items.is_ok_and(|mut items| items.next().is_some()) {
            self.scratch()?;
        }
        Ok(())
    }

    /// Keeps changes out while it is held. `None` in a store that was never locked.
    pub(crate) fn read_lock(&self) -> Option<File> {
        let file = File::open(self.root.join(".lock")).ok()?;
        file.lock_shared().ok()?;
        Some(file)
    }

    fn lock_file(&self, name: &str) -> Result<(File, PathBuf)> {
        fs::create_dir_all(&self.root).at(&self.root)?;
        let path = self.root.join(name);
        Ok((File::create(&path).at(&path)?, path))
    }
}
