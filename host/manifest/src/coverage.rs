//! The report of what a regenerated map lacks.

use crate::document::Document;
use crate::{Art, FoundBy};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The revision of the measure. Reports of different revisions list different things.
    #[serde(default = "first_measure")]
    pub measure: u32,
    pub game: String,
    pub map: String,
    pub source: String,
    /// A fingerprint of the base-game records used; `None` without any.
    pub base_game: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub art: Option<Art>,
    /// Each `.lmp` or Stripper file that was applied to the source, and what it did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<String>,
    /// The first measure had none.
    #[serde(default)]
    pub verdict: Option<Verdict>,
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
    /// What a missing name costs: links for an input, an output, a target or a class; square units for a
    /// texture; props for a model.
    #[serde(default)]
    pub costs: BTreeMap<Kind, BTreeMap<String, u64>>,
    /// The cells of a row that would help, for the names that have one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub suggestions: BTreeMap<Kind, BTreeMap<String, BTreeMap<String, String>>>,
    /// The author's own, which the engine drops too: each `class.input` or `class.output`, and why.
    #[serde(default)]
    pub mistakes: BTreeMap<String, String>,
    /// How many places were found for each role, borrowed spawns aside.
    #[serde(default)]
    pub found_roles: BTreeMap<String, usize>,
}

pub const MEASURE: u32 = 2;

fn first_measure() -> u32 {
    1
}

/// How far the map can be played in its game, judged without running it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    pub grade: Grade,
    pub reasons: Vec<String>,
}

/// From the worst to the best.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Nobody can spawn.
    Unstartable,
    /// It lacks a role that its game requires.
    Unwinnable,
    /// A trap or a door is dead, or the game finds it unsuited.
    Flawed,
    Playable,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unstartable => "unstartable",
            Self::Unwinnable => "unwinnable",
            Self::Flawed => "flawed",
            Self::Playable => "playable",
        }
    }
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
    /// Those that work in the engine: the target exists, and the author made no mistake.
    pub resolved: usize,
    /// Of those: the output is raised, and the input has an effect that a client shows.
    pub implemented: usize,
    /// The target exists, but the engine has no such output or input, or cannot convert the value.
    #[serde(default)]
    pub mistakes: usize,
}

impl std::ops::AddAssign for Links {
    fn add_assign(&mut self, more: Self) {
        self.total += more.total;
        self.resolved += more.resolved;
        self.implemented += more.implemented;
        self.mistakes += more.mistakes;
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StandIns {
    /// Drawn area in square map units, by how its stand-in was found.
    pub area: BTreeMap<FoundBy, u64>,
    pub props: usize,
    /// Props whose size comes from a record or a row.
    pub props_sized: usize,
    /// Props that are more than the fallback's plain box.
    #[serde(default)]
    pub props_shaped: usize,
    #[serde(default)]
    pub pickups: usize,
    #[serde(default)]
    pub pickups_drawn: usize,
}

impl StandIns {
    /// The area whose stand-in is no guess from its colour or use, and all area.
    pub fn matched_area(&self) -> [u64; 2] {
        let matched = self
            .area
            .iter()
            .filter(|(found_by, _)| !found_by.is_a_guess());
        [
            matched.map(|(_, area)| area).sum(),
            self.area.values().sum(),
        ]
    }
}
