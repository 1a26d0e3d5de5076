//! Secret roles, dealt from the world's seed.

use dotbsp_plugin::prelude::*;

const ONE_TRAITOR_IN: usize = 4;
const ONE_DETECTIVE_IN: usize = 8;

/// The numbers are those that a map's keys use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Innocent = 0,
    Traitor = 1,
    Detective = 2,
}

const NAMES: [(Role, &str); 3] = [
    (Role::Innocent, "innocent"),
    (Role::Traitor, "traitor"),
    (Role::Detective, "detective"),
];

impl Role {
    /// `None` before play, and for a spectator.
    pub fn of(world: &dyn World, player: EntityId) -> Option<Self> {
        let name = world.fact(Some(player), "role");
        NAMES
            .into_iter()
            .find(|(_, known)| name.as_text() == Some(known))
            .map(|(role, _)| role)
    }
}

/// Gives each living player a role. They learn their own role, a traitor also learns the
/// number of other traitors, and everyone learns who the detectives are.
pub fn deal(world: &mut dyn World) {
    let mut players = world.shuffled_players();
    players.retain(|&player| world.is_living(player));
    let traitors = (players.len() / ONE_TRAITOR_IN).max(1);
    let detectives = players.len() / ONE_DETECTIVE_IN;
    for (at, player) in players.into_iter().enumerate() {
        let role = if at < traitors {
            world.set_secret(player, "allies", Value::Int(traitors as i32 - 1));
            Role::Traitor
        } else if at < traitors + detectives {
            world.set_fact(Some(player), "detective", true.into());
            Role::Detective
        } else {
            Role::Innocent
        };
        world.set_secret(player, "role", NAMES[role as usize].1.into());
    }
}
