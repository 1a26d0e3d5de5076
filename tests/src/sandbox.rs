//! A scratch folder with its own store, games, plugins and defs, and the binary run inside it.

use crate::programs::{DOTBSP, plugin_file};
use dotbsp_manifest::coverage::Coverage;
use dotbsp_manifest::glb::Glb;
use dotbsp_manifest::{Entity, Manifest, Material, document};
use dotbsp_mapgen::MapFile;
use dotbsp_world::{Plugins, Settings, World, plain};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// One map's output.
pub struct Converted {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub coverage: Coverage,
    pub glb: Vec<u8>,
}

impl Default for Sandbox {
    fn default() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for folder in ["defs", "plugins"] {
            fs::create_dir(sandbox.path(folder)).unwrap();
        }
        sandbox
    }
}

impl Sandbox {
    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.read(path)).unwrap()
    }

    pub fn install(&self, plugins: &[&str]) {
        for file in plugins.iter().map(|name| plugin_file(name)) {
            fs::copy(&file, self.path("plugins").join(file.file_name().unwrap())).unwrap();
        }
    }

    /// Converts a case's text for a game that lists one plugin and has no rules of its own.
    pub fn convert_with(&self, plugin: &str, text: &str) -> Converted {
        self.install(&[plugin]);
        self.write("games/g/game.toml", format!("plugins = ['{plugin}']"));
        self.store("g/m", &crate::cases::map(text));
        self.regen("g/m")
    }

    /// The checkout's folder of a game, and the plugins that it lists.
    pub fn adopt(&self, game: &str) {
        let folder = crate::checkout().join("games").join(game);
        for file in files_under(&folder).into_keys() {
            self.write(
                &format!("games/{game}/{file}"),
                fs::read(folder.join(&file)).unwrap(),
            );
        }
        self.install(&Vec::from_iter(
            self.text(&format!("games/{game}/game.toml"))
                .split('"')
                .skip(1)
                .step_by(2),
        ));
    }

    /// With these lines under `[settings]`.
    pub fn adopt_with(&self, game: &str, settings: &str) {
        self.adopt(game);
        let file = format!("games/{game}/game.toml");
        let own = self.text(&file);
        self.write(&file, format!("{own}\n[settings]\n{settings}\n"));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&*DOTBSP);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env("HOME", self.path("home"))
            .env_remove("XDG_CACHE_HOME");
        command.envs([
            ("DOTBSP_STORE", "mapsrc/store"),
            ("DOTBSP_DEFS", "defs"),
            ("DOTBSP_GAMES", "games"),
            ("DOTBSP_PLUGINS", "plugins"),
            ("DOTBSP_NO_SYNC", "1"),
        ]);
        command
    }

    /// Runs `dotbsp` with the words of `line`.
    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.command(&line.split_whitespace().collect::<Vec<_>>()))
    }

    /// Stores a map as `GAME/MAP`, with credit.
    pub fn store(&self, name: &str, map: &MapFile) {
        let (game, id) = name.split_once('/').unwrap();
        self.write(&format!("{id}.bsp"), map.to_bytes());
        self.run(&format!(
            "store {id}.bsp --game {game} --author Tester --page page --replace"
        ))
        .succeeds();
    }

    /// Stores and regenerates a map as `default/m`.
    pub fn convert(&self, map: &MapFile) -> Converted {
        self.store("default/m", map);
        self.regen("default/m")
    }

    pub fn regen(&self, name: &str) -> Converted {
        self.run(&format!("regen {name} --out out")).succeeds();
        self.output(name)
    }

    pub fn output(&self, name: &str) -> Converted {
        let folder = self.path("out").join(name);
        let file =
            |ending: &str| folder.join(format!("{}.{ending}", name.split_once('/').unwrap().1));
        Converted {
            manifest: document::read(&file("manifest.json")).unwrap(),
            coverage: document::read(&file("coverage.json")).unwrap(),
            glb: fs::read(file("glb")).unwrap(),
            folder,
        }
    }

    pub fn stored_names(&self) -> Vec<String> {
        self.index().as_object().unwrap().keys().cloned().collect()
    }

    /// The path, in the sandbox, of a file in a stored map's entry.
    pub fn entry(&self, name: &str, file: &str) -> String {
        let hash = self.index()[name].as_str().map(str::to_owned);
        format!(
            "mapsrc/store/{}/{file}",
            hash.unwrap_or_else(|| panic!("{name} is not stored"))
        )
    }

    pub fn entry_json(&self, name: &str, file: &str) -> Value {
        read_json(&self.path(&self.entry(name, file)))
    }

    fn index(&self) -> Value {
        read_json(&self.path("mapsrc/store/index.json"))["maps"].take()
    }
}

impl Ran {
    pub fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0, "")
    }

    /// Checks the status, and that standard error holds `message`.
    #[track_caller]
    pub fn exits(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "expected {status} and {message:?}: {self:#?}"
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "expected {text:?}: {self:#?}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Converted {
    /// Running, with its plugins loaded from their library files.
    pub fn world(&self, seed: u64) -> World {
        let settings = Settings {
            seed,
            ..Settings::default()
        };
        self.plugins()
            .load(self.path(), settings, plain::callables())
            .unwrap()
    }

    /// Of the manifest.
    pub fn path(&self) -> PathBuf {
        self.folder
            .join(format!("{}.manifest.json", self.manifest.map))
    }

    pub fn plugins(&self) -> Plugins {
        Plugins::open(self.manifest.plugins.iter().map(|name| plugin_file(name))).unwrap()
    }

    #[track_caller]
    pub fn entity(&self, name: &str) -> &Entity {
        let mut entities = self.manifest.entities.iter();
        entities
            .find(|entity| entity.targetname.as_deref() == Some(name))
            .expect(name)
    }

    #[track_caller]
    pub fn material(&self, name: &str) -> &Material {
        self.manifest
            .materials
            .iter()
            .find(|material| material.name == name)
            .expect(name)
    }

    pub fn scene(&self) -> Glb<'_> {
        Glb::parse(&self.glb).unwrap()
    }

    /// The corners of one layer's triangles in the node with this name, in the map's space.
    pub fn triangles(&self, node: &str, layer: dotbsp_manifest::Layer) -> Vec<[glam::Vec3; 3]> {
        let scene = self.scene();
        let mut triangles = Vec::new();
        for placed in scene
            .nodes()
            .iter()
            .filter(|placed| placed.node.name() == Some(node))
        {
            let primitives = placed
                .node
                .mesh()
                .into_iter()
                .flat_map(|mesh| mesh.primitives());
            for primitive in primitives
                .filter(|primitive| Glb::material_extras(&primitive.material()).layer == layer)
            {
                let geometry = scene.geometry(&primitive).unwrap();
                let place = |at: usize| {
                    dotbsp_manifest::space::from_gltf(
                        placed.transform.transform_point3(geometry.positions[at]),
                    ) / self.manifest.metres_per_unit
                };
                triangles.extend(
                    geometry
                        .triangles
                        .iter()
                        .map(|triangle| triangle.map(place)),
                );
            }
        }
        triangles
    }
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(
        &fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())),
    )
    .unwrap()
}

/// The hash of each file under a folder, by its relative path.
pub fn files_under(folder: &Path) -> BTreeMap<String, dotbsp_store::MapHash> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|item| item.file_type().is_file());
    let hashed = files.map(|file| {
        (
            file.path()
                .strip_prefix(folder)
                .unwrap()
                .display()
                .to_string(),
            dotbsp_store::MapHash::of(&fs::read(file.path()).unwrap()),
        )
    });
    hashed.collect()
}
