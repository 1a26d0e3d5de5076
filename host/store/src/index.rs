//! The names of the stored maps, the links that mirror them, and the locks that
//! let several runs share a store.

use crate::error::At;
use crate::{GameName, MapHash, MapName, Result, Store, files, sealed};
use dotbsp_manifest::document::{self, Document};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub(crate) const INDEX: &str = "index.json";
pub(crate) const REMOVED: &str = "removed.json";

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

    /// The caller holds the lock.
    pub fn write(&self, store: &Store) -> Result<()> {
        let removed = Removed {
            maps: self.removed.clone(),
        };
        if !removed.maps.is_empty() {
            sealed::write(&store.root.join(REMOVED), &removed)?;
        }
        sealed::write(&store.root.join(INDEX), self)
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
        let parent = self.root.join(".scratch");
        // With no other run at work, whatever lies here was left by one that was killed.
        if in_use.try_lock().is_ok() && parent.exists() {
            fs::remove_dir_all(&parent).at(&parent)?;
        }
        in_use.lock_shared().at(&lock_path)?;
        fs::create_dir_all(&parent).at(&parent)?;
        Ok(Scratch {
            folder: tempfile::tempdir_in(&parent).at(&parent)?,
            _in_use: in_use,
        })
    }

    /// Points `<game>/raw/<map>`, beside the store, at the entry.
    pub(crate) fn link(&self, name: &MapName, hash: &MapHash) -> Result<()> {
        let (link, store_name) = self.link_path(name)?;
        let target = Path::new("../..").join(store_name).join(hash.as_str());
        if fs::read_link(&link).is_ok_and(|current| current == target) {
            return Ok(());
        }
        self.unlink(name)?;
        fs::create_dir_all(link.with_file_name("")).at(&link)?;
        #[cfg(unix)]
        let made = std::os::unix::fs::symlink(&target, &link);
        #[cfg(windows)]
        let made = std::os::windows::fs::symlink_dir(&target, &link);
        made.at(&link)
    }

    /// Only a link is ever deleted: a real folder of that name is the user's.
    pub(crate) fn unlink(&self, name: &MapName) -> Result<()> {
        let (link, _) = self.link_path(name)?;
        if link.is_symlink() {
            files::remove(&link)
        } else {
            Ok(())
        }
    }

    fn link_path(&self, name: &MapName) -> Result<(PathBuf, PathBuf)> {
        let root = self.root.canonicalize().at(&self.root)?;
        let link = root
            .with_file_name(name.game.as_str())
            .join("raw")
            .join(name.id.as_str());
        Ok((link, root.file_name().unwrap_or_default().into()))
    }

    fn lock_file(&self, name: &str) -> Result<(File, PathBuf)> {
        fs::create_dir_all(&self.root).at(&self.root)?;
        let path = self.root.join(name);
        Ok((File::create(&path).at(&path)?, path))
    }
}
