//! Finding entities by what a designer types.

use dotbsp_plugin::component::{EntityId, Space, World};
use dotbsp_plugin::map::Map;
use std::collections::BTreeSet;

/// The entities that a link with this target would reach come first. Then come those that have the
/// text in their name now, their name in the map, their class or their player's name. Apart from
/// them are the map's entities that match and do not exist, such as a template's.
pub(crate) fn find(
    world: &dotbsp_world::World,
    map: &Map,
    asker: EntityId,
    text: &str,
) -> (Vec<EntityId>, Vec<usize>) {
    let wanted = text.to_lowercase();
    let wanted = wanted.trim_end_matches('*');
    let holds = |name: &str| !wanted.is_empty() && name.to_lowercase().contains(wanted);
    let matches = |number: usize| {
        let entity = map.entities.get(number);
        entity.is_some_and(|it| holds(&it.name) || holds(&it.class))
    };
    let mut found = <dyn World>::receivers(world, asker, text);
    let reached = BTreeSet::from_iter(found.iter().copied());
    let mut present = BTreeSet::new();
    for entity in world.entities() {
        let (id, number) = (entity.id, world.number(entity.id));
        present.extend(number);
        let is_the_player = world.body(id).is_some() && holds(&world.player_name(id));
        let is_found = holds(&entity.name) || holds(&entity.class) || number.is_some_and(matches);
        if (is_found || is_the_player) && !reached.contains(&id) {
            found.push(id);
        }
    }
    let absent = (0..map.entities.len()).filter(|it| !present.contains(it) && matches(*it));
    (found, absent.collect())
}
