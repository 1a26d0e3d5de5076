//! Random choices for the searches. They are seeded, so every run makes the same ones.

use glam::DVec2;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use std::f64::consts::TAU;

pub(crate) struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }

    /// From `-most` to `most`, and most often near 0.
    pub fn spread(&mut self, most: f64) -> f64 {
        let share = self.between(-1.0, 1.0);
        share * share.abs() * most
    }

    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// An index into a list of this length.
    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    /// The list must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn direction(&mut self) -> DVec2 {
        DVec2::from_angle(self.between(0.0, TAU))
    }
}
