//! The menu of props. Rows of `rules/models.tsv` say what each is.

use dotbsp_plugin::prelude::*;

/// The words and the model of each.
pub const PROPS: [(&str, &str); 8] = [
    ("Crate", "models/playground/crate.mdl"),
    ("Barrel", "models/playground/barrel.mdl"),
    ("Ball", "models/playground/ball.mdl"),
    ("Plank", "models/playground/plank.mdl"),
    ("Panel", "models/playground/panel.mdl"),
    ("Table", "models/playground/table.mdl"),
    ("Chair", "models/playground/chair.mdl"),
    ("Tyre", "models/playground/tyre.mdl"),
];

pub fn open(world: &mut dyn World, player: EntityId) {
    let choices = PROPS.map(|(words, _)| words).into_iter();
    let choices = choices.chain(["Close (E opens it)"]);
    world.set_menu(player, Some(Menu::new("props", "Spawn a prop", choices)));
}
