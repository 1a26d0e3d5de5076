//! `func_rotating`: a fan, a wheel or a spinner.

use super::travel;
use crate::sound::play;
use dotbsp_plugin::component::{
    Component, Contact, Context, Input, Motion, Place, Progress, Solidity, Trajectory, Value, Vec3,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Rotor);

const STARTS_ON: i32 = 1;
const ACCELERATES: i32 = 16;
const HURTS: i32 = 32;
const NOT_SOLID: i32 = 64;
const STEP_SECONDS: f32 = 0.1;

/// Speeds are in degrees a second.
#[derive(Serialize, Deserialize)]
struct Rotor {
    start: Vec3,
    axis: Vec3,
    speed: f32,
    wanted: f32,
    /// 1, or -1 once an input has reversed it.
    direction: f32,
    is_about_to_start: bool,
}

impl Component for Rotor {
    const NAME: &str = "rotor";
    const KEYS: &[&str] = &["maxspeed", "fanfriction", "dmg", "message", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Start", |rotor, cx| {
            rotor.set_target_speed(cx, rotor.direction, 1.0)
        }),
        Input::void("Stop", |rotor, cx| {
            rotor.set_target_speed(cx, rotor.direction, 0.0)
        }),
        Input::void("StartForward", |rotor, cx| {
            rotor.set_target_speed(cx, 1.0, 1.0)
        }),
        Input::void("StartBackward", |rotor, cx| {
            rotor.set_target_speed(cx, -1.0, 1.0)
        }),
        Input::void("Reverse", |rotor, cx| {
            rotor.set_target_speed(cx, -rotor.direction, rotor.speed.abs() / top_speed(cx))
        }),
        // Unlike a use, it cannot stop a rotor that turns backwards.
        Input::void("Toggle", |rotor, cx| {
            let share = if rotor.speed <= 0.0 { 1.0 } else { 0.0 };
            rotor.set_target_speed(cx, rotor.direction, share);
        }),
        Input::void("Use", |rotor, cx| {
            let share = if rotor.speed == 0.0 { 1.0 } else { 0.0 };
            rotor.set_target_speed(cx, rotor.direction, share);
        }),
        Input::float("SetSpeed", |rotor, cx, share| {
            let direction = if share < 0.0 { -1.0 } else { 1.0 };
            rotor.set_target_speed(cx, direction, share.abs().min(1.0));
        }),
        Input::void("StopAtStartPos", Self::stop_at_start),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("speed", Value::Float(self.speed))]
    }

    fn spawn(cx: &mut Context) -> Self {
        if cx.flag(NOT_SOLID) {
            cx.world.set_solidity(cx.me, Solidity::None);
        }
        if cx.flag(STARTS_ON) {
            cx.think_in(0.2);
        }
        Self {
            start: cx.world.place(cx.me).angles,
            axis: travel::axis(cx, [4, 8]),
            speed: 0.0,
            wanted: 0.0,
            direction: 1.0,
            is_about_to_start: cx.flag(STARTS_ON),
        }
    }

    /// It gains a fifth of its top speed in each step, or sheds a tenth, times its friction.
    fn think(&mut self, cx: &mut Context) {
        if self.is_about_to_start {
            return self.set_target_speed(cx, self.direction, 1.0);
        }
        let goal = if self.speed * self.wanted < 0.0 {
            0.0
        } else {
            self.wanted
        };
        let friction = (cx.float_or("fanfriction", 100.0) / 100.0).abs();
        let share = if goal.abs() > self.speed.abs() {
            0.2
        } else {
            0.1
        };
        let max_change = top_speed(cx) * friction * share;
        if (goal - self.speed).abs() <= max_change {
            self.spin(cx, goal);
        } else {
            self.spin(cx, self.speed + max_change.copysign(goal - self.speed));
        }
        if self.speed != self.wanted {
            cx.think_in(STEP_SECONDS);
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if !matches!(contact, Contact::Bumped(_)) || !cx.flag(HURTS) || self.speed == 0.0 {
            return;
        }
        // The damage is also the speed at which it throws the body away from its middle.
        let strength = self.speed.abs() / 10.0;
        travel::crush(cx, strength);
        if let Some(player) = cx.player()
            && let Some(body) = cx.world.body(player)
            && let Some(middle) = cx.world.middle(cx.me)
        {
            let away = (body.origin - middle).normalize_or_zero();
            cx.move_body(player, Motion::Velocity(away * strength));
        }
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived => self.spin(cx, 0.0),
            Progress::Blocked { .. } => travel::crush(cx, cx.float("dmg")),
            Progress::Unblocked => {}
        }
    }
}

impl Rotor {
    /// Sets the speed that it is to reach, as a direction and a share of its top speed.
    fn set_target_speed(&mut self, cx: &mut Context, direction: f32, share: f32) {
        self.direction = direction;
        self.wanted = direction * share * top_speed(cx);
        self.is_about_to_start = false;
        if cx.flag(ACCELERATES) {
            cx.think_in(STEP_SECONDS);
            self.spin(cx, self.speed);
        } else {
            cx.world.think_in(cx.me, None);
            self.spin(cx, self.wanted);
        }
    }

    /// Turns at this speed from now on.
    fn spin(&mut self, cx: &mut Context, speed: f32) {
        let was_turning = self.speed != 0.0;
        let is_turning = speed != 0.0;
        self.speed = speed;
        if is_turning != was_turning {
            play(cx, "message", is_turning);
        }
        if is_turning {
            let pace = Place {
                origin: Vec3::ZERO,
                angles: self.axis * speed,
            };
            cx.world
                .set_trajectory(cx.me, Some(Trajectory::Steady(pace)));
        } else {
            cx.world.set_trajectory(cx.me, None);
        }
    }

    fn stop_at_start(&mut self, cx: &mut Context) {
        let now = cx.world.place(cx.me);
        let way = self.axis * self.speed.signum();
        let degrees_left = (self.start - now.angles).dot(way).rem_euclid(360.0);
        let goal = Place {
            angles: now.angles + way * degrees_left,
            ..now
        };
        self.wanted = 0.0;
        self.is_about_to_start = false;
        cx.world.think_in(cx.me, None);
        if travel::move_to(cx, goal, self.speed) {
            self.spin(cx, 0.0);
        }
    }
}

fn top_speed(cx: &Context) -> f32 {
    cx.float_or("maxspeed", 100.0).abs()
}
