//! The game lump: a second directory, whose members are packed one by one.

use super::directory::{Directory, Lump};
use super::records::{ByteOrder, GameLumpEntry};
use crate::cursor::Cursor;
use crate::lzma::Wrapped;
use crate::{Error, Result, limits};
use std::borrow::Cow;

const COMPRESSED: u16 = 1;

pub struct GameLump<'a> {
    /// `sprp` for static props, `dprp` for detail props.
    pub id: String,
    pub version: u16,
    entry: GameLumpEntry,
    /// From the member's start to the end of the file.
    onward: &'a [u8],
}

impl<'a> GameLump<'a> {
    pub fn bytes(&self) -> Result<Cow<'a, [u8]>> {
        let missing = || Error::damaged(format!("game lump {} lies outside the file", self.id));
        if self.entry.length == 0 {
            return Ok(Cow::Borrowed(&[]));
        }
        let what = format!("bytes in game lump {}", self.id);
        // A packed member's size comes from its own header: the next entry's offset may be 0.
        if self.entry.flags & COMPRESSED != 0 {
            let wrapped = Wrapped::find(self.onward).ok_or_else(missing)?;
            limits::within(wrapped.unpacked_size, limits::LUMP, &what)?;
            return wrapped.unpack(usize::MAX).map(Cow::Owned);
        }
        let bytes = self.onward.get(..self.entry.length as usize);
        let bytes = bytes.ok_or_else(missing)?;
        limits::within(bytes.len(), limits::LUMP, &what)?;
        Ok(Cow::Borrowed(bytes))
    }
}

pub(super) fn read<'a>(directory: &Directory<'a>) -> Result<Vec<GameLump<'a>>> {
    let bytes = directory.stored(Lump::Game);
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    // Offsets count from the start of the file, but on consoles from the start of this lump.
    let base = match directory.order {
        ByteOrder::Little => 0,
        ByteOrder::Big => directory.entry(Lump::Game).offset,
    };
    let mut cursor = Cursor::new(bytes, directory.order, "the game lump");
    let mut lumps = Vec::new();
    for _ in 0..cursor.read::<u32>()? {
        let entry: GameLumpEntry = cursor.read()?;
        if entry.id != 0 {
            lumps.push(GameLump {
                id: String::from_utf8_lossy(&entry.id.to_be_bytes()).into_owned(),
                version: entry.version,
                entry,
                onward: directory
                    .file
                    .get(base + entry.offset as usize..)
                    .unwrap_or_default(),
            });
        }
    }
    Ok(lumps)
}
