//! Finding what is damaged in a store, and mending what can be.

use crate::index::{INDEX, REMOVED};
use crate::{Error, MapHash, MapName, Store, sealed};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// How many maps there are, and each fault with the map that it belongs to.
pub struct Checked {
    pub maps: usize,
    pub faults: Vec<(Option<MapName>, Error)>,
}

impl Store {
    /// Checks every entry. After each, `progress` is called with the number of entries in all.
    pub fn check(&self, progress: impl Fn(usize) + Sync) -> Checked {
        let own = [INDEX, REMOVED].map(|name| sealed::check(&self.root.join(name)));
        let mut checked = self.visit(progress, |hash| self.entry(hash).check());
        let own = own.into_iter().flatten().map(|fault| (None, fault));
        checked.faults.splice(..0, own);
        let _lock = self.read_lock();
        checked.faults.extend(self.unnamed_entries());
        checked
    }

    /// Repairs every entry, and returns the faults that remain.
    pub fn repair(&self, progress: impl Fn(usize) + Sync) -> crate::Result<Checked> {
        let _lock = self.lock()?;
        for name in [INDEX, REMOVED] {
            sealed::repair(&self.root.join(name), &self.syncer)?;
        }
        self.finish_journal()?;
        self.clear_scratch()?;
        let mut checked = self.visit(progress, |hash| self.entry(hash).mend());
        let own = [INDEX, REMOVED].map(|name| sealed::check(&self.root.join(name)));
        checked
            .faults
            .extend(own.into_iter().flatten().map(|fault| (None, fault)));
        checked.faults.extend(self.unnamed_entries());
        for (name, hash) in self.maps()? {
            if let Err(fault) = self.link(&name, &hash) {
                checked.faults.push((Some(name), fault));
            }
        }
        Ok(checked)
    }

    /// No journal lists these entries, so they may be maps whose names were lost. They are never deleted.
    fn unnamed_entries(&self) -> Vec<(Option<MapName>, Error)> {
        let Ok(maps) = self.maps() else {
            return Vec::new();
        };
        let named = BTreeSet::from_iter(maps.into_values());
        let items = std::fs::read_dir(&self.root)
            .into_iter()
            .flatten()
            .flatten();
        let hashes = items.filter_map(|item| item.file_name().to_str()?.parse::<MapHash>().ok());
        let present = BTreeSet::from_iter(hashes);
        let unnamed = present.difference(&named);
        Vec::from_iter(unnamed.map(|hash| (None, Error::Unnamed(self.entry(hash).folder))))
    }

    /// Calls `work` once for each entry, however many names it has.
    fn visit(
        &self,
        progress: impl Fn(usize) + Sync,
        work: impl Fn(&MapHash) -> Vec<Error> + Sync,
    ) -> Checked {
        let (maps, unread) = match self.maps() {
            Ok(maps) => (maps, None),
            Err(fault) => (BTreeMap::new(), Some((None, fault))),
        };
        let entries = BTreeMap::from_iter(maps.iter().rev().map(|(name, hash)| (hash, name)));
        let entries = Vec::from_iter(entries);
        let faults = entries
            .par_iter()
            .with_max_len(1)
            .flat_map_iter(|&(hash, name)| {
                let faults = work(hash).into_iter();
                progress(entries.len());
                faults.map(|fault| (Some(name.clone()), fault))
            });
        let mut faults: Vec<_> = faults.chain(unread).collect();
        faults.sort_by(|a, b| a.0.cmp(&b.0));
        Checked {
            maps: maps.len(),
            faults,
        }
    }
}
