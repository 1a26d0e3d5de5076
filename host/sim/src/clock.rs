//! Ticks, and how seconds become them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Ticks a second.
    pub rate: f64,
    pub timing: Timing,
    pub seed: u64,
}

/// How a link's delay is rounded to ticks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// To the nearest, so that a timeline keeps its length at any rate.
    #[default]
    Nearest,
    /// Up, as the original does.
    Source,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rate: 1.0 / 0.015,
            timing: Timing::Nearest,
            seed: 0,
        }
    }
}

impl Settings {
    /// The tick in which an event with this delay is due. A negative delay is due at once.
    pub(crate) fn due(&self, now: Tick, delay: f32) -> Tick {
        /// Keeps a delay that is a whole number of ticks from rounding up through 32-bit error.
        const SLACK: f64 = 1e-3;
        if delay == 0.0 {
            return now;
        }
        let ticks = f64::from(delay) * self.rate;
        now.later(match self.timing {
            Timing::Nearest => ticks.round(),
            Timing::Source => (ticks - SLACK.min(ticks / 2.0)).ceil(),
        })
    }

    /// Thinks go to the nearest tick in either timing, and never to the current one.
    pub(crate) fn think(&self, now: Tick, seconds: f32) -> Tick {
        now.later((f64::from(seconds) * self.rate).round().max(1.0))
    }

    pub(crate) fn seconds(&self, tick: Tick) -> f64 {
        tick.0 as f64 / self.rate
    }
}

impl Tick {
    fn later(self, ticks: f64) -> Self {
        Self(self.0.saturating_add(ticks as u64))
    }
}
