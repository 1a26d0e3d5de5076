//! What a match tells a map's owner. Places are in map units, and times in seconds of play.

use glam::Vec3;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub seed: u64,
    pub players: usize,
    pub rounds: Vec<RoundResult>,
    /// How many rounds each side or player has won.
    pub wins: BTreeMap<String, usize>,
    pub deaths: Vec<Death>,
    pub finishes: Vec<Finish>,
    /// The worst first.
    pub stuck: Vec<StuckPlace>,
    /// How many the map has.
    pub pickups: usize,
    pub unreached_pickups: Vec<UnreachedPickup>,
    /// For each bot, its feet in each tick in which it moved.
    #[serde(skip)]
    pub paths: Vec<Vec<Vec3>>,
}

#[derive(Debug, Serialize)]
pub struct RoundResult {
    /// A side, a bot's name, or `nobody`.
    pub winner: String,
    pub seconds: f64,
    /// `elimination`, `objective` or `time`.
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct Death {
    /// Counted from 1.
    pub round: usize,
    pub seconds: f64,
    pub player: String,
    pub at: [i32; 3],
    /// A weapon, the entity that did the damage, `a fall`, `drowning` or `the game`.
    pub cause: String,
    /// Whoever attacked, or set off the trap.
    pub killer: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Finish {
    pub round: usize,
    pub seconds: f64,
    pub player: String,
}

/// Somewhere that bots meant to get past, and could not.
#[derive(Debug, Serialize)]
pub struct StuckPlace {
    pub at: [i32; 3],
    pub times: usize,
}

/// A pickup that no bot has come up to.
#[derive(Debug, Serialize)]
pub struct UnreachedPickup {
    pub class: String,
    /// Empty if it has none.
    pub name: String,
    pub at: [i32; 3],
}
