//! One live run of a route. The bot's commands are all that reaches the world, unless the route is a probe.

use crate::bot::{Attempt, Bot, Stopped};
use crate::goal::Goal;
use crate::golden::Beat;
use crate::nav::Switch;
use crate::pilot::{Manoeuvre, Takeoff};
use crate::rehearse::{Part, Trial};
use crate::route::{Deed, Key, Route, Step, Target};
use crate::seating::seat;
use crate::state::State;
use crate::{Game, spot};
use dotbsp_plugin::component::{Buttons, Command, EntityId, Motion, Space, World as _, facing};
use dotbsp_sim::collide::Aabb;
use dotbsp_world::World;
use glam::{DVec3, Vec3};
use serde::Serialize;

/// The roles that games give to where a course ends.
const FINISH_ROLES: [&str; 2] = ["finish", "end"];
/// Bodies land, and the map's start-up logic runs, before the first step.
const WARM_UP_SECONDS: f64 = 0.5;

pub struct Run<'a> {
    pub world: World,
    pub beats: Vec<Beat>,
    /// For each body, where it was in each tick in which it moved.
    pub paths: Vec<Vec<Vec3>>,
    /// Each command that was given, with its tick and its body's number.
    pub commands: Vec<(u64, usize, Command)>,
    route: &'a Route,
    game: Game<'a>,
    bodies: Vec<(String, EntityId)>,
}

#[derive(Debug, Serialize)]
pub struct Failure {
    /// Of the step, in the route's file; 0 if there is none.
    pub line: usize,
    /// The beat that it did not get to.
    pub before_beat: Option<String>,
    pub cause: String,
    /// Where the step's body ended.
    pub farthest: Vec3,
}

impl<'a> Run<'a> {
    /// From a cold start: puts the route's bodies at spawns of a world that has just been built.
    pub fn start(mut world: World, route: &'a Route, game: Game<'a>) -> Result<Self, String> {
        for body in &route.bodies {
            seat(&mut world, body)?;
        }
        world.advance((WARM_UP_SECONDS * world.settings().rate) as u64);
        Ok(Self::resume(world, route, game))
    }

    /// From a world that an earlier run of this route left.
    pub fn resume(world: World, route: &'a Route, game: Game<'a>) -> Self {
        let bodies: Vec<_> = route
            .bodies
            .iter()
            .map(|body| body.name.clone())
            .zip(world.players().iter().copied())
            .collect();
        Self {
            beats: Vec::new(),
            paths: vec![Vec::new(); bodies.len()],
            commands: Vec::new(),
            world,
            route,
            game,
            bodies,
        }
    }

    /// Counted from 0. The bot keeps nothing from one step to the next, so a resumed run is the same as a carried one.
    pub fn play_segment(&mut self, number: usize) -> Result<(), Failure> {
        let (segment, later) = (
            &self.route.segments[number],
            &self.route.segments[number + 1..],
        );
        for (at, step) in segment.steps.iter().enumerate() {
            self.play_step(step).map_err(|cause| {
                let mut rest = segment.steps[at..]
                    .iter()
                    .chain(later.iter().flat_map(|segment| &segment.steps));
                let before_beat = rest.find_map(|step| {
                    if let Deed::Beat(name) = &step.deed {
                        Some(name.clone())
                    } else {
                        None
                    }
                });
                Failure {
                    line: step.line,
                    before_beat,
                    cause,
                    farthest: self
                        .world
                        .pose(self.bodies[step.body].1)
                        .unwrap_or_default()
                        .origin,
                }
            })?;
        }
        Ok(())
    }

    fn play_step(&mut self, step: &Step) -> Result<(), String> {
        let (player, rate) = (self.bodies[step.body].1, self.world.settings().rate);
        let ticks = |seconds: f64| (seconds * rate).round() as usize;
        if let Deed::Expect(condition) | Deed::WaitUntil(condition, _) = &step.deed {
            condition.is_about_something(&self.world, &State::of(&self.world, &self.bodies))?;
        }
        match &step.deed {
            Deed::Wait(seconds) => self.give(
                step.body,
                std::iter::repeat_n(Command::default(), ticks(*seconds)),
            ),
            Deed::Press(key, at, seconds) => {
                for _ in 0..ticks(*seconds).max(1) {
                    let look = at
                        .as_ref()
                        .map(|name| self.look_at(player, name))
                        .transpose()?;
                    self.give(step.body, [Command { look, ..held(*key) }]);
                }
                self.give(step.body, [Command::default()]);
            }
            Deed::WaitUntil(condition, seconds) => {
                for left in (0..=ticks(*seconds)).rev() {
                    match condition.check(&State::of(&self.world, &self.bodies)) {
                        Ok(()) => break,
                        Err(found) if left == 0 => {
                            return Err(format!(
                                "{condition} did not come true in {seconds} s: {found}"
                            ));
                        }
                        Err(_) => self.give(step.body, [Command::default()]),
                    }
                }
            }
            Deed::Expect(condition) => condition
                .check(&State::of(&self.world, &self.bodies))
                .map_err(|found| format!("expected {condition}, but {found}"))?,
            Deed::Beat(name) => self.beats.push(Beat {
                name: name.clone(),
                state: State::comparable(&self.world, &self.bodies),
            }),
            Deed::Put(origin) => self.world.apply_motion(
                player,
                Motion::Teleport {
                    origin: origin.as_vec3(),
                    angles: None,
                },
            ),
            Deed::Fire([target, input, param]) => {
                let refusals = |world: &World| {
                    Vec::from_iter(
                        world
                            .unhandled()
                            .map(|item| (item.what.to_owned(), item.why.to_owned(), item.count)),
                    )
                };
                let before = refusals(&self.world);
                self.world.send_input(target, input, param, Some(player));
                self.give(step.body, [Command::default()]);
                let is_ours = |what: &str| {
                    what == format!("target {}", target.to_lowercase())
                        || what.ends_with(&format!(".{}", input.to_lowercase()))
                };
                if let Some((what, why, _)) = refusals(&self.world)
                    .into_iter()
                    .find(|item| is_ours(&item.0) && !before.contains(item))
                {
                    return Err(format!("{what}: {why}"));
                }
            }
            deed => {
                let (trial, cause) = match self.rehearse(deed, player)? {
                    Ok(trial) => (trial, None),
                    Err(stopped) => (stopped.trial, Some(stopped.cause)),
                };
                self.give(step.body, trial.commands());
                // Only what the real world did counts.
                if State::of(&self.world, &[]) != State::of(&trial.world, &[]) {
                    return Err("the run did not go as it was rehearsed, so the game's callables are not deterministic".into());
                }
                cause.map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    /// The error is a step that names nothing.
    fn rehearse(&self, deed: &Deed, player: EntityId) -> Result<Attempt, String> {
        let (world, blueprint) = (&self.world, &**self.world.blueprint());
        let (mut trial, bot) = (Trial::new(world, player, self.game), || {
            Bot::new(world, blueprint, player, self.game)
        });
        let origin = trial.walker().origin.as_vec3();
        let nearest = |entities: &[EntityId]| {
            entities.iter().copied().min_by_key(|&id| {
                world
                    .pose(id)
                    .map(|pose| pose.origin.distance(origin).to_bits())
            })
        };
        let one = |name: &str| {
            nearest(&self.find(name)?.0).ok_or(format!("the role {name} is only a box"))
        };
        Ok(match deed {
            Deed::Use(name) => bot().work(trial, Switch::Use(one(name)?), None),
            Deed::Break(name) => bot().work(trial, Switch::Break(one(name)?), None),
            Deed::Travel(Target::Waypoint(point)) => bot().travel(trial, &Goal::point(*point)),
            Deed::Travel(Target::Named(name)) => {
                let (entities, boxes) = self.find(name)?;
                bot().travel(trial, &Goal::at(world, blueprint, &entities, boxes))
            }
            Deed::Jump(aim, after) => {
                let takeoff = after.map_or(Takeoff::AtEdge, |seconds| {
                    Takeoff::After(trial.ticks(seconds))
                });
                trial.perform(
                    vec![Part::Do(Manoeuvre::leap(*aim, takeoff, true))],
                    &Goal::at(world, blueprint, &[], Vec::new()),
                );
                let miss: DVec3 = trial.walker().origin - *aim;
                match trial.health() > 0 && miss.truncate().length() < 48.0 && miss.z.abs() < 20.0 {
                    true => Ok(trial),
                    false => Err(Box::new(Stopped {
                        trial,
                        cause: format!("the jump did not land at {}", spot(*aim)),
                    })),
                }
            }
            _ => {
                let role = FINISH_ROLES
                    .into_iter()
                    .find(|role| blueprint.roles.iter().any(|place| place.role == *role));
                let (entities, boxes) = self.find(role.ok_or("nothing has the role finish or end; give it to an entity or a box in the map's rules")?)?;
                match nearest(&entities).filter(|&id| {
                    boxes.is_empty() && world.entity(id).is_some_and(|entity| entity.is_usable)
                }) {
                    Some(button) => bot().work(trial, Switch::Use(button), None),
                    None => bot().travel(trial, &Goal::at(world, blueprint, &entities, boxes)),
                }
            }
        })
    }

    /// The pitch and yaw towards the middle of the nearest.
    fn look_at(&self, player: EntityId, name: &str) -> Result<[f32; 2], String> {
        let (world, (entities, boxes)) = (&self.world, self.find(name)?);
        let middle = |id: EntityId| {
            world
                .bounds(id)
                .map(|[low, high]| low.midpoint(high))
                .or(world.pose(id).map(|pose| pose.origin))
        };
        let eyes = world.body(player).unwrap_or_default().eyes;
        let points = entities
            .into_iter()
            .filter_map(middle)
            .chain(boxes.iter().map(|bounds| bounds.centre().as_vec3()));
        let view = facing(
            points
                .min_by_key(|point| point.distance(eyes).to_bits())
                .unwrap_or(eyes)
                - eyes,
        );
        Ok([view.x, view.y])
    }

    /// The entities and boxes with this role, or else the entities with this name, or else the body.
    fn find(&self, name: &str) -> Result<(Vec<EntityId>, Vec<Aabb>), String> {
        let places: Vec<_> = self
            .world
            .blueprint()
            .roles
            .iter()
            .filter(|place| place.role.eq_ignore_ascii_case(name))
            .collect();
        let has_role = |source: u32| places.iter().any(|place| place.entity == Some(source));
        let mut entities: Vec<_> = self
            .world
            .entities()
            .into_iter()
            .filter(|entity| entity.source.is_some_and(has_role))
            .map(|entity| entity.id)
            .collect();
        let boxes: Vec<Aabb> = places
            .iter()
            .filter(|place| place.entity.is_none())
            .filter_map(|place| place.bounds)
            .map(|bounds| [bounds.0, bounds.1].into())
            .collect();
        if entities.is_empty() && boxes.is_empty() {
            entities = self.world.find(name);
            let bodies = self
                .bodies
                .iter()
                .filter(|(body, _)| body.eq_ignore_ascii_case(name));
            if entities.is_empty() {
                entities.extend(bodies.map(|(_, id)| id));
            }
        }
        (!entities.is_empty() || !boxes.is_empty())
            .then_some((entities, boxes))
            .ok_or(match places.is_empty() {
                true => format!("nothing has the role or name {name}"),
                false => format!("what had the role {name} has gone"),
            })
    }

    fn give(&mut self, body: usize, commands: impl IntoIterator<Item = Command>) {
        let player = self.bodies[body].1;
        for command in commands.into_iter().map(crate::mouse::by_counts) {
            self.commands.push((self.world.now().0, body, command));
            self.world.command(player, command);
            self.world.advance(1);
            for (path, (_, id)) in self.paths.iter_mut().zip(&self.bodies) {
                path.extend(
                    self.world
                        .pose(*id)
                        .map(|pose| pose.origin)
                        .filter(|origin| path.last() != Some(origin)),
                );
            }
        }
        self.world.command(player, Command::default());
    }
}

fn held(key: Key) -> Command {
    let buttons = match key {
        Key::Forward => Buttons::NONE,
        Key::Jump => Buttons::JUMP,
        Key::Use => Buttons::USE,
        Key::Attack => Buttons::ATTACK,
        Key::Attack2 => Buttons::ATTACK2,
    };
    Command {
        forward: f32::from(key == Key::Forward),
        buttons,
        ..Command::default()
    }
}
