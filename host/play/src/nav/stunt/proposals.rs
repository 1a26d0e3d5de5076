//! The moves that a search for a stunt tries from a branch.

use super::{SIGHT, Search};
use crate::nav::places::{Around, PlaceId, TILE};
use crate::pilot::{Leap, Move, Via, guesses, jump_range};
use glam::DVec3;
use std::rc::Rc;

impl Search<'_, '_> {
    pub(super) fn propose(&mut self, index: usize) -> Move {
        let walker = self.tree.branches[index].body.walker;
        let physics = self.nav.physics;
        let Some(place) = self.tree.branches[index].place else {
            if self.dice.chance(0.25)
                && let Some(leap) = self.leap_from(index)
            {
                return Move::leap(leap);
            }
            return guesses::in_air(self.dice, &walker, &physics);
        };
        let is_hasty = self.nav.place(place).is_hasty;
        let is_fast = walker.velocity.length() > self.nav.run_speed() * 0.9;
        if !is_hasty && !is_fast && self.dice.chance(0.15) {
            return self.stroll(place);
        }
        if self.dice.chance(0.7)
            && let Some(mut leap) = self.leap_from(index)
        {
            if is_hasty || (is_fast && self.dice.chance(0.7)) {
                leap.jump_within = Some(f64::MAX);
            }
            return Move::leap(leap);
        }
        guesses::from_footing(self.dice, &walker, &physics, is_hasty)
    }

    /// A few steps in any direction, to where a run-up might start.
    fn stroll(&mut self, from: PlaceId) -> Move {
        let mut points = Vec::new();
        let mut here = from;
        for _ in 0..=self.dice.below(4) {
            let steps = self.nav.links_from(here).map(|id| self.nav.link(id));
            let steps = Vec::from_iter(
                steps
                    .filter(|link| link.is_a_step())
                    .filter_map(|link| link.to),
            );
            if steps.is_empty() {
                break;
            }
            here = self.dice.pick(&steps);
            points.push(self.nav.place(here).waypoint());
        }
        Move::run(points, true)
    }

    /// A leap at a place that may be in range: a new one by choice, or else a reached one that is farther on.
    fn leap_from(&mut self, index: usize) -> Option<Leap> {
        let walker = self.tree.branches[index].body.walker;
        let sights = self.sights_from(walker.origin);
        let is_near_root = walker.origin.distance(self.nav.place(self.root).at) < SIGHT / 2.0;
        let is_tempted = is_near_root && !self.temptations.is_empty() && self.dice.chance(0.6);
        let wants_new = is_tempted || (!sights[0].is_empty() && self.dice.chance(0.5));
        let choices = if is_tempted {
            self.temptations
        } else {
            &sights[usize::from(!wants_new)]
        };
        if choices.is_empty() {
            return None;
        }
        let speed = walker
            .velocity
            .truncate()
            .length()
            .max(self.nav.run_speed() * 1.1);
        let rise = walker.velocity.z.max(0.0).powi(2) / (2.0 * self.nav.gravity());
        let mut best = None::<(f64, PlaceId)>;
        for _ in 0..8 {
            let id = self.dice.pick(choices);
            let offset = self.nav.place(id).at - walker.origin;
            let distance = offset.truncate().length();
            let range = jump_range(
                &self.nav.physics,
                self.nav.gravity(),
                speed,
                offset.z - rise - 2.0,
            );
            let run_up = if walker.ground.is_some() { 80.0 } else { 0.0 };
            if range.is_none_or(|range| distance > range + run_up) {
                continue;
            }
            let worth = if wants_new {
                -offset.length()
            } else {
                f64::from(self.flood.cost(id))
                    + offset.truncate().dot(walker.velocity.truncate()) / speed
            };
            if best.is_none_or(|best| worth > best.0) {
                best = Some((worth, id));
            }
            if self.dice.chance(0.4) {
                break;
            }
        }
        let place = self.nav.place(best?.1);
        let mut leap = guesses::varied(self.dice, Leap::to(place.at, place.footing), walker.origin);
        if is_tempted && self.dice.chance(0.5) {
            let (is_to_left, clearance) = (self.dice.chance(0.5), self.dice.between(4.0, 24.0));
            let corners = self
                .nav
                .corners_to_round(walker.origin, place.at, is_to_left, clearance);
            if corners[0].is_some() {
                leap.vias = corners.map(|corner| {
                    Some(Via {
                        spot: corner?,
                        seconds: 1.0,
                        lingers: false,
                    })
                });
            }
        }
        Some(leap)
    }

    fn sights_from(&mut self, origin: DVec3) -> Rc<[Vec<PlaceId>; 2]> {
        let cell = (origin / TILE).floor();
        if let Some(sights) = self.sights.get(&cell.as_ivec3()) {
            return sights.clone();
        }
        let middle = (cell + 0.5) * TILE;
        let near = self.nav.places_in(Around {
            middle,
            radius: SIGHT,
            above: TILE * 1.2,
            below: SIGHT * 2.0,
            below_if_wet: SIGHT * 2.0,
        });
        self.nav.effort += near.len() as u64 / 50;
        let mut sights = [Vec::new(), Vec::new()];
        for id in near {
            let place = self.nav.place(id);
            if place
                .gate
                .is_none_or(|gate| self.flood.tolls.contains_key(&gate))
            {
                sights[usize::from(self.flood.has_reached(id))].push(id);
            }
        }
        self.sights
            .entry(cell.as_ivec3())
            .or_insert(Rc::new(sights))
            .clone()
    }
}
