//! `env_shooter` and `gibshooter`: throw pieces, which hurt and block nobody.

use dotbsp_plugin::component::{Component, Context, Effect, Input};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Shooter);

/// By the key `shootsounds`.
const MATERIALS: [&str; 5] = ["glass", "wood", "metal", "flesh", "concrete"];

#[derive(Serialize, Deserialize)]
struct Shooter {
    left: i32,
}

impl Component for Shooter {
    const NAME: &str = "shooter";
    const KEYS: &[&str] = &[
        "m_iGibs",
        "m_flVelocity",
        "delay",
        "shootsounds",
        "spawnflags",
    ];
    const INPUTS: &[Input<Self>] = &[Input::void("Shoot", |shooter, cx| {
        if shooter.left <= 0 {
            shooter.left = cx.int("m_iGibs").max(1);
        }
        cx.think_in(0.0);
    })];

    fn spawn(_: &mut Context) -> Self {
        Self { left: 0 }
    }

    /// With no delay between them, all the pieces go at once.
    fn think(&mut self, cx: &mut Context) {
        const REPEATABLE: i32 = 1;
        let (pose, delay) = (cx.pose(), cx.float("delay"));
        let count = if delay > 0.0 { 1 } else { self.left };
        let material = MATERIALS
            .get(cx.int("shootsounds") as usize)
            .unwrap_or(&"wood");
        let gibs = effects::Gibs::new((*material).to_owned()).count(count);
        let gibs = gibs.velocity(pose.forward() * cx.float("m_flVelocity"));
        cx.world.raise(Effect::at(pose.origin, gibs));
        self.left -= count;
        if self.left > 0 {
            cx.think_in(delay);
        } else if !cx.flag(REPEATABLE) {
            cx.world.kill(cx.me);
        }
    }
}
