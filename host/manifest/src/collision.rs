//! What bodies collide with and stand in: convex hulls and terrain.

use crate::space::Bounds;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The brushes of the world or of one entity, in that entity's space.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct BrushModel {
    pub bounds: Bounds,
    pub hulls: Vec<Hull>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Hull {
    /// The source brush.
    pub brush: u32,
    pub kind: HullKind,
    /// Whether it stops players. A ladder usually does.
    pub solid: bool,
    /// The compiler's content bits.
    pub contents: u32,
    /// The material of its top, as an index into the manifest's materials.
    pub material: Option<u32>,
    /// As in [`Shape`], with the compiler's bevel planes, which let a box slide along the edges.
    pub planes: Vec<[f32; 4]>,
    /// The planes whose material is climbable, by index. Every side of a ladder is, and it lists none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub climbable: Vec<u32>,
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Shape {
    /// `[x, y, z, d]`; inside is `x·p.x + y·p.y + z·p.z <= d`.
    pub planes: Vec<[f32; 4]>,
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HullKind {
    Solid,
    /// Stops players, and nothing else.
    Clip,
    NpcClip,
    Trigger,
    Ladder,
    Water,
    /// Part of the 3D skybox.
    Skybox,
    /// Stops nothing that walks: an illusion, a blocker of sight or of light.
    Open,
}

/// One solid displacement, in the world.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Terrain {
    pub displacement: u32,
    pub material: Option<u32>,
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
    /// Counter-clockwise, seen from the open side.
    pub triangles: Vec<[u32; 3]>,
}
