//! The file of what a game keeps for one map between runs.

use crate::document::Document;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct KeptData {
    pub values: BTreeMap<String, KeptValue>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeptValue {
    Bool(bool),
    Int(i32),
    Float(f32),
    Text(String),
    Vector(Vec3),
    Colour([u8; 4]),
}

impl Document for KeptData {
    const FORMAT: &str = "dot-bsp-kept";
    const VERSION: u32 = 1;
}
