//! `point_teleport`, `point_hurt` and `player_speedmod`.

use crate::effect::explosion::blast;
use crate::keys::positive_or;
use dotbsp_plugin::component::{Buttons, Component, Context, Input, Motion, Pose, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Teleport, Hurt, SpeedChange);

/// Its destination is recorded once, so moving it later changes nothing.
#[derive(Serialize, Deserialize)]
struct Teleport(Pose);

impl Component for Teleport {
    const NAME: &str = "point_teleport";
    const KEYS: &[&str] = &["target", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[Input::void("Teleport", |Self(to), cx| {
        let Some(target) = cx.find_first(cx.text("target")) else {
            return;
        };
        if cx.world.parent(target).is_some() {
            return;
        }
        if cx.world.body(target).is_some() {
            let teleport = Motion::Teleport {
                origin: to.origin,
                angles: Some(to.angles()),
            };
            cx.move_body(target, teleport);
        } else {
            cx.world.set_pose(target, *to);
        }
    })];

    fn spawn(cx: &mut Context) -> Self {
        const SENDS_HOME: i32 = 1;
        if cx.flag(SENDS_HOME)
            && let Some(target) = cx.named_by(cx.me, "target")
            && let Some(home) = cx.world.pose(target)
        {
            return Self(home);
        }
        Self(cx.pose())
    }
}

#[derive(Serialize, Deserialize)]
struct Hurt;

impl Component for Hurt {
    const NAME: &str = "point_hurt";
    const KEYS: &[&str] = &[
        "Damage",
        "DamageRadius",
        "DamageDelay",
        "DamageType",
        "DamageTarget",
        "spawnflags",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Hurt", |_, cx| strike(cx)),
        Input::void("TurnOn", |_, cx| switch(cx, true)),
        Input::void("TurnOff", |_, cx| switch(cx, false)),
        // The engine forgets to start it here; this starts it.
        Input::void("Toggle", |_, cx| switch(cx, !cx.is_enabled())),
    ];

    fn spawn(cx: &mut Context) -> Self {
        const STARTS_ON: i32 = 1;
        switch(cx, cx.flag(STARTS_ON));
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        if let Some(&Value::Entity(activator)) = cx.world.shared_value(cx.me) {
            cx.roles.activator = Some(activator);
        }
        strike(cx);
        cx.think_in(positive_or(cx, "DamageDelay", 0.1));
    }
}

/// The activator is kept as the shared value, for a `DamageTarget` of `!activator`.
fn switch(cx: &mut Context, on: bool) {
    cx.set_enabled(on);
    cx.world
        .set_shared_value(cx.me, cx.roles.activator.map_or(Value::None, Value::Entity));
    if on {
        cx.think_in(0.1);
    } else {
        cx.world.think_in(cx.me, None);
    }
}

/// Hurts everything within the radius, or else the named targets in full, at any distance.
fn strike(cx: &mut Context) {
    let amount = positive_or(cx, "Damage", 2.0).trunc();
    let kind = cx.int("DamageType");
    let target = cx.text("DamageTarget");
    if target.is_empty() {
        let radius = positive_or(cx, "DamageRadius", 128.0);
        blast(cx, cx.pose().origin, amount, radius, kind);
    } else if target.starts_with('!') {
        if let Some(victim) = cx.find_first(target) {
            cx.hurt(victim, amount, kind);
        }
    } else {
        for victim in cx.world.find(target) {
            cx.hurt(victim, amount, kind);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct SpeedChange;

impl Component for SpeedChange {
    const NAME: &str = "player_speedmod";
    const KEYS: &[&str] = &["spawnflags"];
    /// Exactly 1 also gives back the buttons that its flags took away.
    const INPUTS: &[Input<Self>] = &[Input::float("ModifySpeed", |_, cx, scale| {
        let flags = [
            (4, Buttons::JUMP),
            (8, Buttons::CROUCH),
            (16, Buttons::USE),
            (1 | 64, Buttons::ATTACK | Buttons::ATTACK2),
        ];
        let mut suppress = Buttons::NONE;
        for (flag, buttons) in flags {
            if scale != 1.0 && cx.flag(flag) {
                suppress = suppress | buttons;
            }
        }
        if let Some(player) = cx.player() {
            cx.move_body(player, Motion::Speed { scale, suppress });
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}
