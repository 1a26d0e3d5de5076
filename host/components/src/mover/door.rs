//! `func_door`, `func_door_rotating` and `func_water`.

use super::travel::{self, Stage, Travel};
use crate::sound::play;
use dotbsp_plugin::component::{
    Component, Contact, Context, EntityId, Input, Progress, Roles, Solidity, Value,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Door<false>, Door<true>);

const OLD_START_OPEN: i32 = 1;
const NOT_SOLID_TO_PLAYERS: i32 = 4;
const NOT_SOLID: i32 = 8;
const ONE_WAY: i32 = 16;
const TOGGLES: i32 = 32;
const NOT_YAW: i32 = 64 | 128;
const USE_OPENS: i32 = 256;
const TOUCH_OPENS: i32 = 1024;
const STARTS_LOCKED: i32 = 2048;
const SILENT: i32 = 4096;
const USE_WHILE_MOVING: i32 = 65536;

#[derive(Serialize, Deserialize)]
struct Door<const TURNS: bool> {
    travel: Travel,
    /// How far it turns, before a user picks the side.
    yaw: f32,
    is_locked: bool,
    /// A touch has been accepted, and it has not come to rest since.
    is_touched: bool,
    user: Option<EntityId>,
    was_blocked_opening: bool,
}

impl<const TURNS: bool> Component for Door<TURNS> {
    const NAME: &str = if TURNS { "rotating_door" } else { "door" };
    const KEYS: &[&str] = &[
        if TURNS { "distance" } else { "movedir" },
        "lip",
        "speed",
        "wait",
        "dmg",
        "forceclosed",
        "spawnpos",
        "chainstodoor",
        "spawnflags",
        "noise1",
        "noise2",
        "startclosesound",
        "closesound",
        "locked_sound",
        "unlocked_sound",
    ];
    const OUTPUTS: &[&str] = travel::DOOR_OUTPUTS;
    const INPUTS: &[Input<Self>] = &[
        Input::void("Open", |door, cx| {
            if !door.is_locked && matches!(door.travel.stage, Stage::Closed | Stage::Closing) {
                door.go(cx, true);
            }
        }),
        Input::void("Close", |door, cx| {
            if door.travel.stage != Stage::Closed {
                door.go(cx, false);
            }
        }),
        Input::void("Toggle", |door, cx| {
            if !door.is_locked && !door.travel.is_moving() {
                door.go(cx, door.travel.stage == Stage::Closed);
            }
        }),
        Input::void("Use", |door, cx| {
            door.user = cx.roles.activator;
            if cx.player().is_none() || cx.flag(USE_OPENS) {
                door.operate(cx, cx.flag(USE_WHILE_MOVING), "Use");
            }
        }),
        Input::void("Lock", |door, _| door.is_locked = true),
        Input::void("Unlock", |door, _| door.is_locked = false),
        Input::float("SetSpeed", |door, _, speed| door.travel.speed = speed),
        Input::int("SetToggleState", |door, cx, state| {
            door.travel.jump(cx, state == 0)
        }),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("stage", self.travel.stage.into()),
            ("locked", Value::Bool(self.is_locked)),
        ]
    }

    fn spawn(cx: &mut Context) -> Self {
        let speed = cx.float_or("speed", 100.0);
        let mut travel = if TURNS {
            Travel::turning(cx, speed)
        } else {
            Travel::sliding(cx, travel::stroke(cx, cx.float("lip")), speed)
        };
        if TURNS && cx.flag(OLD_START_OPEN) {
            std::mem::swap(&mut travel.closed, &mut travel.open);
            travel.jump(cx, false);
        } else if cx.flag(OLD_START_OPEN) || cx.int("spawnpos") == 1 {
            travel.jump(cx, true);
        }
        let is_water = cx.class_starts_with("func_water");
        if !is_water && cx.flag(NOT_SOLID | NOT_SOLID_TO_PLAYERS) {
            let solidity = if cx.flag(NOT_SOLID) {
                Solidity::None
            } else {
                Solidity::Passable
            };
            cx.world.set_solidity(cx.me, solidity);
        }
        cx.world.set_usable(cx.me, !is_water && cx.flag(USE_OPENS));
        Self {
            yaw: travel.open.angles.y - travel.closed.angles.y,
            travel,
            is_locked: cx.flag(STARTS_LOCKED),
            is_touched: false,
            user: None,
            was_blocked_opening: false,
        }
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("speed") {
            self.travel.speed = cx.float(key);
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if matches!(contact, Contact::Bumped(_)) && cx.flag(TOUCH_OPENS) && !self.is_touched {
            self.user = cx.roles.activator;
            // Set first, because a door with no way to travel arrives at once, which may clear it.
            self.is_touched = true;
            if !self.operate(cx, true, "Open") {
                self.is_touched = false;
            }
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived if self.travel.is_moving() => self.arrive(cx),
            Progress::Arrived => self.go(cx, false),
            Progress::Blocked { is_new } => self.blocked(cx, is_new),
            Progress::Unblocked => {
                cx.take_activator();
                cx.fire(if self.was_blocked_opening {
                    "OnUnblockedOpening"
                } else {
                    "OnUnblockedClosing"
                });
            }
        }
    }
}

impl<const TURNS: bool> Door<TURNS> {
    /// Handles a use or a touch. Returns true if the door starts to move, in which case
    /// the input `chained` is sent to the doors that `chainstodoor` names.
    fn operate(&mut self, cx: &mut Context, reopens: bool, chained: &str) -> bool {
        let opens = match self.travel.stage {
            Stage::Closed => true,
            Stage::Closing if reopens => true,
            Stage::Open if cx.flag(TOGGLES) => false,
            _ => return false,
        };
        if self.is_locked {
            play(cx, "locked_sound", true);
            cx.fire("OnLockedUse");
            return false;
        }
        play(cx, "unlocked_sound", true);
        for other in cx.world.find(cx.text("chainstodoor")) {
            cx.world.send_untraced(other, chained, cx.roles);
        }
        self.go(cx, opens);
        true
    }

    /// A door that is at its goal already fires `OnFullyOpen` before `OnOpen`, as in the engine.
    fn go(&mut self, cx: &mut Context, opens: bool) {
        if TURNS && opens && !cx.flag(ONE_WAY | NOT_YAW) {
            self.travel.open.angles.y =
                self.travel.closed.angles.y + self.yaw * self.side(cx).unwrap_or(1.0);
        }
        if !self.travel.is_moving() && !cx.flag(SILENT) {
            play(cx, sound_keys(cx, opens)[0], true);
        }
        if self.travel.start(cx, opens) {
            self.arrive(cx);
        }
        cx.take_activator();
        cx.fire(if opens { "OnOpen" } else { "OnClose" });
    }

    /// The sign of the yaw that swings it away from its user: -1 if, as they see it,
    /// the door's nearest point lies counter-clockwise of the hinge.
    fn side(&self, cx: &Context) -> Option<f32> {
        let user = cx.world.pose(self.user?)?;
        let pose = cx.pose();
        let [low, high] = cx.world.physical_shape(cx.me)?.bounds;
        let nearest = pose.origin + pose.turn(user.relative_to(&pose).origin.clamp(low, high));
        let is_counter_clockwise = (pose.origin - user.origin).cross(nearest - user.origin).z > 0.0;
        Some(if is_counter_clockwise { -1.0 } else { 1.0 })
    }

    fn arrive(&mut self, cx: &mut Context) {
        let is_open = self.travel.finish();
        if !cx.flag(SILENT) {
            let [moving, stopped] = sound_keys(cx, is_open);
            play(cx, moving, false);
            play(cx, stopped, true);
        }
        if !is_open || cx.flag(TOGGLES) {
            self.is_touched = false;
        }
        // A wait of 0 stays open too: the engine never services a timer of no length.
        if is_open && !cx.flag(TOGGLES) && cx.float("wait") > 0.0 {
            travel::wait(cx, cx.float("wait"));
        }
        cx.roles.activator = if is_open { Some(cx.me) } else { self.user };
        cx.fire(if is_open != cx.flag(OLD_START_OPEN) {
            "OnFullyOpen"
        } else {
            "OnFullyClosed"
        });
    }

    fn blocked(&mut self, cx: &mut Context, is_new: bool) {
        let is_opening = self.travel.stage == Stage::Opening;
        if is_new {
            self.was_blocked_opening = is_opening;
            cx.fire(if is_opening {
                "OnBlockedOpening"
            } else {
                "OnBlockedClosing"
            });
        }
        travel::crush(cx, cx.float("dmg"));
        if cx.int("forceclosed") != 0 || cx.float("wait") < 0.0 {
            return;
        }
        self.go(cx, !is_opening);
        for twin in cx.world.find(cx.world.name(cx.me)) {
            if twin != cx.me
                && cx.world.class(twin) == cx.world.class(cx.me)
                && cx.float_of(twin, "wait") >= 0.0
            {
                cx.world.send_untraced(
                    twin,
                    if is_opening { "Close" } else { "Open" },
                    Roles {
                        activator: Some(cx.me),
                        caller: Some(cx.me),
                    },
                );
            }
        }
    }
}

/// The keys of a door's sounds for moving and for stopping. Closing may have sounds of its own.
fn sound_keys(cx: &Context, opens: bool) -> [&'static str; 2] {
    let choose = |usual, closing| {
        if opens || cx.text(closing).is_empty() {
            usual
        } else {
            closing
        }
    };
    [
        choose("noise1", "startclosesound"),
        choose("noise2", "closesound"),
    ]
}
