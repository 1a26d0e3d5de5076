//! Where a map's art comes from, and the character that a pack gives its players.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ArtSource {
    /// Generated art, and that of the game's rows and packs.
    #[default]
    #[serde(alias = "stand_ins")]
    StandIns,
    /// Also what the map packs.
    Author,
    /// Also the base game's files.
    Preview,
}

/// Present if the output may hold more than stand-ins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Art {
    pub source: ArtSource,
    /// Who has allowed the use of what the map packs, and where. Without it, none of that is used.
    pub permission: Option<String>,
    /// It may hold the base game's files, and is only for comparing with the original.
    pub not_for_shipping: bool,
}

/// An animated person, in a glb of its own.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CharacterModel {
    pub file: String,
    /// In degrees about the upright axis: the turn that has it face along the glb's +X.
    pub turn: f32,
    /// The names of its animations, by what each shows, such as `idle` or `run`.
    pub animations: BTreeMap<String, String>,
    /// The node that holds a weapon.
    pub hand: Option<String>,
    /// The material that takes the colour of a player's side; with `None`, all do.
    pub side_material: Option<String>,
}
