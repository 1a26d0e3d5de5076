//! Using and breaking things. Neither counts unless it reached its target and changed something.

use super::{Attempt, Bot, name, stop};
use crate::goal::{Goal, first_in_line};
use crate::nav::{Switch, fact};
use crate::rehearse::Trial;
use crate::state::State;
use dotbsp_plugin::component::{Buttons, Command, EntityId, Space, Value, facing};
use dotbsp_sim::collide::Aabb;

/// How long after a use something must have changed, and how long it shoots or turns a wheel.
const EFFECT_SECONDS: f64 = 1.0;
const LONGEST_WORK: f64 = 60.0;

impl Bot<'_> {
    /// Goes to a switch and works it. With a `depth`, it is on its way to something else and gives up quietly.
    pub fn work(&mut self, trial: Trial, switch: Switch, depth: Option<u32>) -> Attempt {
        let (Switch::Use(target) | Switch::Touch(target) | Switch::Break(target)) = switch;
        let called = name(&trial.world, target);
        let Some(bounds) = trial.world.bounds(target).map(Aabb::from) else {
            return stop(trial, format!("{called} has nothing to aim at"));
        };
        let goal = match switch {
            Switch::Use(_)
                if !trial
                    .world
                    .entity(target)
                    .is_some_and(|entity| entity.is_usable) =>
            {
                return stop(trial, format!("{called} does not answer the use key"));
            }
            Switch::Use(_) => Goal::Use(target, bounds),
            Switch::Break(_) => Goal::Shoot(target, bounds),
            Switch::Touch(_) => Goal::at(&trial.world, self.blueprint, &[target], Vec::new()),
        };
        let there = match depth {
            Some(depth) => self.reach(trial, &goal, depth)?,
            None => self.travel(trial, &goal).or_else(|stopped| {
                let cause = format!(
                    "{called} is {}; {}",
                    hindrance(&stopped.trial, target, &bounds),
                    stopped.cause
                );
                stop(stopped.trial, cause)
            })?,
        };
        match switch {
            Switch::Use(_) => self.press(there, &goal, target),
            Switch::Break(_) => shoot(there.fork(self.game), there, &goal, target),
            Switch::Touch(_) => Ok(there),
        }
    }

    /// It is tried beside a twin that does not press, and the two must come to differ.
    fn press(&mut self, mut trial: Trial, goal: &Goal, target: EntityId) -> Attempt {
        let called = name(&trial.world, target);
        // It moves once more in the tick of the press, so the aim is taken from where that leaves it.
        let mut moved = trial.fork(self.game);
        moved.tick(Command::default());
        let mut view = goal.aim(&moved.world, moved.player, &moved.walker());
        if view.is_none() {
            view = goal.aim(&trial.world, trial.player, &trial.walker());
        }
        let look = Command {
            look: view.map(|view| [view.x, view.y]),
            ..Command::default()
        };
        let is_locked = trial
            .world
            .entity(target)
            .is_some_and(|entity| fact(entity, "locked") == Some(Value::Bool(true)));
        let mut twin = trial.fork(self.game);
        twin.tick(look);
        trial.world.start_trace();
        trial.tick(Command {
            buttons: Buttons::USE,
            ..look
        });
        let receiver = trial.world.entity(target).map(|entity| entity.name.clone());
        let has_reached = trial.world.take_trace().iter().any(|line| {
            line.input == "Use"
                && receiver
                    .as_ref()
                    .is_none_or(|name| *name == line.target || name.is_empty())
        });
        let mut pressed = trial.fork(self.game);
        let mut differs = |_| {
            [&mut pressed, &mut twin]
                .into_iter()
                .for_each(|side| side.tick(Command::default()));
            State::of(&pressed.world, &[]) != State::of(&twin.world, &[])
        };
        match () {
            _ if !has_reached => stop(trial, format!("the use key did not reach {called}")),
            _ if is_locked => stop(trial, format!("{called} is locked")),
            _ if !(0..trial.ticks(EFFECT_SECONDS)).any(&mut differs) => {
                stop(trial, format!("using {called} changed nothing"))
            }
            _ => {
                // A wheel is held for as long as it turns.
                let position = |trial: &Trial| fact(trial.world.entity(target)?, "position");
                let mut last = None;
                while position(&trial).is_some()
                    && std::mem::replace(&mut last, position(&trial)) != last
                {
                    (0..3).for_each(|_| {
                        trial.tick(Command {
                            buttons: Buttons::USE,
                            ..Command::default()
                        })
                    });
                    if trial.world.now().0
                        > twin.world.now().0 + u64::from(trial.ticks(LONGEST_WORK))
                    {
                        break;
                    }
                }
                trial.tick(Command::default());
                Ok(trial)
            }
        }
    }
}

/// The twin does not shoot, so what happens to both is not the bot's doing.
fn shoot(mut twin: Trial, mut trial: Trial, goal: &Goal, target: EntityId) -> Attempt {
    let called = name(&trial.world, target);
    let facts = |trial: &Trial| trial.world.entity(target).map(|entity| entity.facts());
    let is_broken = |trial: &Trial| {
        trial
            .world
            .entity(target)
            .is_none_or(|entity| fact(entity, "broken") == Some(Value::Bool(true)))
    };
    let (mut before, mut unhurt) = (facts(&trial), 0);
    let is_a_button = trial
        .world
        .entity(target)
        .is_some_and(|entity| fact(entity, "broken").is_none());
    for _ in 0..trial.ticks(LONGEST_WORK) {
        let view = goal.aim(&trial.world, trial.player, &trial.walker());
        let look = Command {
            look: view.map(|view| [view.x, view.y]),
            ..Command::default()
        };
        twin.tick(look);
        trial.tick(Command {
            buttons: Buttons::ATTACK.when(view.is_some()),
            ..look
        });
        unhurt = if std::mem::replace(&mut before, facts(&trial)) == before {
            unhurt + 1
        } else {
            0
        };
        match () {
            _ if trial.health() == 0 => {
                return stop(trial, format!("it died while shooting at {called}"));
            }
            _ if is_broken(&twin) => {
                return stop(trial, format!("{called} went without being shot"));
            }
            _ if is_broken(&trial) || (is_a_button && before != facts(&twin)) => return Ok(trial),
            _ if unhurt > trial.ticks(EFFECT_SECONDS + trial.world.profile().attack_interval) => {
                return stop(trial, format!("{called} takes no damage"));
            }
            _ => {}
        }
    }
    stop(
        trial,
        format!("{called} is still whole after {LONGEST_WORK} s of shooting"),
    )
}

/// Why a target cannot be worked from where the body has got to.
fn hindrance(trial: &Trial, target: EntityId, bounds: &Aabb) -> String {
    let eyes = trial.walker().eyes(trial.world.profile());
    let way = eyes.clamp(bounds.low, bounds.high) - eyes;
    match first_in_line(
        &trial.world,
        trial.player,
        eyes,
        facing(way.as_vec3()),
        way.length(),
    ) {
        Some(blocker) if blocker != Some(target) && way.length() < 80.0 => format!(
            "blocked by {}",
            blocker.map_or("a wall".into(), |blocker| name(&trial.world, blocker))
        ),
        _ => format!("out of reach, {:.0} units away", way.length()),
    }
}
