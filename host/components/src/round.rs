//! The entities with which a map ends the game, respawns its players, or counts them.

use dotbsp_plugin::component::{
    Audience, Component, Context, Event, Input, Roles, Solidity, Value,
};
use dotbsp_plugin::kinds::events;
use serde::{Deserialize, Serialize};

dotbsp_plugin::register!(GameEnd, ForceRespawn, PlayerZone);

#[derive(Serialize, Deserialize)]
struct GameEnd;

impl Component for GameEnd {
    const NAME: &str = "game_end";
    const INPUTS: &[Input<Self>] = &[
        Input::void("EndGame", Self::end),
        Input::void("Use", Self::end),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

impl GameEnd {
    fn end(&mut self, cx: &mut Context) {
        cx.world.feed(Audience::All, "The map has ended the game.");
        cx.event(Event::of(None, events::GameEnd::new()));
    }
}

#[derive(Serialize, Deserialize)]
struct ForceRespawn;

impl Component for ForceRespawn {
    const NAME: &str = "force_respawn";
    const OUTPUTS: &[&str] = &["OnForceRespawn"];
    const INPUTS: &[Input<Self>] = &[
        Input::void("ForceRespawn", |_, cx| respawn(cx, None)),
        Input::int("ForceTeamRespawn", |_, cx, team| respawn(cx, Some(team))),
    ];

    fn spawn(_: &mut Context) -> Self {
        Self
    }
}

fn respawn(cx: &mut Context, team: Option<i32>) {
    for player in cx.world.players().to_vec() {
        if team.is_none_or(|team| cx.world.team(player) == team) {
            cx.world.respawn(player, None);
        }
    }
    cx.fire("OnForceRespawn");
}

/// A player is in it if they touch its bounds.
#[derive(Serialize, Deserialize)]
struct PlayerZone;

impl Component for PlayerZone {
    const NAME: &str = "player_zone";
    const OUTPUTS: &[&str] = &[
        "OnPlayerInZone",
        "OnPlayerOutZone",
        "PlayersInCount",
        "PlayersOutCount",
    ];
    const INPUTS: &[Input<Self>] = &[Input::void("CountPlayersInZone", |_, cx| {
        let (players, mut inside) = (cx.world.players().to_vec(), 0);
        for &player in &players {
            let is_inside = cx.world.is_living(player) && cx.world.gap(cx.me, player) == 0.0;
            inside += i32::from(is_inside);
            let roles = Roles {
                activator: Some(player),
                caller: Some(cx.me),
            };
            cx.fire_as(
                if is_inside {
                    "OnPlayerInZone"
                } else {
                    "OnPlayerOutZone"
                },
                Value::None,
                roles,
            );
        }
        cx.fire_with("PlayersInCount", inside.into());
        cx.fire_with("PlayersOutCount", (players.len() as i32 - inside).into());
    })];

    fn spawn(cx: &mut Context) -> Self {
        cx.world.set_solidity(cx.me, Solidity::Volume);
        Self
    }
}
