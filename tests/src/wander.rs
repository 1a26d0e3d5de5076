//! Seeded random input for bodies, and for a map's logic.

use dotbsp_world::{Buttons, Command, EntityId, Space, Value, World};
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

/// Raises one of the map's outputs, as if this player had set it off.
pub fn stir(world: &mut World, player: EntityId) {
    let outputs = Vec::from_iter(world.entities().into_iter().flat_map(|entity| {
        let links = entity.links();
        links.map(|(output, ..)| (entity.label(), output))
    }));
    let roll =
        foldhash::quality::FixedState::with_seed(world.settings().seed).hash_one(world.now().0);
    if let Some(&(name, output)) = outputs.get(roll as usize % outputs.len().max(1)) {
        let (name, output) = (name.to_owned(), output.to_owned());
        world.emit(&name, &output, &Value::None, Some(player));
    }
}
