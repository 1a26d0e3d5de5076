//! Checksums that tell one map from another, so that a snapshot is restored only into its own.
//! Saves hold them, so what goes into each can never change. Anything more needs one of its own.

use crate::Blueprint;
use crc32fast::Hasher;
use glam::Vec3;
use serde::Serialize;

/// Covers the entities, the collision that never moves, and the game's settings.
pub(super) fn of_map(blueprint: &Blueprint) -> u32 {
    let mut hasher = Hasher::new();
    for (at, entity) in blueprint.entities.iter().enumerate() {
        let links = Vec::from_iter(entity.links.iter().map(|link| {
            (
                &link.output,
                &link.target,
                &link.input,
                &link.param,
                link.delay,
                link.times,
            )
        }));
        let shape = blueprint.bulk.get(at).and_then(Option::as_ref);
        let bounds = shape.map(|shape| shape.bounds);
        add(
            &mut hasher,
            &(&entity.keys, links, &entity.component, bounds),
        );
    }
    let pieces = blueprint.scenery.pieces();
    let world: Vec<[Vec3; 2]> = pieces.map(|piece| piece.bounds.into()).collect();
    add(
        &mut hasher,
        &(world, &blueprint.allow_cvars, &blueprint.kept_classes),
    );
    hasher.finalize()
}

/// Covers the places that have a role, which bodies and games refer to by number.
pub(super) fn of_roles(blueprint: &Blueprint) -> u32 {
    let mut hasher = Hasher::new();
    for place in &blueprint.roles {
        let bounds = place.bounds.map(|bounds| [bounds.0, bounds.1]);
        add(
            &mut hasher,
            &(
                &place.role,
                place.entity,
                place.origin,
                place.angles,
                bounds,
            ),
        );
    }
    hasher.finalize()
}

/// Covers the list of models, which entities refer to by number.
pub(super) fn of_models(blueprint: &Blueprint) -> u32 {
    let mut hasher = Hasher::new();
    for model in &blueprint.models {
        add(&mut hasher, &model.path);
    }
    hasher.finalize()
}

fn add(hasher: &mut Hasher, value: &impl Serialize) {
    hasher.update(&postcard::to_allocvec(value).expect("a map is plain data"));
}
