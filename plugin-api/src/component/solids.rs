//! What a plugin needs to move things by its own physics.

use super::{EntityId, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What came of [`Solids::carry`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Carried {
    /// It is there, and has shoved these players aside. Its riders are not among them.
    Moved(Vec<EntityId>),
    /// It has stayed where it was, as this player had no room to make way.
    Blocked(EntityId),
}

/// The shapes of a map, and moving an entity among its players.
pub trait Solids {
    /// In map units a second, each second, downward.
    fn gravity(&self) -> f32;
    /// The corners of each convex hull of an entity that stops things, in its own space.
    fn hulls(&self, entity: EntityId) -> Vec<Vec<Vec3>>;
    /// What never moves and stops things, in a box: the corners of each hull, or of each
    /// triangle of terrain, with a number that is its own in every call. Player clips are left out.
    fn scenery(&self, bounds: [Vec3; 2]) -> Vec<(u32, Vec<Vec3>)>;
    /// The entities that follow a [`Trajectory`](super::Trajectory), oldest first.
    fn moving(&self) -> Vec<EntityId>;
    /// Whether a plugin moves it by physics; see [`set_loose`](Self::set_loose).
    fn is_loose(&self, entity: EntityId) -> bool;
    /// Pushes, teleports and shockwaves act on a loose entity, through
    /// [`Component::pushed`](super::Component::pushed).
    fn set_loose(&mut self, entity: EntityId, is_loose: bool);
    /// Moves it a short way at once, as a mover would: with its children and its riders,
    /// pushing players and touching volumes.
    fn carry(&mut self, entity: EntityId, to: Pose) -> Carried;
}
