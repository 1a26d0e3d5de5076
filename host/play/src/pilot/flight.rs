//! In the air: how long a fall takes, how far a jump carries, and strafing so as to land on a spot.

use super::steering::{AIR_CONTROL, air_gain, angle_between, gain_in_air, press, turned};
use super::{Physics, Senses};
use dotbsp_plugin::component::{Buttons, Command};
use dotbsp_sim::movement::air_crouch_lift;
use glam::{DVec2, DVec3};
use std::f64::consts::FRAC_PI_2;

/// What a body does with speed that it does not need to reach its aim.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Arrival {
    /// It gets over the aim as soon as it can, and stops there. This is the surest landing.
    Early,
    /// It slows just enough.
    Timed,
    /// It keeps all its speed for a next hop, and uses up the time in a curve to the left or the right.
    Curved { is_to_left: bool },
}

/// When a body crouches in a leap. Crouching lifts the feet, but may weaken its steering.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Crouch {
    Never,
    /// When the feet would otherwise pass below the aim.
    Late,
    /// From the takeoff on. Some games make such a jump higher.
    Always,
}

/// The seconds until a body that rises at `rising` comes down to `height` above where it is.
/// `None` if it never gets so high.
pub(crate) fn time_to_fall(rising: f64, height: f64, gravity: f64) -> Option<f64> {
    let square = rising * rising - 2.0 * gravity * height;
    (square >= 0.0 && gravity > 0.0).then(|| (rising + square.sqrt()) / gravity)
}

/// How far a perfectly strafed crouch jump at this speed carries, to a floor that is `height` higher.
pub(crate) fn jump_range(physics: &Physics, gravity: f64, speed: f64, height: f64) -> Option<f64> {
    let lift = air_crouch_lift(&physics.profile, &physics.mechanics) + physics.mechanics.jump_lift;
    let time = time_to_fall(physics.profile.jump_speed, height - lift, gravity)?;
    // Each tick of strafing adds the same amount to the square of the speed.
    let growth = AIR_CONTROL * AIR_CONTROL / physics.seconds;
    let last = (speed * speed + growth * time).sqrt();
    Some((last * last * last - speed * speed * speed) / (1.5 * growth))
}

/// One tick of steering so that the feet come down on `aim`.
pub(super) fn fly_to(senses: &Senses, aim: DVec3, arrival: Arrival, crouch: Crouch) -> Command {
    let Senses { body, physics, .. } = *senses;
    let height = aim.z - body.origin.z;
    let distance = (aim - body.origin).truncate().length();
    let crouches = match crouch {
        Crouch::Never => false,
        Crouch::Late => {
            let next_fall = -body.velocity.z * physics.seconds * 2.0;
            let is_short = height > -next_fall - 2.0 && (distance > 6.0 || height > 0.0);
            body.ground.is_none() && (body.is_crouched || (body.velocity.z < 60.0 && is_short))
        }
        Crouch::Always => true,
    };
    if arrival == Arrival::Early {
        return hover_over(senses, aim.truncate(), crouches);
    }
    let rising = if body.ground.is_some() {
        physics.profile.jump_speed
    } else {
        body.velocity.z
    };
    let time = time_to_fall(rising, height, body.gravity_under(&physics.profile));
    let time = time.unwrap_or(0.0).max(2.0 * physics.seconds);
    let offset = (aim - body.origin - body.base_velocity * time).truncate();
    let (heading, distance) = offset.normalize_and_length();
    let needed = distance / time;
    let velocity = body.velocity.truncate();
    let speed = velocity.length();
    let urgency = (3.0 * physics.seconds / time).clamp(0.06, 0.5);

    let wish = match arrival {
        _ if needed >= speed => gain_in_air(senses, heading, urgency, crouches),
        // So near the landing, a sharp turn would cost more than it gains.
        Arrival::Curved { .. } if time < 0.08 => DVec2::ZERO,
        Arrival::Curved { is_to_left } => {
            let angle = libm::acos(needed / speed).min(1.3);
            let heading = turned(heading, if is_to_left { angle } else { -angle });
            gain_in_air(senses, heading, 0.1, crouches)
        }
        _ => slow_to(velocity, heading, needed),
    };
    Command {
        buttons: Buttons::CROUCH.when(crouches),
        ..press(wish, heading)
    }
}

/// One tick of getting over a spot as fast as it can, and of staying there.
pub(super) fn hover_over(senses: &Senses, spot: DVec2, crouches: bool) -> Command {
    let Senses { body, physics, .. } = *senses;
    let (heading, distance) = (spot - body.origin.truncate()).normalize_and_length();
    let velocity = body.velocity.truncate();
    let speed = velocity.length();
    let ticks_to_stop = speed / air_gain(senses, crouches).max(1.0);
    let stopping = speed * physics.seconds * (0.5 + ticks_to_stop / 2.0);
    let wish = if distance <= stopping && speed > AIR_CONTROL + 5.0 {
        -velocity
    } else if distance < 1.0 {
        DVec2::ZERO
    } else if distance < 5.0 {
        heading
    } else {
        return fly_past(senses, spot, crouches);
    };
    Command {
        buttons: Buttons::CROUCH.when(crouches),
        ..press(wish, heading)
    }
}

/// One tick of getting to a spot as fast as it can.
pub(super) fn fly_past(senses: &Senses, spot: DVec2, crouches: bool) -> Command {
    let (heading, distance) = (spot - senses.body.origin.truncate()).normalize_and_length();
    let step = senses.body.velocity.truncate().length() * senses.physics.seconds;
    let urgency = (3.0 * step / distance.max(1.0)).clamp(0.12, 0.6);
    Command {
        buttons: Buttons::CROUCH.when(crouches),
        ..press(gain_in_air(senses, heading, urgency, crouches), heading)
    }
}

/// Pressing a little behind the square loses speed gently, where pressing straight back may lose it all.
fn slow_to(velocity: DVec2, heading: DVec2, needed: f64) -> DVec2 {
    let speed = velocity.length();
    let turn = angle_between(velocity, heading);
    if speed < AIR_CONTROL + 5.0 {
        return DVec2::ZERO;
    }
    if turn.abs() > 1.8 {
        return heading;
    }
    let kept = (needed * needed - AIR_CONTROL * AIR_CONTROL)
        .max(0.0)
        .sqrt();
    let beyond = libm::acos((kept / speed).min(1.0)).min(0.3 + turn.abs() / 2.0);
    turned(velocity, (FRAC_PI_2 + beyond).copysign(turn))
}
