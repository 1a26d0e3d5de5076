//! Compiled light: the lightmaps on faces, and the list of lights that made them.

use super::directory::{Directory, Lump};
use super::flags::surface;
use super::{Bsp, Face, records};
use crate::Result;
use crate::cursor::Cursor;
use glam::Vec3;
use std::borrow::Cow;

/// The compiler's limit is 128 luxels a side.
const MAX_PAGE_SIDE: i32 = 1024;
/// Bits of the map's flags: each luxel has one byte of sun shadow, or with both bits four.
const HAS_SUN_SHADOW: u32 = 0x4;
const WIDE_SUN_SHADOW: u32 = 0x10;

/// The map's baked light: HDR where it has that, else LDR.
pub struct Lighting<'a> {
    luxels: Cow<'a, [u8]>,
    /// CS:GO follows each style's pages with this many bytes of sun shadow for each luxel.
    shadow_bytes: usize,
}

/// One face's baked light: a page for each of its styles, which add together.
pub struct Lightmap<'a> {
    pub width: usize,
    pub height: usize,
    /// The style's number, and its luxels row by row as `r, g, b, exponent`.
    pub pages: Vec<(u8, &'a [[u8; 4]])>,
}

#[derive(Debug, Clone, Copy)]
pub struct WorldLight {
    pub record: records::WorldLight,
    pub shadow_offset: Option<Vec3>,
}

impl<'a> Bsp<'a> {
    /// Unpacks the lightmaps, which [`Bsp::read`] leaves alone as they are large.
    pub fn lighting(&self) -> Result<Lighting<'a>> {
        let flags = self.map_flags()?;
        let shadow_bytes = if flags & HAS_SUN_SHADOW == 0 {
            0
        } else if flags & WIDE_SUN_SHADOW == 0 {
            1
        } else {
            4
        };
        Ok(Lighting {
            luxels: self.directory.bytes(self.lighting_lump)?,
            shadow_bytes,
        })
    }

    /// Fails if [`lighting`](Self::lighting) would, without keeping the lightmaps in memory.
    pub fn check_lighting(&self) -> Result<()> {
        self.map_flags()?;
        self.directory.check_unpacks(self.lighting_lump)
    }

    fn map_flags(&self) -> Result<u32> {
        if self.version() == 21 {
            self.directory.first_word(Lump::MapFlags)
        } else {
            Ok(0)
        }
    }
}

impl Lighting<'_> {
    /// True for a map that was compiled without light or with no lights in it, which the engine draws fully bright.
    pub fn is_empty(&self) -> bool {
        self.luxels
            .chunks_exact(4)
            .all(|luxel| luxel[..3] == [0; 3])
    }

    /// `None` if the face is unlit, or its light was stripped from the file.
    pub fn of(&self, face: &Face) -> Option<Lightmap<'_>> {
        let record = face.record;
        let start = usize::try_from(record.light_offset).ok()?;
        if !record
            .luxel_size
            .iter()
            .all(|size| (0..MAX_PAGE_SIDE).contains(size))
        {
            return None;
        }
        let [width, height] = record.luxel_size.map(|size| size as usize + 1);
        // A bump-lit face has three directional pages after the flat one.
        let pages_per_style = if face.flags() & surface::BUMP_LIT != 0 {
            4
        } else {
            1
        };
        let stride = (pages_per_style * 4 + self.shadow_bytes) * width * height;

        let styles = record.styles.iter().take_while(|&&style| style != 255);
        let page = |(slot, &style): (usize, &u8)| {
            let bytes = self
                .luxels
                .get(start + slot * stride..)?
                .get(..width * height * 4)?;
            Some((style, bytes.as_chunks().0))
        };
        let pages: Vec<_> = styles.enumerate().map(page).collect::<Option<_>>()?;
        if pages.is_empty() {
            return None;
        }
        Some(Lightmap {
            width,
            height,
            pages,
        })
    }
}

impl Lightmap<'_> {
    /// A luxel as linear light, where 1 shows a surface in its own colour.
    #[inline]
    pub fn decode([r, g, b, exponent]: [u8; 4]) -> Vec3 {
        let biased = (i32::from(exponent as i8) + 127).clamp(1, 200) as u32;
        Vec3::new(r.into(), g.into(), b.into()) * (f32::from_bits(biased << 23) / 255.0)
    }
}

/// The face lump to read, and the lighting lump that its offsets point into.
pub(super) fn choose_lumps(directory: &Directory) -> (Lump, Lump) {
    let has = |lump| directory.unpacked_size(lump) > 0;
    if has(Lump::FacesHdr) && (has(Lump::LightingHdr) || !has(Lump::Faces)) {
        (Lump::FacesHdr, Lump::LightingHdr)
    } else if has(Lump::Lighting) {
        (Lump::Faces, Lump::Lighting)
    } else {
        (Lump::Faces, Lump::LightingHdr)
    }
}

pub(super) fn read_world_lights(directory: &Directory) -> Result<Vec<WorldLight>> {
    const OFFSET_AT: usize = 36;
    let has_hdr = directory.unpacked_size(Lump::WorldLightsHdr) > 0;
    let lump = if has_hdr {
        Lump::WorldLightsHdr
    } else {
        Lump::WorldLights
    };
    let inserted = if directory.entry(lump).version == 1 {
        size_of::<Vec3>()
    } else {
        0
    };
    let size = size_of::<records::WorldLight>() + inserted;

    let light = |bytes: &[u8]| {
        let (offset, tail) = bytes[OFFSET_AT..].split_at(inserted);
        let plain = [&bytes[..OFFSET_AT], tail].concat();
        Ok(WorldLight {
            record: Cursor::new(&plain, directory.order, "a light").read()?,
            shadow_offset: Cursor::new(offset, directory.order, "a light").read().ok(),
        })
    };
    directory
        .sized(lump, size)?
        .chunks_exact(size)
        .map(light)
        .collect()
}
