//! `func_breakable`, and `func_physbox`, which stands still unless a game supplies physics.

use super::{Health, inputs, prop_data};
use dotbsp_plugin::component::{
    Component, Contact, Context, Damage, EntityId, Input, Solidity, Value,
};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Breakable);

const ONLY_BY_INPUT: i32 = 1;
const BREAKS_ON_TOUCH: i32 = 2;
const BREAKS_UNDERFOOT: i32 = 4;
const DEBRIS: i32 = 16384;
const REPORTS_USE: i32 = 524_288;
/// Indexed by the `material` key. `None` is the glass that cannot break.
const MATERIALS: [Option<&str>; 11] = [
    Some("glass"),
    Some("wood"),
    Some("metal"),
    Some("flesh"),
    Some("cinder_block"),
    Some("ceiling_tile"),
    Some("computer"),
    None,
    Some("rock"),
    Some("web"),
    Some("none"),
];

#[derive(Serialize, Deserialize)]
struct Breakable {
    health: Health,
    /// Whoever stood on it, while it is about to give way.
    trodden_by: Option<EntityId>,
}

impl Component for Breakable {
    const NAME: &str = "breakable";
    const KEYS: &[&str] = &[
        "health",
        "material",
        "minhealthdmg",
        "PressureDelay",
        "propdata",
        // The editor offers these three, but the engine never lets a brush explode.
        "explodemagnitude",
        "ExplodeDamage",
        "ExplodeRadius",
        "notsolid",
        "spawnflags",
    ];
    const OUTPUTS: &[&str] = &["OnBreak", "OnHealthChanged", "OnDamaged", "OnPlayerUse"];
    const INPUTS: &[Input<Self>] = inputs![Input::void("Use", |_, cx| {
        if cx.flag(REPORTS_USE) {
            cx.take_activator();
            cx.fire("OnPlayerUse");
        }
    })];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.health.facts()
    }

    fn spawn(cx: &mut Context) -> Self {
        if cx.class_starts_with("func_physbox") {
            cx.world.set_usable(cx.me, cx.flag(REPORTS_USE));
            if cx.int("notsolid") != 0 {
                cx.world.set_solidity(cx.me, Solidity::None);
            } else if cx.flag(DEBRIS) {
                cx.world.set_solidity(cx.me, Solidity::Passable);
            } else if cx.class_starts_with("func_physbox_multiplayer") {
                // The engine never gives it a physics mode, and so it does not push players back.
                cx.world.set_solidity(cx.me, Solidity::Passable);
                cx.world.set_push_back(cx.me, Some(0.0));
            }
        }
        let material = MATERIALS
            .get(cx.int("material") as usize)
            .copied()
            .unwrap_or(Some("wood"));
        let health = prop_data::of_brush(cx).map_or(cx.int("health"), |data| data.health);
        Self {
            health: Health::new(health, material, cx.flag(ONLY_BY_INPUT)),
            trodden_by: None,
        }
    }

    fn think(&mut self, cx: &mut Context) {
        if self.health.is_broken {
            return cx.world.kill(cx.me);
        }
        cx.roles.activator = self.trodden_by;
        self.health.smash(cx);
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("health") {
            self.health.left = cx.int(key);
        }
    }

    fn damaged(&mut self, cx: &mut Context, damage: &Damage) {
        cx.fire("OnDamaged");
        let factors = prop_data::of_brush(cx).map_or(prop_data::USUAL, |data| data.factors);
        self.health.take(cx, damage, factors);
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if cx.flag(ONLY_BY_INPUT) || self.health.is_broken {
            return;
        }
        let Some(player) = cx.player() else {
            return;
        };
        match contact {
            Contact::Bumped(speed)
                if cx.flag(BREAKS_ON_TOUCH) && speed as f32 / 100.0 >= self.health.left as f32 =>
            {
                self.health.smash(cx);
                cx.hurt(player, speed as f32 / 400.0, Damage::SLASH);
            }
            Contact::StoodOn if cx.flag(BREAKS_UNDERFOOT) => {
                if self.trodden_by.is_none() {
                    cx.think_in(cx.float("PressureDelay"));
                }
                self.trodden_by = Some(player);
            }
            _ => {}
        }
    }
}
