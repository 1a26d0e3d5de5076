//! Entities that decide and pass on: relays, timers, cases, comparisons and switches.

mod auto;
mod branch;
mod case;
mod compare;
mod global;
mod relay;
mod timer;
