//! Who plays on which side, and where each side spawns.

use crate::component::{Audience, Counter, EntityId, Vec3, World};

/// A group of players. A player's is their fact `side`. It is not the map's team number,
/// which comes from the spawn or from [`convert`](Self::convert), and which the map's filters test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Side {
    /// Such as `runners`.
    pub name: &'static str,
    /// The role of its spawns.
    pub spawn: &'static str,
}

/// Two sides, one of which gets a share of the players.
#[derive(Debug, Clone, Copy)]
pub struct Teams {
    /// It gets one player as soon as there are two.
    pub few: Side,
    /// Everyone else.
    pub many: Side,
    /// One player in so many is among the few.
    pub one_in: usize,
}

impl Side {
    /// Whether a player is on it.
    pub fn has(self, world: &dyn World, player: EntityId) -> bool {
        world.fact(Some(player), "side").as_text() == Some(self.name)
    }

    /// Its players, in the order in which they joined.
    pub fn members(self, world: &dyn World) -> Vec<EntityId> {
        Vec::from_iter(
            world
                .players()
                .iter()
                .copied()
                .filter(|&player| self.has(world, player)),
        )
    }

    /// Those of them who are alive.
    pub fn living(self, world: &dyn World) -> Vec<EntityId> {
        let mut members = self.members(world);
        members.retain(|&player| world.is_living(player));
        members
    }

    /// How many of its players are alive, as a counter for the HUD.
    pub fn count_living(self, world: &dyn World, label: &str) -> Counter {
        Counter::new(label, self.living(world).len() as i32)
    }

    /// Where its first spawn is.
    pub fn home(self, world: &dyn World) -> Vec3 {
        let first = world.sites(self.spawn).into_iter().next();
        first.map_or(Vec3::ZERO, |site| site.pose.origin)
    }

    /// Puts a player on it where they stand.
    pub fn enlist(self, world: &mut dyn World, player: EntityId) {
        world.set_fact(Some(player), "side", self.name.into());
    }

    /// As [`enlist`](Self::enlist), but only the side's own members are told.
    pub fn enlist_secretly(self, world: &mut dyn World, player: EntityId) {
        world.set_fact_for(self.into(), Some(player), "side", self.name.into());
    }

    /// As [`enlist`](Self::enlist), and the player also joins the team of its spawns, so that the
    /// map's filters treat them as one of this side.
    pub fn convert(self, world: &mut dyn World, player: EntityId) {
        self.enlist(world, player);
        let spawns = world.sites(self.spawn).into_iter();
        let mut teams = spawns.filter_map(|site| Some(world.team(site.entity?)));
        if let Some(team) = teams.find(|&team| team != 0) {
            world.set_key(player, "TeamNum", &team.to_string());
        }
    }

    /// Puts a player on it, and respawns them at one of its spawns.
    pub fn seat(self, world: &mut dyn World, player: EntityId) {
        self.enlist(world, player);
        world.respawn_at(player, self.spawn);
    }
}

impl From<Side> for Audience {
    fn from(side: Side) -> Self {
        Self::Side(side.name.to_owned())
    }
}

impl Teams {
    /// Seats a newcomer on the side whose spawn they wish for, or else on the one that is short.
    pub fn join(self, world: &mut dyn World, player: EntityId, wish: Option<&str>) {
        let is_short = self.few.members(world).len() < self.share(world);
        let wished = [self.few, self.many]
            .into_iter()
            .find(|side| Some(side.spawn) == wish);
        wished
            .unwrap_or(if is_short { self.few } else { self.many })
            .seat(world, player);
    }

    /// Seats everyone anew, with the few picked at random.
    pub fn deal(self, world: &mut dyn World) {
        let share = self.share(world);
        for (at, player) in world.shuffled_players().into_iter().enumerate() {
            (if at < share { self.few } else { self.many }).seat(world, player);
        }
    }

    /// The side that a player is on.
    pub fn side_of(self, world: &dyn World, player: EntityId) -> Side {
        if self.few.has(world, player) {
            self.few
        } else {
            self.many
        }
    }

    fn share(self, world: &dyn World) -> usize {
        match world.players().len() {
            0 | 1 => 0,
            count => (count / self.one_in.max(2)).max(1),
        }
    }
}
