//! The state in which a replayed body starts.

use super::Recording;
use dotbsp_plugin::component::Buttons;
use dotbsp_sim::movement::{Surroundings, Walker, air_crouch_lift};
use dotbsp_world::World;
use glam::DVec3;

/// The body at the second row, given the first two positions.
pub(super) fn first_state(world: &World, recording: &Recording, [from, to]: [DVec3; 2]) -> Walker {
    let profile = world.profile();
    let mechanics = &world.blueprint().mechanics;
    let seconds = 1.0 / recording.rate;
    let [held_before, held] = [0, 1].map(|index| recording.rows[index].command().buttons);
    let [was_crouching, is_crouching] = [held_before, held].map(|keys| keys.has(Buttons::CROUCH));

    let mut body = Walker {
        velocity: (to - from) / seconds,
        held,
        has_jumped: held.has(Buttons::JUMP),
        is_crouched: is_crouching,
        ..Walker::new(to, recording.rows[1].view.extend(0.0))
    };
    let nearby = world.nearby(body.reach(profile, mechanics, seconds));
    let around = Surroundings {
        nearby: &nearby,
        ladders: world.ladders(),
        profile,
        mechanics,
    };
    // Whoever stood in the first row and holds jump in the second has just taken off.
    let mut earlier = Walker::new(from, body.view);
    earlier.is_crouched = is_crouching;
    earlier.feel(around);
    let has_taken_off = earlier.ground.is_some() && body.has_jumped;
    // Without a jump, a fast rise from the ground is a step up.
    if earlier.ground.is_some() && !has_taken_off {
        body.velocity.z = body.velocity.z.min(mechanics.rise_speed);
    }
    body.feel(around);

    if body.ground.is_some() {
        body.velocity.z = 0.0;
        body.is_crouched = is_crouching && was_crouching;
    } else {
        // A lift of the feet is part of the step between the rows, but not of the velocity.
        let mut lift = 0.0;
        if earlier.ground.is_none() {
            let change = f64::from(is_crouching) - f64::from(was_crouching);
            lift = change * air_crouch_lift(profile, mechanics);
        } else if has_taken_off {
            lift = mechanics.jump_lift;
            body.is_crouched = is_crouching && was_crouching;
        }
        body.velocity.z = (to.z - from.z - lift) / seconds;
        // Half of a tick's gravity comes after its move.
        body.velocity.z -= profile.gravity * seconds / 2.0;
    }
    body.crouch = f64::from(body.is_crouched);
    body
}
