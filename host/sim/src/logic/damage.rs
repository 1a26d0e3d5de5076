//! Damage, on its way through the victim's filter and the games to the callable or a component.

use super::{call_hook, instigator_of, passes, set_instigator};
use crate::{Sim, bodies, games};
use dotbsp_plugin::component::{
    Call, Damage, DamageReport, Effect, EntityId, Hook, Motion, Roles, Space as _,
};
use dotbsp_plugin::kinds::effects::HitConfirmed;
use glam::Vec3;

/// A weapon's damage to one victim.
pub(crate) struct Blow {
    pub report: DamageReport,
    /// What it adds to the velocity of a player.
    pub knock_back: Vec3,
}

/// A living player's damage goes to the game, and any other entity's to its component. Returns false
/// if it was stopped on the way.
pub(crate) fn deal_damage(sim: &mut Sim, mut report: DamageReport) -> bool {
    let damage = report.damage;
    let Some(victim) = sim.entities.living(damage.victim) else {
        return false;
    };
    let is_alive = victim.body.as_ref().map(|body| body.is_alive());
    let is_healing = damage.amount < 0.0;
    if !damage.amount.is_finite() {
        return false;
    }
    if let Some(filter) = victim.logic.bound("damagefilter")
        && !is_healing
        && is_filtered_out(sim, filter, &damage)
    {
        return false;
    }
    report.instigator = damage.attacker.and_then(|it| instigator_of(sim, it));
    if is_alive == Some(false) || !games::amend_damage(sim, &mut report) {
        return false;
    }
    let damage = report.damage;
    if !is_healing {
        set_instigator(sim, damage.victim, report.instigator);
        sim.entities.edit(damage.victim, |victim| {
            victim.logic.last_damage = Some(Box::new(report))
        });
    }
    if is_alive == Some(true) {
        games::call_game(sim, Call::Damage(damage));
    } else {
        let roles = Roles {
            activator: damage.attacker,
            caller: None,
        };
        call_hook(sim, damage.victim, roles, Hook::Damaged(damage));
    }
    true
}

/// As [`deal_damage`]. A player is also knocked back, and their attacker hears if they have lost health.
pub(crate) fn deal_blow(sim: &mut Sim, Blow { report, knock_back }: Blow) {
    let Damage {
        victim, attacker, ..
    } = report.damage;
    let before = sim.body(victim);
    if !deal_damage(sim, report) {
        return;
    }
    let Some((before, after)) = before.zip(sim.body(victim)) else {
        return;
    };
    if after.is_alive && knock_back != Vec3::ZERO {
        games::call(sim, Call::MoveBody(victim, Motion::Impulse(knock_back)));
    }
    if let Some(attacker) = attacker.filter(|&it| it != victim && bodies::body(sim, it).is_some())
        && after.health < before.health
    {
        let hit = Effect::at(after.eyes, HitConfirmed::new(!after.is_alive));
        games::call(sim, Call::Effect(hit.to(attacker)));
    }
}

/// Names the player behind the last damage to an entity.
pub(crate) fn blame(sim: &mut Sim, victim: EntityId, player: EntityId) {
    if !sim.bodies.is_player(player) {
        return;
    }
    sim.entities.edit(victim, |victim| {
        if let Some(report) = &mut victim.logic.last_damage {
            report.instigator = Some(player);
        }
    });
}

/// For a player who respawns.
pub(crate) fn forget_damage(sim: &mut Sim, id: EntityId) {
    sim.entities
        .edit(id, |entity| entity.logic.last_damage = None);
}

/// A damage filter tests the attacker. The world is an attacker too: one with no name and no team.
fn is_filtered_out(sim: &mut Sim, filter: EntityId, damage: &Damage) -> bool {
    let world = || sim.logic.of_class("worldspawn").first().copied();
    let attacker = damage.attacker.or_else(world);
    passes(sim, filter, attacker, Some(damage.kind)) == Some(false)
}
