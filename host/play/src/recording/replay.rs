//! Gives a body a recording's inputs. No position but the first two ever reaches it.
//!
//! A recording lacks two things that steered the player, and both are worked out from its views and keys.
//!
//! - Where a teleport turned the player, the row may hold the teleport's view in place of the one that
//!   steered the step. The player is then taken to have gone on turning as in the step before.
//! - A key that goes down in the frame in which the client makes up its command counts only half. If the
//!   opposite key is still down, the two then do not cancel. Most presses count fully, so that is assumed,
//!   unless the body is then teleported in a row whose view shows no teleport.

use super::start::first_state;
use super::{Recording, Replay, Row};
use crate::Game;
use dotbsp_plugin::component::{Buttons, Command, EntityId, Motion, Pose};
use dotbsp_world::World;
use glam::Vec2;

/// The speed that half of a move key asks for.
const HALF_KEY_SPEED: f64 = 200.0;
/// How many presses are tried as half presses between two teleports.
const MOST_TRIES: usize = 64;

/// A replay that has got so far.
struct Attempt<'a> {
    recording: &'a Recording,
    game: Game<'a>,
    world: World,
    player: EntityId,
    replay: Replay,
}

/// What ended a stretch of rows.
#[derive(PartialEq)]
enum Ending {
    /// A teleport that left the body with the row's view.
    Teleport,
    /// A teleport that gave the body another view than the row has.
    UnrecordedTeleport,
    LastRow,
}

/// `world` must be new, and run at the recording's rate.
pub fn replay(world: World, recording: &Recording, game: Game) -> Replay {
    let mut attempt = Attempt::new(world, recording, game);
    // Once no half press explains a teleport, the body has left the run, and later ones prove nothing.
    let mut is_lost = false;
    while attempt.next_row() < recording.rows.len() {
        let start = attempt.fork();
        if attempt.play_to_teleport(None) == Ending::UnrecordedTeleport && !is_lost {
            match start.retry_with_half_press(attempt.next_row()) {
                Some(better) => attempt = better,
                None => is_lost = true,
            }
        }
    }
    attempt.replay
}

impl<'a> Attempt<'a> {
    fn new(mut world: World, recording: &'a Recording, game: Game<'a>) -> Self {
        let start = [0, 1].map(|index| recording.rows[index].origin.unwrap_or_default());
        let player = world.add_body(0, Pose::at(start[1].as_vec3()));
        world.set_walker(player, first_state(&world, recording, start));
        Self {
            recording,
            game,
            world,
            player,
            replay: Replay {
                ticks: 2,
                within: 2,
                path: start.to_vec(),
                ..Replay::default()
            },
        }
    }

    fn fork(&self) -> Self {
        Self {
            world: self.world.fork((self.game)()),
            replay: self.replay.clone(),
            ..*self
        }
    }

    fn next_row(&self) -> usize {
        self.replay.path.len()
    }

    /// Looks for one half press before the row `end` with which the next teleport is the recorded one.
    fn retry_with_half_press(&self, end: usize) -> Option<Self> {
        let doubtful = (self.next_row()..end).filter(|&index| self.half_pressed(index).is_some());
        for index in doubtful.take(MOST_TRIES) {
            let mut attempt = self.fork();
            if attempt.play_to_teleport(Some(index)) == Ending::Teleport {
                return Some(attempt);
            }
        }
        None
    }

    /// Plays rows until the body is teleported. `half_press` is the index of a row.
    fn play_to_teleport(&mut self, half_press: Option<usize>) -> Ending {
        let rows = &self.recording.rows;
        for (index, row) in rows.iter().enumerate().skip(self.next_row()) {
            let mut command = row.command();
            if half_press == Some(index)
                && let Some(half_pressed) = self.half_pressed(index)
            {
                command = half_pressed;
                self.replay.half_presses.push(row.tick);
            }
            let scale = self.recording.time_scale(row) as f32;
            if scale != 1.0 {
                let suppress = Buttons::NONE;
                let slowdown = Motion::Speed { scale, suppress };
                self.world.apply_motion(self.player, slowdown);
            }
            command.look = Some(self.steering_view(command, &rows[index - 2..=index]).into());
            self.replay.commands.push(command);
            self.world.command(self.player, command);
            self.world.advance(1);
            self.replay
                .compare(self.recording, &self.world, self.player);

            if let Some(view) = view_after_teleport(&self.world, self.player) {
                return if is_same_view(view, row.view) {
                    Ending::Teleport
                } else {
                    Ending::UnrecordedTeleport
                };
            }
        }
        Ending::LastRow
    }

    /// A row's command if a key that has just gone down against its opposite counts half. `None` if no key has.
    fn half_pressed(&self, index: usize) -> Option<Command> {
        let row = &self.recording.rows[index];
        let before = self.recording.rows[index - 1].command();
        let [is_forward_opposed, is_side_opposed] = row.opposed_keys();
        let half = (HALF_KEY_SPEED / self.world.profile().run_speed).min(1.0) as f32;
        let mut command = row.command();
        if is_side_opposed && before.side != 0.0 {
            command.side = before.side * half;
        } else if is_forward_opposed && before.forward != 0.0 {
            command.forward = before.forward * half;
        } else {
            return None;
        }
        Some(command)
    }

    /// The view that steered the last of three rows. The row's own is a teleport's if
    /// a trial with another view ends in a teleport that leaves the body with exactly that one.
    fn steering_view(&self, command: Command, rows: &[Row]) -> Vec2 {
        let recorded = rows[2].view;
        let carried_on = rows[1].view + turn_between(rows[0].view, rows[1].view);
        if is_same_view(carried_on, recorded) {
            return recorded;
        }
        let look = Some(carried_on.into());
        let mut trial = self.world.fork((self.game)());
        trial.command(self.player, Command { look, ..command });
        trial.advance(1);
        match view_after_teleport(&trial, self.player) {
            Some(view) if is_same_view(view, recorded) => carried_on,
            _ => recorded,
        }
    }
}

/// `None` unless the last tick teleported the body.
fn view_after_teleport(world: &World, player: EntityId) -> Option<Vec2> {
    let body = world.walker(player)?;
    body.was_teleported.then(|| body.view.truncate())
}

/// The shorter way round.
fn turn_between(from: Vec2, to: Vec2) -> Vec2 {
    (to - from + 180.0).rem_euclid(Vec2::splat(360.0)) - 180.0
}

fn is_same_view(a: Vec2, b: Vec2) -> bool {
    turn_between(a, b).abs().max_element() < 1e-3
}
