//! The bot: it gets one body to a goal, opening what is in the way. All of it happens
//! in rehearsal, and what comes out is a list of commands.

mod hands;

use crate::goal::{Goal, SHOOTING_RANGE, is_a_volume};
use crate::nav::{Field, Nav, Node, Switch, signature};
use crate::rehearse::{Outcome, Search, Trial};
use crate::{Game, spot};
use dotbsp_plugin::component::{Command, EntityId, Space};
use dotbsp_sim::Blueprint;
use dotbsp_sim::movement::Walker;
use dotbsp_world::World;
use std::collections::{BTreeMap, BTreeSet};

/// What one step of a route may spend. Neither depends on the machine.
const TRIES: u32 = 60_000;
const PLANS: u32 = 120;
/// How many gates may stand in the way of opening a gate.
const DEPTH: u32 = 2;
/// In units of distance: a gate that opens by itself, by a switch, by breaking, and one that nothing opens.
const TOLLS: [f32; 4] = [120.0, 1500.0, 3000.0, SHUT];
/// A later stall is reported only if it is this much farther on. Most are only worse ways round the first.
const FARTHER: f32 = 1000.0;
const SHUT: f32 = 1e6;

pub(crate) struct Bot<'a> {
    nav: Nav<'a>,
    blueprint: &'a Blueprint,
    game: Game<'a>,
    /// True for a gate that it has opened, and false for one that it has given up on.
    gates: BTreeMap<EntityId, bool>,
    tries: u32,
    plans: u32,
}

/// How far it got, and why no farther.
pub(crate) struct Stopped {
    pub trial: Trial,
    pub cause: String,
}

pub(crate) type Attempt = Result<Trial, Box<Stopped>>;

fn stop(trial: Trial, cause: impl Into<String>) -> Attempt {
    Err(Box::new(Stopped {
        trial,
        cause: cause.into(),
    }))
}

impl<'a> Bot<'a> {
    pub fn new(world: &World, blueprint: &'a Blueprint, player: EntityId, game: Game<'a>) -> Self {
        Self {
            nav: Nav::new(world, blueprint, player, game),
            blueprint,
            game,
            gates: BTreeMap::new(),
            tries: TRIES,
            plans: PLANS,
        }
    }

    /// If there is no way, it goes as far as there is one.
    pub fn travel(&mut self, start: Trial, goal: &Goal) -> Attempt {
        let stopped = match self.reach(start.fork(self.game), goal, DEPTH) {
            Ok(trial) => return Ok(trial),
            Err(stopped) if stopped.cause.is_empty() => stopped,
            Err(stopped) => return Err(stopped),
        };
        (self.tries, self.plans) = (self.tries.max(TRIES / 4), self.plans.max(PLANS / 4));
        let (nearest, cause) = self.diagnose(&stopped.trial, goal);
        let nearest = Goal::point(nearest);
        match self.reach(stopped.trial, &nearest, DEPTH) {
            Ok(trial) => stop(trial, cause),
            Err(earlier) if earlier.cause.is_empty() => stop(earlier.trial, cause),
            earlier => earlier,
        }
    }

    /// An empty cause means that the navigator sees no way.
    fn reach(&mut self, mut trial: Trial, goal: &Goal, depth: u32) -> Attempt {
        if trial.health() == 0 {
            return stop(trial, "it is dead");
        }
        if goal.holds(&trial.world, trial.player) {
            return Ok(trial);
        }
        // A goal that is switched off is a gate of its own.
        let is_off = |id: &EntityId| {
            trial
                .world
                .entity(*id)
                .is_some_and(|entity| is_a_volume(entity) && !entity.is_volume())
                && !self.nav.survey.restless.contains(id)
        };
        if let Some(&off) = goal
            .entities()
            .first()
            .filter(|_| goal.entities().iter().all(is_off))
        {
            trial = depth
                .checked_sub(1)
                .and_then(|depth| self.open(&trial, off, depth))
                .unwrap_or(trial);
        }
        let (mut search, mut farthest) = (None::<Search>, None::<(f32, Box<Stopped>)>);
        while self.plans > 0 && self.tries > 0 {
            self.plans -= 1;
            let field = self.explore(&trial, goal, false);

            let Some(&(start, _)) = field
                .reached
                .first()
                .filter(|(start, _)| field.cost(*start).is_some())
            else {
                break;
            };
            let shut = field
                .path(&self.nav, start)
                .filter_map(|hop| hop.gate)
                .find(|&gate| self.toll(&trial.world, gate) > TOLLS[0]);
            if let Some(gate) = shut {
                self.gates.insert(gate, false);
                if let Some(opened) = depth
                    .checked_sub(1)
                    .and_then(|depth| self.open(&trial, gate, depth))
                {
                    self.gates.insert(gate, true);
                    (trial, search) = (opened, None);
                }
                continue;
            }
            let outcome = search
                .get_or_insert_with(|| Search::new(trial.fork(self.game)))
                .run(&mut self.nav, &field, goal, self.game, &mut self.tries);
            match outcome {
                Outcome::Arrived(trial) => return Ok(trial),
                Outcome::Stalled(stalled, place) => {
                    if let Some(cause) = refusal(&stalled, goal) {
                        return stop(stalled, cause);
                    }
                    let cause = self.learn(&field, place.unwrap_or(start), &stalled.world);
                    let come = field
                        .reached
                        .iter()
                        .find(|(id, _)| Some(*id) == place)
                        .map_or(0.0, |(_, cost)| *cost);
                    if farthest
                        .as_ref()
                        .is_none_or(|(most, _)| come > most + FARTHER)
                    {
                        farthest = Some((
                            come,
                            Box::new(Stopped {
                                trial: stalled,
                                cause,
                            }),
                        ));
                    }
                }
            }
        }
        let cause = if self.plans > 0 && self.tries > 0 {
            ""
        } else {
            "it ran out of tries"
        };
        farthest.map_or_else(|| stop(trial, cause), |(_, stopped)| Err(stopped))
    }

    /// With `forces`, even a gate that nothing opens is passed, as a last resort, so that it can be named.
    fn explore(&mut self, trial: &Trial, goal: &Goal, forces: bool) -> Field {
        let owners: BTreeSet<_> = self
            .nav
            .survey
            .things
            .iter()
            .filter_map(|thing| thing.piece.owner)
            .collect();
        let tolls: BTreeMap<_, _> = owners
            .into_iter()
            .map(|gate| (gate, self.toll(&trial.world, gate)))
            .collect();
        let near: Vec<_> = goal
            .bounds()
            .into_iter()
            .map(|bounds| bounds.grown(SHOOTING_RANGE + 100.0))
            .collect();
        let is_goal = |_: &Nav, node: &Node| {
            let body = || Walker {
                is_crouched: node.is_low,
                ..Walker::new(node.at, Default::default())
            };
            near.iter()
                .any(|near| near.touches(&dotbsp_sim::collide::Aabb::point(node.at)))
                && goal.would_hold(&trial.world, trial.player, &body())
        };
        self.nav.explore(trial.walker().origin, is_goal, |gate| {
            tolls
                .get(&gate)
                .copied()
                .filter(|&toll| forces || toll < SHUT)
        })
    }

    fn toll(&self, world: &World, gate: EntityId) -> f32 {
        let wiring = &self.nav.wiring;
        match self.gates.get(&gate) {
            Some(true) => TOLLS[0],
            Some(false) => SHUT,
            None if world.entity(gate).is_none()
                || self.nav.survey.restless.contains(&gate)
                || wiring.yields_to_touch(world, gate) =>
            {
                TOLLS[0]
            }
            None => match wiring.switches(world, gate).first() {
                Some(Switch::Break(_)) => TOLLS[2],
                Some(_) => TOLLS[1],
                None => SHUT,
            },
        }
    }

    /// Works the switches that reach a gate, one after another, until it changes. A counter may need them all.
    fn open(&mut self, start: &Trial, gate: EntityId, depth: u32) -> Option<Trial> {
        const MOST_SWITCHES: usize = 6;
        const LONGEST_DELAY: f64 = 30.0;
        let (before, mut trial) = (signature(&start.world, gate), start.fork(self.game));
        for switch in self
            .nav
            .wiring
            .switches(&start.world, gate)
            .into_iter()
            .take(MOST_SWITCHES)
        {
            let Ok(worked) = self.work(trial.fork(self.game), switch, Some(depth)) else {
                continue;
            };
            let mut watched = worked.fork(self.game);
            let has_changed = (0..watched.ticks(LONGEST_DELAY)).any(|_| {
                watched.tick(Command::default());
                signature(&watched.world, gate) != before
            });
            if has_changed {
                return Some(worked);
            }
            trial = worked;
        }
        None
    }

    /// Makes the next plan avoid what this one stalled at, and says what that was.
    fn learn(&mut self, field: &Field, place: crate::nav::NodeId, world: &World) -> String {
        let ahead: Vec<_> = field.path(&self.nav, place).take(10).collect();
        if let Some(gate) = ahead.iter().find_map(|hop| hop.gate) {
            self.gates.insert(gate, false);
            return format!("it could not get past {}", name(world, gate));
        }
        if let Some((hop, (edge, way))) = ahead.iter().find_map(|hop| Some((hop, hop.way?))) {
            self.nav.doubt(hop.from, edge);
            self.nav.shun(hop.to);
            let verb = format!("{way:?}")
                .chars()
                .take_while(char::is_ascii_alphabetic)
                .collect::<String>()
                .to_lowercase();
            return format!("it could not {verb} to {}", spot(self.nav.node(hop.to).at));
        }
        let next = ahead.get(3).or(ahead.last()).map_or(place, |hop| hop.to);
        self.nav.shun(next);
        format!("it could not walk on to {}", spot(self.nav.node(next).at))
    }

    /// The place that is nearest to the goal, and what keeps it from going on.
    fn diagnose(&mut self, trial: &Trial, goal: &Goal) -> (glam::DVec3, String) {
        let (field, origin) = (self.explore(trial, goal, true), trial.walker().origin);
        let path: Vec<_> = field
            .reached
            .first()
            .into_iter()
            .flat_map(|&(start, _)| field.path(&self.nav, start))
            .collect();
        if let Some(at) = path.iter().position(|hop| {
            hop.gate
                .is_some_and(|gate| self.toll(&trial.world, gate) >= SHUT)
        }) {
            let gate = path[at]
                .gate
                .map_or(String::new(), |gate| name(&trial.world, gate));
            return (
                self.nav.node(path[at.saturating_sub(1)].from).at,
                format!("it is blocked by {gate}, which it found no way to open"),
            );
        }
        let bounds = goal.bounds();
        let distance = |at: &glam::DVec3| {
            bounds
                .iter()
                .map(|bounds| at.distance(at.clamp(bounds.low, bounds.high)))
                .fold(f64::MAX, f64::min)
        };
        // A course winds, so the way that it has come counts as well as the distance that is left.
        let open = field
            .reached
            .iter()
            .filter(|(_, cost)| *cost < SHUT)
            .map(|&(id, cost)| (self.nav.node(id), f64::from(cost) / 2.0));
        let ranked = open
            .filter(|(node, _)| !node.is_sent_away() && node.gate.is_none() && node.harm == 0.0)
            .map(|(node, come)| (distance(&node.at) - come, node.at));
        let nearest = ranked
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(origin, |(_, at)| at);
        (
            nearest,
            format!(
                "no walk, jump, climb or ride leads over the last {:.0} units: {}",
                distance(&nearest),
                self.obstacle(trial, nearest, &bounds)
            ),
        )
    }

    /// What lies just beyond a place, on the line to the goal.
    fn obstacle(
        &self,
        trial: &Trial,
        at: glam::DVec3,
        goal: &[dotbsp_sim::collide::Aabb],
    ) -> String {
        let world = &trial.world;
        let to = goal
            .iter()
            .map(|bounds| at.clamp(bounds.low, bounds.high))
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
            .unwrap_or(at);
        let (body, onward) = (
            dotbsp_sim::movement::hull(world.profile(), true).moved(at + glam::DVec3::Z),
            (to - at).with_z(0.0).clamp_length_max(48.0),
        );
        let near = world.nearby(body.swept(onward).grown(glam::DVec3::ONE));
        match (
            near.sweep(&body, onward, dotbsp_sim::collide::Mask::PLAYER)
                .piece,
            world.volumes_touched(&body.moved(onward), onward).first(),
        ) {
            (Some(piece), _) => format!(
                "{} is in the way",
                piece
                    .owner
                    .map_or("a wall".into(), |owner| name(world, owner))
            ),
            (None, Some(&volume)) => format!("{} is in the way", name(world, volume)),
            (None, None) if onward.length() < 24.0 => "it lies straight above or below".into(),
            (None, None) => "the gap is too wide".into(),
        }
    }
}

fn name(world: &World, id: EntityId) -> String {
    match world.entity(id) {
        Some(entity) if entity.name.is_empty() => format!(
            "the {} at {}",
            entity.class,
            spot(entity.pose.origin.into())
        ),
        Some(entity) => format!("{} ({})", entity.name, entity.class),
        None => "something that has gone".into(),
    }
}

/// Why a body that stands where its goal was has not arrived.
fn refusal(trial: &Trial, goal: &Goal) -> Option<String> {
    let (world, first) = (&trial.world, *goal.entities().first()?);
    let is_near = |bounds: &dotbsp_sim::collide::Aabb| {
        bounds
            .grown(glam::DVec3::splat(32.0))
            .touches(&trial.walker().hull(world.profile()))
    };
    goal.bounds().iter().any(is_near).then_some(())?;
    let toucher = world.entity(trial.player)?;
    let id = goal
        .entities()
        .iter()
        .copied()
        .find(|&id| toucher.is_touching(id))
        .unwrap_or(first);
    Some(match world.entity(id) {
        None => "its goal was removed before it got there".into(),
        Some(entity) if is_a_volume(entity) && !entity.is_volume() => {
            format!("{} is switched off", name(world, id))
        }
        Some(_) if toucher.is_touching(id) => format!(
            "the filter or the flags of {} do not let it in",
            name(world, id)
        ),
        Some(_)
            if !world
                .bounds(id)
                .is_none_or(|bounds| is_near(&bounds.into())) =>
        {
            format!("{} has moved away", name(world, id))
        }
        Some(_) => return None,
    })
}
