//! The content-addressed store: each source map byte for byte, its credit, and
//! what can be derived from it. Nothing here applies a rule.

pub mod files;
pub mod sources;

mod archives;
mod credit;
mod derived;
mod entry;
mod error;
mod import;
mod index;
mod journal;
mod links;
mod name;
mod patches;
mod portable;
mod rar;
mod sealed;
mod syncer;
mod upkeep;

pub use credit::{Credit, Credits, Terms};
pub use derived::doc_schema;
pub use entry::Entry;
pub use error::{Error, Result};
pub use import::{Change, Import, Stored};
pub use name::{GameName, MapHash, MapId, MapName};
pub use patches::Patched;
pub use portable::is_portable;
pub use syncer::Syncer;
pub use upkeep::Checked;

use error::At;
use index::Index;
use journal::Journal;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Store {
    root: PathBuf,
    syncer: Syncer,
}

impl Store {
    /// The folder is made when the first map is stored.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            syncer: Syncer::system(),
        }
    }

    pub fn with_syncer(self, syncer: Syncer) -> Self {
        Self { syncer, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn maps(&self) -> Result<BTreeMap<MapName, MapHash>> {
        Ok(Index::read(self)?.maps)
    }

    /// The maps that were taken down and have not been stored since.
    pub fn removed(&self) -> Result<BTreeSet<MapName>> {
        Ok(Index::read(self)?.removed)
    }

    pub fn entry(&self, hash: &MapHash) -> Entry {
        Entry {
            hash: hash.clone(),
            folder: self.root.join(hash.as_str()),
            syncer: self.syncer.clone(),
        }
    }

    /// Takes a map down. Its entry goes too, unless another name still uses it.
    pub fn remove(&self, name: &MapName) -> Result<()> {
        let _lock = self.lock()?;
        let interrupted = self.finish_journal()?;
        self.clear_scratch()?;
        let mut index = Index::read(self)?;
        let Some(hash) = index.maps.remove(name) else {
            if interrupted.names.contains(name) && index.removed.contains(name) {
                return Ok(());
            }
            return Err(Error::Unknown(name.to_string()));
        };
        self.open_journal(&Journal {
            names: [name.clone()].into(),
            entries: [hash.clone()].into(),
        })?;
        index.removed.insert(name.clone());
        index.write(self)?;
        self.unlink(name)?;
        self.release(&hash, &index)?;
        self.close_journal()
    }

    /// After an entry has lost a name: updates the games in its credit, or deletes the entry if it
    /// has no name left.
    fn release(&self, hash: &MapHash, index: &Index) -> Result<()> {
        let entry = self.entry(hash);
        let games = index.games_of(hash);
        if !games.is_empty() {
            return entry.write_credit(&Credit {
                games,
                ..entry.credit()?
            });
        }
        if !entry.folder.exists() {
            return Ok(());
        }
        // Renaming first means that an entry never shows half deleted.
        let bin = self.scratch()?;
        files::rename(&entry.folder, &bin.path().join("entry")).at(&entry.folder)
    }
}
