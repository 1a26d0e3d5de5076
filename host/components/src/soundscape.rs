//! `env_soundscape`: a player hears the nearest one in sight, and keeps it until another takes over.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Value, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Soundscape);

const INTERVAL: f32 = 0.5;

/// Makes a player hear a soundscape entity. The player's shared value records which they hear.
pub(crate) fn enter(cx: &mut Context, player: EntityId, source: EntityId) {
    if cx.world.shared_value(player) != Some(&Value::Entity(source)) {
        cx.world.set_shared_value(player, Value::Entity(source));
        let main = cx.named_by(source, "MainSoundscapeName").unwrap_or(source);
        let name = cx.text_of(main, "soundscape").to_owned();
        cx.raise_effect(true, effects::Soundscape::new(name).player(player));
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

    /// A triggerable soundscape never looks for players: its trigger volume starts it.
    fn spawn(cx: &mut Context) -> Self {
        if !cx.class_starts_with("env_soundscape_triggerable") {
            cx.think_in(INTERVAL);
        }
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        for player in cx.world.players().to_vec() {
            if takes_over(cx, player) {
                enter(cx, player, cx.me);
                cx.roles.activator = Some(player);
                cx.fire("OnPlay");
            }
        }
        cx.think_in(INTERVAL);
    }
}

/// Whether a player should now hear this soundscape in place of the one that they have.
fn takes_over(cx: &Context, player: EntityId) -> bool {
    let Some(body) = cx.world.body(player) else {
        return false;
    };
    let Some(&Value::Entity(current)) = cx.world.shared_value(player) else {
        return is_heard(cx, cx.me, body.eyes);
    };
    let distance = |source| Some(cx.world.pose(source)?.origin.distance(body.eyes));
    current != cx.me
        && is_heard(cx, cx.me, body.eyes)
        && (distance(cx.me) < distance(current) || !is_heard(cx, current, body.eyes))
}

/// Whether a soundscape is on, in range, and not hidden by the world. A negative radius has no limit.
fn is_heard(cx: &Context, source: EntityId, eyes: Vec3) -> bool {
    let Some(pose) = cx.world.pose(source) else {
        return false;
    };
    let radius = cx.float_of(source, "radius");
    let is_in_range = radius < 0.0 || pose.origin.distance(eyes) < radius;
    is_in_range
        && cx.world.is_enabled(source)
        && cx
            .world
            .trace_line(pose.origin, eyes, &[])
            .is_none_or(|hit| hit.entity.is_some())
}
