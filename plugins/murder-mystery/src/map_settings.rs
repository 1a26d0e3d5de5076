//! `ttt_map_settings`: the round's outputs, the players' model, and what a crowbar opens.

use crate::loot::CROWBAR_REACH;
use dotbsp_plugin::prelude::*;

dotbsp_plugin::register!(MapSettings);

const CLASS: &str = "ttt_map_settings";
/// Each class that a crowbar opens if it has a name, the key that forbids that, and the input.
const PRIED: [(&str, &str, &str); 4] = [
    ("func_door", "cbar_doors", "Unlock"),
    ("func_door_rotating", "cbar_doors", "Unlock"),
    ("func_button", "cbar_buttons", "Unlock"),
    ("func_movelinear", "cbar_other", "Open"),
];

/// Fires an output of the map's `ttt_map_settings`.
pub fn fire(world: &mut dyn World, output: &str, value: Value) {
    world.fire_on_class(CLASS, output, value);
}

/// Unlocks or opens what a player hits with their crowbar, if the map allows it.
pub fn pry(world: &mut dyn World, player: EntityId) {
    let Some(target) = world.aim(player, CROWBAR_REACH).and_then(|hit| hit.entity) else {
        return;
    };
    if world.name(target).is_empty() {
        return;
    }
    let is_allowed = |key: &str| {
        world
            .of_class(CLASS)
            .iter()
            .all(|&settings| world.key(settings, key).trim() != "0")
    };
    if let Some((.., input)) = PRIED
        .into_iter()
        .find(|(class, key, _)| world.class(target) == Some(class) && is_allowed(key))
    {
        world.send(
            target,
            input,
            0.0,
            Roles {
                activator: Some(player),
                caller: Some(player),
            },
        );
    }
}

#[derive(Serialize, Deserialize)]
struct MapSettings;

impl Component for MapSettings {
    const NAME: &str = "map_settings";
    const KEYS: &[&str] = &["cbar_doors", "cbar_buttons", "cbar_other", "plymodel"];
    const OUTPUTS: &[&str] = &[
        "MapSettingsSpawned",
        "RoundPreparation",
        "RoundStart",
        "RoundEnd",
    ];
    const INPUTS: &[Input<Self>] = &[Input::text("SetPlayerModels", |_, cx, model| {
        set_player_model(cx, model)
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn activate(&mut self, cx: &mut Context) {
        let model = cx.text("plymodel").to_owned();
        set_player_model(cx, &model);
        cx.take_activator();
        cx.fire("MapSettingsSpawned");
    }
}

fn set_player_model(cx: &mut Context, model: &str) {
    let fact = if model.is_empty() {
        Value::None
    } else {
        model.into()
    };
    cx.world.set_fact(None, "player_model", fact);
}
