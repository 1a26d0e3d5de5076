//! A rough graph of the room that a player has in a map, for [`Plugin::infer`](crate::Plugin::infer).
//!
//! It is made from the brushes and the terrain on a grid of 16 units, and leaves out props.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A map's regions, and the openings between them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Regions {
    /// A region's number is its place here.
    pub regions: Vec<Region>,
    /// One for each two regions that lie side by side and that a crouching player can pass between.
    pub openings: Vec<Opening>,
}

/// A rectangle of floor, of at most 256 units a side, and the room above it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region {
    /// What a player meets there.
    pub kind: RegionKind,
    /// The number of the entity that gives it its kind, or that is its floor.
    pub entity: Option<usize>,
    /// The lowest and the highest corner of the floor.
    pub floor: [Vec3; 2],
    /// The height of the lowest part of the ceiling.
    pub ceiling: f32,
    /// The heights between which a ladder, water, a push or a mover carries a player there.
    pub lift: Option<[f32; 2]>,
}

/// What a player meets in a [`Region`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RegionKind {
    /// A floor to stand on.
    #[default]
    Floor,
    /// Nothing to stand on. Below is a steep slope, or the entity: a teleport or a hazard.
    Air,
    /// A floor that is free once the entity has moved, broken or gone.
    Door,
    /// Inside a teleport that is always on.
    Teleport,
    /// Inside a volume that is always on and soon kills.
    Hazard,
}

/// Where two regions meet.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Opening {
    /// Their numbers.
    pub between: [u32; 2],
    /// The height of its lower edge.
    pub bottom: f32,
    /// The height of its upper edge.
    pub top: f32,
}

impl Region {
    /// The middle of its floor.
    pub fn middle(&self) -> Vec3 {
        self.floor[0].midpoint(self.floor[1])
    }

    /// The area of its floor.
    pub fn area(&self) -> f32 {
        let size = self.floor[1] - self.floor[0];
        size.x * size.y
    }
}
