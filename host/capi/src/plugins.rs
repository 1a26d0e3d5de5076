//! Finds and opens the plugins that a manifest names.

use crate::status::{DOTBSP_ERROR_PLUGIN, Error, Result};
use dotbsp_world::Plugins;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// A library is never unloaded, so each set is opened once.
static OPENED: Mutex<BTreeMap<Vec<PathBuf>, Plugins>> = Mutex::new(BTreeMap::new());

pub(crate) fn open(folder: &Path, names: &[String]) -> Result<Plugins> {
    let files = names.iter().map(|name| find(folder, name));
    let files = files.collect::<Result<Vec<_>>>()?;
    let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(plugins) = opened.get(&files) {
        return Ok(plugins.clone());
    }
    let plugins = Plugins::open(&files).map_err(|error| Error::new(DOTBSP_ERROR_PLUGIN, error))?;
    opened.insert(files, plugins.clone());
    Ok(plugins)
}

/// Opening a library runs it, so a name in a manifest must not lead out of the folder.
fn find(folder: &Path, name: &str) -> Result<PathBuf> {
    let file = dotbsp_loader::file_name(name);
    match std::path::absolute(folder.join(&file)) {
        Ok(path) if path.file_name() == Some(file.as_ref()) && path.is_file() => Ok(path),
        _ => {
            let folder = folder.display();
            let message = format!("the map needs the plugin \"{name}\"; put {file} into {folder}");
            Err(Error::new(DOTBSP_ERROR_PLUGIN, message))
        }
    }
}
