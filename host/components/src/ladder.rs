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

    /// The roles are the other way round from every other output.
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
    let ends = ["point0", "point1"].map(|key| cx.vector(key));
    cx.world
        .set_ladder(cx.me, enabled.then_some(Ladder::Line(ends)));
}

#[derive(Serialize, Deserialize)]
struct Marker;

impl Component for Marker {
    const NAME: &str = "ladder_marker";
    const KEYS: &[&str] = &["mins.*", "maxs.*"];

    /// One with no bounds is an exit.
    fn spawn(cx: &mut Context) -> Self {
        let [low, high] = ["mins", "maxs"].map(|corner| {
            Vec3::from(["x", "y", "z"].map(|axis| cx.float(&format!("{corner}.{axis}"))))
        });
        cx.world.set_ladder(
            cx.me,
            Some(if low == high {
                Ladder::Exit(cx.pose().origin)
            } else {
                Ladder::Box([low.min(high), low.max(high)])
            }),
        );
        Self
    }
}
