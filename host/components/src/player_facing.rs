//! Entities that raise events about players: text, hints, score and equipment.

use dotbsp_plugin::component::{Audience, Component, Context, Event, Input, Marker};
use dotbsp_plugin::kinds::{EventData, events};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Notice, Message, Highlight, Text, Hint, Score, Equip, Strip);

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
        let text = events::Text::new(cx.text("message").into())
            .x(cx.float("x"))
            .y(cx.float("y"))
            .fadein(cx.float("fadein"))
            .fadeout(cx.float("fadeout"))
            .holdtime(cx.float("holdtime"))
            .fxtime(cx.float("fxtime"))
            .channel(cx.int("channel"))
            .effect(cx.int("effect"))
            .color(cx.colour("color"))
            .color2(cx.colour("color2"));
        raise_for_audience(cx, text);
    }
}

/// Team Fortress's line for one team, or for all.
#[derive(Serialize, Deserialize)]
struct Notice;

impl Component for Notice {
    const NAME: &str = "team_notice";
    const KEYS: &[&str] = &["message", "display_to_team"];
    const INPUTS: &[Input<Self>] = &[Input::void("Display", |_, cx| {
        let (team, text) = (cx.int("display_to_team"), cx.text("message").to_owned());
        for player in cx.world.players().to_vec() {
            if team == 0 || cx.world.team(player) == team {
                cx.world.hint(player, text.clone());
            }
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

#[derive(Serialize, Deserialize)]
struct Message;

impl Component for Message {
    const NAME: &str = "env_message";
    const KEYS: &[&str] = &["message", "spawnflags"];
    const OUTPUTS: &[&str] = &["OnShowMessage"];
    const INPUTS: &[Input<Self>] = &[Input::void("ShowMessage", |_, cx| {
        const ONCE: i32 = 1;
        const TO_ALL: i32 = 2;
        let player = if cx.flag(TO_ALL) { None } else { cx.player() };
        cx.event(Event::of(
            player,
            events::Hint::new(cx.text("message").into()),
        ));
        cx.fire("OnShowMessage");
        if cx.flag(ONCE) {
            cx.world.kill(cx.me);
        }
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

/// The original outlines its target through walls. Here a marker does.
#[derive(Serialize, Deserialize)]
struct Highlight;

impl Component for Highlight {
    const NAME: &str = "highlight";
    const KEYS: &[&str] = &["target", "GlowColor", "StartDisabled"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| highlight(cx, true)),
        Input::void("Disable", |_, cx| highlight(cx, false)),
        Input::any("SetGlowColor", |_, cx, colour| {
            cx.world.set_key(cx.me, "GlowColor", &colour.to_string());
            highlight(cx, cx.is_enabled());
        }),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn activate(&mut self, cx: &mut Context) {
        highlight(cx, cx.is_enabled());
    }

    fn removed(&mut self, cx: &mut Context) {
        highlight(cx, false);
    }
}

fn highlight(cx: &mut Context, is_on: bool) {
    cx.set_enabled(is_on);
    let [red, green, blue, _] = cx.colour("GlowColor");
    let target = if is_on {
        cx.named_by(cx.me, "target")
    } else {
        None
    };
    let marker = target.map(|it| Marker::above(it, 0.0, "", [red, green, blue]).into());
    cx.world
        .set_hud(Audience::All, &format!("highlight {}", cx.me.0), marker);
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
    let hint = events::Hint::new(cx.text("message").into());
    raise_for_audience(cx, hint.shown(is_shown));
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
        let score =
            events::Score::new(cx.int("points"), cx.flag(ALLOWS_NEGATIVE), cx.flag(TO_TEAM));
        raise_for_activator(cx, score);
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
        let mut items = Vec::new();
        for (key, _) in cx.world.keys(cx.me) {
            let class = key.to_ascii_lowercase();
            if items.len() < MOST_ITEMS && !NOT_ITEMS.contains(&class.as_str()) {
                items.push((class, cx.int(key).max(1)));
            }
        }
        raise_for_activator(cx, events::Equip::new(items));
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
    raise_for_activator(cx, events::Strip::new(with_suit));
}

/// As in a multiplayer game of the original, nothing is raised unless the activator is a player.
fn raise_for_activator(cx: &mut Context, data: impl EventData) {
    if let Some(player) = cx.player() {
        cx.event(Event::of(Some(player), data));
    }
}

/// For everyone if the entity's flag says so, and otherwise for the activator.
fn raise_for_audience(cx: &mut Context, data: impl EventData) {
    if cx.flag(TO_ALL_PLAYERS) {
        cx.event(Event::of(None, data));
    } else {
        raise_for_activator(cx, data);
    }
}
