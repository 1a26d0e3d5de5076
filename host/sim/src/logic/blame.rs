//! Who set off a trap. An activator is lost wherever a timer or a mover fires on its own account, so
//! each entity also remembers the player behind the last input or damage that reached it.

use crate::Sim;
use dotbsp_plugin::component::{EntityId, Roles};

/// The player behind what an entity does: itself, or the one that it or its nearest ancestor remembers.
pub(crate) fn instigator_of(sim: &Sim, id: EntityId) -> Option<EntityId> {
    let mut family = std::iter::successors(sim.entity(id), |entity| sim.entity(entity.parent?));
    let found = family.find_map(|entity| match entity.body {
        Some(_) => Some(entity.id),
        None => entity.logic.instigator,
    });
    found.filter(|&player| sim.bodies.is_player(player))
}

pub(crate) fn set_instigator(sim: &mut Sim, id: EntityId, player: Option<EntityId>) {
    // Writing would copy an entity that forks share, so it is done only for a real change.
    if sim
        .entity(id)
        .is_some_and(|entity| entity.body.is_none() && entity.logic.instigator != player)
    {
        sim.entities
            .edit(id, |entity| entity.logic.instigator = player);
    }
}

/// For an entity that has just been made: whoever is behind the input that is being delivered has made it.
pub(crate) fn inherit_instigator(sim: &mut Sim, id: EntityId) {
    set_instigator(sim, id, sim.logic.instigator);
}

/// For an input that is about to be delivered. Whoever armed its sender counts before whoever then touched that.
#[inline]
pub(super) fn pass_on_blame(sim: &mut Sim, receiver: EntityId, roles: Roles) {
    if sim.bodies.players().is_empty() {
        return;
    }
    let remembered = roles.caller.and_then(|it| sim.entity(it)?.logic.instigator);
    let activator = || roles.activator.filter(|&it| sim.bodies.is_player(it));
    sim.logic.instigator = remembered.or_else(activator);
    inherit_instigator(sim, receiver);
}
