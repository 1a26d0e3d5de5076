//! All that a component can ask of the space that it stands in.

use super::{BodyState, Damage, EntityId, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A mover's position, in its parent's space. Unlike a [`Pose`], its angles can pass a full turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Of its pivot.
    pub origin: Vec3,
    /// Pitch, yaw and roll.
    pub angles: Vec3,
}

/// The way that a mover follows. Its pose at any tick follows from this and where it began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Trajectory {
    /// At constant speed, from the next tick. It arrives after `seconds`, rounded up to a
    /// tick, on a clock that stops while it is blocked. To wait, go to where it is.
    To {
        /// Where it ends.
        goal: Place,
        /// How long it takes.
        seconds: f32,
    },
    /// By this much a second until further notice, from the next step that movers take.
    Steady(Place),
}

/// What has come of a [`Trajectory`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// It is at its goal.
    Arrived,
    /// This tick's step was undone. The activator is in the way.
    Blocked {
        /// It was not in the way at the last step.
        is_new: bool,
    },
    /// What was in the way no longer is.
    Unblocked,
}

/// What an entity's brushes or model are to a body.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Solidity {
    /// Nothing at all.
    None,
    /// What they are made of: wall, clip, ladder or water.
    #[default]
    Solid,
    /// As `Solid`, but players pass through.
    Passable,
    /// A region. Its component's `touched` is called for each body in it.
    Volume,
    /// As `Volume`, and of solid movers too.
    VolumeForAll,
}

/// How the activator touches an entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Contact {
    /// It has come into this volume. `Held` follows at once.
    Began,
    /// It is in this volume, in each tick.
    Held,
    /// It has left this volume.
    Ended,
    /// It ran into this solid, at this many units a second.
    Bumped(u32),
    /// It stands on this solid, in each tick.
    StoodOn,
    /// It still holds the use key on this entity.
    UseHeld,
    /// It has taken hold of this ladder.
    Mounted,
    /// It has let go of this ladder.
    Dismounted,
}

/// What regen found out about an entity's brushes or model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PhysicalShape {
    /// The lowest and the highest corner, in its own space.
    pub bounds: [Vec3; 2],
    /// In kilograms, for a rigid body of known mass.
    pub mass: Option<f32>,
    /// It is a model that physics would move.
    pub is_rigid: bool,
    /// For a model that can break.
    pub health: Option<f32>,
    /// What a broken model leaves.
    pub gibs: Option<String>,
    /// The damage and the radius with which a broken model explodes.
    pub blast: Option<[f32; 2]>,
    /// What breaks is glass.
    pub is_glass: bool,
}

/// Something to climb that is not a brush of ladder contents. It is given in the world.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ladder {
    /// Climbed like a brush: the lowest and the highest corner.
    Box([Vec3; 2]),
    /// The feet are held to the line between two points.
    Line([Vec3; 2]),
    /// Where a body may step off a line.
    Exit(Vec3),
}

/// Where a line met something.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// `None` for the world.
    pub entity: Option<EntityId>,
    /// Just in front of the surface.
    pub point: Vec3,
}

/// Poses, motion, collision and bodies. Asking about an entity that has gone
/// gives `None` or nothing, and acting on one does nothing.
pub trait Space {
    /// Where it is in the world.
    fn pose(&self, entity: EntityId) -> Option<Pose>;
    /// Puts it there at once, and its children with it.
    fn set_pose(&mut self, entity: EntityId, pose: Pose);
    /// Where it is in its parent's space.
    fn place(&self, entity: EntityId) -> Place;
    /// As [`set_pose`](Self::set_pose), in its parent's space.
    fn set_place(&mut self, entity: EntityId, place: Place);
    /// Sets it moving from where it is; `None` halts it. It carries riders and pushes bodies.
    fn set_trajectory(&mut self, entity: EntityId, trajectory: Option<Trajectory>) {
        #[expect(
            deprecated,
            reason = "implementations of this trait have only the old name"
        )]
        self.set_course(entity, trajectory);
    }
    /// The old name of [`set_trajectory`](Self::set_trajectory).
    #[deprecated = "use `set_trajectory`"]
    fn set_course(&mut self, entity: EntityId, course: Option<Trajectory>);

    /// Its bounds, mass and health. `None` for an entity with neither brushes nor a model.
    fn physical_shape(&self, entity: EntityId) -> Option<&PhysicalShape> {
        #[expect(
            deprecated,
            reason = "implementations of this trait have only the old name"
        )]
        self.bulk(entity)
    }
    /// The old name of [`physical_shape`](Self::physical_shape).
    #[deprecated = "use `physical_shape`"]
    fn bulk(&self, entity: EntityId) -> Option<&PhysicalShape>;
    /// The lowest and highest corner of the room that it takes in the world, if it takes any.
    fn bounds(&self, entity: EntityId) -> Option<[Vec3; 2]>;
    /// What it is to a body. [`Solidity::None`] once it has been killed.
    fn solidity(&self, entity: EntityId) -> Solidity;
    /// Sets what it is to a body. A new volume is touched at once by the bodies in it. For one
    /// that stops being a volume, their contacts end when they next move.
    fn set_solidity(&mut self, entity: EntityId, solidity: Solidity);
    /// Ends every contact with a volume now.
    fn end_contacts(&mut self, volume: EntityId);
    /// Whether the use key can pick it, and send it `Use`.
    fn set_usable(&mut self, entity: EntityId, is_usable: bool);
    /// Whether it moves on when a body has no room to make way. The body is put at the nearest free spot.
    fn set_unblockable(&mut self, _entity: EntityId, _is_unblockable: bool) {}
    /// Makes a [`Solidity::Passable`] entity soft, or with `None` no longer. A body that runs into
    /// it counts as [`Contact::Bumped`], and is steered back out with this strength, from 0 to 1.
    fn set_push_back(&mut self, _entity: EntityId, _strength: Option<f32>) {}
    /// Makes it something to climb, or no longer.
    fn set_ladder(&mut self, entity: EntityId, ladder: Option<Ladder>);
    /// Whether it is drawn.
    fn set_visible(&mut self, entity: EntityId, is_visible: bool);
    /// Which of its textures or skins is shown.
    fn frame(&self, entity: EntityId) -> i32;
    /// Shows another of its textures or skins.
    fn set_frame(&mut self, entity: EntityId, frame: i32);
    /// Red, green, blue and alpha.
    fn colour(&self, entity: EntityId) -> [u8; 4];

    /// A player's body. `None` if it is not a player.
    fn body(&self, entity: EntityId) -> Option<BodyState>;
    /// The living bodies and solid entities whose bounds touch a box, oldest first.
    fn within(&self, bounds: [Vec3; 2]) -> Vec<EntityId>;
    /// The first living body or solid on a line, as a shot would find it.
    fn trace_line(&self, from: Vec3, to: Vec3, ignore: &[EntityId]) -> Option<Hit>;
    /// Whether a point is in water or slime.
    fn is_in_water(&self, point: Vec3) -> bool;
    /// Once the victim's damage filter agrees, a body's damage goes to the game
    /// and any other to its component. Both happen after the calling component returns.
    fn hurt(&mut self, damage: Damage);
}
