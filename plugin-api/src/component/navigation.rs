//! What is in the way: sweeps, sight, paths and barriers.

use super::{Audience, EntityId, Internals};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Where a moving box or a thrown thing met something.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// `None` for the world.
    pub entity: Option<EntityId>,
    /// Where it came to a stop.
    pub point: Vec3,
    /// Of the surface that stopped it.
    pub normal: Vec3,
    /// It began inside that solid.
    pub is_stuck: bool,
}

/// A place on a path, and how a body gets there from the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Of the feet.
    pub place: Vec3,
    /// How it gets there.
    pub gait: Gait,
    /// A door, or a loose or breakable thing, that is in the way of this step.
    pub obstacle: Option<EntityId>,
}

/// How a body gets to a [`Waypoint`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gait {
    /// On foot, up steps and down drops.
    #[default]
    Walk,
    /// On foot, under something low.
    Crouch,
    /// With a jump, and a crouch in the air.
    Jump,
    /// On a ladder.
    Climb,
    /// Through water.
    Swim,
}

/// Asking what is in the way, and putting things there.
pub trait Navigation: Internals {
    /// Moves a box, given by its corners around `from`, until it meets a living body or something that
    /// stops players. `None` if it gets to `to`.
    fn sweep_hull(
        &self,
        from: Vec3,
        to: Vec3,
        hull: [Vec3; 2],
        ignore: &[EntityId],
    ) -> Option<Impact>;
    /// Whether one point can be seen from another. Bodies, glass, grates and what is not drawn hide nothing.
    fn has_sight(&self, from: Vec3, to: Vec3) -> bool;
    /// A way for a body from the floor under one point to within 48 units of another, as things now
    /// stand. It keeps out of the entities in `avoid`. With a `player`, it is for their size and
    /// their barriers. It takes no teleport and waits for no lift.
    ///
    /// `None` if there is no way, or none was found within the budget.
    fn find_path(
        &self,
        from: Vec3,
        to: Vec3,
        player: Option<EntityId>,
        avoid: &[EntityId],
    ) -> Option<Vec<Waypoint>>;
    /// Makes an entity's brushes or model a wall to these players and to no others, whether it is a
    /// solid or a volume. `None` makes it what it was.
    fn set_solid_to(&mut self, entity: EntityId, players: Option<Audience>);
    /// Players for whom this is set block each other, and can stand on each other. It outlasts respawns.
    fn set_blocking(&mut self, player: EntityId, is_blocking: bool);
}
