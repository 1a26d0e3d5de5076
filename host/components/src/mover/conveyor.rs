//! `func_conveyor`: it stands still, and moves whoever stands on it.

use dotbsp_plugin::component::{Component, Contact, Context, Input, Motion, Solidity, direction};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Conveyor);

const NO_PUSH: i32 = 1;
const NOT_SOLID: i32 = 2;

#[derive(Serialize, Deserialize)]
struct Conveyor {
    speed: f32,
}

impl Component for Conveyor {
    const NAME: &str = "conveyor";
    const KEYS: &[&str] = &["movedir", "speed", "spawnflags"];
    /// The engine loses the value of `SetSpeed` and always stops. Here it is kept.
    const INPUTS: &[Input<Self>] = &[
        Input::void("ToggleDirection", |belt, cx| belt.run(cx, -belt.speed)),
        Input::float("SetSpeed", Self::run),
    ];

    fn spawn(cx: &mut Context) -> Self {
        if cx.flag(NOT_SOLID) {
            cx.world.set_solidity(cx.me, Solidity::None);
        }
        let mut belt = Self { speed: 0.0 };
        belt.run(cx, cx.float_or("speed", 100.0));
        belt
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("speed") {
            self.run(cx, cx.float(key));
        }
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact == Contact::StoodOn
            && !cx.flag(NO_PUSH)
            && let Some(rider) = cx.player()
        {
            let velocity = direction(cx.vector("movedir")) * self.speed;
            cx.move_body(rider, Motion::Push(velocity.with_z(0.0)));
        }
    }
}

impl Conveyor {
    /// Sets the speed, and raises it as an effect so that a client can scroll the texture.
    fn run(&mut self, cx: &mut Context, speed: f32) {
        self.speed = speed;
        cx.raise_effect(speed != 0.0, effects::Conveyor::new(speed));
    }
}
