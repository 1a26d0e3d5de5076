//! The header: which bytes belong to which lump, and how they are packed.

use super::identify;
use super::records::{ByteOrder, Record};
use crate::cursor::Cursor;
use crate::lzma::Wrapped;
use crate::{Error, Result, limits};
use std::borrow::Cow;

pub const HEADER_SIZE: usize = 1036;
pub const LUMP_COUNT: usize = 64;

/// The lumps that we read, by their place in the directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lump {
    Entities = 0,
    Planes = 1,
    TexData = 2,
    Vertices = 3,
    Visibility = 4,
    Nodes = 5,
    TexInfo = 6,
    Faces = 7,
    Lighting = 8,
    Leaves = 10,
    Edges = 12,
    SurfEdges = 13,
    Models = 14,
    WorldLights = 15,
    LeafFaces = 16,
    LeafBrushes = 17,
    Brushes = 18,
    BrushSides = 19,
    DispInfo = 26,
    Normals = 30,
    NormalIndices = 31,
    DispVertices = 33,
    Game = 35,
    Primitives = 37,
    PrimitiveIndices = 39,
    Pak = 40,
    Cubemaps = 42,
    NameData = 43,
    NameTable = 44,
    Overlays = 45,
    DispTriangles = 48,
    WaterOverlays = 50,
    LightingHdr = 53,
    WorldLightsHdr = 54,
    FacesHdr = 58,
    MapFlags = 59,
    OverlayFades = 60,
    DispMultiBlend = 63,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub offset: usize,
    pub length: usize,
    pub version: u32,
}

pub(super) struct Directory<'a> {
    pub file: &'a [u8],
    pub order: ByteOrder,
    pub version: u32,
    pub revision: i32,
    entries: [Entry; LUMP_COUNT],
    /// An entry has its version first, as in Left 4 Dead 2.
    is_reordered: bool,
}

/// Puts a lump at the end of a map, and has the header name it in place of the old one.
pub(crate) fn replace_lump(
    map: &mut Vec<u8>,
    lump: usize,
    version: u32,
    bytes: &[u8],
) -> Result<()> {
    let directory = Directory::read(map)?;
    let (order, is_reordered) = (directory.order, directory.is_reordered);
    let offset = map.len().next_multiple_of(4);
    limits::within(offset + bytes.len(), limits::MAP, "bytes with its patches")?;
    let mut fields = [offset as u32, bytes.len() as u32, version, 0];
    if is_reordered {
        fields[..3].rotate_right(1);
    }
    map.resize(offset, 0);
    map.extend_from_slice(bytes);
    let fields = fields.in_order(order);
    map[8 + 16 * lump..][..16].copy_from_slice(bytemuck::bytes_of(&fields));
    Ok(())
}

impl<'a> Directory<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let directory = Self::header(file)?;
        let needed = directory.length();
        // The pak holds only art, so a map that is cut off in it still has all of its geometry.
        let mut entries = directory.entries;
        entries[Lump::Pak as usize].length = 0;
        if non_empty(&entries).any(|entry| entry.offset.saturating_add(entry.length) > file.len()) {
            return Err(Error::CutOff(format!(
                "the map needs {needed} bytes and the file has {}",
                file.len()
            )));
        }
        let lumps = non_empty(&entries).map(|entry| &file[entry.offset..][..entry.length]);
        let packed = lumps.filter_map(Wrapped::find);
        let unpacked = packed.map(|lump| lump.unpacked_size).sum();
        limits::within(unpacked, limits::MAP, "bytes in its LZMA lumps")?;
        Ok(directory)
    }

    /// Where its last lump ends.
    pub fn length(&self) -> usize {
        let ends = non_empty(&self.entries).map(|entry| entry.offset.saturating_add(entry.length));
        ends.max().unwrap_or_default()
    }

    /// Reads the header alone, without checking that the lumps are there.
    pub fn header(file: &'a [u8]) -> Result<Self> {
        let order = match file.first_chunk() {
            Some(b"VBSP") => ByteOrder::Little,
            Some(b"PSBV") => ByteOrder::Big,
            _ => return Err(identify::foreign_file(file)),
        };
        if file.len() < HEADER_SIZE {
            return Err(Error::CutOff(format!(
                "the file ends inside its header, after {} bytes",
                file.len()
            )));
        }
        let mut cursor = Cursor::new(&file[4..], order, "the header");
        let version = cursor.read::<u32>()?;
        if !(19..=21).contains(&version) {
            return Err(identify::foreign_version(version));
        }
        let fields = cursor.read::<[[u32; 4]; LUMP_COUNT]>()?;
        let entry = |offset: u32, length: u32, version| Entry {
            offset: offset as usize,
            length: length as usize,
            version,
        };
        // Nothing flags Left 4 Dead 2's field order: keep the one that makes more sense.
        let usual = fields.map(|[offset, length, version, _]| entry(offset, length, version));
        let left_4_dead_2 =
            fields.map(|[version, offset, length, _]| entry(offset, length, version));
        let is_reordered =
            version == 21 && plausible_lumps(&left_4_dead_2) > plausible_lumps(&usual);
        let entries = if is_reordered { left_4_dead_2 } else { usual };

        Ok(Self {
            file,
            order,
            version,
            revision: cursor.read()?,
            entries,
            is_reordered,
        })
    }

    pub fn entry(&self, lump: Lump) -> Entry {
        self.entries[lump as usize]
    }

    /// The lump's bytes as they lie in the file.
    pub fn stored(&self, lump: Lump) -> &'a [u8] {
        let Entry { offset, length, .. } = self.entry(lump);
        let end = self.file.len().min(offset + length);
        self.file.get(offset..end).unwrap_or_default()
    }

    pub fn unpacked_size(&self, lump: Lump) -> usize {
        let stored = self.stored(lump);
        Wrapped::find(stored).map_or(stored.len(), |wrapped| wrapped.unpacked_size)
    }

    pub fn bytes(&self, lump: Lump) -> Result<Cow<'a, [u8]>> {
        if !matches!(lump, Lump::Lighting | Lump::LightingHdr) {
            let what = format!("bytes in lump {} ({lump:?})", lump as usize);
            limits::within(self.unpacked_size(lump), limits::LUMP, &what)?;
        }
        self.head(lump, usize::MAX)
    }

    /// Fails if the lump is packed and does not unpack.
    pub fn check_unpacks(&self, lump: Lump) -> Result<()> {
        match Wrapped::find(self.stored(lump)) {
            Some(wrapped) => wrapped.check().map_err(|error| in_lump(lump, error)),
            None => Ok(()),
        }
    }

    /// The lump's first number, without unpacking the rest; 0 if it is empty.
    pub fn first_word(&self, lump: Lump) -> Result<u32> {
        let head = self.head(lump, 4)?;
        Ok(Cursor::new(&head, self.order, "a lump").read().unwrap_or(0))
    }

    /// The lump as records: borrowed when it is plain, aligned and in this
    /// machine's byte order, and copied otherwise.
    pub fn records<T: Record>(&self, lump: Lump) -> Result<Cow<'a, [T]>> {
        let bytes = self.sized(lump, size_of::<T>())?;
        if let Cow::Borrowed(bytes) = bytes
            && self.order.is_native()
            && let Ok(records) = bytemuck::try_cast_slice(bytes)
        {
            return Ok(Cow::Borrowed(records));
        }
        let records: Vec<T> = bytemuck::pod_collect_to_vec(&bytes);
        Ok(records
            .into_iter()
            .map(|record| record.in_order(self.order))
            .collect())
    }

    /// The lump's bytes, which must be a whole number of `size`-byte records.
    pub fn sized(&self, lump: Lump, size: usize) -> Result<Cow<'a, [u8]>> {
        let bytes = self.bytes(lump)?;
        if bytes.len() % size != 0 {
            return Err(Error::damaged(format!(
                "lump {} ({lump:?}) has {} bytes, which is no whole number of {size}-byte records",
                lump as usize,
                bytes.len()
            )));
        }
        Ok(bytes)
    }

    fn head(&self, lump: Lump, length: usize) -> Result<Cow<'a, [u8]>> {
        let stored = self.stored(lump);
        let Some(wrapped) = Wrapped::find(stored) else {
            return Ok(Cow::Borrowed(stored));
        };
        let unpacked = wrapped.unpack(length);
        unpacked
            .map(Cow::Owned)
            .map_err(|error| in_lump(lump, error))
    }
}

fn in_lump(lump: Lump, error: Error) -> Error {
    match error {
        Error::Damaged(cause) => {
            Error::damaged(format!("lump {} ({lump:?}): {cause}", lump as usize))
        }
        other => other,
    }
}

fn non_empty(entries: &[Entry]) -> impl Iterator<Item = &Entry> {
    entries.iter().filter(|entry| entry.length > 0)
}

/// How many lumps lie after the header without overlap. The file's length plays
/// no part, so that a cut-off file is still known as one.
fn plausible_lumps(entries: &[Entry]) -> usize {
    let mut spans: Vec<_> = non_empty(entries)
        .map(|entry| (entry.offset, entry.length))
        .collect();
    spans.sort_unstable();
    let mut end = HEADER_SIZE;
    let mut count = 0;
    for (offset, length) in spans {
        if offset >= end {
            end = offset.saturating_add(length);
            count += 1;
        }
    }
    count
}
