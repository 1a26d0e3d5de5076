//! Ladders that are entities: `func_useableladder` with its exits, and `info_ladder`.
//! A ladder that is a brush needs no component.

use dotbsp_plugin::component::{Component, Contact, Context, Input, Ladder, Roles, Value, Vec3};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Line, Marker);

#[derive(Serialize, Deserialize)]
struct Line;

impl Component for Line {
    const NAME: &str = "ladder";
    const KEYS: &[&str] = &["point0", "point1", "StartDisabled"];
    const OUTPUTS: &[&str] = &["OnPlayerGotOnLadder", "OnPlayerGotOffLadder"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| switch(cx, true)),
        Input::void("Disable", |_, cx| switch(cx, false)),
    ];

    fn spawn(cx: &mut Context) -> Self {
        switch(cx, cx.is_enabled());
        Self
    }

    /// As in the engine, the ladder is the activator of these outputs and the player is the caller.
    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        let output = if contact == Contact::Mounted {
            "OnPlayerGotOnLadder"
        } else {
            "OnPlayerGotOffLadder"
        };
        cx.fire_as(
            output,
            Value::None,
            Roles {
                activator: Some(cx.me),
                caller: cx.roles.activator,
            },
        );
    }
}

fn switch(cx: &mut Context, enabled: bool) {
    cx.set_enabled(enabled);
    if enabled {
        let ends = [cx.vector("point0"), cx.vector("point1")];
        cx.world.set_ladder(cx.me, Some(Ladder::Line(ends)));
    } else {
        cx.world.set_ladder(cx.me, None);
    }
}

#[derive(Serialize, Deserialize)]
struct Marker;

impl Component for Marker {
    const NAME: &str = "ladder_marker";
    const KEYS: &[&str] = &["mins.*", "maxs.*"];

    /// A marker with no bounds is a place to step off a ladder.
    fn spawn(cx: &mut Context) -> Self {
        let [low, high] = ["mins", "maxs"].map(|corner| {
            Vec3::from(["x", "y", "z"].map(|axis| cx.float(&format!("{corner}.{axis}"))))
        });
        let ladder = if low == high {
            Ladder::Exit(cx.pose().origin)
        } else {
            Ladder::Box([low.min(high), low.max(high)])
        };
        cx.world.set_ladder(cx.me, Some(ladder));
        Self
    }
}
