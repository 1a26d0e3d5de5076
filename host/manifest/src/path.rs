//! Where bodies went in a playthrough, for drawing.

use crate::document::Document;
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Paths {
    /// For each body, its feet in each tick in which it moved. For a recording, its feet in each row.
    pub paths: Vec<Vec<Vec3>>,
    /// Which of the paths the real engine recorded, by index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<usize>,
}

impl Document for Paths {
    const FORMAT: &str = "dot-bsp-path";
    const VERSION: u32 = 1;
}
