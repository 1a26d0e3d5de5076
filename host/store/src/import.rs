//! Storing maps: entries are built in parallel out of sight, then named in order
//! under the lock.

use crate::derived::Derived;
use crate::error::At;
use crate::index::{Index, Scratch};
use crate::journal::Journal;
use crate::sources::{self, Input, Source};
use crate::{
    Credit, Credits, Entry, Error, GameName, MapHash, MapId, MapName, Result, Store, Syncer, Terms,
    files,
};
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::patch::{self, Patch};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// How many inputs are built before they are named, and so the most that a killed run loses.
const BATCH: usize = 64;

/// What to record about the maps being stored. A credits row wins over the rest.
#[derive(Debug, Default)]
pub struct Import {
    pub game: Option<GameName>,
    pub terms: Terms,
    pub credits: Credits,
    /// New bytes may take over an id.
    pub replace: bool,
}

#[derive(Debug, serde::Serialize)]
pub struct Stored {
    pub name: MapName,
    pub hash: MapHash,
    pub change: Change,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Replaced,
    /// Its patches have changed.
    Patched,
    Credited,
    Unchanged,
}

/// A map whose files are ready.
struct Staged {
    origin: String,
    id: MapId,
    member: Option<String>,
    /// In the scratch folder, unless the store already had these bytes.
    entry: Entry,
    patches: Vec<Patch>,
    warnings: Vec<String>,
}

impl Store {
    /// Stores every map in the inputs and calls `report` for each, or for each
    /// fault, in input order. `progress` is called as each input has been read.
    pub fn import(
        &self,
        inputs: &[Input],
        import: &Import,
        progress: impl Fn() + Sync,
        mut report: impl FnMut(Result<Stored>),
    ) -> Result<()> {
        // Refuse an index that cannot be used before any work is done.
        Index::read(self)?;
        self.recover()?;
        for batch in inputs.chunks(BATCH) {
            let scratch = self.scratch()?;
            let stage_input = |(number, input): (usize, &Input)| {
                let mut staged = Vec::new();
                let packed = sources::unpack(input, &mut |source| {
                    let folder = format!("{number}-{}", staged.len());
                    staged.push(source.and_then(|source| self.stage(source, &scratch, &folder)));
                });
                let staged = staged
                    .into_iter()
                    .map(|map| map?.with_patches(input, &packed));
                let staged = Vec::from_iter(staged);
                progress();
                staged
            };
            let staged: Vec<_> = batch
                .par_iter()
                .with_max_len(1)
                .enumerate()
                .flat_map(stage_input)
                .collect();
            for outcome in self.commit_all(staged, import)? {
                report(outcome);
            }
        }
        Ok(())
    }

    /// Adds the rows of a credits file to the maps that are already stored.
    pub fn add_credits(&self, credits: &Credits) -> Result<Vec<Stored>> {
        let _lock = self.lock()?;
        self.finish_journal()?;
        let mut maps = self.maps()?;
        maps.retain(|name, _| credits.has(&name.id));
        self.open_journal(&Journal {
            entries: maps.values().cloned().collect(),
            ..Journal::default()
        })?;
        let mut credited = Vec::new();
        for (name, hash) in maps {
            let mut rows = credits.of(&name.id).iter();
            let Some((_, terms)) =
                rows.find(|(game, _)| game.as_ref().is_none_or(|game| *game == name.game))
            else {
                continue;
            };
            let entry = self.entry(&hash);
            let mut credit = entry.credit()?;
            let before = credit.clone();
            credit.add(terms.clone());
            entry.write_credit(&credit)?;
            let change = if credit == before {
                Change::Unchanged
            } else {
                Change::Credited
            };
            credited.push(Stored {
                name,
                hash,
                change,
                warnings: Vec::new(),
            });
        }
        let folders = credited.iter().map(|it| self.entry(&it.hash).folder);
        self.syncer.sync_all(&Vec::from_iter(folders))?;
        self.close_journal()?;
        Ok(credited)
    }

    fn stage(&self, source: Source, scratch: &Scratch, folder: &str) -> Result<Staged> {
        let hash = MapHash::of(source.bytes);
        let mut entry = self.entry(&hash);
        let derived = Derived::from(source.bytes, &hash, entry.pak_spelling())
            .map_err(|error| Error::Refused(error.in_file(&source.origin)))?;
        if entry.folder.exists() {
            entry.repair(source.bytes, &derived)?;
        } else {
            entry.folder = scratch.path().join(folder);
            // A new entry is synced with the rest of its batch.
            entry.syncer = Syncer::none();
            entry.fill(source.bytes, &derived)?;
        }
        Ok(Staged {
            origin: source.origin,
            id: source.id,
            member: source.member,
            entry,
            patches: Vec::new(),
            warnings: derived.warnings,
        })
    }

    fn commit_all(
        &self,
        staged: Vec<Result<Staged>>,
        import: &Import,
    ) -> Result<Vec<Result<Stored>>> {
        let _lock = self.lock()?;
        self.finish_journal()?;
        let mut index = Index::read(self)?;
        let journal = import.journal_for(staged.iter().flatten(), &index);
        self.open_journal(&journal)?;
        let before = index.maps.clone();
        let mut outcomes = Vec::new();
        for staged in staged {
            match staged {
                Ok(staged) => outcomes.extend(import.games_of(&staged).map(|(game, terms)| {
                    self.commit(&staged, game, terms, import.replace, &mut index)
                })),
                Err(error) => outcomes.push(Err(error)),
            }
        }
        if !index.maps.is_empty() {
            self.sync_entries(outcomes.iter().flatten())?;
            index.write(self)?;
        }

        // Replaced entries are deleted only now that the written index no longer names them.
        let mut displaced: Vec<&MapHash> = before
            .iter()
            .filter(|(name, hash)| index.maps.get(name) != Some(hash))
            .map(|(_, hash)| hash)
            .collect();
        for stored in outcomes.iter_mut().flatten() {
            if let Err(error) = self.link(&stored.name, &stored.hash) {
                stored.warnings.push(format!("no raw link: {error}"));
            }
        }
        let overtaken = outcomes
            .iter()
            .flatten()
            .filter(|stored| index.maps[&stored.name] != stored.hash);
        displaced.extend(overtaken.map(|stored| &stored.hash));
        for hash in displaced {
            self.release(hash, &index)?;
        }
        self.close_journal()?;
        Ok(outcomes)
    }

    /// The index may name a map only once a power cut would leave its entry whole.
    fn sync_entries<'a>(&self, stored: impl Iterator<Item = &'a Stored>) -> Result<()> {
        let hashes = BTreeSet::from_iter(stored.map(|stored| &stored.hash));
        let mut paths = vec![self.root.clone()];
        for hash in hashes {
            paths.extend(self.entry(hash).irreplaceable_paths());
        }
        self.syncer.sync_all(&paths)
    }

    /// Gives a staged map its name in one game: writes its credit, moves its folder into the store,
    /// and adds it to `index`.
    fn commit(
        &self,
        staged: &Staged,
        game: GameName,
        terms: Terms,
        replace: bool,
        index: &mut Index,
    ) -> Result<Stored> {
        let (name, warning) = staged.name_in(game, index)?;
        let entry = self.entry(&staged.entry.hash);
        let previous = index.maps.get(&name).cloned();
        let displaced = previous
            .as_ref()
            .filter(|&previous| *previous != entry.hash);
        if let Some(stored) = displaced
            && !replace
        {
            return Err(Error::Taken {
                origin: staged.origin.clone(),
                name,
                stored: stored.clone(),
            });
        }

        let before = entry.credit_if_present()?;
        let inherited = match displaced {
            Some(hash) => self.entry(hash).credit_if_present()?,
            None => None,
        };
        let mut credit = inherited
            .clone()
            .or(before.clone())
            .unwrap_or_else(Credit::new);
        if let (Some(_), Some(own)) = (&inherited, &before) {
            credit.add(own.terms.clone());
            credit.supersede(own.superseded.clone());
        }
        credit.add(terms);
        credit.games = index.games_of(&entry.hash);
        credit.games.insert(name.game.clone());

        let mut is_patched = false;
        if entry.folder.exists() {
            entry.write_credit(&credit)?;
            is_patched = entry.keep_patches(&name.id, &staged.patches, replace)?;
        } else if staged.entry.folder.exists() {
            staged
                .entry
                .keep_patches(&name.id, &staged.patches, replace)?;
            staged.entry.write_credit(&credit)?;
            files::rename(&staged.entry.folder, &entry.folder).at(&entry.folder)?;
        } else {
            return Err(Error::refused(
                &staged.origin,
                "another run removed this map meanwhile; store it again",
            ));
        }
        let change = match &previous {
            None => Change::Added,
            Some(_) if displaced.is_some() => Change::Replaced,
            Some(_) if is_patched => Change::Patched,
            Some(_) if before != Some(credit) => Change::Credited,
            Some(_) => Change::Unchanged,
        };
        index.maps.insert(name.clone(), entry.hash.clone());
        Ok(Stored {
            name,
            hash: entry.hash,
            change,
            warnings: staged.warnings.iter().cloned().chain(warning).collect(),
        })
    }
}

impl Staged {
    /// Its name in a game, and a warning if Windows cannot hold the one that its file gives.
    /// A map that is already stored under such an id keeps it.
    fn name_in(&self, game: GameName, index: &Index) -> Result<(MapName, Option<String>)> {
        let mut name = MapName {
            game,
            id: self.id.clone(),
        };
        if !index.maps.contains_key(&name) {
            name.id = self.id.portable();
        }
        let warning = match name.refusal_on_windows() {
            Some(why) if cfg!(windows) => return Err(Error::refused(&self.origin, why)),
            None if name.id != self.id => Some(format!(
                "its id is not \"{}\", which Windows cannot give to a folder",
                self.id
            )),
            refusal => refusal,
        };
        Ok((name, warning))
    }

    /// Takes its own from the patches that came in its archive, and those beside its file. They must apply.
    fn with_patches(mut self, input: &Input, packed: &[Patch]) -> Result<Self> {
        let is_own = |it: &&Patch| patch::map_of(&it.name).as_deref() == Some(self.id.as_str());
        self.patches = packed.iter().filter(is_own).cloned().collect();
        self.patches
            .extend(sources::patches_beside(input, &self.id)?);
        if !self.patches.is_empty() {
            let applied = patch::apply(self.entry.source()?, &self.patches);
            let (patched, _) = applied.map_err(|why| Error::refused(&self.origin, why))?;
            let checked = Bsp::read(&patched).and_then(|bsp| bsp.check_lighting());
            checked
                .map_err(|why| Error::refused(&self.origin, format!("with its patches: {why}")))?;
        }
        Ok(self)
    }
}

impl Import {
    /// Lists the names that these maps are to get, their entries, and the entries that they may replace.
    fn journal_for<'a>(&self, maps: impl Iterator<Item = &'a Staged>, index: &Index) -> Journal {
        let mut journal = Journal::default();
        for staged in maps {
            journal.entries.insert(staged.entry.hash.clone());
            for (game, _) in self.games_of(staged) {
                if let Ok((name, _)) = staged.name_in(game, index) {
                    journal.entries.extend(index.maps.get(&name).cloned());
                    journal.names.insert(name);
                }
            }
        }
        journal
    }

    /// Each game that a map goes to, with the credit to add.
    fn games_of(&self, staged: &Staged) -> impl Iterator<Item = (GameName, Terms)> {
        let mut rows = self.credits.of(&staged.id).to_vec();
        if rows.is_empty() {
            rows.push((None, Terms::default()));
        }
        rows.into_iter().map(|(game, row)| {
            let mut terms = Terms {
                archive_member: staged.member.clone(),
                ..Terms::default()
            };
            terms.update(self.terms.clone());
            terms.update(row);
            (game.or(self.game.clone()).unwrap_or_default(), terms)
        })
    }
}
