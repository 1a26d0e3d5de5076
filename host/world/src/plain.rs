//! The plain game: working versions of the four callables, on the reference body.
//! The game `default` has these, and any other can start from them.

use crate::{Call, Callables, Damage, Event, Services, Space, World};
use dotbsp_plugin::kinds::events::KnownEvent;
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
            Call::Event(raised) => event(world, &raised),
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
        event: Some(Box::new(move |world, raised| {
            event(world, Call::Event(raised))
        })),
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
    let players = event
        .player
        .map_or(world.players().to_vec(), |player| vec![player]);
    match event.known() {
        Some(KnownEvent::CleanupMap(_) | KnownEvent::GameEnd(_)) => world.restart_round(),
        Some(KnownEvent::KillPlayers(_)) => {
            for player in players {
                world.kill_body(player, None);
            }
        }
        Some(KnownEvent::SetPlayerSpeed(speeds)) => {
            if let Some(speed) = speeds.walk.or(speeds.run) {
                for player in players {
                    world.set_run_speed(player, speed);
                }
            }
        }
        Some(KnownEvent::Health(new)) => {
            for player in players {
                if let Some(body) = world.body(player) {
                    let health = new.health.unwrap_or(body.health);
                    let max_health = new.max_health.unwrap_or(body.max_health);
                    world.set_health(player, health, max_health);
                }
            }
        }
        Some(KnownEvent::Command(command)) => {
            let value = command.value.as_float().unwrap_or_default();
            set_cvar(world, &command.cvar, value.into());
        }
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
