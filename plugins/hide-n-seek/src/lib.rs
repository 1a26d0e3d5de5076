//! Hiders get a head start, and seekers tag them.

use dotbsp_plugin::{Description, Plugin};

struct HideNSeek;

impl Plugin for HideNSeek {
    const NAME: &str = "hide-n-seek";

    fn describe() -> Description {
        Description::of_game("hide-n-seek")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .spawn_role("hider_spawn")
            .spawn_role("seeker_spawn")
    }
}

dotbsp_plugin::export!(HideNSeek);
