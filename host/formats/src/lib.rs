//! Bytes to typed records: compiled maps and the formats that travel with them.
//!
//! Nothing here knows the store, the rules or a game.

pub mod assets;
pub mod bsp;
pub mod catalogue;
pub mod convex;
pub mod entities;
pub mod gma;
pub mod keyvalues;
pub mod limits;
pub mod mdl;
pub mod number;
pub mod pak;
pub mod patch;
pub mod scripts;
pub mod steam;
pub mod targets;
pub mod text;
pub mod tsv;
pub mod vmt;
pub mod vpk;
pub mod vtf;

mod cursor;
mod error;
mod lzma;

pub use error::{Error, Result};
