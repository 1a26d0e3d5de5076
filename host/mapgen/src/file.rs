//! Lays lumps out as a file, in any of the variants that real maps come in.

use dotbsp_formats::bsp::records::{ByteOrder, GameLumpEntry, Record};
use dotbsp_formats::bsp::{HEADER_SIZE, LUMP_COUNT, Lump};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;

/// The `[file]` table of a description.
#[derive(Debug, Clone, Copy, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub version: u32,
    pub byte_order: ByteOrder,
    /// Each directory entry starts with the lump's version.
    pub left_4_dead_2: bool,
    /// LZMA for lumps, game lumps and packed files.
    pub compressed: bool,
    pub hdr_only: bool,
    /// Each lump starts one byte past a multiple of four.
    pub unaligned: bool,
    /// CS:GO's 1 or 4 extra bytes for each luxel.
    pub sun_shadow_bytes: u8,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            version: 20,
            byte_order: ByteOrder::Little,
            left_4_dead_2: false,
            compressed: false,
            hdr_only: false,
            unaligned: false,
            sun_shadow_bytes: 0,
        }
    }
}

impl Layout {
    pub(crate) fn map_flags(&self) -> u32 {
        match self.sun_shadow_bytes {
            0 => 0,
            1 => 0x4,
            _ => 0x14,
        }
    }
}

pub struct MapFile {
    pub layout: Layout,
    pub game_lumps: Vec<GameLump>,
    /// Each packed file's name and contents.
    pub pak: Vec<(String, Vec<u8>)>,
    /// How often a side was clipped by a plane to build the trees, which is most of the compiler's work.
    pub clippings: usize,
    /// Each lump's version and bytes.
    lumps: [(u32, Vec<u8>); LUMP_COUNT],
}

pub struct GameLump {
    pub id: [u8; 4],
    pub version: u16,
    pub bytes: Vec<u8>,
}

impl MapFile {
    pub(crate) fn new(layout: Layout) -> Self {
        Self {
            layout,
            game_lumps: Vec::new(),
            pak: Vec::new(),
            clippings: 0,
            lumps: std::array::from_fn(|_| Default::default()),
        }
    }

    pub fn lump(&mut self, lump: Lump) -> &mut Vec<u8> {
        &mut self.lumps[lump as usize].1
    }

    pub fn set(&mut self, lump: Lump, bytes: Vec<u8>) {
        *self.lump(lump) = bytes;
    }

    pub fn set_version(&mut self, lump: Lump, version: u32) {
        self.lumps[lump as usize].0 = version;
    }

    pub fn set_records<T: Record>(&mut self, lump: Lump, records: &[T]) {
        self.set(lump, self.encode(records));
    }

    /// In the file's byte order.
    pub fn encode<T: Record>(&self, records: &[T]) -> Vec<u8> {
        let ordered: Vec<T> = records
            .iter()
            .map(|record| record.in_order(self.layout.byte_order))
            .collect();
        bytemuck::cast_slice(&ordered).to_vec()
    }

    /// The contents of the `sprp` game lump.
    pub fn static_prop_list(
        &self,
        models: &[&str],
        leaves: &[u16],
        records: &[Vec<u8>],
    ) -> Vec<u8> {
        let count = |count: usize| self.encode(&[count as u32]);
        let paths = models
            .iter()
            .flat_map(|path| path.bytes().chain(std::iter::repeat(0)).take(128))
            .collect();
        [
            count(models.len()),
            paths,
            count(leaves.len()),
            self.encode(leaves),
            count(records.len()),
            records.concat(),
        ]
        .concat()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let layout = self.layout;
        let mut file = vec![0; HEADER_SIZE];
        let mut header = vec![u32::from_le_bytes(*b"VBSP"), layout.version];
        for (index, (version, plain)) in self.lumps.iter().enumerate() {
            file.resize(
                file.len().next_multiple_of(4) + usize::from(layout.unaligned),
                0,
            );
            let (stored, unpacked) = if index == Lump::Game as usize {
                (self.game_lump(file.len()), 0)
            } else if index == Lump::Pak as usize {
                (self.zip(), 0)
            } else if layout.compressed && !plain.is_empty() {
                (wrapped(plain), plain.len() as u32)
            } else {
                (plain.clone(), 0)
            };
            let offset = file.len() as u32;
            let length = stored.len() as u32;
            header.extend(if layout.left_4_dead_2 {
                [*version, offset, length, unpacked]
            } else {
                [offset, length, *version, unpacked]
            });
            file.extend(stored);
        }
        let revision = 1;
        header.push(revision);
        file[..HEADER_SIZE].copy_from_slice(&self.encode(&header));
        file
    }

    /// Packed members are followed by an entry of zeros, as some packers leave it.
    fn game_lump(&self, at: usize) -> Vec<u8> {
        let count = self.game_lumps.len() + usize::from(self.layout.compressed);
        let base = if self.layout.byte_order == ByteOrder::Big {
            0
        } else {
            at
        };
        let mut entries = Vec::new();
        let mut data = Vec::new();
        for lump in &self.game_lumps {
            entries.push(GameLumpEntry {
                id: u32::from_be_bytes(lump.id),
                flags: self.layout.compressed.into(),
                version: lump.version,
                offset: (base + 4 + count * size_of::<GameLumpEntry>() + data.len()) as u32,
                length: lump.bytes.len() as u32,
            });
            data.extend(if self.layout.compressed {
                wrapped(&lump.bytes)
            } else {
                lump.bytes.clone()
            });
        }
        entries.resize(count, bytemuck::Zeroable::zeroed());
        [self.encode(&[count as u32]), self.encode(&entries), data].concat()
    }

    /// Written by hand, as ZIP libraries rightly refuse the repeated and unsafe names that real paks have.
    fn zip(&self) -> Vec<u8> {
        let short = |value: usize| (value as u16).to_le_bytes().to_vec();
        let long = |value: usize| (value as u32).to_le_bytes().to_vec();
        let mut files = Vec::new();
        let mut directory = Vec::new();
        for (name, contents) in &self.pak {
            let (method, stored) = if self.layout.compressed {
                (14, [vec![9, 20, 5, 0], lzma(contents)].concat())
            } else {
                (0, contents.clone())
            };
            let checksum = crc32fast::hash(contents) as usize;
            let common = [
                short(10),
                short(0),
                short(method),
                long(0),
                long(checksum),
                long(stored.len()),
                long(contents.len()),
                short(name.len()),
                short(0),
            ]
            .concat();
            directory.extend(
                [
                    b"PK\x01\x02\x14\0",
                    &common[..],
                    &[0; 10],
                    &long(files.len()),
                    name.as_bytes(),
                ]
                .concat(),
            );
            files.extend([b"PK\x03\x04", &common[..], name.as_bytes(), &stored].concat());
        }
        let count = short(self.pak.len());
        let end = [
            b"PK\x05\x06\0\0\0\0".to_vec(),
            count.clone(),
            count,
            long(directory.len()),
            long(files.len()),
            short(0),
        ]
        .concat();
        [files, directory, end].concat()
    }
}

/// Five property bytes, then the stream.
fn lzma(bytes: &[u8]) -> Vec<u8> {
    let options = LzmaOptions::with_preset(0);
    let head = [&[options.get_props()][..], &options.dict_size.to_le_bytes()].concat();
    let packed = LzmaWriter::new_no_header(head, &options, false).and_then(|mut writer| {
        writer.write_all(bytes)?;
        writer.finish()
    });
    packed.expect("packing into memory cannot fail")
}

fn wrapped(bytes: &[u8]) -> Vec<u8> {
    let packed = lzma(bytes);
    let sizes = [bytes.len(), packed.len() - 5].map(|size| (size as u32).to_le_bytes());
    [b"LZMA", sizes.as_flattened(), &packed].concat()
}
