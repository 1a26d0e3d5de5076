//! `dotbsp plugin install`, and building a plugin's crate.

use super::list::Listed;
use crate::args::Places;
use crate::{Status, say};
use anyhow::{Context, Result, anyhow, bail, ensure};
use dotbsp_loader::{Cause, Plugin};
use same_file::is_same_file;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What Cargo says of a target that it has built.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

pub fn run(places: &Places, library: &Path) -> Result<Status> {
    let named = || library.display().to_string();
    let summary = places.worker(library).summary().with_context(named)?;
    let folder = places
        .plugin_folders()
        .into_iter()
        .next()
        .context("there is no data folder; give --plugins")?;
    let path = folder.join(dotbsp_loader::file_name(&summary.name));
    let found = crate::games::Games::find(places).found;
    let twins = found.refused.iter().filter(
        |refusal| matches!(&refusal.cause, Cause::Twin { name, .. } if *name == summary.name),
    );
    let copies = found
        .plugins
        .iter()
        .filter(|plugin| plugin.summary.name == summary.name)
        .map(|plugin| &plugin.path);
    if let Some(other) = copies
        .chain(twins.map(|twin| &twin.path))
        .find(|other| other.parent() == Some(&folder) && **other != path)
    {
        bail!(
            "{}: the plugin \"{}\" is already there under another file name; remove that file first",
            other.display(),
            summary.name
        );
    }
    // The file is replaced by a rename: writing into a library that a running program has open
    // would crash it.
    dotbsp_store::files::write_library(&path, &std::fs::read(library).with_context(named)?)?;
    if places.json {
        say::json(&Listed::from(Plugin { path, summary }));
    } else {
        say::line(format_args!(
            "Installed {} {} as {}",
            summary.name,
            summary.version,
            path.display()
        ));
    }
    Ok(Status::Done)
}

/// The library that `path` stands for: the file itself, or the crate's after a release build.
pub fn library(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let manifest = path.join("Cargo.toml");
    let manifest = dunce::canonicalize(&manifest).with_context(|| {
        format!(
            "{}: name a plugin's library or its crate",
            manifest.display()
        )
    })?;
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args([
            "build",
            "--release",
            "--lib",
            "--message-format=json-render-diagnostics",
        ])
        .current_dir(path);
    let built = cargo
        .stderr(Stdio::inherit())
        .output()
        .context("cargo cannot be run; install Rust to build a plugin")?;
    ensure!(
        built.status.success(),
        "{}: the crate does not build",
        path.display()
    );
    let lines = built.stdout.split(|&byte| byte == b'\n');
    let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let mut files = artifacts
        .filter(|artifact| is_same_file(&artifact.manifest_path, &manifest).unwrap_or(false))
        .flat_map(|artifact| artifact.filenames);
    files
        .find(|file| {
            file.extension()
                .is_some_and(|ending| ending == std::env::consts::DLL_EXTENSION)
        })
        .ok_or(anyhow!(
            "{}: it builds no dynamic library; write crate-type = [\"cdylib\"] under [lib]",
            manifest.display()
        ))
}
