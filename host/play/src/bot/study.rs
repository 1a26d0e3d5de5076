//! Studying a map: the navigator learns its ways, and nothing is rehearsed.

use super::{Bot, DEPTH};
use crate::goal::{Goal, Target};
use crate::nav::{Flood, LinkId, PlaceId, Quest, Scout};
use crate::rehearse::Trial;

impl Bot<'_> {
    /// Finds, within so much effort, the places that steps and plain leaps would lead to from one if all gates
    /// were open. `study` is the world and the body that it was made for.
    pub fn map_out(&mut self, study: &Trial, from: PlaceId, effort: u64) -> Vec<PlaceId> {
        let nowhere = Goal::boxes(Vec::new());
        let world = study.world.fork((self.game)());
        let mut quest = Quest::new(Target::new(&nowhere, world, study.player));
        let (health, tolls) = (study.health() as f32, self.free_gates(study));
        self.nav.flood_limit = self.nav.effort.saturating_add(effort);
        let mut flood = Flood::new(&mut self.nav, &mut quest, Some(from), health, tolls);
        self.force_gates(&mut flood, &mut quest);
        self.nav.flood_limit = u64::MAX;
        flood.reached
    }

    /// Looks for a way to a goal, with stunts if it must. Returns the links that end in it.
    pub fn study_course(&mut self, start: Trial, goal: &Goal, effort: u64) -> Vec<LinkId> {
        let mut journey = self.set_out(start, goal, DEPTH);
        self.limit = self.nav.effort + effort;
        self.nav.flood_limit = self.limit;
        let mut flood = self.flood(&mut journey);
        self.scout(&mut Scout::new(), &mut flood, &mut journey, effort);
        self.nav.flood_limit = u64::MAX;
        flood.arrivals
    }
}
