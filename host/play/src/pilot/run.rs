//! Following points that lie close together: on foot, swimming, or on a ladder.

use super::steering::{climb, press, press_along, run_along};
use super::{Footing, Senses};
use dotbsp_plugin::component::{Buttons, Command};
use dotbsp_sim::movement::{Hold, Walker};
use glam::{DVec2, DVec3};

/// It gives up when it has come no nearer to its next point for so many seconds.
const PATIENCE: f64 = 0.6;
/// Crouching takes a while, so it begins this many points early.
const CROUCH_AHEAD: usize = 3;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Waypoint {
    pub at: DVec3,
    pub footing: Footing,
    /// The way there is too low to stand in.
    pub is_low: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Run {
    /// The last is the next.
    ahead: Vec<Waypoint>,
    is_careful: bool,
    /// The least distance to the next point so far, and the ticks since then.
    nearest: f64,
    ticks_without_gain: u32,
}

impl Run {
    pub fn new(mut points: Vec<Waypoint>, is_careful: bool) -> Self {
        points.reverse();
        Self {
            ahead: points,
            is_careful,
            nearest: f64::MAX,
            ticks_without_gain: 0,
        }
    }

    pub fn next(&mut self, senses: &Senses) -> Option<Command> {
        let Senses { body, physics, .. } = *senses;
        while self.has_passed_next(body)? {
            self.ahead.pop();
            self.nearest = f64::MAX;
        }
        let next = *self.ahead.last()?;
        let offset = next.at - body.origin;
        self.ticks_without_gain += 1;
        if offset.length() < self.nearest - 1.0 {
            self.nearest = offset.length();
            self.ticks_without_gain = 0;
        }
        if self.ticks_without_gain > physics.ticks(PATIENCE) {
            return None;
        }

        let mut command = match (body.hold, next.footing) {
            (Some(Hold::Face(normal)), Footing::Ladder(_)) => climb(offset, normal),
            (Some(Hold::Line(_)), Footing::Line(_)) => {
                press_along(DVec3::new(0.1, 0.0, offset.z.signum()))
            }
            // It has brushed against a ladder that it has no use for.
            (Some(_), _) => Command {
                buttons: Buttons::JUMP,
                ..Command::default()
            },
            _ if body.water_level >= 2 => press_along(offset),
            _ => self.walk(senses, offset.truncate()),
        };
        let mut soon = self.ahead.iter().rev().take(CROUCH_AHEAD);
        command.buttons = command.buttons | Buttons::CROUCH.when(soon.any(|point| point.is_low));
        Some(command)
    }

    fn walk(&self, senses: &Senses, offset: DVec2) -> Command {
        let (heading, distance) = offset.normalize_and_length();
        let velocity = senses.body.velocity.truncate();
        let safe_speed = 50.0 + distance * 6.0;
        if self.is_careful && velocity.length() > safe_speed && self.stops_or_turns(heading) {
            return press(-velocity, heading);
        }
        press(run_along(senses, heading), heading)
    }

    /// Whether the way ends or bends at the next point.
    fn stops_or_turns(&self, heading: DVec2) -> bool {
        let [.., after, next] = self.ahead[..] else {
            return true;
        };
        let onward = (after.at - next.at).truncate().normalize_or_zero();
        onward.dot(heading) < 0.95
    }

    /// `None` if there is no next point.
    fn has_passed_next(&self, body: &Walker) -> Option<bool> {
        let next = self.ahead.last()?;
        let offset = next.at - body.origin;
        let is_last = self.ahead.len() == 1;
        let radius = match (self.is_careful, is_last) {
            (true, _) => 3.0,
            (false, true) => 10.0,
            (false, false) => 18.0,
        };
        Some(match next.footing {
            Footing::Ground => offset.truncate().length() < radius && offset.z.abs() < 40.0,
            Footing::Water => offset.truncate().length() < radius + 4.0 && offset.z.abs() < 16.0,
            Footing::Ladder(_) | Footing::Line(_) => offset.length() < 6.0,
        })
    }
}
