//! A map's entities, set against its regions: where each is, where it leads and what unlocks it.

use super::ground::Ground;
use super::wiring::{Effect, Wiring, has_flag, runs_by_itself, starts_disabled};
use super::words::Meanings;
use crate::map::{Entity, Map};
use crate::regions::{RegionKind, Regions};
use glam::{BVec3, Vec3};
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// A region ends this far from a wall or a trigger, at most.
const TOUCHING_REACH: f32 = 20.0;
const USING_REACH: f32 = 64.0;
/// The inputs that may open a door, or switch a teleport on.
const UNLOCKING_INPUTS: &[&str] = &[
    "open",
    "toggle",
    "unlock",
    "break",
    "kill",
    "killhierarchy",
    "disable",
    "enable",
    "sethealth",
    "removehealth",
    "setposition",
    "close",
    "use",
];

pub(super) struct Survey<'a> {
    pub map: &'a Map,
    pub ground: Ground<'a>,
    pub wiring: Wiring<'a>,
    /// For each entity, the regions from which a player touches or uses it.
    spots: Vec<Vec<usize>>,
    /// For each region, the entities that a player touches or uses there.
    within_reach: BTreeMap<usize, Vec<usize>>,
    /// For each entity. A teleport under a whole course is asked from thousands of regions.
    arrivals: Vec<OnceCell<Option<Arrival>>>,
}

/// Where an entity sends a player.
#[derive(Clone, Copy)]
enum Arrival {
    /// A point, and the region under it.
    At(Vec3, Option<usize>),
    /// As far from the target as they were from the landmark.
    Relative { target: Vec3, landmark: Vec3 },
}

impl<'a> Survey<'a> {
    pub fn new(map: &'a Map, graph: &'a Regions) -> Self {
        let ground = Ground::new(graph);
        let mut spots = vec![Vec::new(); map.entities.len()];
        for (number, region) in graph.regions.iter().enumerate() {
            if region.kind == RegionKind::Teleport
                && let Some(entity) = region.entity
            {
                spots[entity].push(number);
            }
        }
        let mut within_reach = BTreeMap::<_, Vec<_>>::new();
        for (number, entity) in map.entities.iter().enumerate() {
            if spots[number].is_empty() {
                spots[number] = spots_of(&ground, entity);
            }
            if !entity.links.is_empty() || is_teleport(entity) {
                for &region in &spots[number] {
                    within_reach.entry(region).or_default().push(number);
                }
            }
        }
        Self {
            map,
            ground,
            wiring: Wiring::new(map),
            spots,
            within_reach,
            arrivals: vec![OnceCell::new(); map.entities.len()],
        }
    }

    pub fn entities(&self) -> impl Iterator<Item = (usize, &'a Entity)> + use<'a> {
        self.map.entities.iter().enumerate()
    }

    pub fn spots(&self, entity: usize) -> &[usize] {
        &self.spots[entity]
    }

    /// The teleports, and the entities with links, that a player can set off in a region.
    pub fn within_reach(&self, region: usize) -> &[usize] {
        self.within_reach.get(&region).map_or(&[], Vec::as_slice)
    }

    /// The entity to which a teleport or a portal door sends a player.
    pub fn destination(&self, teleport: usize) -> Option<usize> {
        let entity = &self.map.entities[teleport];
        match entity.component.as_str() {
            "teleport_volume" => self.wiring.named(entity.text("target")),
            "portal_door" => self.wiring.named(entity.text("partnername")),
            _ => None,
        }
    }

    /// Where a player arrives who sets an entity off at a point, if it moves them.
    pub fn arrival(&self, number: usize, from: Vec3) -> Option<Vec3> {
        Some(match self.arrival_of(number)? {
            Arrival::At(point, _) => point,
            Arrival::Relative { target, landmark } => target + from - landmark,
        })
    }

    /// The region under the [`arrival`](Self::arrival).
    pub fn landing(&self, number: usize, from: Vec3) -> Option<usize> {
        match self.arrival_of(number)? {
            Arrival::At(_, region) => region,
            Arrival::Relative { .. } => self.ground.under(self.arrival(number, from)?),
        }
    }

    fn arrival_of(&self, number: usize) -> Option<Arrival> {
        *self.arrivals[number].get_or_init(|| self.find_arrival(number))
    }

    fn find_arrival(&self, number: usize) -> Option<Arrival> {
        let at = |point| Arrival::At(point, self.ground.under(point));
        let entities = &self.map.entities;
        let Some(destination) = self.destination(number) else {
            let mut effects = self.wiring.effects(number).iter();
            return effects.find_map(|effect| self.moved_to(effect)).map(at);
        };
        let target = entities[destination].pose;
        if entities[number].component == "portal_door" {
            return Some(at(target.origin + target.forward() * 2.0 * TOUCHING_REACH));
        }
        Some(match self.wiring.named(entities[number].text("landmark")) {
            Some(landmark) => Arrival::Relative {
                target: target.origin,
                landmark: entities[landmark].pose.origin,
            },
            None => at(target.origin),
        })
    }

    fn moved_to(&self, effect: &Effect) -> Option<Vec3> {
        let Some(receiver) = effect.receiver else {
            let origin = effect.link.param.strip_prefix("origin ")?;
            return Some(dotbsp_keys::floats(origin).into());
        };
        let entity = &self.map.entities[receiver];
        let moves_the_player = entity.text("target").eq_ignore_ascii_case("!activator");
        (entity.component == "point_teleport" && moves_the_player).then_some(entity.pose.origin)
    }

    /// The doors and teleports that setting an entity off may unlock.
    pub fn unlocked_by(&self, number: usize) -> impl Iterator<Item = usize> {
        let effects = self.wiring.effects(number).iter();
        let effects = effects.filter(|effect| effect.is(UNLOCKING_INPUTS));
        effects.filter_map(|effect| {
            let is_trigger = is_volume(&self.map.entities[effect.receiver?]);
            effect
                .receiver
                .filter(|_| !is_trigger || effect.is(&["enable", "toggle"]))
        })
    }

    /// For each entity, whether it waits for an input that only a player can set off.
    pub fn locks(&self) -> Vec<bool> {
        let mut locks = Vec::from_iter(self.map.entities.iter().map(waits_for_input));
        for (number, entity) in self.entities() {
            if runs_by_itself(entity) {
                self.unlocked_by(number)
                    .for_each(|other| locks[other] = false);
            }
        }
        locks
    }

    /// False if a trigger has a filter that keeps this team out.
    pub fn admits(&self, trigger: usize, team: Option<i32>) -> bool {
        let filter = self
            .wiring
            .named(self.map.entities[trigger].text("filtername"));
        let (Some(filter), Some(team)) = (filter.map(|it| &self.map.entities[it]), team) else {
            return true;
        };
        let is_wanted = filter.float("filterteam").max(filter.float("TeamNum")) as i32 == team;
        filter.component != "filter_activator_team" || is_wanted == (filter.float("Negated") == 0.0)
    }

    /// Whether a trigger has a filter that goes by something other than the team, such as a checkpoint's name.
    pub fn is_choosy(&self, trigger: usize) -> bool {
        let filter = self
            .wiring
            .named(self.map.entities[trigger].text("filtername"));
        filter.is_some_and(|filter| self.map.entities[filter].component != "filter_activator_team")
    }

    /// Whether a teleport's name, or its destination's, says that it leads off the course.
    pub fn leads_aside(&self, teleport: usize) -> bool {
        let mut named = std::iter::once(teleport).chain(self.destination(teleport));
        named.any(|number| Meanings::of(&self.map.entities[number].name).has("aside"))
    }
}

pub(super) fn is_teleport(entity: &Entity) -> bool {
    matches!(entity.component.as_str(), "teleport_volume" | "portal_door")
}

pub(super) fn is_volume(entity: &Entity) -> bool {
    entity.component.ends_with("_volume")
}

pub(super) fn is_button(entity: &Entity) -> bool {
    matches!(entity.component.as_str(), "button" | "rotating_button")
}

/// The box that it takes in the world; for a point entity, that point.
pub(super) fn bounds(entity: &Entity) -> [Vec3; 2] {
    let [low, high] = entity.bulk.as_ref().map_or([Vec3::ZERO; 2], |it| it.bounds);
    let corners = (0..8).map(|bits| {
        let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        entity.pose.origin + entity.pose.turn(Vec3::select(is_high, high, low))
    });
    corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| {
        [low.min(at), high.max(at)]
    })
}

fn spots_of(ground: &Ground, entity: &Entity) -> Vec<usize> {
    let [low, high] = bounds(entity);
    let sideways = Vec3::new(1.0, 1.0, 0.0);
    let reach = if is_button(entity) {
        Vec3::splat(USING_REACH)
    } else if entity.component == "portal_door" {
        Vec3::splat(TOUCHING_REACH).with_z(entity.float("height"))
    } else if entity.bulk.is_some() && entity.component != "pickup" {
        (sideways * TOUCHING_REACH).with_z(1.0)
    } else if entity.component == "pickup" || entity.class.starts_with("info_") {
        return Vec::from_iter(ground.under(entity.pose.origin));
    } else {
        return Vec::new();
    };
    // What is wide enough to stand in needs no slack, which would reach through a thin wall.
    let is_wide = is_volume(entity) && (high - low).truncate().min_element() >= 48.0;
    let reach = if is_wide { -sideways } else { reach };
    ground.touching([low - reach, high + reach])
}

fn waits_for_input(entity: &Entity) -> bool {
    const OPENS_BY_USE_OR_TOUCH: i32 = 256 | 1024;
    const LOCKED: i32 = 2048;
    const BREAKS_ONLY_BY_INPUT: i32 = 1;
    if !entity.text("parentname").is_empty() && !is_volume(entity) {
        return false;
    }
    match entity.component.as_str() {
        "door" | "rotating_door" => {
            !has_flag(entity, OPENS_BY_USE_OR_TOUCH) || has_flag(entity, LOCKED)
        }
        "button" | "rotating_button" => has_flag(entity, LOCKED),
        "breakable" if entity.class == "func_breakable" => {
            has_flag(entity, BREAKS_ONLY_BY_INPUT) || entity.float("health") <= 0.0
        }
        "move_linear" | "toggle_brush" | "toggle_wall" | "generic" => true,
        _ => is_volume(entity) && starts_disabled(entity),
    }
}
