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

/// Raises an output on the map's settings.
pub fn tell(world: &mut dyn World, output: &str, value: Value) {
    for settings in world.of_class(CLASS) {
        world.fire(
            settings,
            output,
            value.clone(),
            Roles {
                activator: Some(settings),
                caller: Some(settings),
            },
        );
    }
}

/// A player swings their crowbar.
pub fn pry(world: &mut dyn World, player: EntityId) {
    let Some(target) = world
        .aim(player, CROWBAR_REACH)
        .and_then(|hit| hit.entity)
        .filter(|&target| !world.name(target).is_empty())
    else {
        return;
    };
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
        dress(cx, model)
    })];

    fn spawn(_: &mut Context) -> Self {
        Self
    }

    fn activate(&mut self, cx: &mut Context) {
        let model = cx.text("plymodel").to_owned();
        dress(cx, &model);
        cx.take_activator();
        cx.fire("MapSettingsSpawned");
    }
}

fn dress(cx: &mut Context, model: &str) {
    cx.world.set_fact(
        None,
        "player_model",
        if model.is_empty() {
            Value::None
        } else {
            model.into()
        },
    );
}
