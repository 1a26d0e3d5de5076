//! `point_servercommand` and `point_clientcommand`. A map's text never reaches a
//! console: chat and allowed variables become events, and the rest is reported.

use dotbsp_plugin::component::{Component, Context, Event, Input};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Console<false>, Console<true>);

const NOT_ALLOWED: &str = "only say and the game's allowed cvars are carried out";

/// `FOR_CLIENT` commands are for the activating player alone.
#[derive(Serialize, Deserialize)]
struct Console<const FOR_CLIENT: bool>;

impl<const FOR_CLIENT: bool> Component for Console<FOR_CLIENT> {
    const NAME: &str = if FOR_CLIENT {
        "point_clientcommand"
    } else {
        "point_servercommand"
    };
    const INPUTS: &[Input<Self>] = &[Input::text("Command", Self::command).unless(|sending| {
        event(split(sending.param).0, sending.allowed_cvars)
            .is_none()
            .then_some(NOT_ALLOWED)
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

impl<const FOR_CLIENT: bool> Console<FOR_CLIENT> {
    fn command(&mut self, cx: &mut Context, line: &str) {
        let (first, rest) = split(line);
        let player = cx.player().filter(|_| FOR_CLIENT);
        match event(first, cx.world.allowed_cvars()) {
            Some(_) if FOR_CLIENT && player.is_none() => {}
            Some(event) => cx.event(Event { player, ..event }),
            None if first.is_empty() => {}
            None => cx.world.refuse(&format!("command {first}"), NOT_ALLOWED),
        }
        if !rest.is_empty() {
            cx.world.refuse(
                &format!("command {rest}"),
                "what follows a ; is never carried out",
            );
        }
    }
}

/// The first command of a line, and all that follows it.
fn split(line: &str) -> (&str, &str) {
    let (first, rest) = line.split_once([';', '\n', '\r']).unwrap_or((line, ""));
    (first.trim(), rest.trim())
}

fn event(command: &str, allowed_cvars: &[String]) -> Option<Event> {
    let (word, argument) = command.split_once([' ', '\t'])?;
    let (word, argument) = (word.to_ascii_lowercase(), argument.trim());
    if word == "say" {
        return Some(Event::new("chat", None).with("text", argument));
    }
    // One plain word, so that a game can hand it on without quoting.
    let is_plain = argument
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c));
    (is_plain && allowed_cvars.contains(&word)).then(|| {
        Event::new("command", None)
            .with("cvar", word.as_str())
            .with("value", argument)
    })
}
