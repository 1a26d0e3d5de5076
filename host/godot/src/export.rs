//! Takes maps and plugins along when a game is exported. Godot itself would import the first and leave out the second.

use crate::plugins;
use godot::classes::{
    DirAccess, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;

/// What marks a folder as an `--out` folder.
const STAND_INS: &str = "_stand_ins";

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

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        self.add_maps(&"res://".into(), false);
        let libraries = std::fs::read_dir(plugins::on_disk(plugins::FOLDER));
        for library in libraries.into_iter().flatten().flatten() {
            let path = library.path();
            if path.extension() == Some(std::env::consts::DLL_EXTENSION.as_ref()) {
                let path = path.display().to_string();
                let tags = PackedStringArray::new();
                self.base_mut().add_shared_object(&path, &tags, "");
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
