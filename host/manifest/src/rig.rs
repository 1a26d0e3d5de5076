//! What a client needs to animate an original model.

use crate::document::Document;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Serialize, Deserialize)]
pub struct Rig {
    /// For each part and each of its vertices: three bones, each followed by its share.
    pub weights: Vec<Vec<f32>>,
    /// For each frame and each bone: a shift and a quaternion, which move the model's vertices, in map units.
    pub sequences: BTreeMap<String, Vec<Vec<f32>>>,
}

impl Document for Rig {
    const FORMAT: &str = "dot-bsp-rig";
    const VERSION: u32 = 1;
}
