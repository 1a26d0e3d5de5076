//! The room of space: poses and parents, movers, what is where, and who touches what.

mod barriers;
mod hierarchy;
mod index;
mod movers;
mod probe;
mod queries;
mod riders;
mod touch;
mod tree;
mod vicinity;

pub use movers::ActiveTrajectory;
pub use queries::{ladder_boxes, nearby, pieces_of, water_boxes};
pub use touch::volumes_touched;

pub(crate) use barriers::{add_blockers, blockers_of, nearby_for, set_blocking, set_solid_to};
pub(crate) use hierarchy::{
    attach_at, family, follow_body, set_parent, set_place, set_pose, take_children,
};
pub(crate) use index::{add_entity, entities_in, index_entity, remove_entity};
pub(crate) use movers::{
    along, join_trajectory, run_movers, set_trajectory, velocity, wind_movers,
};
pub(crate) use probe::{Probe, has_sight, trace_line};
pub(crate) use queries::{gather, is_in_water, pieces, set_ladder, within};
pub(crate) use riders::{carry, set_unblockable};
pub(crate) use touch::{
    call_touched, end_contacts, find_occupants, report_departures, set_solidity, set_touching,
    touch,
};
pub(crate) use vicinity::{Vicinities, focus};

use crate::Sim;
use crate::collide::Aabb;
use dotbsp_plugin::component::{Audience, EntityId, Ladder, Place, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Nothing is placed or thrown farther than this, so that no number overflows.
const FAR: f32 = 1e6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Space {
    /// The entities that follow a trajectory.
    moving: BTreeSet<EntityId>,
    /// The ladders that are not brushes.
    ladders: Vec<(EntityId, Ladder)>,
    /// Each volume and who has left it in this tick.
    leaving: Vec<(EntityId, EntityId)>,
    /// Some volume notices movers too. Until one does, movers need not look for any.
    has_volumes_for_all: bool,
    /// Some entity is soft. Until one is, bodies need not look for any.
    #[serde(default)]
    has_soft_solids: bool,
    /// Something solid has appeared or jumped in this tick, so a body may be inside it.
    has_solid_changed: bool,
    /// Each entity that stops only some players, and those players.
    #[serde(default)]
    barriers: BTreeMap<EntityId, Audience>,
    /// The players who block each other.
    #[serde(default)]
    blocking: BTreeSet<EntityId>,
    /// In a client's forecast, which has only its own body: the hulls of those who block it.
    #[serde(skip)]
    unseen_blockers: Vec<Aabb>,
    /// The entities that take up room, by slot.
    #[serde(skip)]
    occupied: tree::Tree,
}

/// This room's part of an entity.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EntitySpace {
    children: Vec<EntityId>,
    /// Its pose relative to its parent.
    offset: Pose,
    /// The angles that it was last given there, which may pass a full turn.
    angles: Vec3,
    /// The body that was in the way of its last step.
    blocker: Option<EntityId>,
    /// The volumes that it is in.
    touching: Vec<EntityId>,
    /// As a mover, it goes on when a body has no room to make way.
    #[serde(default)]
    is_unblockable: bool,
    /// If it is soft: how hard it steers a body back out, from 0 to 1.
    #[serde(default)]
    push_back: Option<f32>,
    /// In the world, for an entity with brushes or a model.
    #[serde(skip)]
    bounds: Option<Aabb>,
}

/// The ladders that are not brushes.
pub fn ladders(sim: &Sim) -> &[(EntityId, Ladder)] {
    &sim.space.ladders
}

pub(crate) fn set_push_back(sim: &mut Sim, id: EntityId, strength: Option<f32>) {
    let strength = strength.map(|strength| tame_number(strength).clamp(0.0, 1.0));
    sim.space.has_soft_solids |= strength.is_some();
    sim.entities
        .edit(id, |entity| entity.space.push_back = strength);
}

/// Replaces what is not a number with 0, and holds each part to a range in which nothing overflows.
pub(crate) fn tame(vector: Vec3) -> Vec3 {
    vector.map(tame_number)
}

pub(crate) fn tame_pose(pose: Pose) -> Pose {
    if pose.rotation().iter().all(|part| part.is_finite()) {
        pose.with_origin(tame(pose.origin))
    } else {
        Pose::at(tame(pose.origin))
    }
}

pub(crate) fn tame_number(number: f32) -> f32 {
    if number.is_nan() {
        0.0
    } else {
        number.clamp(-FAR, FAR)
    }
}

impl Space {
    /// The entities that follow a trajectory, oldest first.
    pub fn moving(&self) -> Vec<EntityId> {
        self.moving.iter().copied().collect()
    }

    /// Whether it stops only some players.
    pub fn is_barrier(&self, id: EntityId) -> bool {
        self.barriers.contains_key(&id)
    }

    /// Each entity that stops only some players, and those players.
    pub fn barriers(&self) -> impl Iterator<Item = (EntityId, &Audience)> {
        self.barriers.iter().map(|(&id, players)| (id, players))
    }

    pub fn set_unseen_blockers(&mut self, hulls: Vec<Aabb>) {
        self.unseen_blockers = hulls;
    }

    pub fn replace_ladders(&mut self, ladders: Vec<(EntityId, Ladder)>) {
        self.ladders = ladders;
    }

    pub fn has_barriers(&self) -> bool {
        !self.barriers.is_empty()
    }

    pub fn has_soft_solids(&self) -> bool {
        self.has_soft_solids
    }

    /// Has bodies checked for being inside a solid, as this tick ends.
    pub fn note_solid_change(&mut self) {
        self.has_solid_changed = true;
    }

    /// Whether a solid has changed since the last call.
    pub fn take_solid_change(&mut self) -> bool {
        std::mem::take(&mut self.has_solid_changed)
    }
}

impl EntitySpace {
    pub fn new(pose: Pose) -> Self {
        Self {
            offset: pose,
            ..Self::default()
        }
    }

    /// In the world, for an entity with brushes or a model.
    pub fn bounds(&self) -> Option<Aabb> {
        self.bounds
    }

    /// Its pose relative to its parent.
    pub fn offset(&self) -> Pose {
        self.offset
    }

    /// As [`offset`](Self::offset), with the angles that it was given unless something has turned it since.
    pub fn place(&self) -> Place {
        let given = Pose::new(self.offset.origin, self.angles);
        let agrees = |axis| given.turn(axis).abs_diff_eq(self.offset.turn(axis), 1e-5);
        Place {
            origin: self.offset.origin,
            angles: if agrees(Vec3::X) && agrees(Vec3::Y) {
                self.angles
            } else {
                self.offset.angles()
            },
        }
    }

    pub fn push_back(&self) -> Option<f32> {
        self.push_back
    }

    /// Whether a body was in the way of its last step.
    pub fn is_blocked(&self) -> bool {
        self.blocker.is_some()
    }

    /// The volumes that it is in.
    pub fn touching(&self) -> &[EntityId] {
        &self.touching
    }

    pub fn is_touching(&self, volume: EntityId) -> bool {
        self.touching.contains(&volume)
    }
}
