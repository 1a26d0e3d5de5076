//! Finds, checks and loads game plugins.
//!
//! A plugin is trusted native code: once it is opened it can do all that the user can.

mod level;
mod library;

pub use dotbsp_abi::describe::{Description, Need};

use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Plugin {
    pub name: String,
    pub level: u32,
    pub path: PathBuf,
    pub description: Description,
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Refusal {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("not a dotbsp plugin: it has no API level marker")]
    NotAPlugin,
    #[error("its API level is unclear: {0}")]
    UnclearLevel(&'static str),
    #[error("it needs API level {0}, and this dotbsp has level {known}; update dotbsp", known = dotbsp_abi::LEVEL)]
    NewerLevel(u32),
    #[error("it cannot be opened: {0}")]
    Unopenable(String),
    #[error("its {0} is not laid out as its API level says; rebuild it with an unmodified SDK")]
    WrongLayout(&'static str),
    #[error("it panicked: {0}")]
    Panicked(String),
    #[error("the plugin \"{name}\" is also in {}; keep one of the two", other.display())]
    Twin { name: String, other: PathBuf },
}

#[derive(Debug, Default)]
pub struct Found {
    pub plugins: Vec<Plugin>,
    pub refused: Vec<Refusal>,
}

/// Loads every library in the folders, which need not exist. A plugin in an
/// earlier folder hides one of the same name in a later one.
pub fn find(folders: &[PathBuf]) -> Found {
    let mut found = Found::default();
    for folder in folders {
        let mut here: Vec<Plugin> = Vec::new();
        for path in libraries(folder) {
            match load(&path) {
                Ok(plugin) => here.push(plugin),
                Err(cause) => found.refused.push(Refusal { path, cause }),
            }
        }
        // Which of two copies is meant cannot be known, so neither is used.
        let names: Vec<_> = here
            .iter()
            .map(|plugin| (plugin.name.clone(), plugin.path.clone()))
            .collect();
        for plugin in here {
            match names
                .iter()
                .find(|(name, path)| *name == plugin.name && *path != plugin.path)
                .cloned()
            {
                Some((name, other)) => found.refused.push(Refusal {
                    path: plugin.path,
                    cause: Cause::Twin { name, other },
                }),
                None if found
                    .plugins
                    .iter()
                    .any(|earlier| earlier.name == plugin.name) => {}
                None => found.plugins.push(plugin),
            }
        }
    }
    found.plugins.sort_by(|a, b| a.name.cmp(&b.name));
    found
}

fn load(path: &Path) -> Result<Plugin, Cause> {
    let level = level::read(&std::fs::read(path)?)?;
    let (name, description) = library::open(&std::path::absolute(path)?, level)?;
    Ok(Plugin {
        name,
        level,
        path: path.into(),
        description,
    })
}

fn libraries(folder: &Path) -> Vec<PathBuf> {
    let listing = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut paths: Vec<_> = listing
        .filter(|path| {
            path.extension()
                .is_some_and(|ending| ending == std::env::consts::DLL_EXTENSION)
        })
        .collect();
    paths.sort();
    paths
}
