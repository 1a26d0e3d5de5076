//! Weapons, ammunition and health, which only humans pick up.
//!
//! A manifest of an earlier release has no table of weapons. There everyone has the movement profile's
//! gun, and the facts `armed` and `ammo` alone say what a human has found.

use crate::HUMANS;
use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_plugin::prelude::*;

const SHOTS_PER_BOX: u32 = 30;
const HEALTH_PER_KIT: f32 = 25.0;
/// With no table of weapons, a loaded one does this many times the damage of the plain gun.
const WEAPON_DAMAGE_FACTOR: f32 = 3.0;

pub fn is_of_use(world: &dyn World, player: EntityId, item: EntityId) -> bool {
    let is_hurt = || {
        let body = world.body(player);
        body.is_some_and(|body| body.health < body.max_health)
    };
    HUMANS.has(world, player) && (world.role(item) != Some("health") || is_hurt())
}

/// Whether it is the map that gives or takes weapons.
pub fn changes_weapons(event: &Event) -> bool {
    matches!(
        event.known(),
        Some(KnownEvent::Equip(_) | KnownEvent::Strip(_))
    )
}

/// Does what the host leaves to the game, for an event that has been passed on.
pub fn carry_out(world: &mut dyn World, event: &Event) {
    let Some(player) = event.player else { return };
    let role = match event.known() {
        Some(KnownEvent::Pickup(item)) => item.role,
        Some(KnownEvent::Strip(_)) => {
            world.give_weapon(player, "pistol");
            return;
        }
        _ => return,
    };
    match role.as_str() {
        "health" => return world.heal(player, HEALTH_PER_KIT),
        "ammo" => world.add_ammunition(player, SHOTS_PER_BOX),
        "weapon" => world.set_fact(Some(player), "armed", true.into()),
        _ => return,
    }
    if has_weapons(world) {
        publish_ammunition(world);
    } else {
        world.add_to_fact(Some(player), "ammo", SHOTS_PER_BOX as i32);
    }
}

/// Keeps the fact `ammo` at what each armed human has left.
pub fn publish_ammunition(world: &mut dyn World) {
    if !has_weapons(world) {
        return;
    }
    for player in world.players().to_vec() {
        if world.fact(Some(player), "armed") == true.into() {
            let shots = world.loadout(player).shots_left();
            world.set_fact(Some(player), "ammo", Value::Int(shots as i32));
        }
    }
}

/// The factor on the damage of a human's hit. With no table of weapons, it spends a shot.
pub fn damage_factor(world: &mut dyn World, human: EntityId) -> f32 {
    if has_weapons(world)
        || world.fact(Some(human), "armed") != true.into()
        || world.fact(Some(human), "ammo").as_int() <= Some(0)
    {
        return 1.0;
    }
    world.add_to_fact(Some(human), "ammo", -1);
    WEAPON_DAMAGE_FACTOR
}

fn has_weapons(world: &dyn World) -> bool {
    world.weapon("claws").is_some()
}
