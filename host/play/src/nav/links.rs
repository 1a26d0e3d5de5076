//! Links: the ways from one place to another.

use super::Nav;
use super::places::PlaceId;
use crate::pilot::{Leap, Move};
use dotbsp_plugin::component::EntityId;
use glam::DVec3;

pub(crate) type LinkId = u32;

/// What is added to a link's cost each time that a body fails at it.
const DOUBT_COST: f32 = 1500.0;
const MOST_DOUBTS: u8 = 3;
/// Within these distances, links are taken to share a fate: steps, leaps, and those on to one entity.
const SAME_STEP: f64 = 50.0;
const SAME_LEAP: f64 = 110.0;
const SAME_FLOOR: f64 = 400.0;

#[derive(Debug, Clone)]
pub(crate) struct Link {
    pub from: PlaceId,
    /// `None` if it ends in the goal for which it was found.
    pub to: Option<PlaceId>,
    /// In units of running.
    pub cost: f32,
    /// The health that it takes.
    pub damage: f32,
    /// What must move, stop or appear for a body to pass.
    pub gate: Option<EntityId>,
    pub way: Way,
    /// How often a body has failed at it.
    pub doubts: u8,
}

#[derive(Debug, Clone)]
pub(crate) enum Way {
    /// A short walk, swim or climb.
    Step,
    /// The same, crouched.
    Crawl,
    /// The floor carries the body there.
    Ride,
    Leap(Box<Leap>),
    /// Moves that work from rest at exactly the place where the link begins.
    Stunt(Box<[Move]>),
}

impl Link {
    pub fn is_a_step(&self) -> bool {
        matches!(self.way, Way::Step | Way::Crawl)
    }

    fn doubt(&mut self) {
        self.cost += DOUBT_COST;
        self.doubts = self.doubts.saturating_add(1);
    }

    pub fn is_given_up(&self) -> bool {
        self.doubts >= MOST_DOUBTS
    }
}

impl Nav<'_> {
    pub fn link(&self, id: LinkId) -> &Link {
        &self.links[id as usize]
    }

    /// The links that are known to lead from a place.
    pub fn links_from(&self, id: PlaceId) -> impl Iterator<Item = LinkId> {
        let place = self.place(id);
        let steps = place.steps.clone().unwrap_or_default();
        let all = steps.chain(place.leaps.iter().copied());
        all.filter(|&link| !self.link(link).is_given_up())
    }

    /// Notes that a body has failed at a link. That link and all that are much like it become dearer, and are in the end given up.
    pub fn doubt(&mut self, failed: LinkId) {
        let failure = self.link(failed).clone();
        for id in 0..self.links.len() {
            if id == failed as usize || self.are_alike(&failure, &self.links[id]) {
                self.links[id].doubt();
            }
        }
        self.effort += self.links.len() as u64 / 50;
        // Other leaps to there were passed over while this one seemed good.
        if let Some(to) = failure.to {
            self.tried.forget(self.place(to).cell(super::marks::CELL));
        }
        self.failures.push(failure);
    }

    /// Whether a failure at one link bodes ill for another.
    fn are_alike(&self, failure: &Link, other: &Link) -> bool {
        let (Some(missed), Some(end)) = (failure.to, other.to) else {
            return false;
        };
        let (missed, end) = (self.place(missed), self.place(end));
        let is_near = |a: DVec3, b: DVec3, reach: f64| a.distance_squared(b) < reach * reach;
        if !is_near(missed.at, end.at, SAME_FLOOR) {
            return false;
        }
        // A floor that stands still and yet fails a body has broken or gone.
        if missed.gate.is_none()
            && !missed.is_hasty
            && self.carrier(missed).is_some()
            && self.carrier(missed) == self.carrier(end)
        {
            return true;
        }
        match (&failure.way, &other.way) {
            (Way::Leap(_), Way::Leap(_)) => {
                let [a, b] = [failure.from, other.from].map(|id| self.place(id).at);
                is_near(a, b, SAME_LEAP) && is_near(missed.at, end.at, SAME_LEAP)
            }
            _ => failure.is_a_step() && other.is_a_step() && is_near(missed.at, end.at, SAME_STEP),
        }
    }

    /// Keeps a new link, with the doubts that earlier failures cast on it.
    pub(super) fn add_link(&mut self, mut link: Link) -> LinkId {
        for failure in &self.failures {
            if self.are_alike(failure, &link) {
                link.doubt();
            }
        }
        self.links.push(link);
        self.links.len() as LinkId - 1
    }
}
