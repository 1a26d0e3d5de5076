//! Searches over the links that an atlas knows, with the gates as they now stand.

use super::atlas::{Atlas, Errand};
use super::clutter::Clutter;
use super::way::Way;
use crate::nature::{Nature, is_true, signature};
use crate::nav::{LinkId, Nav, PlaceId, Present, yields_to_touch};
use dotbsp_plugin::component::{EntityId, Space as _};
use dotbsp_sim::collide::Aabb;
use dotbsp_sim::movement::Walker;
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// In units of running: a gate that opens by itself or at a touch, one that must be broken, and one
/// that needs a switch.
const EASY: f32 = 100.0;
const BY_BREAKING: f32 = 1200.0;
const BY_SWITCH: f32 = 2500.0;
/// And what a link costs more that meets clutter, or that hurts.
const THROUGH_CLUTTER: f32 = 200.0;
const THROUGH_HARM: f32 = 400.0;
/// How many places a search may look at: for a finish, and for anything else.
const MOST_FOR_A_COURSE: usize = 400_000;
const MOST_FOR_A_WAY: usize = 40_000;
/// A search that runs dry among fewer places may be in a pit whose way out is not known yet.
const SMALL_AREA: usize = 3000;
/// Multiplies the distance that is left. The search is much quicker, and a way at most this much longer.
const HASTE: f32 = 1.3;

/// Whom a search is for.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'t> {
    pub present: Present<'t>,
    pub clutter: &'t Clutter,
    pub player: EntityId,
    /// The survey's gates that it has found no way to open.
    pub shut: &'t BTreeSet<EntityId>,
    pub breaks_through: bool,
    /// Only a finish is worth going into a hazard for.
    pub is_on_a_course: bool,
}

/// How each place was reached in the last search. It is kept to spare the next one its allocation.
#[derive(Default)]
pub(super) struct Scratch {
    visits: Vec<Visit>,
    number: u32,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    /// Of the search that wrote it.
    number: u32,
    cost: f32,
    link: Option<LinkId>,
    is_settled: bool,
}

impl Atlas<'_> {
    /// The way to an errand's goal, or else to the place that is nearest to it.
    pub fn way_to(&mut self, traveller: Traveller, from: PlaceId, errand: &Errand) -> Way {
        let (way, settled) = self.known_way_to(traveller, from, errand);
        if !way.is_whole && settled < SMALL_AREA && self.look_around(from) {
            return self.known_way_to(traveller, from, errand).0;
        }
        way
    }

    /// Up to so many of the places that are nearest by way, each with the cost of that. `dread` adds to
    /// the cost of going by a spot.
    pub fn surroundings(
        &mut self,
        traveller: Traveller,
        from: PlaceId,
        count: usize,
        dread: impl Fn(DVec3) -> f32,
    ) -> Vec<(PlaceId, f32)> {
        let mut found = Vec::new();
        loop {
            found.clear();
            self.search(
                traveller,
                from,
                |_| 0.0,
                &dread,
                |_, place, cost| {
                    found.push((place, cost));
                    found.len() >= count
                },
            );
            if found.len() >= count.min(SMALL_AREA) || !self.look_around(from) {
                return found;
            }
        }
    }

    /// To a place that the last search has settled.
    pub fn way_found(&self, end: PlaceId, arrival: Option<LinkId>, is_whole: bool) -> Way {
        let nav = &self.bot.nav;
        let link_into = |place: PlaceId| self.scratch.visits[place as usize].link;
        let back = std::iter::successors(link_into(end), |&link| link_into(nav.link(link).from));
        let mut links = Vec::from_iter(arrival.into_iter().chain(back));
        links.reverse();
        Way::new(nav, links, end, is_whole)
    }

    /// Also returns how many places it has looked at.
    fn known_way_to(
        &mut self,
        traveller: Traveller,
        from: PlaceId,
        errand: &Errand,
    ) -> (Way, usize) {
        let bounds = errand.goal.bounds();
        let is_a_course = self.is_a_course(errand);
        let traveller = Traveller {
            is_on_a_course: is_a_course,
            ..traveller
        };
        let (most, haste) = if is_a_course {
            (MOST_FOR_A_COURSE, 0.0)
        } else {
            (MOST_FOR_A_WAY, HASTE)
        };
        let (mut end, mut nearest, mut settled) = (None, (f64::MAX, from), 0);
        let estimate = |feet: DVec3| haste * miss(&bounds, feet) as f32;
        self.search(
            traveller,
            from,
            estimate,
            |_| 0.0,
            |nav, place, _| {
                let miss = miss(&bounds, nav.place(place).at);
                if miss < nearest.0 {
                    nearest = (miss, place);
                }
                let mut arrivals = errand.arrivals.iter().copied();
                let arrival = arrivals.find(|&link| nav.link(link).from == place);
                if arrival.is_some() || is_at_goal(nav, traveller, place, errand, miss) {
                    end = Some((place, arrival));
                }
                settled += 1;
                end.is_some() || settled >= most
            },
        );
        let way = match end {
            Some((place, arrival)) => self.way_found(place, arrival, true),
            None => self.way_found(nearest.1, None, false),
        };
        (way, settled)
    }

    /// A*. It calls `settle` for each place with the cost of the way there, until that returns true.
    fn search(
        &mut self,
        traveller: Traveller,
        from: PlaceId,
        estimate: impl Fn(DVec3) -> f32,
        dread: impl Fn(DVec3) -> f32,
        mut settle: impl FnMut(&Nav, PlaceId, f32) -> bool,
    ) {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.number += 1;
        scratch.offer(from, 0.0, None);
        let mut tolls = BTreeMap::new();
        let may_be_hurt = traveller.is_on_a_course || self.bot.nav.place(from).harm > 0.0;
        // The bits of a float that is not negative sort as it does.
        let mut agenda = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((_, place))) = agenda.pop() {
            let visit = &mut scratch.visits[place as usize];
            if std::mem::replace(&mut visit.is_settled, true) {
                continue;
            }
            let cost = visit.cost;
            if settle(&self.bot.nav, place, cost) {
                break;
            }
            self.bot.nav.find_steps(place);
            let nav = &self.bot.nav;
            for id in nav.links_from(place) {
                let link = nav.link(id);
                let Some(to) = link
                    .to
                    .filter(|&to| may_be_hurt || nav.place(to).harm == 0.0)
                else {
                    continue;
                };
                let toll = match link.gate {
                    Some(gate) if nav.place(place).gate != Some(gate) => *tolls
                        .entry(gate)
                        .or_insert_with(|| self.toll(traveller, gate)),
                    _ => Some(0.0),
                };
                let Some(toll) = toll else { continue };
                let at = nav.place(to).at;
                let is_cluttered = traveller.clutter.meets(nav.place(place).at, at);
                let extra = if is_cluttered { THROUGH_CLUTTER } else { 0.0 };
                let extra = extra + if link.damage > 0.0 { THROUGH_HARM } else { 0.0 };
                let cost = cost + link.cost + toll + extra + self.reluctance(to) + dread(at);
                if scratch.offer(to, cost, Some(id)) {
                    agenda.push(Reverse(((cost + estimate(at)).to_bits(), to)));
                }
            }
        }
        self.scratch = scratch;
    }

    /// `None` if nothing that the traveller can do opens this gate of the survey.
    fn toll(&self, traveller: Traveller, gate: EntityId) -> Option<f32> {
        let nav = &self.bot.nav;
        let Some(twin) = traveller.present.twin(gate) else {
            return Some(0.0);
        };
        let has_changed = signature(traveller.present.world, twin.id)
            != nav.survey.signatures.get(&gate).copied();
        let opens_by_use =
            Nature::of(twin) == Nature::Door && twin.is_usable && !is_true(twin, "locked");
        if traveller.shut.contains(&gate) {
            None
        } else if has_changed
            || opens_by_use
            || yields_to_touch(twin)
            || nav.survey.restless.contains(&gate)
        {
            Some(EASY)
        } else if is_true(twin, "fragile") || twin.is_loose {
            Some(if traveller.breaks_through {
                2.0 * EASY
            } else {
                BY_BREAKING
            })
        } else {
            let switches = nav.wiring.switches(&self.study.world, gate);
            switches
                .iter()
                .any(|it| it.entity() != gate)
                .then_some(BY_SWITCH)
        }
    }
}

impl Scratch {
    /// Returns true if this is the best way to a place so far.
    fn offer(&mut self, place: PlaceId, cost: f32, link: Option<LinkId>) -> bool {
        let place = place as usize;
        if self.visits.len() <= place {
            self.visits.resize(place + 1, Visit::default());
        }
        let known = self.visits[place];
        let is_better = known.number != self.number || (cost < known.cost && !known.is_settled);
        if is_better {
            self.visits[place] = Visit {
                number: self.number,
                cost,
                link,
                is_settled: false,
            };
        }
        is_better
    }
}

/// From a body's waist to the nearest of some boxes. Height counts double, as it may mean another storey.
pub(super) fn miss(bounds: &[Aabb], feet: DVec3) -> f64 {
    let waist = feet + DVec3::Z * 24.0;
    let misses = bounds.iter().map(|bounds| {
        let offset = waist - waist.max(bounds.low).min(bounds.high);
        (offset * DVec3::new(1.0, 1.0, 2.0)).length()
    });
    misses.fold(1e6, f64::min)
}

/// On open floor the places lie far apart, so one counts from which the goal is a plain walk away.
fn is_at_goal(nav: &Nav, traveller: Traveller, id: PlaceId, errand: &Errand, miss: f64) -> bool {
    const FARTHEST: f64 = 250.0;
    if miss > FARTHEST {
        return false;
    }
    let (world, place) = (traveller.present.world, nav.place(id));
    if errand.goal.would_hold(
        world,
        traveller.player,
        &Walker::new(place.at, Default::default()),
    ) {
        return true;
    }
    let waist = place.at + DVec3::Z * 24.0;
    let mut bounds = errand.goal.bounds().into_iter();
    miss < f64::from(place.spacing) * 0.75
        && place.spacing > 32.0
        && bounds.any(|bounds| {
            let nearest = waist.max(bounds.low).min(bounds.high);
            let hit = world.trace_line(waist.as_vec3(), nearest.as_vec3(), &[traveller.player]);
            waist.distance(nearest) <= miss && hit.is_none_or(|hit| hit.entity.is_some())
        })
}
