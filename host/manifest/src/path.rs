//! Where bodies went in a playthrough, for drawing.

use crate::document::Document;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Paths {
    /// For each body, its feet in each tick in which it moved.
    pub paths: Vec<Vec<Vec3>>,
}

impl Document for Paths {
    const FORMAT: &str = "dot-bsp-path";
    const VERSION: u32 = 1;
}
