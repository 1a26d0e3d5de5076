//! What a `game.toml` can change.

use crate::{HIDERS, SEEKERS};
use dotbsp_plugin::prelude::*;

const HIDE_SECONDS: Setting<f32> = Setting::new(
    "hide_seconds",
    15.0,
    "How long the seekers are blind while the others hide.",
)
.between(0.0, 600.0);
const SEEK_SECONDS: Setting<f32> =
    Setting::new("seek_seconds", 180.0, "How long the search lasts.").between(1.0, 3600.0);
const PLAYERS_PER_SEEKER: Setting<i32> = Setting::new(
    "players_per_seeker",
    4,
    "One player in so many starts as a seeker.",
)
.between(2, 64);
pub const HINT_SECONDS: Setting<f32> = Setting::new(
    "hint_seconds",
    30.0,
    "For how long before the end the seekers are shown roughly where the hiders are.",
)
.between(0.0, 3600.0);
pub const SEEKER_SPEED: Setting<f32> = Setting::new(
    "seeker_speed",
    270.0,
    "How fast a seeker runs, in units a second.",
)
.between(1.0, 2000.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&HIDE_SECONDS)
        .setting(&SEEK_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&PLAYERS_PER_SEEKER)
        .setting(&HINT_SECONDS)
        .setting(&SEEKER_SPEED)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: HIDE_SECONDS.get(world),
        play: SEEK_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}

pub fn teams(world: &dyn World) -> Teams {
    Teams {
        few: SEEKERS.side,
        many: HIDERS.side,
        one_in: PLAYERS_PER_SEEKER.get(world) as usize,
    }
}
