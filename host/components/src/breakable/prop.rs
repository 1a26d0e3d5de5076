//! `prop_dynamic` and `prop_physics`. A physics prop stands still unless a game supplies physics.

use super::{Health, inputs};
use dotbsp_plugin::component::{Component, Context, Damage, Input, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Prop);

const NOT_ANIMATED: &str = "stand-in models have no animation";
const DEBRIS: i32 = 4;
/// On a dynamic prop the same bit starts it without collision.
const REPORTS_USE: i32 = 256;
/// A multiplayer prop of less volume than this cube is left to each client, and stops nobody.
const TRINKET: f32 = 15.0;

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
        let bulk = cx.world.physical_shape(cx.me).cloned().unwrap_or_default();
        if cx.class_starts_with("prop_dynamic") {
            cx.world.set_solidity(
                cx.me,
                if cx.flag(REPORTS_USE) {
                    Solidity::None
                } else {
                    Solidity::Solid
                },
            );
        } else {
            let is_trinket = cx.class_starts_with("prop_physics_multiplayer")
                && (bulk.bounds[1] - bulk.bounds[0]).element_product() < TRINKET.powi(3);
            if is_trinket
                || cx.flag(DEBRIS)
                || cx.int("physicsmode") >= 2
                || cx.class_starts_with("prop_ragdoll")
            {
                cx.world.set_solidity(cx.me, Solidity::Passable);
            }
            cx.world.set_usable(cx.me, cx.flag(REPORTS_USE));
        }
        let health = cx.float_or("health", bulk.health.unwrap_or(0.0));
        Self {
            health: Health::new(
                health as i32,
                Some(bulk.gibs.as_deref().unwrap_or("none")),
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
