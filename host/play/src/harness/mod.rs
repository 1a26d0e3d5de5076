//! One live run of a route. The bot's commands are all that reaches the world, unless the route is a probe.

mod errands;
mod names;

use crate::Game;
use crate::golden::Beat;
use crate::route::{Deed, Key, Route, Step};
use crate::seating::{fill_round, seat};
use crate::state::{Condition, State};
use dotbsp_plugin::component::{Buttons, Command, EntityId, Motion, Space, World as _};
use dotbsp_world::{Hud as _, Weapons as _, World};
use glam::Vec3;
use serde::Serialize;
use std::collections::VecDeque;

/// Bodies land, and the map's start-up logic runs, before the first step.
const WARM_UP_SECONDS: f64 = 0.5;

pub struct Run<'a> {
    pub world: World,
    pub beats: Vec<Beat>,
    /// For each body, where it was in each tick in which it moved.
    pub paths: Vec<Vec<Vec3>>,
    /// Each command that was given, with its tick and its body's number.
    pub commands: Vec<(u64, usize, Command)>,
    /// What the bot did in each step that it had to think about, in order.
    pub searches: Vec<Vec<Command>>,
    /// What is left of a kept run that takes the place of the bot.
    kept: Option<VecDeque<Vec<Command>>>,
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
    /// That body's number, if the bot was taking it somewhere.
    #[serde(skip)]
    pub traveller: Option<usize>,
}

impl<'a> Run<'a> {
    /// From a cold start: puts the route's bodies at spawns of a world that has just been built.
    pub fn start(mut world: World, route: &'a Route, game: Game<'a>) -> Result<Self, String> {
        for body in &route.bodies {
            seat(&mut world, body)?;
        }
        if route.fills_round {
            fill_round(&mut world);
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
            paths: bodies
                .iter()
                .map(|(_, id)| Vec::from_iter(world.pose(*id).map(|pose| pose.origin)))
                .collect(),
            commands: Vec::new(),
            searches: Vec::new(),
            kept: None,
            world,
            route,
            game,
            bodies,
        }
    }

    /// Has these [`searches`](Self::searches) of an earlier run played again, in place of the bot.
    /// Each must still do what its step asks.
    pub fn replay(&mut self, searches: impl IntoIterator<Item = Vec<Command>>) {
        self.kept = Some(searches.into_iter().collect());
    }

    /// Counted from 0. The bot keeps nothing from one step to the next, so a resumed run is the same as a carried one.
    pub fn play_segment(&mut self, number: usize) -> Result<(), Failure> {
        let segments = &self.route.segments[number..];
        for (index, step) in segments[0].steps.iter().enumerate() {
            let searches_before = self.searches.len();
            let Err(cause) = self.play_step(step) else {
                continue;
            };
            let mut later = segments
                .iter()
                .flat_map(|segment| &segment.steps)
                .skip(index);
            let pose = self.world.pose(self.bodies[step.body].1);
            return Err(Failure {
                line: step.line,
                before_beat: later.find_map(|step| step.deed.beat()).map(str::to_owned),
                cause,
                farthest: pose.unwrap_or_default().origin,
                traveller: (self.searches.len() > searches_before).then_some(step.body),
            });
        }
        Ok(())
    }

    fn play_step(&mut self, step: &Step) -> Result<(), String> {
        let player = self.bodies[step.body].1;
        match &step.deed {
            Deed::Wait(seconds) => {
                self.give(step.body, vec![Command::default(); self.ticks(*seconds)])
            }
            Deed::Press(key, at, seconds) => {
                self.press(step.body, *key, at.as_deref(), *seconds)?
            }
            Deed::WaitUntil(condition, seconds) => {
                self.wait_until(step.body, condition, *seconds)?
            }
            Deed::Expect(condition) => {
                let state = State::of(&self.world, &self.bodies);
                condition.is_about_something(&self.world, &state)?;
                condition
                    .check(&state)
                    .map_err(|found| format!("expected {condition}, but {found}"))?;
            }
            Deed::Beat(name) => self.beats.push(Beat {
                name: name.clone(),
                state: State::comparable(&self.world, &self.bodies),
            }),
            Deed::Put(origin) => {
                let origin = origin.as_vec3();
                self.world.apply_motion(
                    player,
                    Motion::Teleport {
                        origin,
                        angles: None,
                    },
                );
            }
            Deed::Choose(choice) => self.choose(step.body, choice)?,
            Deed::Wield(weapon) => self.wield(step.body, weapon)?,
            Deed::Fire(parts) => self.fire(step.body, parts)?,
            Deed::StartClock => self.start_clock(step.body)?,
            Deed::Finish | Deed::Travel(_) | Deed::Use(_) | Deed::Break(_) | Deed::Jump(..) => {
                self.run_errand(step.body, &step.deed)?;
            }
        }
        Ok(())
    }

    fn ticks(&self, seconds: f64) -> usize {
        (seconds * self.world.settings().rate).round() as usize
    }

    fn press(
        &mut self,
        body: usize,
        key: Key,
        at: Option<&str>,
        seconds: f64,
    ) -> Result<(), String> {
        let player = self.bodies[body].1;
        for _ in 0..self.ticks(seconds).max(1) {
            let look = at.map(|name| self.look_at(player, name)).transpose()?;
            self.give(body, [Command { look, ..held(key) }]);
        }
        self.give(body, [Command::default()]);
        Ok(())
    }

    fn choose(&mut self, body: usize, wanted: &str) -> Result<(), String> {
        let menu = self.world.menu(self.bodies[body].1);
        let choices = menu.ok_or("it has no menu to answer")?.choices;
        let place = place_among(&choices, wanted, "the menu")?;
        self.tap(body, Buttons::choice(place));
        Ok(())
    }

    fn wield(&mut self, body: usize, wanted: &str) -> Result<(), String> {
        let weapons = self.world.loadout(self.bodies[body].1).weapons;
        let names = Vec::from_iter(weapons.into_iter().map(|weapon| weapon.name));
        let place = place_among(&names, wanted, "its loadout")?;
        self.tap(body, Buttons::weapon(place));
        Ok(())
    }

    fn tap(&mut self, body: usize, buttons: Buttons) {
        let down = Command {
            buttons,
            ..Command::default()
        };
        self.give(body, [down, Command::default()]);
    }

    fn wait_until(
        &mut self,
        body: usize,
        condition: &Condition,
        seconds: f64,
    ) -> Result<(), String> {
        condition.is_about_something(&self.world, &State::of(&self.world, &self.bodies))?;
        let mut ticks_left = self.ticks(seconds);
        while let Err(found) = condition.check(&State::of(&self.world, &self.bodies)) {
            if ticks_left == 0 {
                return Err(format!(
                    "{condition} did not come true in {seconds} s: {found}"
                ));
            }
            ticks_left -= 1;
            self.give(body, [Command::default()]);
        }
        Ok(())
    }

    /// Fails if nothing has the name, or nothing handles the input.
    fn fire(&mut self, body: usize, [target, input, param]: &[String; 3]) -> Result<(), String> {
        let refusals = |world: &World| {
            let unhandled = world.unhandled();
            Vec::from_iter(
                unhandled.map(|item| (item.what.to_owned(), item.why.to_owned(), item.count)),
            )
        };
        let before = refusals(&self.world);
        self.world
            .send_input(target, input, param, Some(self.bodies[body].1));
        self.give(body, [Command::default()]);
        let is_ours = |what: &str| {
            what == format!("target {}", target.to_lowercase())
                || what.ends_with(&format!(".{}", input.to_lowercase()))
        };
        let mut refusals = refusals(&self.world).into_iter();
        match refusals.find(|item| is_ours(&item.0) && !before.contains(item)) {
            Some((what, why, _)) => Err(format!("{what}: {why}")),
            None => Ok(()),
        }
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

fn place_among(names: &[String], wanted: &str, holder: &str) -> Result<usize, String> {
    let place = names.iter().position(|it| it.eq_ignore_ascii_case(wanted));
    place.ok_or_else(|| format!("{holder} has no \"{wanted}\"; it has: {}", names.join(", ")))
}

fn held(key: Key) -> Command {
    let buttons = match key {
        Key::Forward => Buttons::NONE,
        Key::Jump => Buttons::JUMP,
        Key::Use => Buttons::USE,
        Key::Attack => Buttons::ATTACK,
        Key::Attack2 => Buttons::ATTACK2,
        Key::Reload => Buttons::RELOAD,
        Key::Drop => Buttons::DROP,
    };
    Command {
        forward: f32::from(key == Key::Forward),
        buttons,
        ..Command::default()
    }
}
