//! Garry's Mod add-on archives.

use crate::cursor::Cursor;
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"GMAD";

/// Each member's path and contents, in file order.
pub fn members(bytes: &[u8]) -> Result<Vec<(String, &[u8])>> {
    let body = bytes.strip_prefix(MAGIC);
    let body = body.ok_or_else(|| Error::Foreign("not a Garry's Mod add-on".into()))?;
    let mut cursor = Cursor::at(body, 0, "the add-on");
    let version = cursor.read::<u8>()?;
    let _steam_id_and_time = cursor.take(16)?;
    while version > 1 && !cursor.string()?.is_empty() {}
    for _name_description_author in 0..3 {
        cursor.string()?;
    }
    let _addon_version = cursor.read::<i32>()?;

    let mut directory = Vec::new();
    while cursor.read::<u32>()? != 0 {
        let path = cursor.string()?.into_owned();
        directory.push((path, cursor.read::<u64>()?, cursor.read::<u32>()?));
    }
    let member = |(path, size, checksum): (String, u64, u32)| {
        let contents = cursor.take(usize::try_from(size).unwrap_or(usize::MAX))?;
        if checksum != 0 && checksum != crc32fast::hash(contents) {
            return Err(Error::damaged(format!("{path} fails its checksum")));
        }
        Ok((path, contents))
    };
    directory.into_iter().map(member).collect()
}
