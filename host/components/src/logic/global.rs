//! `env_global`: a named switch and counter that outlive the round.

use dotbsp_plugin::component::{Component, Context, Global, GlobalState, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(EnvGlobal);

const SETS_INITIAL_STATE: i32 = 1;

#[derive(Serialize, Deserialize)]
struct EnvGlobal;

impl Component for EnvGlobal {
    const NAME: &str = "env_global";
    const KEYS: &[&str] = &["globalstate", "initialstate", "counter", "spawnflags"];
    /// Later games call it `OutCounter`, as `Counter` is also the key.
    const OUTPUTS: &[&str] = &["Counter", "OutCounter"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("TurnOn", |_, cx| {
            change(cx, |global| global.state = GlobalState::On)
        }),
        Input::void("TurnOff", |_, cx| {
            change(cx, |global| global.state = GlobalState::Off)
        }),
        Input::void("Remove", |_, cx| {
            change(cx, |global| global.state = GlobalState::Dead)
        }),
        Input::void("Toggle", |_, cx| {
            let state = match current(cx).map_or(GlobalState::Off, |global| global.state) {
                GlobalState::Off => GlobalState::On,
                GlobalState::On => GlobalState::Off,
                GlobalState::Dead => GlobalState::Dead,
            };
            change(cx, |global| global.state = state);
        }),
        Input::int("SetCounter", |_, cx, value| {
            change(cx, |global| global.counter = value)
        }),
        Input::int("AddToCounter", |_, cx, value| {
            change(cx, |global| {
                global.counter = global.counter.wrapping_add(value)
            })
        }),
        Input::void("GetCounter", |_, cx| {
            // Reading a global creates it too.
            change(cx, |_| {});
            let counter = current(cx).map_or(0, |global| global.counter);
            for output in Self::OUTPUTS {
                cx.fire_with(output, Value::Int(counter));
            }
        }),
    ];

    fn spawn(cx: &mut Context) -> Self {
        if cx.text("globalstate").is_empty() {
            cx.world.kill(cx.me);
        } else if cx.flag(SETS_INITIAL_STATE) {
            let initial = match cx.int("initialstate") {
                0 => GlobalState::Off,
                1 => GlobalState::On,
                _ => GlobalState::Dead,
            };
            let is_new = current(cx).is_none();
            let counter = cx.int("counter");
            change(cx, |global| {
                if is_new {
                    global.state = initial;
                }
                if counter != 0 {
                    global.counter = counter;
                }
            });
        }
        Self
    }
}

fn current(cx: &Context) -> Option<Global> {
    cx.world.global(cx.text("globalstate"))
}

/// A global that does not exist yet is created on.
fn change(cx: &mut Context, edit: impl FnOnce(&mut Global)) {
    let mut global = current(cx).unwrap_or(Global {
        state: GlobalState::On,
        counter: 0,
    });
    edit(&mut global);
    let name = cx.text("globalstate").to_owned();
    cx.world.set_global(&name, global);
}
