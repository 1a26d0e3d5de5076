//! What a `game.toml` can change.

use crate::{HUNTERS, PROPS};
use dotbsp_plugin::prelude::*;

const HIDE_SECONDS: Setting<f32> = Setting::new(
    "hide_seconds",
    20.0,
    "How long the hunters are blind while the props hide.",
)
.between(0.0, 600.0);
const HUNT_SECONDS: Setting<f32> =
    Setting::new("hunt_seconds", 240.0, "How long the hunt lasts.").between(1.0, 3600.0);
const PLAYERS_PER_HUNTER: Setting<i32> =
    Setting::new("players_per_hunter", 3, "One player in so many hunts.").between(2, 64);
pub const TAUNT_SECONDS: Setting<f32> = Setting::new(
    "taunt_seconds",
    30.0,
    "How often every prop must give itself away with a sound.",
)
.between(1.0, 3600.0);
pub const WRONG_GUESS_DAMAGE: Setting<f32> = Setting::new(
    "wrong_guess_damage",
    5.0,
    "What a hunter loses for shooting a real prop.",
)
.between(0.0, 1000.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&HIDE_SECONDS)
        .setting(&HUNT_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&PLAYERS_PER_HUNTER)
        .setting(&TAUNT_SECONDS)
        .setting(&WRONG_GUESS_DAMAGE)
}

/// The preparation is the hunters' blind period.
pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: HIDE_SECONDS.get(world),
        play: HUNT_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}

pub fn teams(world: &dyn World) -> Teams {
    Teams {
        few: HUNTERS.side,
        many: PROPS.side,
        one_in: PLAYERS_PER_HUNTER.get(world) as usize,
    }
}
