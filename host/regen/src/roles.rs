//! Where each of a game's roles is found in the map.

use crate::map::Map;
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{Entity, GENERIC_SPAWN, RolePlace, Treatment};
use dotbsp_rules::Selector;
use dotbsp_rules::game::{Need, Role};
use glam::Vec3;

pub(crate) fn place(map: &Map, entities: &[Entity], wanted: &[Role]) -> Vec<RolePlace> {
    let claimed = entities
        .iter()
        .filter_map(|entity| Some(at_entity(map, entity, entity.role.as_ref()?)));
    let boxes = map
        .rules
        .role_rows()
        .filter_map(|rule| match rule.row.selector {
            Selector::Box(bounds) => Some(in_box(bounds, &rule.row.role)),
            Selector::Entities(_) => None,
        });
    let mut places: Vec<RolePlace> = claimed.chain(boxes).collect();

    // A team with no spawn uses the generic ones, or failing those every other team's.
    let mut spare: Vec<&Entity> = entities
        .iter()
        .filter(|entity| entity.role.as_deref() == Some(GENERIC_SPAWN))
        .collect();
    if spare.is_empty() {
        spare.extend(
            entities
                .iter()
                .filter(|entity| entity.treatment == Treatment::Spawn),
        );
    }
    for role in wanted.iter().filter(|role| role.need == Need::Spawn) {
        if places.iter().all(|place| place.role != role.name) {
            places.extend(spare.iter().map(|entity| RolePlace {
                borrowed: true,
                ..at_entity(map, entity, &role.name)
            }));
        }
    }
    places
}

pub(crate) fn at_entity(map: &Map, entity: &Entity, role: &str) -> RolePlace {
    RolePlace {
        role: role.to_owned(),
        entity: Some(entity.index),
        origin: entity.origin,
        angles: entity.angles,
        bounds: map.entities[entity.index as usize].bounds(map.bsp),
        borrowed: false,
        inferred: None,
    }
}

pub(crate) fn in_box(bounds: Bounds, role: &str) -> RolePlace {
    RolePlace {
        role: role.to_owned(),
        entity: None,
        origin: bounds.centre().with_z(bounds.0.z),
        angles: Vec3::ZERO,
        bounds: Some(bounds),
        borrowed: false,
        inferred: None,
    }
}
