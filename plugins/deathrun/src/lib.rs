//! Runners cross a course whose traps one activator sets off.

use dotbsp_plugin::{Description, Plugin};

struct Deathrun;

impl Plugin for Deathrun {
    const NAME: &str = "deathrun";

    fn describe() -> Description {
        Description::of_game("deathrun")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .metres_per_unit(0.0254)
            .spawn_role("runner_spawn")
            .spawn_role("activator_spawn")
            .required_role("button")
            .optional_role("finish")
            .optional_role("weapon")
    }
}

dotbsp_plugin::export!(Deathrun);
