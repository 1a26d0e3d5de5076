//! `logic_relay`: passes a trigger on, and can take it back.

use dotbsp_plugin::component::{Component, Context, Input};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Relay);

const REMOVE_ON_FIRE: i32 = 1;
const FAST_RETRIGGER: i32 = 2;

#[derive(Serialize, Deserialize)]
struct Relay {
    flags: i32,
    /// Until its last link has been delivered, triggers are lost.
    is_locked: bool,
}

impl Component for Relay {
    const NAME: &str = "logic_relay";
    const KEYS: &[&str] = &["spawnflags", "StartDisabled"];
    const OUTPUTS: &[&str] = &["OnTrigger", "OnSpawn"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Trigger", Self::trigger),
        Input::void("EnableRefire", |relay, _| relay.is_locked = false),
        Input::void("CancelPending", |relay, cx| {
            cx.world.cancel_pending(cx.me);
            relay.is_locked = false;
        }),
        Input::ENABLE,
        Input::DISABLE,
        Input::TOGGLE,
    ];

    fn spawn(cx: &mut Context) -> Self {
        if cx.world.longest_delay(cx.me, "OnSpawn").is_some() {
            cx.think_in(0.01);
        }
        Self {
            flags: cx.int("spawnflags"),
            is_locked: false,
        }
    }

    fn think(&mut self, cx: &mut Context) {
        cx.take_activator();
        cx.fire("OnSpawn");
        if self.flags & REMOVE_ON_FIRE != 0 {
            cx.world.kill(cx.me);
        }
    }

    fn key_changed(&mut self, cx: &mut Context, _: &str) {
        self.flags = cx.int("spawnflags");
    }
}

impl Relay {
    fn trigger(&mut self, cx: &mut Context) {
        if self.is_locked || !cx.is_enabled() {
            return;
        }
        cx.fire("OnTrigger");
        if self.flags & REMOVE_ON_FIRE != 0 {
            cx.world.kill(cx.me);
        } else if self.flags & FAST_RETRIGGER == 0 {
            self.is_locked = true;
            let longest = cx.world.longest_delay(cx.me, "OnTrigger").unwrap_or(0.0);
            cx.send_self("EnableRefire", longest.max(0.0) + 0.001);
        }
    }
}
