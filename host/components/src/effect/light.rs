//! Named lights. Each drives a light style, which all lights of that style share.

use super::describe;
use dotbsp_plugin::component::{Component, Context, Input};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Light);

const STARTS_DARK: i32 = 1;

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
            set_pattern(cx, pattern, "light")
        }),
        Input::text("FadeToPattern", |_, cx, pattern| {
            set_pattern(cx, pattern, "light_fade")
        }),
    ];

    /// One with no name is only baked.
    fn spawn(cx: &mut Context) -> Self {
        match cx.world.name(cx.me) {
            "" => cx.world.kill(cx.me),
            _ => switch(cx, !cx.flag(STARTS_DARK)),
        }
        Self
    }
}

fn switch(cx: &mut Context, on: bool) {
    tell(cx, "light", on);
}

fn set_pattern(cx: &mut Context, pattern: &str, kind: &str) {
    cx.world.set_key(cx.me, "pattern", pattern);
    tell(cx, kind, true);
}

/// A pattern is a letter for each tenth of a second: `a` is dark and `m` is as baked.
fn tell(cx: &mut Context, kind: &str, on: bool) {
    let pattern = if on {
        Some(cx.text("pattern"))
            .filter(|pattern| !pattern.is_empty())
            .unwrap_or("m")
    } else {
        "a"
    };
    let pattern = ("pattern", pattern.into());
    cx.set_enabled(on);
    describe(cx, kind, on, &["style"], [pattern]);
}
