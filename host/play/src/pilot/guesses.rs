//! Moves chosen at random, for the searches.

use super::steering::turned;
use super::{Arrival, Crouch, Footing, Leap, Move, Physics, Via, ramp_under};
use crate::dice::Dice;
use dotbsp_plugin::component::Buttons;
use dotbsp_sim::movement::Walker;
use glam::DVec3;

/// A leap from `from` with every choice in it varied: where it aims, when it jumps, how it bends and how it lands.
pub(crate) fn varied(dice: &mut Dice, leap: Leap, from: DVec3) -> Leap {
    let offset = (leap.aim - from).truncate();
    let (onward, distance) = offset.normalize_and_length();
    let mut aim = leap.aim;
    if leap.footing == Footing::Ground {
        aim += (onward * dice.between(-2.0, 14.0) + onward.perp() * dice.spread(14.0)).extend(0.0);
    }
    let jump_within = match dice.below(10) {
        0 | 1 if aim.z < from.z || leap.jump_within.is_none() => None,
        0..=5 => Some(0.0),
        6 => Some(f64::MAX),
        _ => Some(distance * dice.between(0.4, 1.0)),
    };
    let aside = onward.perp() * dice.between(-1.0, 1.0) * (40.0 + distance * 0.4);
    let via = match dice.below(10) {
        0..=2 => Some(Via {
            spot: from.truncate() + offset * dice.between(0.2, 1.0) + aside,
            seconds: dice.between(0.1, 0.6),
            lingers: false,
        }),
        3 => Some(Via {
            spot: from.truncate() + dice.direction() * dice.between(0.0, 56.0),
            seconds: dice.between(0.05, 0.4),
            lingers: true,
        }),
        _ => None,
    };
    let arrival = match dice.below(4) {
        0 | 1 => Arrival::Early,
        2 => Arrival::Timed,
        _ => Arrival::Curved {
            is_to_left: dice.chance(0.5),
        },
    };
    Leap {
        aim,
        footing: leap.footing,
        jump_within,
        arrival,
        crouch: dice.pick(&[Crouch::Late, Crouch::Late, Crouch::Always, Crouch::Never]),
        vias: [via, None],
    }
}

/// A run, a hop or a blind leap, for a body that is held up. One that is in haste leaves the ground at once.
pub(crate) fn from_footing(
    dice: &mut Dice,
    body: &Walker,
    physics: &Physics,
    is_in_haste: bool,
) -> Move {
    let velocity = (body.velocity + body.base_velocity).truncate();
    let heading = if velocity.length() > 150.0 && dice.chance(0.85) {
        turned(velocity, dice.spread(1.8))
    } else {
        dice.direction()
    };
    if body.ground.is_some() && (is_in_haste || dice.chance(0.3)) {
        return Move::strafe(heading, true, dice.chance(0.1), physics.ticks(3.0));
    }
    if body.ground.is_some() && dice.chance(0.3) {
        let crouch = Buttons::CROUCH.when(dice.chance(0.2));
        return Move::press(heading, crouch, physics.ticks(dice.between(0.1, 0.6)));
    }
    let offset = (heading * dice.between(40.0, 500.0)).extend(dice.between(-200.0, 40.0));
    Move::leap(Leap {
        jump_within: dice.pick(&[None, Some(0.0)]),
        arrival: dice.pick(&[Arrival::Early, Arrival::Timed]),
        ..Leap::to(body.origin + offset, Footing::Ground)
    })
}

/// A moment's steering, for a body that is in the air or on a ramp.
pub(crate) fn in_air(dice: &mut Dice, body: &Walker, physics: &Physics) -> Move {
    let velocity = body.velocity.truncate();
    let ticks = physics.ticks(dice.between(0.12, 0.6));
    let heading = match ramp_under(body) {
        Some(normal) if dice.chance(0.6) => {
            let level = normal.truncate().perp();
            let is_onward = level.dot(velocity) + dice.spread(100.0) > 0.0;
            // A sharp turn up the ramp trades speed for the height of a landing.
            turned(if is_onward { level } else { -level }, dice.spread(1.2))
        }
        _ if velocity.length() < 120.0 || dice.chance(0.05) => dice.direction(),
        _ => turned(velocity, dice.spread(1.0)),
    };
    // In an updraught, staying put is a move too.
    if body.is_pushed && dice.chance(0.3) {
        return Move::land().cut_to(ticks);
    }
    Move::strafe(heading, false, dice.chance(0.08), ticks)
}
