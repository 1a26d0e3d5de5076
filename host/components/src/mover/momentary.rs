//! `momentary_rot_button`: a wheel that turns while the use key is held.

use super::travel::{self, Travel};
use dotbsp_plugin::component::{Component, Contact, Context, EntityId, Input, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Wheel);

const NOT_SOLID: i32 = 1;
const NEVER_RETURNS: i32 = 32;
const USE_TURNS: i32 = 1024;
const STARTS_LOCKED: i32 = 2048;
const RELEASE_DELAY: f64 = 0.1;

#[derive(Serialize, Deserialize)]
struct Wheel {
    travel: Travel,
    /// From 0 to 1, as last reported.
    position: f32,
    drive: Drive,
    /// The end that the last hold turned it towards.
    toward: f32,
    is_locked: bool,
    user: Option<EntityId>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Drive {
    Still,
    /// The time at which it was last held.
    Held(f64),
    Ordered(f32),
    Returning,
}

impl Component for Wheel {
    const NAME: &str = "momentary_button";
    const KEYS: &[&str] = &[
        "distance",
        "speed",
        "returnspeed",
        "StartPosition",
        "StartDirection",
        "spawnflags",
        "StartDisabled",
    ];
    const OUTPUTS: &[&str] = &[
        "Position",
        "OnPressed",
        "OnUnpressed",
        "OnFullyClosed",
        "OnFullyOpen",
        "OnReachedPosition",
        "OnUseLocked",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Use", Self::hold),
        Input::float("SetPosition", |wheel, cx, share| {
            wheel.turn(cx, Drive::Ordered(share.clamp(0.0, 1.0)))
        }),
        Input::float("SetPositionImmediately", |wheel, cx, share| {
            wheel.turn(cx, Drive::Still);
            wheel.position = share.clamp(0.0, 1.0);
            cx.world.set_place(cx.me, wheel.travel.at(wheel.position));
        }),
        Input::void("Lock", |wheel, cx| {
            wheel.is_locked = true;
            wheel.turn(cx, Drive::Still);
        }),
        Input::void("Unlock", |wheel, _| wheel.is_locked = false),
        Input::ENABLE,
        Input::DISABLE,
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("position", Value::Float(self.position)),
            ("locked", Value::Bool(self.is_locked)),
        ]
    }

    fn spawn(cx: &mut Context) -> Self {
        let position = cx.float("StartPosition").clamp(0.0, 1.0);
        let mut travel = Travel::turning(cx, cx.float_or("speed", 100.0));
        travel.shift_back(position);
        let solidity = if cx.flag(NOT_SOLID) {
            Solidity::None
        } else {
            Solidity::Solid
        };
        cx.world.set_solidity(cx.me, solidity);
        cx.world.set_usable(cx.me, cx.flag(USE_TURNS));
        // Each hold reverses it first, so the editor's "forward" is -1.
        let toward = if cx.int("StartDirection") == 1 {
            1.0
        } else {
            0.0
        };
        Self {
            travel,
            position,
            drive: Drive::Still,
            toward,
            is_locked: cx.flag(STARTS_LOCKED),
            user: None,
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact == Contact::UseHeld && !self.is_locked {
            self.hold(cx);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        cx.roles.activator = self.user;
        let span = self.travel.open.angles - self.travel.closed.angles;
        let turned = cx.world.place(cx.me).angles - self.travel.closed.angles;
        let position = (turned.dot(span) / span.length_squared().max(1e-6)).clamp(0.0, 1.0);
        if position != self.position {
            self.position = position;
            cx.fire_with("Position", Value::Float(position));
        }
        let is_at = |share: f32| span.length() * (position - share).abs() < 1e-2;
        if self.goal().is_some_and(is_at) {
            // The names are the engine's, though they read the wrong way round.
            if is_at(1.0) {
                cx.fire("OnFullyClosed");
            }
            if is_at(0.0) {
                cx.fire("OnFullyOpen");
            }
        }
        match self.drive {
            Drive::Held(last) if cx.world.time() - last >= RELEASE_DELAY => {
                cx.fire("OnUnpressed");
                if cx.float("returnspeed") > 0.0 && !cx.flag(NEVER_RETURNS) {
                    self.turn(cx, Drive::Returning);
                } else {
                    self.turn(cx, Drive::Still);
                }
            }
            Drive::Ordered(goal) if is_at(goal) => {
                cx.fire("OnReachedPosition");
                self.drive = Drive::Still;
            }
            Drive::Returning if is_at(0.0) => self.drive = Drive::Still,
            Drive::Still => {}
            _ => cx.think_in(0.0),
        }
    }
}

impl Wheel {
    fn hold(&mut self, cx: &mut Context) {
        if !cx.is_enabled() {
            return;
        }
        if self.is_locked {
            return cx.fire("OnUseLocked");
        }
        self.user = cx.roles.activator;
        let was_held = matches!(self.drive, Drive::Held(_));
        self.drive = Drive::Held(cx.world.time());
        if !was_held {
            self.toward = 1.0 - self.toward;
            cx.fire("OnPressed");
            self.turn(cx, self.drive);
        }
    }

    fn goal(&self) -> Option<f32> {
        match self.drive {
            Drive::Still => None,
            Drive::Held(_) => Some(self.toward),
            Drive::Ordered(goal) => Some(goal),
            Drive::Returning => Some(0.0),
        }
    }

    fn turn(&mut self, cx: &mut Context, drive: Drive) {
        self.drive = drive;
        let Some(goal) = self.goal() else {
            return cx.world.set_trajectory(cx.me, None);
        };
        let speed = if drive == Drive::Returning {
            cx.float("returnspeed")
        } else {
            self.travel.speed
        };
        travel::move_to(cx, self.travel.at(goal), speed);
        cx.think_in(0.0);
    }
}
