//! One entity as it now stands, for a designer who has picked it.

use dotbsp_plugin::component::{EntityId, World as _};
use dotbsp_sim::World;
use serde::Serialize;

#[derive(PartialEq, Serialize)]
pub(crate) struct Inspection {
    id: EntityId,
    class: String,
    name: String,
    keys: Vec<(String, String)>,
    /// Output, target, input, parameter and delay.
    links: Vec<(String, String, String, String, f32)>,
    state: Vec<(String, String)>,
}

impl Inspection {
    /// It holds no other player's secret.
    pub fn of(world: &World, id: EntityId, viewer: EntityId) -> Option<Self> {
        let entity = world.entity(id)?;
        let common = [
            ("enabled", entity.enabled.to_string()),
            ("at", entity.pose.origin.round().to_string()),
        ];
        let bulky = [
            ("visible", entity.is_visible.to_string()),
            ("solid", entity.is_solid().to_string()),
        ];
        let bulky = bulky.into_iter().filter(|_| entity.source.is_some());
        let facts = entity.facts();
        let own = facts.iter().map(|(name, value)| (&**name, value));
        let published = world
            .facts(Some(id))
            .filter(|(_, fact)| !fact.is_secret || id == viewer)
            .map(|(name, fact)| (name, &fact.value));
        let facts = own
            .chain(published)
            .map(|(name, value)| (name.to_owned(), world.describe(value)));
        let common = common.into_iter().chain(bulky);
        let state = facts.chain(common.map(|(name, value)| (name.to_owned(), value)));
        let received = entity
            .received
            .iter()
            .map(|(input, count)| (format!("{input} received"), count.to_string()));
        let links = world.links(id).into_iter();
        let state = state.chain(received).collect();
        Some(Self {
            id,
            class: entity.class.clone(),
            name: entity.name.clone(),
            keys: world.keys(id).to_vec(),
            links: links
                .map(|link| (link.output, link.target, link.input, link.param, link.delay))
                .collect(),
            state,
        })
    }
}
