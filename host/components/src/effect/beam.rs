//! `env_laser` and `env_beam`: a line that hurts the first thing on it.

use super::{is_unnamed_or_flagged, raise_with_keys, set_switch};
use dotbsp_plugin::component::{Component, Context, Damage, EntityId, Input, Value, Vec3};
use dotbsp_plugin::kinds::effects;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Beam<true>, Beam<false>);

const INTERVAL: f32 = 0.1;

#[derive(Serialize, Deserialize)]
struct Beam<const IS_LASER: bool> {
    last_pulse: f64,
    is_harmful: bool,
}

impl<const IS_LASER: bool> Component for Beam<IS_LASER> {
    const NAME: &str = if IS_LASER { "laser" } else { "beam" };
    const KEYS: &[&str] = if IS_LASER {
        &[
            "LaserTarget",
            "width",
            "texture",
            "NoiseAmplitude",
            "TextureScroll",
            "damage",
            "dissolvetype",
            "spawnflags",
        ]
    } else {
        &[
            "LightningStart",
            "LightningEnd",
            "BoltWidth",
            "texture",
            "NoiseAmplitude",
            "TextureScroll",
            "life",
            "StrikeTime",
            "Radius",
            "TouchType",
            "filtername",
            "damage",
            "dissolvetype",
            "spawnflags",
        ]
    };
    const OUTPUTS: &[&str] = if IS_LASER {
        &[]
    } else {
        &["OnTouchedByEntity"]
    };
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", |beam, cx| beam.switch(cx, true)),
        Input::void("TurnOff", |beam, cx| beam.switch(cx, false)),
        Input::void("Toggle", |beam, cx| beam.switch(cx, !cx.is_enabled())),
        Input::void("StrikeOnce", |_, cx| {
            raise_with_keys(cx, true, Self::KEYS, effects::Strike::new())
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(false);
        Self {
            last_pulse: 0.0,
            is_harmful: false,
        }
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        if self.is_harmful {
            vec![("harmful", Value::Bool(true))]
        } else {
            Vec::new()
        }
    }

    fn activate(&mut self, cx: &mut Context) {
        self.switch(cx, is_unnamed_or_flagged(cx));
    }

    /// Once it has reported a touch, it is harmless until it is switched on anew.
    fn think(&mut self, cx: &mut Context) {
        let now = cx.world.time();
        let seconds = (now - self.last_pulse) as f32;
        self.last_pulse = now;
        if let Some([from, to]) = Self::ends(cx, pick_any)
            && let Some(hit) = cx.world.trace_line(from, to, &[])
            && let Some(victim) = hit.entity
        {
            let kind = match cx.int("dissolvetype") {
                ..0 => Damage::ENERGY_BEAM,
                0 => Damage::DISSOLVE,
                _ => Damage::DISSOLVE | Damage::SHOCK,
            };
            if cx.float("damage") > 0.0 {
                cx.hurt(victim, cx.float("damage") * seconds, kind);
            }
            cx.roles.activator = Some(victim);
            if !IS_LASER && is_touch(cx) {
                return cx.fire("OnTouchedByEntity");
            }
        }
        cx.think_in(INTERVAL);
    }

    fn removed(&mut self, cx: &mut Context) {
        self.switch(cx, false);
    }
}

impl<const IS_LASER: bool> Beam<IS_LASER> {
    fn switch(&mut self, cx: &mut Context, on: bool) {
        if !set_switch(cx, on) {
            return;
        }
        let ends = Self::ends(cx, pick_first);
        if IS_LASER {
            let mut laser = effects::Laser::new();
            if let Some([from, to]) = ends {
                laser = laser.from(from).to(to);
            }
            raise_with_keys(cx, on, Self::KEYS, laser);
        } else {
            let mut beam = effects::Beam::new();
            if let Some([from, to]) = ends {
                beam = beam.from(from).to(to);
            }
            raise_with_keys(cx, on, Self::KEYS, beam);
        }
        self.last_pulse = cx.world.time();
        self.is_harmful = on && Self::acts_on_touch(cx);
        cx.world
            .think_in(cx.me, self.is_harmful.then_some(INTERVAL));
    }

    /// Whether it hurts or reports what crosses it. A beam that flashes by its `life` does neither.
    fn acts_on_touch(cx: &Context) -> bool {
        let hurts = cx.float("damage") > 0.0;
        if IS_LASER {
            hurts
        } else {
            cx.float("life") == 0.0 && (hurts || cx.int("TouchType") != 0)
        }
    }

    /// Its start and its end. `choose` picks one of the entities that share an end's name.
    fn ends(
        cx: &mut Context,
        choose: fn(&mut Context, &[EntityId]) -> Option<EntityId>,
    ) -> Option<[Vec3; 2]> {
        let own = cx.pose().origin;
        let mut end = |key| {
            let named = cx.world.find(cx.text(key));
            let chosen = choose(cx, &named)?;
            Some(cx.world.pose(chosen)?.origin)
        };
        if IS_LASER {
            Some([own, end("LaserTarget")?])
        } else {
            Some([end("LightningStart").unwrap_or(own), end("LightningEnd")?])
        }
    }
}

fn pick_first(_: &mut Context, named: &[EntityId]) -> Option<EntityId> {
    named.first().copied()
}

/// Draws a random number only if there is a choice.
fn pick_any(cx: &mut Context, named: &[EntityId]) -> Option<EntityId> {
    let place = if named.len() > 1 {
        cx.pick(named.len())?
    } else {
        0
    };
    named.get(place).copied()
}

/// Whether the activator's touch is one that the beam reports.
fn is_touch(cx: &mut Context) -> bool {
    const PLAYERS: i32 = 1;
    const PLAYERS_AND_CHARACTERS: i32 = 3;
    const ANYTHING: i32 = 4;
    let is_wanted = match cx.int("TouchType") {
        PLAYERS | PLAYERS_AND_CHARACTERS => cx.player().is_some(),
        ANYTHING => true,
        _ => false,
    };
    is_wanted
        && cx
            .named_by(cx.me, "filtername")
            .is_none_or(|filter| cx.world.passes(filter, cx.roles.activator, None) != Some(false))
}
