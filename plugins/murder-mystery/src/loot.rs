//! What lies at the weapon and loot spawns, and what it does in a player's hands.

use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Loot);

/// Each with the factor on the damage of a hit, and the shots that it comes with.
const WEAPONS: [(&str, f32, i32); 3] =
    [("pistol", 1.0, 20), ("rifle", 2.0, 10), ("shotgun", 3.0, 6)];
const BOX_OF_AMMO: i32 = 10;
/// Everyone has a crowbar.
pub const CROWBAR_REACH: f32 = 64.0;

/// Draws the weapon of each spawn, as its fact `item`.
pub fn stock(world: &mut dyn World) {
    for spawn in world
        .sites("weapon_spawn")
        .into_iter()
        .filter_map(|site| site.entity)
    {
        let (name, ..) = WEAPONS[world.pick(WEAPONS.len()).unwrap_or(0)];
        world.set_fact(Some(spawn), "item", name.into());
    }
}

pub fn is_loaded(world: &dyn World, player: EntityId) -> bool {
    weapon(world, player, "weapon").is_some() && world.fact(Some(player), "ammo").as_int() > Some(0)
}

/// What the damage of one player's hit on another is multiplied by.
pub fn spend_hit(world: &mut dyn World, attacker: EntityId, victim: EntityId) -> f32 {
    match weapon(world, attacker, "weapon").filter(|_| is_loaded(world, attacker)) {
        Some((_, factor, _)) => {
            add_ammo(world, attacker, -1);
            factor
        }
        None => f32::from(world.gap(attacker, victim) <= CROWBAR_REACH),
    }
}

fn weapon(world: &dyn World, holder: EntityId, fact: &str) -> Option<(&'static str, f32, i32)> {
    let name = world.fact(Some(holder), fact);
    WEAPONS
        .into_iter()
        .find(|(known, ..)| name.as_text() == Some(known))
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
        if let Some(player) = cx
            .player()
            .filter(|_| contact == Contact::Began && cx.is_enabled())
        {
            match weapon(cx.world, cx.me, "item") {
                Some(_) if is_loaded(cx.world, player) => return,
                Some((name, _, shots)) => {
                    cx.world.set_fact(Some(player), "weapon", name.into());
                    add_ammo(cx.world, player, shots);
                }
                None if cx.world.role(cx.me) == Some("loot_spawn") => {
                    add_ammo(cx.world, player, BOX_OF_AMMO)
                }
                None => {}
            }
        }
        cx.wrapped().touched(contact);
    }
}
