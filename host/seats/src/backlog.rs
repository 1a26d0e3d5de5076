//! The inputs that wait on the server for their tick.
//!
//! One is used in each tick, however many arrive, so no client can run faster than the world.
//! A tick that finds none repeats the last. That leaves later inputs waiting a tick longer, so the
//! backlog grows to fit the connection's jitter. A client that is told of a surplus slows its clock.

use crate::Input;
use std::collections::VecDeque;

/// Beyond this many, the oldest is dropped. A client runs no further ahead than this.
pub(crate) const MOST_INPUTS: usize = 128;
/// How many should be left waiting after each tick.
const RESERVE: usize = 2;
/// In ticks: how long the backlog is watched before its surplus is told.
const WINDOW: u32 = 64;

#[derive(Default)]
pub(crate) struct Backlog {
    waiting: VecDeque<Input>,
    last: Input,
    /// How many have been used or dropped.
    pub used: u64,
    /// The fewest beyond the reserve that waited in any tick of the last window.
    pub surplus: u32,
    /// How many must wait before the first is used.
    first_reserve: usize,
    ticks_in_window: u32,
    fewest_in_window: usize,
}

impl Backlog {
    /// For inputs that cross a network. The default uses each at once.
    pub fn with_reserve() -> Self {
        Self {
            first_reserve: RESERVE,
            ..Self::default()
        }
    }

    pub fn add(&mut self, input: Input) {
        if self.waiting.len() == MOST_INPUTS {
            self.waiting.pop_front();
            self.used += 1;
        }
        self.waiting.push_back(input);
    }

    /// The input for the coming tick.
    pub fn next(&mut self) -> Input {
        self.last.turn = [0.0; 2];
        let has_begun = self.used > 0 || self.waiting.len() > self.first_reserve;
        if has_begun && let Some(input) = self.waiting.pop_front() {
            self.last = input;
            self.used += 1;
        }
        self.watch();
        self.last
    }

    fn watch(&mut self) {
        self.fewest_in_window = self.fewest_in_window.min(self.waiting.len());
        self.ticks_in_window += 1;
        if self.ticks_in_window == WINDOW {
            self.surplus = self.fewest_in_window.saturating_sub(RESERVE) as u32;
            self.ticks_in_window = 0;
            self.fewest_in_window = MOST_INPUTS;
        }
    }
}
