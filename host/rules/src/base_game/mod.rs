//! The user's own copy of a base game's records: materials, texture and model
//! headers, and scripts. They are read in place, and only a preview takes more of them.

mod files;
mod steam;

pub(crate) use files::files_under;
pub use steam::{InstalledGame, installed_games};

use crate::Result;
use dotbsp_formats::scripts::Scripts;
use files::Place;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Before a path that is given to [`BaseGame::read`]: all of the file is wanted, even of a texture.
pub const WHOLE: &str = "whole:";

#[derive(Default)]
pub struct BaseGame {
    /// By game path.
    files: BTreeMap<String, Place>,
    scripts: Scripts,
    /// `None` if there are no scripts.
    scripts_digest: Option<Sha256>,
}

impl BaseGame {
    /// Indexes the loose files and VPK archives under `folder`, which need not exist.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_all(&[folder.to_owned()])
    }

    /// As [`Self::open`], for several folders and archives. Of two files with one path, the earlier one's wins.
    pub fn open_all(sources: &[PathBuf]) -> Result<Self> {
        let mut base = Self::default();
        for source in sources.iter().rev().filter(|source| source.exists()) {
            base.files.extend(files::index(source)?);
        }
        for (path, place) in base
            .files
            .iter()
            .filter(|(path, _)| Scripts::is_script(path))
        {
            let bytes = place.read(usize::MAX)?;
            base.scripts.add(path, &bytes);
            base.scripts_digest
                .get_or_insert_default()
                .update(Sha256::digest(&bytes));
        }
        Ok(base)
    }

    pub fn scripts(&self) -> &Scripts {
        &self.scripts
    }

    /// How many of its files have this ending.
    pub fn count(&self, ending: &str) -> usize {
        self.files
            .keys()
            .filter(|path| path.ends_with(ending))
            .count()
    }

    /// The file at a game path; of a texture, only the header, unless the path begins with [`WHOLE`].
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let whole = path.strip_prefix(WHOLE);
        let length = if whole.is_none() && path.ends_with(".vtf") {
            dotbsp_formats::vtf::HEADER_SIZE
        } else {
            usize::MAX
        };
        self.files
            .get(whole.unwrap_or(path))
            .map(|place| place.read(length))
            .transpose()
    }

    /// A fingerprint of the scripts and of what stands at these paths; `None` if there is nothing.
    pub fn fingerprint(&self, paths: &BTreeSet<String>) -> Result<Option<String>> {
        let mut digest = self.scripts_digest.clone();
        for path in paths {
            if let Some(bytes) = self.read(path)? {
                let digest = digest.get_or_insert_default();
                digest.update(path);
                digest.update(Sha256::digest(&bytes));
            }
        }
        Ok(digest.map(|digest| hex::encode(&digest.finalize()[..16])))
    }
}
