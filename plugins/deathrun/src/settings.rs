//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

const ROUND_SECONDS: Setting<f32> = Setting::new(
    "round_seconds",
    360.0,
    "How long the runners have to reach the finish.",
)
.between(1.0, 3600.0);
pub const DUEL_SECONDS: Setting<f32> = Setting::new(
    "duel_seconds",
    90.0,
    "How long a runner who has finished must outlast the activator, on a map with a duel.",
)
.between(0.0, 3600.0);
pub const JOIN_SECONDS: Setting<f32> = Setting::new(
    "join_seconds",
    10.0,
    "For how long after the start a newcomer still runs in this round.",
)
.between(0.0, 3600.0);
pub const ACTIVATOR_SPEED: Setting<f32> = Setting::new(
    "activator_speed",
    340.0,
    "How fast the activator runs, in units a second.",
)
.between(1.0, 2000.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&ROUND_SECONDS)
        .setting(&DUEL_SECONDS)
        .setting(&JOIN_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&ACTIVATOR_SPEED)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: 0.0,
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
