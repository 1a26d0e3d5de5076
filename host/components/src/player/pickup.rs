//! Weapons and items that lie in the map, and spawn points that can be switched.

use dotbsp_plugin::component::{Component, Contact, Context, Event, Input, Solidity, Value};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Pickup, Spawn);

/// What it gives is the game's to decide, by its role or its class.
#[derive(Serialize, Deserialize)]
struct Pickup;

impl Component for Pickup {
    const NAME: &str = "pickup";
    const KEYS: &[&str] = &["StartDisabled"];
    const OUTPUTS: &[&str] = &["OnPlayerPickup", "OnPlayerTouch"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| offer(cx, true)),
        Input::void("Disable", |_, cx| offer(cx, false)),
    ];

    fn spawn(cx: &mut Context) -> Self {
        offer(cx, cx.is_enabled());
        Self
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if let Some(player) = cx
            .player()
            .filter(|_| contact == Contact::Began && cx.is_enabled())
        {
            cx.event(identity(cx).into_iter().fold(
                Event::new("pickup", Some(player)),
                |event, (name, value)| event.with(name, value),
            ));
            Self::OUTPUTS.iter().for_each(|output| cx.fire(output));
            offer(cx, false);
        }
    }

    fn removed(&mut self, cx: &mut Context) {
        if cx.is_enabled() {
            offer(cx, false);
        }
    }
}

fn offer(cx: &mut Context, is_there: bool) {
    cx.set_enabled(is_there);
    cx.world.set_visible(cx.me, is_there);
    cx.world.set_solidity(
        cx.me,
        if is_there {
            Solidity::Volume
        } else {
            Solidity::None
        },
    );
    cx.effect("pickup", is_there, identity(cx));
}

/// One that no row claims is a generic `pickup`.
fn identity(cx: &Context) -> [(&'static str, Value); 2] {
    [
        ("role", cx.world.role(cx.me).unwrap_or("pickup").into()),
        ("class", cx.world.class(cx.me).unwrap_or_default().into()),
    ]
}

#[derive(Serialize, Deserialize)]
struct Spawn;

impl Component for Spawn {
    const NAME: &str = "spawn";
    const KEYS: &[&str] = &["StartDisabled"];
    const INPUTS: &[Input<Self>] = &[Input::ENABLE, Input::DISABLE];

    /// Counter-Strike's spawns have their team in their class.
    fn spawn(cx: &mut Context) -> Self {
        for (class, team) in [
            ("info_player_terrorist", "2"),
            ("info_player_counterterrorist", "3"),
        ] {
            if cx.class_starts_with(class) {
                cx.world.set_key(cx.me, "TeamNum", team);
            }
        }
        Self
    }
}
