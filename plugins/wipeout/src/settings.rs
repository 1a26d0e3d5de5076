//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

/// On a map with no finish: the seconds before anyone can be shoved.
const PREPARE_SECONDS: f32 = 5.0;

const ROUND_SECONDS: Setting<f32> =
    Setting::new("round_seconds", 600.0, "How long a round may last.").between(1.0, 3600.0);
pub const LAST_CALL_SECONDS: Setting<f32> = Setting::new(
    "last_call_seconds",
    30.0,
    "How long the others have once somebody has finished.",
)
.between(0.0, 3600.0);
pub const RESPAWN_SECONDS: Setting<f32> = Setting::new(
    "respawn_seconds",
    2.0,
    "How long a racer who has died waits to go on from their checkpoint.",
)
.between(0.0, 600.0);
pub const SUDDEN_DEATH_SECONDS: Setting<f32> = Setting::new(
    "sudden_death_seconds",
    90.0,
    "On a map with no finish: after how long shots hurt as well as shove.",
)
.between(0.0, 3600.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&ROUND_SECONDS)
        .setting(&LAST_CALL_SECONDS)
        .setting(&RESPAWN_SECONDS)
        .setting(&SUDDEN_DEATH_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
}

/// A race can be run alone.
pub fn pacing(world: &dyn World, is_a_race: bool) -> Pacing {
    Pacing {
        least_players: if is_a_race { 1 } else { 2 },
        prepare: if is_a_race { 0.0 } else { PREPARE_SECONDS },
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
