//! Secret roles, dealt from the world's seed.

use crate::SPAWN;
use crate::settings::{PLAYERS_PER_DETECTIVE, PLAYERS_PER_TRAITOR};
use dotbsp_plugin::prelude::*;

/// Until the round is over, nobody is on either side, and the secret fact `role` says who is what.
pub const TRAITORS: Faction = Faction {
    side: Side {
        name: "traitors",
        spawn: SPAWN,
    },
    colour: [236, 70, 70],
    member: "Traitor",
    identity: "You are a traitor",
    victory: "The traitors win",
};
pub const INNOCENTS: Faction = Faction {
    side: Side {
        name: "innocents",
        spawn: SPAWN,
    },
    colour: [96, 200, 110],
    member: "Innocent",
    identity: "You are innocent",
    victory: "The innocents win",
};
const DETECTIVES: Faction = Faction {
    colour: [86, 150, 240],
    member: "Detective",
    identity: "You are a detective",
    ..INNOCENTS
};
/// What everyone but a detective wears.
pub const PLAIN_CLOTHES: [u8; 3] = [200, 176, 130];

/// The numbers are those that a map's keys use.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

    pub fn faction(self) -> Faction {
        match self {
            Self::Innocent => INNOCENTS,
            Self::Traitor => TRAITORS,
            Self::Detective => DETECTIVES,
        }
    }

    /// As in "They were a traitor".
    pub fn words(self) -> &'static str {
        self.faction().identity.trim_start_matches("You are ")
    }
}

/// The traitors, and all others who have a role.
pub fn sides(world: &dyn World) -> [Vec<EntityId>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for &player in world.players() {
        match Role::of(world, player) {
            Some(Role::Traitor) => sides[0].push(player),
            Some(_) => sides[1].push(player),
            None => {}
        }
    }
    sides
}

/// Gives each living player a role. They learn their own, the traitors learn who the other traitors are,
/// and everyone learns who the detectives are.
pub fn deal(world: &mut dyn World) {
    let mut players = world.shuffled_players();
    players.retain(|&player| world.is_living(player));
    let traitors = (players.len() / PLAYERS_PER_TRAITOR.get(world) as usize).max(1);
    let detectives = players.len() / PLAYERS_PER_DETECTIVE.get(world) as usize;
    for (at, player) in players.into_iter().enumerate() {
        let role = if at < traitors {
            world.set_secret(player, "allies", Value::Int(traitors as i32 - 1));
            Role::Traitor
        } else if at < traitors + detectives {
            world.set_fact(Some(player), "detective", true.into());
            DETECTIVES.dress(world, player);
            Role::Detective
        } else {
            Role::Innocent
        };
        world.set_secret(player, "role", NAMES[role as usize].1.into());
        let faction = role.faction();
        let news = Banner::new(faction.identity, "").colour(faction.colour);
        world.proclaim(player, news);
    }
}

/// Makes every role public, in the facts and in what its player wears.
pub fn reveal(world: &mut dyn World) {
    for player in world.players().to_vec() {
        if let Some(role) = Role::of(world, player) {
            world.set_fact(Some(player), "role", NAMES[role as usize].1.into());
            role.faction().enlist(world, player);
            role.faction().dress(world, player);
            world.hide(player, "news");
        }
    }
}
