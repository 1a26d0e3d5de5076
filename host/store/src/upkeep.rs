//! Finding what is damaged in a store, and mending what can be.

use crate::index::{INDEX, REMOVED};
use crate::{Error, MapHash, MapName, Store, files, sealed};
use rayon::prelude::*;
use std::collections::BTreeMap;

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
        checked
    }

    /// Repairs every entry, and returns the faults that remain.
    pub fn repair(&self, progress: impl Fn(usize) + Sync) -> crate::Result<Checked> {
        let _lock = self.lock()?;
        for name in [INDEX, REMOVED] {
            sealed::repair(&self.root.join(name))?;
        }
        files::sweep(&self.root, 1);
        let mut checked = self.visit(progress, |hash| self.entry(hash).mend());
        let own = [INDEX, REMOVED].map(|name| sealed::check(&self.root.join(name)));
        checked
            .faults
            .extend(own.into_iter().flatten().map(|fault| (None, fault)));
        for (name, hash) in self.maps()? {
            if let Err(fault) = self.link(&name, &hash) {
                checked.faults.push((Some(name), fault));
            }
        }
        Ok(checked)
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
