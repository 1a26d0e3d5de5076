//! The `.lmp` and Stripper files that are kept with a map, byte for byte.

use crate::error::At;
use crate::{Entry, Error, MapHash, MapId, Result, files, sealed};
use dotbsp_formats::patch::{self, Patch};
use dotbsp_manifest::document::{self, Document};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub(crate) const LIST: &str = "patches.json";
pub(crate) const FOLDER: &str = "patches";

/// A map as a server would run it.
pub struct Patched {
    pub bytes: Vec<u8>,
    /// What each patch did.
    pub notes: Vec<String>,
}

/// One entry may have several ids, and each has patches of its own.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
struct List {
    maps: BTreeMap<MapId, BTreeMap<String, MapHash>>,
}

impl Document for List {
    const FORMAT: &str = "dot-bsp-patches";
    const VERSION: u32 = 1;
}

impl Entry {
    /// The hash of each patch, by its name.
    pub fn patch_hashes(&self, id: &MapId) -> Result<BTreeMap<String, MapHash>> {
        Ok(self.list()?.maps.remove(id).unwrap_or_default())
    }

    pub fn patched(&self, id: &MapId) -> Result<Patched> {
        let mut patches = Vec::new();
        for (name, hash) in self.patch_hashes(id)? {
            let bytes = self.read_patch(&hash)?;
            patches.push(Patch { name, bytes });
        }
        let (bytes, notes) = patch::apply(self.source()?, &patches).map_err(Error::Refused)?;
        Ok(Patched { bytes, notes })
    }

    /// Adds patches, each in place of its namesake, or if `replace` in place of all. Returns whether anything has changed.
    pub(crate) fn keep_patches(
        &self,
        id: &MapId,
        patches: &[Patch],
        replace: bool,
    ) -> Result<bool> {
        let before = self.list()?;
        let mut list = before.clone();
        if replace {
            list.maps.remove(id);
        }
        for Patch { name, bytes } in patches {
            let hash = MapHash::of(bytes);
            files::write_synced(&self.patch_path(&hash), bytes, &self.syncer)?;
            list.maps
                .entry(id.clone())
                .or_default()
                .insert(name.clone(), hash);
        }
        if list == before {
            return Ok(false);
        }
        sealed::write(&self.folder.join(LIST), &list, &self.syncer)?;
        self.delete_unlisted_patches()?;
        Ok(true)
    }

    pub(crate) fn delete_unlisted_patches(&self) -> Result<()> {
        let kept = BTreeSet::from_iter(self.list()?.hashes().map(|hash| self.patch_path(hash)));
        for stray in files::under(&self.folder.join(FOLDER)).difference(&kept) {
            files::remove(stray)?;
        }
        Ok(())
    }

    pub(crate) fn check_patches(&self) -> Vec<Error> {
        let mut faults = sealed::check(&self.folder.join(LIST));
        match self.list() {
            Ok(list) => faults.extend(list.hashes().filter_map(|it| self.read_patch(it).err())),
            Err(error) if faults.is_empty() => faults.push(error),
            Err(_) => {}
        }
        faults
    }

    fn list(&self) -> Result<List> {
        Ok(document::read_if_present(&self.folder.join(LIST))?.unwrap_or_default())
    }

    fn patch_path(&self, hash: &MapHash) -> PathBuf {
        self.folder.join(FOLDER).join(hash.as_str())
    }

    fn read_patch(&self, hash: &MapHash) -> Result<Vec<u8>> {
        let path = self.patch_path(hash);
        let bytes = std::fs::read(&path).at(&path)?;
        if MapHash::of(&bytes) != *hash {
            return Err(Error::Lost(path));
        }
        Ok(bytes)
    }
}

impl List {
    fn hashes(&self) -> impl Iterator<Item = &MapHash> {
        self.maps.values().flat_map(BTreeMap::values)
    }
}
