//! `point_servercommand` and `point_clientcommand`. A map's text never reaches a
//! console: chat and allowed variables become events, and the rest is reported.

use dotbsp_plugin::component::{Component, Context, Event, Input};
use dotbsp_plugin::kinds::events;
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
        if let Some(event) = event(first, cx.world.allowed_cvars()) {
            if !FOR_CLIENT {
                cx.event(event);
            } else if let Some(player) = cx.player() {
                cx.event(Event {
                    player: Some(player),
                    ..event
                });
            }
        } else if !first.is_empty() {
            cx.world.refuse(&format!("command {first}"), NOT_ALLOWED);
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

/// The event for everyone that a command stands for; `None` if the command is not allowed.
fn event(command: &str, allowed_cvars: &[String]) -> Option<Event> {
    let (word, argument) = command.split_once([' ', '\t'])?;
    let word = word.to_ascii_lowercase();
    let argument = argument.trim();
    if word == "say" {
        return Some(Event::of(None, events::Chat::new(argument.into())));
    }
    // One plain word, so that a game can hand it on without quoting.
    let is_plain = argument
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c));
    if !is_plain || !allowed_cvars.contains(&word) {
        return None;
    }
    Some(Event::of(None, events::Command::new(word, argument.into())))
}
