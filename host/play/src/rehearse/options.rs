//! What a body might try next: first what the navigator's way suggests, and then guesses around that.

use super::trial::{Action, Part};
use crate::dice::Dice;
use crate::goal::Goal;
use crate::hazards::is_ready;
use crate::nav::{Link, LinkId, Nav, Place, PlaceId, Way};
use crate::pilot::{Arrival, Crouch, Footing, Leap, Move, guesses};
use dotbsp_plugin::component::Buttons;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use glam::DVec3;

/// How many steps make one run, and how many links it looks ahead.
const STRIDE: usize = 7;
const LOOK_AHEAD: usize = 16;
/// How exactly a body comes to rest before a stunt, and before a leap.
const EXACTLY: f64 = 0.02;
const ROUGHLY: f64 = 3.0;
/// The lengths of run-up that are tried.
const RUN_UPS: [f64; 2] = [96.0, 28.0];

/// A body, and the way on from where it is.
pub(crate) struct Situation<'s> {
    nav: &'s Nav<'s>,
    world: &'s World,
    goal: &'s Goal<'s>,
    body: Walker,
    place: &'s Place,
    ahead: Vec<&'s Link>,
    /// How many of the links ahead are steps that one run takes.
    steps: usize,
}

impl<'s> Situation<'s> {
    pub fn new(
        nav: &'s Nav,
        world: &'s World,
        body: Walker,
        place: PlaceId,
        path: impl Iterator<Item = LinkId>,
        goal: &'s Goal,
    ) -> Self {
        let ahead = Vec::from_iter(path.take(LOOK_AHEAD).map(|id| nav.link(id)));
        let mut steps = ahead.iter().take_while(|link| link.is_a_step()).count();
        // A run that would end just short of a leap ends earlier, to leave room for a run-up.
        if steps > STRIDE {
            steps = STRIDE.min(steps - 3);
        }
        Self {
            nav,
            world,
            goal,
            body,
            place: nav.place(place),
            ahead,
            steps,
        }
    }

    /// The likeliest first.
    pub fn planned(&self) -> Vec<Action> {
        let mut actions = self.waits_for_gate();
        match self.next_link().map(|link| (link, &link.way)) {
            Some((link, Way::Leap(leap))) => actions.extend(self.leaps(link, **leap)),
            Some((link, Way::Stunt(moves))) => actions.push(self.stunt(link, moves, DVec3::ZERO)),
            Some((_, Way::Ride)) => actions.extend(self.ride()),
            Some(_) => actions.push(Action::of([self.run(false)])),
            None => actions.extend(self.last_steps()),
        }
        if self.steps > 0 {
            actions.push(Action::of([self.run(true)]));
            let hops = [4, 2, 6]
                .into_iter()
                .filter_map(|count| self.place_ahead(count));
            actions.extend(
                hops.map(|place| Action::of([Move::leap(Leap::to(place.at, place.footing))])),
            );
        }
        actions.extend([0.2, 1.0].map(|seconds| Action::of([self.wait(seconds)])));
        actions
    }

    pub fn guess(&self, dice: &mut Dice) -> Action {
        let is_hasty = self.place.is_hasty;
        match self.next_link().map(|link| (link, &link.way)) {
            Some((link, Way::Leap(leap))) if dice.chance(0.8) => {
                return self.guess_leap(link, **leap, dice);
            }
            Some((link, Way::Stunt(moves))) if dice.chance(0.8) => {
                let shift = (dice.direction() * dice.spread(1.5)).extend(0.0);
                return self.stunt(link, moves, shift);
            }
            _ => {}
        }
        match dice.below(10) {
            0 | 1 if !is_hasty => Action::of([Move::stop(), self.wait(dice.spread(4.0).abs())]),
            2 if !is_hasty => Action::of([self.wait(dice.between(0.0, 2.0)), self.run(false)]),
            3..=5 if let Some(place) = self.place_ahead(dice.below(10)) => {
                let leap = Leap::to(place.at, place.footing);
                Action::of([Move::leap(guesses::varied(dice, leap, self.body.origin))])
            }
            6 | 7 => {
                let crouch = Buttons::CROUCH.when(dice.chance(0.3));
                let ticks = self.nav.physics.ticks(dice.between(0.1, 0.6));
                Action::of([Move::press(dice.direction(), crouch, ticks)])
            }
            _ => Action::of([guesses::from_footing(
                dice,
                &self.body,
                &self.nav.physics,
                is_hasty,
            )]),
        }
    }

    /// The link after the steps of one run.
    fn next_link(&self) -> Option<&'s Link> {
        self.ahead.get(self.steps).copied()
    }

    fn end_of(&self, link: &Link) -> Option<&'s Place> {
        Some(self.nav.place(link.to?))
    }

    /// Where so many links lead, or as many as there are.
    fn place_ahead(&self, count: usize) -> Option<&'s Place> {
        self.end_of(self.ahead.get(count).or(self.ahead.last())?)
    }

    fn wait(&self, seconds: f64) -> Move {
        Move::wait(self.nav.physics.ticks(seconds).max(1))
    }

    fn run(&self, is_careful: bool) -> Move {
        self.run_for(self.steps, is_careful)
    }

    fn run_for(&self, steps: usize, is_careful: bool) -> Move {
        let mut points = Vec::new();
        // The steps are known to be clear only from the place itself.
        if is_careful || steps == 0 {
            points.push(self.place.waypoint());
        }
        for link in &self.ahead[..steps] {
            if let Some(place) = self.end_of(link) {
                let mut point = place.waypoint();
                point.is_low |= matches!(link.way, Way::Crawl);
                points.push(point);
            }
        }
        Move::run(points, is_careful)
    }

    /// For something ahead that is not there yet, or not gone yet.
    fn waits_for_gate(&self) -> Vec<Action> {
        let wait_for = |link: &Link| {
            let place = self.end_of(link)?;
            let needs_floor = place.footing == Footing::Ground;
            // A thin door may lie between two places.
            let middle = self.nav.place(link.from).at.midpoint(place.at);
            if !is_ready(self.world, place.at, needs_floor) {
                Some(Part::Await(place.at, needs_floor))
            } else if link.is_a_step() && !is_ready(self.world, middle, false) {
                Some(Part::Await(middle, false))
            } else {
                None
            }
        };
        let mut gated = self.ahead.iter().take(self.steps + 1).enumerate();
        let Some((index, wait)) =
            gated.find_map(|(index, link)| Some((index, link.gate.and_then(|_| wait_for(link))?)))
        else {
            return Vec::new();
        };
        // A door that opens at a touch needs that first.
        let mut actions = Vec::new();
        if self.ahead[index].is_a_step() {
            actions.push(Action::of([self.run_for(index + 1, false)]));
        }
        for steps in [index, index.saturating_sub(2)] {
            let mut action = Action::of([self.run_for(steps, true), Move::stop()]);
            action.parts.push(wait.clone());
            actions.push(action);
        }
        actions
    }

    fn leaps(&self, link: &Link, leap: Leap) -> Vec<Action> {
        let takeoff = self.nav.place(link.from);
        let aims = self.aims(leap);
        let mut actions = Vec::new();
        if self.place.is_hasty {
            actions.extend(aims.iter().flat_map(|&aim| hops(Leap { aim, ..leap })));
        }
        if takeoff.footing != Footing::Ground {
            actions.push(Action::of([self.run(true), Move::leap(leap)]));
            return actions;
        }
        let approach = self.run_for(self.steps.saturating_sub(2), false);
        let at_takeoff = |aim: DVec3| Leap {
            aim,
            jump_within: leap
                .jump_within
                .and(Some((aim - takeoff.at).truncate().length() + 2.0)),
            ..leap
        };
        for &aim in &aims {
            for arrival in [Arrival::Timed, Arrival::Early] {
                let leap = Move::leap(Leap {
                    arrival,
                    ..at_takeoff(aim)
                });
                let approach = (self.steps > 2).then(|| approach.clone());
                actions.push(Action::of(approach.into_iter().chain([leap])));
            }
        }
        actions.push(Action::of([self.run(false), Move::leap(leap)]));
        actions.push(Action::of([
            self.run(true),
            Move::settle(takeoff.at, ROUGHLY),
            Move::leap(leap),
        ]));
        for length in RUN_UPS {
            let start =
                takeoff.at - (leap.aim - takeoff.at).with_z(0.0).normalize_or_zero() * length;
            actions.push(Action::of([
                self.run(true),
                Move::settle(start, ROUGHLY),
                Move::leap(at_takeoff(leap.aim)),
            ]));
        }
        actions
    }

    /// Where a leap might aim. The edge of its landing is the least that will do, and farther in is safer.
    fn aims(&self, leap: Leap) -> Vec<DVec3> {
        let after = self.ahead[self.steps + 1..]
            .iter()
            .take_while(|link| link.is_a_step());
        let places = after.take(2).filter_map(|link| self.end_of(link));
        let is_beside =
            |place: &&Place| place.at.distance(leap.aim) < 100.0 && place.footing == leap.footing;
        let mut aims = Vec::from_iter(places.filter(is_beside).map(|place| place.at));
        aims.insert(aims.len().min(1), leap.aim);
        aims
    }

    fn guess_leap(&self, link: &Link, leap: Leap, dice: &mut Dice) -> Action {
        let takeoff = self.nav.place(link.from);
        let mut leap = Leap {
            aim: dice.pick(&self.aims(leap)),
            ..leap
        };
        if self.place.is_hasty && dice.chance(0.85) {
            leap = guesses::varied(dice, leap, self.body.origin);
            if dice.chance(0.7) {
                leap.jump_within = Some(f64::MAX);
            }
            return Action::of([Move::leap(leap)]);
        }
        let mut moves = Vec::new();
        if dice.chance(0.7) {
            moves.push(self.run(true));
            let back = (takeoff.at - leap.aim).truncate().normalize_or_zero();
            let shift = back * dice.spread(RUN_UPS[0]).abs() + dice.direction() * dice.spread(40.0);
            moves.push(Move::settle(takeoff.at + shift.extend(0.0), ROUGHLY));
        } else if self.steps > 0 {
            moves.push(self.run_for(dice.below(self.steps + 1), false));
        }
        if link.gate.is_some() || dice.chance(0.15) {
            moves.push(self.wait(dice.spread(3.0).abs()));
        }
        moves.push(Move::leap(guesses::varied(dice, leap, takeoff.at)));
        Action::of(moves)
    }

    /// From rest at the stunt's own start, or a little beside that.
    fn stunt(&self, link: &Link, moves: &[Move], shift: DVec3) -> Action {
        /// In seconds: long enough to stand up and to recover from a jump.
        const REST: f64 = 1.4;
        let start = self.nav.place(link.from).at + shift;
        let rest = if self.body.fatigue > 0.0 { REST } else { 0.2 };
        let before = [
            self.run(true),
            Move::settle(start, EXACTLY),
            self.wait(rest),
        ];
        Action {
            expects_teleports: true,
            ..Action::of(before.into_iter().chain(moves.iter().cloned()))
        }
    }

    fn ride(&self) -> Option<Action> {
        let rides = self.ahead[self.steps..]
            .iter()
            .take_while(|link| matches!(link.way, Way::Ride));
        let end = self.end_of(rides.last()?)?;
        let mut action = Action::of([self.run(true), Move::stop()]);
        action.parts.push(Part::Await(end.at, true));
        Some(action)
    }

    /// The last place may only just be in the goal, so it goes on towards the middle of that.
    fn last_steps(&self) -> Vec<Action> {
        let last = self.place_ahead(self.steps).unwrap_or(self.place).at;
        let mut bounds = self.goal.bounds();
        bounds.sort_by_key(|bounds| last.distance(last.clamp(bounds.low, bounds.high)).to_bits());
        let towards = bounds
            .first()
            .map(|bounds| (bounds.centre() - last).truncate());
        let press =
            towards.map(|towards| Move::press(towards, Buttons::NONE, self.nav.physics.ticks(0.2)));
        vec![Action::of([self.run(false)].into_iter().chain(press))]
    }
}

/// Leaps that leave the floor at once, keeping their speed or not.
fn hops(leap: Leap) -> [Action; 3] {
    let curved = |is_to_left| Arrival::Curved { is_to_left };
    [curved(true), Arrival::Timed, curved(false)].map(|arrival| {
        Action::of([Move::leap(Leap {
            jump_within: Some(f64::MAX),
            arrival,
            crouch: Crouch::Late,
            ..leap
        })])
    })
}
