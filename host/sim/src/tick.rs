//! Time: what happens in a tick, and in which order.

use crate::{Sim, bodies, games, lifecycle, logic, replication, space, things};

/// Runs one tick. From inside a callable it does nothing.
pub fn advance(sim: &mut Sim) {
    unless_busy(sim, |sim| {
        logic::run_thinks(sim);
        bodies::move_and_touch(sim);
        things::run_flights(sim);
        games::tick(sim);
        space::run_movers(sim);
        space::report_departures(sim);
        logic::drain_queue(sim);
        lifecycle::free_killed(sim);
        bodies::free_stuck(sim);
        sim.clock.now.0 += 1;
    });
    if sim.clock.is_restart_due {
        restart_round(sim);
    }
    if !sim.clock.is_busy {
        replication::send_changes(sim);
    }
}

/// From inside a callable, it happens as the tick ends.
pub fn restart_round(sim: &mut Sim) {
    sim.clock.is_restart_due = true;
    unless_busy(sim, |sim| {
        sim.clock.is_restart_due = false;
        lifecycle::start_next_round(sim);
    });
}

pub(crate) fn start_first_round(sim: &mut Sim) {
    unless_busy(sim, lifecycle::start_first_round);
}

/// Does nothing while a tick runs, a round is being built, or a component or a callable is running.
fn unless_busy(sim: &mut Sim, work: impl FnOnce(&mut Sim)) {
    if sim.clock.is_busy || sim.deferred.depth() > 0 {
        return;
    }
    sim.clock.is_busy = true;
    work(sim);
    sim.clock.is_busy = false;
}
