//! The four teams, and who is on which.

use dotbsp_plugin::prelude::*;

const FACTIONS: [Faction; 4] = [
    Faction {
        side: Side {
            name: "red",
            spawn: "red_spawn",
        },
        colour: [236, 84, 70],
        member: "Red",
        identity: "You are on the red team",
        victory: "Red wins",
    },
    Faction {
        side: Side {
            name: "blue",
            spawn: "blue_spawn",
        },
        colour: [90, 160, 240],
        member: "Blue",
        identity: "You are on the blue team",
        victory: "Blue wins",
    },
    Faction {
        side: Side {
            name: "green",
            spawn: "green_spawn",
        },
        colour: [100, 200, 110],
        member: "Green",
        identity: "You are on the green team",
        victory: "Green wins",
    },
    Faction {
        side: Side {
            name: "yellow",
            spawn: "yellow_spawn",
        },
        colour: [240, 210, 80],
        member: "Yellow",
        identity: "You are on the yellow team",
        victory: "Yellow wins",
    },
];

/// Counted from 0. A map's keys count from 2, and its outputs from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub usize);

impl Team {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn numbered(number: i32) -> Option<Self> {
        (2..6).contains(&number).then(|| Self(number as usize - 2))
    }

    /// That of a player, or of an entity of the map.
    pub fn of(world: &dyn World, entity: EntityId) -> Option<Self> {
        if world.body(entity).is_none() {
            return Self::numbered(world.team(entity));
        }
        Self::ALL
            .into_iter()
            .find(|it| it.faction().has(world, entity))
    }

    /// Red and blue, and any other that has a spawn.
    pub fn in_play(world: &dyn World) -> Vec<Self> {
        let plays = |team: &Self| team.0 < 2 || !world.sites(team.faction().spawn).is_empty();
        Self::ALL.into_iter().filter(plays).collect()
    }

    pub fn faction(self) -> Faction {
        FACTIONS[self.0]
    }

    pub fn number(self) -> i32 {
        self.0 as i32 + 2
    }

    /// Such as `OnCapTeam1`, for the stem `OnCapTeam`.
    pub fn output(self, stem: &str) -> String {
        format!("{stem}{}", self.0 + 1)
    }

    /// The team that is wished for, or else the smallest.
    pub fn for_newcomer(world: &dyn World, wish: Option<&str>) -> Self {
        let rank = |team: &Self| {
            (
                Some(team.faction().spawn) != wish,
                team.faction().members(world).len(),
            )
        };
        Self::in_play(world)
            .into_iter()
            .min_by_key(rank)
            .unwrap_or(Self(0))
    }

    /// A borrowed spawn may be another team's, so the number is set again.
    pub fn seat(self, world: &mut dyn World, player: EntityId) {
        self.faction().seat(world, player);
        world.set_key(player, "TeamNum", &self.number().to_string());
    }
}
