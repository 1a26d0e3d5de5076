//! A map as plugins see it before it runs.

use dotbsp_manifest::{Entity, Manifest, RolePlace};
use dotbsp_plugin::component::{PhysicalShape, Pose};
use dotbsp_plugin::map::{self, Map};

/// What a plugin inspects as the map is regenerated.
pub fn view(manifest: &Manifest) -> Map {
    let bulk = manifest
        .entities
        .iter()
        .map(|entity| crate::blueprint::physical_shape(manifest, entity));
    of_parts(&manifest.entities, bulk, &manifest.roles)
}

pub(crate) fn of_parts(
    entities: &[Entity],
    mut bulk: impl Iterator<Item = Option<PhysicalShape>>,
    roles: &[RolePlace],
) -> Map {
    let entities = entities.iter().map(|entity| map::Entity {
        class: entity.classname.clone(),
        name: entity.targetname.clone().unwrap_or_default(),
        component: entity.component.clone(),
        pose: Pose::new(entity.origin, entity.angles),
        keys: [&entity.defaults[..], &entity.keys].concat(),
        links: Vec::from_iter(entity.links.iter().map(|link| map::Link {
            output: link.output.clone(),
            target: link.target.clone(),
            input: if link.input.is_empty() {
                "Use".into()
            } else {
                link.input.clone()
            },
            param: link.param.clone(),
            delay: link.delay,
        })),
        bulk: bulk.next().flatten(),
    });
    let places = roles.iter().map(|place| map::RolePlace {
        role: place.role.clone(),
        entity: place.entity.map(|index| index as usize),
        origin: place.origin,
        bounds: place.bounds.map(|bounds| [bounds.0, bounds.1]),
        is_borrowed: place.borrowed,
    });
    Map {
        entities: entities.collect(),
        places: places.collect(),
    }
}
