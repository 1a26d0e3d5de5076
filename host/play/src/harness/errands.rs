//! The steps that the bot must think about: it rehearses one, and the real world is then given its commands.

use super::Run;
use super::names::Named;
use crate::bot::{Attempt, Bot, Stopped};
use crate::goal::Goal;
use crate::nav::Switch;
use crate::pilot::{Footing, Leap, Move};
use crate::rehearse::{Action, Trial};
use crate::route::{Deed, Target};
use crate::seating::{FINISH_ROLES, phase};
use crate::spot;
use crate::state::State;
use dotbsp_plugin::component::{Buttons, Command, EntityId};
use dotbsp_sim::Blueprint;
use glam::DVec3;

const START_ROLE: &str = "start";
/// In seconds: how long before the bot is at the finish a game may have seen it there.
const FINISH_LEEWAY: f64 = 1.0;

enum Errand<'a> {
    Reach(Goal<'a>),
    Work(Switch),
    Jump(DVec3, Option<f64>),
}

impl Run<'_> {
    pub(super) fn run_errand(&mut self, body: usize, deed: &Deed) -> Result<(), String> {
        let player = self.bodies[body].1;
        let blueprint = self.world.blueprint().clone();
        let errand = self.errand(deed, player, &blueprint)?;
        let (trial, failure) = match self.attempt(&errand, player, &blueprint) {
            Ok(trial) => (trial, None),
            Err(stopped) => (stopped.trial, Some(stopped.cause)),
        };
        let commands = Vec::from_iter(trial.commands());
        let was_playing = phase(&self.world).as_deref() == Some("playing");
        let (most, last) =
            commands.split_at(commands.len().saturating_sub(self.ticks(FINISH_LEEWAY)));
        self.give(body, most.iter().copied());
        let is_too_late = was_playing && phase(&self.world).as_deref() != Some("playing");
        self.give(body, last.iter().copied());
        self.searches.push(commands);
        // Only what the real world did counts.
        if State::of(&self.world, &[]) != State::of(&trial.world, &[]) {
            return Err("the run did not go as it was rehearsed, so the game's callables are not deterministic".into());
        }
        if let Some(cause) = failure {
            return Err(cause);
        }
        if matches!(deed, Deed::Finish) {
            if is_too_late {
                return Err("the round was over before it got to the finish".into());
            }
            // A game sees where a teleport has put a body only in the next tick.
            if self
                .world
                .walker(player)
                .is_some_and(|body| body.was_teleported)
            {
                self.give(body, [Command::default()]);
            }
        }
        Ok(())
    }

    /// On a climb map, the stop button gives a time only after the start button.
    pub(super) fn start_clock(&mut self, body: usize) -> Result<(), String> {
        let starts = self
            .find(START_ROLE)
            .map(|named| named.entities)
            .unwrap_or_default();
        if self.has_role(START_ROLE)
            && !starts.is_empty()
            && starts.iter().all(|&id| self.is_a_button(id))
        {
            self.run_errand(body, &Deed::Use(START_ROLE.into()))?;
        }
        Ok(())
    }

    fn has_role(&self, role: &str) -> bool {
        let mut places = self.world.blueprint().roles.iter();
        places.any(|place| place.role == role)
    }

    fn is_a_button(&self, id: EntityId) -> bool {
        self.world.entity(id).is_some_and(|entity| entity.is_usable)
    }

    /// The error is a step that names nothing.
    fn errand<'b>(
        &self,
        deed: &Deed,
        player: EntityId,
        blueprint: &'b Blueprint,
    ) -> Result<Errand<'b>, String> {
        let one = |name: &str| {
            let nearest = self.nearest(player, &self.find(name)?.entities);
            nearest.ok_or(format!("the role {name} is only a box"))
        };
        let reach = |Named { entities, boxes }| {
            Errand::Reach(Goal::at(&self.world, blueprint, &entities, boxes))
        };
        Ok(match deed {
            Deed::Use(name) => Errand::Work(Switch::Use(one(name)?)),
            Deed::Break(name) => Errand::Work(Switch::Break(one(name)?)),
            Deed::Travel(Target::Waypoint(point)) => Errand::Reach(Goal::point(*point)),
            Deed::Travel(Target::Named(name)) => reach(self.find(name)?),
            Deed::Jump(aim, after) => Errand::Jump(*aim, *after),
            _ => {
                let role = FINISH_ROLES.into_iter().find(|role| self.has_role(role));
                let finish = self.find(role.ok_or("nothing has the role finish or end; give it to an entity or a box in the map's rules")?)?;
                let nearest = self.nearest(player, &finish.entities);
                match nearest.filter(|&id| self.is_a_button(id)) {
                    Some(button) if finish.boxes.is_empty() => Errand::Work(Switch::Use(button)),
                    _ => reach(finish),
                }
            }
        })
    }

    fn attempt(&mut self, errand: &Errand, player: EntityId, blueprint: &Blueprint) -> Attempt {
        let trial = Trial::new(&self.world, player, self.game);
        if let Some(kept) = &mut self.kept {
            return repeat(trial, errand, kept.pop_front());
        }
        let bot = || Bot::new(&self.world, blueprint, player, self.game);
        match errand {
            Errand::Reach(goal) => bot().travel(trial, goal),
            Errand::Work(switch) => bot().work(trial, *switch, None),
            Errand::Jump(aim, after) => jump(trial, *aim, *after),
        }
    }
}

/// Gives a trial the commands of a kept search, and checks that they still do the errand.
fn repeat(mut trial: Trial, errand: &Errand, commands: Option<Vec<Command>>) -> Attempt {
    let stop = |trial, why: &str| {
        let cause = format!("the kept run {why}; `--record --keep` has the bot search again");
        Err(Stopped::new(trial, cause))
    };
    let Some(commands) = commands else {
        return stop(trial, "has no inputs for this step");
    };
    let mut was_used = false;
    for command in commands {
        if let Errand::Work(Switch::Use(target)) = errand
            && command.buttons.has(Buttons::USE)
        {
            was_used |= crate::bot::tap_use_key(&mut trial, command, *target);
        } else {
            trial.tick(command);
        }
    }
    let is_done = match errand {
        Errand::Reach(goal) => goal.holds(&trial.world, trial.player),
        Errand::Work(Switch::Use(_)) => was_used,
        // The golden trace shows whether a shot did its work.
        Errand::Work(_) => true,
        Errand::Jump(aim, _) => has_landed_at(&trial, *aim),
    };
    if trial.is_lost() || !is_done {
        return stop(trial, "no longer does this step");
    }
    Ok(trial)
}

/// Runs at a point, and jumps after so many seconds, or else at the edge.
fn jump(mut trial: Trial, aim: DVec3, after: Option<f64>) -> Attempt {
    let heading = (aim - trial.walker().origin).truncate();
    let run_up = Move::press(heading, Buttons::NONE, trial.ticks(after.unwrap_or(0.0)));
    let mut leap = Leap::to(aim, Footing::Ground);
    if after.is_none() {
        leap.jump_within = Some(0.0);
    }
    let nowhere = Goal::boxes(Vec::new());
    trial.perform(Action::of([run_up, Move::leap(leap)]), &nowhere);
    // A jump that has only caught the rim of the right floor ends with a few steps.
    if is_level_with(&trial, aim) && !has_landed_at(&trial, aim) {
        let heading = (aim - trial.walker().origin).truncate();
        let steps = Move::press(heading, Buttons::NONE, trial.ticks(0.3));
        trial.perform(Action::of([steps]), &nowhere);
    }
    if has_landed_at(&trial, aim) {
        return Ok(trial);
    }
    let cause = format!("the jump did not land at {}", spot(aim));
    Err(Stopped::new(trial, cause))
}

fn is_level_with(trial: &Trial, aim: DVec3) -> bool {
    trial.health() > 0 && (trial.walker().origin.z - aim.z).abs() < 20.0
}

fn has_landed_at(trial: &Trial, aim: DVec3) -> bool {
    is_level_with(trial, aim) && (trial.walker().origin - aim).truncate().length() < 48.0
}
