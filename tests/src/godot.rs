//! The example project in a sandbox, with the extension built into it, and Godot run on it.

use crate::{Ran, Sandbox, checkout, files_under};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

static EXTENSION: LazyLock<PathBuf> = LazyLock::new(|| {
    crate::programs::build(&["--workspace", "--lib"]).join(dotbsp_loader::file_name("dot_map"))
});

impl Sandbox {
    /// Makes the sandbox itself the project, so that its maps are under `res://out`. Install plugins first.
    pub fn add_godot_project(&self) {
        let project = checkout().join("host/godot/project");
        let scripts = checkout().join("tests/godot");
        for entry in walkdir::WalkDir::new(&project) {
            let path = entry.unwrap().into_path();
            let file = path.strip_prefix(&project).unwrap().to_str().unwrap();
            let mut sources = [
                ".godot",
                ".gd",
                ".tscn",
                ".tres",
                ".gdshader",
                ".gdextension",
            ]
            .iter();
            if path.is_file() && !file.starts_with('.') && sources.any(|it| file.ends_with(it)) {
                self.write(file, std::fs::read(&path).unwrap());
            }
        }
        // Scripts under `addons` need no types.
        for file in files_under(&scripts).into_keys() {
            let script = std::fs::read(scripts.join(&file)).unwrap();
            self.write(&format!("addons/checks/{file}"), script);
        }
        let library = dotbsp_loader::file_name("dot_map");
        let bytes = std::fs::read(&*EXTENSION).unwrap();
        self.write(&format!("addons/dot_map/bin/{library}"), bytes);
        for file in files_under(&self.path("plugins")).into_keys() {
            let bytes = self.read(&format!("plugins/{file}"));
            self.write(&format!("addons/dot_map/plugins/{file}"), bytes);
        }
        for folder in ["out", "mapsrc", "games"] {
            self.write(&format!("{folder}/.gdignore"), "");
        }
        let listed = "res://addons/dot_map/dot_map.gdextension\n";
        self.write(".godot/extension_list.cfg", listed);
    }

    /// From `GODOT` or the PATH, after the words of `wrapper`. It is stopped if a broken script leaves it running.
    pub fn godot(&self, wrapper: &str, flags: &str) -> Command {
        let mut command = Command::new("timeout");
        command
            .arg("1200")
            .args(wrapper.split_whitespace())
            .arg(std::env::var_os("GODOT").unwrap_or("godot".into()))
            .args(flags.split_whitespace())
            .current_dir(self.path(""))
            .env("HOME", self.path("home"));
        command
    }

    /// Runs one of `tests/godot` headless, as fast as it goes.
    #[track_caller]
    pub fn check_in_godot(&self, script: &str, arguments: &str) -> Ran {
        let script = format!("--fixed-fps 60 --script addons/checks/{script}.gd -- {arguments}");
        Ran::of(self.godot("", &format!("--headless {script}")))
            .is_clean()
            .prints("done")
    }

    /// Runs one of `tests/godot` in a window, at 15 frames to the second of its own time.
    #[track_caller]
    pub fn draw_in_godot(&self, script: &str, arguments: &str) -> Ran {
        let script = format!("--fixed-fps 15 --script addons/checks/{script}.gd -- {arguments}");
        Ran::of(self.godot("xvfb-run -a", &format!("--audio-driver Dummy {script}")))
            .is_clean()
            .prints("done")
    }
}

impl Ran {
    /// Godot has reported no error.
    #[track_caller]
    pub fn is_clean(self) -> Self {
        assert!(!self.stderr.contains("ERROR"), "{}", self.stderr);
        self.succeeds()
    }
}
