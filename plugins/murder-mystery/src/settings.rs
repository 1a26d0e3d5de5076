//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

const PREPARE_SECONDS: Setting<f32> = Setting::new(
    "prepare_seconds",
    10.0,
    "How long the players have before the roles are dealt.",
)
.between(0.0, 600.0);
const ROUND_SECONDS: Setting<f32> = Setting::new(
    "round_seconds",
    300.0,
    "How long the traitors have to kill everyone else.",
)
.between(1.0, 3600.0);
pub const PLAYERS_PER_TRAITOR: Setting<i32> = Setting::new(
    "players_per_traitor",
    3,
    "One player in so many is a traitor, and at least one is.",
)
.between(2, 64);
pub const PLAYERS_PER_DETECTIVE: Setting<i32> = Setting::new(
    "players_per_detective",
    8,
    "One player in so many is a detective.",
)
.between(2, 100);
pub const RADAR_SECONDS: Setting<f32> = Setting::new(
    "radar_seconds",
    120.0,
    "For how long before the end the traitors see the others through walls.",
)
.between(0.0, 3600.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&PREPARE_SECONDS)
        .setting(&ROUND_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&PLAYERS_PER_TRAITOR)
        .setting(&PLAYERS_PER_DETECTIVE)
        .setting(&RADAR_SECONDS)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: PREPARE_SECONDS.get(world),
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
