//! `game_ui`: turns one player's keys into outputs.

use dotbsp_plugin::component::{
    BodyState, Buttons, Component, Context, EntityId, Input, Motion, Value, direction,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Controls);

const FREEZES: i32 = 32;
const USE_LEAVES: i32 = 128;
const JUMP_LEAVES: i32 = 256;
const KEYS: [&str; 6] = [
    "MoveRight",
    "MoveLeft",
    "Forward",
    "Back",
    "Attack",
    "Attack2",
];
const AXES: [&str; 4] = ["XAxis", "YAxis", "AttackAxis", "Attack2Axis"];

#[derive(Default, Serialize, Deserialize)]
struct Controls {
    player: Option<EntityId>,
    /// As in [`KEYS`]. Keys that were down at the start give no press.
    down: [bool; 6],
    buttons: Buttons,
    /// As in [`AXES`]; `None` until the first tick.
    axes: Option<[f32; 4]>,
}

impl Component for Controls {
    const NAME: &str = "game_ui";
    const KEYS: &[&str] = &["FieldOfView", "spawnflags"];
    const OUTPUTS: &[&str] = &[
        "PlayerOn",
        "PlayerOff",
        AXES[0],
        AXES[1],
        AXES[2],
        AXES[3],
        "PressedMoveRight",
        "PressedMoveLeft",
        "PressedForward",
        "PressedBack",
        "PressedAttack",
        "PressedAttack2",
        "UnpressedMoveRight",
        "UnpressedMoveLeft",
        "UnpressedForward",
        "UnpressedBack",
        "UnpressedAttack",
        "UnpressedAttack2",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::any("Activate", Self::take),
        Input::void("Deactivate", Self::release),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn think(&mut self, cx: &mut Context) {
        let Some(body) = self.player.and_then(|player| cx.world.body(player)) else {
            return self.release(cx);
        };
        if !body.is_alive || self.is_leaving(cx, &body) {
            return self.release(cx);
        }
        cx.roles.activator = self.player;
        let down = keys(&body);
        for (index, name) in KEYS.iter().enumerate() {
            if down[index] != self.down[index] {
                let change = if down[index] { "Pressed" } else { "Unpressed" };
                cx.fire(&format!("{change}{name}"));
            }
        }
        let [right, left, forward, back, attack, attack2] = down.map(f32::from);
        let axes = [right - left, forward - back, attack, attack2];
        for (index, name) in AXES.iter().enumerate() {
            if self.axes.is_none_or(|before| before[index] != axes[index]) {
                cx.fire_with(name, Value::Float(axes[index]));
            }
        }
        self.down = down;
        self.buttons = body.command.buttons;
        self.axes = Some(axes);
        cx.think_in(0.0);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.thaw(cx);
    }
}

impl Controls {
    fn take(&mut self, cx: &mut Context, name: &Value) {
        let wanted = match name.as_text() {
            None | Some("") => cx.roles.activator,
            Some(name) => cx.find_first(name),
        };
        let Some(player) = wanted else { return };
        let Some(body) = cx.world.body(player) else {
            return;
        };
        if self.player.is_some_and(|holder| holder != player) {
            return;
        }
        *self = Self {
            player: Some(player),
            down: keys(&body),
            buttons: body.command.buttons,
            axes: None,
        };
        if cx.flag(FREEZES) {
            cx.move_body(player, Motion::Freeze(true));
            cx.move_body(player, Motion::UnfreezeButtons);
        }
        cx.roles.activator = Some(player);
        cx.fire("PlayerOn");
        cx.think_in(0.0);
    }

    fn release(&mut self, cx: &mut Context) {
        self.thaw(cx);
        cx.roles.activator = self.player.take();
        if cx.roles.activator.is_some() {
            cx.fire("PlayerOff");
            for axis in AXES {
                cx.fire_with(axis, Value::Float(0.0));
            }
        }
    }

    fn thaw(&self, cx: &mut Context) {
        if cx.flag(FREEZES)
            && let Some(player) = self.player
        {
            cx.move_body(player, Motion::Freeze(false));
        }
    }

    /// Whether the player has pressed a key that ends their control, or has looked too far away.
    /// `FieldOfView` is a cosine, so -1 lets them look anywhere.
    fn is_leaving(&self, cx: &Context, body: &BodyState) -> bool {
        let pressed = body.command.buttons.without(self.buttons);
        let facing = direction(body.view).dot((cx.pose().origin - body.eyes).normalize_or_zero());
        let field_of_view = cx.float("FieldOfView");
        (cx.flag(USE_LEAVES) && pressed.has(Buttons::USE))
            || (cx.flag(JUMP_LEAVES) && pressed.has(Buttons::JUMP))
            || (field_of_view > -1.0 && facing < field_of_view)
    }
}

fn keys(body: &BodyState) -> [bool; 6] {
    let command = body.command;
    [
        command.side > 0.0,
        command.side < 0.0,
        command.forward > 0.0,
        command.forward < 0.0,
        command.buttons.has(Buttons::ATTACK),
        command.buttons.has(Buttons::ATTACK2),
    ]
}
