//! `func_movelinear` and `func_water_analog`: to any point of a line. They never wait, lock or reverse.

use super::travel::{self, Stage, Travel};
use crate::keys::positive_or;
use crate::sound::play;
use dotbsp_plugin::component::{Component, Context, Input, Progress, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Linear);

const NOT_SOLID: i32 = 8;

#[derive(Serialize, Deserialize)]
struct Linear {
    travel: Travel,
    /// The share of the way that it is bound for.
    goal: f32,
}

impl Component for Linear {
    const NAME: &str = "move_linear";
    const KEYS: &[&str] = &[
        "movedir",
        "speed",
        "MoveDistance",
        "lip",
        "StartPosition",
        "BlockDamage",
        "StartSound",
        "StopSound",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnFullyOpen", "OnFullyClosed"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Open", |linear, cx| linear.go(cx, 1.0)),
        Input::void("Close", |linear, cx| linear.go(cx, 0.0)),
        Input::float("SetPosition", Self::go),
        // Its two ends stay where they were.
        Input::text("TeleportToTarget", |_, cx, name| {
            if let Some(target) = cx.find_first(name).and_then(|it| cx.world.pose(it)) {
                cx.world.set_trajectory(cx.me, None);
                cx.world
                    .set_pose(cx.me, cx.pose().with_origin(target.origin));
            }
        }),
        Input::float("SetSpeed", |linear, cx, speed| {
            linear.travel.speed = speed;
            travel::move_to(cx, linear.travel.at(linear.goal), speed);
        }),
    ];

    /// It is authored at its start position, not at its closed end.
    fn spawn(cx: &mut Context) -> Self {
        let distance = positive_or(cx, "MoveDistance", travel::stroke(cx, cx.float("lip")));
        let speed = positive_or(cx, "speed", 100.0);
        let goal = cx.float("StartPosition");
        let mut travel = Travel::sliding(cx, distance, speed);
        travel.shift_back(goal);
        if cx.flag(NOT_SOLID) && !cx.class_starts_with("func_water") {
            cx.world.set_solidity(cx.me, Solidity::None);
        }
        travel.stage = if goal == 0.0 {
            Stage::Closed
        } else {
            Stage::Open
        };
        Self { travel, goal }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("stage", self.travel.stage.into()),
            ("goal", Value::Float(self.goal)),
        ]
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("speed") {
            self.travel.speed = cx.float(key);
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived => {
                self.travel.stage = if self.goal == 0.0 {
                    Stage::Closed
                } else {
                    Stage::Open
                };
                play(cx, "StartSound", false);
                play(cx, "StopSound", true);
                cx.take_activator();
                match self.goal {
                    1.0 => cx.fire("OnFullyOpen"),
                    0.0 => cx.fire("OnFullyClosed"),
                    _ => {}
                }
            }
            Progress::Blocked { .. } => travel::crush(cx, cx.float("BlockDamage")),
            Progress::Unblocked => {}
        }
    }
}

impl Linear {
    fn go(&mut self, cx: &mut Context, share: f32) {
        let is_closing = share < self.goal || share == 0.0;
        self.goal = share;
        if !travel::move_to(cx, self.travel.at(share), self.travel.speed) {
            self.travel.stage = if is_closing {
                Stage::Closing
            } else {
                Stage::Opening
            };
            play(cx, "StartSound", true);
        }
    }
}
