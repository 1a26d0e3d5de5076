//! What a `game.toml` can change.

use crate::{HUMANS, ZOMBIES};
use dotbsp_plugin::prelude::*;

const PREPARE_SECONDS: Setting<f32> = Setting::new(
    "prepare_seconds",
    15.0,
    "How long the zombies are held while the humans prepare.",
)
.between(0.0, 600.0);
const ROUND_SECONDS: Setting<f32> =
    Setting::new("round_seconds", 240.0, "How long the humans must hold out.").between(1.0, 3600.0);
const PLAYERS_PER_ZOMBIE: Setting<i32> = Setting::new(
    "players_per_zombie",
    5,
    "One player in so many starts as a zombie.",
)
.between(2, 64);
pub const RESPAWN_SECONDS: Setting<f32> = Setting::new(
    "respawn_seconds",
    5.0,
    "How long the dead lie before they rise.",
)
.between(0.0, 600.0);
pub const SCENT_SECONDS: Setting<f32> = Setting::new(
    "scent_seconds",
    75.0,
    "For how long before the end the zombies see the humans through walls.",
)
.between(0.0, 3600.0);
pub const ZOMBIE_HEALTH: Setting<i32> =
    Setting::new("zombie_health", 400, "The health of a zombie.").between(1, 100_000);
pub const ZOMBIE_SPEED: Setting<f32> = Setting::new(
    "zombie_speed",
    280.0,
    "How fast a zombie runs, in units a second.",
)
.between(1.0, 2000.0);

pub fn declare(description: Description) -> Description {
    description
        .setting(&PREPARE_SECONDS)
        .setting(&ROUND_SECONDS)
        .setting(&Referee::PAUSE_SECONDS)
        .setting(&PLAYERS_PER_ZOMBIE)
        .setting(&RESPAWN_SECONDS)
        .setting(&SCENT_SECONDS)
        .setting(&ZOMBIE_HEALTH)
        .setting(&ZOMBIE_SPEED)
}

pub fn pacing(world: &dyn World) -> Pacing {
    Pacing {
        least_players: 2,
        prepare: PREPARE_SECONDS.get(world),
        play: ROUND_SECONDS.get(world),
        over: Referee::PAUSE_SECONDS.get(world),
    }
}

pub fn teams(world: &dyn World) -> Teams {
    Teams {
        few: ZOMBIES.side,
        many: HUMANS.side,
        one_in: PLAYERS_PER_ZOMBIE.get(world) as usize,
    }
}
