//! `env_shake`, `env_fade` and `env_screenoverlay`: what happens to a player's screen.

use super::raise_with_keys;
use dotbsp_plugin::component::{Component, Context, Input};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Shake, Fade, Overlays);

#[derive(Serialize, Deserialize)]
struct Shake {
    amplitude: f32,
    frequency: f32,
}

impl Component for Shake {
    const NAME: &str = "shake";
    const KEYS: &[&str] = &["amplitude", "frequency", "duration", "radius", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("StartShake", |shake, cx| shake.raise(cx, true)),
        Input::void("StopShake", |shake, cx| shake.raise(cx, false)),
        Input::float("Amplitude", |shake, _, amplitude| {
            shake.amplitude = amplitude
        }),
        Input::float("Frequency", |shake, _, frequency| {
            shake.frequency = frequency
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        Self {
            amplitude: cx.float("amplitude"),
            frequency: cx.float("frequency"),
        }
    }
}

impl Shake {
    /// A radius of 0 reaches everyone.
    fn raise(&self, cx: &mut Context, on: bool) {
        const EVERYWHERE: i32 = 1;
        const STRONGEST: f32 = 16.0;
        let radius = if cx.flag(EVERYWHERE) {
            0.0
        } else {
            cx.float("radius")
        };
        let shake = effects::Shake::new(self.amplitude.min(STRONGEST), self.frequency, radius);
        raise_with_keys(cx, on, &["duration", "spawnflags"], shake);
    }
}

#[derive(Serialize, Deserialize)]
struct Fade;

impl Component for Fade {
    const NAME: &str = "fade";
    const KEYS: &[&str] = &["duration", "holdtime", "spawnflags"];
    const OUTPUTS: &[&str] = &["OnBeginFade"];
    const INPUTS: &[Input<Self>] = &[Input::void("Fade", |_, cx| {
        const ACTIVATOR_ONLY: i32 = 4;
        if !cx.flag(ACTIVATOR_ONLY) {
            raise_with_keys(cx, true, Self::KEYS, effects::Fade::new());
        } else if let Some(player) = cx.player() {
            raise_with_keys(cx, true, Self::KEYS, effects::Fade::new().player(player));
        }
        cx.fire("OnBeginFade");
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// Up to ten pictures, one after another.
#[derive(Serialize, Deserialize)]
struct Overlays {
    /// Counted from 1.
    current: i32,
    is_shown: bool,
}

impl Component for Overlays {
    const NAME: &str = "overlays";
    const KEYS: &[&str] = &["OverlayName*", "OverlayTime*"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("StartOverlays", |it, cx| it.show(cx, it.current, true)),
        Input::void("StopOverlays", Self::removed),
        Input::int("SwitchOverlay", |it, cx, number| {
            it.show(cx, number, it.is_shown)
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self {
            current: 1,
            is_shown: false,
        }
    }

    /// After the last one, the screen is clear.
    fn think(&mut self, cx: &mut Context) {
        self.show(cx, self.current.saturating_add(1), true);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.show(cx, self.current, false);
    }
}

impl Overlays {
    /// A picture whose time is below 0 stays.
    fn show(&mut self, cx: &mut Context, number: i32, is_shown: bool) {
        let material = cx.text(&format!("OverlayName{number}")).to_owned();
        let seconds = cx.float(&format!("OverlayTime{number}"));
        let is_shown = is_shown && !material.is_empty();
        self.current = if material.is_empty() { 1 } else { number };
        if is_shown || self.is_shown {
            cx.raise_effect(is_shown, effects::Overlay::new(material));
        }
        self.is_shown = is_shown;
        cx.world
            .think_in(cx.me, (is_shown && seconds >= 0.0).then_some(seconds));
    }
}
