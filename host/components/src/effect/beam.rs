//! `env_laser` and `env_beam`: a line that hurts the first thing on it.

use super::{describe, flip, is_unnamed_or_flagged};
use dotbsp_plugin::component::{Component, Context, Damage, Input, Value, Vec3};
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
    const KEYS: &[&str] = match IS_LASER {
        true => &[
            "LaserTarget",
            "width",
            "texture",
            "NoiseAmplitude",
            "TextureScroll",
            "damage",
            "dissolvetype",
            "spawnflags",
        ],
        false => &[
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
        ],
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
            describe(cx, "strike", true, Self::KEYS, [])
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
        self.is_harmful
            .then_some(("harmful", Value::Bool(true)))
            .into_iter()
            .collect()
    }

    fn activate(&mut self, cx: &mut Context) {
        self.switch(cx, is_unnamed_or_flagged(cx));
    }

    /// Once it has reported a touch, it is harmless until it is switched on anew.
    fn think(&mut self, cx: &mut Context) {
        let seconds =
            (cx.world.time() - std::mem::replace(&mut self.last_pulse, cx.world.time())) as f32;
        let ends = Self::ends(
            cx,
            |cx, count| if count > 1 { cx.pick(count) } else { Some(0) },
        );
        if let Some(victim) = ends.and_then(|[from, to]| cx.world.trace_line(from, to, &[])?.entity)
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
    /// A beam that comes and goes by its `life` is only for show.
    fn switch(&mut self, cx: &mut Context, on: bool) {
        if !flip(cx, on) {
            return;
        }
        let ends = Self::ends(cx, |_, _| Some(0))
            .into_iter()
            .flat_map(|[from, to]| [("from", Value::Vector(from)), ("to", Value::Vector(to))]);
        describe(cx, Self::NAME, on, Self::KEYS, ends);
        let is_felt = if IS_LASER {
            cx.float("damage") > 0.0
        } else {
            cx.float("life") == 0.0 && (cx.float("damage") > 0.0 || cx.int("TouchType") != 0)
        };
        (self.last_pulse, self.is_harmful) = (cx.world.time(), on && is_felt);
        cx.world
            .think_in(cx.me, (on && is_felt).then_some(INTERVAL));
    }

    /// `choose` picks among entities of one name.
    fn ends(
        cx: &mut Context,
        choose: fn(&mut Context, usize) -> Option<usize>,
    ) -> Option<[Vec3; 2]> {
        let own = cx.pose().origin;
        let mut end = |key| {
            let named = cx.world.find(cx.text(key));
            let chosen = *named.get(choose(cx, named.len())?)?;
            Some(cx.world.pose(chosen)?.origin)
        };
        Some(if IS_LASER {
            [own, end("LaserTarget")?]
        } else {
            [end("LightningStart").unwrap_or(own), end("LightningEnd")?]
        })
    }
}

/// Type 2 is for characters alone, and type 4 takes things too.
fn is_touch(cx: &mut Context) -> bool {
    let is_wanted = matches!(
        (cx.int("TouchType"), cx.player()),
        (1 | 3, Some(_)) | (4, _)
    );
    is_wanted
        && cx
            .named_by(cx.me, "filtername")
            .is_none_or(|filter| cx.world.passes(filter, cx.roles.activator, None) != Some(false))
}
