//! `dotbsp plugin new`.

use crate::args::{Places, wrong_usage};
use crate::{Status, say};
use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use std::path::{Path, PathBuf};

/// The SDK is not published, so the host carries its source.
static SDK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../plugin-api");
static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/template");

pub fn run(places: &Places, name: &str, sdk: Option<&Path>) -> Result<Status> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    if !is_plain || name == "default" {
        wrong_usage(
            "NAME must start with a lower-case letter, have only those, digits and -, and not be \"default\"",
        );
    }
    if !dotbsp_store::is_portable(name) {
        let why = format!("Windows cannot have a folder or a library called \"{name}\"");
        ensure!(!cfg!(windows), "{why}; choose another name");
        say::warning(why);
    }
    ensure!(
        Path::new(name).symlink_metadata().is_err(),
        "{name}: it is there already; choose another name, or move it away"
    );
    let sdk_path = match sdk {
        Some(folder) => locate_sdk(folder)?,
        None => PathBuf::from("sdk"),
    };

    // The crate appears whole or not at all.
    let draft = tempfile::Builder::new()
        .prefix(".draft-")
        .tempdir_in(".")
        .context("the current folder")?;
    let root = draft.path().join(name);
    for file in files(&TEMPLATE) {
        let text = String::from_utf8_lossy(file.contents()).replace("my-game", name);
        let text = text.replace(
            "\"sdk\" }",
            &format!("{} }}", serde_json::to_string(&sdk_path)?),
        );
        // The template's Cargo.toml ends in `.in`, or Cargo would take it for a crate of ours.
        let path = file.path().to_string_lossy();
        dotbsp_store::files::write_whole(
            &root.join(path.trim_end_matches(".in")),
            text.as_bytes(),
        )?;
    }
    if sdk.is_none() {
        for file in files(&SDK) {
            dotbsp_store::files::write_whole(&root.join("sdk").join(file.path()), file.contents())?;
        }
    }
    dotbsp_store::files::rename(&root, name.as_ref()).with_context(|| name.to_owned())?;
    if places.json {
        say::json(&serde_json::json!({ "crate": name, "sdk": sdk_path }));
    } else {
        say::line(format_args!(
            "The crate is in {name}. `dotbsp plugin install {name}` builds and installs it."
        ));
    }
    Ok(Status::Done)
}

/// Finds the SDK's folder, given either that folder or a checkout that holds it.
fn locate_sdk(sdk: &Path) -> Result<PathBuf> {
    let folder = [sdk.join("plugin-api"), sdk.to_owned()]
        .into_iter()
        .find(|folder| folder.join("abi/Cargo.toml").is_file());
    let folder = folder.with_context(|| {
        format!(
            "{}: there is no SDK here; name dotbsp's plugin-api folder",
            sdk.display()
        )
    })?;
    // The standard library would give a `\\?\` path on Windows, which many tools cannot follow.
    Ok(dunce::canonicalize(folder)?)
}

fn files(folder: &'static Dir) -> Vec<&'static include_dir::File<'static>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files))
        .collect()
}
