//! Who is armed. Only the weapons that the map hands out hurt players.

use dotbsp_plugin::kinds::events::KnownEvent;
use dotbsp_plugin::prelude::*;

/// What everyone has, for the glass and the buttons of a course.
const DART_GUN: &str = "dart";

pub fn is_armed(world: &dyn World, player: EntityId) -> bool {
    world.fact(Some(player), "armed") == true.into()
}

pub fn is_a_real_hit(world: &dyn World, attacker: EntityId, victim: EntityId) -> bool {
    match world.last_damage(victim).and_then(|report| report.weapon) {
        Some(weapon) => weapon != DART_GUN,
        None => is_armed(world, attacker),
    }
}

/// For a player who has no weapons.
pub fn disarm(world: &mut dyn World, player: EntityId) {
    world.set_fact(Some(player), "armed", Value::None);
    world.give_weapon(player, DART_GUN);
}

/// Keeps the fact `armed` true to an event that has been passed on.
pub fn note(world: &mut dyn World, event: &Event) {
    let Some(player) = event.player else { return };
    let has_armed = match event.known() {
        Some(KnownEvent::Strip(_)) => return disarm(world, player),
        Some(KnownEvent::Pickup(item)) => {
            item.role == "weapon" || world.weapon(&item.class).is_some()
        }
        Some(KnownEvent::Equip(equip)) => {
            let mut items = equip.items.iter();
            items.any(|(class, _)| class.starts_with("weapon_"))
        }
        _ => false,
    };
    if has_armed {
        world.set_fact(Some(player), "armed", true.into());
    }
}
