//! `logic_compare` and `logic_multicompare`.

use dotbsp_plugin::component::{Component, Context, Input, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

dotbsp_plugin::register!(Compare, MultiCompare);

#[derive(Serialize, Deserialize)]
struct Compare {
    value: f32,
    against: f32,
}

impl Component for Compare {
    const NAME: &str = "logic_compare";
    const KEYS: &[&str] = &["InitialValue", "CompareValue"];
    const OUTPUTS: &[&str] = &["OnEqualTo", "OnNotEqualTo", "OnGreaterThan", "OnLessThan"];
    const INPUTS: &[Input<Self>] = &[
        Input::float("SetValue", |compare, _, value| compare.value = value),
        Input::float("SetCompareValue", |compare, _, value| {
            compare.against = value
        }),
        Input::void("Compare", Self::compare),
        Input::float("SetValueCompare", |compare, cx, value| {
            compare.value = value;
            compare.compare(cx);
        }),
    ];

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("value", Value::Float(self.value))]
    }

    fn spawn(cx: &mut Context) -> Self {
        Self {
            value: cx.float("InitialValue"),
            against: cx.float("CompareValue"),
        }
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("InitialValue") {
            self.value = cx.float(key);
        } else if key.eq_ignore_ascii_case("CompareValue") {
            self.against = cx.float(key);
        }
    }
}

impl Compare {
    fn compare(&mut self, cx: &mut Context) {
        let value = Value::Float(self.value);
        if self.value == self.against {
            return cx.fire_with("OnEqualTo", value);
        }
        cx.fire_with("OnNotEqualTo", value.clone());
        if self.value > self.against {
            cx.fire_with("OnGreaterThan", value);
        } else {
            cx.fire_with("OnLessThan", value);
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct MultiCompare {
    /// The last value from each link. They are never cleared.
    values: BTreeMap<u32, i32>,
    is_waiting: bool,
}

impl Component for MultiCompare {
    const NAME: &str = "logic_multicompare";
    const KEYS: &[&str] = &["IntegerValue", "ShouldComparetoValue"];
    const OUTPUTS: &[&str] = &["OnEqual", "OnNotEqual"];
    const INPUTS: &[Input<Self>] = &[
        Input::int("InputValue", |multi, cx, value| {
            multi.values.insert(cx.link, value);
            if !multi.is_waiting {
                multi.is_waiting = true;
                cx.send_self("CompareValues", 0.0);
            }
        }),
        Input::void("CompareValues", |multi, cx| {
            multi.is_waiting = false;
            let wanted = if cx.int("ShouldComparetoValue") != 0 {
                Some(cx.int("IntegerValue"))
            } else {
                multi.values.values().next().copied()
            };
            let agree = multi.values.values().all(|&value| Some(value) == wanted);
            cx.fire(if agree { "OnEqual" } else { "OnNotEqual" });
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }
}
