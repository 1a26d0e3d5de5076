//! Which of the installed plugins a game gets.

use super::{BrokenPlugin, Contribution, Installed};
use crate::settings::{Declarations, Settings};
use crate::{Error, Result};
use dotbsp_formats::text::suggestion;
use std::collections::BTreeMap;
use std::path::Path;

/// One of a game's plugins, with its settings read.
pub(super) struct Chosen<'a> {
    pub contribution: &'a Contribution,
    pub declarations: Declarations,
    pub settings: Settings,
}

impl Contribution {
    /// The names of the other plugins that it needs.
    pub fn needs(&self) -> Result<Vec<String>> {
        let (declarations, _) = Declarations::split_off(&self.settings, &self.plugin)?;
        let names = declarations.needs.into_keys();
        Ok(names.map(|name| name.trim().to_lowercase()).collect())
    }
}

/// Those that `game.toml` lists, or else those that serve the game; and after them, all that they need.
pub(super) fn choose<'a>(
    game: &str,
    settings: &Settings,
    settings_path: &Path,
    installed: &'a Installed,
    needs_plugin: bool,
) -> Result<Vec<Chosen<'a>>> {
    let mut wanted = Vec::new();
    if let Some(listed) = &settings.plugins {
        for name in listed {
            let found = find(game, name, installed)?;
            wanted.push(found.ok_or_else(|| {
                let why = not_installed(name, installed);
                Error::at(settings_path, format!("the game \"{game}\" {why}"))
            })?);
        }
    } else {
        // A broken plugin cannot say which game it serves. One named `<game>` or `<game>-*` is taken
        // to be needed: maps would be wrong without it.
        let prefix = format!("{}-", game.replace('_', "-"));
        for broken in &installed.broken {
            if format!("{}-", broken.plugin).starts_with(&prefix) {
                find(game, &broken.plugin, installed)?;
            }
        }
        let all = installed.contributions.iter();
        wanted.extend(all.filter(|plugin| plugin.game.as_deref() == Some(game)));
        if wanted.is_empty() && needs_plugin {
            let path = settings_path.display();
            return Err(Error(format!(
                "no installed plugin serves the game \"{game}\"; install one (see --plugins), or write `plugins = []` in {path}"
            )));
        }
    }
    with_all_needed(game, wanted, installed)
}

/// Refuses two plugins that give a game the same role or setting. Overlapping table rows are
/// refused later, as they are read.
pub(super) fn refuse_overlap(game: &str, chosen: &[Chosen]) -> Result<()> {
    let (mut given_by, mut known) = (BTreeMap::new(), BTreeMap::new());
    for plugin in chosen {
        let name = &plugin.contribution.plugin;
        let roles = plugin.contribution.roles.iter();
        let roles = roles.map(|role| format!("the role \"{}\"", role.name));
        let settings = plugin.settings.given();
        let settings = settings.map(|key| format!("the setting {key}"));
        // Two plugins may share a setting, if they declare it alike.
        let declared = plugin.declarations.declares.iter();
        let declared = declared.filter(|&(key, it)| known.insert(key, it) != Some(it));
        let declared = declared.map(|(key, _)| format!("the setting settings.{key}"));
        for item in roles.chain(settings).chain(declared) {
            if let Some(other) = given_by.insert(item.clone(), name) {
                return Err(Error(format!(
                    "the plugins \"{other}\" and \"{name}\" both give {item} to the game \"{game}\""
                )));
            }
        }
    }
    Ok(())
}

/// Each plugin is taken once, however often it is wanted.
fn with_all_needed<'a>(
    game: &str,
    mut wanted: Vec<&'a Contribution>,
    installed: &'a Installed,
) -> Result<Vec<Chosen<'a>>> {
    let mut chosen: Vec<Chosen> = Vec::new();
    let mut next = 0;
    while let Some(&contribution) = wanted.get(next) {
        next += 1;
        let name = &contribution.plugin;
        if chosen.iter().any(|it| it.contribution.plugin == *name) {
            continue;
        }
        let (declarations, settings) = Declarations::split_off(&contribution.settings, name)?;
        for needed in declarations.needs.keys() {
            wanted.push(find(game, needed, installed)?.ok_or_else(|| {
                let why = not_installed(needed, installed);
                Error(format!("the plugin \"{name}\" {why}"))
            })?);
        }
        chosen.push(Chosen {
            contribution,
            declarations,
            settings,
        });
    }
    Ok(chosen)
}

/// `None` if no plugin has this name, and an error if only a broken one has.
fn find<'a>(game: &str, name: &str, installed: &'a Installed) -> Result<Option<&'a Contribution>> {
    let name = name.trim().to_lowercase();
    // A broken plugin goes by the name of its file, in which `_` and `-` are the same.
    let as_a_file = name.replace('_', "-");
    let mut all = installed.contributions.iter();
    let is_working = all.any(|it| it.plugin.replace('_', "-") == as_a_file);
    let broken = installed.broken.iter().find(|it| it.plugin == as_a_file);
    if !is_working && let Some(BrokenPlugin { plugin, why }) = broken {
        return Err(Error(format!(
            "the game \"{game}\" cannot use the plugin \"{plugin}\": {why}"
        )));
    }
    Ok(installed.contributions.iter().find(|it| it.plugin == name))
}

fn not_installed(name: &str, installed: &Installed) -> String {
    let name = name.trim().to_lowercase();
    let known = Vec::from_iter(installed.contributions.iter().map(|it| it.plugin.as_str()));
    let hint = if known.is_empty() {
        "none is (see --plugins)".into()
    } else {
        suggestion(&name, &known)
    };
    format!("needs the plugin \"{name}\", which is not installed; {hint}")
}
