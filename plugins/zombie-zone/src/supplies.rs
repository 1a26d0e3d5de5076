//! Weapons, ammunition and health, which only humans pick up.

use crate::ZOMBIES;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Supply);

const CLIP: i32 = 30;
const HEALTH_PER_KIT: f32 = 25.0;
/// A loaded weapon does this many times the damage of the sidearm that every human has.
const WEAPON_DAMAGE_FACTOR: f32 = 3.0;

pub fn give(world: &mut dyn World, player: EntityId, role: &str) {
    match role {
        "weapon" | "ammo" => {
            world.add_to_fact(Some(player), "ammo", CLIP);
        }
        "health" => world.apply_damage(Damage {
            victim: player,
            amount: -HEALTH_PER_KIT,
            kind: Damage::GENERIC,
            attacker: None,
        }),
        _ => {}
    }
    if role == "weapon" {
        world.set_fact(Some(player), "armed", true.into());
    }
}

/// Spends a shot if the human has a loaded weapon, and returns the factor on the hit's damage.
pub fn spend_shot(world: &mut dyn World, human: EntityId) -> f32 {
    if world.fact(Some(human), "armed") != true.into()
        || world.fact(Some(human), "ammo").as_int() <= Some(0)
    {
        return 1.0;
    }
    world.add_to_fact(Some(human), "ammo", -1);
    WEAPON_DAMAGE_FACTOR
}

#[derive(Serialize, Deserialize)]
struct Supply;

impl Component for Supply {
    const NAME: &str = "pickup";
    const WRAPS: Option<&str> = Some("pickup");

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if cx
            .player()
            .is_none_or(|player| !ZOMBIES.has(cx.world, player))
        {
            cx.wrapped().touched(contact);
        }
    }
}
