//! Named lights. Each drives a light style, which all lights of that style share.

use super::raise_with_keys;
use dotbsp_plugin::component::{Component, Context, Input};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Light);

const STARTS_DARK: i32 = 1;
/// A pattern has a letter for each tenth of a second.
const DARK: &str = "a";
const AS_BAKED: &str = "m";

#[derive(Serialize, Deserialize)]
struct Light;

impl Component for Light {
    const NAME: &str = "light";
    const KEYS: &[&str] = &["style", "pattern", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", |_, cx| switch(cx, true)),
        Input::void("TurnOff", |_, cx| switch(cx, false)),
        Input::void("Toggle", |_, cx| switch(cx, !cx.is_enabled())),
        Input::void("Use", |_, cx| switch(cx, !cx.is_enabled())),
        Input::text("SetPattern", |_, cx, pattern| {
            cx.world.set_key(cx.me, "pattern", pattern);
            switch(cx, true);
        }),
        Input::text("FadeToPattern", |_, cx, pattern| {
            cx.world.set_key(cx.me, "pattern", pattern);
            cx.set_enabled(true);
            let fade = effects::LightFade::new(current_pattern(cx));
            raise_with_keys(cx, true, &["style"], fade);
        }),
    ];

    /// A light with no name can never be switched, so only its baked light is kept.
    fn spawn(cx: &mut Context) -> Self {
        if cx.world.name(cx.me).is_empty() {
            cx.world.kill(cx.me);
        } else {
            switch(cx, !cx.flag(STARTS_DARK));
        }
        Self
    }
}

fn switch(cx: &mut Context, on: bool) {
    cx.set_enabled(on);
    let pattern = if on {
        current_pattern(cx)
    } else {
        DARK.to_owned()
    };
    raise_with_keys(cx, on, &["style"], effects::Light::new(pattern));
}

fn current_pattern(cx: &Context) -> String {
    match cx.text("pattern") {
        "" => AS_BAKED.to_owned(),
        pattern => pattern.to_owned(),
    }
}
