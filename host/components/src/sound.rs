//! `ambient_generic`, and the sounds that other entities name in their keys.

use dotbsp_plugin::component::{Component, Context, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Sound);

const EVERYWHERE: i32 = 1;
const STARTS_SILENT: i32 = 16;
const NOT_LOOPED: i32 = 32;

/// Starts or stops the sound that a key names, if it names one.
pub(crate) fn play(cx: &mut Context, key: &str, on: bool) {
    if !matches!(cx.text(key), "" | "0") {
        cx.effect("sound", on, [("sound", Value::from(cx.text(key)))]);
    }
}

/// Only a looped one remembers being on, so only a looped one can be stopped.
#[derive(Serialize, Deserialize)]
struct Sound;

impl Component for Sound {
    const NAME: &str = "sound";
    const KEYS: &[&str] = &[
        "message",
        "health",
        "pitch",
        "radius",
        "SourceEntityName",
        "fadeinsecs",
        "fadeoutsecs",
        "spawnflags",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("PlaySound", |_, cx| start(cx)),
        Input::void("StopSound", |_, cx| stop(cx)),
        Input::void("ToggleSound", |_, cx| {
            if cx.is_enabled() { stop(cx) } else { start(cx) }
        }),
        Input::float("Volume", |_, cx, volume| {
            change(cx, "volume", volume.clamp(0.0, 10.0) / 10.0, 0.0)
        }),
        Input::float("Pitch", |_, cx, pitch| {
            change(cx, "pitch", pitch.clamp(0.0, 255.0) / 100.0, 0.0)
        }),
        Input::float("FadeIn", |_, cx, seconds| {
            change(cx, "volume", volume(cx), seconds.trunc())
        }),
        Input::float("FadeOut", |_, cx, seconds| {
            change(cx, "volume", 0.0, seconds.trunc())
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        if cx.text("message").is_empty() {
            cx.world.kill(cx.me);
        }
        Self
    }

    fn activate(&mut self, cx: &mut Context) {
        if !cx.flag(STARTS_SILENT | NOT_LOOPED) {
            start(cx);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        stop(cx);
    }
}

fn volume(cx: &Context) -> f32 {
    cx.float("health").clamp(0.0, 10.0) / 10.0
}

/// Each start takes its volume and pitch from the keys again. A radius of 0 is everywhere.
fn start(cx: &mut Context) {
    if cx.is_enabled() {
        return;
    }
    cx.set_enabled(!cx.flag(NOT_LOOPED));
    let radius = if cx.flag(EVERYWHERE) {
        0.0
    } else {
        cx.float("radius")
    };
    let numbers = [
        ("volume", volume(cx)),
        ("pitch", cx.float_or("pitch", 100.0) / 100.0),
        ("radius", radius),
        ("fade", cx.float("fadeinsecs")),
    ];
    let source = Value::Entity(cx.named_by(cx.me, "SourceEntityName").unwrap_or(cx.me));
    let named = [
        ("sound", Value::from(cx.text("message"))),
        ("source", source),
    ];
    cx.effect(
        "sound",
        true,
        named
            .into_iter()
            .chain(numbers.map(|(name, number)| (name, Value::Float(number)))),
    );
}

fn stop(cx: &mut Context) {
    if cx.is_enabled() {
        cx.set_enabled(false);
        cx.effect(
            "sound",
            false,
            [
                ("sound", Value::from(cx.text("message"))),
                ("fade", Value::Float(cx.float("fadeoutsecs"))),
            ],
        );
    }
}

fn change(cx: &mut Context, what: &str, to: f32, seconds: f32) {
    cx.effect(
        "sound_change",
        true,
        [
            ("sound", Value::from(cx.text("message"))),
            (what, Value::Float(to)),
            ("fade", Value::Float(seconds)),
        ],
    );
}
