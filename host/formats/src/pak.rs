//! The ZIP archive packed inside a map. Every entry is kept, repeats included.
//!
//! ZIP libraries drop repeated names and refuse console paks, whose directory
//! declares padding that is not there, so the directory is walked here.

use crate::cursor::Cursor;
use crate::text::game_path;
use crate::{Error, Result, lzma};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;

/// The most that is unpacked of one entry.
pub const MAX_READ: usize = 64 << 20;

const END: &[u8] = b"PK\x05\x06";
const RECORD: &[u8] = b"PK\x01\x02";
const SUBJECT: &str = "the list of packed files";

#[derive(Default)]
pub struct Pak<'a> {
    entries: Vec<Entry<'a>>,
    by_path: BTreeMap<String, usize>,
}

pub struct Entry<'a> {
    /// As the archive spells it. Never use it as a path on this machine.
    pub name: String,
    pub size: u64,
    /// False for the entries of a console pak that lie where the directory
    /// claims padding, which other ZIP readers therefore do not list.
    pub is_listed: bool,
    method: u16,
    /// `None` if the directory points at no data.
    stored: Option<&'a [u8]>,
}

impl<'a> Pak<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut pak = Self::default();
        if bytes.is_empty() {
            return Ok(pak);
        }
        let no_directory = || Error::damaged("the packed files have no directory");
        let end = bytes.windows(END.len()).rposition(|window| window == END);
        let end = end.ok_or_else(no_directory)?;
        let start = Cursor::at(bytes, end + 16, SUBJECT).read::<u32>()? as usize;
        let mut directory = bytes.get(start..end).ok_or_else(no_directory)?;
        let mut is_listed = true;
        while directory.starts_with(RECORD) {
            let (entry, padding, rest) = Entry::read(directory, bytes, is_listed)?;
            pak.add(entry);
            let lacks_padding = padding > 0 && rest.starts_with(RECORD);
            is_listed &= !lacks_padding;
            directory = if lacks_padding {
                rest
            } else {
                rest.get(padding..).unwrap_or_default()
            };
        }
        Ok(pak)
    }

    /// The files that are whole in an archive that has lost its end, and with it its directory.
    pub fn salvage(bytes: &'a [u8]) -> Self {
        let (mut pak, mut cursor) = (Self::default(), Cursor::at(bytes, 0, SUBJECT));
        while let Ok(Some(entry)) = Entry::read_in_place(&mut cursor) {
            pak.add(entry);
        }
        pak
    }

    fn add(&mut self, entry: Entry<'a>) {
        self.by_path
            .entry(game_path(&entry.name))
            .or_insert(self.entries.len());
        self.entries.push(entry);
    }

    pub fn entries(&self) -> &[Entry<'a>] {
        &self.entries
    }

    /// The first entry with this path, in any letter case and with either slash.
    pub fn find(&self, path: &str) -> Option<&Entry<'a>> {
        Some(&self.entries[*self.by_path.get(&game_path(path))?])
    }
}

impl<'a> Entry<'a> {
    pub fn bytes(&self) -> Result<Cow<'a, [u8]>> {
        if self.size > MAX_READ as u64 {
            return Err(Error::damaged(format!(
                "it unpacks to {} bytes, over the limit of {MAX_READ}",
                self.size
            )));
        }
        self.head(MAX_READ)
    }

    /// At most the first `length` bytes.
    pub fn head(&self, length: usize) -> Result<Cow<'a, [u8]>> {
        const STORED: u16 = 0;
        const DEFLATED: u16 = 8;
        const LZMA: u16 = 14;
        let stored = self
            .stored
            .ok_or_else(|| Error::damaged("its data is missing"))?;
        let length = length.min(self.size as usize);
        match self.method {
            STORED => Ok(Cow::Borrowed(&stored[..length.min(stored.len())])),
            LZMA => {
                // The encoder's version and the size of the properties come first.
                let body = stored.get(4..).unwrap_or_default();
                lzma::unpack(body, self.size as usize, length).map(Cow::Owned)
            }
            DEFLATED => {
                let mut bytes = Vec::new();
                let mut reader = flate2::bufread::DeflateDecoder::new(stored).take(length as u64);
                reader
                    .read_to_end(&mut bytes)
                    .map_err(|error| Error::damaged(error.to_string()))?;
                Ok(Cow::Owned(bytes))
            }
            other => Err(Error::damaged(format!(
                "it is packed with ZIP method {other}"
            ))),
        }
    }

    /// Reads a file by the header before its data. `None` if there is no such header.
    fn read_in_place(cursor: &mut Cursor<'a>) -> Result<Option<Self>> {
        if cursor.take(4)? != b"PK\x03\x04" {
            return Ok(None);
        }
        let [_version, _flags, method, _time, _date] = cursor.read::<[u16; 5]>()?;
        let [_checksum, stored_size, size] = cursor.read::<[u32; 3]>()?;
        let [name, extra] = cursor.read::<[u16; 2]>()?.map(usize::from);
        let name = String::from_utf8_lossy(cursor.take(name)?).into_owned();
        cursor.take(extra)?;
        Ok(Some(Self {
            name,
            size: size.into(),
            is_listed: true,
            method,
            stored: Some(cursor.take(stored_size as usize)?),
        }))
    }

    /// Reads one directory record. Also returns how much padding it claims to have after its name,
    /// and the bytes that really follow the name.
    fn read(
        record: &'a [u8],
        archive: &'a [u8],
        is_listed: bool,
    ) -> Result<(Self, usize, &'a [u8])> {
        let method = Cursor::at(record, 10, SUBJECT).read()?;
        let mut cursor = Cursor::at(record, 20, SUBJECT);
        let [stored_size, size] = cursor.read::<[u32; 2]>()?;
        let [name_length, extra, comment] = cursor.read::<[u16; 3]>()?.map(usize::from);
        let _disk_and_attributes = cursor.take(8)?;
        let header = cursor.read::<u32>()? as usize;
        let name = String::from_utf8_lossy(cursor.take(name_length)?).into_owned();

        let mut local = Cursor::at(archive, header + 26, SUBJECT);
        let stored = local.read::<[u16; 2]>().and_then(|[name, extra]| {
            local.take(usize::from(name) + usize::from(extra))?;
            local.take(stored_size as usize)
        });
        let entry = Self {
            name,
            size: size.into(),
            is_listed,
            method,
            stored: stored.ok(),
        };
        Ok((entry, extra + comment, cursor.rest()))
    }
}
