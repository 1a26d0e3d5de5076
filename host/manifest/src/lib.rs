//! The types of a regenerated map and its coverage, which regen writes and a
//! runtime reads.
//!
//! A manifest keeps the map's own units and axes: right-handed, Z up, angles as
//! pitch, yaw and roll in degrees. Colours are linear unless they are bytes.
//! Paths are relative to the manifest's folder.

pub mod coverage;
pub mod document;
pub mod glb;
pub mod kept;
pub mod space;

mod art;
mod assets;
mod collision;
mod entity;
mod environment;
mod game;
mod mechanics;
mod movement;
mod path;
mod rig;
mod script;
mod weather;

pub use art::*;
pub use assets::*;
pub use collision::*;
pub use entity::*;
pub use environment::*;
pub use game::*;
pub use mechanics::*;
pub use movement::*;
pub use path::*;
pub use rig::*;
pub use script::*;
pub use weather::*;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Manifest {
    pub game: String,
    pub map: String,
    /// The SHA-256 of the source map, which names its store entry.
    pub source: String,
    /// The version of the source map's file. Older manifests lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bsp_version: Option<u32>,
    pub credit: Credit,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub art: Option<Art>,
    pub plugins: Vec<String>,
    pub metres_per_unit: f32,
    pub allow_cvars: Vec<String>,
    /// The classes that a round restart leaves alone. Each may end in `*`.
    pub kept_classes: Vec<String>,
    /// The first round counts as restarted, and so fires `OnMultiNewRound` too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restarts_before_play: bool,
    pub movement: Movement,
    #[serde(default, skip_serializing_if = "is_default")]
    pub mechanics: Mechanics,
    /// The value of each setting that the game's plugins declare.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, SettingValue>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<Weapon>,
    /// For the entities that plugins spawn: the class table, of which the first match counts. A game
    /// with no plugin has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassRule>,
    pub glb: String,
    /// Every entity of the source, in its order.
    pub entities: Vec<Entity>,
    pub roles: Vec<RolePlace>,
    /// Numbered as in the source: 0 is the world.
    pub brush_models: Vec<BrushModel>,
    pub terrain: Vec<Terrain>,
    pub static_props: Vec<StaticProp>,
    pub materials: Vec<Material>,
    pub models: Vec<Model>,
    /// How players are drawn, if a pack says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub character: Option<CharacterModel>,
    pub sounds: Vec<Sound>,
    pub soundscapes: Vec<Soundscape>,
    pub lights: Vec<Light>,
    pub lightmap: Option<Lightmap>,
    pub environment: Environment,
    pub ropes: Vec<Rope>,
    /// The entities that are navigation nodes, links and hints.
    pub navigation: Vec<u32>,
    /// The scripts that became no operation.
    pub scripts: Vec<UnhandledScript>,
    pub notes: Vec<Note>,
}

/// What a plugin has to say of an entity.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub plugin: String,
    pub entity: u32,
    pub text: String,
}

impl document::Document for Manifest {
    const FORMAT: &str = "dot-bsp-manifest";
    const VERSION: u32 = 1;

    fn fault(&self) -> Option<String> {
        if !(self.metres_per_unit.is_normal() && self.metres_per_unit > 0.0) {
            return Some("metres_per_unit must be more than 0".into());
        }
        if let Some(fault) = self.movement.fault() {
            return Some(format!("movement: {fault}"));
        }
        if let Some(fault) = self.weapons.iter().find_map(Weapon::fault) {
            return Some(fault);
        }
        Some(format!("mechanics: {}", self.mechanics.fault()?))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Credit {
    pub author: String,
    pub page: String,
    pub licence: Option<String>,
}

/// What a glb node's `extras` say.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeExtras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub static_prop: Option<u32>,
    /// For a model that the game has had prepared: its index among [`Manifest::models`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<u32>,
    /// Not drawn when the map starts.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The root of the 3D skybox.
    #[serde(skip_serializing_if = "is_default")]
    pub skybox: bool,
}

/// The light at which a vertex colour that holds baked light is white.
pub const VERTEX_LIGHT: f32 = 2.0;

/// What a glb material's `extras` say.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MaterialExtras {
    /// An index into [`Manifest::materials`]; props and ropes have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub material: Option<u32>,
    pub layer: Layer,
    /// Adds its light to what lies behind, which glTF itself cannot say.
    #[serde(skip_serializing_if = "is_default")]
    pub additive: bool,
    /// Present where an entity's colour, alpha or being hidden has changed the material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain: Option<Plain>,
    /// The glb's textures for its frames or skins, of which an entity's frame picks one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<u32>,
    /// In frames a second, if it runs through them by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame_rate: Option<f32>,
    /// The vertex colours hold its baked light, as shares of [`VERTEX_LIGHT`].
    #[serde(skip_serializing_if = "is_default")]
    pub vertex_light: bool,
    /// Its faces lie in the plane of others. The higher rank is to be drawn over the lower.
    #[serde(skip_serializing_if = "is_default")]
    pub rank: u8,
}

/// A material before its entity changed it: what a runtime that recolours the entity starts from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Plain {
    pub tint: glam::Vec3,
    pub alpha: f32,
    pub kind: SurfaceKind,
    pub emissive: bool,
}

/// What a glb primitive is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// Faces and terrain of the source.
    #[default]
    Surface,
    /// Terrain's second texture: the same triangles again, faded by vertex alpha.
    Blend,
    Decal,
    /// Props and ropes.
    Prop,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
