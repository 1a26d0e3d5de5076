//! What can be broken, brush or prop: its health, and what is left of it.

mod animator;
mod brush;
mod pane;
mod prop;
mod prop_data;

use crate::effect::explosion::blast;
use dotbsp_plugin::component::{Context, Damage, Solidity, Value};
use dotbsp_plugin::kinds::effects;
use prop_data::DamageFactors;
use serde::{Deserialize, Serialize};

const NEEDS_PHYSICS: &str = "needs rigid bodies";
/// The damage bits from paralysis to slow burn, which hurt only players.
const LINGERING: i32 = 0x3f_8000;

/// The inputs that every component with a [`Health`] in its `health` field takes, and then its own.
macro_rules! inputs {
    ($($own:expr),*) => {&[
        Input::void("Break", |this, cx| this.health.smash(cx)),
        Input::int("SetHealth", |this, cx, health| this.health.set(cx, health)),
        Input::int("AddHealth", |this, cx, more| this.health.set(cx, this.health.left.saturating_add(more))),
        Input::int("RemoveHealth", |this, cx, less| this.health.set(cx, this.health.left.saturating_sub(less))),
        Input::ignored("EnableMotion", super::NEEDS_PHYSICS),
        Input::ignored("DisableMotion", super::NEEDS_PHYSICS),
        Input::ignored("Wake", super::NEEDS_PHYSICS),
        Input::ignored("Sleep", super::NEEDS_PHYSICS),
        $($own),*
    ]};
}

use inputs;

#[derive(Serialize, Deserialize)]
struct Health {
    left: i32,
    at_start: i32,
    /// What its pieces are made of; `None` if it can never break.
    material: Option<String>,
    /// Damage cannot hurt it, though an input can.
    is_immune: bool,
    is_broken: bool,
}

impl Health {
    fn new(health: i32, material: Option<&str>, is_immune: bool) -> Self {
        Self {
            left: health,
            at_start: health.max(1),
            material: material.map(str::to_owned),
            is_immune,
            is_broken: false,
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        let is_fragile = self.left > 0 && !self.is_immune && self.material.is_some();
        vec![
            ("health", Value::Int(self.left)),
            ("broken", Value::Bool(self.is_broken)),
            ("fragile", Value::Bool(is_fragile)),
        ]
    }

    /// Takes damage. If that breaks the entity, it is killed at once and not at its next think.
    /// If damage can set it loose, the health that is left becomes its shared value, for a component that wraps it.
    fn take(&mut self, cx: &mut Context, damage: &Damage, factors: DamageFactors) {
        if self.left > 0 && !self.is_immune && damage.amount >= cx.float("minhealthdmg") {
            self.set(cx, self.left.saturating_sub(scaled(damage, factors) as i32));
            if self.is_broken {
                cx.world.kill(cx.me);
            }
        }
        if cx.float_of(cx.me, "damagetoenablemotion") > 0.0 {
            cx.world.set_shared_value(cx.me, Value::Int(self.left));
        }
    }

    fn set(&mut self, cx: &mut Context, health: i32) {
        if self.is_broken || self.material.is_none() || self.left == health {
            return;
        }
        self.left = health;
        cx.fire_with(
            "OnHealthChanged",
            Value::Float((health as f32 / self.at_start as f32).clamp(0.0, 1.0)),
        );
        if health <= 0 {
            self.smash(cx);
        }
    }

    /// Breaks the entity, and schedules a think in which its component must kill it.
    fn smash(&mut self, cx: &mut Context) {
        if self.is_broken {
            return;
        }
        let Some(material) = self.material.clone() else {
            return;
        };
        self.is_broken = true;
        cx.fire("OnBreak");
        let [low, high] = cx.world.bounds(cx.me).unwrap_or([cx.pose().origin; 2]);
        let shape = cx.world.physical_shape(cx.me).cloned().unwrap_or_default();
        if shape.is_glass || material == "glass" {
            cx.raise_effect(true, effects::Shatter::new(material).low(low).high(high));
        } else {
            cx.raise_effect(true, effects::Gibs::new(material).low(low).high(high));
        }
        cx.world.set_key(cx.me, "targetname", "");
        cx.world.set_visible(cx.me, false);
        cx.world.set_solidity(cx.me, Solidity::None);
        cx.think_in(0.1);

        if let Some([amount, radius]) = prop::blast_of(cx) {
            cx.raise_effect(true, effects::Explosion::new(radius));
            blast(cx, low.midpoint(high), amount, radius, Damage::BLAST);
        }
    }
}

/// The health that some damage takes off a breakable.
fn scaled(damage: &Damage, factors: DamageFactors) -> f32 {
    let has = |bits: i32| damage.kind & bits != 0;
    let factors = [
        (has(Damage::BULLET), factors.bullet),
        (has(Damage::BULLET) && has(Damage::BUCKSHOT), 2.0),
        (has(Damage::CLUB), factors.club),
        (has(Damage::BLAST), factors.blast),
        (has(Damage::SLASH) && has(Damage::CRUSH), 10.0),
        (has(LINGERING), 0.0),
    ];
    let mut amount = damage.amount;
    for (applies, factor) in factors {
        if applies {
            amount *= factor;
        }
    }
    amount
}
