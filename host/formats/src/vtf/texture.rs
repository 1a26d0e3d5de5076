//! Where each picture of a texture lies in its file.

use super::pixels::Format;
use crate::cursor::Cursor;
use crate::{Error, Result};

const SUBJECT: &str = "the texture";
/// In pixels.
const LONGEST_SIDE: usize = 8192;
const IS_CUBE: u32 = 0x4000;
/// Among the resources of version 7.3 and later.
const PICTURES_TAG: [u8; 3] = [0x30, 0, 0];

/// A file of version 7.0 to 7.5 that has all its pictures, so that decoding cannot fail.
pub struct Texture<'a> {
    pub size: [usize; 2],
    pub frames: usize,
    format: Format,
    levels: usize,
    /// The faces of a cube, and the slices of a volume. Only the first of each is decoded.
    faces: usize,
    depth: usize,
    /// The smallest level first.
    data: &'a [u8],
}

/// Red, green, blue and alpha bytes, row by row from the top.
pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}

impl<'a> Texture<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(b"VTF\0") {
            return Err(Error::damaged("not a VTF texture of a PC"));
        }
        let at = |offset| Cursor::at(bytes, offset, SUBJECT);
        let [major, minor, _] = at(4).read::<[u32; 3]>()?;
        if major != 7 || minor > 5 {
            let cause = format!("a VTF of version {major}.{minor}; 7.0 to 7.5 are read");
            return Err(Error::Foreign(cause));
        }
        let size = at(16).read::<[u16; 2]>()?.map(usize::from);
        if size.iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
            let cause = format!("each of its sides must have 1 to {LONGEST_SIDE} pixels");
            return Err(Error::damaged(cause));
        }
        let [frames, first_frame] = at(24).read::<[u16; 2]>()?;
        let is_cube = at(20).read::<u32>()? & IS_CUBE != 0;
        let has_sphere = minor < 5 && first_frame != u16::MAX;
        let depth = if minor >= 2 { at(63).read::<u16>()? } else { 1 };
        let texture = Self {
            size,
            frames: frames.max(1).into(),
            format: Format::numbered(at(52).read()?)?,
            levels: at(56).read::<u8>()?.clamp(1, 16).into(),
            faces: if is_cube {
                6 + usize::from(has_sphere)
            } else {
                1
            },
            depth: depth.max(1).into(),
            data: at(start_of_pictures(bytes, minor)?).rest(),
        };
        if texture.data.len() < texture.start_of(0) + texture.frames * texture.frame_size(0) {
            return Err(Error::damaged("the texture ends early"));
        }
        Ok(texture)
    }

    /// A frame at its full size. A number past the last gives the last.
    pub fn picture(&self, frame: usize) -> Picture {
        self.decode(0, frame.min(self.frames - 1))
    }

    /// The first frame, at the smallest stored size that has a side of so many pixels.
    pub fn thumbnail(&self, side: usize) -> Picture {
        let is_enough = |&level: &usize| self.size_at(level).iter().any(|&own| own >= side);
        self.decode((0..self.levels).rfind(is_enough).unwrap_or(0), 0)
    }

    fn decode(&self, level: usize, frame: usize) -> Picture {
        let size = self.size_at(level);
        let start = self.start_of(level) + frame * self.frame_size(level);
        let stored = &self.data[start..][..self.format.bytes_for(size)];
        let pixels = self.format.decode(stored, size);
        Picture { size, pixels }
    }

    fn size_at(&self, level: usize) -> [usize; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    fn frame_size(&self, level: usize) -> usize {
        self.format.bytes_for(self.size_at(level)) * self.faces * (self.depth >> level).max(1)
    }

    fn start_of(&self, level: usize) -> usize {
        let smaller = level + 1..self.levels;
        smaller.map(|it| self.frames * self.frame_size(it)).sum()
    }
}

/// Before version 7.3 they follow the header and a small preview.
fn start_of_pictures(bytes: &[u8], minor: u32) -> Result<usize> {
    let at = |offset| Cursor::at(bytes, offset, SUBJECT);
    if minor < 3 {
        let preview = at(61).read::<[u8; 2]>()?.map(usize::from);
        let format = Format::numbered(at(57).read()?);
        let preview = format.map_or(0, |format| format.bytes_for(preview));
        return Ok(at(12).read::<u32>()? as usize + preview);
    }
    let mut resources = at(80);
    for _ in 0..at(68).read::<u32>()? {
        let (tag, offset) = (resources.read::<[u8; 4]>()?, resources.read::<u32>()?);
        if tag[..3] == PICTURES_TAG {
            return Ok(offset as usize);
        }
    }
    Err(Error::damaged("the texture has no picture"))
}
