//! Exploring: when it sees no way, the bot changes what it can and looks at the map afresh.
//!
//! It goes to the far end of its way, and then works each switch in reach, the farthest first. If the
//! map is then different, and that opens anything new, it goes on from there as from a new start.

use super::{Bot, Journey};
use crate::goal::Goal;
use crate::nature::signature;
use crate::nav::{Flood, Nav, PlaceId, Switch};
use crate::pilot::Move;
use crate::rehearse::{Action, Ending, Trial};
use glam::{DVec3, IVec3};
use std::collections::BTreeSet;

/// In seconds: how long it waits for what it has set off.
const WAIT: f64 = 8.0;
/// How many switches it tries in one turn.
const SWITCHES_A_TURN: usize = 12;
/// A change counts if it brings so many cells of this width into reach.
const LEAST_GAIN: usize = 4;
const CELL: f64 = 96.0;
/// What a survey costs, in the navigator's effort.
const SURVEY_EFFORT: u64 = 100_000;

impl Bot<'_> {
    /// Returns a trial in which the body has come to the journey's goal.
    pub(super) fn explore(&mut self, journey: &mut Journey, flood: &Flood) -> Option<Trial> {
        let known = self.cells_of(flood);
        let far_end = self.far_end(flood)?;
        let goal = Goal::point(self.nav.place(far_end).at);
        let at_far_end = self.run_errand(journey.start.fork(self.game), &goal, journey.depth);
        let mut latest = at_far_end.unwrap_or_else(|stopped| stopped.trial);
        if let Some(trial) = self.look_again(&latest, journey, flood.cost(far_end), &known) {
            return Some(trial);
        }
        for (come, switch) in self.switches_to_try(journey, flood) {
            if self.nav.effort >= self.limit {
                break;
            }
            self.explored.insert(switch);
            let worked = self.work(latest.fork(self.game), switch, Some(1));
            let worked =
                worked.or_else(|_| self.work(journey.start.fork(self.game), switch, Some(1)));
            let Ok(worked) = worked else {
                continue;
            };
            if let Some(trial) = self.look_again(&worked, journey, come, &known) {
                return Some(trial);
            }
            latest = worked;
        }
        None
    }

    /// The place to rest that is farthest along the way.
    pub(super) fn far_end(&self, flood: &Flood) -> Option<PlaceId> {
        let is_safe = |id: &PlaceId| {
            let place = self.nav.place(*id);
            place.is_restful() && place.gate.is_none() && !place.is_on_rim
        };
        let safe = flood.reached.iter().copied().filter(is_safe);
        safe.max_by(|&a, &b| flood.cost(a).total_cmp(&flood.cost(b)))
    }

    /// Those in reach that have links and have not been tried, each with the length of the way to it.
    fn switches_to_try(&mut self, journey: &Journey, flood: &Flood) -> Vec<(f32, Switch)> {
        let mut found = Vec::new();
        for entity in journey.start.world.entities() {
            if let Some(switch) = Switch::of(entity)
                && self.nav.wiring.does_something(&journey.start.world, entity)
                && !self.explored.contains(&switch)
                && let Some(place) = self.place_to_work(switch, flood, &journey.start)
            {
                found.push((flood.cost(place), switch));
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.truncate(SWITCHES_A_TURN);
        found
    }

    /// Waits, and if the map has changed so that more is in reach, goes on to the goal from there.
    fn look_again(
        &mut self,
        trial: &Trial,
        journey: &mut Journey,
        come: f32,
        known: &BTreeSet<[i32; 3]>,
    ) -> Option<Trial> {
        let mut waited = trial.fork(self.game);
        let wait = Action::of([Move::stop(), Move::wait(waited.ticks(WAIT))]);
        let mut look = match waited.perform(wait, journey.goal) {
            Ending::Arrived => return Some(waited),
            Ending::Failed => trial.fork(self.game),
            Ending::Done | Ending::Teleported => waited,
        };
        let is_somewhere_new = !known.contains(&cell(look.walker().origin));
        if !self.looks.insert(self.changes_in(&look)) && !is_somewhere_new {
            return None;
        }
        look.perform(Action::default(), journey.goal);

        // The new survey takes what is open now as its starting state.
        look.opened.clear();
        let mut fresh = Nav::new(&look.world, self.blueprint, look.player, self.game);
        fresh.effort = self.nav.effort + SURVEY_EFFORT;
        fresh.counts = self.nav.counts;
        let former_nav = std::mem::replace(&mut self.nav, fresh);
        let former_setbacks = std::mem::take(&mut self.setbacks);
        let former_limit = self.limit;
        // A new start may be a dead end, so some effort is kept back.
        self.limit -= self.limit.saturating_sub(self.nav.effort) / 3;

        let mut onward = self.set_out(look, journey.goal, journey.depth);
        let flood = self.flood(&mut onward);
        let gain = self.cells_of(&flood).difference(known).count();
        let attempt = (flood.has_found_goal() || gain >= LEAST_GAIN)
            .then(|| self.press_on(onward.start, journey.goal));

        let fresh = std::mem::replace(&mut self.nav, former_nav);
        (self.nav.effort, self.nav.counts) = (fresh.effort, fresh.counts);
        (self.setbacks, self.limit) = (former_setbacks, former_limit);
        match attempt? {
            Ok(trial) => Some(trial),
            Err(stopped) => {
                journey.note_stall(come + gain as f32 * CELL as f32 / 4.0, stopped);
                None
            }
        }
    }

    /// All that is not as the survey found it and may matter to a traveller, as text.
    fn changes_in(&self, trial: &Trial) -> String {
        let world = &trial.world;
        let survey = &self.nav.survey;
        let changed = survey.signatures.iter().filter(|&(&id, &surveyed)| {
            !survey.restless.contains(&id) && signature(world, id) != Some(surveyed)
        });
        let changed = Vec::from_iter(changed.map(|(id, _)| id));
        let body = trial.walker();
        let name = world
            .entity(trial.player)
            .map(|entity| (&entity.name, &entity.class));
        let solids = world
            .entities()
            .into_iter()
            .filter(|entity| entity.is_solid())
            .count();
        format!(
            "{changed:?} {solids} {name:?} {} {:?}",
            body.gravity, body.run_speed
        )
    }

    fn cells_of(&self, flood: &Flood) -> BTreeSet<[i32; 3]> {
        flood
            .reached
            .iter()
            .map(|&id| cell(self.nav.place(id).at))
            .collect()
    }
}

fn cell(point: DVec3) -> [i32; 3] {
    IVec3::to_array(&((point + 1.0) / CELL).floor().as_ivec3())
}
