//! Facts: the state that plugins publish, for clients, routes and golden traces.

use crate::display::Viewer;
use crate::{Sim, bodies};
use dotbsp_plugin::component::{Audience, EntityId, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// By subject, which is `None` for the game, and then by name. Forks and replication share it
/// until a fact changes.
pub(crate) type Facts = Arc<BTreeMap<Option<EntityId>, BTreeMap<String, Published>>>;

/// State that a plugin has published.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub value: Value,
    /// It is not meant for every client: only for its own player, or for the audience that it was given.
    pub is_secret: bool,
}

/// A fact, with the audience that it was given.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "SavedFact", into = "SavedFact")]
pub(crate) struct Published {
    pub fact: Fact,
    pub audience: Option<Audience>,
}

#[derive(Serialize, Deserialize)]
struct SavedFact {
    value: Value,
    is_secret: bool,
    #[serde(default)]
    audience: Option<Audience>,
}

impl Published {
    pub fn public(value: Value) -> Self {
        Self::new(value, false, None)
    }

    pub fn secret(value: Value) -> Self {
        Self::new(value, true, None)
    }

    pub fn addressed(value: Value, audience: Audience) -> Self {
        match audience {
            Audience::All => Self::public(value),
            audience => Self::new(value, true, Some(audience)),
        }
    }

    pub fn is_for(&self, subject: Option<EntityId>, viewer: &Viewer) -> bool {
        match &self.audience {
            Some(audience) => viewer.is_in(audience),
            None => !self.fact.is_secret || subject == viewer.player,
        }
    }

    fn new(value: Value, is_secret: bool, audience: Option<Audience>) -> Self {
        let fact = Fact { value, is_secret };
        Self { fact, audience }
    }
}

impl From<SavedFact> for Published {
    fn from(saved: SavedFact) -> Self {
        Self::new(saved.value, saved.is_secret, saved.audience)
    }
}

impl From<Published> for SavedFact {
    fn from(Published { fact, audience }: Published) -> Self {
        Self {
            value: fact.value,
            is_secret: fact.is_secret,
            audience,
        }
    }
}

/// What plugins have published of an entity, or with `None` of the game.
pub fn facts(sim: &Sim, subject: Option<EntityId>) -> impl Iterator<Item = (&str, &Fact)> {
    let facts = all_facts(sim).get(&subject).into_iter().flatten();
    facts.map(|(name, published)| (name.as_str(), &published.fact))
}

/// Whether a fact is sent to this player's client.
pub fn is_fact_for(sim: &Sim, subject: Option<EntityId>, name: &str, player: EntityId) -> bool {
    let viewer = Viewer::of(sim, Some(player));
    published(sim, subject, name).is_some_and(|it| it.is_for(subject, &viewer))
}

/// A value as text, in which an entity is its label, and a player with no name is `player 1` and so on.
pub fn describe(sim: &Sim, value: &Value) -> String {
    let Value::Entity(id) = value else {
        return value.to_string();
    };
    let Some(entity) = sim.entity(*id) else {
        return String::new();
    };
    if let Some(name) = bodies::given_name(sim, *id) {
        return name.to_owned();
    }
    match sim.bodies.players().iter().position(|player| player == id) {
        Some(at) if entity.name.is_empty() => format!("player {}", at + 1),
        _ => entity.label().to_owned(),
    }
}

pub(crate) fn all_facts(sim: &Sim) -> &Facts {
    &sim.games.state.facts
}

pub(crate) fn fact<'a>(sim: &'a Sim, subject: Option<EntityId>, name: &str) -> Option<&'a Fact> {
    Some(&published(sim, subject, name)?.fact)
}

fn published<'a>(sim: &'a Sim, subject: Option<EntityId>, name: &str) -> Option<&'a Published> {
    all_facts(sim).get(&subject)?.get(name)
}

/// A value of [`Value::None`] withdraws the fact.
pub(crate) fn set_fact(sim: &mut Sim, subject: Option<EntityId>, name: &str, new: Published) {
    if subject.is_some_and(|id| sim.entity(id).is_none()) {
        return;
    }
    let new = if new.fact.value == Value::None {
        None
    } else {
        Some(new)
    };
    // Writing would copy the shared facts, so it is done only for a real change.
    if published(sim, subject, name) == new.as_ref() {
        return;
    }
    let facts = Arc::make_mut(&mut sim.games.state.facts)
        .entry(subject)
        .or_default();
    match new {
        Some(new) => facts.insert(name.to_owned(), new),
        None => facts.remove(name),
    };
    // A barrier may now be a wall around them.
    if name == "side" && sim.space.has_barriers() {
        sim.space.note_solid_change();
    }
}

/// For an entity that is about to be freed.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    let facts = &mut sim.games.state.facts;
    if facts.contains_key(&Some(id)) {
        Arc::make_mut(facts).remove(&Some(id));
    }
}
