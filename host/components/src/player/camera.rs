//! `point_viewcontrol`: takes one player's view, and may follow a path while it watches a target.

use crate::mover::path;
use dotbsp_plugin::component::{
    Buttons, Component, Context, EntityId, Input, Motion, Pose, Vec3, facing,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Camera);

const STARTS_AT_PLAYER: i32 = 1;
const WATCHES_PLAYER: i32 = 2;
const FREEZES: i32 = 4;
const NEVER_ENDS: i32 = 8;
const ENDS_ON_KEY: i32 = 64;

#[derive(Default, Serialize, Deserialize)]
struct Camera {
    player: Option<EntityId>,
    watched: Option<EntityId>,
    corner: Option<EntityId>,
    speed: f32,
    ends_at: f64,
    buttons: Buttons,
}

impl Component for Camera {
    const NAME: &str = "camera";
    const KEYS: &[&str] = &[
        "target",
        "wait",
        "moveto",
        "speed",
        "acceleration",
        "deceleration",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnEndFollow"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", Self::enable),
        Input::void("Disable", Self::disable),
        Input::void("Use", |camera, cx| {
            if camera.player.is_some() {
                camera.disable(cx)
            } else {
                camera.enable(cx)
            }
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    /// A camera with nothing to watch never thinks: it keeps the view until it is disabled.
    fn think(&mut self, cx: &mut Context) {
        let Some(body) = self.player.and_then(|player| cx.world.body(player)) else {
            return;
        };
        let has_pressed = body.command.buttons.without(self.buttons) != Buttons::NONE;
        self.buttons = body.command.buttons;
        let is_over = (cx.world.time() >= self.ends_at && !cx.flag(NEVER_ENDS))
            || (has_pressed && cx.flag(ENDS_ON_KEY));
        if is_over {
            return self.disable(cx);
        }
        let Some(watched) = self.watched.and_then(|watched| cx.world.pose(watched)) else {
            return self.disable(cx);
        };
        let origin = self.follow_path(cx);
        cx.world
            .set_pose(cx.me, Pose::new(origin, facing(watched.origin - origin)));
        cx.think_in(0.0);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.hand_back(cx);
    }
}

impl Camera {
    /// Advances one tick along its path, if it has one. Returns its new origin.
    fn follow_path(&mut self, cx: &Context) -> Vec3 {
        let origin = cx.pose().origin;
        let Some(corner) = self.corner else {
            return origin;
        };
        let Some(goal) = cx.world.pose(corner) else {
            return origin;
        };
        let seconds = cx.world.tick_length();
        let wanted = path::speed_or(cx, corner, cx.float("speed"));
        let key = if wanted > self.speed {
            "acceleration"
        } else {
            "deceleration"
        };
        let max_change = cx.float_or(key, 500.0).abs() * seconds;
        self.speed += (wanted - self.speed).max(-max_change).min(max_change);
        let origin = origin.move_towards(goal.origin, self.speed * seconds);
        if origin == goal.origin {
            self.corner = cx.named_by(corner, "target");
        }
        origin
    }

    fn enable(&mut self, cx: &mut Context) {
        let Some(player) = cx.player() else { return };
        let Some(body) = cx.world.body(player) else {
            return;
        };
        self.hand_back(cx);
        if let Some(former) = body.camera.filter(|&former| former != cx.me) {
            cx.world.send_untraced(former, "Disable", cx.roles);
        }
        if cx.flag(STARTS_AT_PLAYER) {
            cx.world.set_pose(cx.me, Pose::new(body.eyes, body.view));
        }
        *self = Self {
            player: Some(player),
            watched: if cx.flag(WATCHES_PLAYER) {
                Some(player)
            } else {
                cx.named_by(cx.me, "target")
            },
            corner: cx.named_by(cx.me, "moveto"),
            speed: cx.float("speed"),
            ends_at: cx.world.time() + f64::from(cx.float("wait") - cx.world.tick_length() / 2.0),
            buttons: body.command.buttons,
        };
        cx.move_body(player, Motion::Camera(Some(cx.me)));
        cx.move_body(player, Motion::Freeze(cx.flag(FREEZES)));
        if self.watched.is_some() {
            cx.think_in(0.0);
        } else {
            cx.world.think_in(cx.me, None);
        }
    }

    fn disable(&mut self, cx: &mut Context) {
        self.hand_back(cx);
        cx.take_activator();
        cx.fire("OnEndFollow");
    }

    /// Gives the player their view back, unless another camera has taken it since.
    fn hand_back(&mut self, cx: &mut Context) {
        if let Some(player) = self.player.take()
            && let Some(body) = cx.world.body(player)
            && body.camera.is_none_or(|camera| camera == cx.me)
        {
            cx.move_body(player, Motion::Camera(None));
            cx.move_body(player, Motion::Freeze(false));
        }
    }
}
