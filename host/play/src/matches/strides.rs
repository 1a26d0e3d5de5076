//! Choosing the next few moves. Each is judged in the present before a bot commits to it.

use super::way::{Standing, Way};
use crate::dice::Dice;
use crate::goal::Goal;
use crate::nav::{Nav, Present, Verdict};
use crate::pilot::{Footing, Move, Waypoint};
use crate::rehearse::{Action, Part, Situation};
use dotbsp_plugin::component::{Buttons, EntityId, Space as _};
use dotbsp_sim::movement::Walker;
use glam::{DVec2, DVec3};

/// A goal this near is run at in a straight line, if that works.
const STRAIGHT_WITHIN: f64 = 450.0;
/// In seconds: how long a straight run lasts before the goal is looked at again.
const STRAIGHT_SECONDS: f64 = 0.3;
/// In units of running: moves that gain less are no progress, and no better ones are sought than those that gain more.
const LEAST_GAIN: f32 = 6.0;
const AMPLE_GAIN: f32 = 24.0;
/// How many guesses follow the planned moves: on foot, and where a leap is near.
const GUESSES: [usize; 2] = [6, 30];

/// How many hops it thinks ahead where it cannot stop, and how many it may try in all for that.
const LONGEST_CHAIN: u32 = 4;
const MOST_FOLLOW_UPS: u32 = 200;

/// Where some moves leave a body on its way.
enum Outcome {
    /// Off it, or more hurt than the way itself would leave it.
    Bad,
    /// So much nearer to its end, and able to stop.
    Gain(f32),
    MustGoOn(Standing),
}

/// Moves, one after another.
#[derive(Default)]
pub(super) struct Stride {
    pub moves: Vec<Move>,
    /// A teleport is part of it, and does not end it.
    pub expects_teleports: bool,
}

/// One body that looks for its next moves.
pub(super) struct Chooser<'c, 'a> {
    pub nav: &'c mut Nav<'a>,
    pub present: Present<'c>,
    pub player: EntityId,
    pub body: Walker,
    pub goal: &'c Goal<'a>,
    pub dice: &'c mut Dice,
}

impl Stride {
    pub fn of(action: Move) -> Self {
        Self {
            moves: vec![action],
            expects_teleports: false,
        }
    }

    fn extend(&mut self, next: Self) {
        self.moves.extend(next.moves);
        self.expects_teleports |= next.expects_teleports;
    }

    /// `None` for an action that waits for something, which the present cannot judge.
    fn from_action(action: Action) -> Option<Self> {
        let moves = action.parts.into_iter().map(|part| match part {
            Part::Do(action) => Some(action),
            Part::Await(..) => None,
        });
        Some(Self {
            moves: moves.collect::<Option<_>>()?,
            expects_teleports: action.expects_teleports,
        })
    }
}

impl Chooser<'_, '_> {
    /// The beginning of a run that ends in the goal, if there is one.
    pub fn straight(&mut self) -> Option<Stride> {
        let origin = self.body.origin;
        let nearest = self.goal.bounds().into_iter().map(|bounds| {
            let inner = bounds.grown(-bounds.half().min(DVec3::splat(16.0)));
            origin.max(inner.low).min(inner.high)
        });
        let aim = nearest.min_by_key(|aim| aim.distance(origin).to_bits())?;
        if aim.distance(origin) > STRAIGHT_WITHIN || self.body.ground.is_none() {
            return None;
        }
        let run = run_to(aim.with_z(origin.z.max(aim.z - 64.0)));
        let verdict = self.judge(self.body, &Stride::of(run.clone()))?;
        let ticks = self.nav.physics.ticks(STRAIGHT_SECONDS);
        let is_safe = verdict.damage == 0.0 && verdict.at_rest.is_some();
        (verdict.has_arrived && is_safe).then(|| Stride::of(run.cut_to(ticks)))
    }

    /// The first moves that get on along a way: a straight run over some of its steps, or else what the
    /// navigator suggests.
    pub fn planned(&mut self, way: &Way, standing: Standing) -> Option<Stride> {
        if let Some(stride) = self.short_cut(way, standing) {
            return Some(stride);
        }
        let actions = self.situation(way, self.body, standing).planned();
        self.best_of(actions, way, standing)
    }

    pub fn guessed(&mut self, way: &Way, standing: Standing) -> Option<Stride> {
        let mut ahead = way.after(standing.at).take(8);
        let is_leap_near = ahead.any(|link| !self.nav.link(link).is_a_step());
        let actions = self.guesses(way, self.body, standing, GUESSES[usize::from(is_leap_near)]);
        self.best_of(actions, way, standing)
    }

    /// A few steps in a direction, if they do no harm and go down no drop.
    pub fn steps(&mut self, direction: DVec2, buttons: Buttons, seconds: f64) -> Option<Stride> {
        const DEEPEST: f64 = 64.0;
        let stride = Stride::of(Move::press(
            direction,
            buttons,
            self.nav.physics.ticks(seconds),
        ));
        let verdict = self.judge(self.body, &stride)?;
        let depth = self.body.origin.z - verdict.at_rest?.origin.z;
        (verdict.damage == 0.0 && depth.abs() < DEEPEST).then_some(stride)
    }

    fn situation<'s>(&'s self, way: &Way, body: Walker, standing: Standing) -> Situation<'s> {
        let (place, ahead) = (way.places[standing.at], way.after(standing.at));
        Situation::new(self.nav, self.present.world, body, place, ahead, self.goal)
    }

    fn guesses(
        &mut self,
        way: &Way,
        body: Walker,
        standing: Standing,
        count: usize,
    ) -> Vec<Action> {
        let mut dice = Dice::new(self.dice.seed());
        let situation = self.situation(way, body, standing);
        (0..count).map(|_| situation.guess(&mut dice)).collect()
    }

    fn short_cut(&mut self, way: &Way, standing: Standing) -> Option<Stride> {
        const LONGEST: f64 = 400.0;
        /// A run stops so many steps short of a leap, to leave room for a run-up.
        const RUN_UP: usize = 3;
        let links = way.after(standing.at).take(12).map(|id| self.nav.link(id));
        let is_plain = |link: &&crate::nav::Link| {
            let end = link.to.map(|to| self.nav.place(to));
            matches!(link.way, crate::nav::Way::Step)
                && end.is_some_and(|end| end.footing == Footing::Ground && end.is_restful())
        };
        let plain = links.take_while(is_plain).count();
        let usable = plain.checked_sub(RUN_UP).filter(|&count| count > 0)?;
        for count in [usable, usable / 2] {
            let aim = self.nav.place(way.places[standing.at + count]).at;
            if count == 0 || aim.distance(self.body.origin) > LONGEST {
                continue;
            }
            let stride = Stride::of(run_to(aim));
            if let Some(verdict) = self.judge(self.body, &stride)
                && verdict.body.origin.distance(aim) < 24.0
                && matches!(self.outcome(&verdict, way, standing), Outcome::Gain(gain) if gain > AMPLE_GAIN)
            {
                return Some(stride);
            }
        }
        None
    }

    fn best_of(&mut self, actions: Vec<Action>, way: &Way, standing: Standing) -> Option<Stride> {
        let mut best = (LEAST_GAIN, None);
        let mut budget = MOST_FOLLOW_UPS;
        for stride in actions.into_iter().filter_map(Stride::from_action) {
            match self.complete(self.body, stride, way, standing, LONGEST_CHAIN, &mut budget) {
                Some((gain, stride)) if gain > AMPLE_GAIN => return Some(stride),
                Some((gain, stride)) if gain > best.0 => best = (gain, Some(stride)),
                _ => {}
            }
        }
        best.1
    }

    /// What a stride gains. One after which the body cannot stop gets more moves, up to `depth` times,
    /// until it can. Each that is tried for that is taken off the budget.
    fn complete(
        &mut self,
        from: Walker,
        mut stride: Stride,
        way: &Way,
        before: Standing,
        depth: u32,
        budget: &mut u32,
    ) -> Option<(f32, Stride)> {
        let verdict = self.judge(from, &stride)?;
        let after = match self.outcome(&verdict, way, before) {
            Outcome::Gain(gain) => return Some((gain, stride)),
            Outcome::MustGoOn(after) if after.left < before.left - AMPLE_GAIN => after,
            Outcome::MustGoOn(_) | Outcome::Bad => return None,
        };
        let gain = before.left - after.left;
        if depth == 0 {
            return Some((gain, stride));
        }
        let (more, next) = self.follow_up(verdict.body, way, after, depth - 1, budget)?;
        stride.extend(next);
        Some((gain + more, stride))
    }

    /// The first stride from a body in motion that gains anything, with its gain.
    fn follow_up(
        &mut self,
        from: Walker,
        way: &Way,
        standing: Standing,
        depth: u32,
        budget: &mut u32,
    ) -> Option<(f32, Stride)> {
        let mut actions = self.situation(way, from, standing).planned();
        actions.extend(self.guesses(way, from, standing, GUESSES[0]));
        for next in actions.into_iter().filter_map(Stride::from_action) {
            *budget = budget.checked_sub(1)?;
            let found = self.complete(from, next, way, standing, depth, budget);
            if found.as_ref().is_some_and(|(gain, _)| *gain > 0.0) {
                return found;
            }
        }
        None
    }

    fn judge(&self, from: Walker, stride: &Stride) -> Option<Verdict> {
        let (moves, teleports) = (&stride.moves, stride.expects_teleports);
        self.nav
            .judge(self.present, self.player, from, moves, teleports, self.goal)
    }

    fn outcome(&mut self, verdict: &Verdict, way: &Way, before: Standing) -> Outcome {
        /// A body that comes to rest within this distance of where its moves ended has stayed there.
        const BRAKING: DVec3 = DVec3::new(160.0, 160.0, 24.0);
        let ahead = way.after(before.at).take(16);
        let expected: f32 = ahead.map(|link| self.nav.link(link).damage).sum();
        let world = self.present.world;
        let health = world.body(self.player).map_or(0, |body| body.health) as f32;
        let is_in_a_hazard = self.present.threat(&self.body.hull(world.profile())) > 0.0;
        let bearable = if is_in_a_hazard {
            health
        } else {
            health.min(1.5 * expected + 1.0)
        };
        if verdict.damage as f32 >= bearable {
            return Outcome::Bad;
        }
        if verdict.has_arrived {
            return Outcome::Gain(if verdict.at_rest.is_some() {
                1e6
            } else {
                AMPLE_GAIN
            });
        }
        let Some(after) = way.locate(self.nav, &verdict.body) else {
            return Outcome::Bad;
        };
        let can_stop = verdict.at_rest.is_some_and(|body| {
            (body.origin - verdict.body.origin)
                .abs()
                .cmplt(BRAKING)
                .all()
                || way
                    .locate(self.nav, &body)
                    .is_some_and(|it| it.left < before.left)
        });
        if can_stop {
            Outcome::Gain(before.left - after.left)
        } else {
            Outcome::MustGoOn(after)
        }
    }
}

fn run_to(at: DVec3) -> Move {
    let point = Waypoint {
        at,
        footing: Footing::Ground,
        is_low: false,
    };
    Move::run(vec![point], false)
}
