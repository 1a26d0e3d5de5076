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

/// Where a world stands in time. Only [`tick`](crate::tick) and a new round change it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub settings: Settings,
    /// The tick that runs next.
    pub now: Tick,
    /// How many times the round has been restarted.
    pub round: u32,
    /// A restart was asked for while the world was busy.
    pub is_restart_due: bool,
    /// A tick is running, or a round is being built.
    #[serde(skip)]
    pub is_busy: bool,
}

impl Clock {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            now: Tick(0),
            round: 0,
            is_restart_due: false,
            is_busy: false,
        }
    }

    pub fn fork(&self) -> Self {
        Self {
            is_busy: false,
            ..*self
        }
    }

    /// The seconds since the map was loaded.
    pub fn seconds(&self) -> f64 {
        self.settings.seconds(self.now)
    }

    /// The seconds that one tick lasts.
    pub fn tick_length(&self) -> f64 {
        1.0 / self.settings.rate
    }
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
