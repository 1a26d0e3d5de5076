//! Writes valid VBSP from a short TOML description, for samples and tests.
//!
//! It is a small compiler: brushes become faces, a tree and baked light. It does
//! no visibility, and does not merge brushes, so two sides should not overlap.

mod brush;
mod compile;
mod description;
mod entities;
mod faces;
mod file;
mod light;
mod placed;
mod tree;
mod walls;

pub use file::{GameLump, Layout, MapFile};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Toml(#[from] toml::de::Error),
    #[error("{0}")]
    Invalid(String),
}

/// The map's lumps, which a test may still change before it calls [`MapFile::to_bytes`].
pub fn compile(description: &str) -> Result<MapFile, Error> {
    compile::compile(&toml::from_str(description)?).map_err(Error::Invalid)
}
