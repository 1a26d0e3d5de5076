//! Compares what the two sides have written, byte for byte.

use crate::{Result, files_under};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// The folders that a side is given, and the checkpoints, which are named by a hash of the program.
const NOT_COMPARED: [&str; 3] = ["games/", "plugins/", "checkpoints/"];

#[derive(Default)]
pub struct Comparison {
    pub files: usize,
    pub bytes: usize,
    pub differences: Vec<String>,
}

pub fn folders(linux: &Path, windows: &Path) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    let mut on_windows = outputs(windows)?;
    for (name, path) in outputs(linux)? {
        let Some(other) = on_windows.remove(&name) else {
            comparison
                .differences
                .push(format!("{name}: only on Linux"));
            continue;
        };
        let bytes = contents(&path)?;
        if bytes != contents(&other)? {
            comparison.differences.push(format!("{name}: differs"));
        }
        comparison.files += 1;
        comparison.bytes += bytes.len();
    }
    for name in on_windows.keys() {
        comparison
            .differences
            .push(format!("{name}: only on Windows"));
    }
    Ok(comparison)
}

/// Stamps are left out, as they hold a hash of the program. Names under `pak/` are in lower case, as
/// Windows joins the folders that differ only in case.
fn outputs(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut outputs = BTreeMap::new();
    for name in files_under(folder)? {
        if NOT_COMPARED.iter().any(|it| name.starts_with(it)) || name.contains("/.stamps/") {
            continue;
        }
        let path = folder.join(&name);
        if name.contains("/pak/") {
            outputs.insert(name.to_lowercase(), path);
        } else {
            outputs.insert(name, path);
        }
    }
    Ok(outputs)
}

/// A link counts as its target's path, which is what the store writes in its place under Wine.
fn contents(path: &Path) -> Result<Vec<u8>> {
    if path.is_symlink() {
        return Ok(fs::read_link(path)?.into_os_string().into_encoded_bytes());
    }
    Ok(fs::read(path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_a_missing_and_an_added_file_are_each_a_difference() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path();
        let files = [
            ("linux/out/same", "a"),
            ("wine/out/same", "a"),
            ("linux/out/changed", "a\n"),
            ("wine/out/changed", "a\r\n"),
            ("linux/out/Case", "a"),
            ("wine/out/case", "a"),
            ("linux/entry/pak/Scripts/a.txt", "a"),
            ("wine/entry/pak/scripts/a.txt", "a"),
            ("linux/out/.stamps/m.json", "a"),
            ("wine/out/.stamps/m.json", "b"),
        ];
        for (name, text) in files {
            fs::create_dir_all(root.join(name).with_file_name("")).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        let comparison = folders(&root.join("linux"), &root.join("wine")).unwrap();
        assert_eq!(
            comparison.differences,
            [
                "out/Case: only on Linux",
                "out/changed: differs",
                "out/case: only on Windows"
            ]
        );
    }
}
