//! The one value that an entity shares with others, and those who watch it.

use super::send;
use crate::Sim;
use dotbsp_plugin::component::{EntityId, Roles, Value};

pub(crate) fn set_shared_value(sim: &mut Sim, id: EntityId, value: Value) {
    let known = sim
        .entity(id)
        .and_then(|entity| entity.logic.shared_value());
    if known != Some(&value) {
        sim.entities
            .edit(id, |entity| entity.logic.shared_value = Some(value));
        notify_watchers(sim, id);
    }
}

/// A watcher has one input for each entity that it watches. Watchers that have died are dropped.
pub(crate) fn watch(sim: &mut Sim, watcher: EntityId, watched: EntityId, input: &str) {
    let Some(entity) = sim.entity(watched) else {
        return;
    };
    let mut watchers = entity.logic.watchers.clone();
    watchers.retain(|&(other, _)| other != watcher && sim.entities.living(other).is_some());
    watchers.push((watcher, input.to_owned()));
    sim.entities
        .edit(watched, |entity| entity.logic.watchers = watchers);
}

/// Sends each watcher its input.
pub(crate) fn notify_watchers(sim: &mut Sim, id: EntityId) {
    let Some(entity) = sim.entity(id) else {
        return;
    };
    let roles = Roles {
        activator: Some(id),
        caller: Some(id),
    };
    for (watcher, input) in entity.logic.watchers.clone() {
        send(sim, watcher, &input, Value::None, 0.0, roles);
    }
}
