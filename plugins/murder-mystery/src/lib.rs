//! Secret traitors among innocents, on Trouble in Terrorist Town maps.

use dotbsp_plugin::{Description, Plugin};

struct MurderMystery;

impl Plugin for MurderMystery {
    const NAME: &str = "murder-mystery";

    fn describe() -> Description {
        Description::of_game("murder-mystery")
            .table("roles", include_bytes!("../rules/roles.tsv"))
            .spawn_role("player_spawn")
            .required_role("weapon_spawn")
            .optional_role("loot_spawn")
            .optional_role("spectator_spawn")
            .optional_role("traitor_button")
    }
}

dotbsp_plugin::export!(MurderMystery);
