//! How large a map and its parts may be. Each limit lies well above what the engine itself loads.

use crate::{Error, Result};

/// The most that one map, or all its packed lumps together, may unpack to. A map's own
/// offsets are signed 32-bit numbers, so no real one is larger.
pub const MAP: usize = i32::MAX as usize;
/// What may follow a map's last lump.
pub const TRAILER: usize = 64 << 20;
/// One lump of records or text, unpacked. Light, visibility and the pak may be larger.
pub const LUMP: usize = 64 << 20;
/// A table, a recording or another text file that comes with no map.
pub const TEXT_FILE: usize = 64 << 20;
pub const ENTITIES: usize = 1 << 17;
/// Key and value pairs, in all entities together.
pub const PAIRS: usize = 1 << 21;
/// Of each: brushes, brush models, displacements, static props, overlays, textures and lights.
pub const RECORDS_OF_A_KIND: usize = 1 << 18;
/// The triangles and brush sides of all brush entities, each model counted as often as it is used.
pub const PLACED_GEOMETRY: usize = 1 << 23;

pub fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::TooLarge(format!(
            "it has {count} {what}, and the limit is {limit}"
        )));
    }
    Ok(())
}
