//! `lua_run`. No Lua is ever run: what regen recognised is checked again here,
//! and replayed as a `script.<operation>` event.

use dotbsp_plugin::component::{Component, Context, Event, Input, Operation, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Script);

const NEVER_RUN: &str = "Lua is never run, and this snippet matches no template";
/// Each operation that may be replayed, with the numbers that it may carry.
const WHITELIST: &[(&str, &[&str])] = &[
    ("set_player_speed", &["walk", "run"]),
    ("kill_players", &[]),
    ("cleanup_map", &[]),
];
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
        Input::ignored("RunPassedCode", "Lua is never run"),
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
        let Some(operation) = cx.world.operation(cx.me, &code) else {
            return cx.world.refuse(&format!("script {code}"), NEVER_RUN);
        };
        if !is_whitelisted(&operation) {
            return cx.world.refuse(
                &format!("script {code}"),
                "its operation is not on the whitelist",
            );
        }
        let player = cx.player().filter(|_| operation.activator_only);
        if player.is_some() || !operation.activator_only {
            let event = Event::new(&format!("script.{}", operation.name), player);
            cx.event(
                operation
                    .numbers
                    .iter()
                    .fold(event, |event, (name, number)| {
                        event.with(name, Value::Float(*number))
                    }),
            );
        }
    }
}

fn is_whitelisted(operation: &Operation) -> bool {
    let allowed = WHITELIST.iter().find(|(name, _)| *name == operation.name);
    allowed.is_some_and(|(_, names)| {
        operation.numbers.iter().all(|(name, number)| {
            names.contains(&name.as_str()) && (0.0..=FASTEST).contains(number)
        })
    })
}
