//! Gates: doors, hazards, movers and whatever else must move, stop or appear before a body can pass.

use super::Bot;
use crate::goal::Goal;
use crate::nature::{Nature, signature};
use crate::nav::{Field, Flood, PlaceId, Quest, Switch, Tolls, yields_to_touch};
use crate::rehearse::Trial;
use dotbsp_plugin::component::{Command, EntityId};
use dotbsp_sim::movement::Walker;
use std::collections::{BTreeMap, BTreeSet};

/// In units of running: a gate that opens by itself, one that a switch opens, one that must be broken,
/// and one that nothing opens.
const FREE: f32 = 120.0;
const BY_SWITCH: f32 = 1500.0;
const BY_BREAKING: f32 = 3000.0;
pub(super) const BY_FORCE: f32 = 1e5;
const MOST_SWITCHES: usize = 6;
/// In seconds: how long after a switch its gate may begin to change.
const LONGEST_DELAY: f64 = 30.0;
/// How often it may stall at a gate before it gives that up.
const MOST_STALLS: u32 = 6;

/// What has gone wrong at gates.
#[derive(Clone, Default)]
pub(super) struct Setbacks {
    given_up: BTreeSet<EntityId>,
    stalls: BTreeMap<EntityId, u32>,
}

impl Bot<'_> {
    /// The gates that need no switch: those that change by themselves or at a touch, and those that it has opened.
    pub(super) fn free_gates(&self, trial: &Trial) -> Tolls {
        let mut tolls = Tolls::new();
        for feature in &self.nav.survey.features {
            let id = feature.entity;
            let is_free = trial.opened.contains(&id)
                || self.nav.survey.restless.contains(&id)
                || trial.world.entity(id).is_none_or(yields_to_touch);
            if is_free && !self.setbacks.given_up.contains(&id) {
                tolls.insert(id, FREE);
            }
        }
        tolls
    }

    /// Lets a flood through each gate of which it has reached a switch. Returns false if there is none.
    pub(super) fn release_gates(&mut self, flood: &mut Flood, trial: &Trial) -> bool {
        let mut has_released = false;
        for gate in flood.shut_gates() {
            if self.setbacks.given_up.contains(&gate) || trial.opened.contains(&gate) {
                continue;
            }
            let mut switches = self.nav.wiring.switches(&trial.world, gate).into_iter();
            if let Some(switch) =
                switches.find(|&switch| self.place_to_work(switch, flood, trial).is_some())
            {
                let toll = match switch {
                    Switch::Break(_) => BY_BREAKING,
                    Switch::Use(_) | Switch::Touch(_) => BY_SWITCH,
                };
                flood.release(&self.nav, gate, toll);
                has_released = true;
            }
        }
        has_released
    }

    /// Lets a flood through every gate, as if all could be opened.
    pub(super) fn force_gates(&mut self, flood: &mut Flood, quest: &mut Quest) {
        while !flood.run(&mut self.nav, quest) && !flood.shut_gates().is_empty() {
            for gate in flood.shut_gates() {
                flood.release(&self.nav, gate, BY_FORCE);
            }
        }
    }

    /// A reached place from which a switch can be worked, or from which a short leap may touch it.
    pub(super) fn place_to_work(
        &mut self,
        switch: Switch,
        flood: &Flood,
        trial: &Trial,
    ) -> Option<PlaceId> {
        /// A trigger may lie between two places, or above them.
        const LEEWAY: f64 = 72.0;
        let goal = self.goal_of(switch, &trial.world)?;
        for bounds in goal.bounds() {
            let vicinity = bounds.grown(goal.range() + LEEWAY);
            for id in self.nav.known_places_in(vicinity) {
                let place = self.nav.place(id);
                let body = Walker::new(place.at, Default::default());
                let is_touched = matches!(switch, Switch::Touch(_));
                if flood.has_reached(id)
                    && (is_touched || goal.would_hold(&trial.world, trial.player, &body))
                {
                    return Some(id);
                }
            }
        }
        None
    }

    /// The first gate on the way that needs a switch.
    pub(super) fn first_shut_gate(
        &self,
        field: &Field,
        start: PlaceId,
        flood: &Flood,
    ) -> Option<EntityId> {
        let mut gates = field
            .path(&self.nav, start)
            .filter_map(|link| self.nav.link(link).gate);
        gates.find(|gate| flood.tolls.get(gate).is_some_and(|&toll| toll > FREE))
    }

    /// Works the switches that reach a gate, one after another, until it changes. A counter may need them all.
    pub(super) fn open(&mut self, start: &Trial, gate: EntityId, depth: u32) -> Option<Trial> {
        // Until it is open, no way to a switch may lead through it.
        self.setbacks.given_up.insert(gate);
        let depth = depth.checked_sub(1)?;
        let surveyed = self.nav.survey.signatures.get(&gate).copied();
        let mut trial = start.fork(self.game);
        // The switch of another gate, or the way here, may have seen to it.
        let mut is_open = self.changes(&trial, gate, surveyed);
        for switch in self
            .nav
            .wiring
            .switches(&start.world, gate)
            .into_iter()
            .take(MOST_SWITCHES)
        {
            if is_open {
                break;
            }
            self.worked.insert(switch);
            if let Ok(worked) = self.work(trial.fork(self.game), switch, Some(depth)) {
                is_open = self.changes(&worked, gate, surveyed);
                trial = worked;
            }
        }
        if !is_open {
            return None;
        }
        self.setbacks.given_up.remove(&gate);
        trial.opened.push(gate);
        Some(trial)
    }

    /// A goal that is switched off is a gate of its own.
    pub(super) fn switch_on(&mut self, start: Trial, goal: &Goal, depth: u32) -> Trial {
        let is_off = |id: &EntityId| {
            let entity = start.world.entity(*id);
            entity.is_some_and(|entity| Nature::of(entity).is_volume() && !entity.is_volume())
                && !self.nav.survey.restless.contains(id)
        };
        match goal.entities().first() {
            Some(&first) if goal.entities().iter().all(is_off) => {
                self.open(&start, first, depth).unwrap_or(start)
            }
            _ => start,
        }
    }

    pub(super) fn note_stall_at_gate(&mut self, gate: EntityId) {
        let stalls = self.setbacks.stalls.entry(gate).or_default();
        *stalls += 1;
        if *stalls >= MOST_STALLS {
            self.setbacks.given_up.insert(gate);
        }
    }

    /// Whether a gate is, or soon becomes, other than the survey found it.
    fn changes(
        &mut self,
        trial: &Trial,
        gate: EntityId,
        surveyed: Option<crate::nature::Signature>,
    ) -> bool {
        let mut watched = trial.fork(self.game);
        (0..watched.ticks(LONGEST_DELAY)).any(|_| {
            let has_changed = signature(&watched.world, gate) != surveyed;
            watched.tick(Command::default());
            self.nav.effort += 1;
            has_changed
        })
    }
}
