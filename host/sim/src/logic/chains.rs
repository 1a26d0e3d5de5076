//! Holding the queue to its [budgets](crate::budget).

use crate::Sim;
use crate::budget::{CHAIN, FAN_OUT, PENDING, TICK};
use dotbsp_plugin::component::EntityId;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Senders are noted for a chain's last events only: those are the ones in its cycle.
const LAST_EVENTS: u32 = 1000;

/// A chain is an event, and all that it sets off within its own tick.
#[derive(Default)]
pub(super) struct Chains {
    /// The chain of the event being delivered.
    pub current: Option<u32>,
    /// How many filters the test under way has asked.
    pub filters_asked: Option<u32>,
    lengths: Vec<u32>,
    /// Of all this tick's chains.
    total_length: u32,
    /// For each chain that is near its limit, the senders of its last events.
    last_senders: BTreeMap<u32, BTreeSet<EntityId>>,
    /// How many deliveries this tick has had beyond one for each event.
    fan_out: usize,
    /// The senders whose events were dropped for having too many receivers.
    broadcasters: BTreeSet<EntityId>,
}

impl Chains {
    pub fn begin(&mut self) -> u32 {
        self.lengths.push(0);
        self.lengths.len() as u32 - 1
    }

    /// Counts an event's receivers. Returns false if it must be dropped, which one with a single
    /// receiver never is.
    pub fn count_receivers(&mut self, receivers: usize, sender: Option<EntityId>) -> bool {
        self.fan_out += receivers.saturating_sub(1);
        if receivers <= 1 || self.fan_out <= FAN_OUT {
            return true;
        }
        self.broadcasters.extend(sender);
        false
    }

    /// Counts one more event in a chain. Returns false if it must be dropped.
    pub fn count_event(&mut self, chain: u32, sender: Option<EntityId>) -> bool {
        let length = &mut self.lengths[chain as usize];
        // Once the tick's budget is spent, every chain that goes on is cut.
        if self.total_length >= TICK {
            *length = CHAIN + 1;
        } else {
            *length += 1;
        }
        if *length > CHAIN - LAST_EVENTS {
            self.last_senders.entry(chain).or_default().extend(sender);
        }
        if *length > CHAIN {
            return false;
        }
        self.total_length += 1;
        true
    }
}

/// Reports what was dropped in this tick, and starts counting afresh.
pub(super) fn close(sim: &mut Sim) {
    let chains = &mut sim.logic.chains;
    for (chain, senders) in std::mem::take(&mut chains.last_senders) {
        if chains.lengths[chain as usize] > CHAIN {
            sim.unhandled.add(
                &format!("zero-delay cycle through {}", sim.entities.labels(senders)),
                &format!(
                    "one event may set off {CHAIN} more in its tick, and a tick may have {TICK}"
                ),
            );
        }
    }
    if chains.fan_out > FAN_OUT {
        let senders = std::mem::take(&mut chains.broadcasters);
        sim.unhandled.add(
            &format!("runaway broadcast from {}", sim.entities.labels(senders)),
            &format!("shared names may add {FAN_OUT} deliveries to a tick"),
        );
    }
    chains.lengths.clear();
    chains.current = None;
    chains.total_length = 0;
    chains.fan_out = 0;
}

/// Drops the events of the busiest senders until the queue is half full.
pub(super) fn thin_queue(sim: &mut Sim) {
    let queue = &mut sim.logic.queue;
    let mut counts = BTreeMap::<Option<EntityId>, usize>::new();
    for event in queue.iter() {
        *counts.entry(event.roles.caller).or_default() += 1;
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, count)| Reverse(count));

    let mut left = queue.len();
    let mut busiest = BTreeSet::new();
    for (sender, count) in ranked {
        if left <= PENDING / 2 {
            break;
        }
        left = left.saturating_sub(count);
        busiest.insert(sender);
    }
    queue.retain(|event| !busiest.contains(&event.roles.caller));
    let senders = sim.entities.labels(busiest.into_iter().flatten());
    sim.unhandled.add(
        &format!("runaway events from {senders}"),
        &format!("{PENDING} events may wait"),
    );
}
