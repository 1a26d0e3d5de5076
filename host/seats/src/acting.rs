//! Which of a map's entities a client lets act on its own body.
//!
//! A wrong guess throws the player about, and a missing one only comes late. So an entity acts only
//! if all that decides what it does is known to the client.

use dotbsp_manifest::Entity;
use dotbsp_sim::Blueprint;
use dotbsp_sim::predict::Mirror;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The components that move whoever touches them, and keep no count or timer.
const MOVING: [&str; 7] = [
    "teleport_volume",
    "push_volume",
    "gravity_volume",
    "catapult_volume",
    "jump_pad_volume",
    "shift_volume",
    "conveyor",
];
/// The filters that read only what a client is told of its player.
const PLAIN_FILTERS: [&str; 4] = [
    "filter_activator_name",
    "filter_activator_class",
    "filter_activator_team",
    "filter_velocity",
];
const COMBINING_FILTER: &str = "filter_multi";

/// A client's mirror of a map. It has the built-in components alone.
pub fn mirror(blueprint: Arc<Blueprint>) -> Mirror {
    let acting = acting(&blueprint.entities);
    Mirror::new(blueprint, dotbsp_world::components(), acting)
}

fn acting(entities: &[Entity]) -> Vec<bool> {
    let is_plain = |entity: &Entity| PLAIN_FILTERS.contains(&entity.component.as_str());
    let not_plain = names(entities, |entity| !is_plain(entity));
    let is_known_filter = |entity: &Entity| {
        let is_combining = entity.component == COMBINING_FILTER;
        is_plain(entity) || (is_combining && !names_one_of(entity, &not_plain))
    };
    let unknown = names(entities, |entity| !is_known_filter(entity));
    let acts = |entity: &Entity| {
        let moves = MOVING.contains(&entity.component.as_str());
        is_known_filter(entity) || (moves && !names_one_of(entity, &unknown))
    };
    entities.iter().map(acts).collect()
}

/// In lower case.
fn names(entities: &[Entity], is_meant: impl Fn(&Entity) -> bool) -> BTreeSet<String> {
    let meant = entities.iter().filter(|entity| is_meant(entity));
    let names = meant.filter_map(|entity| entity.targetname.as_deref());
    names.map(str::to_lowercase).collect()
}

/// Whether one of the keys by which an entity names its filters holds one of these names.
fn names_one_of(entity: &Entity, names: &BTreeSet<String>) -> bool {
    entity.keys.iter().any(|(key, value)| {
        key.to_lowercase().starts_with("filter") && names.contains(&value.to_lowercase())
    })
}
