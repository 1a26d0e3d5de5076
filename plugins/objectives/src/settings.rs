//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

const PREPARE_SECONDS: Setting<f32> = Setting::new(
    "prepare_seconds",
    5.0,
    "How long the players wait before a round.",
)
.between(0.0, 600.0);
const ROUND_SECONDS: Setting<f32> = Setting::new(
    "round_seconds",
    900.0,
    "The longest that a round lasts, whatever the map's own clocks say.",
)
.between(1.0, 36_000.0);
pub const RESPAWN_SECONDS: Setting<f32> = Setting::new(
    "respawn_seconds",
    6.0,
    "How long the dead wait, unless the map sets a team's time.",
)
.between(0.0, 600.0);
pub const CAPTURES: Setting<i32> = Setting::new(
    "captures",
    3,
    "How many captured flags win a round, unless the map says. With 0, none does.",
)
.between(0, 999);

pub fn declare(description: Description) -> Description {
    description
        .setting(&PREPARE_SECONDS)
        .setting(&ROUND_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&RESPAWN_SECONDS)
        .setting(&CAPTURES)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: PREPARE_SECONDS.get(world),
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
