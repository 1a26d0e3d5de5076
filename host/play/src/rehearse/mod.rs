//! Rehearsal: a search through forks of the world for inputs that take a body along the navigator's way.
//! Timed hazards, movers and falling floors need no model here, as each try meets the real ones.

mod options;
mod trial;

pub(crate) use options::Situation;
pub(crate) use trial::{Action, Ending, Part, Trial};

use crate::Game;
use crate::dice::Dice;
use crate::goal::Goal;
use crate::hazards::threat;
use crate::nav::{Field, HEALTH_COST, Nav, PlaceId};
use foldhash::HashMap;
use glam::IVec3;
use std::collections::{BTreeMap, BTreeSet};

/// This many tries with no progress is a stall.
const PATIENCE: u64 = 500;
/// A long wait counts as several tries.
const TICKS_A_TRY: u64 = 200;
/// Each state holds a world, so the worst are dropped.
const MOST_STATES: usize = 400;
/// In units of running: what a failed try and a visit to a well-trodden spot cost, and what counts as progress.
const TRY_COST: f32 = 5.0;
const VISIT_COST: f32 = 10.0;
const PROGRESS: f32 = 12.0;
/// In the navigator's effort: a tick of a world, and how many entities make one more in a fork.
const TICK_EFFORT: u64 = 3;
const ENTITIES_FOR_AN_EFFORT: u64 = 6;

pub(crate) enum Outcome {
    Arrived(Trial),
    /// The farthest that it got, and where that is.
    Stalled(Trial, Option<PlaceId>),
}

/// A search that can go on under a new field after a stall.
pub(crate) struct Rehearsal {
    /// By their numbers, oldest first. The first is where it began.
    states: BTreeMap<u32, State>,
    made: u32,
    health_at_start: i32,
    fork_effort: u64,
    dice: Dice,
    pub tries: u64,
}

struct State {
    trial: Trial,
    place: Option<PlaceId>,
    /// The planned actions that are left; the last is the next. `None` until it is first tried from.
    planned: Option<Vec<Action>>,
}

/// The states to try from, cheapest first: the bits of a cost, which sort as it does, and a state's number.
type Agenda = BTreeSet<(u32, u32)>;

impl Rehearsal {
    pub fn new(start: Trial) -> Self {
        let mut rehearsal = Self {
            states: BTreeMap::new(),
            made: 0,
            health_at_start: start.health(),
            fork_effort: start.world.entities().len() as u64 / ENTITIES_FOR_AN_EFFORT + 10,
            dice: Dice::new(0),
            tries: 0,
        };
        rehearsal.keep(start, None);
        rehearsal
    }

    /// Searches until it arrives, stalls, or the navigator's effort is at `limit`.
    pub fn run(
        &mut self,
        nav: &mut Nav,
        field: &Field,
        goal: &Goal,
        game: Game,
        limit: u64,
    ) -> Outcome {
        let mut agenda = self.locate_all(nav, field);
        let mut best = agenda.first().map_or((f32::MAX, 0), |&(bits, number)| {
            (f32::from_bits(bits), number)
        });
        let mut visits = HashMap::<IVec3, f32>::default();
        let mut fruitless = 0;
        while fruitless < PATIENCE
            && nav.effort < limit
            && let Some((bits, number)) = agenda.pop_first()
        {
            agenda.insert(((f32::from_bits(bits) + TRY_COST).to_bits(), number));
            let (mut trial, action) = self.next_try(number, nav, field, goal, game);
            let began = trial.world.now().0;
            let ending = trial.perform(action, goal);
            let ticks = trial.world.now().0 - began;
            nav.effort += self.fork_effort + ticks * TICK_EFFORT;
            fruitless += 1 + ticks / TICKS_A_TRY;
            self.tries += 1;
            match ending {
                Ending::Arrived => return Outcome::Arrived(trial),
                Ending::Failed => continue,
                Ending::Done | Ending::Teleported => {}
            }
            let Some((place, cost)) = appraise(nav, field, &trial, self.health_at_start) else {
                continue;
            };
            let cell = (trial.walker().origin / 32.0).floor().as_ivec3();
            let visited = visits.entry(cell).or_default();
            let number = self.keep(trial, Some(place));
            agenda.insert(((cost + *visited * VISIT_COST).to_bits(), number));
            *visited += 1.0;
            if cost < best.0 - PROGRESS {
                best = (cost, number);
                fruitless = 0;
            }
            if agenda.len() > MOST_STATES
                && let Some((_, worst)) = agenda.pop_last()
                && worst != 0
                && worst != best.1
            {
                self.states.remove(&worst);
            }
        }
        let farthest = &self.states[&best.1];
        Outcome::Stalled(farthest.trial.fork(game), farthest.place)
    }

    fn keep(&mut self, trial: Trial, place: Option<PlaceId>) -> u32 {
        let state = State {
            trial,
            place,
            planned: None,
        };
        self.states.insert(self.made, state);
        self.made += 1;
        self.made - 1
    }

    /// Places each state in a new field, and drops those that it has no way from.
    fn locate_all(&mut self, nav: &mut Nav, field: &Field) -> Agenda {
        let mut agenda = Agenda::new();
        self.states.retain(|&number, state| {
            let appraisal = appraise(nav, field, &state.trial, self.health_at_start);
            state.place = appraisal.map(|(place, _)| place);
            state.planned = None;
            agenda.extend(appraisal.map(|(_, cost)| (cost.to_bits(), number)));
            appraisal.is_some() || number == 0
        });
        agenda
    }

    /// A fork of a state, and what to try in it: a planned action while there is one, and then guesses.
    fn next_try(
        &mut self,
        number: u32,
        nav: &Nav,
        field: &Field,
        goal: &Goal,
        game: Game,
    ) -> (Trial, Action) {
        let state = self
            .states
            .get_mut(&number)
            .expect("the agenda lists only kept states");
        let place = state.place.expect("the agenda lists only placed states");
        let (world, body) = (&state.trial.world, state.trial.walker());
        let situation = Situation::new(nav, world, body, place, field.path(nav, place), goal);
        let planned = state.planned.get_or_insert_with(|| {
            let mut actions = situation.planned();
            actions.reverse();
            actions
        });
        let action = planned
            .pop()
            .unwrap_or_else(|| situation.guess(&mut self.dice));
        (state.trial.fork(game), action)
    }
}

/// The place that a body is at, and what it costs to reach the goal from there, its wounds included.
fn appraise(
    nav: &mut Nav,
    field: &Field,
    trial: &Trial,
    health_at_start: i32,
) -> Option<(PlaceId, f32)> {
    /// In units of running: what each unit of speed that is lacking costs where a body must hop on.
    const HOPPING_SPEED: (f64, f64) = (600.0, 0.15);
    let body = trial.walker();
    let costs = nav.locate(&body).into_iter().filter_map(|id| {
        let distance = nav.place(id).at.distance(body.origin) as f32;
        Some((id, field.cost(id)? + distance))
    });
    let (place, mut cost) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
    // In a hazard, the next hit is as good as taken.
    let health = trial.health() as f32 - threat(&trial.world, &body.hull(&nav.physics.profile));
    cost += (health_at_start as f32 - health).max(0.0) * HEALTH_COST;
    if nav.place(place).is_hasty {
        let (wanted, price) = HOPPING_SPEED;
        cost += ((wanted - body.velocity.length()).max(0.0) * price) as f32;
    }
    (health > 0.0).then_some((place, cost))
}
