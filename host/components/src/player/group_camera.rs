//! `point_viewcontrol_multiplayer`: takes the view of every player, or of one team.

use dotbsp_plugin::component::{
    Component, Context, EntityId, Input, Motion, Place, Progress, Trajectory,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(GroupCamera);

#[derive(Serialize, Deserialize)]
struct GroupCamera;

impl Component for GroupCamera {
    const NAME: &str = "group_camera";
    const KEYS: &[&str] = &["target_entity", "interp_time", "target_team", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| {
            let team = cx.int("target_team");
            for player in cx.world.players().to_vec() {
                if team < 2 || cx.world.team(player) == team {
                    take(cx, player);
                }
            }
        }),
        Input::void("Disable", Self::removed),
        Input::void("AddPlayer", |_, cx| {
            if let Some(player) = cx.player() {
                take(cx, player);
            }
        }),
        Input::void("RemovePlayer", |_, cx| {
            if let Some(player) = cx.player() {
                hand_back(cx, player);
            }
        }),
        Input::void("StartMovement", |_, cx| {
            if let Some(target) = cx.named_by(cx.me, "target_entity") {
                let (here, there) = (cx.world.place(cx.me), cx.world.place(target));
                let turn =
                    (there.angles - here.angles).map(|it| (it + 180.0).rem_euclid(360.0) - 180.0);
                let goal = Place {
                    angles: here.angles + turn,
                    ..there
                };
                let seconds = cx.float_or("interp_time", 1.0);
                cx.world
                    .set_trajectory(cx.me, Some(Trajectory::To { goal, seconds }));
            }
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn moved(&mut self, cx: &mut Context, _: Progress) {
        const ENDS_ON_ARRIVAL: i32 = 1;
        if cx.flag(ENDS_ON_ARRIVAL) {
            self.removed(cx);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        for player in cx.world.players().to_vec() {
            hand_back(cx, player);
        }
    }
}

fn take(cx: &mut Context, player: EntityId) {
    cx.move_body(player, Motion::Camera(Some(cx.me)));
    cx.move_body(player, Motion::Freeze(true));
}

fn hand_back(cx: &mut Context, player: EntityId) {
    if cx
        .world
        .body(player)
        .is_some_and(|it| it.camera == Some(cx.me))
    {
        cx.move_body(player, Motion::Camera(None));
        cx.move_body(player, Motion::Freeze(false));
    }
}
