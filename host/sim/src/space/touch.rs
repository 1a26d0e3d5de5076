//! Who is in which volume. Contact is tested against the real hulls, along the whole move.

use super::hierarchy::family;
use super::{entities_in, pieces};
use crate::collide::{Aabb, Region};
use crate::deferred::{self, Work};
use crate::{Entity, Sim, bodies, logic};
use dotbsp_plugin::component::{Contact, EntityId, Hook, Roles, Solidity};
use glam::DVec3;

/// The volumes that a box is in after a move, or has passed through on the way. Oldest first.
pub fn volumes_touched(sim: &Sim, hull: &Aabb, moved: DVec3) -> Vec<EntityId> {
    entities_in(sim, &Region::Box(hull.swept(-moved)))
        .into_iter()
        .filter(|volume| volume.is_volume() && is_touched(sim, volume, hull, moved))
        .map(|volume| volume.id)
        .collect()
}

/// An entity that becomes a volume then looks for who is in it.
pub(crate) fn set_solidity(sim: &mut Sim, id: EntityId, solidity: Solidity) {
    let Some(entity) = sim.entities.get_mut(id) else {
        return;
    };
    let has_changed = entity.solidity != solidity;
    entity.solidity = solidity;
    if has_changed && entity.is_volume() {
        deferred::add(sim, Work::FindOccupants(id));
    }
    sim.space.has_volumes_for_all |= solidity == Solidity::VolumeForAll;
    sim.space.note_solid_change();
}

/// Notes the volumes that an entity is now in, and calls their components. Those that it has left
/// wait for [`report_departures`].
pub(crate) fn touch(sim: &mut Sim, toucher: EntityId, mut volumes: Vec<EntityId>) {
    let Some(entity) = sim.entity(toucher) else {
        return;
    };
    if volumes.is_empty() && entity.space.touching.is_empty() {
        return;
    }
    // A parent and its child never touch each other.
    volumes.retain(|&volume| {
        let is_no_child = |volume: &Entity| volume.parent != Some(toucher);
        entity.parent != Some(volume) && sim.entity(volume).is_some_and(is_no_child)
    });
    let former = entity.space.touching.clone();
    for &volume in &former {
        if !volumes.contains(&volume) {
            sim.space.leaving.push((volume, toucher));
        }
    }
    sim.entities
        .edit(toucher, |entity| entity.space.touching.clone_from(&volumes));
    for volume in volumes {
        if !former.contains(&volume) {
            call_touched(sim, volume, toucher, Contact::Began);
        }
        call_touched(sim, volume, toucher, Contact::Held);
    }
}

/// Notes the volumes that an entity is in, and calls none of them.
pub(crate) fn set_touching(sim: &mut Sim, toucher: EntityId, volumes: Vec<EntityId>) {
    sim.entities
        .edit(toucher, |entity| entity.space.touching = volumes);
}

/// Calls each volume that something has left since the last time.
pub(crate) fn report_departures(sim: &mut Sim) {
    for (volume, toucher) in std::mem::take(&mut sim.space.leaving) {
        call_touched(sim, volume, toucher, Contact::Ended);
    }
}

/// For a volume that has just been switched on.
pub(crate) fn find_occupants(sim: &mut Sim, id: EntityId) {
    let Some(volume) = sim.entities.living(id).filter(|volume| volume.is_volume()) else {
        return;
    };
    let mut candidates = Vec::from_iter(bodies::living_hulls(sim));
    if volume.solidity == Solidity::VolumeForAll
        && let Some(bounds) = volume.space.bounds
    {
        let near = entities_in(sim, &Region::Box(bounds)).into_iter();
        let loose = near.filter(|entity| entity.is_loose);
        candidates.extend(loose.filter_map(|entity| Some((entity.id, entity.space.bounds?))));
    }
    candidates.retain(|(candidate, hull)| {
        let is_new = sim
            .entity(*candidate)
            .is_some_and(|entity| !entity.is_touching(id));
        is_new && is_touched(sim, volume, hull, DVec3::ZERO)
    });
    for (occupant, _) in candidates {
        sim.entities
            .edit(occupant, |entity| entity.space.touching.push(id));
        call_touched(sim, id, occupant, Contact::Began);
        call_touched(sim, id, occupant, Contact::Held);
    }
}

/// Ends every contact with a volume.
pub(crate) fn end_contacts(sim: &mut Sim, volume: EntityId) {
    let occupants = sim
        .entities()
        .into_iter()
        .filter(|entity| entity.is_touching(volume));
    for occupant in Vec::from_iter(occupants.map(|entity| entity.id)) {
        sim.entities.edit(occupant, |entity| {
            entity.space.touching.retain(|&other| other != volume)
        });
        call_touched(sim, volume, occupant, Contact::Ended);
    }
}

/// Calls the `touched` hook of a volume, a solid or a ladder.
pub(crate) fn call_touched(sim: &mut Sim, touched: EntityId, toucher: EntityId, contact: Contact) {
    if sim.entities.living(touched).is_some() {
        let roles = Roles {
            activator: Some(toucher),
            caller: Some(toucher),
        };
        logic::call_hook(sim, touched, roles, Hook::Touched(contact));
    }
}

/// A mover and its solid children touch the volumes that notice more than players.
pub(super) fn touch_as_mover(sim: &mut Sim, mover: EntityId) {
    if !sim.space.has_volumes_for_all {
        return;
    }
    let solids = family(sim, mover)
        .filter(|member| member.is_solid())
        .filter_map(|member| Some((member.id, member.space.bounds?)));
    for (id, bounds) in Vec::from_iter(solids) {
        let mut volumes = volumes_touched(sim, &bounds, DVec3::ZERO);
        let is_for_all = |volume: &Entity| volume.solidity == Solidity::VolumeForAll;
        volumes.retain(|&volume| sim.entity(volume).is_some_and(is_for_all));
        touch(sim, id, volumes);
    }
}

/// A box that began inside and has left does not touch.
fn is_touched(sim: &Sim, volume: &Entity, hull: &Aabb, moved: DVec3) -> bool {
    let start = hull.moved(-moved);
    pieces(&sim.blueprint, volume, hull.swept(-moved))
        .any(|piece| piece.overlaps(hull) || piece.is_crossed(&start, moved))
}
