//! Timed surf, bunny-hop and climb runs.

use dotbsp_plugin::{Description, Plugin};

struct G2gFast;

impl Plugin for G2gFast {
    const NAME: &str = "g2gfast";

    fn describe() -> Description {
        Description::of_game("g2gfast")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .baked_light(true)
            .spawn_role("runner_spawn")
            .required_role("start")
            .required_role("end")
            .optional_role("stage")
    }
}

dotbsp_plugin::export!(G2gFast);
