//! Which way to press so as to go some way: on the ground, in the air, in water and on a ladder.

use super::Senses;
use dotbsp_plugin::component::{Command, facing};
use glam::{DVec2, DVec3};
use std::f64::consts::FRAC_PI_4;

/// In the air, the most speed that can be gained along the pressed direction.
pub(super) const AIR_CONTROL: f64 = 30.0;

/// The keys and the view that press in a direction. Of the eight ways to do that, it takes
/// the one that looks most nearly `ahead`, as a player would.
pub(super) fn press(direction: DVec2, ahead: DVec2) -> Command {
    /// Forward and rightward, for each eighth of a turn to the left.
    const KEYS: [(f32, f32); 8] = [
        (1.0, 0.0),
        (1.0, -1.0),
        (0.0, -1.0),
        (-1.0, -1.0),
        (-1.0, 0.0),
        (-1.0, 1.0),
        (0.0, 1.0),
        (1.0, 1.0),
    ];
    if direction == DVec2::ZERO {
        return Command::default();
    }
    let eighths = (angle_between(ahead, direction) / FRAC_PI_4).round();
    let (forward, side) = KEYS[eighths.rem_euclid(8.0) as usize];
    let yaw = direction.to_angle() - eighths * FRAC_PI_4;
    Command {
        forward,
        side,
        look: Some([0.0, yaw.to_degrees() as f32]),
        ..Command::default()
    }
}

/// Holds the forward key while looking along a direction, which may point up or down.
pub(super) fn press_along(direction: DVec3) -> Command {
    let view = facing(direction.as_vec3());
    Command {
        forward: 1.0,
        look: Some([view.x, view.y]),
        ..Command::default()
    }
}

/// Climbs towards a point on or beside the face of a ladder that has this outward normal.
pub(super) fn climb(offset: DVec3, normal: DVec3) -> Command {
    let along = offset.reject_from_normalized(normal).normalize_or(DVec3::Z);
    // Pressing into a ladder climbs it, so that is done only when the way is up.
    let inward = if along.z > 0.9 { 0.8 } else { 0.15 };
    press_along(along - normal * inward)
}

/// Presses against the velocity. `None` once the body hardly moves, or is off the ground.
pub(super) fn brake(senses: &Senses) -> Option<Command> {
    let velocity = senses.body.velocity.truncate();
    if senses.body.ground.is_none() || velocity.length() < 2.0 {
        return None;
    }
    if velocity.length() < ground_gain(senses) {
        return Some(Command::default());
    }
    Some(press(-velocity, velocity))
}

/// The speed that one tick of pressing adds on the ground.
pub(super) fn ground_gain(senses: &Senses) -> f64 {
    let physics = senses.physics;
    physics.profile.accelerate * physics.run_speed(senses.body) * physics.seconds
}

/// The most that one tick of pressing can change the velocity in the air.
pub(super) fn air_gain(senses: &Senses, crouches: bool) -> f64 {
    let physics = senses.physics;
    let mut gain =
        physics.profile.air_accelerate * physics.run_speed(senses.body) * physics.seconds;
    if senses.body.is_slipping {
        gain /= 4.0;
    }
    if crouches && physics.mechanics.crouch_slows_at_once {
        gain *= physics.mechanics.crouch_speed;
    }
    gain
}

/// The direction that runs along a heading. Near the run speed it weaves, which goes faster still.
pub(super) fn gain_on_ground(senses: &Senses, heading: DVec2) -> DVec2 {
    let physics = senses.physics;
    let velocity = senses.body.velocity.truncate();
    let slowed = velocity.length() * (1.0 - physics.profile.friction * physics.seconds);
    let full_gain_below = physics.run_speed(senses.body) - ground_gain(senses);
    let turn = angle_between(velocity, heading);
    if slowed <= full_gain_below || turn.abs() > 0.3 {
        return run_along(senses, heading);
    }
    let angle = libm::acos((full_gain_below / slowed).clamp(0.0, 1.0));
    turned(velocity, angle.copysign(turn))
}

/// The direction that runs along a heading, against any drift or push across it.
pub(super) fn run_along(senses: &Senses, heading: DVec2) -> DVec2 {
    let body = senses.body;
    let drift = (body.velocity + body.base_velocity).truncate();
    let across = drift.reject_from_normalized(heading);
    heading * senses.physics.run_speed(body) - across * 2.5
}

/// The direction that gains most speed in the air, on the side that turns towards a heading.
/// It turns at least the share `urgency` of the way there in this tick, even if that costs speed.
pub(super) fn gain_in_air(senses: &Senses, heading: DVec2, urgency: f64, crouches: bool) -> DVec2 {
    let velocity = senses.body.velocity.truncate();
    let speed = velocity.length();
    let turn = angle_between(velocity, heading);
    if speed < AIR_CONTROL - 1.0 || (turn.abs() > 1.8 && urgency > 0.1) {
        return heading;
    }
    let gain = air_gain(senses, crouches).min(AIR_CONTROL);
    let best = libm::acos(((AIR_CONTROL - gain) / speed).min(1.0));
    let beyond = (turn.abs() * urgency - gain / speed).clamp(0.0, turn.abs() / 2.0);
    turned(velocity, (best + beyond).copysign(turn))
}

/// The direction of a vector, turned to the left by an angle.
pub(super) fn turned(vector: DVec2, angle: f64) -> DVec2 {
    DVec2::from_angle(angle).rotate(vector.normalize_or(DVec2::X))
}

/// How far `to` lies to the left of `from`. It is 0 if either has no length.
pub(super) fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to) + 0.0)
}
