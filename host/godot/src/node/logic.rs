//! The node's methods that act on the map's logic. On a client they do nothing.

use super::DotMapWorld;
use crate::values::{NOBODY, entity};
use dotbsp_world::{Damage, Space as _, Value, World};
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// Queues an input for the coming tick, as a link with this target would.
    #[func(gd_self)]
    fn fire(
        mut this: Gd<Self>,
        target: String,
        input: String,
        #[opt(default = "")] param: GString,
        #[opt(default = NOBODY)] activator: i64,
    ) {
        Self::with_world(&mut this, |world| {
            world.send_input(&target, &input, &param.to_string(), entity(activator))
        });
    }

    /// Fires an output, as a touch would. False if nothing has that name or class.
    #[func(gd_self)]
    fn emit_output(
        mut this: Gd<Self>,
        target: String,
        output: String,
        #[opt(default = NOBODY)] activator: i64,
    ) -> bool {
        let emit =
            |world: &mut World| world.emit(&target, &output, &Value::None, entity(activator));
        Self::with_world(&mut this, emit).flatten().is_some()
    }

    /// Deals damage through the victim's filter, to its component or, for a player, to the game.
    #[func(gd_self)]
    fn damage(
        mut this: Gd<Self>,
        victim: i64,
        amount: f32,
        #[opt(default = Damage::BULLET)] kind: i32,
        #[opt(default = NOBODY)] attacker: i64,
    ) {
        if let Some(damage) = hit(victim, amount, kind, attacker) {
            Self::with_world(&mut this, |world| world.hurt(damage));
        }
    }

    /// Takes damage off a player's health, without asking a filter or the game. Negative heals.
    #[func(gd_self)]
    fn apply_damage(
        mut this: Gd<Self>,
        player: i64,
        amount: f32,
        #[opt(default = NOBODY)] attacker: i64,
    ) {
        if let Some(damage) = hit(player, amount, Damage::GENERIC, attacker) {
            Self::with_world(&mut this, |world| world.apply_damage(&damage));
        }
    }

    #[func(gd_self)]
    fn restart_round(mut this: Gd<Self>) {
        Self::with_world(&mut this, World::restart_round);
    }

    #[func]
    fn start_trace(&mut self) {
        self.world.as_mut().map(World::start_trace);
    }

    /// The inputs that have reached an entity since the last call.
    #[func]
    fn take_trace(&mut self) -> Array<VarDictionary> {
        let lines = self.world.iter_mut().flat_map(World::take_trace);
        let lines = lines.map(|line| {
            vdict! {
                "tick" => line.tick as i64,
                "caller" => line.caller.unwrap_or_default(),
                "output" => line.output.unwrap_or_default(),
                "target" => line.target,
                "class" => line.class.unwrap_or_default(),
                "input" => line.input,
                "param" => line.param.unwrap_or_default(),
                "activator" => line.activator.unwrap_or_default(),
            }
        });
        lines.collect()
    }

    #[func]
    fn unhandled(&self) -> Array<VarDictionary> {
        let all = self.world.iter().flat_map(World::unhandled);
        all.map(|it| vdict! { "what" => it.what, "why" => it.why, "count" => it.count as i64 })
            .collect()
    }
}

fn hit(victim: i64, amount: f32, kind: i32, attacker: i64) -> Option<Damage> {
    Some(Damage {
        victim: entity(victim)?,
        amount,
        kind,
        attacker: entity(attacker),
    })
}
