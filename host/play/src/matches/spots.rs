//! Choosing somewhere to go: to see more of the map, to hide, or to get away.

use super::ground::Ground;
use super::legs::Legs;
use super::way::Way;
use crate::nav::{Place, PlaceId};
use crate::pilot::Footing;
use dotbsp_plugin::component::{Navigation as _, World as _};
use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec3};

/// How many of the nearest places each choice is made among.
const TO_ROAM: usize = 9000;
const TO_HIDE: usize = 12_000;
const TO_FLEE: usize = 1200;
/// A bot counts the cell that it is in, of this width, as seen.
const CELL: f64 = 224.0;

/// When a bot was last in each cell.
#[derive(Default)]
pub(super) struct Footprints(HashMap<IVec3, f64>);

/// Where to go, and the way there.
pub(super) type Spot = (DVec3, Way);

impl Footprints {
    pub fn note(&mut self, feet: DVec3, time: f64) {
        self.0.insert(cell(feet), time);
    }
}

/// Somewhere that it has not been for long, and not too far.
pub(super) fn to_roam(
    ground: &mut Ground,
    legs: &Legs,
    footprints: &mut Footprints,
) -> Option<Spot> {
    /// In seconds: a place is as good as new after so long.
    const FORGOTTEN: f64 = 240.0;
    /// In units of running.
    const SHORTEST: f32 = 500.0;
    let now = ground.present.world.time();
    let salt = ground.dice.seed() as i32;
    let places = surroundings(ground, legs, TO_ROAM, |_| 0.0)?;
    let nav = &ground.atlas.bot.nav;
    let (best, _) = places.into_iter().max_by_key(|&(id, cost)| {
        let cell = cell(nav.place(id).at);
        let age = footprints
            .0
            .get(&cell)
            .map_or(FORGOTTEN, |time| FORGOTTEN.min(now - time));
        let whim = (cell
            .wrapping_mul(IVec3::new(7349, 3821, 9173))
            .element_sum()
            ^ salt)
            .wrapping_mul(40_503)
            >> 8
            & 63;
        let detour = (cost - SHORTEST).max(0.0) / 60.0 + (SHORTEST - cost).max(0.0) / 3.0;
        (age as f32 - detour) as i32 + whim
    })?;
    // One that it cannot get to after all is not chosen again at once.
    footprints.note(nav.place(best).at, now);
    Some(spot(ground, best))
}

/// A corner that is far from a threat and out of its sight.
pub(super) fn to_hide(ground: &mut Ground, legs: &Legs, threat: DVec3) -> Option<Spot> {
    const CANDIDATES: usize = 40;
    /// A wall this near shelters.
    const NEAR: f64 = 120.0;
    let places = surroundings(ground, legs, TO_HIDE, |_| 0.0)?;
    let (world, nav) = (ground.present.world, &ground.atlas.bot.nav);
    let candidates = (0..CANDIDATES).map(|_| ground.dice.pick(&places));
    let (best, _) = candidates.max_by_key(|&(id, cost)| {
        let chest = nav.place(id).at + DVec3::Z * 40.0;
        let is_open = |to: DVec3| world.has_sight(chest.as_vec3(), to.as_vec3());
        let around =
            (0..8).map(|eighth| DVec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4));
        let walls = around
            .filter(|way| !is_open(chest + way.extend(0.0) * NEAR))
            .count();
        let exposure = if is_open(threat + DVec3::Z * 48.0) {
            500.0
        } else {
            0.0
        };
        let distance = chest.distance(threat).min(1500.0);
        (walls.min(6) as f64 * 80.0 + distance * 0.3 - exposure - f64::from(cost) * 0.06) as i32
    })?;
    Some(spot(ground, best))
}

/// As far from a threat as a short run gets, by a way that does not lead past it.
pub(super) fn to_flee(ground: &mut Ground, legs: &Legs, threat: DVec3) -> Option<Spot> {
    let berth = ground.body.origin.distance(threat).min(250.0);
    let dread = |at: DVec3| (berth - at.distance(threat)).max(0.0) as f32 * 2.0;
    let places = surroundings(ground, legs, TO_FLEE, dread)?;
    let nav = &ground.atlas.bot.nav;
    let worth = |&(id, cost): &(PlaceId, f32)| {
        (nav.place(id).at.distance(threat) as f32 - cost * 0.5) as i32
    };
    let (best, _) = places.into_iter().max_by_key(worth)?;
    Some(spot(ground, best))
}

/// Those at which a body can stay, and no dead ends if there are others. `None` if there is none.
fn surroundings(
    ground: &mut Ground,
    legs: &Legs,
    count: usize,
    dread: impl Fn(DVec3) -> f32,
) -> Option<Vec<(PlaceId, f32)>> {
    let from = ground.place()?;
    let traveller = legs.traveller(ground);
    let mut places = ground.atlas.surroundings(traveller, from, count, dread);
    places.retain(|&(id, _)| is_a_stop(ground.atlas.bot.nav.place(id)));
    if places.iter().any(|&(id, _)| ground.atlas.leads_back(id)) {
        places.retain(|&(id, _)| ground.atlas.leads_back(id));
    }
    (!places.is_empty()).then_some(places)
}

fn is_a_stop(place: &Place) -> bool {
    place.footing == Footing::Ground
        && place.is_restful()
        && place.gate.is_none()
        && !(place.is_on_rim || place.is_low || place.is_wet || place.is_crowded)
}

fn spot(ground: &Ground, place: PlaceId) -> Spot {
    let atlas = &ground.atlas;
    (
        atlas.bot.nav.place(place).at,
        atlas.way_found(place, None, true),
    )
}

fn cell(feet: DVec3) -> IVec3 {
    (feet / DVec3::new(CELL, CELL, 112.0)).floor().as_ivec3()
}
