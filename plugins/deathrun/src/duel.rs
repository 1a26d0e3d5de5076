//! The ending: whether a map has a duel, and who is in it. The map runs the duel itself.

use crate::settings::DUEL_SECONDS;
use crate::wiring::{Action, Switch, bounds, distance_to, follow};
use crate::{ACTIVATOR, RUNNERS};
use dotbsp_plugin::map::{Entity, LinkIndex, RolePlace};
use dotbsp_plugin::prelude::*;

/// A teleport that comes this near to the activator's spawn or to a trap's button takes the activator.
const AT_THE_POST: f32 = 48.0;
/// What lies this near to a spawn or to the finish belongs to that.
const NEAR: f32 = 512.0;
/// And so does what lies this near to where the finish teleports a runner.
const IN_THE_ARENA: f32 = 1536.0;

/// The runners who have finished, each with the time at which they have outlasted the activator.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Duel(Vec<(EntityId, f64)>);

impl Duel {
    pub fn admit(&mut self, world: &dyn World, runner: EntityId) {
        let ends = world.time() + f64::from(DUEL_SECONDS.get(world));
        self.0.push((runner, ends));
    }

    pub fn has(&self, runner: EntityId) -> bool {
        self.0.iter().any(|&(known, _)| known == runner)
    }

    /// When the first of the living has won it; `None` while nobody fights it.
    pub fn ends(&self, world: &dyn World) -> Option<f64> {
        let mut living = self.0.iter().filter(|(runner, _)| world.is_living(*runner));
        living.next().map(|&(_, ends)| ends)
    }
}

/// An entity which shows that the map goes on after its finish, and what that does.
pub fn evidence(map: &Map, buttons: &[Switch]) -> Option<(usize, String)> {
    let index = map.link_index();
    let mut finishes = map.with_role("finish");
    summons(map, &index, buttons).or_else(|| finishes.find_map(|it| prize(map, &index, it)))
}

/// A trigger or a button, away from the spawns, that teleports the activator from their post.
fn summons(map: &Map, index: &LinkIndex, buttons: &[Switch]) -> Option<(usize, String)> {
    let teleports = teleports_at_posts(map, buttons);
    if teleports.is_empty() {
        return None;
    }
    let [runners, activator, finishes] = [RUNNERS.spawn, ACTIVATOR.spawn, "finish"]
        .map(|role| Vec::from_iter(map.with_role(role).map(|place| place.origin)));
    let is_near = |entity: &Entity, places: &[Vec3]| {
        let mut places = places.iter();
        places.any(|&place| distance_to(bounds(entity), place) <= NEAR)
    };
    for (number, entity) in map.entities.iter().enumerate() {
        let is_at_a_spawn = is_near(entity, &runners) || is_near(entity, &activator);
        if entity.bulk.is_none() || (is_at_a_spawn && !is_near(entity, &finishes)) {
            continue;
        }
        for action in follow(map, index, number).actions {
            // A button that switches on a teleport around itself moves only whoever has pressed it.
            let is_around_it = entity.component.ends_with("button")
                && distance_to(action.bounds, entity.pose.origin) <= AT_THE_POST;
            let is_switched_on = ["enable", "toggle"].contains(&action.input.as_str());
            if teleports.contains(&action.receiver) && is_switched_on && !is_around_it {
                let teleport = map.entities[action.receiver].label();
                return Some((number, format!("it has {teleport} fetch the activator")));
            }
        }
    }
    None
}

/// The teleports that start switched off, and lie at the activator's spawn or at a trap's button.
fn teleports_at_posts(map: &Map, buttons: &[Switch]) -> Vec<usize> {
    let mut posts = Vec::from_iter(map.with_role(ACTIVATOR.spawn).map(|place| place.origin));
    let traps = buttons.iter().filter(|button| button.is_trap());
    posts.extend(traps.map(|trap| map.entities[trap.number].pose.origin));
    let mut teleports = Vec::new();
    for (number, entity) in map.entities.iter().enumerate() {
        if entity.component != "teleport_volume" || entity.float("StartDisabled") == 0.0 {
            continue;
        }
        let covers = |place: Vec3| distance_to(bounds(entity), place) <= AT_THE_POST;
        if posts.iter().copied().any(covers) {
            teleports.push(number);
        }
    }
    teleports
}

/// Weapons that a runner gets at a finish, or where that teleports them.
fn prize(map: &Map, index: &LinkIndex, finish: &RolePlace) -> Option<(usize, String)> {
    let mut ends = vec![(finish.bounds.unwrap_or([finish.origin; 2]), NEAR)];
    let target = finish
        .entity
        .map_or("", |it| map.entities[it].text("target"));
    for entity in &map.entities {
        if !target.is_empty() && entity.name.eq_ignore_ascii_case(target) {
            ends.push(([entity.pose.origin; 2], IN_THE_ARENA));
        }
    }
    let number = (0..map.entities.len()).find(|&number| {
        let origin = map.entities[number].pose.origin;
        let is_at_an_end = ends
            .iter()
            .any(|&(end, near)| distance_to(end, origin) <= near);
        (is_at_an_end || finish.entity == Some(number)) && gives_weapons(map, index, number)
    })?;
    Some((number, "it arms the runners at the finish".into()))
}

/// Whether it is a weapon, or a trigger or a button that hands some out.
fn gives_weapons(map: &Map, index: &LinkIndex, number: usize) -> bool {
    let is_a_weapon = |class: &str| class.to_ascii_lowercase().starts_with("weapon_");
    let equips = |action: &Action| {
        let receiver = &map.entities[action.receiver];
        receiver.component == "game_player_equip"
            && receiver.keys.iter().any(|(key, _)| is_a_weapon(key))
    };
    let entity = &map.entities[number];
    is_a_weapon(&entity.class)
        || (entity.bulk.is_some() && follow(map, index, number).actions.iter().any(equips))
}
