//! Trying a guessed jump, drop or climb with the movement code, on a lone body in a frozen map.

use super::grid::{CELL, SIDES};
use super::leaps::{CHAINED, Edge, Plan, Way};
use super::survey::{Kind, Thing};
use super::{Medium, Nav, NodeId};
use crate::pilot::{Manoeuvre, Senses, Takeoff, Via};
use dotbsp_sim::collide::{Aabb, Mask, Nearby};
use dotbsp_sim::movement::{Surroundings, Walker};
use glam::{DVec2, DVec3, dvec3};

const LONGEST_FLIGHT: f64 = 8.0;
/// After this, a patch of places is taken to be out of reach.
const MOST_MISSES: usize = 160;
/// The longest leap that is tried from rest, and the longest that is tried round a corner.
const SHORT: f64 = 110.0;
const BENDABLE: f64 = 180.0;
/// What a point of health costs, in units of distance.
const HEALTH_COST: f64 = 30.0;

impl Nav<'_> {
    /// The edge then leads to wherever the body came down, or nowhere.
    pub(super) fn confirm(&mut self, from: NodeId, edge: Edge) -> Edge {
        let (start, goal) = (self.node(from).at, edge.to);
        let mut best = Edge {
            to: None,
            is_confirmed: true,
            ..edge
        };
        let patch = goal.map(|goal| {
            (self.node(goal).at / dvec3(64.0, 64.0, 32.0))
                .floor()
                .as_ivec3()
        });
        if patch
            .and_then(|patch| self.misses.get(&patch))
            .is_some_and(|&misses| misses > MOST_MISSES)
        {
            return best;
        }
        let floors = [Some(from), goal].map(|id| self.node(id?).floor);
        let standing = Walker {
            is_crouched: self.node(from).is_low,
            gravity: self.gravity_scale,
            ..Walker::new(start, Default::default())
        };
        let tries: Vec<_> = match edge.way {
            Way::Leap(plan) => self
                .variations(from, plan, goal.is_some())
                .into_iter()
                .map(|(plan, extra)| (Way::Leap(plan), extra))
                .collect(),
            other => vec![(other, 0.0)],
        };
        if let Some(patch) = patch {
            // A climb or a lift goes much the same from wherever it starts.
            let effort = if matches!(edge.way, Way::Leap(Plan { via: None, .. })) {
                1 + 2 * tries.len().min(2)
            } else {
                20
            };
            *self.misses.entry(patch).or_default() += effort;
        }
        for (way, extra) in tries {
            let (body, manoeuvre) = match way {
                Way::Leap(Plan {
                    aim,
                    via,
                    jumps,
                    crouches,
                    pace,
                }) => {
                    let first = if let Some(Via::Round(point, _) | Via::Lift(point)) = via {
                        point
                    } else {
                        aim.truncate()
                    };
                    let velocity = (first - start.truncate()).normalize_or_zero().extend(0.0)
                        * self.profile.run_speed
                        * pace;
                    let takeoff = match jumps {
                        true if pace == 1.0 && self.has_drop(from, aim) => Takeoff::AtEdge,
                        true => Takeoff::After(0),
                        false => Takeoff::Never,
                    };
                    // With no drop to clear, it is a hazard or a wall, and the jump must begin a step before it.
                    let back = (0..4)
                        .min_by_key(|&side| {
                            (SIDES[side].as_dvec2().dot(velocity.truncate())) as i32
                        })
                        .and_then(|side| self.steps(from)[side]);
                    let origin = back
                        .filter(|_| takeoff == Takeoff::After(0) && pace == 1.0)
                        .map_or(start, |back| self.node(back).at);
                    (
                        Walker {
                            origin,
                            velocity,
                            ..standing
                        },
                        Manoeuvre::bent_leap(aim, via, takeoff, crouches),
                    )
                }
                Way::Climb(climb) => (standing, Manoeuvre::Climb(climb)),
                _ => continue,
            };
            let Some((to, cost)) = self.fly(body, manoeuvre, goal, floors) else {
                continue;
            };
            if best.to.is_none() || Some(to) == goal {
                best = Edge {
                    to: Some(to),
                    way,
                    cost: edge.cost + cost + extra,
                    is_confirmed: true,
                };
            }
            if let Some(patch) = patch.filter(|_| goal == Some(to)) {
                self.misses.remove(&patch);
                break;
            }
        }
        best
    }

    /// Where a body that is let go at a point comes to rest.
    pub(super) fn drop_from(&mut self, mut origin: DVec3) -> Option<(NodeId, f32)> {
        let body = dotbsp_sim::movement::hull(&self.profile, false).moved(origin);
        origin += self
            .solids(body.grown(DVec3::splat(64.0)), |_, thing| {
                thing.kind == Kind::Gate
            })
            .free_spot(&body, 64.0)
            .unwrap_or_default();
        self.fly(
            Walker::new(origin, Default::default()),
            Manoeuvre::leap(origin, Takeoff::Never, false),
            None,
            [None; 2],
        )
    }

    /// The ways in which a leap is worth trying, each with what it costs on top. One that a wall plainly stops is left out.
    fn variations(&self, from: NodeId, plan: Plan, is_aimed: bool) -> Vec<(Plan, f32)> {
        if !is_aimed || plan.via.is_some() {
            return vec![(plan, 0.0)];
        }
        let (start, aim) = (self.node(from).at, plan.aim);
        let (way, high) = (
            (aim - start).truncate(),
            Plan {
                jumps: true,
                crouches: true,
                ..plan
            },
        );
        let near = self.solids(
            Aabb::around([start, aim])
                .swept(DVec3::Z * 128.0)
                .grown(dvec3(64.0, 64.0, 0.0)),
            |_, _| false,
        );
        let mut plans = Vec::new();
        if is_in_sight(&near, start, None, aim) {
            plans.extend([
                (plan, 0.0),
                (
                    Plan {
                        crouches: plan != high,
                        ..high
                    },
                    20.0,
                ),
            ]);
            if way.length() < SHORT && aim.z > start.z {
                plans.extend([
                    (Plan { pace: 0.0, ..high }, 60.0),
                    (
                        Plan {
                            pace: 0.0,
                            via: Some(Via::Round(start.truncate(), 0.12)),
                            ..high
                        },
                        120.0,
                    ),
                ]);
            } else if way.length() > BENDABLE {
                plans.push((
                    Plan {
                        pace: CHAINED,
                        ..high
                    },
                    600.0,
                ));
            }
        }
        let is_blocked = || {
            near.sweep(
                &dotbsp_sim::movement::hull(&self.profile, true)
                    .moved(start.with_z(start.z.max(aim.z) + 40.0)),
                way.extend(0.0),
                Mask::PLAYER,
            )
            .piece
            .is_some()
        };
        if way.length() < BENDABLE && (aim.z - start.z).abs() < 80.0 && is_blocked() {
            // Under a low ceiling the flight is short, and it must not hold back.
            plans.extend(is_in_sight(&near, start, None, aim).then_some((
                Plan {
                    via: Some(Via::Round(aim.truncate(), 0.2)),
                    crouches: false,
                    pace: 1.1,
                    ..high
                },
                200.0,
            )));
            for side in [28.0, -28.0, 60.0, -60.0] {
                let point = start.truncate() + way / 2.0 + way.perp().normalize_or_zero() * side;
                let pace =
                    (point.distance(start.truncate()) / 0.33 / self.profile.run_speed).min(0.99);
                plans.extend(is_in_sight(&near, start, Some(point), aim).then_some((
                    Plan {
                        via: Some(Via::Round(point, 0.33)),
                        pace,
                        ..high
                    },
                    300.0,
                )));
            }
        }
        plans
    }

    /// Runs a manoeuvre through pushes and teleports. It gives the place where that ended,
    /// and what the flight cost beyond its length. `floors` are things to count as solid.
    fn fly(
        &mut self,
        mut body: Walker,
        mut manoeuvre: Manoeuvre,
        goal: Option<NodeId>,
        floors: [Option<u32>; 2],
    ) -> Option<(NodeId, f32)> {
        let (profile, gate) = (self.profile, goal.and_then(|goal| self.node(goal).gate));
        let mechanics = self.mechanics;
        let stays = |thing: &Thing| {
            thing.piece.owner != gate
                && thing
                    .piece
                    .owner
                    .is_some_and(|owner| !self.survey.restless.contains(&owner))
        };
        let is_solid = |at: u32, thing: &Thing| {
            floors.contains(&Some(at))
                || (thing.kind == Kind::Gate
                    && (stays(thing) || floors == [None; 2] && goal.is_none()))
        };
        let (mut harm, mut hurt_by, mut patience, mut teleports) =
            (0.0, Vec::new(), manoeuvre.patience(self.seconds), 0);
        // A plain leap that has missed its aim is not followed to wherever it ends.
        let aimed = goal.filter(|_| matches!(manoeuvre, Manoeuvre::Leap(leap) if !matches!(leap.via, Some(Via::Lift(_))))).map(|goal| self.node(goal).at.z);
        let lowest = aimed.map_or(f64::MIN, |height| {
            height.min(body.origin.z) - profile.height
        });
        let longest = aimed.map_or(LONGEST_FLIGHT, |height| {
            2.0 + (2.0 * (body.origin.z - height).max(0.0) / self.gravity).sqrt()
        });
        let mut gathered = (Aabb::default(), Nearby::default(), Vec::new());
        for tick in 0..(LONGEST_FLIGHT / self.seconds) as u32 {
            let reach = body
                .reach(&profile, &mechanics, self.seconds)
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
                mechanics: &mechanics,
            };
            if tick == 0 {
                body.feel(around);
            }
            let Some(command) = manoeuvre.next(&Senses {
                body: &body,
                near,
                profile: &profile,
                mechanics: &mechanics,
                seconds: self.seconds,
            }) else {
                drop(gathered);
                return self
                    .land(body.origin, goal.filter(|_| teleports == 0))
                    .map(|to| (to, (harm * HEALTH_COST) as f32));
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
                    // However brief, a touch costs half a second's worth.
                    Kind::Hurt {
                        per_second,
                        may_stop: false,
                    } if !hurt_by.contains(&thing.piece.owner) => {
                        hurt_by.push(thing.piece.owner);
                        harm += per_second / 2.0;
                    }
                    Kind::Push(velocity) => body.push(velocity, near, &profile),
                    Kind::Teleport {
                        to, is_on: true, ..
                    } => {
                        if let Some(goal) = goal.filter(|&goal| {
                            self.node(goal)
                                .teleport
                                .is_some_and(|(end, ..)| end == to.of(self.node(goal).at))
                        }) {
                            return Some((goal, (harm * HEALTH_COST) as f32));
                        }
                        teleports += 1;
                        body.teleport(to.of(body.origin));
                        body.velocity = DVec3::ZERO;
                        manoeuvre = Manoeuvre::leap(body.origin, Takeoff::Never, false);
                    }
                    _ => {}
                }
            }
            let has_fallen_short =
                body.velocity.z < 0.0 && body.origin.z < lowest && !body.is_pushed;
            if harm >= profile.health
                || teleports > 4
                || (teleports == 0
                    && (has_fallen_short || f64::from(tick) * self.seconds > longest))
            {
                break;
            }
        }
        None
    }

    fn land(&mut self, origin: DVec3, goal: Option<NodeId>) -> Option<NodeId> {
        let is_there = |goal: &NodeId| {
            let height = if self.node(*goal).medium == Medium::Water {
                64.0
            } else {
                12.0
            };
            (self.node(*goal).at - origin)
                .abs()
                .cmple(DVec2::splat(CELL * 1.5).extend(height))
                .all()
        };
        goal.filter(is_there)
            .or_else(|| self.around(origin, 40.0).first().copied())
    }
}

/// Whether one of a few lines through a leap's arc is clear.
fn is_in_sight(near: &Nearby, from: DVec3, via: Option<DVec2>, to: DVec3) -> bool {
    let is_clear = |a: DVec3, b: DVec3| {
        near.sweep(&Aabb::point(a), b - a, Mask::PLAYER)
            .piece
            .is_none()
    };
    let [start, end] = [from, to].map(|feet| feet + DVec3::Z * 30.0);
    let is_clear_at = |above: f64| {
        let [over_start, over_end] =
            [start, end].map(|point| point.with_z(start.z.max(end.z) + above));
        let middle = via.map_or(over_end, |via| via.extend(over_end.z));
        is_clear(over_start, middle)
            && (via.is_none() || is_clear(middle, over_end))
            && is_clear(start, over_start)
            && is_clear(over_end, end)
    };
    [0.0, 30.0, 70.0].into_iter().any(is_clear_at) || (via.is_none() && is_clear(start, end))
}
