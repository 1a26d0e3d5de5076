//! The budgets that stop a runaway map, which in the original hangs the server.
//! What passes one is dropped and reported with the entities involved; the rest runs on.

use crate::World;
use dotbsp_plugin::component::{EntityId, World as _};
use std::collections::{BTreeMap, BTreeSet};

/// How many events one event may set off within its own tick, directly or not.
pub const CHAIN: u32 = 10_000;
/// How many events all chains together may set off within one tick.
pub const TICK: u32 = 1_000_000;
/// How many more deliveries a tick may have than events, through names that many entities share.
pub const FAN_OUT: usize = 1_000_000;
/// How many filters one test may ask.
pub const FILTERS: u32 = 10_000;
/// How many events may wait.
pub const PENDING: usize = 250_000;
/// How many entities there may be beyond the map's own.
pub const ENTITIES: usize = 8192;
/// How many links one entity may have, as `AddOutput` never replaces one.
pub const LINKS: usize = 10_000;
/// How deep components may call each other: filters of filters, makers that make makers.
pub const NESTING: usize = 32;

/// The senders of a chain's last events are the ones in its cycle.
const WATCHED: u32 = 1000;
const NAMES_SHOWN: usize = 12;
/// Ticks can go on for ever, so the list of what was not done has a budget too.
pub(crate) const UNHANDLED: usize = 10_000;

/// Counts what each event of this tick sets off within the tick.
#[derive(Default)]
pub(crate) struct Chains {
    /// The chain of the event being delivered.
    pub current: Option<u32>,
    lengths: Vec<u32>,
    total: u32,
    fan_out: usize,
    /// The senders whose events were dropped for want of fan-out.
    flooders: BTreeSet<EntityId>,
    /// How many filters the test under way has asked.
    pub filters_asked: Option<u32>,
    suspects: BTreeMap<u32, BTreeSet<EntityId>>,
}

impl Chains {
    pub fn begin(&mut self) -> u32 {
        self.lengths.push(0);
        self.lengths.len() as u32 - 1
    }

    /// Whether an event may go to so many receivers. One that has only one always may.
    pub fn spend(&mut self, receivers: usize, sender: Option<EntityId>) -> bool {
        self.fan_out += receivers.saturating_sub(1);
        let may = receivers <= 1 || self.fan_out <= FAN_OUT;
        self.flooders.extend(sender.filter(|_| !may));
        may
    }

    /// Whether the current chain may have one more event in this tick.
    pub fn extend(&mut self, sender: Option<EntityId>) -> bool {
        let Some(chain) = self.current else {
            return true;
        };
        let length = &mut self.lengths[chain as usize];
        // Once the tick's budget is spent, every chain that goes on is cut.
        *length = if self.total >= TICK {
            CHAIN + 1
        } else {
            *length + 1
        };
        if *length > CHAIN - WATCHED {
            self.suspects.entry(chain).or_default().extend(sender);
        }
        self.total += u32::from(*length <= CHAIN);
        *length <= CHAIN
    }
}

impl World {
    /// Reports the chains that were cut, and starts counting afresh.
    pub(crate) fn close_chains(&mut self) {
        for (chain, senders) in std::mem::take(&mut self.chains.suspects) {
            if self.chains.lengths[chain as usize] > CHAIN {
                let why = format!(
                    "one event may set off {CHAIN} more in its tick, and a tick may have {TICK}"
                );
                self.refuse(
                    &format!("zero-delay cycle through {}", self.labels(senders)),
                    &why,
                );
            }
        }
        if std::mem::take(&mut self.chains.fan_out) > FAN_OUT {
            let flooders = std::mem::take(&mut self.chains.flooders);
            self.refuse(
                &format!("runaway broadcast from {}", self.labels(flooders)),
                &format!("shared names may add {FAN_OUT} deliveries to a tick"),
            );
        }
        self.chains.lengths.clear();
        (self.chains.current, self.chains.total) = (None, 0);
    }

    /// Drops the events of the busiest senders until the queue is half full.
    pub(crate) fn thin_queue(&mut self) {
        let mut counts = BTreeMap::<Option<EntityId>, usize>::new();
        self.state
            .queue
            .iter()
            .for_each(|event| *counts.entry(event.roles.caller).or_default() += 1);
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

        let mut left = self.state.queue.len();
        let busiest = ranked.into_iter().map_while(|(sender, count)| {
            let is_needed = left > PENDING / 2;
            left = left.saturating_sub(count);
            is_needed.then_some(sender)
        });
        let busiest: BTreeSet<_> = busiest.collect();
        self.state
            .queue
            .retain(|event| !busiest.contains(&event.roles.caller));
        self.refuse(
            &format!(
                "runaway events from {}",
                self.labels(busiest.into_iter().flatten())
            ),
            &format!("{PENDING} events may wait"),
        );
    }

    pub(crate) fn label(&self, id: EntityId) -> &str {
        self.entity(id)
            .map_or("a removed entity", |entity| entity.label())
    }

    fn labels(&self, ids: impl IntoIterator<Item = EntityId>) -> String {
        let labels: BTreeSet<&str> = ids.into_iter().map(|id| self.label(id)).collect();
        let more = (labels.len() > NAMES_SHOWN).then_some("...");
        labels
            .into_iter()
            .take(NAMES_SHOWN)
            .chain(more)
            .collect::<Vec<_>>()
            .join(", ")
    }
}
