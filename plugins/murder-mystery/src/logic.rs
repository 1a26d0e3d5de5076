//! `ttt_logic_role`, `ttt_game_text` and `ttt_win`.

use crate::role::Role;
use crate::{Ending, MurderMystery};
use dotbsp_plugin::kinds::events;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(RoleTest, RoleText, Win);

#[derive(Serialize, Deserialize)]
struct RoleTest;

impl Component for RoleTest {
    const NAME: &str = "role_test";
    const KEYS: &[&str] = &["Role"];
    const OUTPUTS: &[&str] = &["OnPass", "OnFail"];
    const INPUTS: &[Input<Self>] = &[Input::void("TestActivator", |_, cx| {
        const ANY: i32 = 3;
        if let Some(player) = cx.player() {
            let role = Role::of(cx.world, player).unwrap_or(Role::Innocent);
            let wanted = cx.int("Role");
            let passes = wanted == ANY || wanted == role as i32;
            cx.fire(if passes { "OnPass" } else { "OnFail" });
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

#[derive(Serialize, Deserialize)]
struct RoleText;

impl Component for RoleText {
    const NAME: &str = "role_text";
    const KEYS: &[&str] = &["message", "color", "receive"];
    const INPUTS: &[Input<Self>] = &[Input::void("Display", |_, cx| {
        let [r, g, b, _] = cx.colour("color");
        for player in cx.world.players().to_vec() {
            if !receives_text(cx, player) {
                continue;
            }
            let text = events::Text::new(cx.text("message").into()).colour([r, g, b, 255]);
            cx.event(Event::of(Some(player), text));
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// Whether a player is among those whom the key `receive` selects.
fn receives_text(cx: &Context, player: EntityId) -> bool {
    const ACTIVATOR: i32 = 0;
    const DETECTIVES: i32 = 2;
    const TRAITORS: i32 = 3;
    const INNOCENTS: i32 = 4;
    let role = Role::of(cx.world, player);
    match cx.int("receive") {
        ACTIVATOR => cx.player() == Some(player),
        DETECTIVES => role == Some(Role::Detective),
        TRAITORS => role == Some(Role::Traitor),
        INNOCENTS => role != Some(Role::Traitor),
        _ => true,
    }
}

#[derive(Serialize, Deserialize)]
struct Win;

impl Component for Win {
    const NAME: &str = "win";
    const INPUTS: &[Input<Self>] = &[
        Input::void("TraitorWin", |_, cx| end(cx, Ending::Traitors)),
        Input::void("InnocentWin", |_, cx| end(cx, Ending::Innocents)),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

fn end(cx: &mut Context, ending: Ending) {
    cx.with_game(|game: &mut MurderMystery, world| game.end(world, ending, Reason::Objective));
}
