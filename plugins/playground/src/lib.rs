//! A sandbox in which players spawn props and push them about.

use dotbsp_plugin::{Description, Plugin};

struct Playground;

impl Plugin for Playground {
    const NAME: &str = "playground";

    fn describe() -> Description {
        Description::of_game("playground")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .spawn_role("player_spawn")
            .optional_role("prop_spawner")
            .optional_role("pickup")
    }
}

dotbsp_plugin::export!(Playground);
