//! The rules of the eight games, as their players meet them on their screens.

mod comings_and_goings;
mod deathrun;
mod g2gfast;
mod hide_n_seek;
mod murder_mystery;
mod playground;
mod prop_hunt;
mod wipeout;
mod zombie_zone;

/// Two spawns for each side.
const SPAWNS: &str = "info_player_terrorist | at 0 0 1
info_player_terrorist | at 0 100 1
info_player_counterterrorist | at 600 0 1
info_player_counterterrorist | at 600 100 1
";
