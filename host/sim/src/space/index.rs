//! The index of the entities that take up room.

use super::tree::{Tree, Update};
use super::{report_departures, touch};
use crate::collide::{Aabb, Region, turn_of};
use crate::entities::slot;
use crate::{Entity, Sim};
use dotbsp_plugin::component::EntityId;
use glam::Vec3;

/// For an entity that has just been created, with the angles that the map gives it.
pub(crate) fn add_entity(sim: &mut Sim, id: EntityId, angles: Vec3) {
    sim.entities.edit(id, |entity| entity.space.angles = angles);
    index_entity(sim, id);
}

/// For an entity that is about to be freed. The volumes that it is in hear that it has left.
pub(crate) fn remove_entity(sim: &mut Sim, id: EntityId) {
    touch(sim, id, Vec::new());
    report_departures(sim);
    sim.space.moving.remove(&id);
    sim.space.barriers.remove(&id);
    sim.space.blocking.remove(&id);
    sim.space.ladders.retain(|(owner, _)| *owner != id);
    sim.space.occupied.remove(slot(id) as u32);
}

/// Works out an entity's bounds. It must be called whenever its pose has changed.
pub(crate) fn index_entity(sim: &mut Sim, id: EntityId) {
    renew(sim, id, Tree::place);
}

/// As [`index_entity`], for an entity that has moved with its parent.
pub(super) fn index_child(sim: &mut Sim, id: EntityId) {
    renew(sim, id, Tree::carry);
}

fn renew(sim: &mut Sim, id: EntityId, update: impl Fn(&mut Tree, u32, Aabb) -> Update) {
    let Some(entity) = sim.entities.get(id) else {
        return;
    };
    let Some(shape) = sim.blueprint.shape_of(entity) else {
        return;
    };
    let own = Aabb::from(shape.bounds);
    let turned = turn_of(&entity.pose).map_or(own, |turn| own.turned(&turn));
    let bounds = turned.moved(entity.pose.origin.into());
    sim.entities
        .edit(id, |entity| entity.space.bounds = Some(bounds));
    let update = update(&mut sim.space.occupied, slot(id) as u32, bounds);
    sim.effort.add(update.visited);
    if let Some(new_box) = update.new_box {
        sim.vicinities.forget_entities_near(new_box);
    }
}

/// The living entities whose bounds touch a region, oldest first.
pub(crate) fn entities_in<'a>(sim: &'a Sim, region: &Region) -> Vec<&'a Entity> {
    let is_inside = |entity: &&Entity| {
        !entity.is_dying
            && entity
                .space
                .bounds
                .is_some_and(|bounds| region.touches(&bounds))
    };
    let (mut found, mut visited) = (Vec::new(), 1);
    let list = &sim.vicinities.current.entities;
    sim.space.occupied.each_slot(region, list, |slot| {
        visited += 1;
        found.extend(sim.entities.in_slot(slot).filter(is_inside));
    });
    sim.effort.add(visited);
    found.sort_unstable_by_key(|entity| entity.id);
    found
}
