//! What a `game.toml` can change.

use dotbsp_plugin::prelude::*;

const ROUND_SECONDS: Setting<f32> = Setting::new(
    "round_seconds",
    1200.0,
    "How long a round may last. It ends sooner once every player has a time.",
)
.between(1.0, 36_000.0);
pub const SAVED_PLACES: Setting<&str> = Setting::new(
    "saved_places",
    "climbs",
    "Where players may save a place and go back to it. With climbs, they may in free practice too.",
)
.one_of(&["climbs", "always", "never"]);
pub const GHOST: Setting<bool> = Setting::new(
    "ghost",
    true,
    "Whether each run is raced by a ghost of the map's record.",
);

pub fn declare(description: Description) -> Description {
    description
        .setting(&ROUND_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&SAVED_PLACES)
        .setting(&GHOST)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 1,
        prepare: 0.0,
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}
