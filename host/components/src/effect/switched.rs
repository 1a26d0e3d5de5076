//! The effects that are only on or off, and do nothing to the world.

use super::{describe, flip, is_unnamed_or_flagged};
use dotbsp_plugin::component::{Component, Context, Input, Stream, Value};
use serde::{Deserialize, Serialize};

/// A component whose name is also the kind of its effect.
macro_rules! switched {
    ($type:ident $name:literal, starts_on: $starts_on:expr, keys: $keys:expr, inputs: $inputs:expr) => {
        dotbsp_plugin::register!($type);

        #[derive(Serialize, Deserialize)]
        struct $type;

        impl Component for $type {
            const NAME: &str = $name;
            const KEYS: &[&str] = &$keys;
            const INPUTS: &[Input<Self>] = &$inputs;

            fn spawn(cx: &mut Context) -> Self {
                let starts_on: fn(&Context) -> bool = $starts_on;
                let is_on = starts_on(cx);
                cx.set_enabled(false);
                switch::<Self>(cx, is_on);
                Self
            }

            fn removed(&mut self, cx: &mut Context) {
                switch::<Self>(cx, false);
            }
        }
    };
}

switched!(Sprite "sprite",
    starts_on: is_unnamed_or_flagged,
    keys: ["model", "scale", "framerate", "rendermode", "GlowProxySize", "HDRColorScale", "spawnflags"],
    inputs: [on("ShowSprite"), off("HideSprite"), toggle("ToggleSprite"), toggle("Use"), Input::any("SetScale", |_, cx, value| set::<Self>(cx, "scale", value))]);

switched!(Trail "trail",
    starts_on: |_| true,
    keys: ["spritename", "lifetime", "startwidth", "endwidth", "scale", "rendermode"],
    inputs: [on("ShowSprite"), off("HideSprite"), toggle("ToggleSprite"), Input::any("SetScale", |_, cx, value| set::<Self>(cx, "scale", value))]);

switched!(Glow "glow",
    starts_on: |_| true,
    keys: ["VerticalGlowSize", "HorizontalGlowSize", "MinDist", "MaxDist", "OuterMaxDist", "GlowProxySize", "HDRColorScale"],
    inputs: []);

switched!(Spotlight "spotlight",
    starts_on: |cx| cx.flag(1),
    keys: ["SpotlightLength", "SpotlightWidth", "HDRColorScale", "spawnflags"],
    inputs: [on("LightOn"), off("LightOff")]);

switched!(Sparks "sparks",
starts_on: |cx| cx.flag(64),
keys: ["MaxDelay", "Magnitude", "TrailLength", "spawnflags"],
inputs: [on("StartSpark"), off("StopSpark"), toggle("ToggleSpark"), Input::void("SparkOnce", |_, cx| {
    switch::<Self>(cx, false);
    tell::<Self>(cx, "spark", true);
})]);

switched!(Steam "steam",
    starts_on: |cx| cx.int("InitialState") != 0,
    keys: ["InitialState", "type", "SpreadSpeed", "Speed", "StartSize", "EndSize", "Rate", "JetLength", "rollspeed"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"), toggle("Use"),
        Input::any("JetLength", |_, cx, value| set::<Self>(cx, "JetLength", value)),
        Input::any("Rate", |_, cx, value| set::<Self>(cx, "Rate", value)),
        Input::any("Speed", |_, cx, value| set::<Self>(cx, "Speed", value))]);

switched!(Smoke "smoke",
    starts_on: |cx| cx.int("InitialState") != 0,
    keys: ["InitialState", "BaseSpread", "SpreadSpeed", "Speed", "StartSize", "EndSize", "Rate", "JetLength", "WindAngle", "WindSpeed", "SmokeMaterial", "twist", "roll"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"),
        Input::any("JetLength", |_, cx, value| set::<Self>(cx, "JetLength", value)),
        Input::any("Rate", |_, cx, value| set::<Self>(cx, "Rate", value)),
        Input::any("Speed", |_, cx, value| set::<Self>(cx, "Speed", value))]);

switched!(Particles "particles",
    starts_on: |cx| cx.int("start_active") != 0,
    keys: ["effect_name", "start_active"],
    inputs: [on("Start"), off("Stop")]);

switched!(Tesla "tesla",
    starts_on: |_| false,
    keys: ["m_SoundName", "m_Color", "m_flRadius", "texture", "beamcount_min", "beamcount_max", "thick_min", "thick_max", "lifetime_min", "lifetime_max", "interval_min", "interval_max"],
    inputs: [on("TurnOn"), off("TurnOff"), Input::void("DoSpark", |_, cx| tell::<Self>(cx, "tesla_spark", true))]);

switched!(DynamicLight "dynamic_light",
    starts_on: |_| true,
    keys: ["_light", "brightness", "distance", "_cone", "_inner_cone", "spotlight_radius", "style"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"),
        Input::any("Brightness", |_, cx, value| set::<Self>(cx, "brightness", value)),
        Input::any("Distance", |_, cx, value| set::<Self>(cx, "distance", value))]);

switched!(Projector "projected_light",
    starts_on: |cx| cx.flag(1),
    keys: ["lightfov", "lightcolor", "nearz", "farz", "spawnflags"],
    inputs: [on("TurnOn"), off("TurnOff"), Input::any("FOV", |_, cx, value| set::<Self>(cx, "lightfov", value))]);

switched!(Fog "fog",
    starts_on: |cx| cx.int("fogenable") != 0,
    keys: ["fogenable", "fogcolor", "fogstart", "fogend", "fogmaxdensity"],
    inputs: [on("TurnOn"), off("TurnOff"),
        Input::any("SetColor", |_, cx, value| set::<Self>(cx, "fogcolor", value)),
        Input::any("SetStartDist", |_, cx, value| set::<Self>(cx, "fogstart", value)),
        Input::any("SetEndDist", |_, cx, value| set::<Self>(cx, "fogend", value))]);

switched!(Tonemap "tonemap",
    starts_on: |_| true,
    keys: ["bloom", "least_exposure", "most_exposure", "rate"],
    inputs: [
        Input::any("SetBloomScale", |_, cx, value| set::<Self>(cx, "bloom", value)),
        Input::any("SetAutoExposureMin", |_, cx, value| set::<Self>(cx, "least_exposure", value)),
        Input::any("SetAutoExposureMax", |_, cx, value| set::<Self>(cx, "most_exposure", value)),
        Input::any("SetTonemapRate", |_, cx, value| set::<Self>(cx, "rate", value))]);

switched!(Correction "colour_correction",
    starts_on: |cx| cx.int("StartDisabled") == 0,
    keys: ["StartDisabled", "filename", "maxweight", "fadeInDuration", "fadeOutDuration"],
    inputs: [on("Enable"), off("Disable")]);

switched!(Viewpoint "viewpoint",
starts_on: |cx| !cx.flag(1),
keys: ["FOV", "spawnflags"],
inputs: [on("SetOn"), off("SetOff"), Input::any("ChangeFOV", |_, cx, value| set::<Self>(cx, "FOV", value)), Input::void("SetOnAndTurnOthersOff", |_, cx| {
    for other in cx.world.of_class(cx.world.class(cx.me).unwrap_or_default()) {
        cx.world.send_untraced(other, if other == cx.me { "SetOn" } else { "SetOff" }, cx.roles);
    }
})]);

switched!(Monitor "monitor",
    starts_on: |cx| cx.int("StartDisabled") == 0,
    keys: ["target", "StartDisabled"],
    inputs: [on("Enable"), off("Disable"), toggle("Toggle"), Input::any("SetCamera", |_, cx, value| set::<Self>(cx, "target", value))]);

const fn on<C: Component>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, true))
}

const fn off<C: Component>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, false))
}

const fn toggle<C: Component>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, !cx.is_enabled()))
}

fn switch<C: Component>(cx: &mut Context, on: bool) {
    if flip(cx, on) {
        tell::<C>(cx, C::NAME, on);
    }
}

/// One that is on is told again, with its new key.
fn set<C: Component>(cx: &mut Context, key: &str, value: &Value) {
    cx.world.set_key(cx.me, key, &value.to_string());
    if cx.is_enabled() {
        tell::<C>(cx, C::NAME, true);
    }
}

/// The seed lets every client draw the same sparks.
fn tell<C: Component>(cx: &mut Context, kind: &str, on: bool) {
    let seed = cx.random(Stream::Ambient, 0.0, 65536.0) as i32;
    describe(cx, kind, on, C::KEYS, [("seed", Value::Int(seed))]);
}
