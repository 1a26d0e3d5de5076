//! What stands in for the author's textures, models and sounds.

use crate::Shape;
use crate::space::Bounds;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Stands where the id of a stand-in would, for what is the author's or the base game's own.
pub const ORIGINAL: &str = "original";

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Material {
    /// The author's name for it, in lower case, without the compiler's wrapping.
    pub name: String,
    /// `None` if nothing is drawn with it.
    pub look: Option<Look>,
    /// What terrain blends to.
    pub second_look: Option<Look>,
    pub kind: SurfaceKind,
    pub alpha: f32,
    pub two_sided: bool,
    pub emissive: bool,
    pub water: bool,
    pub sky: bool,
    pub nodraw: bool,
    pub glass: bool,
    pub reflective: bool,
    pub footstep: String,
    pub impact: String,
    pub friction: f32,
    /// A face of it is a ladder.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub climbable: bool,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceKind {
    #[default]
    Opaque,
    AlphaTest,
    Translucent,
    Additive,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Look {
    /// The generic id, such as `brick`.
    pub stand_in: String,
    pub found_by: FoundBy,
    pub image: String,
    /// Multiplies the image.
    #[schemars(with = "[f32; 3]")]
    pub tint: Vec3,
    /// Repeats of the image for each repeat of the original.
    pub repeat: [f32; 2],
    #[serde(flatten)]
    pub maps: SurfaceMaps,
    /// If the image is one of several frames, all of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
    /// In frames a second, if it runs through them by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame_rate: Option<f32>,
}

/// The images beside a colour image, each as glTF has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SurfaceMaps {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<String>,
    /// Roughness in green and, where `metal` is above 0, metalness in blue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roughness: Option<String>,
    /// Multiplies the metalness.
    #[serde(skip_serializing_if = "crate::is_default")]
    pub metal: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emission: Option<String>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum FoundBy {
    Table,
    Name,
    Colour,
    /// Nothing fitted: a plain image in the original's colour.
    Flat,
    /// It is no stand-in, but the author's or the base game's own.
    Original,
}

impl FoundBy {
    pub fn is_a_guess(self) -> bool {
        matches!(self, Self::Colour | Self::Flat)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Model {
    pub path: String,
    /// A generated shape; `file` for the glb of a row or a pack; or `original` for the author's or the base game's own.
    pub shape: String,
    pub bounds: Bounds,
    pub sized_by: SizedBy,
    pub collision: Collision,
    /// What a solid prop collides with, in the model's space.
    pub hulls: Vec<Shape>,
    pub physics: Option<Physics>,
    /// In kilograms.
    pub mass: Option<f32>,
    pub surface: String,
    /// A solid prop of it is a ladder.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub climbable: bool,
    pub breakable: Option<Breakable>,
    /// Known only where its file is at hand, and listed only if an entity has the model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequences: Vec<Sequence>,
    /// The file with the bones' weights and poses, for an original that moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rig: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sequence {
    /// In lower case.
    pub name: String,
    pub seconds: f32,
    pub loops: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SizedBy {
    /// The header of the packed or base-game model.
    Record,
    Table,
    /// Nothing is known: a small box.
    Default,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Collision {
    /// The solid parts of its shape, or the original's own pieces.
    Hull,
    #[default]
    Box,
    None,
}

/// Overrides what the entity's class says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Physics {
    Static,
    Rigid,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breakable {
    pub health: f32,
    pub gibs: Option<String>,
    pub explosive_damage: Option<f32>,
    pub explosive_radius: Option<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sound {
    /// The file or sound script that the map names.
    pub name: String,
    pub looped: bool,
    /// `original` for the author's or the base game's own.
    pub stand_in: String,
    /// `None` for silence.
    pub file: Option<String>,
    pub volume: f32,
    /// How far it carries, if the rules or its script say.
    pub radius: Option<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Soundscape {
    pub name: String,
    pub layers: Vec<SoundLayer>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SoundLayer {
    /// An index into the manifest's sounds.
    pub sound: u32,
    pub volume: f32,
    /// The seconds between plays; `None` for a loop.
    pub every: Option<f32>,
}
