//! Rehearsal: a search through forks of the world for inputs that get a body to its goal.
//! Timed hazards, movers and falling floors need no model here, as each try meets the real ones.

mod options;
mod trial;

pub(crate) use options::Part;
pub(crate) use trial::Trial;

use crate::Game;
use crate::goal::Goal;
use crate::nav::{Field, Nav, NodeId};
use dotbsp_plugin::component::Space;

use options::Action;
use std::collections::{BTreeMap, BTreeSet};

/// This many tries with no progress is a stall.
const PATIENCE: u32 = 1000;
/// A long wait counts as many tries.
const TICKS_A_TRY: u64 = 150;
const MOST_KEPT: usize = 1500;
/// In units of distance: what a failed try, a visit to a well-trodden spot and a point of health cost.
const TRY_COST: f32 = 6.0;
const VISIT_COST: f32 = 12.0;
const HEALTH_COST: f32 = 25.0;

pub(crate) enum Outcome {
    Arrived(Trial),
    /// The farthest that it got, and where that is.
    Stalled(Trial, Option<NodeId>),
}

/// A search that can go on under a new field after a stall.
pub(crate) struct Search {
    /// By their numbers, oldest first.
    states: BTreeMap<u32, State>,
    made: u32,
    /// How often it has been run.
    round: u32,
    health: i32,
}

struct State {
    trial: Trial,
    place: Option<(NodeId, f32)>,
    /// The last is the next. `None` until it is first expanded.
    untried: Option<Vec<Action>>,
}

impl Search {
    pub fn new(start: Trial) -> Self {
        let health = start.health();
        Self {
            states: [(
                0,
                State {
                    trial: start,
                    place: None,
                    untried: None,
                },
            )]
            .into(),
            made: 1,
            round: 0,
            health,
        }
    }

    /// Each try takes one from `budget`.
    pub fn run(
        &mut self,
        nav: &mut Nav,
        field: &Field,
        goal: &Goal,
        game: Game,
        budget: &mut u32,
    ) -> Outcome {
        self.round += 1;
        let mut open = BTreeSet::new();
        for (&number, state) in &mut self.states {
            (state.place, state.untried) = (locate(nav, field, &state.trial), None);
            open.extend(state.place.map(|(_, cost)| {
                (
                    (cost
                        + self.health.saturating_sub(state.trial.health()).max(0) as f32
                            * HEALTH_COST)
                        .to_bits(),
                    number,
                )
            }));
        }
        let mut best = open.first().map_or((f32::MAX, 0), |&(bits, number)| {
            (f32::from_bits(bits), number)
        });
        let (mut visits, mut fruitless) = (BTreeMap::<[i32; 3], f32>::new(), 0);
        while let Some((bits, number)) = open
            .pop_first()
            .filter(|_| fruitless < PATIENCE && *budget > 0)
        {
            let Some(State {
                trial,
                place: Some((node, _)),
                untried,
            }) = self.states.get_mut(&number)
            else {
                continue;
            };
            let Some(action) = untried
                .get_or_insert_with(|| options::list(nav, field, *node, trial, goal, self.round))
                .pop()
            else {
                continue;
            };
            open.insert(((f32::from_bits(bits) + TRY_COST).to_bits(), number));

            let mut next = trial.fork(game);
            let outcome = next.perform(action, goal);
            let effort = 1 + ((next.world.now().0 - trial.world.now().0) / TICKS_A_TRY) as u32;
            (fruitless, *budget) = (fruitless + effort, budget.saturating_sub(effort));
            let Some(has_arrived) = outcome else {
                continue;
            };
            if has_arrived {
                return Outcome::Arrived(next);
            }
            let Some(place @ (_, cost)) = locate(nav, field, &next) else {
                continue;
            };
            let cost = cost + self.health.saturating_sub(next.health()).max(0) as f32 * HEALTH_COST;
            let visited = visits
                .entry((next.walker().origin / 32.0).floor().as_ivec3().into())
                .or_default();
            open.insert(((cost + *visited * VISIT_COST).to_bits(), self.made));
            *visited += 1.0;
            if cost < best.0 - 8.0 {
                (best, fruitless) = ((cost, self.made), 0);
            }
            self.states.insert(
                self.made,
                State {
                    trial: next,
                    place: Some(place),
                    untried: None,
                },
            );
            self.made += 1;
            if open.len() > MOST_KEPT {
                open.pop_last()
                    .filter(|&(_, worst)| worst != 0 && worst != best.1)
                    .map(|(_, worst)| self.states.remove(&worst));
            }
        }

        let farthest = &self.states[&best.1];
        Outcome::Stalled(
            farthest.trial.fork(game),
            farthest.place.map(|(node, _)| node),
        )
    }
}

/// The place that a living body is at, and the cost from there to the goal.
fn locate(nav: &mut Nav, field: &Field, trial: &Trial) -> Option<(NodeId, f32)> {
    let body = trial
        .world
        .body(trial.player)
        .filter(|body| body.is_alive)?;
    let (origin, is_afloat) = (
        body.origin.as_dvec3(),
        body.water_level >= 2 || !body.is_on_ground,
    );
    let near = nav
        .around(origin, if is_afloat { 56.0 } else { 20.0 })
        .into_iter();
    // It cannot be in a teleport that is on, or inside what is solid.
    let possible = near.filter(|&id| {
        nav.node(id)
            .teleport
            .is_none_or(|(_, switch, _)| switch.is_some())
    });
    let mut costs = possible.filter_map(|id| {
        Some((
            id,
            field.cost(id)? + nav.node(id).at.distance(origin) as f32,
        ))
    });
    // In a hazard, the next hit is as good as taken.
    let threat = trial.threat(&trial.walker().hull(trial.world.profile()));
    costs
        .next()
        .map(|(id, cost)| (id, cost + threat * HEALTH_COST))
        .filter(|_| threat < body.health as f32)
}
