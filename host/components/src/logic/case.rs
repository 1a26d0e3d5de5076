//! `logic_case`: picks one of sixteen outputs, by value or at random.

use dotbsp_plugin::component::{Component, Context, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Case);

const CASES: std::ops::RangeInclusive<u8> = 1..=16;

#[derive(Default, Serialize, Deserialize)]
struct Case {
    /// What is left of the shuffled deal.
    deck: Vec<u8>,
    last_dealt: Option<u8>,
}

impl Component for Case {
    const NAME: &str = "logic_case";
    const KEYS: &[&str] = &["Case0*", "Case1*"];
    const OUTPUTS: &[&str] = &["OnCase0*", "OnCase1*", "OnDefault"];
    const INPUTS: &[Input<Self>] = &[
        Input::any("InValue", |_, cx, value| compare(cx, value)),
        Input::void("PickRandom", |_, cx| {
            let linked = linked(cx);
            if let Some(at) = cx.pick(linked.len()) {
                cx.fire(&output(linked[at]));
            }
        }),
        Input::void("PickRandomShuffle", Self::deal),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }
}

impl Case {
    /// A new deal never opens with the last pick of the old one.
    fn deal(&mut self, cx: &mut Context) {
        let is_new_deal = self.deck.is_empty();
        if is_new_deal {
            self.deck = linked(cx);
        }
        let is_barred =
            |case: u8| is_new_deal && self.deck.len() > 1 && Some(case) == self.last_dealt;
        let choices: Vec<u8> = self
            .deck
            .iter()
            .copied()
            .filter(|&case| !is_barred(case))
            .collect();
        if let Some(case) = cx.pick(choices.len()).map(|at| choices[at]) {
            self.deck.retain(|&other| other != case);
            self.last_dealt = Some(case);
            cx.fire(&output(case));
        }
    }
}

/// Cases are compared as text, so the float 1 matches `1` and not `1.0`.
fn compare(cx: &mut Context, value: &Value) {
    let text = match value {
        Value::Entity(entity) => cx.world.name(*entity).to_owned(),
        other => other.to_string(),
    };
    let matches = |case: &u8| {
        !text.is_empty()
            && cx
                .text(&format!("Case{case:02}"))
                .eq_ignore_ascii_case(&text)
    };
    match CASES.into_iter().find(matches) {
        Some(case) => cx.fire(&output(case)),
        None => cx.fire_with("OnDefault", value.clone()),
    }
}

/// A random pick is among the outputs that have links, whatever the keys say.
fn linked(cx: &Context) -> Vec<u8> {
    CASES
        .filter(|&case| cx.world.longest_delay(cx.me, &output(case)).is_some())
        .collect()
}

fn output(case: u8) -> String {
    format!("OnCase{case:02}")
}
