//! Using and breaking things. Neither counts unless it reached its target and changed something.

use super::{Attempt, Bot, Stopped, stop};
use crate::goal::{Goal, first_in_line, longest_reach};
use crate::nature::{fact, is_true, name};
use crate::nav::Switch;
use crate::rehearse::Trial;
use crate::state::State;
use dotbsp_plugin::component::{Buttons, Command, EntityId, Space, Vec3, facing};
use dotbsp_sim::collide::Aabb;
use dotbsp_world::{Weapons as _, World};

/// In seconds: how long after a use something must have changed, and how long it shoots or turns a wheel.
const EFFECT_SECONDS: f64 = 1.0;
const LONGEST_WORK: f64 = 60.0;

impl<'a> Bot<'a> {
    /// Goes to a switch and works it. With a `depth`, that is an errand on the way to something else.
    pub fn work(&mut self, trial: Trial, switch: Switch, depth: Option<u32>) -> Attempt {
        let target = switch.entity();
        let called = name(&trial.world, target);
        let Some(goal) = self.goal_of(switch, &trial.world) else {
            return stop(trial, format!("{called} has nothing to aim at"));
        };
        let is_usable = trial.world.entity(target).is_some_and(|it| it.is_usable);
        if matches!(switch, Switch::Use(_)) && !is_usable {
            return stop(trial, format!("{called} does not answer the use key"));
        }
        let there = match depth {
            Some(depth) => self.run_errand(trial, &goal, depth)?,
            None => self.travel(trial, &goal).map_err(|mut stopped| {
                let hindrance = hindrance(&stopped, target, &goal.bounds()[0]);
                stopped.cause = format!("{called} is {hindrance}; {}", stopped.cause);
                stopped
            })?,
        };
        match switch {
            Switch::Use(_) => self.press(there, &goal, target),
            Switch::Break(_) => shoot(there.fork(self.game), there, &goal, target),
            Switch::Touch(_) => Ok(there),
        }
    }

    /// Where a body must be to work a switch. `None` if that has no shape.
    pub fn goal_of(&self, switch: Switch, world: &World) -> Option<Goal<'a>> {
        let bounds = world.bounds(switch.entity())?.into();
        Some(match switch {
            Switch::Use(id) => Goal::Use(id, bounds),
            Switch::Break(id) => Goal::Shoot(id, bounds),
            Switch::Touch(id) => Goal::at(world, self.blueprint, &[id], Vec::new()),
        })
    }

    /// It is tried beside a twin that does not press, and the two must come to differ.
    fn press(&mut self, mut trial: Trial, goal: &Goal, target: EntityId) -> Attempt {
        let called = name(&trial.world, target);
        // It moves once more in the tick of the press, so the aim is taken from where that leaves it.
        let mut moved = trial.fork(self.game);
        moved.tick(Command::default());
        let look = looking(aim(&moved, goal).or_else(|| aim(&trial, goal)));
        let is_locked = trial
            .world
            .entity(target)
            .is_some_and(|it| is_true(it, "locked"));
        let mut twin = trial.fork(self.game);
        twin.tick(look);
        if !tap_use_key(&mut trial, look, target) {
            return stop(trial, format!("the use key did not reach {called}"));
        }
        if is_locked {
            return stop(trial, format!("{called} is locked"));
        }
        if !come_to_differ(trial.fork(self.game), twin) {
            return stop(trial, format!("using {called} changed nothing"));
        }
        hold_while_it_turns(&mut trial, target);
        trial.tick(Command::default());
        Ok(trial)
    }
}

fn aim(trial: &Trial, goal: &Goal) -> Option<Vec3> {
    goal.aim(&trial.world, trial.player, &trial.walker())
}

fn looking(view: Option<Vec3>) -> Command {
    Command {
        look: view.map(|view| [view.x, view.y]),
        ..Command::default()
    }
}

/// Returns true if the target was sent `Use`.
pub(crate) fn tap_use_key(trial: &mut Trial, look: Command, target: EntityId) -> bool {
    trial.world.start_trace();
    trial.tick(Command {
        buttons: Buttons::USE,
        ..look
    });
    let name = trial.world.entity(target).map(|entity| entity.name.clone());
    let name = name.unwrap_or_default();
    let mut lines = trial.world.take_trace().into_iter();
    lines.any(|line| line.input == "Use" && (name.is_empty() || line.target == name))
}

fn come_to_differ(mut one: Trial, mut other: Trial) -> bool {
    (0..one.ticks(EFFECT_SECONDS)).any(|_| {
        one.tick(Command::default());
        other.tick(Command::default());
        State::of(&one.world, &[]) != State::of(&other.world, &[])
    })
}

/// A wheel needs the key held.
fn hold_while_it_turns(trial: &mut Trial, wheel: EntityId) {
    const TICKS_BETWEEN_LOOKS: u32 = 3;
    let mut last = None;
    for _ in 0..trial.ticks(LONGEST_WORK) / TICKS_BETWEEN_LOOKS {
        let position = trial
            .world
            .entity(wheel)
            .and_then(|it| fact(it, "position"));
        if position.is_none() || position == last {
            return;
        }
        last = position;
        for _ in 0..TICKS_BETWEEN_LOOKS {
            trial.tick(Command {
                buttons: Buttons::USE,
                ..Command::default()
            });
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
            .is_none_or(|it| is_true(it, "broken"))
    };
    let is_a_button = trial
        .world
        .entity(target)
        .is_some_and(|it| fact(it, "broken").is_none());
    let patience = trial.ticks(EFFECT_SECONDS + trial.world.profile().attack_interval);
    let mut unchanged_for = 0;
    if let (_, Some(place)) = longest_reach(&trial.world, trial.player)
        && place != trial.world.loadout(trial.player).held
    {
        twin.tick(Command::default());
        trial.tick(Command {
            buttons: Buttons::weapon(place),
            ..Command::default()
        });
    }
    for _ in 0..trial.ticks(LONGEST_WORK) {
        let before = facts(&trial);
        let view = aim(&trial, goal);
        twin.tick(looking(view));
        trial.tick(Command {
            buttons: Buttons::ATTACK.when(view.is_some()),
            ..looking(view)
        });
        let now = facts(&trial);
        let is_in_vain = now == before && !trial.world.loadout(trial.player).is_reloading;
        unchanged_for = if is_in_vain { unchanged_for + 1 } else { 0 };
        if trial.health() == 0 {
            return stop(trial, format!("it died while shooting at {called}"));
        } else if is_broken(&twin) {
            return stop(trial, format!("{called} went without being shot"));
        } else if is_broken(&trial) || (is_a_button && now != facts(&twin)) {
            return Ok(trial);
        } else if unchanged_for > patience {
            return stop(trial, format!("{called} takes no damage"));
        }
    }
    stop(
        trial,
        format!("{called} is still whole after {LONGEST_WORK} s of shooting"),
    )
}

/// Why a target cannot be worked from as near as the body can get.
fn hindrance(stopped: &Stopped, target: EntityId, bounds: &Aabb) -> String {
    const ARMS_LENGTH: f64 = 80.0;
    let trial = &stopped.trial;
    let world = &trial.world;
    let mut body = trial.walker();
    body.origin = stopped.nearest.unwrap_or(body.origin);
    let eyes = body.eyes(world.profile());
    let way = eyes.clamp(bounds.low, bounds.high) - eyes;
    match first_in_line(
        world,
        trial.player,
        eyes,
        facing(way.as_vec3()),
        way.length(),
    ) {
        Some(blocker) if blocker != Some(target) && way.length() < ARMS_LENGTH => {
            let blocker = blocker.map_or("a wall".into(), |blocker| name(world, blocker));
            format!("blocked by {blocker}")
        }
        _ => format!("out of reach, {:.0} units away", way.length()),
    }
}
