//! Weapons and items that lie in the map, and spawn points that can be switched.

use dotbsp_plugin::component::{Component, Contact, Context, Event, Input, Solidity};
use dotbsp_plugin::kinds::{effects, events};
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(Pickup, Spawn);

/// A weapon or an item. The game decides what it gives, by its role or its class.
#[derive(Serialize, Deserialize)]
struct Pickup;

impl Component for Pickup {
    const NAME: &str = "pickup";
    const KEYS: &[&str] = &[
        "StartDisabled",
        "loaded",
        "reserve",
        "RespawnTime",
        "AutoMaterialize",
    ];
    const OUTPUTS: &[&str] = &["OnPlayerPickup", "OnPlayerTouch", "OnRespawn"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("Enable", |_, cx| offer(cx, true)),
        Input::void("Disable", |_, cx| {
            cx.world.think_in(cx.me, None);
            offer(cx, false);
        }),
        Input::void("RespawnNow", Self::think),
        Input::void("Toggle", |_, cx| offer(cx, !cx.is_enabled())),
    ];

    fn spawn(cx: &mut Context) -> Self {
        if cx.world.key(cx.me, "model").is_empty()
            && let Some(model) = cx.world.weapon(&class(cx)).and_then(|it| it.model)
        {
            cx.world.set_model(cx.me, &model);
        }
        offer(cx, cx.is_enabled());
        Self
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        if contact == Contact::Began
            && cx.is_enabled()
            && let Some(player) = cx.player()
            && cx.world.may_pick_up(player, cx.me)
        {
            let mut pickup = events::Pickup::new(role(cx), class(cx));
            // A weapon that a player has dropped says what is left in it, and never comes back.
            if !cx.text("loaded").is_empty() {
                pickup = pickup.loaded(cx.int("loaded")).reserve(cx.int("reserve"));
                cx.world.kill(cx.me);
            }
            cx.event(Event::of(Some(player), pickup));
            cx.fire("OnPlayerPickup");
            cx.fire("OnPlayerTouch");
            offer(cx, false);
            // Team Fortress's items come back after ten seconds.
            let usual = if cx.int("AutoMaterialize") == 0 {
                0.0
            } else {
                10.0
            };
            let seconds = cx.float_or("RespawnTime", usual);
            if seconds > 0.0 {
                cx.think_in(seconds);
            }
        }
    }

    fn think(&mut self, cx: &mut Context) {
        offer(cx, true);
        cx.fire("OnRespawn");
    }

    fn removed(&mut self, cx: &mut Context) {
        if cx.is_enabled() {
            offer(cx, false);
        }
    }
}

/// Puts the item in the map for players to take, or withdraws it.
fn offer(cx: &mut Context, is_there: bool) {
    cx.set_enabled(is_there);
    cx.world.set_visible(cx.me, is_there);
    let solidity = if is_there {
        Solidity::Volume
    } else {
        Solidity::None
    };
    cx.world.set_solidity(cx.me, solidity);
    cx.raise_effect(is_there, effects::Pickup::new(role(cx), class(cx)));
}

/// An item to which the game's rules give no role is a plain `pickup`.
fn role(cx: &Context) -> String {
    cx.world.role(cx.me).unwrap_or("pickup").to_owned()
}

fn class(cx: &Context) -> String {
    cx.world.class(cx.me).unwrap_or_default().to_owned()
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
