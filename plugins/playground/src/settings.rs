//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

const ROUND_SECONDS: Setting<f32> = Setting::new(
    "round_seconds",
    900.0,
    "How long a round may last. The map is cleaned up after it.",
)
.between(1.0, 36_000.0);
pub const PROPS_PER_PLAYER: Setting<i32> = Setting::new(
    "props_per_player",
    16,
    "How many props one player may have at a time.",
)
.between(1, 256);

pub fn declare(description: Description) -> Description {
    description
        .setting(&ROUND_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&PROPS_PER_PLAYER)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 1,
        prepare: 0.0,
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
