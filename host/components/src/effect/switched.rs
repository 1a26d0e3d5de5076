//! The effects that are only on or off, and do nothing to the world.

use super::{is_unnamed_or_flagged, raise_with_keys, set_switch};
use dotbsp_plugin::component::{Component, Context, Input, Stream, Value};
use dotbsp_plugin::kinds::{Data, effects};
use serde::{Deserialize, Serialize};

/// A component that does nothing but raise one kind of effect.
trait Switched: Component {
    fn raise(cx: &mut Context, on: bool);
}

/// Declares the component for the effect of the same type name. Its name is that effect's kind.
macro_rules! switched {
    ($type:ident, starts_on: $starts_on:expr, keys: $keys:expr, inputs: $inputs:expr) => {
        dotbsp_plugin::register!($type);

        #[derive(Serialize, Deserialize)]
        struct $type;

        impl Switched for $type {
            fn raise(cx: &mut Context, on: bool) {
                let effect = effects::$type::new().seed(seed(cx));
                raise_with_keys(cx, on, Self::KEYS, effect);
            }
        }

        impl Component for $type {
            const NAME: &str = effects::$type::KIND.name;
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

/// An input that writes its value to a key.
macro_rules! sets_key {
    ($input:literal, $key:literal) => {
        Input::any($input, |_, cx, value| set_key::<Self>(cx, $key, value))
    };
}

switched!(Sprite,
    starts_on: is_unnamed_or_flagged,
    keys: ["model", "scale", "framerate", "rendermode", "GlowProxySize", "HDRColorScale", "spawnflags"],
    inputs: [on("ShowSprite"), off("HideSprite"), toggle("ToggleSprite"), toggle("Use"), sets_key!("SetScale", "scale")]);

switched!(Trail,
    starts_on: |_| true,
    keys: ["spritename", "lifetime", "startwidth", "endwidth", "scale", "rendermode"],
    inputs: [on("ShowSprite"), off("HideSprite"), toggle("ToggleSprite"), sets_key!("SetScale", "scale")]);

switched!(Glow,
    starts_on: |_| true,
    keys: ["VerticalGlowSize", "HorizontalGlowSize", "MinDist", "MaxDist", "OuterMaxDist", "GlowProxySize", "HDRColorScale"],
    inputs: []);

switched!(Spotlight,
    starts_on: |cx| cx.flag(1),
    keys: ["SpotlightLength", "SpotlightWidth", "HDRColorScale", "spawnflags"],
    inputs: [on("LightOn"), off("LightOff")]);

switched!(Sparks,
    starts_on: |cx| cx.flag(64),
    keys: ["MaxDelay", "Magnitude", "TrailLength", "spawnflags"],
    inputs: [on("StartSpark"), off("StopSpark"), toggle("ToggleSpark"), Input::void("SparkOnce", spark_once)]);

switched!(Steam,
    starts_on: |cx| cx.int("InitialState") != 0,
    keys: ["InitialState", "type", "SpreadSpeed", "Speed", "StartSize", "EndSize", "Rate", "JetLength", "rollspeed"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"), toggle("Use"),
        sets_key!("JetLength", "JetLength"),
        sets_key!("Rate", "Rate"),
        sets_key!("Speed", "Speed")]);

switched!(Smoke,
    starts_on: |cx| cx.int("InitialState") != 0,
    keys: ["InitialState", "BaseSpread", "SpreadSpeed", "Speed", "StartSize", "EndSize", "Rate", "JetLength", "WindAngle", "WindSpeed", "SmokeMaterial", "twist", "roll"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"),
        sets_key!("JetLength", "JetLength"),
        sets_key!("Rate", "Rate"),
        sets_key!("Speed", "Speed")]);

switched!(Particles,
    starts_on: |cx| cx.int("start_active") != 0,
    keys: ["effect_name", "start_active"],
    inputs: [on("Start"), off("Stop")]);

switched!(Tesla,
    starts_on: |_| false,
    keys: ["m_SoundName", "m_Color", "m_flRadius", "texture", "beamcount_min", "beamcount_max", "thick_min", "thick_max", "lifetime_min", "lifetime_max", "interval_min", "interval_max"],
    inputs: [on("TurnOn"), off("TurnOff"), Input::void("DoSpark", arc_once)]);

switched!(DynamicLight,
    starts_on: |_| true,
    keys: ["_light", "brightness", "distance", "_cone", "_inner_cone", "spotlight_radius", "style"],
    inputs: [on("TurnOn"), off("TurnOff"), toggle("Toggle"),
        sets_key!("Brightness", "brightness"),
        sets_key!("Distance", "distance")]);

switched!(ProjectedLight,
    starts_on: |cx| cx.flag(1),
    keys: ["lightfov", "lightcolor", "nearz", "farz", "spawnflags"],
    inputs: [on("TurnOn"), off("TurnOff"), sets_key!("FOV", "lightfov")]);

switched!(Fog,
    starts_on: |cx| cx.int("fogenable") != 0,
    keys: ["fogenable", "fogcolor", "fogstart", "fogend", "fogmaxdensity"],
    inputs: [on("TurnOn"), off("TurnOff"),
        sets_key!("SetColor", "fogcolor"),
        sets_key!("SetStartDist", "fogstart"),
        sets_key!("SetEndDist", "fogend")]);

switched!(Tonemap,
    starts_on: |_| true,
    keys: ["bloom", "least_exposure", "most_exposure", "rate"],
    inputs: [
        sets_key!("SetBloomScale", "bloom"),
        sets_key!("SetAutoExposureMin", "least_exposure"),
        sets_key!("SetAutoExposureMax", "most_exposure"),
        sets_key!("SetTonemapRate", "rate")]);

switched!(ColourCorrection,
    starts_on: |cx| cx.int("StartDisabled") == 0,
    keys: ["StartDisabled", "filename", "maxweight", "fadeInDuration", "fadeOutDuration"],
    inputs: [on("Enable"), off("Disable")]);

switched!(Viewpoint,
    starts_on: |cx| !cx.flag(1),
    keys: ["FOV", "spawnflags"],
    inputs: [on("SetOn"), off("SetOff"), sets_key!("ChangeFOV", "FOV"), Input::void("SetOnAndTurnOthersOff", turn_others_off)]);

switched!(Monitor,
    starts_on: |cx| cx.int("StartDisabled") == 0,
    keys: ["target", "StartDisabled"],
    inputs: [
        Input::void("Enable", |_, cx| show_monitor(cx, true)),
        Input::void("Disable", |_, cx| show_monitor(cx, false)),
        Input::void("Toggle", |_, cx| show_monitor(cx, !cx.is_enabled())),
        sets_key!("SetCamera", "target")]);

/// A monitor is a brush, which is seen only while it is on.
fn show_monitor(cx: &mut Context, on: bool) {
    cx.world.set_visible(cx.me, on);
    switch::<Monitor>(cx, on);
}

const fn on<C: Switched>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, true))
}

const fn off<C: Switched>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, false))
}

const fn toggle<C: Switched>(name: &'static str) -> Input<C> {
    Input::void(name, |_, cx| switch::<C>(cx, !cx.is_enabled()))
}

fn switch<C: Switched>(cx: &mut Context, on: bool) {
    if set_switch(cx, on) {
        C::raise(cx, on);
    }
}

/// If the effect is on, it is raised again, so that clients see the new value.
fn set_key<C: Switched>(cx: &mut Context, key: &str, value: &Value) {
    cx.world.set_key(cx.me, key, &value.to_string());
    if cx.is_enabled() {
        C::raise(cx, true);
    }
}

fn spark_once(_: &mut Sparks, cx: &mut Context) {
    switch::<Sparks>(cx, false);
    let spark = effects::Spark::new().seed(seed(cx));
    raise_with_keys(cx, true, Sparks::KEYS, spark);
}

fn arc_once(_: &mut Tesla, cx: &mut Context) {
    let spark = effects::TeslaSpark::new().seed(seed(cx));
    raise_with_keys(cx, true, Tesla::KEYS, spark);
}

fn turn_others_off(_: &mut Viewpoint, cx: &mut Context) {
    for other in cx.world.of_class(cx.world.class(cx.me).unwrap_or_default()) {
        let input = if other == cx.me { "SetOn" } else { "SetOff" };
        cx.world.send_untraced(other, input, cx.roles);
    }
}

/// A random number from which every client draws the same sparks.
fn seed(cx: &mut Context) -> i32 {
    cx.random(Stream::Ambient, 0.0, 65536.0) as i32
}
