//! Damage, on its way through the victim's filter to the game or a component.

use super::{call_hook, passes};
use crate::{Sim, games};
use dotbsp_plugin::component::{Call, Damage, EntityId, Hook, Roles};

/// A living player's damage goes to the game, and any other entity's to its component.
pub(crate) fn deal_damage(sim: &mut Sim, damage: Damage) {
    let Some(victim) = sim.entities.living(damage.victim) else {
        return;
    };
    if !damage.amount.is_finite() {
        return;
    }
    let is_alive = victim.body.as_ref().map(|body| body.is_alive());
    let is_healing = damage.amount < 0.0;
    if let Some(filter) = victim.logic.bound("damagefilter")
        && !is_healing
        && is_filtered_out(sim, filter, &damage)
    {
        return;
    }
    match is_alive {
        Some(true) => games::call_game(sim, Call::Damage(damage)),
        Some(false) => {}
        None => {
            let roles = Roles {
                activator: damage.attacker,
                caller: None,
            };
            call_hook(sim, damage.victim, roles, Hook::Damaged(damage));
        }
    }
}

/// A damage filter tests the attacker. The world is an attacker too: one with no name and no team.
fn is_filtered_out(sim: &mut Sim, filter: EntityId, damage: &Damage) -> bool {
    let world = || sim.logic.of_class("worldspawn").first().copied();
    let attacker = damage.attacker.or_else(world);
    passes(sim, filter, attacker, Some(damage.kind)) == Some(false)
}
