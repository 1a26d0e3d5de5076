//! `math_counter`: a number with limits, and outputs for reaching them.

use dotbsp_plugin::component::{Component, Context, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Counter);

#[derive(Default, Serialize, Deserialize)]
struct Counter {
    value: f32,
    min: f32,
    max: f32,
    /// The last reported value was at this limit, so its output does not fire again yet.
    hit_min: bool,
    hit_max: bool,
}

impl Component for Counter {
    const NAME: &str = "math_counter";
    const KEYS: &[&str] = &["startvalue", "min", "max", "StartDisabled"];
    const OUTPUTS: &[&str] = &["OutValue", "OnHitMin", "OnHitMax", "OnGetValue"];
    const INPUTS: &[Input<Self>] = &[
        Input::float("Add", |counter, cx, by| {
            counter.change(cx, counter.value + by)
        }),
        Input::float("Subtract", |counter, cx, by| {
            counter.change(cx, counter.value - by)
        }),
        Input::float("Multiply", |counter, cx, by| {
            counter.change(cx, counter.value * by)
        }),
        Input::float("Divide", |counter, cx, by| {
            let divisor = if by == 0.0 { 1.0 } else { by };
            counter.change(cx, counter.value / divisor);
        }),
        Input::float("SetValue", Self::change),
        Input::float("SetValueNoFire", |counter, cx, value| {
            if cx.is_enabled() {
                counter.value = counter.clamped(value);
            }
        }),
        Input::float("SetHitMax", |counter, cx, max| {
            counter.max = max;
            counter.min = counter.min.min(max);
            counter.report(cx, counter.value);
        }),
        Input::float("SetHitMin", |counter, cx, min| {
            counter.min = min;
            counter.max = counter.max.max(min);
            counter.report(cx, counter.value);
        }),
        Input::void("GetValue", |counter, cx| {
            cx.fire_as("OnGetValue", Value::Float(counter.value), cx.roles)
        }),
        Input::ENABLE,
        Input::DISABLE,
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("value", Value::Float(self.value))]
    }

    fn spawn(cx: &mut Context) -> Self {
        // A map may give the limits the wrong way round.
        let a = cx.float("min");
        let b = cx.float("max");
        let counter = Self {
            min: a.min(b),
            max: a.max(b),
            ..Self::default()
        };
        // The engine reads the start as an integer.
        Self {
            value: counter.clamped(cx.int("startvalue") as f32),
            ..counter
        }
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        match key.to_ascii_lowercase().as_str() {
            "min" => self.min = cx.float(key),
            "max" => self.max = cx.float(key),
            "startvalue" => self.value = cx.int(key) as f32,
            _ => {}
        }
    }
}

impl Counter {
    fn has_limits(&self) -> bool {
        self.min != 0.0 || self.max != 0.0
    }

    fn clamped(&self, value: f32) -> f32 {
        if self.has_limits() {
            value.max(self.min).min(self.max)
        } else {
            value
        }
    }

    fn change(&mut self, cx: &mut Context, value: f32) {
        if cx.is_enabled() {
            self.report(cx, value);
        }
    }

    fn report(&mut self, cx: &mut Context, value: f32) {
        if self.has_limits() {
            if value >= self.max && !self.hit_max {
                cx.fire("OnHitMax");
            }
            if value <= self.min && !self.hit_min {
                cx.fire("OnHitMin");
            }
            self.hit_max = value >= self.max;
            self.hit_min = value <= self.min;
        }
        self.value = self.clamped(value);
        cx.fire_with("OutValue", Value::Float(self.value));
    }
}
