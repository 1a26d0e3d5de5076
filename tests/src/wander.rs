//! Seeded random input for bodies.

use dotbsp_world::{Buttons, Command, EntityId, Space, World};
use std::hash::BuildHasher;

/// Gives each body a new command every half second or so, and respawns the dead. It keeps
/// no state, so that a restored world gets the same input.
pub fn wander(world: &mut World, bodies: &[EntityId]) {
    let (tick, seed) = (world.now().0, world.settings().seed);
    for (number, &id) in (0_u64..)
        .zip(bodies)
        .filter(|(number, _)| (tick + number * 7).is_multiple_of(30))
    {
        let [a, b, c, d, e, f, g, h] = foldhash::quality::FixedState::with_seed(seed)
            .hash_one((tick, number))
            .to_le_bytes();
        let body = world.body(id).unwrap();
        if !body.is_alive {
            world.respawn(id, world.spawn_of(id).unwrap());
        }
        let look = [
            (f32::from(a) - 128.0) / 3.0,
            body.view.y + (f32::from(b) - 128.0) / 1.5,
        ];
        let buttons = Buttons::JUMP.when(e < 100)
            | Buttons::CROUCH.when(f < 60)
            | Buttons::USE.when(g < 128)
            | Buttons::ATTACK.when(h < 40);
        world.command(
            id,
            Command {
                forward: if c < 230 { 1.0 } else { -1.0 },
                side: f32::from(d % 3) - 1.0,
                look: Some(look),
                buttons,
            },
        );
    }
}
