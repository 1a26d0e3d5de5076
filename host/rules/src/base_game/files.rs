//! Finding records in a defs folder, loose or inside VPK archives.

use crate::{Error, Result};
use dotbsp_formats::scripts::Scripts;
use dotbsp_formats::text::game_path;
use dotbsp_formats::vpk;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The folders at the top of a game's content. What lies above them is the user's own arrangement.
const ROOTS: [&str; 4] = ["materials", "models", "scripts", "sound"];

pub(super) enum Place {
    Loose(PathBuf),
    /// The archive's directory file, and the entry in it.
    Packed(Arc<Path>, vpk::Entry),
}

/// Every file under `folder`, in name order.
pub(crate) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for item in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
    {
        let item = item.map_err(|error| Error(error.to_string()))?;
        if item.file_type().is_file() && !item.file_name().to_string_lossy().starts_with('.') {
            files.push(item.into_path());
        }
    }
    Ok(files)
}

/// Each record in a folder or an archive, by its game path. A loose file wins over a packed one, and
/// else the first found.
pub(super) fn index(folder: &Path) -> Result<BTreeMap<String, Place>> {
    let mut index = BTreeMap::new();
    let mut archives = Vec::new();
    for file in files_under(folder)? {
        let above = if folder.is_file() {
            folder.parent()
        } else {
            Some(folder)
        };
        let inside = above.and_then(|above| file.strip_prefix(above).ok());
        let path = game_path(&inside.unwrap_or(&file).to_string_lossy());
        if is_vpk_directory(&path) {
            archives.push(Arc::<Path>::from(file));
        } else if is_record(&path) {
            let parts: Vec<_> = path.split('/').collect();
            let root = parts
                .iter()
                .position(|part| ROOTS.contains(part))
                .unwrap_or(0);
            index
                .entry(parts[root..].join("/"))
                .or_insert(Place::Loose(file));
        }
    }
    for archive in archives {
        let within = |error| Error::within(archive.display(), error);
        let size =
            vpk::directory_size(&read_range(&archive, 0, vpk::HEADER_SIZE)?).map_err(within)?;
        for (path, entry) in vpk::entries(&read_range(&archive, 0, size)?).map_err(within)? {
            if is_record(&path) {
                index
                    .entry(path)
                    .or_insert(Place::Packed(archive.clone(), entry));
            }
        }
    }
    Ok(index)
}

impl Place {
    /// Reads the start of the file, up to `length` bytes.
    pub fn read(&self, length: usize) -> Result<Vec<u8>> {
        let (directory, entry) = match self {
            Self::Loose(path) => return read_range(path, 0, length),
            Self::Packed(directory, entry) => (directory, entry),
        };
        let mut bytes = entry.preload[..entry.preload.len().min(length)].to_vec();
        let wanted = entry.length.min(length - bytes.len());
        if wanted == 0 {
            return Ok(bytes);
        }
        let name = directory.file_name().unwrap_or_default().to_string_lossy();
        let stem = name.rsplit_once('_').map_or(&*name, |(stem, _)| stem);
        let file = match entry.archive {
            Some(number) => directory.with_file_name(format!("{stem}_{number:03}.vpk")),
            None => directory.to_path_buf(),
        };
        let rest = read_range(&file, entry.offset, wanted)?;
        if rest.len() < wanted {
            return Err(Error::at(
                &file,
                "cut off: it is shorter than its directory says",
            ));
        }
        bytes.extend(rest);
        Ok(bytes)
    }
}

fn is_record(path: &str) -> bool {
    [
        ".vmt", ".vtf", ".mdl", ".vvd", ".vtx", ".phy", ".wav", ".mp3",
    ]
    .iter()
    .any(|ending| path.ends_with(ending))
        || Scripts::is_script(path)
}

/// The numbered parts of an archive, `name_000.vpk`, hold only data.
fn is_vpk_directory(path: &str) -> bool {
    path.strip_suffix(".vpk").is_some_and(|stem| {
        let last = stem.rsplit('_').next().unwrap_or_default();
        !(last.len() == 3 && last.bytes().all(|byte| byte.is_ascii_digit()))
    })
}

fn read_range(path: &Path, offset: u64, length: usize) -> Result<Vec<u8>> {
    let read = || {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        let mut bytes = Vec::new();
        file.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error: std::io::Error| Error::at(path, error))
}
