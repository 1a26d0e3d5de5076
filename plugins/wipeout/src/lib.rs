//! Obstacle courses: the game, and the roles that it needs from a map. The rows
//! that find them are in `wipeout-maps`.

use dotbsp_plugin::{Description, Plugin};

struct Wipeout;

impl Plugin for Wipeout {
    const NAME: &str = "wipeout";

    fn describe() -> Description {
        Description::of_game("wipeout")
            .metres_per_unit(0.01905)
            .spawn_role("start")
            .required_role("finish")
            .optional_role("checkpoint")
    }
}

dotbsp_plugin::export!(Wipeout);
