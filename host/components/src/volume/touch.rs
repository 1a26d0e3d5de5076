//! `trigger_multiple` and `trigger_once`.

use super::{Action, Gate, Volume, keys, outputs};
use dotbsp_plugin::component::{Context, EntityId};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Volume<Touch>);

#[derive(Serialize, Deserialize)]
struct Touch {
    /// One wait is shared by everyone.
    is_waiting: bool,
}

impl Action for Touch {
    const NAME: &str = "touch_volume";
    const KEYS: &[&str] = keys!["wait"];
    const OUTPUTS: &[&str] = outputs!["OnTrigger"];

    fn spawn(_: &mut Context) -> Self {
        Self { is_waiting: false }
    }

    fn act(&mut self, cx: &mut Context, _: EntityId) {
        if !self.is_waiting {
            self.is_waiting = true;
            cx.fire("OnTrigger");
            cx.think_in(wait(cx).unwrap_or(0.1));
            if wait(cx).is_none() {
                cx.world.keep_site(cx.me);
            }
        }
    }

    fn think(&mut self, cx: &mut Context, _: &Gate) {
        if wait(cx).is_some() {
            self.is_waiting = false;
        } else {
            cx.world.kill(cx.me);
        }
    }
}

/// The seconds until it can fire again; `None` if it fires only once.
fn wait(cx: &Context) -> Option<f32> {
    let seconds = cx.float_or("wait", 0.2);
    if seconds > 0.0 && !cx.class_starts_with("trigger_once") {
        Some(seconds)
    } else {
        None
    }
}
