//! `point_teleport`, `point_hurt` and `player_speedmod`.

use crate::effect::explosion::blast;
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
        match cx
            .find_first(cx.text("target"))
            .filter(|&target| cx.world.parent(target).is_none())
        {
            Some(player) if cx.world.body(player).is_some() => cx.move_body(
                player,
                Motion::Teleport {
                    origin: to.origin,
                    angles: Some(to.angles()),
                },
            ),
            Some(thing) => cx.world.set_pose(thing, *to),
            None => {}
        }
    })];

    fn spawn(cx: &mut Context) -> Self {
        const SENDS_HOME: i32 = 1;
        let home = cx
            .named_by(cx.me, "target")
            .filter(|_| cx.flag(SENDS_HOME))
            .and_then(|target| cx.world.pose(target));
        Self(home.unwrap_or(cx.pose()))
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
        switch(cx, cx.flag(1));
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        if let Some(&Value::Entity(activator)) = cx.world.shared_value(cx.me) {
            cx.roles.activator = Some(activator);
        }
        strike(cx);
        cx.think_in(positive(cx, "DamageDelay", 0.1));
    }
}

/// It keeps whoever turned it on, for a target of `!activator`.
fn switch(cx: &mut Context, on: bool) {
    cx.set_enabled(on);
    cx.world
        .set_shared_value(cx.me, cx.roles.activator.map_or(Value::None, Value::Entity));
    cx.world.think_in(cx.me, on.then_some(0.1));
}

/// A named target takes it all, at any distance.
fn strike(cx: &mut Context) {
    let (amount, kind) = (positive(cx, "Damage", 2.0).trunc(), cx.int("DamageType"));
    let victims = match cx.text("DamageTarget") {
        "" => {
            return blast(
                cx,
                cx.pose().origin,
                amount,
                positive(cx, "DamageRadius", 128.0),
                kind,
            );
        }
        special if special.starts_with('!') => cx.find_first(special).into_iter().collect(),
        name => cx.world.find(name),
    };
    victims
        .into_iter()
        .for_each(|victim| cx.hurt(victim, amount, kind));
}

fn positive(cx: &Context, key: &str, usual: f32) -> f32 {
    Some(cx.float(key))
        .filter(|&value| value > 0.0)
        .unwrap_or(usual)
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
        let suppress = flags
            .into_iter()
            .fold(Buttons::NONE, |all, (flag, buttons)| {
                all | buttons.when(scale != 1.0 && cx.flag(flag))
            });
        if let Some(player) = cx.player() {
            cx.move_body(player, Motion::Speed { scale, suppress });
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}
