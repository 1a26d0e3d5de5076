//! `env_soundscape`: a player hears the nearest one in sight, and keeps it until another takes over.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Soundscape);

const INTERVAL: f32 = 0.5;

/// What a player publishes is the soundscape that it hears.
pub(crate) fn enter(cx: &mut Context, player: EntityId, source: EntityId) {
    if cx.world.shared_value(player) != Some(&Value::Entity(source)) {
        cx.world.set_shared_value(player, Value::Entity(source));
        let main = cx.named_by(source, "MainSoundscapeName").unwrap_or(source);
        cx.effect(
            "soundscape",
            true,
            [
                ("soundscape", cx.text_of(main, "soundscape").into()),
                ("player", Value::Entity(player)),
            ],
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Soundscape;

impl Component for Soundscape {
    const NAME: &str = "soundscape";
    const KEYS: &[&str] = &[
        "soundscape",
        "MainSoundscapeName",
        "radius",
        "StartDisabled",
    ];
    const OUTPUTS: &[&str] = &["OnPlay"];
    const INPUTS: &[Input<Self>] = &[
        Input::ENABLE,
        Input::DISABLE,
        Input::void("ToggleEnabled", |_, cx| cx.set_enabled(!cx.is_enabled())),
    ];

    /// One that is triggerable waits for its volume.
    fn spawn(cx: &mut Context) -> Self {
        if !cx.class_starts_with("env_soundscape_triggerable") {
            cx.think_in(INTERVAL);
        }
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        for player in cx.world.players().to_vec() {
            let Some(eyes) = cx.world.body(player).map(|body| body.eyes) else {
                continue;
            };
            let distance = |source: EntityId| Some(cx.world.pose(source)?.origin.distance(eyes));
            let is_heard = |source: EntityId| {
                let is_in_range = distance(source).is_some_and(|distance| {
                    cx.float_of(source, "radius") < 0.0 || distance < cx.float_of(source, "radius")
                });
                is_in_range
                    && cx.world.is_enabled(source)
                    && cx.world.pose(source).is_some_and(|at| {
                        cx.world
                            .trace_line(at.origin, eyes, &[])
                            .is_none_or(|hit| hit.entity.is_some())
                    })
            };
            let current = if let Some(Value::Entity(current)) = cx.world.shared_value(player) {
                Some(*current)
            } else {
                None
            };
            if current != Some(cx.me)
                && is_heard(cx.me)
                && current
                    .is_none_or(|current| distance(cx.me) < distance(current) || !is_heard(current))
            {
                enter(cx, player, cx.me);
                cx.roles.activator = Some(player);
                cx.fire("OnPlay");
            }
        }
        cx.think_in(INTERVAL);
    }
}
