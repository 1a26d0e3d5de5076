//! The release 95aa005: its source from git history, its plugins, and the files that it wrote.

use crate::{Ran, Sandbox, checkout, shared};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const COMMIT: &str = "95aa005";

/// The plugins that it had.
pub const PLUGINS: [&str; 10] = [
    "deathrun",
    "g2gfast",
    "hide-n-seek",
    "murder-mystery",
    "physics",
    "playground",
    "prop-hunt",
    "wipeout",
    "wipeout-maps",
    "zombie-zone",
];

/// Which build of those plugins a test runs with.
#[derive(Debug, Clone, Copy)]
pub enum Build {
    /// Their released source, on the released SDK: libraries of level 1.
    Released,
    /// Their released source, on today's SDK.
    Recompiled,
    /// Today's source.
    Today,
}

/// The folders of the two builds of the released source. They share a target folder, and so the
/// outside crates, which take most of the time.
static BUILT: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    let released = unpack_source("released");
    let recompiled = unpack_source("recompiled");
    use_todays_crates(&recompiled);
    [released, recompiled].map(|source| build_plugins(&source))
});

impl Build {
    pub fn library(self, plugin: &str) -> PathBuf {
        match self {
            Self::Released => BUILT[0].join(library_name(plugin)),
            Self::Recompiled => BUILT[1].join(library_name(plugin)),
            Self::Today => crate::plugin_file(plugin),
        }
    }
}

/// A sandbox with all that the release wrote for the sample maps, and one build of its plugins.
pub fn files(build: Build) -> Sandbox {
    let sandbox = Sandbox::default();
    let mut tar = Command::new("tar");
    tar.arg("-xf")
        .arg(shared(&format!("released/{COMMIT}.tar.xz")));
    tar.current_dir(sandbox.path(""));
    Ran::of(tar).succeeds();
    for plugin in PLUGINS {
        let installed = sandbox.path("plugins").join(library_name(plugin));
        fs::copy(build.library(plugin), installed).unwrap();
    }
    sandbox
}

/// Type-checks the released `walk` example, unchanged, against today's `dotbsp-world`.
pub fn check_walk_example() {
    let source = BUILT[1].parent().unwrap();
    cargo(source, &["check", "--package", "walk"]);
}

fn library_name(plugin: &str) -> String {
    format!("{DLL_PREFIX}{}{DLL_SUFFIX}", plugin.replace('-', "_"))
}

fn scratch() -> PathBuf {
    let suite = std::env::current_exe().unwrap();
    suite.ancestors().nth(3).unwrap().join("tmp").join(COMMIT)
}

fn unpack_source(name: &str) -> PathBuf {
    let folder = scratch().join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    let mut git = Command::new("git");
    git.current_dir(checkout())
        .args(["archive", COMMIT, "--output"]);
    git.arg(folder.join("source.tar"));
    Ran::of(git).succeeds();
    let mut tar = Command::new("tar");
    tar.current_dir(&folder).args(["-xf", "source.tar"]);
    Ran::of(tar).succeeds();
    folder
}

/// Leaves the released plugins and the `walk` example in a workspace whose other crates are today's.
fn use_todays_crates(source: &Path) {
    let released = fs::read_to_string(source.join("Cargo.toml")).unwrap();
    let (_, tables) = released.split_once("[workspace.package]").unwrap();
    let tables = tables.replace(
        "{ path = \"",
        &format!("{{ path = \"{}/", checkout().display()),
    );
    let members = "[workspace]\nresolver = '3'\nmembers = ['plugins/*', 'walk']\n";
    fs::write(
        source.join("Cargo.toml"),
        format!("{members}[workspace.package]{tables}"),
    )
    .unwrap();
    fs::copy(checkout().join("Cargo.lock"), source.join("Cargo.lock")).unwrap();

    fs::create_dir_all(source.join("walk/src")).unwrap();
    let example = source.join("host/world/examples/walk.rs");
    fs::copy(example, source.join("walk/src/main.rs")).unwrap();
    let package = "[package]\nname = 'walk'\nedition = '2024'\n";
    let dependencies = "[dependencies]\ndotbsp-world.workspace = true\n";
    fs::write(
        source.join("walk/Cargo.toml"),
        [package, dependencies].concat(),
    )
    .unwrap();
}

/// Returns a folder that holds the libraries.
fn build_plugins(source: &Path) -> PathBuf {
    let mut arguments = vec!["build"];
    for plugin in PLUGINS {
        arguments.extend(["--package", plugin]);
    }
    cargo(source, &arguments);
    let libraries = source.join("libraries");
    fs::create_dir(&libraries).unwrap();
    for name in PLUGINS.map(library_name) {
        fs::copy(
            scratch().join("target/debug").join(&name),
            libraries.join(&name),
        )
        .unwrap();
    }
    libraries
}

/// Without optimisation, which would take minutes and prove no more.
fn cargo(source: &Path, arguments: &[&str]) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(source).args(arguments);
    cargo.args(["--config", "profile.dev.opt-level=0"]);
    for package in ["rapier3d", "parry3d"] {
        cargo.args([
            "--config",
            &format!("profile.dev.package.{package}.opt-level=0"),
        ]);
    }
    cargo.env("CARGO_TARGET_DIR", scratch().join("target"));
    Ran::of(cargo).succeeds();
}
