//! The output folder, and the stamps that say which of its files are current.

use super::report;
use anyhow::{Context, Result};
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::document::{self, Document};
use dotbsp_regen::{Regenerated, SharedFile};
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::{Question, Rules};
use dotbsp_store::{Entry, MapName, files};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

const STAND_INS: &str = "_stand_ins";
const STAMPS: &str = ".stamps";
/// Among the stamps: a line for each stand-in that a map needed before it was changed or deleted.
const FORMER_STAND_INS: &str = ".former-stand-ins";

pub struct Outputs {
    root: PathBuf,
    /// A digest of the running program, so that a fix to the converter regenerates every map.
    program: Sha256,
    /// The size of each shared file that this run has written.
    shared: Mutex<BTreeMap<String, Arc<Mutex<Option<u64>>>>>,
    /// A lock file, on which every run that writes to this folder holds a shared lock.
    folder_lock: Option<File>,
}

/// Records what a map's files were made from.
/// Written last, so that a run that is cut short leaves nothing that counts as current.
#[derive(Serialize, Deserialize)]
struct Stamp {
    /// A fingerprint of every input except the rule tables.
    inputs: String,
    /// A fingerprint of the whole rule tables. If it differs, `answers` decides.
    tables: String,
    /// The names that the map looked up in the tables.
    asked: BTreeSet<Question>,
    /// A fingerprint of the rows that answered for the map.
    answers: String,
    /// What was looked for among the base-game records.
    base_paths: BTreeSet<String>,
    /// The size of each file that the map needs, by path under the output folder.
    files: BTreeMap<String, u64>,
    #[serde(default)]
    warnings: BTreeSet<String>,
}

/// What is known of a map whose files are current.
pub struct Made {
    pub coverage: Coverage,
    pub asked: BTreeSet<Question>,
    pub warnings: BTreeSet<String>,
}

impl Document for Stamp {
    const FORMAT: &str = "dot-bsp-stamp";
    const VERSION: u32 = 1;
}

impl Outputs {
    pub fn new(root: &Path) -> Result<Self> {
        let program = std::env::current_exe().and_then(|path| crate::digests::digest_of(&path));
        let program = program.context("dotbsp cannot read its own file")?;
        // A read-only folder is no error yet: each map that needs writing will report it.
        let _ = std::fs::create_dir_all(root.join(STAMPS));
        let folder_lock = File::create(root.join(STAMPS).join(".lock")).ok();
        if let Some(lock) = &folder_lock {
            files::share_lock(lock, || files::sweep(root, 3))
                .with_context(|| root.display().to_string())?;
        }
        Ok(Self {
            root: root.into(),
            program: Sha256::new_with_prefix(program),
            shared: Mutex::default(),
            folder_lock,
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

    /// `None` unless the map's files are all there and were made from these inputs.
    pub fn current(
        &self,
        name: &MapName,
        inputs: &str,
        rules: Rules,
        entry: &Entry,
        base_game: &BaseGame,
    ) -> Option<Made> {
        let mut stamp: Stamp = document::read(&self.stamp_path(name)).ok()?;
        let is_whole = stamp.files.iter().all(|(path, &size)| {
            self.root
                .join(path)
                .metadata()
                .is_ok_and(|file| file.len() == size)
        });
        if stamp.inputs != inputs || !is_whole {
            return None;
        }
        let report: Coverage = document::read(
            &self
                .folder(name)
                .join(dotbsp_regen::coverage_file(&name.id)),
        )
        .ok()?;
        if base_game.fingerprint(&stamp.base_paths).ok()? != report.base_game {
            return None;
        }
        let tables = rules.fingerprint();
        if stamp.tables != tables {
            // A table was edited. The map is still current if its own rows are the same.
            let source = entry.patched(&name.id).ok()?.bytes;
            let answers = dotbsp_regen::answers(&source, rules, &stamp.asked);
            if answers.ok()? != stamp.answers {
                return None;
            }
            stamp.tables = tables;
            files::write_whole(&self.stamp_path(name), &document::compact(&stamp)).ok()?;
        }
        Some(Made {
            coverage: report,
            asked: stamp.asked,
            warnings: stamp.warnings,
        })
    }

    /// Files that already hold the right bytes are left untouched. With `is_only_map`, the shared
    /// files are made on all cores. Among several maps that would gain nothing, and a thread that
    /// waited would take on a second map and its memory.
    pub fn write(
        &self,
        name: &MapName,
        inputs: String,
        rules: Rules,
        map: &Regenerated,
        is_only_map: bool,
    ) -> Result<()> {
        if let Ok(former) = document::read(&self.stamp_path(name)) {
            self.note_former_stand_ins(&former, |path| !map.shared.contains_key(path))?;
        }
        // The size of a shared file is known only once it has been made.
        let mut sizes = BTreeMap::from_iter(map.shared.keys().map(|path| (path.clone(), 0)));
        sizes.extend(
            map.files
                .iter()
                .map(|(file, bytes)| (format!("{name}/{file}"), bytes.len() as u64)),
        );

        // Until the files are whole, the stamp lists them but matches no inputs.
        let mut stamp = Stamp {
            inputs: String::new(),
            tables: rules.fingerprint(),
            asked: map.asked.clone(),
            answers: map.answers.clone(),
            base_paths: map.base_paths.clone(),
            files: sizes,
            warnings: map.warnings.clone(),
        };
        files::write_whole(&self.stamp_path(name), &document::compact(&stamp))?;
        if is_only_map {
            let shared = map.shared.par_iter();
            shared.try_for_each(|(path, file)| self.write_shared(path, file).map(drop))?;
        }
        // Two maps need much the same files, and in the same order. A file that another thread is
        // making is left to the second pass, or this one would wait for each in turn.
        for (path, file) in &map.shared {
            if self.shared_slot(path).try_lock().is_ok() {
                self.write_shared(path, file)?;
            }
        }
        for (path, file) in &map.shared {
            stamp
                .files
                .insert(path.clone(), self.write_shared(path, file)?);
        }
        report::forget(&self.root, name)?;
        let coverage = self
            .folder(name)
            .join(dotbsp_regen::coverage_file(&name.id));
        report::keep_previous(&self.root, name, &coverage)?;
        for (file, bytes) in &map.files {
            files::write_whole(&self.folder(name).join(file), bytes)?;
        }
        stamp.inputs = inputs;
        Ok(files::write_whole(
            &self.stamp_path(name),
            &document::compact(&stamp),
        )?)
    }

    /// Makes the file only for the first map of this run that needs it. Gives its size.
    fn write_shared(&self, path: &str, file: &SharedFile) -> Result<u64> {
        let slot = self.shared_slot(path);
        let mut written_size = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(size) = *written_size {
            return Ok(size);
        }
        let bytes = file.bytes();
        files::write_whole(&self.root.join(path), &bytes)?;
        Ok(*written_size.insert(bytes.len() as u64))
    }

    fn shared_slot(&self, path: &str) -> Arc<Mutex<Option<u64>>> {
        let mut slots = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        slots.entry(path.to_owned()).or_default().clone()
    }

    /// Deletes the files that were written for this map alone, and says whether there were any.
    pub fn delete(&self, name: &MapName) -> Result<bool> {
        let Some(stamp) = document::read_if_present::<Stamp>(&self.stamp_path(name))? else {
            return Ok(false);
        };
        self.note_former_stand_ins(&stamp, |_| true)?;
        let own = stamp
            .files
            .keys()
            .filter_map(|path| Path::new(path.strip_prefix(&format!("{name}/"))?).file_name());
        for file in own {
            files::remove(&self.folder(name).join(file))?;
        }
        report::forget(&self.root, name)?;
        files::remove(&report::previous(&self.root, name))?;
        // These fail if anything else is left in them, which then stays.
        for folder in [self.folder(name), self.root.join(name.game.as_str())] {
            let _ = std::fs::remove_dir(folder);
        }
        // The stamp goes last, so that the next run finishes a deletion that was cut short.
        files::remove(&self.stamp_path(name))?;
        Ok(true)
    }

    /// Deletes the stand-ins that no map here needs any more, unless another run is at work.
    /// Call it last, as it may give up this run's lock.
    pub fn prune(&self) -> Result<()> {
        let list = self.root.join(STAMPS).join(FORMER_STAND_INS);
        let another_run_is_active = || {
            self.folder_lock
                .as_ref()
                .is_none_or(|lock| !files::take_sole_lock(lock))
        };
        if !list.exists() || another_run_is_active() {
            return Ok(());
        }
        let stamps = files::under(&self.root.join(STAMPS));
        let mut unused = files::under(&self.root.join(STAND_INS));
        for path in stamps {
            // The map of an unreadable stamp might need any stand-in, so none is deleted.
            let Ok(stamp) = document::read::<Stamp>(&path) else {
                return Ok(());
            };
            for needed in stamp.files.keys() {
                unused.remove(&self.root.join(needed));
            }
        }
        let former = std::fs::read(&list).with_context(|| list.display().to_string())?;
        for path in String::from_utf8_lossy(&former).lines() {
            let path = self.root.join(path);
            if unused.contains(&path) {
                files::remove(&path)?;
            }
        }
        Ok(files::remove(&list)?)
    }

    /// Marks some of a stamp's stand-ins as candidates for pruning. Nothing else is ever pruned, so
    /// the user's own files are safe. The list is a file, so that it outlasts a run that is killed.
    fn note_former_stand_ins(
        &self,
        stamp: &Stamp,
        is_dropped: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let shared = stamp
            .files
            .keys()
            .filter(|path| path.starts_with(STAND_INS));
        let dropped = shared.filter(|path| is_dropped(path));
        let lines = String::from_iter(dropped.map(|path| format!("\n{path}")));
        if lines.is_empty() {
            return Ok(());
        }
        let list = self.root.join(STAMPS).join(FORMER_STAND_INS);
        let file = File::options().create(true).append(true).open(&list);
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .with_context(|| list.display().to_string())
    }

    fn stamp_path(&self, name: &MapName) -> PathBuf {
        self.root.join(STAMPS).join(format!("{name}.json"))
    }
}
