//! Coming to rest on an exact spot with keys alone.
//!
//! One tap of a key slides a resting body a fixed distance in any direction that the mouse
//! chooses, so two taps reach any spot within twice that distance.

use super::Senses;
use super::steering::{ground_gain, press, turned};
use dotbsp_plugin::component::Command;
use glam::DVec2;

/// In seconds.
const LONGEST: f64 = 2.5;

#[derive(Debug, Clone)]
pub(super) struct Settle {
    spot: DVec2,
    tolerance: f64,
    ticks: u32,
    /// Where the last tap from rest began, and how far the one before it slid the body.
    tapped_at: Option<DVec2>,
    tap_length: Option<f64>,
}

impl Settle {
    pub fn new(spot: DVec2, tolerance: f64) -> Self {
        Self {
            spot,
            tolerance,
            ticks: 0,
            tapped_at: None,
            tap_length: None,
        }
    }

    pub fn next(&mut self, senses: &Senses) -> Option<Command> {
        let Senses { body, physics, .. } = *senses;
        self.ticks += 1;
        if body.ground.is_none() || self.ticks > physics.ticks(LONGEST) {
            return None;
        }
        let origin = body.origin.truncate();
        let (course, speed) = body.velocity.truncate().normalize_and_length();
        if speed == 0.0 {
            return self.tap(senses, origin);
        }
        // A tap is left to run out, so that its length can be measured.
        if self.tapped_at.is_some() {
            return Some(Command::default());
        }
        let sliding = slide(senses, speed);
        let miss = self.spot - (origin + course * sliding);
        let change_by_press = slide(senses, speed + ground_gain(senses)) - sliding;
        if miss.length() < change_by_press {
            return Some(Command::default());
        }
        Some(press(miss, self.spot - origin))
    }

    fn tap(&mut self, senses: &Senses, origin: DVec2) -> Option<Command> {
        if let Some(start) = self.tapped_at.take() {
            self.tap_length = Some(start.distance(origin));
        }
        let miss = self.spot - origin;
        let distance = miss.length();
        if distance <= self.tolerance {
            return None;
        }
        let gain = ground_gain(senses);
        let expected = gain * senses.physics.seconds + slide(senses, gain);
        let length = self.tap_length.unwrap_or(expected);
        if distance > 4.0 * length {
            return Some(press(miss, miss));
        }
        self.tapped_at = Some(origin);
        let is_one_tap_away = (distance - length).abs() <= self.tolerance;
        if is_one_tap_away || distance > 2.0 * length {
            return Some(press(miss, miss));
        }
        let aside = libm::acos(distance / (2.0 * length));
        Some(press(turned(miss, aside), miss))
    }
}

/// How far friction lets a body slide from this speed.
fn slide(senses: &Senses, mut speed: f64) -> f64 {
    let Senses { physics, .. } = *senses;
    let mut distance = 0.0;
    for _ in 0..physics.ticks(LONGEST) {
        let friction = physics.profile.friction * physics.seconds;
        speed -= speed.max(physics.profile.stop_speed) * friction;
        if speed < 1.0 {
            break;
        }
        distance += speed * physics.seconds;
    }
    distance
}
