//! Brushes that are switched: `func_brush`, `func_wall_toggle`, `trigger_brush`, and
//! what changes how one looks: `env_texturetoggle`, decals and ropes.

use dotbsp_plugin::component::{Component, Context, Input, Solidity};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Brush, Wall, UseBrush, TextureToggle, Decal, Rope);

#[derive(Serialize, Deserialize)]
struct Brush;

impl Component for Brush {
    const NAME: &str = "toggle_brush";
    const KEYS: &[&str] = &["StartDisabled", "Solidity"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| Self::switch(cx, true)),
        Input::void("Disable", |_, cx| Self::switch(cx, false)),
        Input::void("Toggle", |_, cx| Self::switch(cx, !cx.is_enabled())),
        Input::void("SetSolid", |_, cx| {
            cx.world.set_solidity(cx.me, Solidity::Solid)
        }),
        Input::void("SetNonsolid", |_, cx| {
            cx.world.set_solidity(cx.me, Solidity::None)
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        Self::switch(cx, cx.is_enabled());
        Self
    }
}

impl Brush {
    fn switch(cx: &mut Context, is_on: bool) {
        const NEVER_SOLID: i32 = 1;
        const ALWAYS_SOLID: i32 = 2;
        let is_solid = match cx.int("Solidity") {
            NEVER_SOLID => false,
            ALWAYS_SOLID => true,
            _ => is_on,
        };
        show(cx, is_on, is_solid);
    }
}

fn show(cx: &mut Context, is_on: bool, is_solid: bool) {
    cx.set_enabled(is_on);
    cx.world.set_visible(cx.me, is_on);
    let solidity = if is_solid {
        Solidity::Solid
    } else {
        Solidity::None
    };
    cx.world.set_solidity(cx.me, solidity);
}

#[derive(Serialize, Deserialize)]
struct Wall;

impl Component for Wall {
    const NAME: &str = "toggle_wall";
    const KEYS: &[&str] = &["spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Toggle", Self::toggle),
        Input::void("Use", Self::toggle),
    ];

    fn spawn(cx: &mut Context) -> Self {
        const STARTS_HIDDEN: i32 = 1;
        show(cx, !cx.flag(STARTS_HIDDEN), !cx.flag(STARTS_HIDDEN));
        Self
    }
}

impl Wall {
    fn toggle(&mut self, cx: &mut Context) {
        show(cx, !cx.is_enabled(), !cx.is_enabled());
    }
}

#[derive(Serialize, Deserialize)]
struct UseBrush;

impl Component for UseBrush {
    const NAME: &str = "use_brush";
    const KEYS: &[&str] = &["StartDisabled"];
    const OUTPUTS: &[&str] = &["OnUse"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Use", |_, cx| {
            if cx.is_enabled() {
                cx.fire("OnUse");
            }
        }),
        Input::ENABLE,
        Input::DISABLE,
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.world.set_usable(cx.me, true);
        Self
    }
}

#[derive(Serialize, Deserialize)]
struct TextureToggle;

impl Component for TextureToggle {
    const NAME: &str = "texture_toggle";
    const KEYS: &[&str] = &["target"];
    const INPUTS: &[Input<Self>] = &[
        Input::int("SetTextureIndex", |_, cx, index| {
            change_frames(cx, |_| index)
        }),
        Input::void("IncrementTextureIndex", |_, cx| {
            change_frames(cx, |index| index.wrapping_add(1))
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

fn change_frames(cx: &mut Context, change: impl Fn(i32) -> i32) {
    for brush in cx.world.find(cx.text("target")) {
        cx.world.set_frame(brush, change(cx.world.frame(brush)));
    }
}

/// A decal with a name is hidden until it is activated.
#[derive(Serialize, Deserialize)]
struct Decal;

impl Component for Decal {
    const NAME: &str = "decal";
    const INPUTS: &[Input<Self>] = &[
        Input::void("Activate", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("Use", |_, cx| cx.world.set_visible(cx.me, true)),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

#[derive(Serialize, Deserialize)]
struct Rope;

impl Component for Rope {
    const NAME: &str = "rope";
    const INPUTS: &[Input<Self>] = &[Input::void("Break", |_, cx| {
        cx.world.set_visible(cx.me, false)
    })];

    fn spawn(cx: &mut Context) -> Self {
        cx.world.set_visible(cx.me, true);
        Self
    }
}
