//! Thrown things and projectiles: they fly in an arc until they meet something.

use crate::collide::{Aabb, Mask};
use crate::deferred::{self, Work};
use crate::space::{self, Probe};
use crate::{Sim, bodies, games, lifecycle, logic, weapons};
use dotbsp_plugin::component::{EntityId, Impact, Motion};
use dotbsp_plugin::game::HookCall;
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// In seconds. What still flies after this has left the map.
const LONGEST_FLIGHT: f32 = 30.0;
/// Half the width of the box that flies. A wider one would start inside the wall beside its thrower.
const HALF_WIDTH: f64 = 2.0;
/// The share of its speed along a wall that a thing keeps.
const GLANCE: f32 = 0.3;
/// The least upward part of the normal of a floor.
const FLOOR: f32 = 0.7;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub velocity: Vec3,
    /// Multiplies the game's gravity.
    pub gravity: f32,
    pub thrower: Option<EntityId>,
    /// For a projectile: the weapon that fired it. It ends where it first meets something.
    pub weapon: Option<String>,
    pub seconds_left: f32,
    /// It has met something, and from then on falls past bodies.
    pub is_spent: bool,
}

pub(crate) fn throw(sim: &mut Sim, id: EntityId, velocity: Vec3, thrower: Option<EntityId>) {
    let velocity = space::tame(velocity);
    let is_loose = match sim.entities.living(id) {
        Some(entity) if entity.body.is_none() => entity.is_loose,
        _ => return,
    };
    space::set_parent(sim, id, None);
    logic::set_instigator(sim, id, thrower);
    if is_loose {
        return deferred::add(sim, Work::Push(id, Motion::Velocity(velocity)));
    }
    let flight = Flight {
        velocity,
        gravity: 1.0,
        thrower,
        weapon: None,
        seconds_left: LONGEST_FLIGHT,
        is_spent: false,
    };
    launch(sim, id, flight);
}

pub(crate) fn launch(sim: &mut Sim, id: EntityId, mut flight: Flight) {
    flight.seconds_left = flight.seconds_left.min(LONGEST_FLIGHT);
    sim.things.flights.insert(id, flight);
}

/// Whether it is in the air, and this player has thrown it.
pub(crate) fn is_thrown_by(sim: &Sim, id: EntityId, player: EntityId) -> bool {
    let flight = sim.things.flights.get(&id);
    flight.is_some_and(|flight| flight.thrower == Some(player))
}

/// Each flying thing takes a step, oldest first.
pub(crate) fn run_flights(sim: &mut Sim) {
    for id in Vec::from_iter(sim.things.flights.keys().copied()) {
        if let Some(flight) = sim.things.flights.remove(&id) {
            fly(sim, id, flight);
        }
    }
}

/// The flight is put back if it goes on.
fn fly(sim: &mut Sim, id: EntityId, mut flight: Flight) {
    let Some(pose) = sim.entities.living(id).map(|entity| entity.pose) else {
        return;
    };
    let seconds = sim.clock.tick_length() as f32;
    flight.velocity.z -= bodies::profile(sim).gravity as f32 * flight.gravity * seconds;
    flight.seconds_left -= seconds;
    let end = pose.origin + flight.velocity * seconds;
    let impact = sweep(sim, id, &flight, pose.origin, end);
    space::set_pose(sim, id, pose.with_origin(impact.map_or(end, |it| it.point)));

    let is_over = match (&flight.weapon, impact) {
        (_, None) => flight.seconds_left <= 0.0,
        (Some(_), Some(_)) => true,
        (None, Some(impact)) => impact.is_stuck || impact.normal.z >= FLOOR,
    };
    if !is_over {
        let mut next = flight.clone();
        if let Some(impact) = impact {
            let along = flight.velocity.reject_from_normalized(impact.normal);
            next.velocity = (along * GLANCE).with_z(along.z.min(0.0));
            next.is_spent = true;
        }
        sim.things.flights.insert(id, next);
    }
    if let Some(impact) = impact {
        games::call_hook(sim, || HookCall::Struck(id, impact));
    }
    if is_over && let Some(weapon) = &flight.weapon {
        if let Some(impact) = impact {
            weapons::detonate(sim, weapon, &flight, &impact);
        }
        lifecycle::kill(sim, id);
    }
}

fn sweep(sim: &Sim, id: EntityId, flight: &Flight, from: Vec3, to: Vec3) -> Option<Impact> {
    let ignore = Vec::from_iter([Some(id), flight.thrower].into_iter().flatten());
    let point = Aabb::default();
    let mut probe = Probe {
        hull: point,
        mask: Mask::SHOT,
        meets_bodies: !flight.is_spent,
        ignore: &ignore,
    };
    if flight.weapon.is_some() {
        return probe.sweep(sim, from, to);
    }
    // The box reaches down as far as the model does, so that it comes to lie on the floor.
    let model = sim.entity(id).and_then(|it| sim.blueprint.model_of(it));
    let bottom = model.map_or(0.0, |model| model.shape.bounds[0].z.min(0.0));
    probe.mask = Mask::THING;
    probe.hull = point.grown(DVec3::splat(HALF_WIDTH));
    probe.hull.low.z = bottom.into();
    probe.sweep(sim, from, to)
}
