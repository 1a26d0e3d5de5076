//! `func_plat`: a lift that rises under a player.

use super::travel::{self, Stage, Travel};
use dotbsp_plugin::component::{Component, Contact, Context, Input, Progress};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Platform);

/// It moves only by input.
const TOGGLES: i32 = 1;
const WAIT_AT_TOP: f32 = 3.0;
const WAIT_FOR_RIDER: f32 = 1.0;

#[derive(Serialize, Deserialize)]
struct Platform(Travel);

impl Component for Platform {
    const NAME: &str = "platform";
    const KEYS: &[&str] = &["height", "speed", "rotation", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("GoUp", |platform, cx| platform.leave(cx, Stage::Closed)),
        Input::void("GoDown", |platform, cx| platform.leave(cx, Stage::Open)),
        Input::void("Toggle", Self::toggle),
        Input::void("Use", Self::toggle),
    ];

    /// It is authored at the top, and starts there only if it has a name.
    fn spawn(cx: &mut Context) -> Self {
        let authored = cx.world.place(cx.me);
        let mut travel = Travel {
            closed: authored,
            open: authored,
            speed: cx.float_or("speed", 150.0),
            stage: Stage::Open,
        };
        travel.closed.origin.z -= cx.float_or("height", travel::size(cx).z - 8.0);
        travel.open.angles.y += cx.float("rotation");
        travel.jump(cx, !cx.world.name(cx.me).is_empty());
        Self(travel)
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact != Contact::StoodOn || cx.flag(TOGGLES) {
            return;
        }
        if self.0.stage == Stage::Open {
            travel::wait(cx, WAIT_FOR_RIDER);
        } else {
            self.leave(cx, Stage::Closed);
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived if self.0.is_moving() => self.arrive(cx),
            Progress::Arrived => self.go(cx, false),
            Progress::Blocked { .. } => {
                travel::crush(cx, 1.0);
                self.go(cx, self.0.stage == Stage::Closing);
            }
            Progress::Unblocked => {}
        }
    }
}

impl Platform {
    fn toggle(&mut self, cx: &mut Context) {
        if self.0.stage == Stage::Closed && cx.flag(TOGGLES) {
            self.leave(cx, Stage::Closed);
        } else {
            self.leave(cx, Stage::Open);
        }
    }

    /// Starts for the other end, if it rests at this one.
    fn leave(&mut self, cx: &mut Context, end: Stage) {
        if self.0.stage == end {
            self.go(cx, end == Stage::Closed);
        }
    }

    fn go(&mut self, cx: &mut Context, rises: bool) {
        if self.0.start(cx, rises) {
            self.arrive(cx);
        }
    }

    fn arrive(&mut self, cx: &mut Context) {
        if self.0.finish() && !cx.flag(TOGGLES) {
            travel::wait(cx, WAIT_AT_TOP);
        }
    }
}
