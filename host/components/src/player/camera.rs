//! `point_viewcontrol`: takes one player's view, and may follow a path while it watches a target.

use dotbsp_plugin::component::{
    Buttons, Component, Context, EntityId, Input, Motion, Pose, facing,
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

    /// It runs only with something to watch. Without, it holds until it is disabled.
    fn think(&mut self, cx: &mut Context) {
        let Some(body) = self.player.and_then(|player| cx.world.body(player)) else {
            return;
        };
        let has_pressed = body
            .command
            .buttons
            .without(std::mem::replace(&mut self.buttons, body.command.buttons))
            != Buttons::NONE;
        let is_over = (cx.world.time() >= self.ends_at && !cx.flag(NEVER_ENDS))
            || (has_pressed && cx.flag(ENDS_ON_KEY));
        let Some(watched) = self
            .watched
            .and_then(|watched| cx.world.pose(watched))
            .filter(|_| !is_over)
        else {
            return self.disable(cx);
        };

        let (mut origin, seconds) = (cx.pose().origin, cx.world.tick_length());
        if let Some((corner, goal)) = self
            .corner
            .and_then(|corner| Some((corner, cx.world.pose(corner)?.origin)))
        {
            let wanted = Some(cx.float_of(corner, "speed"))
                .filter(|&speed| speed != 0.0)
                .unwrap_or(cx.float("speed"));
            let most = cx
                .float_or(
                    if wanted > self.speed {
                        "acceleration"
                    } else {
                        "deceleration"
                    },
                    500.0,
                )
                .abs()
                * seconds;
            self.speed += (wanted - self.speed).max(-most).min(most);
            origin = origin.move_towards(goal, self.speed * seconds);
            self.corner = if origin == goal {
                cx.named_by(corner, "target")
            } else {
                self.corner
            };
        }
        cx.world
            .set_pose(cx.me, Pose::new(origin, facing(watched.origin - origin)));
        cx.think_in(0.0);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.hand_back(cx);
    }
}

impl Camera {
    fn enable(&mut self, cx: &mut Context) {
        let Some((player, body)) = cx
            .player()
            .and_then(|player| Some((player, cx.world.body(player)?)))
        else {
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
        cx.world.think_in(cx.me, self.watched.map(|_| 0.0));
    }

    fn disable(&mut self, cx: &mut Context) {
        self.hand_back(cx);
        cx.take_activator();
        cx.fire("OnEndFollow");
    }

    /// Unless another camera has the player by now.
    fn hand_back(&mut self, cx: &mut Context) {
        if let Some(player) = self.player.take().filter(|&player| {
            cx.world
                .body(player)
                .is_some_and(|body| body.camera.is_none_or(|camera| camera == cx.me))
        }) {
            cx.move_body(player, Motion::Camera(None));
            cx.move_body(player, Motion::Freeze(false));
        }
    }
}
