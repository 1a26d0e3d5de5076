//! Giving, taking, dropping and loading weapons.

use super::{arms_mut, choose, find, named};
use crate::things::{self, ClassKind};
use crate::{Sim, bodies, deferred};
use dotbsp_manifest::{Treatment, Weapon};
use dotbsp_plugin::component::{Buttons, CarriedWeapon, EntityId, Event, Pose, direction};
use dotbsp_plugin::kinds::events::KnownEvent;
use glam::Vec3;

/// The component that runs a weapon on the floor.
const PICKUP: &str = "pickup";
const DROP_SPEED: f32 = 220.0;

/// Carries out an event that gives or takes weapons. A game with no weapons has nothing to do.
pub(crate) fn carry_out(sim: &mut Sim, event: &Event) {
    let Some(player) = event.player.filter(|_| !sim.blueprint.weapons.is_empty()) else {
        return;
    };
    match event.known() {
        Some(KnownEvent::Strip(_)) => take_weapon(sim, player, None),
        Some(KnownEvent::Equip(equip)) => {
            for (class, _) in equip.items {
                give(sim, player, &class, None);
            }
        }
        Some(KnownEvent::Pickup(pickup)) => {
            let count = |shots: i32| shots.max(0) as u32;
            let left = pickup.loaded.map(|loaded| {
                let reserve = pickup.reserve.unwrap_or(0);
                (count(loaded), count(reserve))
            });
            give(sim, player, &pickup.class, left);
        }
        _ => {}
    }
}

/// For a game. A name that its table lacks is listed in `unhandled`.
pub(crate) fn give_weapon(sim: &mut Sim, player: EntityId, name_or_class: &str) -> bool {
    if !sim.blueprint.weapons.is_empty() && find(&sim.blueprint, name_or_class).is_none() {
        let why = "the game's table of weapons has no row for it";
        sim.unhandled.add(&format!("weapon {name_or_class}"), why);
    }
    give(sim, player, name_or_class, None)
}

/// With no name, all.
pub(crate) fn take_weapon(sim: &mut Sim, player: EntityId, name: Option<&str>) {
    let Some(arms) = arms_mut(sim, player) else {
        return;
    };
    let in_hand = arms.loadout.in_hand().map(|carried| carried.name.clone());
    let weapons = &mut arms.loadout.weapons;
    weapons.retain(|carried| name.is_some_and(|name| !carried.name.eq_ignore_ascii_case(name)));
    let last = weapons.len().saturating_sub(1);
    match weapons
        .iter()
        .position(|it| Some(&it.name) == in_hand.as_ref())
    {
        Some(place) => arms.loadout.held = place,
        None => arms.draw(last),
    }
}

pub(crate) fn drop_weapon(sim: &mut Sim, player: EntityId) -> Option<EntityId> {
    let body = bodies::body(sim, player)?;
    let carried = body.arms.loadout.in_hand()?.clone();
    let body = body.state(bodies::profile(sim));
    if !named(&sim.blueprint, &carried.name)?.droppable {
        return None;
    }
    let kind = ClassKind {
        treatment: Treatment::Pickup,
        component: PICKUP.to_owned(),
    };
    let [loaded, reserve] = [carried.loaded, carried.reserve].map(|it| it.unwrap_or(0).to_string());
    let keys = [("loaded", loaded.as_str()), ("reserve", reserve.as_str())];
    let at = Pose::new(body.origin.lerp(body.eyes, 0.75), Vec3::Y * body.view.y);
    // It must be in the air before it looks for who touches it, or they would pick it up again.
    let item = deferred::hold_during(sim, |sim| {
        let item = things::spawn_as(sim, kind, &carried.name, &keys, at)?;
        let velocity = body.velocity + direction(body.view) * DROP_SPEED;
        things::throw(sim, item, velocity, Some(player));
        take_weapon(sim, player, Some(&carried.name));
        Some(item)
    });
    deferred::run_waiting(sim);
    item
}

pub(crate) fn switch_weapon(sim: &mut Sim, player: EntityId, name: &str) {
    let weapons = bodies::body(sim, player).map_or(&[][..], |body| &body.arms.loadout.weapons);
    if let Some(place) = weapons
        .iter()
        .position(|it| it.name.eq_ignore_ascii_case(name))
    {
        choose(sim, player, place);
    }
}

pub(crate) fn reload(sim: &mut Sim, player: EntityId) {
    let blueprint = sim.blueprint.clone();
    if let Some(arms) = arms_mut(sim, player)
        && !arms.loadout.is_reloading
        && let Some(carried) = arms.loadout.in_hand()
        && let Some(weapon) = named(&blueprint, &carried.name)
        && carried.loaded < weapon.magazine
        && carried.reserve != Some(0)
    {
        arms.loadout.is_reloading = true;
        arms.busy = arms.busy.max(weapon.reload.into());
    }
}

/// What never runs out stays so.
pub(crate) fn set_ammunition(
    sim: &mut Sim,
    player: EntityId,
    name: &str,
    loaded: u32,
    reserve: u32,
) {
    let Some(arms) = arms_mut(sim, player) else {
        return;
    };
    for carried in &mut arms.loadout.weapons {
        if carried.name.eq_ignore_ascii_case(name) {
            carried.loaded = carried.loaded.and(Some(loaded));
            carried.reserve = carried.reserve.and(Some(reserve));
        }
    }
}

/// For a reload that is done.
pub(super) fn fill_magazine(carried: &mut CarriedWeapon, weapon: &Weapon) {
    let (Some(loaded), Some(magazine)) = (carried.loaded, weapon.magazine) else {
        return;
    };
    let room = magazine.saturating_sub(loaded);
    let moved = carried.reserve.map_or(room, |reserve| reserve.min(room));
    carried.loaded = Some(loaded + moved);
    carried.reserve = carried.reserve.map(|reserve| reserve - moved);
}

/// `left` are the shots in a used weapon and those that come with it.
fn give(sim: &mut Sim, player: EntityId, name_or_class: &str, left: Option<(u32, u32)>) -> bool {
    let blueprint = sim.blueprint.clone();
    let Some(weapon) = find(&blueprint, name_or_class) else {
        return false;
    };
    let Some(body) = bodies::body_mut(sim, player).filter(|body| body.is_alive()) else {
        return false;
    };
    let unused = (weapon.magazine.unwrap_or(0), weapon.reserve.unwrap_or(0));
    let (loaded, reserve) = left.unwrap_or(unused);
    let weapons = &mut body.arms.loadout.weapons;
    if let Some(owned) = weapons.iter_mut().find(|it| it.name == weapon.name) {
        let more = loaded.saturating_add(reserve);
        owned.reserve = owned.reserve.map(|shots| shots.saturating_add(more));
        return true;
    }
    let place = weapons.len();
    if place == Buttons::MOST_CHOICES {
        return false;
    }
    let mut carried = CarriedWeapon::default();
    carried.name.clone_from(&weapon.name);
    carried.loaded = weapon.magazine.and(Some(loaded));
    carried.reserve = weapon.magazine.and(weapon.reserve).and(Some(reserve));
    weapons.push(carried);
    body.arms.draw(place);
    true
}
