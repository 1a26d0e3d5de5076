//! Ladders and updraughts: from any place beside one to any other.

use super::grid::{SIDES, cell_of};
use super::leaps::{Edge, Plan, Way};
use super::survey::Kind;
use super::{Nav, NodeId};
use crate::pilot::{Climb, Via};
use dotbsp_sim::collide::{Aabb, Mask};
use dotbsp_sim::movement::hull;
use glam::{DVec3, IVec2, dvec3};
use std::collections::BTreeMap;

/// How far from a ladder, and from an updraught, a body may start or land.
const BESIDE_LADDER: f64 = 176.0;
const BESIDE_LIFT: f64 = 160.0;
/// An updraught throws a body above itself, and may hand it on to another.
const THROW: f64 = 1200.0;
const MOST_CELLS: usize = 10_000;

impl Nav<'_> {
    pub(super) fn add_climbs(&mut self, id: NodeId, edges: &mut Vec<Edge>) {
        let (from, half) = (self.node(id).at, self.profile.width / 2.0);
        let margin = dvec3(BESIDE_LADDER, BESIDE_LADDER, self.profile.height * 1.5);
        for ladder in Vec::from_iter(
            self.ladders
                .iter()
                .copied()
                .filter(|ladder| ladder.grown(margin).touches(&Aabb::point(from))),
        ) {
            let exits = self.exits(ladder, ladder.grown(margin));
            let is_line = ladder.half().truncate().min_element() >= half && !self.lines.is_empty();
            for into in SIDES.map(|side| side.as_dvec2()) {
                let depth = into.abs().dot(ladder.half().truncate());
                let foot = ladder.centre().truncate()
                    - into * if is_line { 4.0 } else { depth + half + 0.5 };
                let body = hull(&self.profile, true).moved(foot.extend(ladder.centre().z));
                if depth > ladder.half().truncate().min_element() * 2.0 + 1.0
                    || self
                        .solids(body, |_, _| false)
                        .overlap(&body, Mask::PLAYER)
                        .is_some()
                {
                    continue;
                }
                let others = exits
                    .iter()
                    .map(|&to| (to, self.node(to).at))
                    .filter(|(_, aim)| (aim.z - from.z).abs() > self.profile.step * 2.0);
                edges.extend(others.map(|(to, aim)| {
                    Edge::guess(
                        Some(to),
                        Way::Climb(Climb {
                            foot,
                            into,
                            aim,
                            has_held: false,
                            has_left: false,
                        }),
                        aim.distance(from) * 1.3 + 60.0,
                    )
                }));
            }
        }
    }

    pub(super) fn add_lifts(&mut self, id: NodeId, edges: &mut Vec<Edge>) {
        let from = self.node(id).at;
        let near = self.survey.things_in(Aabb::point(from).grown(dvec3(
            BESIDE_LIFT,
            BESIDE_LIFT,
            self.profile.height * 2.0,
        )));
        let lifts = near.into_iter().filter(|(_, thing)| matches!(thing.kind, Kind::Push(velocity) if velocity.z > self.gravity / 2.0));
        for lift in Vec::from_iter(lifts.map(|(_, thing)| thing.piece.bounds)) {
            for to in self.exits(
                lift,
                lift.grown(dvec3(BESIDE_LIFT, BESIDE_LIFT, 0.0))
                    .swept(DVec3::Z * THROW),
            ) {
                let aim = self.node(to).at;
                // Towards the side that it leaves by.
                let inner = lift.grown(-lift.half().min(DVec3::splat(48.0)));
                let plan = Plan {
                    aim,
                    via: Some(Via::Lift(aim.max(inner.low).min(inner.high).truncate())),
                    jumps: true,
                    crouches: true,
                    pace: 1.0,
                };
                edges.extend(
                    (aim.z > from.z + self.profile.step).then(|| {
                        Edge::guess(Some(to), Way::Leap(plan), aim.distance(from) + 200.0)
                    }),
                );
            }
        }
    }

    /// Of the places around a thing at one height, the nearest on each side.
    fn exits(&mut self, thing: Aabb, around: Aabb) -> Vec<NodeId> {
        let key = thing.low.to_array().map(f64::to_bits);
        if let Some(known) = self.exits.get(&key) {
            return known.clone();
        }
        let (low, high, mut nearest) = (
            cell_of(around.low),
            cell_of(around.high),
            BTreeMap::<[i32; 3], (f64, NodeId)>::new(),
        );
        for cell in (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)))
            .take(MOST_CELLS)
        {
            for to in self
                .column(cell)
                .filter(|&to| around.touches(&Aabb::point(self.node(to).at)))
            {
                let at = self.node(to).at;
                let away = (at - at.clamp(thing.low, thing.high)).truncate();
                let side = (away / away.abs().max_element().max(1.0) * 0.6)
                    .round()
                    .as_ivec2();
                let rank = (away.length() - 12.0).abs()
                    + 0.1 * at.truncate().distance(thing.centre().truncate());
                let best = nearest
                    .entry([side.x, side.y, (at.z / 32.0).floor() as i32])
                    .or_insert((rank, to));
                *best = if rank < best.0 { (rank, to) } else { *best };
            }
        }
        self.exits
            .entry(key)
            .or_insert(nearest.into_values().map(|(_, to)| to).collect())
            .clone()
    }
}
