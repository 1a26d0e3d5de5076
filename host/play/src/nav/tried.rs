//! The plain leaps that have been tried. Most marks that are missed twice can never be reached,
//! so later leaps at them are tried only if they come from a new side or have more to spare.

use crate::pilot::eighth_of;
use foldhash::{HashMap, HashSet};
use glam::{DVec2, IVec3};

/// So many leaps at one subject are always tried, and no more than so many.
const FREE_TRIES: u8 = 2;
const MOST_TRIES: u8 = 8;
/// After so many from one region have met a wall, the rest would too.
const MOST_BLOCKED: u8 = 2;
/// How much more range to spare makes a leap worth trying after others have failed.
const BETTER_SLACK: f64 = 20.0;

/// A leap, coarsely.
pub(super) struct Approach {
    /// The same for marks that lie close together.
    pub subject: IVec3,
    /// The same for takeoffs that lie close together.
    pub from: IVec3,
    pub offset: DVec2,
    /// How much farther it could carry.
    pub slack: f64,
}

#[derive(Default)]
pub(super) struct Tried {
    pairs: HashSet<(IVec3, IVec3)>,
    subjects: HashMap<IVec3, Record>,
    /// How many leaps from each region at each subject had a wall in the way.
    blocked: HashMap<(IVec3, IVec3), u8>,
}

#[derive(Default)]
struct Record {
    tries: u8,
    /// One bit for each eighth of a turn.
    sides: u8,
    most_slack: f64,
}

impl Tried {
    pub fn is_new(&self, approach: &Approach) -> bool {
        let is_open = self.subjects.get(&approach.subject).is_none_or(|record| {
            let is_different = approach.slack > record.most_slack + BETTER_SLACK
                || record.sides & approach.side() == 0;
            record.tries < FREE_TRIES || (record.tries < MOST_TRIES && is_different)
        });
        let is_walled_off = || {
            self.blocked
                .get(&approach.regions())
                .is_some_and(|&count| count >= MOST_BLOCKED)
        };
        is_open && !is_walled_off() && !self.pairs.contains(&(approach.from, approach.subject))
    }

    /// Lets more leaps be tried at a subject and those around it.
    pub fn forget(&mut self, subject: IVec3) {
        for index in 0..27 {
            let offset = IVec3::new(index % 3, index / 3 % 3, index / 9) - 1;
            self.subjects.remove(&(subject + offset));
        }
    }

    /// One that was not flown, for a wall in its way, does not count against its subject.
    pub fn note(&mut self, approach: &Approach, was_flown: bool) {
        self.pairs.insert((approach.from, approach.subject));
        if was_flown {
            let record = self.subjects.entry(approach.subject).or_default();
            record.tries += 1;
            record.sides |= approach.side();
            record.most_slack = record.most_slack.max(approach.slack);
        } else {
            *self.blocked.entry(approach.regions()).or_default() += 1;
        }
    }
}

impl Approach {
    fn regions(&self) -> (IVec3, IVec3) {
        (self.from >> 2, self.subject)
    }

    fn side(&self) -> u8 {
        1 << eighth_of(self.offset)
    }
}
