//! `logic_branch`, a switch that can be tested, and the listener that watches several.

use dotbsp_plugin::component::{Component, Context, EntityId, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Branch, Listener);

/// The engine's own name for the notice that a branch sends.
const NOTICE: &str = "_OnLogicBranchChanged";

/// It keeps its value as the entity's shared value, so that listeners can read it.
#[derive(Serialize, Deserialize)]
struct Branch;

impl Component for Branch {
    const NAME: &str = "logic_branch";
    const KEYS: &[&str] = &["InitialValue"];
    const OUTPUTS: &[&str] = &["OnTrue", "OnFalse"];
    const INPUTS: &[Input<Self>] = &[
        Input::bool("SetValue", |_, cx, value| set(cx, value)),
        Input::void("Toggle", |_, cx| set(cx, !is_true(cx, cx.me))),
        Input::void("Test", |_, cx| set_and_test(cx, is_true(cx, cx.me))),
        Input::bool("SetValueTest", |_, cx, value| set_and_test(cx, value)),
        Input::void("ToggleTest", |_, cx| set_and_test(cx, !is_true(cx, cx.me))),
    ];

    fn spawn(cx: &mut Context) -> Self {
        set(cx, cx.int("InitialValue") != 0);
        Self
    }

    fn key_changed(&mut self, cx: &mut Context, key: &str) {
        if key.eq_ignore_ascii_case("InitialValue") {
            set(cx, cx.int(key) != 0);
        }
    }
}

/// A killed branch counts as false.
fn is_true(cx: &Context, branch: EntityId) -> bool {
    cx.world.is_alive(branch) && cx.world.shared_value(branch) == Some(&Value::Bool(true))
}

fn set(cx: &mut Context, value: bool) {
    cx.world.set_shared_value(cx.me, Value::Bool(value));
}

fn set_and_test(cx: &mut Context, value: bool) {
    set(cx, value);
    cx.fire(if value { "OnTrue" } else { "OnFalse" });
}

#[derive(Default, Serialize, Deserialize)]
struct Listener {
    branches: Vec<EntityId>,
    last: Option<Verdict>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Verdict {
    AllTrue,
    AllFalse,
    Mixed,
}

impl Component for Listener {
    const NAME: &str = "logic_branch_listener";
    const KEYS: &[&str] = &["Branch0*", "Branch1*"];
    const OUTPUTS: &[&str] = &["OnAllTrue", "OnAllFalse", "OnMixed"];
    const INPUTS: &[Input<Self>] = &[
        Input::void(NOTICE, Self::judge),
        Input::void("Test", |listener, cx| {
            listener.last = None;
            listener.judge(cx);
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self::default()
    }

    fn activate(&mut self, cx: &mut Context) {
        self.branches = cx.numbered("Branch", 16).concat();
        self.branches
            .retain(|&branch| matches!(cx.world.shared_value(branch), Some(Value::Bool(_))));
        for &branch in &self.branches {
            cx.world.watch(cx.me, branch, NOTICE);
        }
    }
}

impl Listener {
    /// Reads the branches as they are now, and fires if the verdict is a new one.
    fn judge(&mut self, cx: &mut Context) {
        let true_count = self
            .branches
            .iter()
            .filter(|&&branch| is_true(cx, branch))
            .count();
        let verdict = if self.branches.is_empty() {
            Verdict::Mixed
        } else if true_count == 0 {
            Verdict::AllFalse
        } else if true_count == self.branches.len() {
            Verdict::AllTrue
        } else {
            Verdict::Mixed
        };
        if self.last == Some(verdict) {
            return;
        }
        self.last = Some(verdict);
        cx.fire(match verdict {
            Verdict::AllTrue => "OnAllTrue",
            Verdict::AllFalse => "OnAllFalse",
            Verdict::Mixed => "OnMixed",
        });
    }
}
