//! A score that lasts across rounds, and its scoreboard.

use crate::component::{Audience, EntityId, Scoreboard, World};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Each player's points, and how many rounds each side has won. Keep one in a game's state.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scores {
    points: BTreeMap<EntityId, i32>,
    wins: BTreeMap<String, u32>,
}

impl Scores {
    /// Adds to a player's points.
    pub fn add(&mut self, player: EntityId, points: i32) {
        let sum = self.points.entry(player).or_default();
        *sum = sum.saturating_add(points);
    }

    /// A player's points.
    pub fn points(&self, player: EntityId) -> i32 {
        self.points.get(&player).copied().unwrap_or(0)
    }

    /// Counts a round for a side, by the name that the scoreboard is to give it.
    pub fn add_win(&mut self, side: &str) {
        *self.wins.entry(side.to_owned()).or_default() += 1;
    }

    /// Call it from [`Game::left`](super::Game::left).
    pub fn forget(&mut self, player: EntityId) {
        self.points.remove(&player);
    }

    /// Shows a scoreboard under the key `scores`, with the best player first. `status` gives
    /// a player's colour, and the cell of the column between their name and their points.
    pub fn show(
        &self,
        world: &mut dyn World,
        audience: impl Into<Audience>,
        column: &str,
        is_open: bool,
        status: impl Fn(&dyn World, EntityId) -> ([u8; 3], String),
    ) {
        let wins = self.wins.iter();
        let wins = Vec::from_iter(wins.map(|(side, wins)| format!("{side} {wins}")));
        let title = if wins.is_empty() {
            "Scores".to_owned()
        } else {
            format!("Rounds won: {}", wins.join(", "))
        };
        let mut board = Scoreboard::new(title, &["Player", column, "Points"]);
        board.is_open = is_open;
        let mut players = world.players().to_vec();
        players.sort_by_key(|&player| Reverse(self.points(player)));
        for player in players {
            let (colour, cell) = status(world, player);
            let points = self.points(player).to_string();
            board.add_row(colour, [world.player_name(player), cell, points]);
        }
        world.show(audience, "scores", board);
    }
}
