//! What lies at the weapon and loot spawns, and what it does in a player's hands.

use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Loot);

#[derive(Clone, Copy)]
struct Weapon {
    name: &'static str,
    damage_factor: f32,
    /// The ammunition that it comes with.
    shots: i32,
}

const WEAPONS: [Weapon; 3] = [
    Weapon {
        name: "pistol",
        damage_factor: 1.0,
        shots: 20,
    },
    Weapon {
        name: "rifle",
        damage_factor: 2.0,
        shots: 10,
    },
    Weapon {
        name: "shotgun",
        damage_factor: 3.0,
        shots: 6,
    },
];
const BOX_OF_AMMO: i32 = 10;
/// Everyone has a crowbar.
pub const CROWBAR_REACH: f32 = 64.0;

/// Picks a random weapon for each weapon spawn, and publishes it as the spawn's fact `item`.
pub fn stock(world: &mut dyn World) {
    for site in world.sites("weapon_spawn") {
        let Some(spawn) = site.entity else { continue };
        let weapon = WEAPONS[world.pick(WEAPONS.len()).unwrap_or(0)];
        world.set_fact(Some(spawn), "item", weapon.name.into());
    }
}

pub fn is_loaded(world: &dyn World, player: EntityId) -> bool {
    weapon(world, player, "weapon").is_some() && world.fact(Some(player), "ammo").as_int() > Some(0)
}

/// The factor on the damage of one player's hit on another. A hit with a weapon spends a shot.
pub fn damage_factor_of_hit(world: &mut dyn World, attacker: EntityId, victim: EntityId) -> f32 {
    if is_loaded(world, attacker)
        && let Some(weapon) = weapon(world, attacker, "weapon")
    {
        add_ammo(world, attacker, -1);
        weapon.damage_factor
    } else if world.gap(attacker, victim) <= CROWBAR_REACH {
        1.0
    } else {
        0.0
    }
}

/// The weapon that a fact of an entity names.
fn weapon(world: &dyn World, holder: EntityId, fact: &str) -> Option<Weapon> {
    let name = world.fact(Some(holder), fact);
    WEAPONS
        .into_iter()
        .find(|weapon| name.as_text() == Some(weapon.name))
}

fn add_ammo(world: &mut dyn World, player: EntityId, shots: i32) {
    let had = world.fact(Some(player), "ammo").as_int().unwrap_or(0);
    world.set_secret(player, "ammo", (had + shots).into());
}

/// Wraps every pickup. A player with a loaded weapon leaves others lying.
#[derive(Serialize, Deserialize)]
struct Loot;

impl Component for Loot {
    const NAME: &str = "pickup";
    const WRAPS: Option<&str> = Some("pickup");

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact == Contact::Began
            && cx.is_enabled()
            && let Some(player) = cx.player()
        {
            if let Some(weapon) = weapon(cx.world, cx.me, "item") {
                if is_loaded(cx.world, player) {
                    return;
                }
                cx.world
                    .set_fact(Some(player), "weapon", weapon.name.into());
                add_ammo(cx.world, player, weapon.shots);
            } else if cx.world.role(cx.me) == Some("loot_spawn") {
                add_ammo(cx.world, player, BOX_OF_AMMO);
            }
        }
        cx.wrapped().touched(contact);
    }
}
