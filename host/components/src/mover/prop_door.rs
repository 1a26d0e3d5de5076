//! `prop_door_rotating`: a hinged model that swings away from its user.

use super::travel::{self, Stage, Travel};
use crate::sound::play;
use dotbsp_plugin::component::{Component, Context, EntityId, Input, Place, Progress, Value, Vec3};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(PropDoor);

const STARTS_OPEN: i32 = 1;
const STARTS_LOCKED: i32 = 2048;
const SILENT: i32 = 4096;
const USE_CLOSES: i32 = 8192;
const IGNORES_USE: i32 = 32768;
/// The inputs that one leaf of a double door sends to the other.
const FOLLOW_OPEN: &str = "_FollowOpen";
const FOLLOW_CLOSE: &str = "_FollowClose";

#[derive(Serialize, Deserialize)]
struct PropDoor {
    travel: Travel,
    distance: f32,
    is_locked: bool,
    /// It has spawned between its ends, and can go either way.
    is_ajar: bool,
    was_blocked_opening: bool,
}

impl Component for PropDoor {
    const NAME: &str = "prop_door";
    const KEYS: &[&str] = &[
        "distance",
        "speed",
        "returndelay",
        "spawnpos",
        "ajarangles",
        "opendir",
        "slavename",
        "spawnflags",
        "soundmoveoverride",
        "soundopenoverride",
        "soundcloseoverride",
        "soundlockedoverride",
    ];
    const OUTPUTS: &[&str] = travel::DOOR_OUTPUTS;
    const INPUTS: &[Input<Self>] = &[
        Input::void("Open", |door, cx| door.order(cx, true, None)),
        Input::text("OpenAwayFrom", |door, cx, name| {
            door.order(cx, true, cx.find_first(name))
        }),
        Input::void("Close", |door, cx| door.order(cx, false, None)),
        Input::void("Toggle", |door, cx| match door.travel.stage {
            Stage::Closed if !door.is_locked => door.lead(cx, true, cx.roles.activator),
            Stage::Open => door.lead(cx, false, None),
            _ => {}
        }),
        Input::void("Use", Self::on_use),
        Input::void("Lock", |door, _| door.is_locked = true),
        Input::void("Unlock", |door, _| door.is_locked = false),
        Input::float("SetSpeed", |door, _, speed| door.travel.speed = speed),
        Input::float("SetRotationDistance", |door, _, degrees| {
            door.distance = degrees.abs()
        }),
        Input::void(FOLLOW_OPEN, |door, cx| {
            door.swing(cx, true, cx.roles.activator)
        }),
        Input::void(FOLLOW_CLOSE, |door, cx| door.swing(cx, false, None)),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("stage", self.travel.stage.into()),
            ("locked", Value::Bool(self.is_locked)),
        ]
    }

    fn spawn(cx: &mut Context) -> Self {
        let closed = cx.world.place(cx.me);
        let travel = Travel {
            closed,
            open: closed,
            speed: cx.float_or("speed", 100.0),
            stage: Stage::Closed,
        };
        let mut door = Self {
            travel,
            distance: cx.float_or("distance", 90.0).abs(),
            is_locked: cx.flag(STARTS_LOCKED),
            is_ajar: cx.int("spawnpos") == 3,
            was_blocked_opening: false,
        };
        match cx.int("spawnpos") {
            3 => cx.world.set_place(
                cx.me,
                Place {
                    angles: cx.vector("ajarangles"),
                    ..closed
                },
            ),
            0 if !cx.flag(STARTS_OPEN) => {}
            position => {
                let side = if position == 2 { -1.0 } else { 1.0 };
                door.travel.open.angles.y += door.distance * forward(cx) * side;
                door.travel.jump(cx, true);
            }
        }
        cx.world.set_usable(cx.me, !cx.flag(IGNORES_USE));
        door
    }

    /// A player in the way only stalls it.
    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived if self.travel.is_moving() => self.arrive(cx),
            // Its wait is over.
            Progress::Arrived => {
                let yaw_to_close = self.travel.closed.angles.y - self.travel.open.angles.y;
                if is_obstructed(cx, yaw_to_close, None) {
                    wait_to_return(cx);
                } else {
                    self.lead(cx, false, None);
                }
            }
            Progress::Blocked { is_new: false } => {}
            Progress::Blocked { is_new: true } => {
                self.was_blocked_opening = self.travel.stage == Stage::Opening;
                cx.fire(if self.was_blocked_opening {
                    "OnBlockedOpening"
                } else {
                    "OnBlockedClosing"
                });
            }
            Progress::Unblocked => cx.fire(if self.was_blocked_opening {
                "OnUnblockedOpening"
            } else {
                "OnUnblockedClosing"
            }),
        }
    }
}

impl PropDoor {
    fn on_use(&mut self, cx: &mut Context) {
        match self.travel.stage {
            Stage::Closed if self.is_locked => {
                sound(cx, "soundlockedoverride", true);
                cx.fire("OnLockedUse");
            }
            Stage::Closed | Stage::Closing => self.lead(cx, true, cx.roles.activator),
            Stage::Open | Stage::Opening if cx.flag(USE_CLOSES) => self.lead(cx, false, None),
            _ => {}
        }
    }

    /// Handles `Open` and `Close`. As in the engine, `OnOpen` or `OnClose` fires twice:
    /// first with the input's activator, and then with the door as activator.
    fn order(&mut self, cx: &mut Context, opens: bool, away_from: Option<EntityId>) {
        if self.can_swing(opens) && !(opens && self.is_locked) {
            cx.fire(if opens { "OnOpen" } else { "OnClose" });
            self.lead(cx, opens, away_from);
        }
    }

    /// Swings this door, and the other leaves of a double door with it.
    fn lead(&mut self, cx: &mut Context, opens: bool, away_from: Option<EntityId>) {
        let mut name = cx.text("slavename");
        if name.is_empty() {
            name = cx.world.name(cx.me);
        }
        for leaf in cx.world.find(name) {
            if leaf != cx.me && cx.world.class(leaf) == cx.world.class(cx.me) {
                cx.roles.activator = away_from;
                cx.world.send_untraced(
                    leaf,
                    if opens { FOLLOW_OPEN } else { FOLLOW_CLOSE },
                    cx.roles,
                );
            }
        }
        self.swing(cx, opens, away_from);
    }

    fn swing(&mut self, cx: &mut Context, opens: bool, away_from: Option<EntityId>) {
        if !self.can_swing(opens) {
            return;
        }
        self.is_ajar = false;
        if self.travel.stage == Stage::Closed {
            self.travel.open.angles.y = self.travel.closed.angles.y + self.turn(cx, away_from);
        }
        sound(cx, "soundmoveoverride", true);
        cx.take_activator();
        cx.fire(if opens { "OnOpen" } else { "OnClose" });
        if self.travel.start(cx, opens) {
            self.arrive(cx);
        }
    }

    fn can_swing(&self, opens: bool) -> bool {
        self.is_ajar || opens == matches!(self.travel.stage, Stage::Closed | Stage::Closing)
    }

    /// The yaw by which it opens.
    fn turn(&self, cx: &Context, user: Option<EntityId>) -> f32 {
        let ahead = self.distance * forward(cx);
        match (cx.int("opendir"), user.and_then(|user| cx.world.pose(user))) {
            (2, _) => -ahead,
            (1, _) | (_, None) => ahead,
            (_, Some(at)) => {
                let side = Vec3::Z
                    .cross(cx.pose().turn(leaf(cx)))
                    .dot(at.origin - cx.pose().origin);
                let away = -self.distance.copysign(side);
                if is_obstructed(cx, away, user) && !is_obstructed(cx, -away, user) {
                    -away
                } else {
                    away
                }
            }
        }
    }

    fn arrive(&mut self, cx: &mut Context) {
        let is_open = self.travel.finish();
        sound(cx, "soundmoveoverride", false);
        if is_open {
            sound(cx, "soundopenoverride", true);
            wait_to_return(cx);
        } else {
            sound(cx, "soundcloseoverride", true);
        }
        cx.take_activator();
        cx.fire(if is_open {
            "OnFullyOpen"
        } else {
            "OnFullyClosed"
        });
    }
}

fn wait_to_return(cx: &mut Context) {
    if cx.float("returndelay") >= 0.0 {
        travel::wait(cx, cx.float("returndelay") + 0.1);
    }
}

fn sound(cx: &mut Context, key: &str, on: bool) {
    if !cx.flag(SILENT) {
        play(cx, key, on);
    }
}

/// From the hinge to the far edge, in its own space.
fn leaf(cx: &Context) -> Vec3 {
    cx.world.physical_shape(cx.me).map_or(Vec3::Y, |shape| {
        (shape.bounds[0] + shape.bounds[1]).with_z(0.0)
    })
}

/// The sign of the yaw that swings it towards its own front.
fn forward(cx: &Context) -> f32 {
    if leaf(cx).y < 0.0 { 1.0 } else { -1.0 }
}

/// Whether a body other than the user stands where it would sweep in turning by this yaw.
fn is_obstructed(cx: &Context, yaw: f32, user: Option<EntityId>) -> bool {
    let Some([low, high]) = cx.world.bounds(cx.me) else {
        return false;
    };
    let tip = cx.pose().origin + cx.pose().turn(leaf(cx)).rotate_z(yaw.to_radians());
    let swept = [low.min(tip.with_z(low.z)), high.max(tip.with_z(high.z))];
    cx.world
        .within(swept)
        .into_iter()
        .any(|other| Some(other) != user && cx.world.body(other).is_some())
}
