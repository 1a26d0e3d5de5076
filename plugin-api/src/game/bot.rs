//! What a bot knows. It is all that its player could know, and no more.

use crate::component::{EntityId, Vec3};
use serde::{Deserialize, Serialize};

/// What one bot knows, for [`Game::bot`](super::Game::bot). It forgets all of it when it dies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bot {
    /// Its player.
    pub player: EntityId,
    /// The living players that it has noticed lately, or has a marker on: those in sight first, and then the nearest.
    pub players: Vec<Sighting>,
    /// The pickups, props and other things that it has seen, the nearest first. A player who wears a
    /// prop is among them, until they move or are hit. What it is done with is left out for a while:
    /// what it has used, has attacked, or has found no way to.
    pub things: Vec<Sighting>,
    /// The sounds that other players have made lately, the nearest first. It forgets one once it has
    /// looked there.
    pub noises: Vec<Noise>,
    /// The attacks between players that it has seen or suffered, the oldest first.
    pub blows: Vec<Blow>,
    /// Where the other markers on its screen are, the nearest first.
    pub markers: Vec<Vec3>,
    /// What it is done with, as for [`things`](Self::things).
    pub done_with: Vec<EntityId>,
    /// It has found no way to where it last wanted to go, or has been stuck on that.
    pub is_lost: bool,
    /// The seconds for which it has been alive.
    pub age: f32,
    seed: u64,
}

/// Something that a bot has seen.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sighting {
    /// What it is.
    pub entity: EntityId,
    /// Where its middle last was.
    pub place: Vec3,
    /// From the bot to there.
    pub distance: f32,
    /// 0 while it is in sight.
    pub seconds_ago: f32,
}

/// A sound that a bot has heard. It does not know who made it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// The sound's name.
    pub sound: String,
    /// Where it seemed to come from. The farther away it was, the farther off that is.
    pub place: Vec3,
    /// Since it was heard.
    pub seconds_ago: f32,
}

/// One player has hurt another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blow {
    /// Who struck.
    pub attacker: EntityId,
    /// Who was hurt.
    pub victim: EntityId,
}

impl Bot {
    /// One that knows nothing yet. The host makes them; a game needs this only in its tests.
    pub fn new(player: EntityId, seed: u64) -> Self {
        Self {
            player,
            players: Vec::new(),
            things: Vec::new(),
            noises: Vec::new(),
            blows: Vec::new(),
            markers: Vec::new(),
            done_with: Vec::new(),
            is_lost: false,
            age: 0.0,
            seed,
        }
    }

    /// The first of [`players`](Self::players) that passes a test.
    pub fn player_where(&self, test: impl Fn(EntityId) -> bool) -> Option<&Sighting> {
        self.players.iter().find(|seen| test(seen.entity))
    }

    /// As [`player_where`](Self::player_where), but not one who is out of sight and whom it has found no way to.
    pub fn quarry(&self, test: impl Fn(EntityId) -> bool) -> Option<&Sighting> {
        let is_worth_it =
            |seen: &Sighting| seen.is_in_sight() || !self.done_with.contains(&seen.entity);
        self.players
            .iter()
            .find(|seen| is_worth_it(seen) && test(seen.entity))
    }

    /// The nearest of [`things`](Self::things) that passes a test.
    pub fn thing_where(&self, test: impl Fn(EntityId) -> bool) -> Option<&Sighting> {
        self.things.iter().find(|seen| test(seen.entity))
    }

    /// A number from 0 up to 1, by which bots differ. It follows from the match's seed, and stays the
    /// same for one question through one life.
    pub fn whim(&self, question: u64) -> f32 {
        let mut bits = self.seed ^ question.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for factor in [0xbf58_476d_1ce4_e5b9_u64, 0x94d0_49bb_1331_11eb] {
            bits = (bits ^ (bits >> 30)).wrapping_mul(factor);
        }
        (bits >> 40) as f32 / (1 << 24) as f32
    }
}

impl Sighting {
    /// Whether the bot sees it now.
    pub fn is_in_sight(&self) -> bool {
        self.seconds_ago == 0.0
    }

    #[doc(hidden)]
    pub fn new(entity: EntityId, place: Vec3, distance: f32, seconds_ago: f32) -> Self {
        Self {
            entity,
            place,
            distance,
            seconds_ago,
        }
    }
}

impl Noise {
    #[doc(hidden)]
    pub fn new(sound: String, place: Vec3, seconds_ago: f32) -> Self {
        Self {
            sound,
            place,
            seconds_ago,
        }
    }
}

impl Blow {
    #[doc(hidden)]
    pub fn new(attacker: EntityId, victim: EntityId) -> Self {
        Self { attacker, victim }
    }
}
