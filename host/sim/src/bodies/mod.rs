//! The room of bodies. The reference body is moved by commands; a game's own only reports where it is.

mod body;
mod hands;
mod orders;
mod people;
mod roster;
mod soft_solids;
mod tick;

pub use body::{Control, Report};
pub use hands::{use_entity, use_target, use_target_from};
pub use orders::{
    apply_damage, apply_motion, command, is_frozen, kill_body, report_body, set_health,
    set_run_speed,
};
pub use people::set_player_name;
pub use roster::{join, join_named, remove_player, respawn, spawn_of, spawns};

pub(crate) use body::{Body, Locomotion};
pub(crate) use orders::{set_size, shift, turn_view};
pub(crate) use people::{forget, given_name, player_id, player_name};
pub(crate) use roster::{PLAYER, mark_all_dead, respawn_all_dead};
pub(crate) use tick::{free_stuck, move_and_touch};

use crate::collide::Aabb;
use crate::movement::Walker;
use crate::{Sim, space};
use dotbsp_manifest::Movement;
use dotbsp_plugin::component::{EntityId, Pose};
use glam::Vec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bodies {
    /// The constants of the reference body.
    profile: Movement,
    /// In the order in which they joined.
    players: Vec<EntityId>,
    #[serde(default)]
    people: people::People,
}

/// The constants of the reference body.
pub fn profile(sim: &Sim) -> &Movement {
    &sim.bodies.profile
}

/// The error says why no body could move by it.
pub fn set_profile(sim: &mut Sim, profile: Movement) -> Result<(), &'static str> {
    if let Some(fault) = profile.fault() {
        return Err(fault);
    }
    sim.bodies.profile = profile;
    // A larger hull may be inside a wall.
    sim.space.note_solid_change();
    Ok(())
}

/// A copy of all that a body's movement depends on, for looking ahead.
pub fn walker(sim: &Sim, id: EntityId) -> Option<Walker> {
    Some(body(sim, id)?.walker)
}

/// Replaces all that a body's movement depends on. It touches nothing on the way to its new place.
pub fn set_walker(sim: &mut Sim, id: EntityId, walker: Walker) {
    edit_body(sim, id, |body| {
        body.walker = walker;
        body.tested_at = walker.origin;
    });
}

pub(crate) fn set_locomotion(sim: &mut Sim, id: EntityId, locomotion: Locomotion) {
    edit_body(sim, id, |body| body.set_locomotion(locomotion));
}

pub(crate) fn body(sim: &Sim, id: EntityId) -> Option<&Body> {
    sim.entity(id)?.body.as_deref()
}

/// The bodies that can touch, block and be hit, in the order of their joining.
pub(crate) fn living_walkers(sim: &Sim) -> impl Iterator<Item = (EntityId, &Walker)> {
    sim.bodies.players.iter().filter_map(|&id| {
        let body = body(sim, id).filter(|body| body.is_present())?;
        Some((id, &body.walker))
    })
}

/// The hulls of the [`living_walkers`].
pub(crate) fn living_hulls(sim: &Sim) -> impl Iterator<Item = (EntityId, Aabb)> {
    living_walkers(sim).map(|(id, walker)| (id, walker.hull(&sim.bodies.profile)))
}

impl Bodies {
    pub fn new(profile: Movement) -> Self {
        Self {
            profile,
            players: Vec::new(),
            people: Default::default(),
        }
    }

    /// In the order in which they joined.
    pub fn players(&self) -> &[EntityId] {
        &self.players
    }

    pub fn is_player(&self, id: EntityId) -> bool {
        self.players.contains(&id)
    }
}

/// For a change that does not move the body.
pub(crate) fn body_mut(sim: &mut Sim, id: EntityId) -> Option<&mut Body> {
    sim.entities.get_mut(id)?.body.as_deref_mut()
}

/// For a change that may move or turn the body. Its entity follows, with whatever is parented to it.
fn edit_body(sim: &mut Sim, id: EntityId, change: impl FnOnce(&mut Body)) {
    let Some(body) = body_mut(sim, id) else {
        return;
    };
    change(body);
    let pose = Pose::new(body.walker.origin.as_vec3(), Vec3::Y * body.walker.view.y);
    space::follow_body(sim, id, pose);
}
