//! The shortest way from a team's spawns to every region.
//!
//! Where no known move leads on, the search guesses, and goes straight through the air. That stands
//! in for props, surf ramps and all else that the graph lacks. It then makes every known move from
//! there before it guesses again.

use super::ground::Scratch;
use super::survey::{Survey, is_teleport};
use crate::regions::RegionKind;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// A guess counts as shorter by this share of the way to it: a course more likely goes on from
/// its far end than over a wall at its start.
const HEAD_START: f32 = 0.1;
/// Going through a door, or using a teleport, that nothing has unlocked counts as a guess of this length.
const FORCING: f32 = 2000.0;
const DOOR_COST: f32 = 100.0;
/// A runner walks round a corner, and does not cut it over a drop.
const DANGER_COST: f32 = 384.0;
/// So high that a shortcut for a few is taken only to where the course does not lead.
const ASIDE_COST: f32 = 500_000.0;

/// How a region is reached.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub region: usize,
    cost: f32,
    /// From the spawn, in units.
    pub length: f32,
    /// How much of that is guessed.
    pub guessed: f32,
    /// It has gone through a teleport to a bonus or a secret.
    pub is_aside: bool,
    /// `None` at a spawn.
    pub previous: Option<usize>,
    pub step: Step,
}

/// The last step of a [`Way`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Walk,
    /// A jump over a gap, and the region of air over a teleport or a hazard that it crosses.
    Leap(Option<usize>),
    /// By the entity with this number.
    Teleport(usize),
    Guess,
}

pub(super) struct Ways(Vec<Option<Way>>);

struct Search<'a> {
    survey: &'a Survey<'a>,
    /// For each entity, whether the team can set it off.
    admits: Vec<bool>,
    settled: Vec<Option<Way>>,
    /// The ways by known moves, and those that end in a guess.
    known: Queue,
    guesses: Queue,
    locks: Vec<bool>,
    is_set_off: Vec<bool>,
    /// The ways that wait for each locked entity.
    waiting: BTreeMap<usize, Vec<Way>>,
}

/// The best way to each region that has been offered, with its rank.
struct Queue {
    best: Vec<Option<(i32, Way)>>,
    order: BinaryHeap<Reverse<(i32, usize)>>,
}

impl Ways {
    pub fn from(survey: &Survey, starts: &[usize], team: Option<i32>, may_guess: bool) -> Self {
        let count = survey.ground.regions.len();
        let mut search = Search {
            survey,
            admits: Vec::from_iter(survey.entities().map(|(it, _)| survey.admits(it, team))),
            settled: vec![None; count],
            known: Queue::new(count),
            guesses: Queue::new(count),
            locks: survey.locks(),
            is_set_off: vec![false; survey.map.entities.len()],
            waiting: BTreeMap::new(),
        };
        for &region in starts {
            search.offer(Way {
                region,
                cost: 0.0,
                length: 0.0,
                guessed: 0.0,
                is_aside: false,
                previous: None,
                step: Step::Walk,
            });
        }
        let mut scratch = Scratch::default();
        while let Some(way) = search.next(may_guess) {
            search.leave(&way, &mut scratch);
        }
        Self(search.settled)
    }

    pub fn to(&self, region: usize) -> Option<&Way> {
        self.0[region].as_ref()
    }

    /// The surest way to any of some regions, and of those the shortest.
    pub fn to_any(&self, regions: &[usize]) -> Option<&Way> {
        let ways = regions.iter().filter_map(|&region| self.to(region));
        ways.min_by(|a, b| {
            a.guessed
                .total_cmp(&b.guessed)
                .then(a.cost.total_cmp(&b.cost))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Way> {
        self.0.iter().flatten()
    }

    /// Each way that leads up to one, from the spawn on.
    pub fn route<'a>(&'a self, last: &'a Way) -> Vec<&'a Way> {
        let back = std::iter::successors(Some(last), |way| self.to(way.previous?));
        let mut route = Vec::from_iter(back);
        route.reverse();
        route
    }
}

impl Way {
    fn then(&self, region: usize, step: Step, length: f32) -> Self {
        Self {
            region,
            cost: self.cost + length,
            length: self.length + length,
            previous: Some(self.region),
            step,
            ..*self
        }
    }
}

impl Queue {
    fn new(regions: usize) -> Self {
        Self {
            best: vec![None; regions],
            order: BinaryHeap::new(),
        }
    }

    fn push(&mut self, rank: f32, way: Way) {
        let rank = rank as i32;
        let best = &mut self.best[way.region];
        if best.is_none_or(|(best, _)| rank < best) {
            *best = Some((rank, way));
            self.order.push(Reverse((rank, way.region)));
        }
    }

    /// The best way to a region that is not settled.
    fn pop(&mut self, settled: &[Option<Way>]) -> Option<Way> {
        loop {
            let Reverse((_, region)) = self.order.pop()?;
            if settled[region].is_none() {
                return self.best[region].map(|(_, way)| way);
            }
        }
    }
}

impl Search<'_> {
    fn next(&mut self, may_guess: bool) -> Option<Way> {
        let mut way = self.known.pop(&self.settled);
        if way.is_none() && may_guess {
            way = self.guesses.pop(&self.settled);
        }
        self.settled[way?.region] = way;
        way
    }

    fn offer(&mut self, way: Way) {
        if self.settled[way.region].is_none() {
            self.known.push(way.cost, way);
        }
    }

    fn offer_guess(&mut self, mut way: Way, length: f32) {
        if self.settled[way.region].is_none() {
            way.guessed += length;
            self.guesses
                .push(way.guessed - HEAD_START * way.length, way);
        }
    }

    /// Offers a way that needs an entity to be unlocked.
    fn offer_through(&mut self, entity: usize, way: Way) {
        if self.locks[entity] {
            self.waiting.entry(entity).or_default().push(way);
            self.offer_guess(way, FORCING);
        } else {
            self.offer(way);
        }
    }

    fn offer_step(&mut self, from: usize, mut way: Way) {
        let regions = self.survey.ground.regions;
        let (from, to) = (&regions[from], &regions[way.region]);
        let is_inside = from.kind == RegionKind::Door && from.entity == to.entity;
        if to.kind == RegionKind::Door
            && !is_inside
            && let Some(door) = to.entity
        {
            way.cost += DOOR_COST;
            self.offer_through(door, way);
        } else if to.kind != RegionKind::Hazard {
            self.offer(way);
        }
    }

    fn leave(&mut self, way: &Way, scratch: &mut Scratch) {
        let ground = &self.survey.ground;
        let here = &ground.regions[way.region];
        for &entity in self.survey.within_reach(way.region) {
            self.set_off(entity, way);
        }
        if here.kind == RegionKind::Teleport {
            return;
        }
        // A player who arrives in the air is as good as standing there.
        let has_footing = here.kind != RegionKind::Air || way.step != Step::Guess;
        if has_footing {
            for next in ground.moves(way.region, scratch) {
                if self.settled[next.to].is_some() {
                    continue;
                }
                let by = ground.regions[next.to].middle() - here.middle();
                let length = by.with_z(by.z.max(0.0)).length();
                let step = if next.gap > 0.0 {
                    Step::Leap(next.over)
                } else {
                    Step::Walk
                };
                let mut onward = way.then(next.to, step, length);
                // Of two ways the one with the shorter jumps is likelier meant.
                onward.cost += next.gap * next.gap / 256.0;
                if matches!(step, Step::Leap(Some(_))) {
                    onward.cost += DANGER_COST;
                }
                self.offer_step(way.region, onward);
            }
        }
        for exit in ground.exits(way.region) {
            let there = &ground.regions[exit.to];
            if self.settled[exit.to].is_none()
                && matches!(there.kind, RegionKind::Floor | RegionKind::Air)
            {
                let by = there.middle() - here.middle();
                let length = by.truncate().length();
                self.offer_guess(
                    way.then(exit.to, Step::Guess, length),
                    length + by.z.max(0.0),
                );
            }
        }
    }

    fn set_off(&mut self, entity: usize, way: &Way) {
        let survey = self.survey;
        if !self.admits[entity] {
            return;
        }
        let from = survey.ground.regions[way.region].middle();
        if let Some(region) = survey.landing(entity, from)
            && self.settled[region].is_none()
        {
            let mut onward = way.then(region, Step::Teleport(entity), 0.0);
            onward.is_aside |= survey.leads_aside(entity);
            if survey.leads_aside(entity) || survey.is_choosy(entity) {
                onward.cost += ASIDE_COST;
            }
            self.offer_through(entity, onward);
        }
        let is_off = self.locks[entity] && is_teleport(&survey.map.entities[entity]);
        if is_off || std::mem::replace(&mut self.is_set_off[entity], true) {
            return;
        }
        for unlocked in survey.unlocked_by(entity) {
            self.locks[unlocked] = false;
            for mut waited in self.waiting.remove(&unlocked).unwrap_or_default() {
                waited.cost = waited.cost.max(way.cost);
                waited.length = waited.length.max(way.length);
                waited.guessed = waited.guessed.max(way.guessed);
                self.offer(waited);
            }
        }
    }
}
