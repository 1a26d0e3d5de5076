//! `prop_dynamic` and `prop_physics`. A physics prop stands still unless a game supplies physics.

use super::{Health, inputs};
use dotbsp_plugin::component::{Component, Context, Damage, Input, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Prop);

const NOT_ANIMATED: &str = "stand-in models have no animation";
const DEBRIS: i32 = 4;
/// One bit, with one meaning on a physics prop and another on a dynamic prop.
const REPORTS_USE: i32 = 256;
const STARTS_WITHOUT_COLLISION: i32 = 256;
/// The engine runs a multiplayer prop smaller than a cube of this side on each client alone, so
/// it blocks nobody.
const TRINKET_SIDE: f32 = 15.0;

#[derive(Serialize, Deserialize)]
struct Prop {
    health: Health,
}

impl Component for Prop {
    const NAME: &str = "prop";
    const KEYS: &[&str] = &[
        "health",
        "minhealthdmg",
        "explodemagnitude",
        "ExplodeDamage",
        "ExplodeRadius",
        "physicsmode",
        "StartDisabled",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnBreak", "OnHealthChanged", "OnTakeDamage", "OnPlayerUse"];
    const INPUTS: &[Input<Self>] = inputs![
        Input::void("Enable", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("TurnOn", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("Disable", |_, cx| cx.world.set_visible(cx.me, false)),
        Input::void("TurnOff", |_, cx| cx.world.set_visible(cx.me, false)),
        Input::void("EnableCollision", |_, cx| cx
            .world
            .set_solidity(cx.me, Solidity::Solid)),
        Input::void("DisableCollision", |_, cx| cx
            .world
            .set_solidity(cx.me, Solidity::None)),
        Input::int("Skin", |_, cx, skin| cx.world.set_frame(cx.me, skin)),
        Input::void("Use", |_, cx| cx.fire("OnPlayerUse")),
        Input::ignored("SetAnimation", NOT_ANIMATED),
        Input::ignored("SetDefaultAnimation", NOT_ANIMATED),
        Input::ignored("SetPlaybackRate", NOT_ANIMATED),
        Input::ignored("SetBodyGroup", "stand-in models have no body groups")
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.health.facts()
    }

    fn spawn(cx: &mut Context) -> Self {
        let shape = cx.world.physical_shape(cx.me).cloned().unwrap_or_default();
        if cx.class_starts_with("prop_dynamic") {
            let solidity = if cx.flag(STARTS_WITHOUT_COLLISION) {
                Solidity::None
            } else {
                Solidity::Solid
            };
            cx.world.set_solidity(cx.me, solidity);
        } else {
            let is_trinket = cx.class_starts_with("prop_physics_multiplayer")
                && (shape.bounds[1] - shape.bounds[0]).element_product() < TRINKET_SIDE.powi(3);
            if is_trinket
                || cx.flag(DEBRIS)
                || cx.int("physicsmode") >= 2
                || cx.class_starts_with("prop_ragdoll")
            {
                cx.world.set_solidity(cx.me, Solidity::Passable);
            }
            cx.world.set_usable(cx.me, cx.flag(REPORTS_USE));
        }
        let health = cx.float_or("health", shape.health.unwrap_or(0.0));
        Self {
            health: Health::new(
                health as i32,
                Some(shape.gibs.as_deref().unwrap_or("none")),
                false,
            ),
        }
    }

    fn think(&mut self, cx: &mut Context) {
        cx.world.kill(cx.me);
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        cx.fire("OnTakeDamage");
        self.health.take(cx, damage);
    }
}
