//! `logic_timer`: fires at a fixed or a random interval.

use dotbsp_plugin::component::{Component, Context, Input, Stream};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Timer);

const ALTERNATES: i32 = 1;
const SHORTEST: f32 = 0.01;

#[derive(Default, Serialize, Deserialize)]
struct Timer {
    interval: f32,
    is_random: bool,
    lower: f32,
    upper: f32,
    alternates: bool,
    is_high: bool,
}

impl Component for Timer {
    const NAME: &str = "logic_timer";
    const KEYS: &[&str] = &[
        "RefireTime",
        "UseRandomTime",
        "LowerRandomBound",
        "UpperRandomBound",
        "spawnflags",
        "StartDisabled",
    ];
    const OUTPUTS: &[&str] = &["OnTimer", "OnTimerHigh", "OnTimerLow"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |timer, cx| timer.switch(cx, true)),
        Input::void("Disable", |timer, cx| timer.switch(cx, false)),
        Input::void("Toggle", |timer, cx| timer.switch(cx, !cx.is_enabled())),
        Input::void("FireTimer", Self::think),
        Input::void("ResetTimer", |timer, cx| timer.restart(cx)),
        Input::float("AddToTimer", |_, cx, seconds| postpone(cx, seconds)),
        Input::float("SubtractFromTimer", |_, cx, seconds| postpone(cx, -seconds)),
        Input::float("RefireTime", |timer, cx, seconds| {
            let interval = seconds.max(SHORTEST);
            if interval != timer.interval {
                timer.interval = interval;
                timer.restart(cx);
            }
        }),
        Input::bool("UseRandomTime", |timer, _, is_random| {
            timer.is_random = is_random
        }),
        Input::float("LowerRandomBound", |timer, _, seconds| {
            timer.lower = seconds
        }),
        Input::float("UpperRandomBound", |timer, _, seconds| {
            timer.upper = seconds
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        let mut timer = Self::default();
        // `StartDisabled` comes last, and reading it starts the timer.
        for key in Self::KEYS {
            timer.key_changed(cx, key);
        }
        timer
    }

    fn think(&mut self, cx: &mut Context) {
        if !cx.is_enabled() {
            return;
        }
        cx.take_activator();
        if !self.alternates {
            cx.fire("OnTimer");
        } else if self.is_high {
            cx.fire("OnTimerHigh");
        } else {
            cx.fire("OnTimerLow");
        }
        self.is_high = self.alternates && !self.is_high;
        self.restart(cx);
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        match key.to_ascii_lowercase().as_str() {
            "refiretime" => self.interval = cx.float(key).max(SHORTEST),
            "userandomtime" => self.is_random = cx.int(key) != 0,
            "lowerrandombound" => self.lower = cx.float(key),
            "upperrandombound" => self.upper = cx.float(key),
            "startdisabled" if cx.world.time_to_think(cx.me).is_none() => self.restart(cx),
            "spawnflags" => self.alternates = cx.flag(ALTERNATES),
            _ => {}
        }
    }
}

impl Timer {
    fn switch(&self, cx: &mut Context, enabled: bool) {
        cx.set_enabled(enabled);
        self.restart(cx);
    }

    fn restart(&self, cx: &mut Context) {
        if !cx.is_enabled() {
            return cx.world.think_in(cx.me, None);
        }
        let interval = if self.is_random {
            cx.random(Stream::Logic, self.lower, self.upper)
        } else {
            self.interval
        };
        cx.think_in(interval);
    }
}

/// Delays the next firing, without changing the interval.
fn postpone(cx: &mut Context, seconds: f32) {
    if let Some(left) = cx.world.time_to_think(cx.me) {
        cx.think_in(left + seconds);
    }
}
