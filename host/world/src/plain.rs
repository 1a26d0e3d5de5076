//! The plain game: working versions of the four callables, on the reference body.
//! The game `default` has these, and any other can start from them.

use crate::{Call, Callables, Damage, Event, Services, Space, Value, World};
use std::sync::Arc;

/// Players are hurt and moved, and the map's cvars and scripts take effect. Nothing is drawn.
pub fn callables() -> Callables {
    observed(|_, _| {})
}

/// The same, and `observe` sees each call before it is carried out: the place to draw, play or log.
pub fn observed(observe: impl Fn(&World, &Call) + Send + Sync + 'static) -> Callables {
    let pass = Arc::new(move |world: &mut World, call: Call| {
        observe(world, &call);
        match call {
            Call::Damage(hit) => damage(world, &hit),
            Call::MoveBody(body, motion) => world.apply_motion(body, motion),
            Call::Event(told) => event(world, &told),
            Call::Effect(_) => {}
        }
    });
    let [damage, move_body, effect, event] = [(); 4].map(|()| pass.clone());
    Callables {
        damage: Some(Box::new(move |world, hit| damage(world, Call::Damage(hit)))),
        move_body: Some(Box::new(move |world, (body, motion)| {
            move_body(world, Call::MoveBody(body, motion))
        })),
        effect: Some(Box::new(move |world, shown| {
            effect(world, Call::Effect(shown))
        })),
        event: Some(Box::new(move |world, told| event(world, Call::Event(told)))),
    }
}

/// Players cannot hurt each other.
pub fn damage(world: &mut World, damage: &Damage) {
    if damage
        .attacker
        .is_none_or(|attacker| attacker == damage.victim || world.body(attacker).is_none())
    {
        world.apply_damage(damage);
    }
}

/// Carries out the events that change the world. Text, score and equipment mean nothing to this game.
pub fn event(world: &mut World, event: &Event) {
    let number = |name: &str| event.get(name).and_then(Value::as_float);
    let players = event
        .player
        .map_or(world.players().to_vec(), |player| vec![player]);
    match event.kind.as_str() {
        "script.cleanup_map" => world.restart_round(),
        "script.kill_players" => players
            .into_iter()
            .for_each(|player| world.kill_body(player, None)),
        "script.set_player_speed" => {
            let speed = number("walk").or(number("run"));
            speed.into_iter().for_each(|speed| {
                players
                    .iter()
                    .for_each(|&player| world.set_run_speed(player, speed))
            });
        }
        "health" => {
            for (player, body) in players
                .into_iter()
                .filter_map(|player| Some((player, world.body(player)?)))
                .collect::<Vec<_>>()
            {
                let written =
                    |name: &str, now: i32| event.get(name).and_then(Value::as_int).unwrap_or(now);
                world.set_health(
                    player,
                    written("health", body.health),
                    written("max_health", body.max_health),
                );
            }
        }
        "command" => set_cvar(
            world,
            event
                .get("cvar")
                .and_then(Value::as_text)
                .unwrap_or_default(),
            number("value").unwrap_or_default().into(),
        ),
        _ => {}
    }
}

fn set_cvar(world: &mut World, cvar: &str, value: f64) {
    let mut profile = *world.profile();
    match cvar {
        "sv_gravity" => profile.gravity = value,
        "sv_friction" => profile.friction = value,
        "sv_accelerate" => profile.accelerate = value,
        "sv_airaccelerate" => profile.air_accelerate = value,
        "sv_maxvelocity" => profile.speed_limit = value,
        "sv_autobunnyhopping" => profile.auto_jump = value != 0.0,
        _ => return,
    }
    if let Err(why) = world.set_profile(profile) {
        world.refuse(&format!("command {cvar} {value}"), why);
    }
}
