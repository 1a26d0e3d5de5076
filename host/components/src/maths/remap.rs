//! `math_remap` and `math_colorblend`: from one range of numbers to another, or to colours.

use dotbsp_plugin::component::{Component, Context, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Remap, ColourBlend);

const IGNORES_OUT_OF_RANGE: i32 = 1;
const CLAMPS_OUTPUT: i32 = 2;

#[derive(Serialize, Deserialize)]
struct Remap;

impl Component for Remap {
    const NAME: &str = "math_remap";
    const KEYS: &[&str] = &["in1", "in2", "out1", "out2", "spawnflags"];
    const OUTPUTS: &[&str] = &["OutValue"];
    const INPUTS: &[Input<Self>] = &[
        Input::float("InValue", |_, cx, value| {
            if cx.is_enabled()
                && let Some(share) = share(cx, value, ["in1", "in2"])
            {
                let from = cx.float("out1");
                let to = cx.float("out2");
                let share = if cx.flag(CLAMPS_OUTPUT) {
                    share.clamp(0.0, 1.0)
                } else {
                    share
                };
                cx.fire_with("OutValue", Value::Float(from + (to - from) * share));
            }
        }),
        Input::ENABLE,
        Input::DISABLE,
    ];

    /// It always starts enabled.
    fn spawn(cx: &mut Context) -> Self {
        cx.set_enabled(true);
        Self
    }
}

#[derive(Serialize, Deserialize)]
struct ColourBlend;

impl Component for ColourBlend {
    const NAME: &str = "math_colorblend";
    const KEYS: &[&str] = &["inmin", "inmax", "colormin", "colormax", "spawnflags"];
    const OUTPUTS: &[&str] = &["OutColor"];
    const INPUTS: &[Input<Self>] = &[Input::float("InValue", |_, cx, value| {
        if let Some(share) = share(cx, value, ["inmin", "inmax"]) {
            let [from, to] = ["colormin", "colormax"].map(|key| cx.colour(key).map(f32::from));
            let blended = std::array::from_fn(|channel| {
                (from[channel] + (to[channel] - from[channel]) * share.clamp(0.0, 1.0)) as u8
            });
            cx.fire_with("OutColor", Value::Colour(blended));
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// How far along the range of two keys a value lies; `None` if it is to be ignored.
/// An empty range counts as 0 to 1. A reversed one is sorted, which does not reverse the output.
fn share(cx: &Context, value: f32, keys: [&str; 2]) -> Option<f32> {
    let [a, b] = keys.map(|key| cx.float(key));
    let range = if a == b {
        0.0..=1.0
    } else {
        a.min(b)..=a.max(b)
    };
    if cx.flag(IGNORES_OUT_OF_RANGE) && !range.contains(&value) {
        return None;
    }
    Some((value - range.start()) / (range.end() - range.start()))
}
