//! Links resolved for the inspector, so that the page needs no rule of its own.

use dotbsp_keys::{Target, name_matches};
use dotbsp_plugin::component::{EntityId, World};
use dotbsp_plugin::map::{Entity, Map};
use serde::Serialize;

/// One of an entity's links as it now stands.
#[derive(PartialEq, Serialize)]
pub(crate) struct Output {
    output: String,
    target: String,
    input: String,
    param: String,
    delay: f32,
    /// The first entity that it would reach now.
    receiver: Option<EntityId>,
}

/// A link of the manifest: its entity's index, and its place among that entity's links.
pub(crate) type Sender = (usize, usize);

pub(crate) fn outputs(world: &dyn World, id: EntityId) -> Vec<Output> {
    let outputs = world.links(id).into_iter().map(|link| Output {
        receiver: world.receivers(id, &link.target).first().copied(),
        output: link.output,
        target: link.target,
        input: link.input,
        param: link.param,
        delay: link.delay,
    });
    outputs.collect()
}

/// The links that reach an entity as the map starts, whether or not their senders exist now.
pub(crate) fn senders(world: &dyn World, map: &Map, id: EntityId) -> Vec<Sender> {
    let Some(receiver) = world.number(id) else {
        return Vec::new();
    };
    let index = map.link_index();
    let mut senders = Vec::new();
    for (sender, entity) in map.entities.iter().enumerate() {
        for (place, link) in entity.links.iter().enumerate() {
            if may_reach(&map.entities[receiver], &link.target)
                && index.receivers(sender, link).contains(&receiver)
            {
                senders.push((sender, place));
            }
        }
    }
    senders
}

/// A quick test that spares most links the list of all that they reach.
fn may_reach(entity: &Entity, target: &str) -> bool {
    matches!(Target::of(target), Target::Caller | Target::Itself)
        || name_matches(target, &entity.name)
        || name_matches(target, &entity.class)
}
