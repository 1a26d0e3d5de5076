//! `func_button` and `func_rot_button`.

use super::travel::{self, Stage, Travel};
use dotbsp_plugin::component::{
    Component, Contact, Context, Damage, EntityId, Input, Progress, Solidity, Value,
};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Button<false>, Button<true>);

/// On a turning button, it means "not solid" instead.
const DOES_NOT_MOVE: i32 = 1;
const TOGGLES: i32 = 32;
const TOUCH_PRESSES: i32 = 256;
const DAMAGE_PRESSES: i32 = 512;
const USE_PRESSES: i32 = 1024;
const STARTS_LOCKED: i32 = 2048;
const LOCKED_USE_INTERVAL: f64 = 0.5;

#[derive(Serialize, Deserialize)]
struct Button<const TURNS: bool> {
    travel: Travel,
    is_locked: bool,
    /// The last to use, touch or hurt it, whether or not that did anything.
    user: Option<EntityId>,
    /// The time before which `OnUseLocked` does not fire again.
    quiet_until: f64,
}

impl<const TURNS: bool> Component for Button<TURNS> {
    const NAME: &str = if TURNS { "rotating_button" } else { "button" };
    const KEYS: &[&str] = &[
        if TURNS { "distance" } else { "movedir" },
        "speed",
        "wait",
        "lip",
        "sounds",
        "health",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnPressed", "OnIn", "OnOut", "OnUseLocked", "OnDamaged"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Use", Self::on_use),
        Input::void("Lock", |button, _| button.is_locked = true),
        Input::void("Unlock", |button, _| button.is_locked = false),
        Input::void("Press", |button, cx| {
            if !button.travel.is_moving() {
                button.press(cx, button.travel.stage == Stage::Closed);
            }
        }),
        Input::void("PressIn", |button, cx| {
            if matches!(button.travel.stage, Stage::Closed | Stage::Closing) {
                button.press(cx, true);
            }
        }),
        Input::void("PressOut", |button, cx| {
            if matches!(button.travel.stage, Stage::Open | Stage::Opening) {
                button.press(cx, false);
            }
        }),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("stage", self.travel.stage.into()),
            ("locked", Value::Bool(self.is_locked)),
        ]
    }

    fn spawn(cx: &mut Context) -> Self {
        let speed = cx.float_or("speed", 40.0);
        let travel = if TURNS {
            let solidity = if cx.flag(DOES_NOT_MOVE) {
                Solidity::None
            } else {
                Solidity::Solid
            };
            cx.world.set_solidity(cx.me, solidity);
            Travel::turning(cx, speed)
        } else {
            let mut stroke = travel::stroke(cx, cx.float_or("lip", 4.0));
            if cx.flag(DOES_NOT_MOVE) || stroke.abs() < 1.0 {
                stroke = 0.0;
            }
            Travel::sliding(cx, stroke, speed)
        };
        cx.world.set_usable(cx.me, cx.flag(USE_PRESSES));
        Self {
            travel,
            is_locked: !TURNS && cx.flag(STARTS_LOCKED),
            user: None,
            quiet_until: 0.0,
        }
    }

    fn think(&mut self, cx: &mut Context) {
        if self.travel.stage == Stage::Open {
            self.go(cx, false);
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if matches!(contact, Contact::Bumped(_)) && cx.flag(TOUCH_PRESSES) {
            self.operate(cx);
        }
    }

    /// Its health never drops.
    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        let has_health = cx.int("health") != 0;
        if TURNS && !has_health {
            return;
        }
        cx.roles.activator = self.user;
        cx.fire("OnDamaged");
        if (has_health || cx.flag(DAMAGE_PRESSES)) && damage.attacker.is_some() {
            cx.roles.activator = damage.attacker;
            self.operate(cx);
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        if progress == Progress::Arrived {
            self.arrive(cx);
        }
    }
}

impl<const TURNS: bool> Button<TURNS> {
    fn on_use(&mut self, cx: &mut Context) {
        if !cx.flag(USE_PRESSES) || self.travel.is_moving() {
            return;
        }
        if !self.is_locked {
            self.operate(cx);
        } else if cx.world.time() >= self.quiet_until {
            self.quiet_until = cx.world.time() + LOCKED_USE_INTERVAL;
            cx.fire("OnUseLocked");
        }
    }

    fn operate(&mut self, cx: &mut Context) {
        if self.travel.is_moving() {
            return;
        }
        self.user = cx.roles.activator;
        if self.travel.stage == Stage::Closed || cx.flag(TOGGLES) {
            self.press(cx, self.travel.stage == Stage::Closed);
        }
    }

    fn press(&mut self, cx: &mut Context, goes_in: bool) {
        if self.is_locked {
            return;
        }
        if cx.int("sounds") != 0 {
            let name = format!("Buttons.snd{}", cx.int("sounds"));
            cx.raise_effect(true, effects::Sound::new(name));
        }
        cx.fire("OnPressed");
        self.go(cx, goes_in);
    }

    fn go(&mut self, cx: &mut Context, goes_in: bool) {
        if self.travel.start(cx, goes_in) {
            self.arrive(cx);
        }
    }

    /// A button that was locked on its way in never finishes the press.
    fn arrive(&mut self, cx: &mut Context) {
        if self.is_locked && self.travel.stage == Stage::Opening {
            return;
        }
        let is_in = self.travel.finish();
        let wait = cx.float_or("wait", 1.0);
        if is_in && wait > 0.0 && !cx.flag(TOGGLES) {
            cx.think_in(wait);
        }
        cx.roles.activator = self.user;
        cx.fire(if is_in { "OnIn" } else { "OnOut" });
    }
}
