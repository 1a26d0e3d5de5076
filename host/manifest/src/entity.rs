//! Entities, their links, and the roles that a game gives them.

use crate::space::Bounds;
use crate::{Script, is_default};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Entity {
    pub index: u32,
    pub classname: String,
    pub targetname: Option<String>,
    pub parentname: Option<String>,
    /// Every pair that is not a link, in file order, repeats kept.
    pub keys: Vec<(String, String)>,
    /// For a class with no component: the catalogue's defaults for the keys that it lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<(String, String)>,
    pub links: Vec<Link>,
    pub treatment: Treatment,
    /// The class table's answer; `generic` if it names none.
    pub component: String,
    pub role: Option<String>,
    /// The pivot of what it draws and collides with.
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub angles: Vec3,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brush_model: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prop: Option<Prop>,
    /// Present if it draws something: its glb node is `entity_<index>`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub render: Option<Render>,
    /// For breakables: whether what breaks is glass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glass: Option<bool>,
    /// The key that names each sound, and an index into the manifest's sounds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sounds: Vec<(String, u32)>,
    /// It stands in the 3D skybox, where nothing is solid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skybox: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<Script>,
    /// Those of the snippets that its links send which matched a template.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sent_scripts: Vec<Script>,
}

/// When `output` fires, send `input` to `target`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub output: String,
    pub target: String,
    pub input: String,
    pub param: String,
    pub delay: f32,
    /// Zero or less is no limit.
    pub times: i32,
}

/// What regen makes of a class.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Treatment {
    /// Kept and placed. Its brushes or model, if any, are drawn and solid.
    #[default]
    Generic,
    /// Brushes that are drawn and solid.
    Solid,
    /// As `Solid`, and it can break.
    Breakable,
    /// Brushes that are drawn and never solid.
    Illusion,
    /// Brushes that are neither drawn nor solid: a region.
    Volume,
    Ladder,
    Water,
    Prop,
    /// A prop that is rigid where the game has physics.
    PhysicsProp,
    Pickup,
    Spawn,
    /// A place to which players are sent.
    Destination,
    Light,
    Sun,
    SkyCamera,
    Fog,
    Tonemap,
    ColourCorrection,
    ProjectedLight,
    Wind,
    Precipitation,
    Decal,
    Rope,
    Navigation,
    /// Nothing to draw or collide with: logic, sounds, effects, markers.
    Point,
    /// Kept in the manifest and left out of the world, for the reason in its row.
    Dropped,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Render {
    /// Whether it is drawn when the map starts.
    pub visible: bool,
    pub mode: RenderMode,
    pub colour: [u8; 3],
    pub alpha: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RenderMode {
    /// Alpha is ignored.
    Normal,
    Translucent,
    Additive,
    /// Never drawn.
    None,
}

impl RenderMode {
    /// From an entity's `rendermode` key.
    pub fn numbered(number: i32) -> Self {
        match number {
            1 | 2 | 4 => Self::Translucent,
            3 | 5 | 7..=9 => Self::Additive,
            6 | 10 => Self::None,
            _ => Self::Normal,
        }
    }
}

/// A placed model.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Prop {
    /// An index into the manifest's models.
    pub model: u32,
    #[schemars(with = "[f32; 3]")]
    pub scale: Vec3,
    pub solid: bool,
    pub rigid: bool,
    /// The baked light around it, where the map has that.
    #[schemars(with = "Option<[f32; 3]>")]
    pub light: Option<Vec3>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct StaticProp {
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub angles: Vec3,
    pub prop: Prop,
    pub colour: [u8; 3],
    pub skybox: bool,
}

/// Somewhere that means something to the game.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RolePlace {
    pub role: String,
    /// `None` for a box, or for the spawn that a map with none is given.
    pub entity: Option<u32>,
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub angles: Vec3,
    /// In the world, for boxes and brush entities.
    pub bounds: Option<Bounds>,
    /// A spawn that stands in because the map has none for this role.
    pub borrowed: bool,
    /// Present if no row or zone gave the role, and a plugin guessed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inferred: Option<Inferred>,
}

impl RolePlace {
    /// It stands in for the spawn entities that the map lacks.
    pub fn is_inferred_spawn(&self) -> bool {
        self.entity.is_none() && self.bounds.is_none()
    }
}

/// The grounds for a guess.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Inferred {
    pub plugin: String,
    pub evidence: String,
}

/// The role of a spawn point that no row claims.
pub const GENERIC_SPAWN: &str = "spawn";
/// The component of a class that no row gives one.
pub const GENERIC_COMPONENT: &str = "generic";
