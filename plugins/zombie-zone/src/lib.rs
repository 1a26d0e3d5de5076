//! Humans hold out behind barricades against spreading infection.

use dotbsp_plugin::{Description, Plugin};

struct ZombieZone;

impl Plugin for ZombieZone {
    const NAME: &str = "zombie-zone";

    fn describe() -> Description {
        Description::of_game("zombie-zone")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .spawn_role("human_spawn")
            .spawn_role("zombie_spawn")
            .optional_role("weapon")
            .optional_role("ammo")
            .optional_role("health")
            .optional_role("barricade")
    }
}

dotbsp_plugin::export!(ZombieZone);
