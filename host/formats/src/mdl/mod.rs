//! Models: the header with its bounds, mass and prop data; the mesh; its collision; and its baked light.
//!
//! The `vmdl` crate panics on a model whose animations lie in another file, and reads no collision,
//! so the files are read here.

pub mod animation;
pub mod phy;
pub mod vhv;

mod bones;
mod fields;
mod studio;
mod vtx;
mod vvd;

pub use studio::{BodyChoice, Piece, Studio, Weights};

use crate::cursor::{Cursor, until_nul};
use crate::keyvalues::Block;
use glam::Vec3;

/// In units: no part of a model lies so far from its origin.
const FARTHEST: f32 = 1e6;

#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    pub bounds: [Vec3; 2],
    pub mass: f32,
    /// A name from the surface-properties script.
    pub surface: String,
    /// Health, gibs and the like; its `base` names an entry of the prop-data script.
    pub prop_data: Option<Block>,
}

impl Header {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        if !bytes.starts_with(b"IDST") {
            return None;
        }
        let at = |offset| Cursor::at(bytes, offset, "a model");
        let [hull, view]: [[Vec3; 2]; 2] = at(104).read().ok()?;
        let has_size = |[mins, maxs]: &[Vec3; 2]| {
            (*maxs - *mins).is_finite() && mins.cmple(*maxs).all() && mins != maxs
        };
        let [surface, keys, keys_size] = at(308).read::<[u32; 3]>().ok()?.map(|word| word as usize);
        let keys = Block::parse(at(keys).take(keys_size).unwrap_or_default());
        let prop_data = keys
            .block("mdlkeyvalue")
            .unwrap_or(&keys)
            .block("prop_data");
        Some(Self {
            bounds: [view, hull].into_iter().find(has_size)?,
            mass: at(328).read().ok()?,
            surface: if surface == 0 {
                String::new()
            } else {
                until_nul(at(surface).rest()).to_ascii_lowercase()
            },
            prop_data: prop_data.cloned(),
        })
    }
}
