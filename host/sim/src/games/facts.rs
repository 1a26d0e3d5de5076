//! Facts: the state that plugins publish, for clients, routes and golden traces.

use crate::Sim;
use dotbsp_plugin::component::{EntityId, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// By subject, which is `None` for the game, and then by name. Forks and replication share it
/// until a fact changes.
pub(crate) type Facts = Arc<BTreeMap<Option<EntityId>, BTreeMap<String, Fact>>>;

/// State that a plugin has published.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub value: Value,
    /// It is meant for its own player alone.
    pub is_secret: bool,
}

/// What plugins have published of an entity, or with `None` of the game.
pub fn facts(sim: &Sim, subject: Option<EntityId>) -> impl Iterator<Item = (&str, &Fact)> {
    let facts = all_facts(sim).get(&subject).into_iter().flatten();
    facts.map(|(name, fact)| (name.as_str(), fact))
}

/// A value as text, in which an entity is its label, and a player with no name is `player 1` and so on.
pub fn describe(sim: &Sim, value: &Value) -> String {
    let Value::Entity(id) = value else {
        return value.to_string();
    };
    let Some(entity) = sim.entity(*id) else {
        return String::new();
    };
    match sim.bodies.players().iter().position(|player| player == id) {
        Some(at) if entity.name.is_empty() => format!("player {}", at + 1),
        _ => entity.label().to_owned(),
    }
}

pub(crate) fn all_facts(sim: &Sim) -> &Facts {
    &sim.games.state.facts
}

pub(crate) fn fact<'a>(sim: &'a Sim, subject: Option<EntityId>, name: &str) -> Option<&'a Fact> {
    all_facts(sim).get(&subject)?.get(name)
}

/// A value of [`Value::None`] withdraws the fact.
pub(crate) fn set_fact(sim: &mut Sim, subject: Option<EntityId>, name: &str, new: Fact) {
    if subject.is_some_and(|id| sim.entity(id).is_none()) {
        return;
    }
    let new = if new.value == Value::None {
        None
    } else {
        Some(new)
    };
    // Writing would copy the shared facts, so it is done only for a real change.
    if fact(sim, subject, name) == new.as_ref() {
        return;
    }
    let facts = Arc::make_mut(&mut sim.games.state.facts)
        .entry(subject)
        .or_default();
    match new {
        Some(new) => facts.insert(name.to_owned(), new),
        None => facts.remove(name),
    };
}

/// For an entity that is about to be freed.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    let facts = &mut sim.games.state.facts;
    if facts.contains_key(&Some(id)) {
        Arc::make_mut(facts).remove(&Some(id));
    }
}
