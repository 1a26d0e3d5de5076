//! What a plugin says about itself and its game.

use abi_stable::std_types::RSome;
use dotbsp_abi::describe::{self, Need, Role, RuleTable};

/// A plugin's game, settings, rule tables and roles.
///
/// Several plugins may serve one game, as long as no two give the same setting,
/// role or row. The game's `game.toml` overrides the settings.
#[derive(Debug, Clone)]
#[must_use]
pub struct Description(pub(crate) describe::Description);

impl Description {
    /// For a plugin that serves this game.
    pub fn of_game(game: &str) -> Self {
        let game = RSome(game.into());
        Self(describe::Description {
            game,
            ..Default::default()
        })
    }

    /// For a plugin that any game may list in its `game.toml`.
    pub fn of_any_game() -> Self {
        Self(describe::Description::default())
    }

    /// The size of one map unit in the game. Without it, 0.01905.
    pub fn metres_per_unit(mut self, metres: f32) -> Self {
        self.0.metres_per_unit = RSome(metres);
        self
    }

    /// Whether maps keep their lightmaps. Without it, they do.
    pub fn baked_light(mut self, keep: bool) -> Self {
        self.0.baked_light = RSome(keep);
        self
    }

    /// Adds rows to `textures`, `materials`, `models`, `sounds`, `classes` or
    /// `roles`. Pass the file with `include_bytes!("../rules/<name>.tsv")`.
    pub fn table(mut self, name: &str, file: &[u8]) -> Self {
        self.0.tables.push(RuleTable {
            name: name.into(),
            bytes: file.into(),
        });
        self
    }

    /// Where a team starts. In a map that has none, generic spawns stand in and coverage says so.
    pub fn spawn_role(self, name: &str) -> Self {
        self.role(name, Need::Spawn)
    }

    /// A role that coverage lists as missing when a map has none.
    pub fn required_role(self, name: &str) -> Self {
        self.role(name, Need::Required)
    }

    /// A role that a map can do without.
    pub fn optional_role(self, name: &str) -> Self {
        self.role(name, Need::Optional)
    }

    fn role(mut self, name: &str, need: Need) -> Self {
        self.0.roles.push(Role {
            name: name.into(),
            need,
        });
        self
    }
}
