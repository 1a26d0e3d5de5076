//! Takes maps and plugins along when a game is exported. Godot itself would import the first and leave out the second.

use crate::plugins;
use godot::classes::{
    DirAccess, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;
use std::path::{Path, PathBuf};

/// What marks a folder as an `--out` folder.
const STAND_INS: &str = "_stand_ins";
/// The feature tag of each platform, and the extension of its libraries.
const PLATFORMS: [(&str, &str); 3] = [("linux", "so"), ("windows", "dll"), ("macos", "dylib")];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct DotMapEditorPlugin {
    base: Base<EditorPlugin>,
    exporter: Option<Gd<DotMapExporter>>,
}

#[godot_api]
impl IEditorPlugin for DotMapEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = DotMapExporter::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct DotMapExporter {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for DotMapExporter {
    fn get_name(&self) -> GString {
        "DotMap".into()
    }

    fn export_begin(&mut self, features: PackedStringArray, _: bool, path: GString, _: u32) {
        self.add_maps(&"res://".into(), false);
        let extension = PLATFORMS
            .iter()
            .find(|(feature, _)| features.contains(*feature));
        let extension = extension.map_or("", |(_, extension)| extension);
        for library in libraries(plugins::FOLDER, extension) {
            let tags = PackedStringArray::new();
            self.base_mut()
                .add_shared_object(&library.display().to_string(), &tags, "");
        }
        if path.ends_with(".pck") {
            let pack = plugins::on_disk("res://").join(plugins::on_disk(&path.to_string()));
            if let Err(error) = copy_libraries_beside(&pack, extension) {
                godot_error!(
                    "{}: the libraries cannot be put beside it: {error}",
                    pack.display()
                );
            }
        }
    }

    // The bindings ask for these three, which Godot calls only of a plugin that changes scenes or resources.
    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl DotMapExporter {
    /// Hidden files and folders are not listed.
    fn add_maps(&mut self, folder: &GString, is_output: bool) {
        let folders = DirAccess::get_directories_at(folder);
        let is_output = is_output || folders.contains(STAND_INS);
        for name in DirAccess::get_files_at(folder).as_slice() {
            if is_output && !name.ends_with(".import") && !name.ends_with(".coverage.json") {
                let path = folder.path_join(name);
                let bytes = FileAccess::get_file_as_bytes(&path);
                self.base_mut().add_file(&path, &bytes, false);
            }
        }
        for name in folders.as_slice() {
            self.add_maps(&folder.path_join(name), is_output);
        }
    }
}

/// A pack cannot hold libraries. Godot looks for them by their path in the project, from the current folder.
fn copy_libraries_beside(pack: &Path, extension: &str) -> std::io::Result<()> {
    for folder in [plugins::LIBRARIES, plugins::FOLDER] {
        let to = pack.with_file_name(folder.trim_start_matches("res://"));
        std::fs::create_dir_all(&to)?;
        if to.canonicalize()? == plugins::on_disk(folder).canonicalize().unwrap_or_default() {
            continue;
        }
        for library in libraries(folder, extension) {
            std::fs::copy(&library, to.join(library.file_name().unwrap_or_default()))?;
        }
    }
    Ok(())
}

fn libraries(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(plugins::on_disk(folder));
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    let is_library = |path: &PathBuf| path.extension() == Some(extension.as_ref());
    paths.filter(is_library).collect()
}
