//! The ways on from a place other than a step: jumps, drops, rides and teleports.
//! A jump, a drop or a climb is only a guess until the movement code has confirmed it.

use super::grid::CELL;
use super::{Medium, Nav, NodeId};
use crate::pilot::{Climb, Via};
use dotbsp_sim::collide::Mask;
use glam::{DVec3, IVec2, IVec3, dvec3};
use std::collections::BTreeMap;

/// How far off a landing is looked for, in cells.
const RANGE: i32 = 22;
/// What strafing adds to the run speed over one jump, and what a chain of hops can carry into it.
const STRAFED: f64 = 1.2;
pub(super) const CHAINED: f64 = 1.4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge {
    /// `None` for a leap into the unknown, until it has been tried.
    pub to: Option<NodeId>,
    pub way: Way,
    pub cost: f32,
    pub is_confirmed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Leap(Plan),
    Climb(Climb),
    /// Up or down in water.
    Swim,
    /// Up or down on a mover.
    Ride,
    Teleport,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Plan {
    pub aim: DVec3,
    pub via: Option<Via>,
    pub jumps: bool,
    pub crouches: bool,
    /// The share of the run speed that it starts with.
    pub pace: f64,
}

impl Edge {
    pub(super) fn guess(to: Option<NodeId>, way: Way, cost: f64) -> Self {
        Self {
            to,
            way,
            cost: cost as f32,
            is_confirmed: false,
        }
    }
}

impl Nav<'_> {
    pub(super) fn find_edges(&mut self, id: NodeId) {
        if self.node(id).edges.is_some() {
            return;
        }
        let mut edges = self.in_column(id);
        if let Some((to, ..)) = self.node(id).teleport {
            let landing = self.drop_from(to);
            edges.extend(landing.map(|(to, cost)| Edge {
                to: Some(to),
                way: Way::Teleport,
                cost: cost + 10.0,
                is_confirmed: true,
            }));
        }
        let (node, mut sides) = (self.node(id).clone(), 0);
        if node.teleport.is_none_or(|(_, switch, _)| switch.is_some()) && node.medium != Medium::Air
        {
            (0..4).for_each(|side| sides |= u8::from(self.is_edge(id, side)) << side);
        }
        let mut is_first = |size: i32, kind: u8| {
            self.ledges.insert((
                node.cell.div_euclid(IVec2::splat(size)),
                (node.at.z / f64::from(8 * size)).floor() as i32,
                kind,
            ))
        };
        // A floor that moves has edges everywhere.
        let (is_a_ledge, is_a_chute) = (
            sides != 0
                && if node.gate.is_some() {
                    is_first(4, 16 + sides)
                } else {
                    is_first(2, sides)
                },
            (sides != 0 || node.is_pushed) && is_first(5, 32 + sides),
        );
        if is_a_ledge {
            self.add_leaps(id, sides, &mut edges);
            self.add_lifts(id, &mut edges);
            self.add_climbs(id, &mut edges);
        }
        // A slide, a chute or a strong push may end anywhere.
        for side in (0..4).filter(|side| {
            is_a_chute
                && node.medium == Medium::Ground
                && (node.is_pushed || sides & 1 << side != 0)
        }) {
            let aim = node.at + super::grid::SIDES[side].as_dvec2().extend(0.0) * 160.0;
            let plan = Plan {
                aim,
                via: None,
                jumps: false,
                crouches: false,
                pace: 1.0,
            };
            edges.extend(
                (node.is_pushed || self.has_drop(id, aim)).then_some(Edge::guess(
                    None,
                    Way::Leap(plan),
                    500.0,
                )),
            );
        }
        self.nodes[id as usize].edges = Some(edges);
    }

    fn in_column(&mut self, id: NodeId) -> Vec<Edge> {
        let column = self.column(self.node(id).cell);
        let (here, owner) = (self.node(id), |floor: Option<u32>| {
            self.survey.things[floor? as usize].piece.owner
        });
        let edge = |other: NodeId| {
            let (there, rise) = (self.node(other), (self.node(other).at.z - here.at.z).abs());
            let way = match (here.medium, there.medium) {
                (Medium::Water, Medium::Water) if rise <= 56.0 => Way::Swim,
                (Medium::Ground, Medium::Ground)
                    if rise <= 64.0
                        && owner(here.floor).is_some()
                        && owner(here.floor) == owner(there.floor) =>
                {
                    Way::Ride
                }
                _ => return None,
            };
            Some(Edge {
                to: Some(other),
                way,
                cost: 2.0 * rise as f32,
                is_confirmed: true,
            })
        };
        column
            .filter(|&other| other != id)
            .filter_map(edge)
            .collect()
    }

    /// A landing is a place that cannot be walked to from this side. Of those close together, the nearest stands for all.
    fn add_leaps(&mut self, id: NodeId, sides: u8, edges: &mut Vec<Edge>) {
        let (from, profile) = (self.node(id).clone(), self.profile);
        let (apex, lift) = (
            profile.jump_speed.powi(2) / (2.0 * self.gravity) - 2.0 + self.mechanics.jump_lift,
            crate::pilot::crouch_jump_gain(&profile, &self.mechanics),
        );
        let mut nearest = BTreeMap::<[i32; 3], (f64, Edge)>::new();
        // Out of water there is only the hop.
        let range = if from.medium == Medium::Water {
            3
        } else {
            RANGE
        };
        let offsets =
            (-range..=range).flat_map(|x| (-range..=range).map(move |y| IVec2::new(x, y)));
        for offset in
            offsets.filter(|offset| (1..=range * range).contains(&offset.length_squared()))
        {
            // The sides that the leap leaves by. It must be an edge at one of them, and so must the landing, from there.
            let leaving = [
                offset.x * 2 >= offset.y.abs(),
                offset.y * 2 >= offset.x.abs(),
                -offset.x * 2 >= offset.y.abs(),
                -offset.y * 2 >= offset.x.abs(),
            ];
            if !(0..4).any(|side| leaving[side] && sides & 1 << side != 0) {
                continue;
            }
            for to in self.column(from.cell + offset) {
                if from.gate.is_some() && self.node(to).gate == from.gate {
                    continue;
                }
                let (aim, medium) = (self.node(to).at, self.node(to).medium);
                let (rise, distance) = (
                    aim.z - from.at.z,
                    aim.truncate().distance(from.at.truncate()),
                );
                let flight = |speed: f64, rise: f64| {
                    (speed + (speed * speed - 2.0 * self.gravity * rise).max(0.0).sqrt())
                        / self.gravity
                };
                let reach =
                    flight(profile.jump_speed, rise - lift) * profile.run_speed * STRAFED + CELL;
                let is_in_range = rise
                    <= apex
                        + lift
                        + if from.medium == Medium::Water {
                            24.0
                        } else {
                            0.0
                        }
                    && (from.is_pushed || distance <= reach * CHAINED);
                let is_survived = rise > -profile.fatal_fall_speed.powi(2) / (2.0 * self.gravity)
                    || medium != Medium::Ground
                    || self.node(to).is_sent_away();
                let jumps =
                    rise > -profile.step || distance > flight(0.0, rise) * profile.run_speed;
                if !is_in_range
                    || !is_survived
                    || !(medium == Medium::Air
                        || (0..4).any(|side| leaving[side] && self.is_edge(to, (side + 2) % 4)))
                {
                    continue;
                }
                let strain = if from.is_pushed {
                    0.0
                } else {
                    (distance / reach).powi(4) * 300.0
                };
                // The near edge of a landing leaves no room to fall short.
                let aim = aim + (aim - from.at).with_z(0.0).normalize_or_zero() * 6.0;
                let plan = Plan {
                    aim,
                    via: None,
                    jumps,
                    crouches: rise > apex - 8.0 || self.node(to).is_low,
                    pace: 1.0,
                };
                let edge = Edge::guess(Some(to), Way::Leap(plan), distance * 1.1 + 80.0 + strain);
                let key = (aim / dvec3(48.0, 48.0, 24.0)).floor().as_ivec3() * 2
                    + IVec3::Z * i32::from(self.node(to).is_sent_away());
                nearest
                    .entry(key.into())
                    .and_modify(|best| {
                        *best = if distance < best.0 {
                            (distance, edge)
                        } else {
                            *best
                        }
                    })
                    .or_insert((distance, edge));
            }
        }
        edges.extend(nearest.into_values().map(|(_, edge)| edge));
    }

    /// Whether there is open air just beyond a place, towards `aim`.
    pub(super) fn has_drop(&self, id: NodeId, aim: DVec3) -> bool {
        let node = self.node(id);
        let body = dotbsp_sim::movement::hull(&self.profile, true)
            .moved(node.at + (aim - node.at).with_z(0.0).normalize_or_zero() * CELL * 1.5);
        let near = self.solids(body.swept(DVec3::NEG_Z * 24.0), |at, _| {
            Some(at) == node.floor
        });
        Some(near.sweep(&body, DVec3::NEG_Z * 20.0, Mask::PLAYER))
            .is_some_and(|below| !below.is_stuck && below.normal.z < 0.7)
    }
}
