//! The journal: what a change to the store is about to touch. It is written before the change and
//! deleted after it, so that the next run can clear up after one that was killed.
//!
//! The index decides. An entry that it does not name is deleted, whether the run was killed before
//! it named a new one or after it dropped an old one.

use crate::error::At;
use crate::index::{INDEX, Index, REMOVED};
use crate::{MapHash, MapName, Result, Store, files, sealed};
use dotbsp_manifest::document::{self, Document};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Journal {
    /// The names whose links may be wrong.
    pub names: BTreeSet<MapName>,
    /// The entries that may have no name, or the wrong games in their credit.
    pub entries: BTreeSet<MapHash>,
}

impl Document for Journal {
    const FORMAT: &str = "dot-bsp-journal";
    const VERSION: u32 = 1;
}

impl Store {
    /// Clears up after a run that was killed. Nothing is written if there was none.
    pub fn recover(&self) -> Result<()> {
        let has_drafts = files::drafts(&self.root, 1).next().is_some();
        if has_drafts || self.journal_path().exists() {
            let _lock = self.lock()?;
            self.finish_journal()?;
        }
        self.clear_scratch()
    }

    /// The caller holds the lock, and has called [`finish_journal`](Self::finish_journal).
    pub(crate) fn open_journal(&self, journal: &Journal) -> Result<()> {
        let bytes = document::compact(journal);
        files::write_synced(&self.journal_path(), &bytes, &self.syncer)?;
        self.syncer.sync(&self.root)
    }

    pub(crate) fn close_journal(&self) -> Result<()> {
        files::remove(&self.journal_path())
    }

    /// Makes all that a killed run's journal lists agree with the index, and returns that journal.
    /// The caller holds the lock.
    pub(crate) fn finish_journal(&self) -> Result<Journal> {
        files::sweep(&self.root, 1);
        let path = self.journal_path();
        if !path.exists() {
            return Ok(Journal::default());
        }
        // A damaged journal must not block the store. `check` finds the entries that it listed.
        let bytes = std::fs::read(&path).at(&path)?;
        let journal: Journal = document::parse(&bytes).unwrap_or_default();
        for name in [INDEX, REMOVED] {
            sealed::repair(&self.root.join(name), &self.syncer)?;
        }
        let index = Index::read(self)?;
        // Only a failure to delete an entry is an error. `check` reports damage to one that stays,
        // and nothing reads the links.
        for name in &journal.names {
            _ = match index.maps.get(name) {
                Some(hash) => self.link(name, hash),
                None => self.unlink(name),
            };
        }
        for hash in &journal.entries {
            if index.games_of(hash).is_empty() {
                self.release(hash, &index)?;
            } else {
                _ = self.entry(hash).tidy();
                _ = self.release(hash, &index);
            }
        }
        self.close_journal()?;
        Ok(journal)
    }

    fn journal_path(&self) -> PathBuf {
        self.root.join(".journal.json")
    }
}
