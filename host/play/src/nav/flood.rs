//! The flood: all that a body can reach, found outward from it until the goal is among that.
//!
//! Steps are followed at once. A leap waits its turn, and is tried only if nothing else has reached
//! its mark by then, so few are ever tried. Links through a shut gate are held until that is released.

use super::links::LinkId;
use super::marks::Mark;
use super::places::PlaceId;
use super::{Nav, Quest};
use dotbsp_plugin::component::EntityId;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// In units of running: how much longer a way on foot may be before a leap is tried in its stead.
const LEAP_DELAY: f32 = 500.0;
/// A leap also waits this long for each unit of its length, so the shortest is tried first.
const DELAY_BY_LENGTH: f32 = 4.0;
/// The flood goes on for this far after it first meets the goal, to find the ways in beside that.
const OVERRUN: f32 = 96.0;
const NOT_REACHED: f32 = f32::INFINITY;

/// What it costs to pass each gate that can be passed, in units of running.
pub(crate) type Tolls = BTreeMap<EntityId, f32>;

pub(crate) struct Flood {
    /// The places that it has reached, in that order.
    pub reached: Vec<PlaceId>,
    /// The reached places that are in the goal.
    pub ends: Vec<PlaceId>,
    /// The links from reached places that end in the goal.
    pub arrivals: Vec<LinkId>,
    pub tolls: Tolls,
    /// For each shut gate, what it holds back.
    held: BTreeMap<EntityId, Vec<Held>>,
    /// For each place, how it was reached.
    ways: Vec<Option<WayIn>>,
    /// What the body has at the start.
    health: f32,
    /// For each place, the earliest turn at which it is due to be reached.
    turns: Vec<f32>,
    /// By the bits of their turn, which sort as that does.
    agenda: BinaryHeap<Reverse<(u32, Task)>>,
    last_turn: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Follow(LinkId),
    LookAround(PlaceId),
    TryLeap(PlaceId, Mark),
}

#[derive(Clone, Copy, Default)]
struct WayIn {
    /// From the start.
    cost: f32,
    damage: f32,
    /// `None` at the start.
    link: Option<LinkId>,
}

enum Held {
    Link(LinkId),
    /// One that has not been tried, from a place to a place.
    Leap(PlaceId, PlaceId),
}

impl Flood {
    pub fn new(
        nav: &mut Nav,
        quest: &mut Quest,
        start: Option<PlaceId>,
        health: f32,
        tolls: Tolls,
    ) -> Self {
        let mut flood = Self {
            reached: Vec::new(),
            ends: Vec::new(),
            arrivals: Vec::new(),
            tolls,
            held: BTreeMap::new(),
            ways: Vec::new(),
            health,
            turns: Vec::new(),
            agenda: BinaryHeap::new(),
            last_turn: f32::MAX,
        };
        if let Some(start) = start {
            flood.reach(nav, quest, start, WayIn::default());
        }
        flood
    }

    pub fn has_found_goal(&self) -> bool {
        !self.ends.is_empty() || !self.arrivals.is_empty()
    }

    pub fn has_reached(&self, id: PlaceId) -> bool {
        self.cost(id) < NOT_REACHED
    }

    /// The length of the way from the start.
    pub fn cost(&self, id: PlaceId) -> f32 {
        self.way_in(id).map_or(NOT_REACHED, |way| way.cost)
    }

    pub fn link_into(&self, id: PlaceId) -> Option<LinkId> {
        self.way_in(id)?.link
    }

    /// A place, and then each one on the way from the start to there, the last first.
    pub fn way_back(&self, nav: &Nav, id: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(Some(id), |&id| Some(nav.link(self.link_into(id)?).from))
    }

    /// What a body has left when it gets to a reached place.
    pub fn health_at(&self, id: PlaceId) -> f32 {
        self.health - self.way_in(id).unwrap_or_default().damage
    }

    fn way_in(&self, id: PlaceId) -> Option<WayIn> {
        *self.ways.get(id as usize)?
    }

    /// Goes on until it has found the goal or has nothing left to try. Returns true if it has found the goal.
    pub fn run(&mut self, nav: &mut Nav, quest: &mut Quest) -> bool {
        while let Some(Reverse((bits, task))) = self.agenda.pop() {
            let turn = f32::from_bits(bits);
            if turn > self.last_turn || nav.effort >= nav.flood_limit {
                self.agenda.clear();
                break;
            }
            match task {
                Task::Follow(link) => self.follow(nav, quest, link),
                Task::LookAround(from) => self.look_around(nav, quest, from),
                Task::TryLeap(from, mark) => self.try_leap(nav, quest, from, mark),
            }
            if self.has_found_goal() {
                self.last_turn = self.last_turn.min(turn + OVERRUN);
            }
        }
        self.has_found_goal()
    }

    /// Lets the flood through a gate.
    pub fn release(&mut self, nav: &Nav, gate: EntityId, toll: f32) {
        self.tolls.insert(gate, toll);
        for held in self.held.remove(&gate).unwrap_or_default() {
            match held {
                Held::Link(link) => self.offer(nav, link),
                Held::Leap(from, to) => {
                    let distance = (nav.place(to).at - nav.place(from).at).truncate().length();
                    self.plan_leap(from, Mark::Place(to), distance, toll);
                }
            }
        }
    }

    /// The gates that it has come to and cannot pass.
    pub fn shut_gates(&self) -> Vec<EntityId> {
        self.held.keys().copied().collect()
    }

    /// What a link costs with the toll of its gate, which is paid on the way in. `None` if that is shut.
    pub fn cost_of(&self, nav: &Nav, id: LinkId) -> Option<f32> {
        let link = nav.link(id);
        let Some(gate) = link.gate else {
            return Some(link.cost);
        };
        let toll = *self.tolls.get(&gate)?;
        let is_inside = nav.place(link.from).gate == Some(gate);
        Some(link.cost + if is_inside { 0.0 } else { toll })
    }

    /// Puts a link from a reached place on the agenda.
    pub(super) fn offer(&mut self, nav: &Nav, id: LinkId) {
        let link = nav.link(id);
        let is_fatal = link.damage >= self.health_at(link.from);
        if is_fatal || link.is_given_up() || link.to.is_some_and(|to| self.has_reached(to)) {
            return;
        }
        let Some(cost) = self.cost_of(nav, id) else {
            if let Some(gate) = link.gate {
                self.held.entry(gate).or_default().push(Held::Link(id));
            }
            return;
        };
        let turn = self.cost(link.from) + cost;
        if let Some(to) = link.to {
            self.turns.resize(nav.places.len(), NOT_REACHED);
            if turn >= self.turns[to as usize] {
                return;
            }
            self.turns[to as usize] = turn;
        }
        self.plan(turn, Task::Follow(id));
    }

    fn plan(&mut self, turn: f32, task: Task) {
        self.agenda.push(Reverse((turn.to_bits(), task)));
    }

    fn follow(&mut self, nav: &mut Nav, quest: &mut Quest, id: LinkId) {
        let link = nav.link(id);
        let before = self.way_in(link.from).unwrap_or_default();
        let way = WayIn {
            cost: before.cost + self.cost_of(nav, id).unwrap_or_default(),
            damage: before.damage + link.damage,
            link: Some(id),
        };
        match link.to {
            Some(to) => self.reach(nav, quest, to, way),
            None => self.arrivals.push(id),
        }
    }

    fn reach(&mut self, nav: &mut Nav, quest: &mut Quest, id: PlaceId, way: WayIn) {
        if self.has_reached(id) {
            return;
        }
        nav.find_steps(id);
        nav.effort += 1;
        self.ways.resize(nav.places.len(), None);
        self.ways[id as usize] = Some(way);
        self.reached.push(id);
        if quest.is_met_at(nav, id) {
            self.ends.push(id);
        }
        for link in nav.links_from(id).chain(quest.arrivals_from(nav, id)) {
            self.offer(nav, link);
        }
        self.plan(way.cost + LEAP_DELAY, Task::LookAround(id));
    }

    fn look_around(&mut self, nav: &mut Nav, quest: &Quest, from: PlaceId) {
        for (mark, distance) in nav.marks_from(from, quest, |id| self.has_reached(id)) {
            self.plan_leap(from, mark, distance, 0.0);
        }
    }

    fn plan_leap(&mut self, from: PlaceId, mark: Mark, distance: f64, toll: f32) {
        let turn = self.cost(from) + toll + LEAP_DELAY + distance as f32 * DELAY_BY_LENGTH;
        self.plan(turn, Task::TryLeap(from, mark));
    }

    fn try_leap(&mut self, nav: &mut Nav, quest: &mut Quest, from: PlaceId, mark: Mark) {
        let leads_to = match mark {
            Mark::Place(id) => Some(id),
            Mark::Teleport(feature)
                if !quest.target.has_entity(nav.survey.feature(feature).entity) =>
            {
                nav.exits.get(&feature).copied()
            }
            _ => None,
        };
        if leads_to.is_some_and(|id| self.has_reached(id)) {
            return;
        }
        if let Mark::Place(id) = mark
            && let Some(gate) = nav.place(id).gate
            && !self.tolls.contains_key(&gate)
        {
            return self
                .held
                .entry(gate)
                .or_default()
                .push(Held::Leap(from, id));
        }
        if let Some(link) = nav.try_leap(from, mark, quest) {
            self.offer(nav, link);
        }
    }
}
