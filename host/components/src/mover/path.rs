//! `path_track` and `path_corner`: the nodes that trains and cameras follow.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Roles, Value, Vec3};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Track, Corner);

const STARTS_DISABLED: i32 = 1;
const ALTERNATE_IS_BACKWARD: i32 = 4;
/// The engine keeps the switch among the spawn flags too.
const TAKES_ALTERNATE: i32 = 0x8000;

/// Its shared value is the node before it.
#[derive(Serialize, Deserialize)]
struct Track;

impl Component for Track {
    const NAME: &str = "path_track";
    const KEYS: &[&str] = &[
        "target",
        "altpath",
        "speed",
        "orientationtype",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnPass", "OnTeleport"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("EnablePath", |_, cx| cx.set_enabled(true)),
        Input::void("DisablePath", |_, cx| cx.set_enabled(false)),
        Input::void("TogglePath", |_, cx| cx.set_enabled(!cx.is_enabled())),
        Input::void("EnableAlternatePath", |_, cx| switch(cx, true)),
        Input::void("DisableAlternatePath", |_, cx| switch(cx, false)),
        Input::void("ToggleAlternatePath", |_, cx| {
            switch(cx, !cx.flag(TAKES_ALTERNATE))
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(!cx.flag(STARTS_DISABLED));
        Self
    }

    /// Of several nodes that lead to one, the last to be activated is the one before it.
    fn activate(&mut self, cx: &mut Context) {
        for key in ["target", "altpath"] {
            cx.world.bind(cx.me, key);
            let Some(next) = cx.world.bound(cx.me, key) else {
                continue;
            };
            if cx.world.class(next) == cx.world.class(cx.me) {
                cx.world.set_shared_value(next, Value::Entity(cx.me));
            }
        }
    }
}

fn switch(cx: &mut Context, takes_alternate: bool) {
    let mut flags = cx.int("spawnflags") & !TAKES_ALTERNATE;
    if takes_alternate {
        flags |= TAKES_ALTERNATE;
    }
    cx.world.set_key(cx.me, "spawnflags", &flags.to_string());
}

#[derive(Serialize, Deserialize)]
struct Corner;

impl Component for Corner {
    const NAME: &str = "path_corner";
    const KEYS: &[&str] = &["target", "wait", "speed", "spawnflags"];
    const OUTPUTS: &[&str] = &["OnPass"];
    const INPUTS: &[Input<Self>] = &[Input::text("SetNextPathCorner", |_, cx, name| {
        cx.world.set_key(cx.me, "target", name)
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// The node that a track leads on to, or back to, unless that is disabled.
pub(super) fn neighbour(cx: &Context, node: EntityId, is_forward: bool) -> Option<EntityId> {
    let is_switched = has_flag(cx, node, TAKES_ALTERNATE)
        && has_flag(cx, node, ALTERNATE_IS_BACKWARD) != is_forward;
    let next = if is_switched && let Some(alternate) = cx.world.bound(node, "altpath") {
        alternate
    } else if is_forward {
        cx.world.bound(node, "target")?
    } else if let Some(&Value::Entity(before)) = cx.world.shared_value(node) {
        before
    } else {
        return None;
    };
    if next == node || !cx.world.is_enabled(next) {
        return None;
    }
    Some(next)
}

pub(super) fn has_flag(cx: &Context, node: EntityId, bit: i32) -> bool {
    cx.float_of(node, "spawnflags") as i32 & bit != 0
}

/// A node's `speed`, or `fallback` if it sets none.
pub(crate) fn speed_or(cx: &Context, node: EntityId, fallback: f32) -> f32 {
    let speed = cx.float_of(node, "speed");
    if speed == 0.0 { fallback } else { speed }
}

pub(super) fn origin(cx: &Context, node: EntityId) -> Vec3 {
    cx.world.pose(node).unwrap_or(cx.pose()).origin
}

/// Fires a node's output, with the train as activator.
pub(super) fn fire(cx: &mut Context, node: EntityId, output: &str) {
    cx.world.fire(
        node,
        output,
        Value::None,
        Roles {
            activator: Some(cx.me),
            caller: Some(node),
        },
    );
}
