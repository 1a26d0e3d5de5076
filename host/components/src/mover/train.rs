//! `func_train`: from corner to corner, without turning.

use super::{path, travel};
use crate::sound::play;
use dotbsp_plugin::component::{
    Component, Context, EntityId, Input, Place, Progress, Solidity, Vec3,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Train);

const NOT_SOLID: i32 = 8;
const CORNER_STOPS: i32 = 1;
const CORNER_TELEPORTS: i32 = 2;
const CRUSH_INTERVAL: f64 = 0.5;

#[derive(Serialize, Deserialize)]
struct Train {
    /// The corner that it is at, or bound for.
    corner: Option<EntityId>,
    is_at_corner: bool,
    is_running: bool,
    speed: f32,
    harmless_until: f64,
}

impl Component for Train {
    const NAME: &str = "train";
    const KEYS: &[&str] = &["target", "speed", "dmg", "noise1", "noise2", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Start", |train, cx| train.run(cx, true)),
        Input::void("Stop", |train, cx| train.run(cx, false)),
        Input::void("Toggle", |train, cx| train.run(cx, !train.is_running)),
        Input::void("Use", |train, cx| train.run(cx, !train.is_running)),
    ];

    fn spawn(cx: &mut Context) -> Self {
        if cx.flag(NOT_SOLID) {
            cx.world.set_solidity(cx.me, Solidity::None);
        }
        Self {
            corner: None,
            is_at_corner: true,
            is_running: false,
            speed: cx.float_or("speed", 100.0),
            harmless_until: 0.0,
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.corner = cx.named_by(cx.me, "target");
        if let Some(first) = self.corner {
            cx.world.set_place(cx.me, centred_on(cx, first));
        }
        if cx.world.name(cx.me).is_empty() {
            cx.think_in(0.1);
        }
    }

    fn think(&mut self, cx: &mut Context) {
        self.run(cx, true);
    }

    fn moved(&mut self, cx: &mut Context, progress: Progress) {
        match progress {
            Progress::Arrived if self.is_at_corner => self.set_off(cx),
            Progress::Arrived => self.arrive(cx),
            Progress::Blocked { .. } if cx.world.time() >= self.harmless_until => {
                self.harmless_until = cx.world.time() + CRUSH_INTERVAL;
                travel::crush(cx, cx.float_or("dmg", 2.0));
            }
            _ => {}
        }
    }
}

impl Train {
    fn run(&mut self, cx: &mut Context, runs: bool) {
        if self.is_running == runs {
            return;
        }
        self.is_running = runs;
        play(cx, "noise1", runs);
        if runs {
            return self.set_off(cx);
        }
        play(cx, "noise2", true);
        cx.world.set_trajectory(cx.me, None);
    }

    /// A corner's speed is for the leg that leaves it.
    fn set_off(&mut self, cx: &mut Context) {
        let Some(mut next) = self.corner else {
            return self.run(cx, false);
        };
        if self.is_at_corner {
            let from = next;
            let Some(target) = cx.named_by(from, "target") else {
                return self.run(cx, false);
            };
            next = target;
            self.speed = path::speed_or(cx, from, self.speed);
        }
        self.corner = Some(next);
        self.is_at_corner = false;
        if path::has_flag(cx, next, CORNER_TELEPORTS) {
            cx.world.set_place(cx.me, centred_on(cx, next));
        }
        // A leg of no length takes a tick, so that a ring of them cannot hang.
        if travel::move_to(cx, centred_on(cx, next), self.speed) {
            travel::wait(cx, 0.0);
        }
    }

    fn arrive(&mut self, cx: &mut Context) {
        let Some(corner) = self.corner else { return };
        self.is_at_corner = true;
        path::fire(cx, corner, "OnPass");
        let wait = cx.float_of(corner, "wait");
        if wait < 0.0 || path::has_flag(cx, corner, CORNER_STOPS) {
            self.run(cx, false);
        } else if wait == 0.0 {
            self.set_off(cx);
        } else {
            travel::wait(cx, wait);
        }
    }
}

fn centred_on(cx: &Context, corner: EntityId) -> Place {
    let middle = cx.world.physical_shape(cx.me).map_or(Vec3::ZERO, |shape| {
        shape.bounds[0].midpoint(shape.bounds[1])
    });
    Place {
        origin: path::origin(cx, corner) - middle,
        ..cx.world.place(cx.me)
    }
}
