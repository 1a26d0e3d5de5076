//! Numbers read as the engine reads them.

pub use dotbsp_keys::{colour, float, floats, int};

pub fn vector(text: &str) -> glam::Vec3 {
    floats(text).into()
}
