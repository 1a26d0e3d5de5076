//! The rules by which community maps become wipeout courses.

use dotbsp_plugin::{Description, Plugin};

struct WipeoutMaps;

impl Plugin for WipeoutMaps {
    const NAME: &str = "wipeout-maps";
    const INSPECTS: bool = false;
    type Game = ();

    fn describe() -> Description {
        Description::of_game("wipeout")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
    }
}

dotbsp_plugin::export!(WipeoutMaps);
