//! A player's own inputs, and the entities that act on players.

mod camera;
mod controls;
mod pickup;
mod points;

use dotbsp_plugin::component::{Component, Context, Damage, Event, Input, Motion};
use dotbsp_plugin::kinds::events;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Player);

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
