//! Textures: the header with its size and mean colour, and the pictures.
//!
//! The `vtf` crate reads 8 of the 26 pixel formats, so the container is read here.

mod pixels;
mod texture;

pub use texture::{Picture, Texture};

use crate::cursor::Cursor;
use glam::Vec3;

/// How much of a file [`Header::read`] needs.
pub const HEADER_SIZE: usize = 44;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Header {
    pub size: [u16; 2],
    /// The mean colour, linear.
    pub reflectivity: Vec3,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        if !bytes.starts_with(b"VTF\0") {
            return None;
        }
        let header = Self {
            size: Cursor::at(bytes, 16, "a texture").read().ok()?,
            reflectivity: Cursor::at(bytes, 32, "a texture").read().ok()?,
        };
        if header.reflectivity.is_finite() {
            Some(header)
        } else {
            None
        }
    }
}
