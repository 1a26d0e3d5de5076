//! An image, glb or sound that a row of a game or a pack brings in.

use dotbsp_formats::Result;
use dotbsp_formats::tsv::Row;
use glam::Vec3;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub(crate) const IMAGES: &[&str] = &["png", "jpg", "jpeg"];
pub(crate) const MODELS: &[&str] = &["glb"];
pub(crate) const SOUNDS: &[&str] = &["wav", "ogg", "mp3"];

/// What the credits say where a pack's row does not.
pub const NOT_STATED: &str = "not stated";

#[derive(Debug)]
pub struct OwnFile {
    /// As the row spells it, relative to the game's or the pack's folder.
    pub name: String,
    pub extension: String,
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
    pub digest: [u8; 32],
    pub author: String,
    pub licence: String,
    /// For an image. It is decoded once, however many maps use it.
    pub measured: OnceLock<std::result::Result<ImageFacts, String>>,
}

#[derive(Debug, Clone, Copy)]
pub struct ImageFacts {
    /// Linear.
    pub mean: Vec3,
    pub has_holes: bool,
}

impl OwnFile {
    /// For a game's row, which must give an author and a licence.
    pub(crate) fn read_credited(
        row: &Row,
        column: &str,
        extensions: &[&str],
        folder: &Path,
    ) -> Result<Option<Self>> {
        if let Some((name, _)) = name_in(row, column, extensions)?
            && (row.get("author").is_none() || row.get("licence").is_none())
        {
            return Err(row.error(format!(
                "{name} needs an author and a licence, for CREDITS.md"
            )));
        }
        Self::read(row, column, extensions, folder)
    }

    pub(crate) fn read(
        row: &Row,
        column: &str,
        extensions: &[&str],
        folder: &Path,
    ) -> Result<Option<Self>> {
        let Some((name, extension)) = name_in(row, column, extensions)? else {
            return Ok(None);
        };
        let path = folder.join(&name);
        let bytes = crate::read_at_most(&path, crate::MAX_ART_FILE)
            .map_err(|error| row.error(format!("{}: {error}", path.display())))?;
        Ok(Some(Self {
            digest: Sha256::digest(&bytes).into(),
            bytes: bytes.into(),
            name,
            extension,
            path,
            author: row.get("author").unwrap_or(NOT_STATED).to_owned(),
            licence: row.get("licence").unwrap_or(NOT_STATED).to_owned(),
            measured: OnceLock::new(),
        }))
    }
}

/// The file's name and its ending.
fn name_in(row: &Row, column: &str, extensions: &[&str]) -> Result<Option<(String, String)>> {
    let Some(name) = row.get(column).map(|name| name.replace('\\', "/")) else {
        return Ok(None);
    };
    let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
    if !extensions.contains(&extension.as_str()) {
        return Err(row.error(format!(
            "{column} cannot be \"{name}\"; use a file that ends in .{}",
            extensions.join(" or .")
        )));
    }
    Ok(Some((name, extension)))
}
