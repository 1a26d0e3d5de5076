//! Entities that speak to the game about its players: text, hints, score and equipment.

use dotbsp_plugin::component::{Component, Context, Event, Input, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Text, Hint, Score, Equip, Strip);

const TO_ALL_PLAYERS: i32 = 1;

#[derive(Serialize, Deserialize)]
struct Text;

impl Component for Text {
    const NAME: &str = "game_text";
    const KEYS: &[&str] = &[
        "message",
        "x",
        "y",
        "channel",
        "effect",
        "color",
        "color2",
        "fadein",
        "fadeout",
        "holdtime",
        "fxtime",
        "spawnflags",
    ];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Display", Self::display),
        Input::void("Use", Self::display),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

impl Text {
    fn display(&mut self, cx: &mut Context) {
        let floats = ["x", "y", "fadein", "fadeout", "holdtime", "fxtime"]
            .map(|key| (key, Value::Float(cx.float(key))));
        let ints = ["channel", "effect"].map(|key| (key, Value::Int(cx.int(key))));
        let colours = ["color", "color2"].map(|key| (key, Value::Colour(cx.colour(key))));
        if let Some(event) = to_audience(cx, "text") {
            let style = floats.into_iter().chain(ints).chain(colours);
            cx.event(style.fold(
                event.with("text", cx.text("message")),
                |event, (key, value)| event.with(key, value),
            ));
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Hint;

impl Component for Hint {
    const NAME: &str = "env_hudhint";
    const KEYS: &[&str] = &["message", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("ShowHudHint", |_, cx| hint(cx, true)),
        Input::void("HideHudHint", |_, cx| hint(cx, false)),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

fn hint(cx: &mut Context, is_shown: bool) {
    if let Some(event) = to_audience(cx, "hint") {
        cx.event(
            event
                .with("text", cx.text("message"))
                .with("shown", Value::Bool(is_shown)),
        );
    }
}

#[derive(Serialize, Deserialize)]
struct Score;

impl Component for Score {
    const NAME: &str = "game_score";
    const KEYS: &[&str] = &["points", "spawnflags"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("ApplyScore", Self::apply),
        Input::void("Use", Self::apply),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

impl Score {
    fn apply(&mut self, cx: &mut Context) {
        const ALLOWS_NEGATIVE: i32 = 1;
        const TO_TEAM: i32 = 2;
        if let Some(event) = to_activator(cx, "score") {
            let event = event.with("points", Value::Int(cx.int("points")));
            cx.event(
                event
                    .with("allow_negative", Value::Bool(cx.flag(ALLOWS_NEGATIVE)))
                    .with("to_team", Value::Bool(cx.flag(TO_TEAM))),
            );
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Equip;

impl Component for Equip {
    const NAME: &str = "game_player_equip";
    /// Any key that the engine does not know is an item.
    const KEYS: &[&str] = &["*"];
    const INPUTS: &[Input<Self>] = &[Input::void("Use", Self::equip)];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn player_spawned(&mut self, cx: &mut Context) {
        const USE_ONLY: i32 = 1;
        if !cx.flag(USE_ONLY) {
            self.equip(cx);
        }
    }
}

impl Equip {
    fn equip(&mut self, cx: &mut Context) {
        const MOST_ITEMS: usize = 32;
        const NOT_ITEMS: &[&str] = &[
            "classname",
            "targetname",
            "parentname",
            "origin",
            "angles",
            "spawnflags",
            "hammerid",
            "master",
            "vscripts",
            "thinkfunction",
        ];
        if let Some(event) = to_activator(cx, "equip") {
            let keys = cx
                .world
                .keys(cx.me)
                .iter()
                .map(|(key, _)| key.to_ascii_lowercase());
            let items = keys
                .filter(|key| !NOT_ITEMS.contains(&key.as_str()))
                .take(MOST_ITEMS);
            let event = items.fold(event, |event, item| {
                event.with(&item, Value::Int(cx.int(&item).max(1)))
            });
            cx.event(event);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Strip;

impl Component for Strip {
    const NAME: &str = "player_weaponstrip";
    const INPUTS: &[Input<Self>] = &[
        Input::void("Strip", |_, cx| strip(cx, false)),
        Input::void("StripWeaponsAndSuit", |_, cx| strip(cx, true)),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

fn strip(cx: &mut Context, with_suit: bool) {
    if let Some(event) = to_activator(cx, "strip") {
        cx.event(event.with("suit", Value::Bool(with_suit)));
    }
}

/// In a multiplayer game these do nothing unless a player set them off.
fn to_activator(cx: &Context, kind: &str) -> Option<Event> {
    Some(Event::new(kind, Some(cx.player()?)))
}

fn to_audience(cx: &Context, kind: &str) -> Option<Event> {
    if cx.flag(TO_ALL_PLAYERS) {
        Some(Event::new(kind, None))
    } else {
        to_activator(cx, kind)
    }
}
