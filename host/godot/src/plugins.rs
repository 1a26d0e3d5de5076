//! Finds and opens the plugins that a manifest names.

use dotbsp_world::Plugins;
use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// An export puts what lies here beside the game's executable.
pub const FOLDER: &str = "res://addons/dot_map/plugins";

/// A library is never unloaded, so each set is opened once.
static OPENED: Mutex<BTreeMap<Vec<PathBuf>, Plugins>> = Mutex::new(BTreeMap::new());

pub fn open(names: &[String]) -> Result<Plugins, String> {
    let files = names.iter().map(|name| find(name));
    let files = files.collect::<Result<Vec<_>, _>>()?;
    let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    if !opened.contains_key(&files) {
        let plugins = Plugins::open(&files).map_err(|error| error.to_string())?;
        opened.insert(files.clone(), plugins);
    }
    Ok(opened[&files].clone())
}

/// The file system path of a `res://` path. It is relative in an exported game, which has no project folder.
pub fn on_disk(path: &str) -> PathBuf {
    let path = ProjectSettings::singleton().globalize_path(path);
    path.to_string().into()
}

/// Looks in the addon and beside the game. Opening a library runs it, so this never looks in the
/// current folder, and never follows a path in a manifest.
fn find(name: &str) -> Result<PathBuf, String> {
    let file = dotbsp_loader::file_name(name);
    let beside_game = Os::singleton().get_executable_path().get_base_dir();
    [on_disk(FOLDER), beside_game.to_string().into()]
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(&file))
        .find(|path| path.file_name() == Some(file.as_ref()) && path.is_file())
        .ok_or(format!(
            "it needs the plugin \"{name}\"; put {file} into {FOLDER}, or turn off use_plugins"
        ))
}
