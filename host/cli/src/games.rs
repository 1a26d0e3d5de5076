//! Joins the installed plugins to the games that use them.

use crate::args::Places;
use crate::say;
use dotbsp_loader::{Cause, Plugin};
use dotbsp_regen::Runtime;
use dotbsp_rules::game::{Game, Gift, Need, Role};
use dotbsp_sim::Components;
use dotbsp_store::GameName;

pub struct Games<'a> {
    places: &'a Places,
    gifts: Vec<Gift>,
}

impl<'a> Games<'a> {
    /// Loads the plugins, and warns of each that is refused.
    pub fn find(places: &'a Places) -> Self {
        let found = dotbsp_loader::find(&places.plugin_folders());
        // Other libraries may lie beside the program.
        found
            .refused
            .iter()
            .filter(|refusal| !matches!(refusal.cause, Cause::NotAPlugin))
            .for_each(say::warning);
        Self {
            places,
            gifts: found.plugins.into_iter().map(gift).collect(),
        }
    }

    pub fn load(&self, name: &GameName) -> dotbsp_rules::Result<Game> {
        Game::load(
            name.as_str(),
            &self.places.games,
            &self.gifts,
            *name != GameName::default(),
        )
    }
}

/// What coverage is measured against. The game `default` has the plain callables.
pub fn runtime(game: &GameName) -> Runtime {
    let runtime = Runtime {
        components: dotbsp_world::components().declarations().cloned().collect(),
        common: Components::common().clone(),
        ..Runtime::default()
    };
    if *game == GameName::default() {
        runtime.with_all_callables()
    } else {
        runtime
    }
}

fn gift(
    Plugin {
        name, description, ..
    }: Plugin,
) -> Gift {
    let roles = description.roles.into_iter().map(|role| Role {
        name: role.name.to_lowercase(),
        need: match role.need {
            dotbsp_loader::Need::Spawn => Need::Spawn,
            dotbsp_loader::Need::Required => Need::Required,
            dotbsp_loader::Need::Optional => Need::Optional,
        },
    });
    Gift {
        plugin: name,
        game: description
            .game
            .into_option()
            .map(|game| game.to_lowercase()),
        metres_per_unit: description.metres_per_unit.into(),
        baked_light: description.baked_light.into(),
        tables: description
            .tables
            .into_iter()
            .map(|table| (table.name.into(), table.bytes.into()))
            .collect(),
        roles: roles.collect(),
    }
}
