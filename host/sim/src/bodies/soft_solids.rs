//! Soft solids, such as multiplayer props: a body passes into one, and is steered back out.

use super::body;
use crate::collide::{Aabb, Region};
use crate::{Entity, Sim, games, space};
use dotbsp_plugin::component::{Call, Command, Contact, EntityId, Motion, Pose, direction};
use glam::{DVec3, Vec2, Vec3};

/// The push of a heavy solid at a distance of 1, where a held move key pushes by 1.
const PUSH: f32 = 200_000.0 / 450.0;
const STRONGEST_PUSH: f32 = 10_000.0 / 450.0;
/// A solid that is turned pushes only within this distance of its own box.
const PUSH_REACH: f32 = 5.0;
const BUMP_REACH: f64 = 3.0;
/// A slower body does not bump a solid that pushes back, and so can hide behind it.
const BUMP_SPEED: f64 = 75.0;

/// Adds the push of the solids that a body is in to its move keys.
pub(super) fn steer_out(sim: &Sim, hull: Aabb, yaw: f32, command: &mut Command) {
    let push = push_on(sim, hull);
    if push == Vec3::ZERO {
        return;
    }
    let ahead = direction(Vec3::Y * yaw);
    let right = ahead.cross(Vec3::Z);
    let keys = Vec2::new(
        command.forward + push.dot(ahead),
        command.side + push.dot(right),
    )
    .clamp_length_max(1.0);
    command.forward = keys.x;
    command.side = keys.y;
}

/// For a body that the game moves, whose keys are not ours to change: an impulse stops its
/// approach, and speeds it away as a move key would.
pub(super) fn push_out(sim: &mut Sim, id: EntityId, seconds: f64) {
    let Some(body) = body(sim, id) else { return };
    let profile = &sim.bodies.profile;
    let Some(away) = push_on(sim, body.hull(profile)).as_dvec3().try_normalize() else {
        return;
    };
    let speed = body.walker.velocity.dot(away);
    let gain = profile.accelerate * profile.run_speed * seconds;
    let wanted = (speed.max(0.0) + gain).min(profile.run_speed);
    if wanted > speed {
        let impulse = Motion::Impulse((away * (wanted - speed)).as_vec3());
        games::call(sim, Call::MoveBody(id, impulse));
    }
}

/// Calls the soft solids that a body runs into, so that a plugin with physics can move them.
pub(super) fn bump(sim: &mut Sim, id: EntityId) {
    let Some(body) = body(sim, id) else { return };
    let speed = body.walker.velocity.truncate().length();
    let reach = body
        .hull(&sim.bodies.profile)
        .grown(DVec3::splat(BUMP_REACH));
    let mut bumped = Vec::new();
    for (solid, strength) in soft_solids_in(sim, reach) {
        if speed >= BUMP_SPEED || (strength == 0.0 && speed > 0.0) {
            bumped.push(solid.id);
        }
    }
    for solid in bumped {
        space::call_touched(sim, solid, id, Contact::Bumped(speed as u32));
    }
}

/// The horizontal push on a hull, where a held move key pushes by 1.
fn push_on(sim: &Sim, hull: Aabb) -> Vec3 {
    let [low, high]: [Vec3; 2] = hull.into();
    let centre = low.midpoint(high);
    let mut push = Vec3::ZERO;
    for (solid, strength) in soft_solids_in(sim, hull) {
        let Some(shape) = sim.blueprint.shape_of(solid) else {
            continue;
        };
        let [own_low, own_high] = shape.bounds;
        let in_world = |point: Vec3| solid.pose.origin + solid.pose.turn(point);
        let own_centre = Pose::at(centre).relative_to(&solid.pose).origin;
        let own_nearest = own_centre.max(own_low).min(own_high);
        let nearest = in_world(own_nearest);
        let gap = nearest.clamp(low, high) - nearest;
        let away = if gap.length() > PUSH_REACH {
            continue;
        } else if gap != Vec3::ZERO {
            gap
        } else if own_nearest != own_centre {
            centre - nearest
        } else {
            centre - in_world(own_low.midpoint(own_high))
        };
        let force = (PUSH * strength / away.length().max(1.0)).min(STRONGEST_PUSH);
        push += away.normalize_or_zero().with_z(0.0) * force;
    }
    push
}

/// Each with how hard it pushes back.
fn soft_solids_in(sim: &Sim, bounds: Aabb) -> Vec<(&Entity, f32)> {
    if !sim.space.has_soft_solids() {
        return Vec::new();
    }
    let near = space::entities_in(sim, &Region::Box(bounds)).into_iter();
    near.filter_map(|entity| Some((entity, entity.push_back()?)))
        .collect()
}
