//! The report of what a regenerated map lacks.

use crate::document::Document;
use crate::{Art, FoundBy};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub game: String,
    pub map: String,
    pub source: String,
    /// A fingerprint of the base-game records used; `None` without any.
    pub base_game: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub art: Option<Art>,
    pub geometry: Geometry,
    pub links: Links,
    pub stand_ins: StandIns,
    /// Why the map does not suit its game, as the game's plugins see it.
    pub unsuited: Vec<String>,
    /// Those of the four callables that the game implements. A report without this list knew only
    /// whether a game gave any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub callables: Option<Vec<String>>,
    pub counts: BTreeMap<Kind, usize>,
    pub missing: BTreeMap<Kind, Vec<String>>,
    /// Why a name is listed, or what was used in its place, where there is more to say.
    pub reasons: BTreeMap<Kind, BTreeMap<String, String>>,
}

impl Document for Coverage {
    const FORMAT: &str = "dot-bsp-coverage";
    const VERSION: u32 = 1;
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Textures,
    Models,
    Sounds,
    Classes,
    Keys,
    Inputs,
    Outputs,
    Targets,
    Roles,
    GlassOpaque,
    Callables,
}

impl Kind {
    /// Each kind with its name in the file.
    pub const ALL: [(Self, &str); 11] = [
        (Self::Textures, "textures"),
        (Self::Models, "models"),
        (Self::Sounds, "sounds"),
        (Self::Classes, "classes"),
        (Self::Keys, "keys"),
        (Self::Inputs, "inputs"),
        (Self::Outputs, "outputs"),
        (Self::Targets, "targets"),
        (Self::Roles, "roles"),
        (Self::GlassOpaque, "glass_opaque"),
        (Self::Callables, "callables"),
    ];
}

impl Coverage {
    pub fn missing(&self, kind: Kind) -> &[String] {
        self.missing.get(&kind).map_or(&[], Vec::as_slice)
    }
}

/// Shares from 0 to 1, measured by reading the written files back.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Geometry {
    /// Of the source's visible area, what is found in place in the glb.
    pub drawn: f64,
    /// Of its player-solid brush volume, what is found in the manifest's hulls.
    pub solid: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Links {
    pub total: usize,
    /// The target exists.
    pub resolved: usize,
    /// The target's component acts on the input.
    pub implemented: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StandIns {
    /// Drawn area in square map units, by how its stand-in was found.
    pub area: BTreeMap<FoundBy, u64>,
    pub props: usize,
    /// Props whose size comes from a record or a row.
    pub props_sized: usize,
}
