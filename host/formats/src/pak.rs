//! The ZIP archive packed inside a map. Every entry is kept, repeats included.

use crate::text::game_path;
use crate::{Error, Result, lzma};
use rawzip::{CompressionMethod, ZipArchive};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;

/// The most that is unpacked of one entry. Only text and headers are ever read.
pub const MAX_READ: usize = 64 << 20;

#[derive(Default)]
pub struct Pak<'a> {
    entries: Vec<Entry<'a>>,
    by_path: BTreeMap<String, usize>,
}

pub struct Entry<'a> {
    /// As the archive spells it. Never use it as a path on this machine.
    pub name: String,
    pub size: u64,
    method: CompressionMethod,
    /// `None` if the directory points at no data.
    stored: Option<&'a [u8]>,
}

impl<'a> Pak<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut pak = Self::default();
        if bytes.is_empty() {
            return Ok(pak);
        }
        let damaged =
            |error| Error::damaged(format!("the packed files cannot be listed ({error})"));
        let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let mut directory = archive.entries();
        while let Some(record) = directory.next_entry().map_err(damaged)? {
            let name = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
            let stored = archive
                .get_entry(record.wayfinder())
                .ok()
                .and_then(|entry| {
                    let (start, end) = entry.compressed_data_range();
                    bytes.get(start as usize..end as usize)
                });
            pak.by_path
                .entry(game_path(&name))
                .or_insert(pak.entries.len());
            pak.entries.push(Entry {
                name,
                size: record.uncompressed_size_hint(),
                method: record.compression_method(),
                stored,
            });
        }
        Ok(pak)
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
        let stored = self
            .stored
            .ok_or_else(|| Error::damaged("its data is missing"))?;
        match self.method {
            CompressionMethod::STORE => Ok(Cow::Borrowed(&stored[..length.min(stored.len())])),
            CompressionMethod::LZMA => {
                // The encoder's version and the size of the properties come first.
                let body = stored.get(4..).unwrap_or_default();
                lzma::unpack(body, self.size as usize, length).map(Cow::Owned)
            }
            CompressionMethod::DEFLATE => {
                let mut bytes = Vec::new();
                let mut reader = flate2::bufread::DeflateDecoder::new(stored).take(length as u64);
                reader
                    .read_to_end(&mut bytes)
                    .map_err(|error| Error::damaged(error.to_string()))?;
                Ok(Cow::Owned(bytes))
            }
            other => Err(Error::damaged(format!("it is packed with {other}"))),
        }
    }
}
