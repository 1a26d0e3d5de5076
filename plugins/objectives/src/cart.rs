//! `team_train_watcher`: a cart rolls while it is pushed, and back when it has long been left.

use crate::wiring::{fire, is_on, named_by, number};
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(Watcher);

/// Shares of the train's top speed, by the number who push.
const SPEEDS: [f32; 4] = [0.0, 0.55, 0.77, 1.0];
const RECEDING: f32 = -0.1;

#[derive(Serialize, Deserialize)]
struct Watcher {
    /// -1 while they are blocked.
    pushers: i32,
}

impl Component for Watcher {
    const NAME: &str = "cart_watcher";
    const KEYS: &[&str] = &[
        "train",
        "handle_train_movement",
        "speed_forward_modifier",
        "train_can_recede",
        "train_recede_time",
        "StartDisabled",
    ];
    const OUTPUTS: &[&str] = &["OnTrainStartRecede"];
    const INPUTS: &[Input<Self>] = &[
        Input::int("SetNumTrainCappers", Self::set_pushers),
        Input::float("SetSpeedForwardModifier", |watcher, cx, share| {
            cx.world
                .set_key(cx.me, "speed_forward_modifier", &share.to_string());
            watcher.set_pushers(cx, watcher.pushers);
        }),
        Input::int("SetTrainCanRecede", |_, cx, can| {
            cx.world
                .set_key(cx.me, "train_can_recede", &can.to_string())
        }),
        Input::float("SetTrainRecedeTime", set_recede_time),
        Input::float("SetTrainRecedeTimeAndUpdate", |watcher, cx, seconds| {
            set_recede_time(watcher, cx, seconds);
            watcher.set_pushers(cx, watcher.pushers);
        }),
        Input::ENABLE,
        Input::DISABLE,
    ];

    fn spawn(_: &mut Context) -> Self {
        Self { pushers: 0 }
    }

    fn think(&mut self, cx: &mut Context) {
        if cx.is_enabled() && cx.int("train_can_recede") != 0 {
            fire(cx.world, cx.me, "OnTrainStartRecede");
            drive(cx, RECEDING);
        }
    }
}

impl Watcher {
    fn set_pushers(&mut self, cx: &mut Context, pushers: i32) {
        if !cx.is_enabled() {
            return;
        }
        self.pushers = pushers;
        let modifier = number(cx.world, cx.me, "speed_forward_modifier", 1.0);
        drive(cx, SPEEDS[pushers.clamp(0, 3) as usize] * modifier);
        let wait = cx.float_or("train_recede_time", 30.0);
        cx.world.think_in(cx.me, (pushers == 0).then_some(wait));
    }
}

fn set_recede_time(_: &mut Watcher, cx: &mut Context, seconds: f32) {
    cx.world
        .set_key(cx.me, "train_recede_time", &seconds.to_string());
}

/// An older map drives its train by links of its own.
fn drive(cx: &mut Context, share: f32) {
    if is_on(cx.world, cx.me, "handle_train_movement")
        && let Some(train) = named_by(cx.world, cx.me, "train")
    {
        cx.world
            .send_with(train, "SetSpeedDirAccel", share.into(), 0.0, cx.roles);
    }
}
