//! `point_servercommand` and `point_clientcommand`. A map's text never reaches a
//! console: chat and allowed variables become events, and the rest is reported.

use dotbsp_plugin::component::{Component, Context, Event, Input};
use dotbsp_plugin::kinds::{effects, events};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Console<false>, Console<true>);

const NOT_ALLOWED: &str = "only chat, overlays and the game's allowed cvars are carried out";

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
        meaning(split(sending.param).0, sending.allowed_cvars)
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
        if let Some(meaning) = meaning(first, cx.world.allowed_cvars()) {
            let is_for_one = FOR_CLIENT || matches!(meaning, Meaning::Private(_));
            let player = if is_for_one { cx.player() } else { None };
            match meaning {
                _ if FOR_CLIENT && player.is_none() => {}
                Meaning::Public(event) | Meaning::Private(event) => {
                    cx.event(Event { player, ..event })
                }
                Meaning::Overlay(material) => {
                    let is_shown = !["", "0", "off"].contains(&material);
                    let mut overlay = effects::Overlay::new(material.into());
                    overlay.player = player;
                    cx.raise_effect(is_shown, overlay);
                }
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

enum Meaning<'a> {
    Public(Event),
    /// For the activator, if that is a player.
    Private(Event),
    Overlay(&'a str),
}

/// `None` if the command is not allowed.
fn meaning<'a>(command: &'a str, allowed_cvars: &[String]) -> Option<Meaning<'a>> {
    let (word, argument) = command.split_once([' ', '\t']).unwrap_or((command, ""));
    let word = word.to_ascii_lowercase();
    let argument = argument.trim();
    let mut known = crate::table::rows::<3>(include_str!("../../../rules/commands.tsv"));
    if let Some([_, means, skip]) = known.find(|[name, ..]| *name == word) {
        let skipped = skip.parse().ok()?;
        let text = argument.splitn(skipped + 1, ' ').nth(skipped)?;
        let chat = Event::of(None, events::Chat::new(text.into()));
        return match means {
            "overlay" => Some(Meaning::Overlay(text)),
            _ if text.is_empty() => None,
            "private" => Some(Meaning::Private(chat)),
            _ => Some(Meaning::Public(chat)),
        };
    }
    // One plain word, so that a game can hand it on without quoting.
    let is_plain = argument
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c));
    if argument.is_empty() || !is_plain || !allowed_cvars.contains(&word) {
        return None;
    }
    let command = events::Command::new(word, argument.into());
    Some(Meaning::Public(Event::of(None, command)))
}
