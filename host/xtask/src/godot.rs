//! The Godot addon, built into a folder.

use crate::programs::Programs;
use crate::{Result, listing, succeed};
use std::fs;
use std::path::{Path, PathBuf};

const PROJECT: &str = "host/godot/project";
const ADDON: &str = "addons/dot_map";
/// Those of the addon's folders that are committed.
const SOURCE_FOLDERS: [&str; 6] = ["", "cast", "effects", "effects/parts", "hud", "player"];

/// Makes the example project ready to open: the extension, the plugins and the sample maps.
pub fn run(is_release: bool) -> Result<()> {
    let programs = crate::build(&["--workspace"], is_release)?;
    let project = Path::new(PROJECT);
    let addon = copy_addon(&programs, project)?;
    crate::copy_into(plugin_files(&programs)?, &addon.join("plugins"))?;

    let maps = project.join("maps");
    let samples = crate::samples::Samples::store(&programs, "godot")?;
    succeed(samples.dotbsp("fleet").arg("--out").arg(&maps))?;
    fs::write(maps.join(".gdignore"), "")?;
    // The editor writes this when it first opens the project. With it, the game runs at once.
    fs::create_dir_all(project.join(".godot"))?;
    let listed = format!("res://{ADDON}/dot_map.gdextension\n");
    fs::write(project.join(".godot/extension_list.cfg"), listed)?;
    println!("\nPlay it with: godot --path {PROJECT}");
    Ok(())
}

/// Copies the addon into a Godot project, and returns the addon's folder there.
pub fn copy_addon(programs: &Programs, project: &Path) -> Result<PathBuf> {
    let addon = project.join(ADDON);
    crate::copy_into([programs.library("dot_map")], &addon.join("bin"))?;
    for folder in SOURCE_FOLDERS {
        let mut files = listing(&Path::new(PROJECT).join(ADDON).join(folder))?;
        files.retain(|file| file.is_file() && file.extension() != Some("uid".as_ref()));
        crate::copy_into(files, &addon.join(folder))?;
    }
    Ok(addon)
}

pub fn plugin_files(programs: &Programs) -> Result<Vec<PathBuf>> {
    let crates = listing(Path::new("plugins"))?.into_iter();
    Ok(Vec::from_iter(crates.map(|folder| {
        programs.library(&crate::name_of(&folder).replace('-', "_"))
    })))
}
