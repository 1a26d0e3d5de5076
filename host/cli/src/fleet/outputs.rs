//! The output folder, and the stamps that say which of its files are current.

use anyhow::{Context, Result};
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::document::{self, Document};
use dotbsp_regen::Regenerated;
use dotbsp_rules::base_game::BaseGame;
use dotbsp_store::{MapName, files};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Outputs {
    root: PathBuf,
    /// Of this very program: a fix to the converter must regenerate every map.
    program: Sha256,
    /// The size of each shared file that this run has written.
    shared: Mutex<BTreeMap<String, Arc<Mutex<Option<u64>>>>>,
}

/// Written last, so that a run that is cut short leaves nothing that counts as current.
#[derive(Serialize, Deserialize)]
struct Stamp {
    inputs: String,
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
        let program = std::env::current_exe()
            .and_then(std::fs::read)
            .context("dotbsp cannot read its own file")?;
        Ok(Self {
            root: root.into(),
            program: Sha256::new_with_prefix(program),
            shared: Mutex::default(),
        })
    }

    pub fn folder(&self, name: &MapName) -> PathBuf {
        self.root.join(name.to_string())
    }

    pub fn fingerprint(&self, inputs: &str) -> String {
        hex::encode(self.program.clone().chain_update(inputs).finalize())
    }

    /// The map's report, if its files are all there and were made from these inputs.
    pub fn current(&self, name: &MapName, inputs: &str, base_game: &BaseGame) -> Option<Coverage> {
        let stamp: Stamp = document::read(&self.stamp_path(name)).ok()?;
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
        (base_game.fingerprint(&stamp.base_paths).ok()? == report.base_game).then_some(report)
    }

    /// Files that already hold the right bytes are left untouched.
    pub fn write(&self, name: &MapName, inputs: String, map: &Regenerated) -> Result<()> {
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

        // Until the files are whole, the stamp lists them but matches no inputs.
        let mut stamp = Stamp {
            inputs: String::new(),
            base_paths: map.base_paths.clone(),
            files: sizes,
        };
        files::write_whole(&self.stamp_path(name), &document::compact(&stamp))?;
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
        let own = stamp
            .files
            .keys()
            .filter_map(|path| Path::new(path.strip_prefix(&format!("{name}/"))?).file_name());
        for file in own {
            files::remove(&self.folder(name).join(file))?;
        }
        files::remove(&self.stamp_path(name))?;
        // These fail if anything else is left in them, which then stays.
        for folder in [self.folder(name), self.root.join(name.game.as_str())] {
            let _ = std::fs::remove_dir(folder);
        }
        Ok(true)
    }

    fn stamp_path(&self, name: &MapName) -> PathBuf {
        self.root.join(".stamps").join(format!("{name}.json"))
    }
}
