//! Keeps a map fair to those who are alone on it, or wait on it.
//!
//! Many maps kill whoever is still at the spawn after a while. That suits a round of a full server.
//! A newcomer who reads the keys, or a player who waits for others, would die there again and again.

use dotbsp_world::{Command, EntityId, Players, Space, Tick, World, plain};

/// In seconds: how long a death is shown before the map starts again.
const MOURNING: f64 = 1.5;
/// In seconds: how far ahead a body that stands still is checked for harm.
const FORESIGHT: f64 = 3.0;

#[derive(Default)]
pub struct WarmUp {
    /// The round, and the tick at which it began.
    round: (u32, Tick),
    deaths: u64,
    was_lone_player_alive: bool,
    restart_at: Option<Tick>,
}

/// What the server should do after a tick.
#[derive(PartialEq)]
pub enum Advice {
    CarryOn,
    Restart,
    /// Restart, and stop the clock until a player moves.
    RestartAndHold,
}

impl WarmUp {
    /// Whether the map should start again for a player who has just been seated: it has run, and no
    /// round is under way.
    pub fn should_restart_for_arrival(&self, world: &World, was_empty: bool) -> bool {
        world.now() > self.round.1 && (was_empty || is_waiting(world))
    }

    /// Call it whenever the round may have changed.
    pub fn note_round(&mut self, world: &World) {
        let round = dotbsp_world::Services::round(world);
        if round != self.round.0 {
            self.round = (round, world.now());
            self.restart_at = None;
        }
    }

    /// `lone` is the only player, with whether they have yet touched a key.
    pub fn after_tick(&mut self, world: &World, lone: Option<(EntityId, bool)>) -> Advice {
        self.note_round(world);
        let deaths = world.events().get("died").map_or(0, |(count, _)| *count);
        let has_one_died = std::mem::replace(&mut self.deaths, deaths) < deaths;
        if has_one_died && is_waiting(world) {
            let due = Tick(world.now().0 + ticks(world, MOURNING));
            self.restart_at.get_or_insert(due);
        }
        if self.restart_at.is_some_and(|due| due <= world.now()) {
            return Advice::Restart;
        }
        let Some((player, has_moved)) = lone else {
            return Advice::CarryOn;
        };
        let is_alive = world.body(player).is_some_and(|body| body.is_alive);
        let was_alive = std::mem::replace(&mut self.was_lone_player_alive, is_alive);
        // If a map that has only just begun does harm, starting it again would not help.
        if !is_alive || world.now().0 < self.round.1.0 + ticks(world, FORESIGHT) {
            return Advice::CarryOn;
        }
        let is_due_a_look = world.now().0.is_multiple_of(ticks(world, 1.0));
        if !has_moved && is_due_a_look && would_come_to_harm(world, player) {
            return Advice::RestartAndHold;
        }
        let has_respawned = !was_alive || has_one_died;
        if has_respawned && would_come_to_harm(world, player) {
            return Advice::Restart;
        }
        Advice::CarryOn
    }
}

/// Whether the game waits for more players.
fn is_waiting(world: &World) -> bool {
    world.fact(None, "phase").as_text() == Some("waiting")
}

/// Whether a player who stood still from now on would soon lose health.
fn would_come_to_harm(world: &World, player: EntityId) -> bool {
    let health = |world: &World| world.body(player).map_or(0, |body| body.health);
    let mut future = world.fork(plain::callables());
    future.command(player, Command::default());
    (0..ticks(world, FORESIGHT)).any(|_| {
        future.advance(1);
        health(&future) < health(world)
    })
}

fn ticks(world: &World, seconds: f64) -> u64 {
    (seconds * world.settings().rate).ceil() as u64
}
