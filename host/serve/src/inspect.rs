//! One entity as it now stands, for a designer who has picked it.

use crate::links::{self, Output, Sender};
use dotbsp_plugin::component::{EntityId, Space, World as _};
use dotbsp_sim::Entity;
use dotbsp_world::World;
use serde::Serialize;

#[derive(PartialEq, Serialize)]
pub(crate) struct Inspection {
    id: EntityId,
    class: String,
    name: String,
    keys: Vec<(String, String)>,
    outputs: Vec<Output>,
    senders: Vec<Sender>,
    state: Vec<(String, String)>,
}

impl Inspection {
    /// `None` if the entity has gone.
    pub fn of(world: &World, id: EntityId, viewer: EntityId, senders: &[Sender]) -> Option<Self> {
        let entity = world.entity(id)?;
        Some(Self {
            id,
            class: entity.class.clone(),
            name: entity.name.clone(),
            keys: world.keys(id).to_vec(),
            outputs: links::outputs(world, id),
            senders: senders.to_vec(),
            state: state(world, entity, viewer),
        })
    }
}

/// Names and values to show. They hold no fact that the viewer may not know.
fn state(world: &World, entity: &Entity, viewer: EntityId) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    let mut add = |name: &str, value: String| rows.push((name.to_owned(), value));
    for (name, value) in entity.facts() {
        add(&name, world.describe(&value));
    }
    for (name, fact) in world.facts(Some(entity.id)) {
        if world.is_fact_for(Some(entity.id), name, viewer) {
            add(name, world.describe(&fact.value));
        }
    }
    add("enabled", entity.enabled.to_string());
    add("at", entity.pose.origin.round().to_string());
    if world.body(entity.id).is_none() {
        add("visible", entity.is_visible.to_string());
        add("solid", entity.is_solid().to_string());
    }
    for (input, count) in entity.received.iter() {
        add(&format!("{input} received"), count.to_string());
    }
    rows
}
