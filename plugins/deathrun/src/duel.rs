//! The ending: whether a map has a duel, and who is in it. The map runs the duel itself.

use crate::settings::DUEL_SECONDS;
use crate::wiring::{Switch, bounds, distance_to, follow};
use crate::{ACTIVATOR, RUNNERS};
use dotbsp_plugin::map::Entity;
use dotbsp_plugin::prelude::*;

/// A teleport that comes this near to the activator's spawn or to a trap's button takes the activator.
const AT_THE_POST: f32 = 48.0;
/// Weapons that lie this near to the finish are its prize.
const AT_THE_FINISH: f32 = 512.0;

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
    summons(map, buttons).or_else(|| prize(map))
}

/// A trigger or a button that teleports the activator from their post.
fn summons(map: &Map, buttons: &[Switch]) -> Option<(usize, String)> {
    let spawns = map.with_role(ACTIVATOR.spawn).map(|place| place.origin);
    let traps = buttons.iter().filter(|button| button.is_trap());
    let posts = Vec::from_iter(spawns.chain(traps.map(|it| map.entities[it.number].pose.origin)));
    let takes_the_activator = |entity: &Entity| {
        let covers = |place: Vec3| distance_to(bounds(entity), place) <= AT_THE_POST;
        // One that takes the waiting runners as well is for those who idle.
        let takes_everyone = entity.text("filtername").is_empty()
            && map.with_role(RUNNERS.spawn).any(|it| covers(it.origin));
        entity.component == "teleport_volume"
            && entity.float("StartDisabled") != 0.0
            && posts.iter().copied().any(covers)
            && !takes_everyone
    };
    let entities = map.entities.iter().enumerate();
    let teleports = Vec::from_iter(
        entities
            .filter(|(_, it)| takes_the_activator(it))
            .map(|it| it.0),
    );
    if teleports.is_empty() {
        return None;
    }
    let is_after_the_start = |entity: &Entity| {
        let is_near = |place: Vec3| distance_to(bounds(entity), place) <= AT_THE_FINISH;
        let finish = map.with_role("finish").any(|it| is_near(it.origin));
        let mut spawns = map
            .with_role(RUNNERS.spawn)
            .chain(map.with_role(ACTIVATOR.spawn));
        finish || !spawns.any(|spawn| is_near(spawn.origin))
    };
    map.entities
        .iter()
        .enumerate()
        .find_map(|(number, entity)| {
            if entity.bulk.is_none() || entity.links.is_empty() || !is_after_the_start(entity) {
                return None;
            }
            let action = follow(map, number).actions.into_iter().find(|action| {
                teleports.contains(&action.receiver)
                    && ["enable", "toggle"].contains(&&*action.input)
            })?;
            let teleport = map.entities[action.receiver].label();
            Some((number, format!("it has {teleport} fetch the activator")))
        })
}

/// Weapons that a runner gets at the finish, or where that teleports them.
fn prize(map: &Map) -> Option<(usize, String)> {
    let is_a_weapon = |entity: &Entity| entity.class.starts_with("weapon_");
    let hands_out_weapons = |entity: &Entity| {
        entity.component == "game_player_equip"
            && entity
                .keys
                .iter()
                .any(|(key, _)| key.starts_with("weapon_"))
    };
    for finish in map.with_role("finish") {
        let mut ends = vec![finish.bounds.unwrap_or([finish.origin; 2])];
        if let Some(number) = finish.entity {
            let actions = follow(map, number).actions;
            if actions
                .iter()
                .any(|it| hands_out_weapons(&map.entities[it.receiver]))
            {
                return Some((number, "it hands out weapons".into()));
            }
            let target = map.entities[number].text("target");
            let named = map
                .entities
                .iter()
                .filter(|it| it.name.eq_ignore_ascii_case(target));
            ends.extend(
                named
                    .filter(|_| !target.is_empty())
                    .map(|it| [it.pose.origin; 2]),
            );
        }
        let is_at_an_end = |entity: &Entity| {
            let mut ends = ends.iter();
            ends.any(|&end| distance_to(end, entity.pose.origin) <= AT_THE_FINISH)
        };
        let gives_weapons = |number: usize, entity: &Entity| {
            let mut actions = follow(map, number).actions.into_iter();
            entity.bulk.is_some() && actions.any(|it| hands_out_weapons(&map.entities[it.receiver]))
        };
        for (number, entity) in map.entities.iter().enumerate() {
            if is_at_an_end(entity) && (is_a_weapon(entity) || gives_weapons(number, entity)) {
                return Some((number, "it arms the runners at the finish".into()));
            }
        }
    }
    None
}
