//! Thinking: a component's one timer.

use super::call_hook;
use crate::Sim;
use dotbsp_plugin::component::{EntityId, Hook, Roles};

/// Sets when an entity next thinks. `None` stops it.
pub(crate) fn think_in(sim: &mut Sim, id: EntityId, seconds: Option<f32>) {
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    let next = seconds.map(|seconds| sim.clock.settings.think(sim.clock.now, seconds));
    if next == entity.logic.next_think {
        return;
    }
    entity.logic.next_think = next;
    if let Some(tick) = next {
        sim.logic.thinks.entry(tick).or_default().push(id);
    }
}

/// The entities that are due think, oldest first.
pub(crate) fn run_thinks(sim: &mut Sim) {
    let now = sim.clock.now;
    let mut due = sim.logic.thinks.remove(&now).unwrap_or_default();
    due.sort_unstable();
    for id in due {
        if let Some(entity) = sim.entities.get_mut(id)
            && !entity.is_dying
            && entity.logic.next_think == Some(now)
        {
            entity.logic.next_think = None;
            call_hook(sim, id, Roles::default(), Hook::Think);
        }
    }
}
