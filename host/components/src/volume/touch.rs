//! `trigger_multiple`, `trigger_once` and `trigger_soundscape`.

use super::{Action, Gate, Volume, keys, outputs};
use dotbsp_plugin::component::{Contact, Context, EntityId};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Volume<Touch>, Volume<Ambience>);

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
        if !std::mem::replace(&mut self.is_waiting, true) {
            cx.fire("OnTrigger");
            cx.think_in(wait(cx).unwrap_or(0.1));
        }
    }

    fn think(&mut self, cx: &mut Context, _: &Gate) {
        match wait(cx) {
            Some(_) => self.is_waiting = false,
            None => cx.world.kill(cx.me),
        }
    }
}

/// `None` if it fires only once.
fn wait(cx: &Context) -> Option<f32> {
    Some(cx.float_or("wait", 0.2))
        .filter(|&wait| wait > 0.0 && !cx.class_starts_with("trigger_once"))
}

#[derive(Serialize, Deserialize)]
struct Ambience;

impl Action for Ambience {
    const NAME: &str = "soundscape_volume";
    const KEYS: &[&str] = keys!["soundscape"];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn notice(&mut self, cx: &mut Context, _: &Gate, _: EntityId, contact: Contact) {
        if let (Contact::Began, Some(player), Some(source)) =
            (contact, cx.player(), cx.named_by(cx.me, "soundscape"))
        {
            crate::soundscape::enter(cx, player, source);
        }
    }
}
