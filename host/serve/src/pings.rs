//! Finds out whether a client still reads. The system's buffers take hours of a quiet map's
//! messages, so that sending succeeds proves nothing.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use tokio::time::Instant;

pub(crate) struct Pings {
    idle_limit: Duration,
    last_answer: Instant,
    /// What the ping that is under way holds. It cannot be guessed, so only a reader can answer it.
    unanswered: Option<[u8; 8]>,
}

impl Pings {
    pub fn new(idle_limit: Duration) -> Self {
        Self {
            idle_limit,
            last_answer: Instant::now(),
            unanswered: None,
        }
    }

    /// When the client is dropped, unless it answers.
    pub fn deadline(&self) -> Instant {
        self.last_answer + self.idle_limit
    }

    /// When [`next_ping`](Self::next_ping) should be called.
    pub fn due(&self) -> Instant {
        match self.unanswered {
            Some(_) => self.deadline(),
            None => self.last_answer + self.idle_limit / 4,
        }
    }

    /// What the next ping holds. `None` if the last has not been answered.
    pub fn next_ping(&mut self) -> Option<[u8; 8]> {
        if self.unanswered.is_some() {
            return None;
        }
        self.unanswered = Some(RandomState::new().hash_one(()).to_le_bytes());
        self.unanswered
    }

    pub fn note_pong(&mut self, bytes: &[u8]) {
        if self.unanswered.is_some_and(|sent| sent == bytes) {
            *self = Self::new(self.idle_limit);
        }
    }
}
