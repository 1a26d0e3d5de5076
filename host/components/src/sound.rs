//! `ambient_generic`, and the sounds that other entities name in their keys.

use dotbsp_plugin::component::{Component, Context, Input};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Sound);

const EVERYWHERE: i32 = 1;
const STARTS_SILENT: i32 = 16;
const NOT_LOOPED: i32 = 32;

/// Starts or stops the sound that a key names, if it names one.
pub(crate) fn play(cx: &mut Context, key: &str, on: bool) {
    if !matches!(cx.text(key), "" | "0") {
        cx.raise_effect(on, effects::Sound::new(cx.text(key).into()));
    }
}

/// As in the engine, only a looped sound counts as playing, so no other can be stopped.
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
            fade_to(cx, volume.clamp(0.0, 10.0) / 10.0, 0.0)
        }),
        Input::float("Pitch", |_, cx, pitch| {
            let change = effects::SoundChange::new(name(cx)).pitch(pitch.clamp(0.0, 255.0) / 100.0);
            cx.raise_effect(true, change.fade(0.0));
        }),
        Input::float("FadeIn", |_, cx, seconds| {
            fade_to(cx, volume(cx), seconds.trunc())
        }),
        Input::float("FadeOut", |_, cx, seconds| {
            fade_to(cx, 0.0, seconds.trunc())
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

fn name(cx: &Context) -> String {
    cx.text("message").to_owned()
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
    let sound = effects::Sound::new(name(cx))
        .source(cx.named_by(cx.me, "SourceEntityName").unwrap_or(cx.me))
        .volume(volume(cx))
        .pitch(cx.float_or("pitch", 100.0) / 100.0)
        .radius(radius)
        .fade(cx.float("fadeinsecs"));
    cx.raise_effect(true, sound);
}

fn stop(cx: &mut Context) {
    if cx.is_enabled() {
        cx.set_enabled(false);
        let sound = effects::Sound::new(name(cx)).fade(cx.float("fadeoutsecs"));
        cx.raise_effect(false, sound);
    }
}

fn fade_to(cx: &mut Context, volume: f32, seconds: f32) {
    let change = effects::SoundChange::new(name(cx)).volume(volume);
    cx.raise_effect(true, change.fade(seconds));
}
