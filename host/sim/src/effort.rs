//! A count of the work that space has taken, by which a test can bound it without a clock.

use std::sync::atomic::{AtomicU64, Ordering};

/// In searches, shapes that they found, and nodes of the index that were renewed.
/// It is no part of the state: a fork or a restored world starts at 0.
#[derive(Default)]
pub(crate) struct Effort(AtomicU64);

impl Effort {
    /// Searches from several threads at once may be undercounted, which spares each a locked write.
    pub fn add(&self, units: usize) {
        self.0.store(self.total() + units as u64, Ordering::Relaxed);
    }

    pub fn total(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
