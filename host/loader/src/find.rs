//! Which plugins are installed. No library is opened here.

use crate::{Cause, Refusal, Summary};
use std::env::consts::{DLL_EXTENSION, DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Plugin {
    pub path: PathBuf,
    pub summary: Summary,
}

#[derive(Debug, Default)]
pub struct Found {
    pub plugins: Vec<Plugin>,
    pub refused: Vec<Refusal>,
}

/// Looks at every library in the folders, which need not exist. A plugin in an earlier folder
/// hides one of the same name in a later one. `summarise` answers for each file that it is given.
pub fn find(
    folders: &[PathBuf],
    summarise: impl Fn(&[PathBuf]) -> Vec<Result<Summary, Cause>>,
) -> Found {
    let mut found = Found::default();
    for folder in folders {
        let (paths, mut here) = (libraries(folder), Vec::new());
        for (summary, path) in summarise(&paths).into_iter().zip(paths) {
            match summary {
                Ok(summary) => here.push(Plugin { path, summary }),
                Err(cause) => found.refused.push(Refusal { path, cause }),
            }
        }
        for plugin in &here {
            let name = &plugin.summary.name;
            // Which of two copies is meant cannot be known, so neither is used.
            if let Some(twin) = here
                .iter()
                .find(|other| other.summary.name == *name && other.path != plugin.path)
            {
                let cause = Cause::Twin {
                    name: name.clone(),
                    other: twin.path.display().to_string(),
                };
                found.refused.push(Refusal {
                    path: plugin.path.clone(),
                    cause,
                });
            } else if found
                .plugins
                .iter()
                .all(|earlier| earlier.summary.name != *name)
            {
                found.plugins.push(plugin.clone());
            }
        }
    }
    found
        .plugins
        .sort_by(|a, b| a.summary.name.cmp(&b.summary.name));
    found
}

/// The file that Cargo builds for a crate of this name.
pub fn file_name(plugin: &str) -> String {
    format!("{DLL_PREFIX}{}{DLL_SUFFIX}", plugin.replace('-', "_"))
}

impl Refusal {
    /// A plugin that has been refused may never have said its name, so this goes by its file's.
    pub fn name(&self) -> String {
        if let Cause::Twin { name, .. } = &self.cause {
            return name.clone();
        }
        let stem = self
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        stem.strip_prefix(DLL_PREFIX)
            .unwrap_or(&stem)
            .replace('_', "-")
    }
}

fn libraries(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut paths = Vec::from_iter(listing.filter(|path| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case(DLL_EXTENSION))
    }));
    paths.sort();
    paths
}
