//! Players hide as the furniture of a map while others hunt them.

use dotbsp_plugin::{Description, Plugin};

struct PropHunt;

impl Plugin for PropHunt {
    const NAME: &str = "prop-hunt";

    fn describe() -> Description {
        Description::of_game("prop-hunt")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .spawn_role("hunter_spawn")
            .spawn_role("prop_spawn")
            .required_role("wearable")
    }
}

dotbsp_plugin::export!(PropHunt);
