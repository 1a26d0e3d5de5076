//! The queue of pending inputs: by tick, then by exact due time, then first in, first out.

use super::wire::Wire;
use crate::Tick;
use dotbsp_plugin::component::{EntityId, Roles, Value};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// How many emptied lists are kept.
const SPARE: usize = 4;

/// An input on its way.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Event {
    /// In seconds. Maps order steps with delays that are shorter than a tick.
    pub time: f64,
    pub wire: Arc<Wire>,
    /// Set for an event that goes to one entity, not to the wire's target.
    pub to: Option<EntityId>,
    pub value: Value,
    pub roles: Roles,
    /// The chain of this tick that made it; see [`Chains`](super::chains::Chains).
    #[serde(skip)]
    pub chain: Option<u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Queue {
    /// In the order of their queueing, until their tick comes.
    later: BTreeMap<Tick, Vec<Event>>,
    /// This tick's, in order.
    due: VecDeque<Event>,
    /// Queued with no delay while this tick drains. Most events are, and they need no sorting.
    fresh: VecDeque<Event>,
    /// Emptied lists, kept so that a busy tick need not grow new ones.
    #[serde(skip)]
    spare: Vec<Vec<Event>>,
    is_draining: bool,
    len: usize,
}

impl Queue {
    pub fn push(&mut self, now: Tick, due: Tick, event: Event) {
        self.len += 1;
        if due > now || !self.is_draining {
            self.later
                .entry(due)
                .or_insert_with(|| self.spare.pop().unwrap_or_default())
                .push(event);
        } else if event.wire.delay == 0.0 {
            self.fresh.push_back(event);
        } else {
            self.due.insert(
                self.due
                    .partition_point(|earlier| earlier.time <= event.time),
                event,
            );
        }
    }

    /// The next event of this tick, until there is none.
    /// `time` is the tick's own, in seconds.
    pub fn pop(&mut self, now: Tick, time: f64) -> Option<Event> {
        if !self.is_draining {
            self.take_due(now, time);
        }
        let event = match (self.due.front(), self.fresh.front()) {
            (Some(due), Some(fresh)) if fresh.time < due.time => self.fresh.pop_front(),
            (Some(_), _) => self.due.pop_front(),
            (None, _) => self.fresh.pop_front(),
        };
        self.is_draining = event.is_some();
        self.len = self.len.saturating_sub(event.is_some().into());
        event
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &Event> {
        self.due
            .iter()
            .chain(&self.fresh)
            .chain(self.later.values().flatten())
    }

    pub fn retain(&mut self, keep: impl Fn(&Event) -> bool) {
        self.due.retain(&keep);
        self.fresh.retain(&keep);
        self.later.retain(|_, events| {
            events.retain(&keep);
            !events.is_empty()
        });
        self.len =
            self.due.len() + self.fresh.len() + self.later.values().map(Vec::len).sum::<usize>();
    }

    /// Moves this tick's events from `later` to `due`, in order.
    fn take_due(&mut self, now: Tick, time: f64) {
        let mut due = self.later.remove(&now).unwrap_or_default();
        due.sort_by(|a, b| a.time.total_cmp(&b.time));
        // An event from an earlier tick whose delay was rounded down has an exact time that is still
        // to come. It counts as due now, so that what this tick sets off does not overtake it.
        for event in &mut due {
            let queued_at = event.time - f64::from(event.wire.delay);
            if queued_at < time - 1e-6 {
                event.time = event.time.min(time);
            }
        }
        due.sort_by(|a, b| a.time.total_cmp(&b.time));
        let emptied = Vec::from(std::mem::replace(&mut self.due, due.into()));
        if emptied.capacity() > 0 && self.spare.len() < SPARE {
            self.spare.push(emptied);
        }
    }
}
