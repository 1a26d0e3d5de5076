//! A player's own inputs, and the entities that act on players.

mod camera;
mod controls;
mod group_camera;
mod pickup;
mod points;

use dotbsp_plugin::component::{Component, Context, Damage, Event, Input, Motion, Value};
use dotbsp_plugin::kinds::{effects, events};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Player);

/// The seconds in which fire takes one point of health.
const BURN_STEP: f32 = 0.2;
const NOT_OURS: &str = "players are the game's to remove";

#[derive(Serialize, Deserialize)]
struct Player;

impl Component for Player {
    const NAME: &str = "player";
    const KEYS: &[&str] = &["gravity", "basevelocity", "health", "max_health"];
    const INPUTS: &[Input<Self>] = &[
        Input::ignored("Kill", NOT_OURS),
        Input::ignored("KillHierarchy", NOT_OURS),
        Input::int("SetHealth", |_, cx, health| {
            let now = cx.world.body(cx.me).map_or(health, |body| body.health);
            cx.hurt(cx.me, now as f32 - health as f32, Damage::GENERIC);
        }),
        Input::void("Ignite", |_, cx| ignite(cx, 30.0)),
        Input::float("IgniteLifetime", |_, cx, seconds| ignite(cx, seconds)),
        Input::bool("SetHUDVisibility", |_, cx, is_shown| {
            cx.event(Event::of(Some(cx.me), events::Hud::new(is_shown)))
        }),
        Input::text("SetFogController", |_, cx, name| {
            if let Some(fog) = cx.find_first(name) {
                cx.event(Event::of(Some(cx.me), events::Fog::new(fog)));
            }
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    /// Only one who burns thinks. The seconds that are left of it are their shared value.
    fn think(&mut self, cx: &mut Context) {
        let left = cx
            .world
            .shared_value(cx.me)
            .and_then(Value::as_float)
            .unwrap_or(0.0)
            - BURN_STEP;
        let is_dry = cx
            .world
            .body(cx.me)
            .is_some_and(|it| it.is_alive && it.water_level < 2);
        if is_dry && left > -BURN_STEP / 2.0 {
            cx.hurt(cx.me, 1.0, Damage::BURN);
            cx.world.set_shared_value(cx.me, Value::Float(left));
            cx.think_in(BURN_STEP);
        } else {
            cx.raise_effect(false, effects::Fire::new());
        }
    }

    /// Unlike `SetHealth`, health that is set through its key is not damage, and does not kill.
    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        match key.to_ascii_lowercase().as_str() {
            "gravity" => cx.move_body(cx.me, Motion::Gravity(cx.float(key))),
            "basevelocity" => cx.move_body(cx.me, Motion::BaseVelocity(cx.vector(key))),
            "health" => {
                let health = events::Health::new().health(cx.int(key));
                cx.event(Event::of(Some(cx.me), health));
            }
            "max_health" => {
                let health = events::Health::new().max_health(cx.int(key));
                cx.event(Event::of(Some(cx.me), health));
            }
            _ => {}
        }
    }
}

fn ignite(cx: &mut Context, seconds: f32) {
    cx.world.set_shared_value(cx.me, Value::Float(seconds));
    cx.raise_effect(true, effects::Fire::new());
    cx.think_in(BURN_STEP);
}
