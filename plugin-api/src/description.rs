//! What a plugin says about itself and its game.

use crate::{Setting, SettingType};
use abi_stable::std_types::RSome;
use dotbsp_abi::describe::{self, Need, Role, RuleTable};
use toml_writer::{ToTomlKey, ToTomlValue};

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
    pub fn metres_per_unit(self, metres: f32) -> Self {
        self.line("metres_per_unit", metres)
    }

    /// Whether maps keep their lightmaps. Without it, they do.
    pub fn baked_light(self, keep: bool) -> Self {
        self.line("baked_light", keep)
    }

    /// Whether props are solid. Without it, they are. A prop collides as its stand-in is shaped,
    /// so only with `false` can no stand-in row change a map's collision.
    pub fn solid_props(self, are_solid: bool) -> Self {
        self.line("solid_props", are_solid)
    }

    /// For a game that, in the original, restarts the map once its players have gathered: the
    /// first round fires `OnMultiNewRound` as well as `OnMultiNewMap`.
    pub fn restarts_before_play(self) -> Self {
        self.line("restarts_before_play", true)
    }

    /// The console variables that a map may set. Without it, none.
    pub fn allow_cvars(self, names: &[&str]) -> Self {
        self.line("allow_cvars", names)
    }

    /// The movement profile: `base`, `hl2`, `tf2`, `cs`, `momentum` or `timer`. Without it, `base`.
    pub fn movement_like(self, profile: &str) -> Self {
        self.line("movement.like", profile)
    }

    /// Changes a number of the movement profile, by its name in a `game.toml`.
    pub fn movement(self, name: &str, value: f64) -> Self {
        self.line(&format!("movement.{}", name.to_toml_key()), value)
    }

    /// Holding the jump key jumps again on landing.
    pub fn auto_jump(self) -> Self {
        self.line("movement.auto_jump", true)
    }

    /// Declares a setting, which `[settings]` in the game's `game.toml` can override.
    pub fn setting<T: SettingType>(mut self, setting: &Setting<T>) -> Self {
        self.0.settings.push_str(&setting.declaration());
        self
    }

    /// Another plugin that every game with this one gets too, such as `physics`. If it is not
    /// installed, the game's maps fail.
    pub fn needs(self, plugin: &str) -> Self {
        self.list("needs", &[plugin])
    }

    /// Models that regen prepares in every map, for [things](crate::component::Things) and
    /// disguises. Rows of the table `models` say what stands in for each.
    pub fn models(self, paths: &[&str]) -> Self {
        self.list("models", paths)
    }

    /// Sounds that regen prepares in every map, for the effect `sound`. Rows of the table `sounds`
    /// say what stands in for each.
    pub fn sounds(self, names: &[&str]) -> Self {
        self.list("sounds", names)
    }

    /// Adds rows to `textures`, `materials`, `models`, `sounds`, `classes`, `roles` or
    /// `weapons`. Pass the file with `include_bytes!("../rules/<name>.tsv")`.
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

    /// Adds a line to the plugin's `game.toml`.
    fn line(mut self, key: &str, value: impl ToTomlValue) -> Self {
        let line = format!("{key} = {}\n", value.to_toml_value());
        self.0.settings.push_str(&line);
        self
    }

    /// Adds names to a list that may be added to again.
    fn list(mut self, list: &str, names: &[&str]) -> Self {
        for name in names {
            let key = format!("{list}.{}", name.to_toml_key());
            if !self.0.settings.contains(&format!("{key} = ")) {
                self = self.line(&key, true);
            }
        }
        self
    }

    fn role(mut self, name: &str, need: Need) -> Self {
        self.0.roles.push(Role {
            name: name.into(),
            need,
        });
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_written_as_toml() {
        let description = Description::of_game("g")
            .metres_per_unit(0.01905)
            .allow_cvars(&["sv_gravity", "odd\u{1}"])
            .movement("run speed", f64::NAN);
        let expected = "metres_per_unit = 0.01905\n\
            allow_cvars = [\"sv_gravity\", \"odd\\u0001\"]\n\
            movement.\"run speed\" = nan\n";
        assert_eq!(description.0.settings, expected);
    }
}
