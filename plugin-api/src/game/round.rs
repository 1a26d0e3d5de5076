//! The clock of a round: waiting, preparing, playing, and over.

use super::Teams;
use crate::component::{Audience, Clock, EntityId, Event, Reading, Value, World};
use crate::kinds::events::RoundOver;
use serde::{Deserialize, Serialize};

/// How a game's rounds go. Times are in seconds.
#[derive(Debug, Clone, Copy)]
pub struct Pacing {
    /// With fewer, it waits.
    pub least_players: usize,
    /// Before play begins.
    pub prepare: f32,
    /// The limit on play.
    pub play: f32,
    /// From the win to the next round.
    pub over: f32,
}

/// Where a round stands. It is the game's fact `phase`, in lower case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// There are too few players.
    #[default]
    Waiting,
    /// Nobody can win yet.
    Preparing,
    /// The clock runs.
    Playing,
    /// It has been won.
    Over,
}

/// What [`Round::advance`] asks the game to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    /// There are enough players now.
    Prepare,
    /// Play begins.
    Play,
    /// The game must [`finish`](Round::finish) the round, or hears this again in the next tick.
    TimeUp,
    /// The time that [`Round::revive_in`] set has come.
    Revive(EntityId),
}

/// What has decided a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// No opponent is left.
    Elimination,
    /// The winner has done what the game asks, such as reaching the finish.
    Objective,
    /// The clock has run out.
    Time,
}

/// Keep one in a game's state. It publishes the facts `phase`, `phase_began` and `winner`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Round {
    phase: Phase,
    began: f64,
    revivals: Vec<(EntityId, f64)>,
}

impl Round {
    /// Call it from [`Game::round_started`](super::Game::round_started).
    pub fn reset(&mut self, world: &mut dyn World) {
        self.revivals.clear();
        self.enter(world, Phase::Waiting);
        world.set_fact(None, "winner", Value::None);
    }

    /// Call it from [`Game::tick`](super::Game::tick). It restarts a round that has been over for long enough.
    pub fn advance(&mut self, world: &mut dyn World, pacing: Pacing) -> Option<Turn> {
        let (now, seconds) = (world.time(), self.seconds(world));
        match self.phase {
            Phase::Waiting if world.players().len() >= pacing.least_players => {
                self.enter(world, Phase::Preparing);
                return Some(Turn::Prepare);
            }
            Phase::Preparing if seconds >= pacing.prepare => {
                self.enter(world, Phase::Playing);
                return Some(Turn::Play);
            }
            Phase::Playing if seconds >= pacing.play => return Some(Turn::TimeUp),
            Phase::Over if seconds >= pacing.over => world.restart_round(),
            _ => {}
        }
        let due = self.revivals.iter().position(|&(_, time)| time <= now)?;
        let (player, _) = self.revivals.remove(due);
        if world.body(player)?.is_alive {
            return None;
        }
        Some(Turn::Revive(player))
    }

    /// Ends a round that is being played, with the event `round_over`. Says whether it did.
    /// The winner is a side's name or a player.
    pub fn finish(&mut self, world: &mut dyn World, winner: impl Into<Value>) -> bool {
        self.conclude(world, winner.into(), None)
    }

    pub(super) fn conclude(
        &mut self,
        world: &mut dyn World,
        winner: Value,
        reason: Option<Reason>,
    ) -> bool {
        if !self.is_playing() {
            return false;
        }
        self.enter(world, Phase::Over);
        world.set_fact(None, "winner", winner.clone());
        let mut over = RoundOver::new(winner);
        over.reason = reason.map(|reason| format!("{reason:?}").to_lowercase());
        world.announce(Event::of(None, over));
        true
    }

    /// [Finishes](Self::finish) the round if one side has nobody alive. If neither has, the few win.
    pub fn finish_by_elimination(&mut self, world: &mut dyn World, Teams { few, many, .. }: Teams) {
        if !self.is_playing() {
            return;
        }
        if many.living(world).is_empty() {
            self.finish(world, few.name);
        } else if few.living(world).is_empty() {
            self.finish(world, many.name);
        }
    }

    /// Has [`advance`](Self::advance) give [`Turn::Revive`] after this long, if the player is still dead.
    pub fn revive_in(&mut self, world: &dyn World, player: EntityId, seconds: f32) {
        self.revivals
            .push((player, world.time() + f64::from(seconds)));
    }

    /// The usual answer to [`Game::asked_to_respawn`](super::Game::asked_to_respawn): before play the
    /// player respawns at a place with this role, and later is told to wait.
    pub fn respawn_before_play(&self, world: &mut dyn World, player: EntityId, spawn: &str) {
        if self.is_before_play() {
            world.respawn_at(player, spawn);
        } else {
            world.hint(player, "You cannot respawn while a round is being played.");
        }
    }

    /// Shows everyone how long is left of this phase, under the key `clock`. `preparing` is the label
    /// before play, such as "The hunt begins in". While the round waits, there is no clock.
    pub fn show_clock(&self, world: &mut dyn World, pacing: Pacing, preparing: &str) {
        let (label, seconds) = match self.phase {
            Phase::Waiting => return world.hide(Audience::All, "clock"),
            Phase::Preparing => (preparing, pacing.prepare),
            Phase::Playing => ("Time left", pacing.play),
            Phase::Over => ("Next round in", pacing.over),
        };
        world.show(
            Audience::All,
            "clock",
            Clock::new(label, self.countdown(seconds)),
        );
    }

    /// For a clock that runs out when this phase has lasted so many seconds.
    pub fn countdown(&self, seconds: f32) -> Reading {
        Reading::Until(self.began + f64::from(seconds))
    }

    /// For a clock that shows how long this phase has lasted.
    pub fn stopwatch(&self) -> Reading {
        Reading::Since(self.began)
    }

    /// Where it stands.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether the clock runs.
    pub fn is_playing(&self) -> bool {
        self.phase == Phase::Playing
    }

    /// Whether play is still to come.
    pub fn is_before_play(&self) -> bool {
        matches!(self.phase, Phase::Waiting | Phase::Preparing)
    }

    /// True in one tick after every so many seconds of this phase.
    pub fn is_every(&self, world: &dyn World, seconds: f32) -> bool {
        let length = world.tick_length();
        let tick = (self.seconds(world) / length).round() as u64;
        tick > 0 && tick.is_multiple_of(((seconds / length).round() as u64).max(1))
    }

    /// Since this phase began.
    pub fn seconds(&self, world: &dyn World) -> f32 {
        (world.time() - self.began) as f32
    }

    fn enter(&mut self, world: &mut dyn World, phase: Phase) {
        self.phase = phase;
        self.began = world.time();
        world.set_fact(
            None,
            "phase",
            format!("{phase:?}").to_lowercase().as_str().into(),
        );
        world.set_fact(None, "phase_began", (self.began as f32).into());
    }
}
