//! Simple characters and their makers, for any game that lists it.

mod character;
mod kind;
mod maker;
mod walk;

use dotbsp_plugin::prelude::*;

dotbsp_plugin::export!(Npc);

struct Npc;

impl Plugin for Npc {
    const NAME: &str = "npc";
    const INSPECTS: bool = false;
    type Game = ();

    fn describe() -> Description {
        Description::of_any_game()
            .table("classes", include_bytes!("../rules/classes.tsv"))
            .table("models", include_bytes!("../rules/models.tsv"))
            .models(&kind::MODELS)
            .sounds(&[character::BLOW_SOUND])
    }
}
