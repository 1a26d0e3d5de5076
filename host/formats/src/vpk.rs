//! The directory of a VPK archive: where each file's bytes lie.

use crate::cursor::Cursor;
use crate::text::game_path;
use crate::{Error, Result};

pub const MAGIC: [u8; 4] = [0x34, 0x12, 0xAA, 0x55];
/// How much of a file [`directory_size`] needs.
pub const HEADER_SIZE: usize = 12;
const IN_DIRECTORY_FILE: u16 = 0x7fff;

/// A file is its `preload`, then `length` bytes from `offset`.
#[derive(Debug, Clone)]
pub struct Entry {
    pub preload: Vec<u8>,
    /// The `NNN` of `<name>_NNN.vpk`; `None` for the directory file itself.
    pub archive: Option<u16>,
    pub offset: u64,
    pub length: usize,
}

/// How many bytes the header and the directory take together.
pub fn directory_size(head: &[u8]) -> Result<usize> {
    let (header, tree) = sizes(head)?;
    Ok(header + tree)
}

/// Each file's game path and place.
pub fn entries(directory: &[u8]) -> Result<Vec<(String, Entry)>> {
    let (header, tree) = sizes(directory)?;
    let mut cursor = Cursor::at(directory, header, "the VPK directory");
    let mut entries = Vec::new();
    while let Some(extension) = next_name(&mut cursor)? {
        while let Some(folder) = next_name(&mut cursor)? {
            while let Some(name) = next_name(&mut cursor)? {
                let _checksum = cursor.read::<u32>()?;
                let [preload, archive] = cursor.read::<[u16; 2]>()?;
                let [offset, length] = cursor.read::<[u32; 2]>()?;
                let _terminator = cursor.read::<u16>()?;
                let archive = if archive == IN_DIRECTORY_FILE {
                    None
                } else {
                    Some(archive)
                };
                let base = if archive.is_none() { header + tree } else { 0 };
                let entry = Entry {
                    preload: cursor.take(preload.into())?.to_vec(),
                    archive,
                    offset: base as u64 + u64::from(offset),
                    length: length as usize,
                };
                entries.push((game_path(&format!("{folder}/{name}.{extension}")), entry));
            }
        }
    }
    Ok(entries)
}

fn sizes(head: &[u8]) -> Result<(usize, usize)> {
    if !head.starts_with(&MAGIC) {
        return Err(Error::Foreign("not a VPK directory".into()));
    }
    match Cursor::at(head, 4, "the VPK header").read::<[u32; 2]>()? {
        [1, tree] => Ok((12, tree as usize)),
        [2, tree] => Ok((28, tree as usize)),
        [version, _] => Err(Error::Foreign(format!(
            "a VPK of version {version}; versions 1 and 2 are read"
        ))),
    }
}

/// An empty string ends a level, and a single space stands for "none".
fn next_name(cursor: &mut Cursor) -> Result<Option<String>> {
    let name = cursor.string()?;
    if name.is_empty() {
        return Ok(None);
    }
    Ok(Some(name.trim().to_owned()))
}
