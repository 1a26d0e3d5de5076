//! The room of weapons: what each player carries, and what their buttons do with it.

mod attack;
mod inventory;

pub(crate) use attack::detonate;
pub(crate) use inventory::{
    carry_out, drop_weapon, give_weapon, reload, set_ammunition, switch_weapon, take_weapon,
};

use crate::{Blueprint, Sim, bodies};
use dotbsp_manifest::Weapon;
use dotbsp_plugin::component::{Buttons, EntityId, Loadout};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

/// In seconds: how long a weapon takes to come to hand.
const DRAW_TIME: f64 = 0.3;

/// This room's part of a body.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Arms {
    loadout: Loadout,
    /// The seconds until it can attack, or until a reload is done.
    busy: f64,
}

impl Arms {
    pub fn loadout(&self) -> &Loadout {
        &self.loadout
    }

    /// It ends a reload. The wait after a shot goes on, or switching would fire faster.
    fn draw(&mut self, place: usize) {
        if std::mem::take(&mut self.loadout.is_reloading) {
            self.busy = 0.0;
        }
        self.loadout.held = place;
        self.busy = self.busy.max(DRAW_TIME);
    }
}

/// The weapon with this name, or else the one with the most literal pattern that matches this class.
pub(crate) fn find<'a>(blueprint: &'a Blueprint, name_or_class: &str) -> Option<&'a Weapon> {
    let wanted = name_or_class.to_ascii_lowercase();
    if let Some(weapon) = named(blueprint, &wanted) {
        return Some(weapon);
    }
    let patterns = blueprint.weapons.iter().flat_map(|weapon| {
        let classes = weapon.classes.iter();
        classes.map(move |pattern| (pattern, weapon))
    });
    let matching = patterns.filter(|(pattern, _)| WildMatch::new(pattern).matches(&wanted));
    let (_, weapon) = matching.max_by_key(|(pattern, _)| {
        let wildcards = pattern.matches(['*', '?']).count();
        (wildcards == 0, pattern.len() - wildcards)
    })?;
    Some(weapon)
}

/// A living player's share of a tick. `pressed` are those of the `held` buttons that have just gone down.
pub(crate) fn handle(sim: &mut Sim, player: EntityId, held: Buttons, pressed: Buttons) {
    let seconds = sim.clock.tick_length();
    if pressed.has(Buttons::DROP) {
        drop_weapon(sim, player);
    }
    if pressed.has(Buttons::RELOAD) {
        reload(sim, player);
    }
    let blueprint = sim.blueprint.clone();
    let Some(arms) = arms_mut(sim, player) else {
        return;
    };
    // What is left over of a wait counts towards the next, so that the rate holds at any tick length.
    arms.busy = arms.busy.max(0.0) - seconds;
    let Some(carried) = arms.loadout.weapons.get_mut(arms.loadout.held) else {
        return;
    };
    let Some(weapon) = named(&blueprint, &carried.name).filter(|_| arms.busy <= 0.0) else {
        return;
    };
    if std::mem::take(&mut arms.loadout.is_reloading) {
        inventory::fill_magazine(carried, weapon);
    }
    if carried.loaded == Some(0) {
        return reload(sim, player);
    }
    if !held.has(Buttons::ATTACK) {
        arms.busy = 0.0;
        return;
    }
    carried.loaded = carried.loaded.map(|shots| shots - 1);
    arms.busy += f64::from(weapon.interval);
    attack::attack(sim, player, weapon);
}

/// Takes in hand the weapon at this place of the loadout.
pub(crate) fn choose(sim: &mut Sim, player: EntityId, place: usize) {
    if let Some(arms) = arms_mut(sim, player)
        && place < arms.loadout.weapons.len()
        && place != arms.loadout.held
    {
        arms.draw(place);
    }
}

fn named<'a>(blueprint: &'a Blueprint, name: &str) -> Option<&'a Weapon> {
    blueprint.weapons.iter().find(|weapon| weapon.name == name)
}

fn arms_mut(sim: &mut Sim, player: EntityId) -> Option<&mut Arms> {
    Some(&mut bodies::body_mut(sim, player)?.arms)
}
