//! What a client needs to animate an original model.

use crate::document::Document;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// As in a model. A client makes each bone again for every prop.
const MOST_BONES: usize = 256;

#[derive(Debug, Serialize, Deserialize)]
pub struct Rig {
    /// For each part and each of its vertices: three bones, each followed by its share.
    pub weights: Vec<Vec<f32>>,
    /// For each frame and each bone: a shift and a quaternion, which move the model's vertices, in map units.
    pub sequences: BTreeMap<String, Vec<Vec<f32>>>,
}

impl Rig {
    pub const NUMBERS_PER_BONE: usize = 7;
}

impl Document for Rig {
    const FORMAT: &str = "dot-bsp-rig";
    const VERSION: u32 = 1;

    fn fault(&self) -> Option<String> {
        let longest = self.sequences.values().flatten().map(Vec::len).max()?;
        let bones = longest / Self::NUMBERS_PER_BONE;
        (bones > MOST_BONES).then(|| format!("it has {bones} bones, and the limit is {MOST_BONES}"))
    }
}
