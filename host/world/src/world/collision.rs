//! The world's methods for a program that moves its own bodies, or looks ahead as the bot does.

use super::World;
use crate::{EntityId, Vec3};
use dotbsp_plugin::component::Ladder;
use dotbsp_sim::collide::{Aabb, Nearby, Piece};
use dotbsp_sim::movement::Walker;
use dotbsp_sim::{Blueprint, bodies, space};
use glam::DVec3;

/// Collision, and looking ahead.
impl World {
    /// A box around each ladder, for a game's own controller.
    pub fn ladder_boxes(&self) -> Vec<[Vec3; 2]> {
        space::ladder_boxes(&self.sim)
    }

    /// A box around each brush of water or slime, where it now is.
    pub fn water_boxes(&self) -> Vec<[Vec3; 2]> {
        space::water_boxes(&self.sim)
    }

    /// The ladders that are not brushes.
    pub fn ladders(&self) -> &[(EntityId, Ladder)] {
        space::ladders(&self.sim)
    }

    /// Every solid, ladder and liquid in a box, as things stand.
    pub fn nearby(&self, bounds: Aabb) -> Nearby<'_> {
        space::nearby(&self.sim, bounds)
    }

    /// An entity's hulls where they now are, whatever its solidity. They borrow the world's
    /// blueprint, and so can outlive the world.
    pub fn pieces_of<'a>(&self, blueprint: &'a Blueprint, id: EntityId) -> Vec<Piece<'a>> {
        space::pieces_of(&self.sim, blueprint, id)
    }

    /// The volumes that a box is in after a move, or has passed through on the way. Oldest first.
    pub fn volumes_touched(&self, hull: &Aabb, moved: DVec3) -> Vec<EntityId> {
        space::volumes_touched(&self.sim, hull, moved)
    }

    /// For the tests of this workspace: how much work searching space has taken.
    #[doc(hidden)]
    pub fn effort(&self) -> u64 {
        self.sim.effort()
    }

    /// A copy of all that a body's movement depends on.
    pub fn walker(&self, id: EntityId) -> Option<Walker> {
        bodies::walker(&self.sim, id)
    }

    /// For the crates of this workspace: puts a body in the state in which a recorded run begins.
    #[doc(hidden)]
    pub fn set_walker(&mut self, id: EntityId, walker: Walker) {
        bodies::set_walker(&mut self.sim, id, walker);
    }

    /// As [`use_target`](Self::use_target), for a body that is anywhere and looks any way.
    pub fn use_target_from(&self, eyes: DVec3, view: Vec3, hull: &Aabb) -> Option<EntityId> {
        bodies::use_target_from(&self.sim, eyes, view, hull)
    }
}
