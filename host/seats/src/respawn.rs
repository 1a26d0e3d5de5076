//! The respawn key.

use dotbsp_world::{EntityId, Players, Space, Value, World};

/// The game has the first word. If it has none, a player respawns only when dead in a game with no
/// rounds, where nothing else would bring them back. Returns false if nothing came of it.
pub fn ask_to_respawn(world: &mut World, player: EntityId) -> bool {
    if world.ask_to_respawn(player) {
        return true;
    }
    let is_dead = world.body(player).is_some_and(|body| !body.is_alive);
    let is_stranded = is_dead && world.fact(None, "phase") == Value::None;
    if is_stranded {
        Players::respawn(world, player, None);
    }
    is_stranded
}
