//! The output folder, and the stamps that say which of its files are current.

use super::report;
use anyhow::{Context, Result};
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::document::{self, Document};
use dotbsp_regen::Regenerated;
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::{Question, Rules};
use dotbsp_store::{Entry, MapName, files};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const STAND_INS: &str = "_stand_ins";
const STAMPS: &str = ".stamps";

pub struct Outputs {
    root: PathBuf,
    /// Of this very program: a fix to the converter must regenerate every map.
    program: Sha256,
    /// The size of each shared file that this run has written.
    shared: Mutex<BTreeMap<String, Arc<Mutex<Option<u64>>>>>,
    /// Shared with every other run that writes here.
    in_use: Option<File>,
    /// The stand-ins that maps needed before this run changed them.
    formerly: Mutex<BTreeSet<PathBuf>>,
}

/// Written last, so that a run that is cut short leaves nothing that counts as current.
#[derive(Serialize, Deserialize)]
struct Stamp {
    /// Of all but the tables.
    inputs: String,
    /// Of the whole tables. Where they have changed, the answers may not have.
    tables: String,
    asked: BTreeSet<Question>,
    answers: String,
    /// What was looked for among the base-game records.
    base_paths: BTreeSet<String>,
    /// The size of each file that the map needs, by path under the output folder.
    files: BTreeMap<String, u64>,
}

impl Document for Stamp {
    const FORMAT: &str = "dot-bsp-stamp";
    const VERSION: u32 = 1;
}

impl Outputs {
    pub fn new(root: &Path) -> Result<Self> {
        let program = std::env::current_exe().and_then(|path| crate::games::digest_of(&path));
        let program = program.context("dotbsp cannot read its own file")?;
        // In a folder that cannot be written, each map that has to be says so.
        let _ = std::fs::create_dir_all(root.join(STAMPS));
        let in_use = File::create(root.join(STAMPS).join(".lock")).ok();
        if let Some(lock) = &in_use {
            if lock.try_lock().is_ok() {
                files::sweep(root, 3);
            }
            lock.lock_shared()
                .with_context(|| root.display().to_string())?;
        }
        Ok(Self {
            root: root.into(),
            program: Sha256::new_with_prefix(program),
            shared: Mutex::default(),
            in_use,
            formerly: Mutex::default(),
        })
    }

    pub fn folder(&self, name: &MapName) -> PathBuf {
        self.root.join(name.to_string())
    }

    pub fn known_plugins(&self) -> PathBuf {
        self.root.join(STAMPS).join(".plugins.json")
    }

    pub fn fingerprint(&self, inputs: &str) -> String {
        hex::encode(self.program.clone().chain_update(inputs).finalize())
    }

    /// The map's report, if its files are all there and were made from these inputs.
    pub fn current(
        &self,
        name: &MapName,
        inputs: &str,
        rules: Rules,
        entry: &Entry,
        base_game: &BaseGame,
    ) -> Option<Coverage> {
        let mut stamp: Stamp = document::read(&self.stamp_path(name)).ok()?;
        let is_whole = stamp.files.iter().all(|(path, &size)| {
            self.root
                .join(path)
                .metadata()
                .is_ok_and(|file| file.len() == size)
        });
        (stamp.inputs == inputs && is_whole).then_some(())?;
        let report: Coverage = document::read(
            &self
                .folder(name)
                .join(dotbsp_regen::coverage_file(&name.id)),
        )
        .ok()?;
        (base_game.fingerprint(&stamp.base_paths).ok()? == report.base_game).then_some(())?;
        if std::mem::replace(&mut stamp.tables, rules.fingerprint()) != stamp.tables {
            let answers = dotbsp_regen::answers(&entry.source().ok()?, rules, &stamp.asked);
            (answers.ok()? == stamp.answers).then_some(())?;
            files::write_whole(&self.stamp_path(name), &document::compact(&stamp)).ok()?;
        }
        Some(report)
    }

    /// Files that already hold the right bytes are left untouched.
    pub fn write(
        &self,
        name: &MapName,
        inputs: String,
        rules: Rules,
        map: &Regenerated,
    ) -> Result<()> {
        let mut sizes = BTreeMap::new();
        for (path, file) in &map.shared {
            let slot = self
                .shared
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(path.clone())
                .or_default()
                .clone();
            let mut size = slot.lock().unwrap_or_else(PoisonError::into_inner);
            if size.is_none() {
                let bytes = file.bytes();
                files::write_whole(&self.root.join(path), &bytes)?;
                *size = Some(bytes.len() as u64);
            }
            sizes.extend(size.map(|size| (path.clone(), size)));
        }
        sizes.extend(
            map.files
                .iter()
                .map(|(file, bytes)| (format!("{name}/{file}"), bytes.len() as u64)),
        );

        document::read(&self.stamp_path(name))
            .iter()
            .for_each(|former| self.note_former(former));

        // Until the files are whole, the stamp lists them but matches no inputs.
        let mut stamp = Stamp {
            inputs: String::new(),
            tables: rules.fingerprint(),
            asked: map.asked.clone(),
            answers: map.answers.clone(),
            base_paths: map.base_paths.clone(),
            files: sizes,
        };
        files::write_whole(&self.stamp_path(name), &document::compact(&stamp))?;
        report::forget(&self.root, name)?;
        for (file, bytes) in &map.files {
            files::write_whole(&self.folder(name).join(file), bytes)?;
        }
        stamp.inputs = inputs;
        Ok(files::write_whole(
            &self.stamp_path(name),
            &document::compact(&stamp),
        )?)
    }

    /// Deletes the files that were written for this map alone, and says whether there were any.
    pub fn delete(&self, name: &MapName) -> Result<bool> {
        let Some(stamp) = document::read_if_present::<Stamp>(&self.stamp_path(name))? else {
            return Ok(false);
        };
        self.note_former(&stamp);
        let own = stamp
            .files
            .keys()
            .filter_map(|path| Path::new(path.strip_prefix(&format!("{name}/"))?).file_name());
        for file in own {
            files::remove(&self.folder(name).join(file))?;
        }
        report::forget(&self.root, name)?;
        files::remove(&self.stamp_path(name))?;
        // These fail if anything else is left in them, which then stays.
        for folder in [self.folder(name), self.root.join(name.game.as_str())] {
            let _ = std::fs::remove_dir(folder);
        }
        Ok(true)
    }

    /// Deletes the stand-ins that no map here needs any more, unless another run is at work.
    pub fn prune(&self) -> Result<()> {
        let formerly = self.formerly.lock().unwrap_or_else(PoisonError::into_inner);
        let is_shared = || {
            self.in_use
                .as_ref()
                .is_none_or(|lock| lock.try_lock().is_err())
        };
        if formerly.is_empty() || is_shared() {
            return Ok(());
        }
        let [stamps, mut unused] = [STAMPS, STAND_INS].map(|it| files::under(&self.root.join(it)));
        for path in stamps {
            // What a stamp that cannot be read needs is not known.
            let Ok(stamp) = document::read::<Stamp>(&path) else {
                return Ok(());
            };
            for needed in stamp.files.keys() {
                unused.remove(&self.root.join(needed));
            }
        }
        for path in unused.intersection(&formerly) {
            files::remove(path)?;
        }
        Ok(())
    }

    /// Only what a stamp has listed is ever pruned, and so never a file of the user's.
    fn note_former(&self, stamp: &Stamp) {
        let mut formerly = self.formerly.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = stamp
            .files
            .keys()
            .filter(|path| path.starts_with(STAND_INS));
        formerly.extend(shared.map(|path| self.root.join(path)));
    }

    fn stamp_path(&self, name: &MapName) -> PathBuf {
        self.root.join(STAMPS).join(format!("{name}.json"))
    }
}
