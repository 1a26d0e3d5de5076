//! `lua_run`. No Lua is ever run: what regen recognised is checked again here,
//! and replayed as an input or as a `script.<operation>` event.

use dotbsp_plugin::component::{Component, Context, Event, Input, Operation};
use dotbsp_plugin::kinds::events;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Script);

const NEVER_RUN: &str = "Lua is never run, and this snippet matches no template";
/// The engine's own speed limit.
const FASTEST: f32 = 3500.0;

#[derive(Serialize, Deserialize)]
struct Script;

impl Component for Script {
    const NAME: &str = "lua_run";
    const KEYS: &[&str] = &["Code", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("RunCode", Self::think)
            .unless(|sending| (!sending.has_operation).then_some(NEVER_RUN)),
        Input::text("RunPassedCode", |_, cx, code| replay(cx, code))
            .unless(|sending| (!sending.has_operation).then_some(NEVER_RUN)),
    ];

    fn spawn(cx: &mut Context) -> Self {
        const RUNS_ON_SPAWN: i32 = 1;
        if cx.flag(RUNS_ON_SPAWN) {
            cx.think_in(0.0);
        }
        Self
    }

    fn think(&mut self, cx: &mut Context) {
        let code = cx.text("Code").to_owned();
        replay(cx, &code);
    }
}

fn replay(cx: &mut Context, code: &str) {
    let Some(operation) = cx.world.operation(cx.me, code) else {
        return cx.world.refuse(&format!("script {code}"), NEVER_RUN);
    };
    if let Some((input, param)) = operation.as_input() {
        if let Some(player) = cx.player() {
            cx.world
                .send_with(player, input, param.as_str().into(), 0.0, cx.roles);
        }
        return;
    }
    let Some(event) = whitelisted(&operation) else {
        return cx.world.refuse(
            &format!("script {code}"),
            "its operation is not on the whitelist",
        );
    };
    if !operation.activator_only {
        cx.event(event);
    } else if let Some(player) = cx.player() {
        cx.event(Event {
            player: Some(player),
            ..event
        });
    }
}

/// The event for everyone that replays an operation. `None` if the operation is unknown, or has a
/// number that it should not.
fn whitelisted(operation: &Operation) -> Option<Event> {
    match (operation.name.as_str(), operation.numbers.as_slice()) {
        ("kill_players", []) => Some(Event::of(None, events::KillPlayers::new())),
        ("cleanup_map", []) => Some(Event::of(None, events::CleanupMap::new())),
        ("set_player_speed", numbers) => {
            let mut speeds = events::SetPlayerSpeed::new();
            for (name, speed) in numbers {
                if !(0.0..=FASTEST).contains(speed) {
                    return None;
                }
                match name.as_str() {
                    "run" => speeds.run = Some(*speed),
                    "walk" => speeds.walk = Some(*speed),
                    _ => return None,
                }
            }
            Some(Event::of(None, speeds))
        }
        _ => None,
    }
}
