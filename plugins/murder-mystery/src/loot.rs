//! What lies at the weapon and loot spawns. A player carries a crowbar, and one gun.
//!
//! A manifest of an earlier release has no table of weapons. There everyone has the movement profile's
//! gun, and the facts `weapon` and `ammo` alone say what a player has found.

use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Loot);

pub const CROWBAR: &str = "crowbar";
pub const CROWBAR_REACH: f32 = 64.0;
pub const AMMUNITION_MODEL: &str = "models/dotbsp/ammunition.mdl";

/// What a spawn may hold if it is of no row's class. With no table of weapons, each has this factor on
/// the plain gun's damage, and comes with so many shots.
const GUNS: [(&str, f32, i32); 3] = [("pistol", 1.0, 20), ("rifle", 2.0, 10), ("shotgun", 3.0, 6)];
const SHOTS_PER_BOX: u32 = 10;

/// Settles what lies at each spawn, shows it, and publishes a weapon as the spawn's fact `item`.
pub fn stock(world: &mut dyn World) {
    for spawn in entities_with_role(world, "weapon_spawn") {
        let (drawn, ..) = GUNS[world.pick(GUNS.len()).unwrap_or(0)];
        let own = world.class(spawn).and_then(|class| world.weapon(class));
        let name = own.map_or(drawn.to_owned(), |weapon| weapon.name);
        world.set_fact(Some(spawn), "item", name.as_str().into());
        if let Some(model) = world.weapon(&name).and_then(|weapon| weapon.model) {
            world.set_model(spawn, &model);
        }
    }
    if has_weapons(world) {
        for spawn in entities_with_role(world, "loot_spawn") {
            world.set_model(spawn, AMMUNITION_MODEL);
        }
    }
}

/// A player with a loaded gun leaves others lying, and one with no gun leaves ammunition.
fn is_of_use(world: &dyn World, player: EntityId, item: EntityId) -> bool {
    if is_weapon(world, item) {
        return shots_left(world, player) == 0;
    }
    !has_weapons(world) || gun(world, player).is_some()
}

/// One of the map's, or one that has been dropped.
pub fn is_weapon(world: &dyn World, item: EntityId) -> bool {
    world.role(item) == Some("weapon_spawn") || own_row(world, item).is_some()
}

pub fn shots_left(world: &dyn World, player: EntityId) -> i32 {
    if has_weapons(world) {
        return world.loadout(player).shots_left() as i32;
    }
    if world.fact(Some(player), "weapon") == Value::None {
        return 0;
    }
    world.fact(Some(player), "ammo").as_int().unwrap_or(0)
}

pub fn holds_crowbar(world: &dyn World, player: EntityId) -> bool {
    match world.loadout(player).in_hand() {
        Some(carried) => carried.name == CROWBAR,
        None => shots_left(world, player) == 0,
    }
}

pub fn drop_gun(world: &mut dyn World, player: EntityId) {
    if let Some(gun) = gun(world, player) {
        world.switch_weapon(player, &gun);
        world.drop_weapon(player);
    }
}

/// Keeps the facts `weapon` and `ammo` at what each player carries.
pub fn publish(world: &mut dyn World) {
    if !has_weapons(world) {
        return;
    }
    for player in world.players().to_vec() {
        let (gun, shots) = match gun(world, player) {
            Some(gun) => (gun.as_str().into(), shots_left(world, player).into()),
            None => (Value::None, Value::None),
        };
        world.set_fact(Some(player), "weapon", gun);
        world.set_secret(player, "ammo", shots);
    }
}

/// The factor on the damage of one player's hit on another. With no table of weapons, it spends a shot.
pub fn damage_factor(world: &mut dyn World, attacker: EntityId, victim: EntityId) -> f32 {
    if has_weapons(world) {
        return 1.0;
    }
    match plain_gun(&world.fact(Some(attacker), "weapon")) {
        Some((_, factor, _)) if shots_left(world, attacker) > 0 => {
            add_plain_shots(world, attacker, -1);
            factor
        }
        _ if world.gap(attacker, victim) <= CROWBAR_REACH => 1.0,
        _ => 0.0,
    }
}

fn has_weapons(world: &dyn World) -> bool {
    world.weapon(CROWBAR).is_some()
}

fn gun(world: &dyn World, player: EntityId) -> Option<String> {
    let mut carried = world.loadout(player).weapons.into_iter();
    Some(carried.find(|weapon| weapon.name != CROWBAR)?.name)
}

/// The name of the row that an item's class matches. The host gives that weapon by itself.
fn own_row(world: &dyn World, item: EntityId) -> Option<String> {
    Some(world.weapon(world.class(item)?)?.name)
}

fn entities_with_role(world: &dyn World, role: &str) -> Vec<EntityId> {
    Vec::from_iter(world.sites(role).into_iter().filter_map(|site| site.entity))
}

fn plain_gun(name: &Value) -> Option<(&'static str, f32, i32)> {
    GUNS.into_iter()
        .find(|(known, ..)| name.as_text() == Some(known))
}

fn add_plain_shots(world: &mut dyn World, player: EntityId, shots: i32) {
    let had = world.fact(Some(player), "ammo").as_int().unwrap_or(0);
    world.set_secret(player, "ammo", (had + shots).into());
}

fn take(world: &mut dyn World, player: EntityId, item: EntityId) {
    let content = world.fact(Some(item), "item");
    let is_ammunition = world.role(item) == Some("loot_spawn");
    if !has_weapons(world) {
        if let Some((_, _, shots)) = plain_gun(&content) {
            world.set_fact(Some(player), "weapon", content);
            add_plain_shots(world, player, shots);
        } else if is_ammunition {
            add_plain_shots(world, player, SHOTS_PER_BOX as i32);
        }
    } else if is_weapon(world, item) {
        if let Some(empty) = gun(world, player) {
            world.take_weapon(player, Some(&empty));
        }
        if own_row(world, item).is_none() {
            world.give_weapon(player, &content.to_string());
        }
    } else if is_ammunition {
        world.add_ammunition(player, SHOTS_PER_BOX);
    }
}

/// Wraps every pickup, as what one gives depends on what has been stocked there.
#[derive(Serialize, Deserialize)]
struct Loot;

impl Component for Loot {
    const NAME: &str = "pickup";
    const WRAPS: Option<&str> = Some("pickup");

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        let Some(player) = cx.player().filter(|&it| is_of_use(cx.world, it, cx.me)) else {
            return;
        };
        let was_there = cx.is_enabled();
        cx.wrapped().touched(contact);
        if was_there && !cx.is_enabled() {
            take(cx.world, player, cx.me);
        }
    }
}
