//! Finds and opens the plugins that a manifest names.

use dotbsp_world::Plugins;
use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// An export puts what lies here beside the game's executable.
pub const FOLDER: &str = "res://addons/dot_map/plugins";
pub const LIBRARIES: &str = "res://addons/dot_map/bin";
const EXTENSION: &str = "dot_map";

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

/// Looks in the addon and beside the game. Opening a library runs it, so this never follows a path in a manifest.
fn find(name: &str) -> Result<PathBuf, String> {
    let file = dotbsp_loader::file_name(name);
    let beside_game = Os::singleton().get_executable_path().get_base_dir();
    // In an exported game the addon's path is relative. It counts only if the extension lies
    // there too, since Godot has then taken that from the current folder.
    let extension = on_disk(LIBRARIES).join(dotbsp_loader::file_name(EXTENSION));
    let in_addon = std::path::absolute(on_disk(FOLDER)).ok();
    let mut folders = vec![PathBuf::from(beside_game.to_string())];
    if on_disk(FOLDER).is_absolute() || extension.is_file() {
        folders.splice(..0, in_addon);
    }
    folders
        .into_iter()
        .map(|folder| folder.join(&file))
        .find(|path| path.file_name() == Some(file.as_ref()) && path.is_file())
        .ok_or(format!(
            "it needs the plugin \"{name}\"; put {file} into {FOLDER}, or turn off use_plugins"
        ))
}
