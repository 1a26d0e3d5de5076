//! The bot: it gets one body to a goal. All of it happens in rehearsal, and what comes out is a list of commands.
//!
//! It floods the map for a way, opens the [gates] on that, and rehearses it. Where the flood
//! finds none, it has the scout search for stunts, and [explores](explore) what changes the map.

mod explore;
mod failure;
mod gates;
mod hands;
mod study;

pub(crate) use hands::tap_use_key;

use crate::Game;
use crate::goal::{Goal, Target};
use crate::nature::name;
use crate::nav::{Field, Flood, Nav, PlaceId, Quest, Scout, Switch, Way};
use crate::rehearse::{Action, Ending, Outcome, Rehearsal, Trial};
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::Blueprint;
use dotbsp_world::World;
use gates::Setbacks;
use glam::DVec3;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

/// The effort that one step of a route may take. It is counted in work done, so a busy machine changes no result.
const EFFORT: u64 = 100_000_000;
/// The scout's first turn. Each later one is longer, and exploring comes between them.
const FIRST_SCOUTING: u64 = 4_000_000;
/// How many gates may stand in the way of opening a gate.
const DEPTH: u32 = 2;
/// How many stalls end the way to a switch.
const MOST_STALLS_ON_ERRAND: u32 = 12;

pub(crate) struct Bot<'a> {
    pub nav: Nav<'a>,
    blueprint: &'a Blueprint,
    game: Game<'a>,
    setbacks: Setbacks,
    /// The switches that it has tried for the sake of a gate.
    worked: BTreeSet<Switch>,
    /// The states of the map that it has looked at afresh while exploring.
    looks: BTreeSet<String>,
    /// The switches that it has tried while exploring.
    explored: BTreeSet<Switch>,
    /// It stops when the navigator's effort is at this.
    limit: u64,
    rehearsed: u64,
}

/// How far it got, and why no farther.
pub(crate) struct Stopped {
    pub trial: Trial,
    pub cause: String,
    /// Of all the places that it could have gone to, the nearest to its goal, if it has looked.
    pub nearest: Option<DVec3>,
}

impl Stopped {
    pub fn new(trial: Trial, cause: impl Into<String>) -> Box<Self> {
        Box::new(Self {
            trial,
            cause: cause.into(),
            nearest: None,
        })
    }
}

pub(crate) type Attempt = Result<Trial, Box<Stopped>>;

/// The work on one goal.
struct Journey<'j> {
    goal: &'j Goal<'j>,
    quest: Quest<'j>,
    /// Where it sets out from. Opening a gate moves this on.
    start: Trial,
    rehearsal: Option<Rehearsal>,
    /// How many gates may yet stand in the way of opening one.
    depth: u32,
    stalls: u32,
    /// The stall that was farthest along the way, and how far that is.
    farthest: Option<(f32, Box<Stopped>)>,
}

fn stop(trial: Trial, cause: impl Into<String>) -> Attempt {
    Err(Stopped::new(trial, cause))
}

impl<'a> Bot<'a> {
    pub fn new(world: &World, blueprint: &'a Blueprint, player: EntityId, game: Game<'a>) -> Self {
        Self {
            nav: Nav::new(world, blueprint, player, game),
            blueprint,
            game,
            setbacks: Setbacks::default(),
            worked: BTreeSet::new(),
            looks: BTreeSet::new(),
            explored: BTreeSet::new(),
            limit: EFFORT,
            rehearsed: 0,
        }
    }

    /// Goes to a goal by all means. If there is no way, it goes as far as there is one, and says what it tried.
    pub fn travel(&mut self, start: Trial, goal: &Goal) -> Attempt {
        self.press_on(start, goal).map_err(|mut stopped| {
            stopped.cause += &self.what_it_tried();
            stopped
        })
    }

    fn press_on(&mut self, start: Trial, goal: &Goal) -> Attempt {
        let start = match self.settle(start, goal, DEPTH) {
            Continue(start) => start,
            Break(attempt) => return attempt,
        };
        let mut journey = self.set_out(start, goal, DEPTH);
        let mut scout = Scout::new();
        let mut scouting = FIRST_SCOUTING;
        loop {
            let mut flood = self.flood(&mut journey);
            while !flood.has_found_goal() && self.nav.effort < self.limit {
                let has_more_to_try = self.scout(&mut scout, &mut flood, &mut journey, scouting);
                if flood.has_found_goal() {
                    break;
                }
                // A gate that defeats a side trip may yet open for the journey itself.
                let setbacks = self.setbacks.clone();
                if let Some(trial) = self.explore(&mut journey, &flood) {
                    return Ok(trial);
                }
                self.setbacks = setbacks;
                if !has_more_to_try {
                    break;
                }
                scouting *= 3;
            }
            if !flood.has_found_goal() || self.nav.effort >= self.limit {
                return self.give_up(journey, flood);
            }
            if let Some(attempt) = self.follow(&mut journey, &flood) {
                return attempt;
            }
        }
    }

    /// Goes to a goal on the way to another, by the links that are known or plain.
    fn run_errand(&mut self, start: Trial, goal: &Goal, depth: u32) -> Attempt {
        let start = match self.settle(start, goal, depth) {
            Continue(start) => start,
            Break(attempt) => return attempt,
        };
        let mut journey = self.set_out(start, goal, depth);
        while journey.stalls < MOST_STALLS_ON_ERRAND && self.nav.effort < self.limit {
            let flood = self.flood(&mut journey);
            if !flood.has_found_goal() {
                break;
            }
            if let Some(attempt) = self.follow(&mut journey, &flood) {
                return attempt;
            }
        }
        match journey.farthest {
            Some((_, stopped)) => Err(stopped),
            None => stop(journey.start, "it sees no way there"),
        }
    }

    /// A body that is ready to set out, or else how the attempt has ended before it began.
    fn settle(&mut self, mut start: Trial, goal: &Goal, depth: u32) -> ControlFlow<Attempt, Trial> {
        if start.health() == 0 {
            return Break(stop(start, "it is dead"));
        }
        if goal.holds(&start.world, start.player) {
            return Break(Ok(start));
        }
        match start.perform(Action::default(), goal) {
            Ending::Arrived => Break(Ok(start)),
            Ending::Failed => Break(stop(
                start,
                "it fell to its death before it could do anything",
            )),
            _ => Continue(self.switch_on(start, goal, depth)),
        }
    }

    fn set_out<'j>(&self, start: Trial, goal: &'j Goal<'j>, depth: u32) -> Journey<'j> {
        let target = Target::new(goal, start.world.fork((self.game)()), start.player);
        Journey {
            goal,
            quest: Quest::new(target),
            start,
            rehearsal: None,
            depth,
            stalls: 0,
            farthest: None,
        }
    }

    /// All that can be reached by known links and plain leaps, through the gates that it could open.
    fn flood(&mut self, journey: &mut Journey) -> Flood {
        let start = self.nav.locate_or_add(&journey.start.walker());
        let health = journey.start.health() as f32;
        let tolls = self.free_gates(&journey.start);
        let mut flood = Flood::new(&mut self.nav, &mut journey.quest, start, health, tolls);
        self.spread(&mut flood, journey);
        flood
    }

    fn spread(&mut self, flood: &mut Flood, journey: &mut Journey) {
        while !flood.run(&mut self.nav, &mut journey.quest) {
            if journey.depth == 0 || !self.release_gates(flood, &journey.start) {
                return;
            }
        }
    }

    /// Gives the scout a turn of so much effort. Returns false if it has nothing left to try.
    fn scout(
        &mut self,
        scout: &mut Scout,
        flood: &mut Flood,
        journey: &mut Journey,
        effort: u64,
    ) -> bool {
        let limit = self.limit.min(self.nav.effort + effort);
        while !flood.has_found_goal()
            && scout.search(&mut self.nav, flood, &mut journey.quest, limit)
        {
            self.spread(flood, journey);
        }
        self.nav.effort >= limit
    }

    /// Takes the flood's way to the goal. Returns `None` if it must plan again, having opened a gate or stalled.
    fn follow(&mut self, journey: &mut Journey, flood: &Flood) -> Option<Attempt> {
        let field = Field::to_goal(&mut self.nav, flood);
        let start = flood.reached[0];
        if let Some(gate) = self.first_shut_gate(&field, start, flood) {
            if let Some(opened) = self.open(&journey.start, gate, journey.depth) {
                journey.start = opened;
                journey.rehearsal = None;
            }
            return None;
        }
        let rehearsal = journey
            .rehearsal
            .get_or_insert_with(|| Rehearsal::new(journey.start.fork(self.game)));
        let outcome = rehearsal.run(&mut self.nav, &field, journey.goal, self.game, self.limit);
        self.rehearsed += std::mem::take(&mut rehearsal.tries);
        let (trial, place) = match outcome {
            Outcome::Arrived(trial) => return Some(Ok(trial)),
            Outcome::Stalled(trial, place) => (trial, place.unwrap_or(start)),
        };
        if let Some(cause) = failure::refusal(&trial, journey.goal) {
            return Some(stop(trial, cause));
        }
        let cause = self.learn_from_stall(&mut journey.quest, &field, place, &trial.world);
        journey.note_stall(flood.cost(place), Stopped::new(trial, cause));
        None
    }

    /// Makes the next plan avoid what this one stalled at, and says what that was.
    fn learn_from_stall(
        &mut self,
        quest: &mut Quest,
        field: &Field,
        place: PlaceId,
        world: &World,
    ) -> String {
        /// What stopped it lies within so many links.
        const NEAR: usize = 5;
        let ahead = Vec::from_iter(field.path(&self.nav, place).take(NEAR));
        let mut suspects = ahead.iter().copied();
        let suspect =
            suspects.find(|&id| !self.nav.link(id).is_a_step() || self.nav.link(id).gate.is_some());
        let Some(id) = suspect.or(ahead.get(1).or(ahead.first()).copied()) else {
            quest.disprove(place);
            return "it stood where its goal should be, and was not in it".into();
        };
        let link = self.nav.link(id).clone();
        self.nav.doubt(id);
        if let Some(gate) = link.gate {
            self.note_stall_at_gate(gate);
            return format!("it could not get past {}", name(world, gate));
        }
        let verb = match link.way {
            Way::Step => "walk on",
            Way::Crawl => "crawl",
            Way::Ride => "ride",
            Way::Leap(_) => "leap",
            Way::Stunt(_) => "repeat the stunt that leads",
        };
        let end = link
            .to
            .map_or("its goal".into(), |to| crate::spot(self.nav.place(to).at));
        format!("it could not {verb} to {end}")
    }
}

impl Journey<'_> {
    fn note_stall(&mut self, come: f32, stopped: Box<Stopped>) {
        /// A later stall is reported only if it is this much farther on. Most are only worse ways round the first.
        const FARTHER: f32 = 1000.0;
        self.stalls += 1;
        if self
            .farthest
            .as_ref()
            .is_none_or(|(most, _)| come > most + FARTHER)
        {
            self.farthest = Some((come, stopped));
        }
    }
}
