//! The ways on from a place other than a step: jumps, drops, ladders, rides and teleports.
//! A jump, a drop or a climb is only a guess until the movement code has confirmed it.

use super::grid::{CELL, cell_of};
use super::survey::{Kind, Thing};
use super::{Medium, Nav, NodeId};
use crate::pilot::{Climb, Manoeuvre, Senses, Takeoff};
use dotbsp_sim::collide::{Aabb, Mask, Nearby};
use dotbsp_sim::movement::{Surroundings, Walker};
use glam::{DVec2, DVec3, IVec2, IVec3, dvec3};
use std::collections::BTreeMap;

/// How far off a landing is looked for, in cells.
const RANGE: i32 = 22;
/// What strafing adds to the run speed over one jump, and what a chain of hops can carry into it.
const STRAFED: f64 = 1.2;
const CHAINED: f64 = 1.4;
const HIGHEST_PUSH: f64 = 1200.0;
const LONGEST_FLIGHT: f64 = 12.0;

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
    Leap {
        aim: DVec3,
        jumps: bool,
        crouches: bool,
    },
    Climb(Climb),
    /// Up or down in water.
    Swim,
    /// Up or down on a mover.
    Ride,
    Teleport,
}

impl Nav<'_> {
    pub(super) fn find_edges(&mut self, id: NodeId) {
        if self.node(id).edges.is_some() {
            return;
        }
        let mut edges = self.in_column(id);
        if let Some((to, ..)) = self.node(id).teleport {
            let landing = self.fly(
                Walker::new(to, Default::default()),
                Manoeuvre::leap(to, Takeoff::Never, false),
                None,
                [None; 2],
            );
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
            sides |= if node.is_pushed { 31 } else { 0 };
        }
        if sides != 0
            && self.ledges.insert((
                node.cell.div_euclid(IVec2::splat(2)),
                (node.at.z / 16.0).floor() as i32,
                sides,
            ))
        {
            if node.medium == Medium::Ground {
                self.add_leaps(id, sides, &mut edges);
            }
            self.add_climbs(id, &mut edges);
        }
        self.nodes[id as usize].edges = Some(edges);
    }

    /// Tries an edge with the movement code. It then leads to wherever the body came down, or nowhere.
    pub(super) fn confirm(&mut self, from: NodeId, edge: Edge) -> Edge {
        let (start, goal) = (self.node(from).at, edge.to);
        let floors = [Some(from), goal].map(|id| self.node(id?).floor);
        let standing = Walker {
            is_crouched: self.node(from).is_low,
            gravity: self.gravity_scale,
            ..Walker::new(start, Default::default())
        };
        let mut outcomes = Vec::new();
        match edge.way {
            Way::Leap {
                aim,
                jumps,
                crouches,
            } if self.is_in_sight(start, aim) || self.node(from).is_pushed => {
                let is_long = aim.truncate().distance(start.truncate()) > 160.0 && goal.is_some();
                let tries = [
                    (jumps, crouches, 1.0, 0.0),
                    (true, !(jumps && crouches), 1.0, 20.0),
                    (true, true, CHAINED, 600.0),
                ];
                for (jumps, crouches, pace, extra) in tries.into_iter().take(if goal.is_none() {
                    1
                } else {
                    2 + usize::from(is_long)
                }) {
                    let velocity = (aim - start).with_z(0.0).normalize_or_zero()
                        * self.profile.run_speed
                        * pace;
                    let takeoff = match jumps {
                        true if pace > 1.0 || !self.has_drop(from, aim) => Takeoff::After(0),
                        true => Takeoff::AtEdge,
                        false => Takeoff::Never,
                    };
                    let landing = self.fly(
                        Walker {
                            velocity,
                            ..standing
                        },
                        Manoeuvre::leap(aim, takeoff, crouches),
                        goal,
                        floors,
                    );
                    outcomes.extend(landing.map(|(to, cost)| Edge {
                        to: Some(to),
                        way: Way::Leap {
                            aim,
                            jumps,
                            crouches,
                        },
                        cost: edge.cost + cost + extra,
                        is_confirmed: true,
                    }));
                    if landing.is_some_and(|(to, _)| Some(to) == goal) {
                        break;
                    }
                }
            }
            Way::Climb(climb) => outcomes.extend(
                self.fly(standing, Manoeuvre::Climb(climb), goal, floors)
                    .map(|(to, cost)| Edge {
                        to: Some(to),
                        cost: edge.cost + cost,
                        is_confirmed: true,
                        ..edge
                    }),
            ),
            _ => {}
        }
        let best = outcomes
            .iter()
            .find(|outcome| outcome.to == goal)
            .or(outcomes.first());
        best.copied().unwrap_or(Edge {
            to: None,
            is_confirmed: true,
            ..edge
        })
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
            profile.jump_speed.powi(2) / (2.0 * self.gravity) - 2.0,
            profile.height - profile.crouched_height,
        );
        let mut nearest = BTreeMap::<[i32; 3], (f64, Edge)>::new();
        let offsets =
            (-RANGE..=RANGE).flat_map(|x| (-RANGE..=RANGE).map(move |y| IVec2::new(x, y)));
        for offset in
            offsets.filter(|offset| (1..=RANGE * RANGE).contains(&offset.length_squared()))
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
                let is_in_range = if from.is_pushed {
                    rise < HIGHEST_PUSH
                } else {
                    rise <= apex + lift && distance <= reach * CHAINED
                };
                let is_survived = rise > -profile.fatal_fall_speed.powi(2) / (2.0 * self.gravity)
                    || medium != Medium::Ground
                    || self.node(to).teleport.is_some();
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
                let way = Way::Leap {
                    aim,
                    jumps,
                    crouches: rise > apex - 8.0 || self.node(to).is_low,
                };
                let edge = Edge {
                    to: Some(to),
                    way,
                    cost: (distance * 1.1 + 80.0 + strain) as f32,
                    is_confirmed: false,
                };
                let key = (aim / dvec3(48.0, 48.0, 24.0)).floor().as_ivec3() * 2
                    + IVec3::Z * i32::from(self.node(to).teleport.is_some());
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

        // A slide, a chute or a strong push may end anywhere.
        for side in (0..4).filter(|side| sides & 1 << side != 0) {
            let aim = from.at + super::grid::SIDES[side].as_dvec2().extend(0.0) * 160.0;
            if from.is_pushed || self.has_drop(id, aim) {
                edges.push(Edge {
                    to: None,
                    way: Way::Leap {
                        aim,
                        jumps: false,
                        crouches: false,
                    },
                    cost: 500.0,
                    is_confirmed: false,
                });
            }
        }
    }

    fn add_climbs(&mut self, id: NodeId, edges: &mut Vec<Edge>) {
        const NEAR: f64 = 56.0;
        let (from, half) = (self.node(id).at, self.profile.width / 2.0);
        let around = |ladder: &Aabb| ladder.grown(dvec3(NEAR, NEAR, self.profile.height));
        let ladders: Vec<_> = self
            .ladders
            .iter()
            .filter(|ladder| around(ladder).touches(&Aabb::point(from)))
            .map(|ladder| (*ladder, around(ladder)))
            .collect();
        for (ladder, around) in ladders {
            // Of the places beside it at one height, the nearest on each side.
            let mut exits = BTreeMap::<[i32; 3], (f64, NodeId)>::new();
            let (low, high) = (cell_of(around.low), cell_of(around.high));
            for cell in (low.x..=high.x)
                .flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)))
                .take(4096)
            {
                for to in self.column(cell) {
                    let at = self.node(to).at;
                    let (away, rise) = (
                        (at - at.clamp(ladder.low, ladder.high)).truncate(),
                        (at.z - from.z).abs(),
                    );
                    let side = (away / away.abs().max_element().max(1.0) * 0.6)
                        .round()
                        .as_ivec2();
                    let rank = (away.length() - 12.0).abs()
                        + 0.1 * at.truncate().distance(ladder.centre().truncate());
                    if around.touches(&Aabb::point(at)) && rise > self.profile.step * 2.0 {
                        exits
                            .entry([side.x, side.y, (at.z / 32.0).floor() as i32])
                            .and_modify(|best| {
                                *best = if rank < best.0 { (rank, to) } else { *best }
                            })
                            .or_insert((rank, to));
                    }
                }
            }
            let is_line = ladder.half().truncate().min_element() >= half && !self.lines.is_empty();
            for into in super::grid::SIDES.map(|side| side.as_dvec2()) {
                let depth = into.abs().dot(ladder.half().truncate());
                let foot = ladder.centre().truncate()
                    - into * if is_line { 4.0 } else { depth + half + 0.5 };
                let body = dotbsp_sim::movement::hull(&self.profile, true)
                    .moved(foot.extend(ladder.centre().z));
                let is_broad = depth <= ladder.half().truncate().min_element() * 2.0 + 1.0;
                if is_broad
                    && self
                        .solids(body, |_, _| false)
                        .overlap(&body, Mask::PLAYER)
                        .is_none()
                {
                    edges.extend(exits.values().map(|&(_, to)| {
                        let aim = self.node(to).at;
                        Edge {
                            to: Some(to),
                            way: Way::Climb(Climb {
                                foot,
                                into,
                                aim,
                                has_held: false,
                                has_left: false,
                            }),
                            cost: (aim.distance(from) * 1.3 + 60.0) as f32,
                            is_confirmed: false,
                        }
                    }));
                }
            }
        }
    }

    /// Whether there is open air just beyond a place, towards `aim`.
    fn has_drop(&self, id: NodeId, aim: DVec3) -> bool {
        let node = self.node(id);
        let body = dotbsp_sim::movement::hull(&self.profile, true)
            .moved(node.at + (aim - node.at).with_z(0.0).normalize_or_zero() * CELL * 1.5);
        let near = self.solids(body.swept(DVec3::NEG_Z * 24.0), |at, _| {
            Some(at) == node.floor
        });
        Some(near.sweep(&body, DVec3::NEG_Z * 20.0, Mask::PLAYER))
            .is_some_and(|below| !below.is_stuck && below.normal.z < 0.7)
    }

    /// Rules out the landings behind walls cheaply: one of a few lines through the arc must be clear.
    fn is_in_sight(&self, from: DVec3, to: DVec3) -> bool {
        let near = self.solids(Aabb::around([from, to]).swept(DVec3::Z * 128.0), |_, _| {
            false
        });
        let is_clear = |a: DVec3, b: DVec3| {
            near.sweep(&Aabb::point(a), b - a, Mask::PLAYER)
                .piece
                .is_none()
        };
        let [start, end] = [from, to].map(|feet| feet + DVec3::Z * 30.0);
        [0.0, 30.0, 70.0].into_iter().any(|above| {
            let [over_start, over_end] =
                [start, end].map(|point| point.with_z(start.z.max(end.z) + above));
            is_clear(over_start, over_end) && is_clear(start, over_start) && is_clear(over_end, end)
        }) || is_clear(start, end)
    }

    /// Runs a manoeuvre on a lone body, through pushes and teleports. It gives the place
    /// where that ended, and what the flight cost beyond its length.
    pub(super) fn fly(
        &mut self,
        mut body: Walker,
        mut manoeuvre: Manoeuvre,
        goal: Option<NodeId>,
        floors: [Option<u32>; 2],
    ) -> Option<(NodeId, f32)> {
        let profile = self.profile;
        let gate = goal.and_then(|goal| self.node(goal).gate);
        let is_solid = |at: u32, thing: &Thing| {
            floors.contains(&Some(at))
                || (thing.kind == Kind::Gate
                    && thing.piece.owner != gate
                    && thing
                        .piece
                        .owner
                        .is_some_and(|owner| !self.survey.restless.contains(&owner)))
        };
        let (mut harm, mut patience, mut teleports) = (0.0, manoeuvre.patience(self.seconds), 0);
        let mut gathered = (Aabb::default(), Nearby::default(), Vec::new());
        for tick in 0..(LONGEST_FLIGHT / self.seconds) as u32 {
            let reach =
                body.reach(&profile, self.seconds)
                    .grown(DVec3::splat(if self.lines.is_empty() {
                        0.0
                    } else {
                        110.0
                    }));
            if reach.join(gathered.0) != gathered.0 {
                let bounds = reach.swept(body.velocity * 0.15).grown(DVec3::splat(16.0));
                gathered = (
                    bounds,
                    self.solids(bounds, is_solid),
                    self.survey.things_in(bounds),
                );
            }
            let (_, near, things) = &gathered;
            let around = Surroundings {
                nearby: near,
                ladders: &self.lines,
                profile: &profile,
            };
            if tick == 0 {
                body.feel(around);
            }
            let Some(command) = manoeuvre.next(&Senses {
                body: &body,
                near,
                profile: &profile,
                seconds: self.seconds,
            }) else {
                drop(gathered);
                return self
                    .land(body.origin, goal.filter(|_| teleports == 0))
                    .map(|to| (to, (harm * 30.0) as f32))
                    .filter(|_| harm < profile.health);
            };
            patience =
                patience.checked_sub(u32::from(body.ground.is_some() || body.water_level >= 2))?;
            let start = body.hull(&profile);
            harm += body.step(command, around, self.seconds).fall_damage;
            let hull = body.hull(&profile);
            for (_, thing) in things.iter().filter(|(_, thing)| {
                !matches!(thing.kind, Kind::Fixed | Kind::Gate | Kind::Ghost)
                    && thing.piece.bounds.touches(&start.join(hull))
            }) {
                match thing.kind {
                    _ if !thing.piece.overlaps(&hull)
                        && !thing.piece.is_crossed(&start, hull.low - start.low) => {}
                    Kind::Hurt {
                        per_second,
                        may_stop: false,
                    } => harm += per_second * self.seconds.max(0.1),
                    Kind::Push(velocity) => body.push(velocity, near, &profile),
                    Kind::Teleport {
                        to, is_on: true, ..
                    } => {
                        (teleports, harm) = (teleports + 1, harm + 0.1);
                        body.teleport(to.of(body.origin));
                        body.velocity = DVec3::ZERO;
                        manoeuvre = Manoeuvre::leap(body.origin, Takeoff::Never, false);
                    }
                    _ => {}
                }
            }
            if harm >= profile.health || teleports > 4 {
                break;
            }
        }
        None
    }

    fn land(&mut self, origin: DVec3, goal: Option<NodeId>) -> Option<NodeId> {
        let is_there = |goal: &NodeId| {
            (self.node(*goal).at - origin)
                .abs()
                .cmple(DVec2::splat(CELL * 1.5).extend(
                    if self.node(*goal).medium == Medium::Water {
                        64.0
                    } else {
                        12.0
                    },
                ))
                .all()
        };
        goal.filter(is_there)
            .or_else(|| self.around(origin, 40.0).first().copied())
    }
}
