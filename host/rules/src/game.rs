//! A game: what its plugins give, then what its folder overrides.

use crate::settings::Settings;
use crate::table::Tier;
use crate::tables::{NAMES, Source, Tables};
use crate::{Error, Profile, Result, map_tier, zones};
use dotbsp_formats::text::suggestion;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Three quarters of an inch, at which a player stands 1.37 m tall.
const METRES_PER_UNIT: f32 = 0.01905;
/// The classes that outlive a round in Half-Life 2: Deathmatch, whose rules
/// Counter-Strike's resemble.
const KEPT_CLASSES: &str = "worldspawn info_target func_wall func_illusionary func_brush func_buyzone \
    point_viewcontrol sky_camera env_sun env_wind env_fog_controller shadow_control env_soundscape* \
    move_rope keyframe_rope info_node* info_hint infodecal info_projecteddecal info_ladder info_player_*";
const SETTINGS: &str = "game.toml";

/// A plugin that could not be loaded.
#[derive(Debug, Clone)]
pub struct BrokenPlugin {
    pub plugin: String,
    pub why: String,
}

/// The plugins that were found.
#[derive(Debug, Clone, Default)]
pub struct Installed {
    pub contributions: Vec<Contribution>,
    pub broken: Vec<BrokenPlugin>,
}

/// The settings, tables and roles that one installed plugin adds to a game.
#[derive(Debug, Clone, Default)]
pub struct Contribution {
    pub plugin: String,
    /// `None` for a plugin that any game may list.
    pub game: Option<String>,
    /// Text in the form of a `game.toml`.
    pub settings: String,
    /// Each table's name, and the bytes of its TSV file.
    pub tables: Vec<(String, Vec<u8>)>,
    pub roles: Vec<Role>,
}

/// A role that a game looks for in its maps.
#[derive(Debug, Clone)]
pub struct Role {
    pub name: String,
    pub need: Need,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// A map without it borrows other spawns, and coverage says so.
    Spawn,
    /// Coverage lists it when a map has none.
    Required,
    Optional,
}

#[derive(Debug)]
pub struct Game {
    pub name: String,
    pub plugins: Vec<String>,
    pub metres_per_unit: f32,
    /// Whether the map's lightmaps are kept.
    pub baked_light: bool,
    pub solid_props: bool,
    pub allow_cvars: Vec<String>,
    /// The classes that a round restart leaves alone.
    pub kept_classes: Vec<String>,
    /// Whether the first round counts as restarted.
    pub restarts_before_play: bool,
    pub profile: Profile,
    pub roles: Vec<Role>,
    pub tables: Tables,
    folder: PathBuf,
    map_files: BTreeMap<String, PathBuf>,
    zone_files: BTreeMap<String, PathBuf>,
}

impl Game {
    /// Joins the installed plugins with `<games>/<name>/`, which need not exist.
    /// Unless `needs_plugin` is false, a game that finds no plugin must say `plugins = []`.
    pub fn load(
        name: &str,
        games: &Path,
        installed: &Installed,
        needs_plugin: bool,
    ) -> Result<Self> {
        let folder = entries(games)?
            .remove(name)
            .unwrap_or_else(|| games.join(name));
        let inside = entries(&folder)?;
        let settings = match inside.get(SETTINGS) {
            Some(path) => Settings::read(path)?,
            None => Settings::default(),
        };
        let settings_path = folder.join(SETTINGS);
        // A broken plugin cannot say which game it serves. If `game.toml` lists no plugins, one
        // named `<game>` or `<game>-*` is taken to be needed: maps would be wrong without it.
        let is_wanted = |plugin: &str| match &settings.plugins {
            Some(listed) => listed
                .iter()
                .any(|name| name.trim().to_lowercase().replace('_', "-") == plugin),
            None => format!("{plugin}-").starts_with(&format!("{}-", name.replace('_', "-"))),
        };
        let is_missing = |plugin: &str| {
            installed
                .contributions
                .iter()
                .all(|contribution| contribution.plugin.replace('_', "-") != plugin)
        };
        if let Some(BrokenPlugin { plugin, why }) = installed
            .broken
            .iter()
            .find(|broken| is_wanted(&broken.plugin) && is_missing(&broken.plugin))
        {
            return Err(Error(format!(
                "the game \"{name}\" cannot use the plugin \"{plugin}\": {why}"
            )));
        }
        let contributions = match &settings.plugins {
            Some(listed) => listed_contributions(name, listed, &installed.contributions)
                .map_err(|why| Error::at(&settings_path, why))?,
            None => installed
                .contributions
                .iter()
                .filter(|contribution| contribution.game.as_deref() == Some(name))
                .collect(),
        };
        if contributions.is_empty() && needs_plugin && settings.plugins.is_none() {
            let path = settings_path.display();
            return Err(Error(format!(
                "no installed plugin serves the game \"{name}\"; install one (see --plugins), or write `plugins = []` in {path}"
            )));
        }
        let given = contributions.iter().map(|contribution| {
            Settings::parse(
                &contribution.settings,
                &format!("plugin {}: settings", contribution.plugin),
            )
        });
        let given: Vec<Settings> = given.collect::<Result<_>>()?;
        refuse_overlap(name, &contributions, &given)?;
        let settings = given.into_iter().fold(settings, Settings::over);

        let profile = settings
            .profile()
            .map_err(|why| Error::at(&settings_path, why))?;
        let listing = |name: &str| {
            inside
                .get(name)
                .map_or(Ok(BTreeMap::new()), |folder| entries(folder))
        };
        Ok(Self {
            name: name.to_owned(),
            plugins: contributions
                .iter()
                .map(|contribution| contribution.plugin.clone())
                .collect(),
            metres_per_unit: settings.scale().unwrap_or(METRES_PER_UNIT),
            baked_light: settings.baked_light.unwrap_or(true),
            solid_props: settings.solid_props.unwrap_or(true),
            restarts_before_play: settings.restarts_before_play.unwrap_or(false),
            allow_cvars: Vec::from_iter(
                settings
                    .allow_cvars
                    .iter()
                    .flatten()
                    .map(|cvar| cvar.trim().to_lowercase()),
            ),
            profile,
            kept_classes: match settings.kept_classes {
                Some(listed) => listed
                    .iter()
                    .map(|class| class.trim().to_lowercase())
                    .collect(),
                None => KEPT_CLASSES.split(' ').map(str::to_owned).collect(),
            },
            roles: contributions
                .iter()
                .flat_map(|contribution| contribution.roles.clone())
                .collect(),
            tables: game_tier(&contributions, &listing("rules")?, &folder)?,
            map_files: listing("maps")?,
            zone_files: listing("zones")?,
            folder,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Changes whenever a setting or a role does. The tables have a fingerprint of their own.
    pub fn fingerprint(&self) -> String {
        format!(
            "{:?}",
            (
                &self.name,
                &self.plugins,
                self.metres_per_unit,
                self.baked_light,
                self.solid_props,
                &self.allow_cvars,
                &self.kept_classes,
                self.restarts_before_play,
                self.profile,
                &self.roles
            )
        )
    }

    /// The map tier, from its own rules and its zones; empty for most maps.
    pub fn map_tables(&self, id: &str) -> Result<Tables> {
        let file = format!("{id}.json");
        let mut tables = match self.map_files.get(&file) {
            Some(path) => map_tier::read(path, &self.folder)?,
            None => Tables::default(),
        };
        if let Some(path) = self.zone_files.get(&file) {
            zones::add(&mut tables, path, &self.folder, &self.roles)?;
        }
        Ok(tables)
    }
}

fn listed_contributions<'a>(
    game: &str,
    listed: &[String],
    installed: &'a [Contribution],
) -> std::result::Result<Vec<&'a Contribution>, String> {
    let mut contributions: Vec<&Contribution> = Vec::new();
    for name in listed.iter().map(|name| name.trim().to_lowercase()) {
        let Some(contribution) = installed
            .iter()
            .find(|contribution| contribution.plugin == name)
        else {
            let known: Vec<_> = installed
                .iter()
                .map(|contribution| contribution.plugin.as_str())
                .collect();
            let hint = if known.is_empty() {
                "none is (see --plugins)".into()
            } else {
                suggestion(&name, &known)
            };
            return Err(format!(
                "the game \"{game}\" needs the plugin \"{name}\", which is not installed; {hint}"
            ));
        };
        if contributions.iter().all(|listed| listed.plugin != name) {
            contributions.push(contribution);
        }
    }
    Ok(contributions)
}

/// Refuses two plugins that give a game the same role or setting. Overlapping table rows are
/// refused later, as they are read.
fn refuse_overlap(
    game: &str,
    contributions: &[&Contribution],
    settings: &[Settings],
) -> Result<()> {
    let mut given_by = BTreeMap::new();
    for (contribution, settings) in contributions.iter().zip(settings) {
        let roles = contribution
            .roles
            .iter()
            .map(|role| format!("the role \"{}\"", role.name));
        for item in roles.chain(settings.given().map(|key| format!("the setting {key}"))) {
            if let Some(other) = given_by.insert(item.clone(), &contribution.plugin) {
                return Err(Error(format!(
                    "the plugins \"{other}\" and \"{}\" both give {item} to the game \"{game}\"",
                    contribution.plugin
                )));
            }
        }
    }
    Ok(())
}

fn game_tier(
    contributions: &[&Contribution],
    files: &BTreeMap<String, PathBuf>,
    folder: &Path,
) -> Result<Tables> {
    let mut tables = Tables::default();
    let tier = Tier::Game;
    for contribution in contributions {
        for (table, bytes) in &contribution.tables {
            let file = &format!("plugin {}: rules/{table}.tsv", contribution.plugin);
            tables.add_tsv(
                &Source {
                    tier,
                    table,
                    file,
                    folder,
                },
                bytes,
            )?;
        }
    }
    tables.allow_overrides();
    for (name, path) in files {
        match name.split_once('.') {
            Some((table, "tsv")) => {
                let file = &path.display().to_string();
                tables.add_tsv(
                    &Source {
                        tier,
                        table,
                        file,
                        folder,
                    },
                    &crate::read(path)?,
                )?;
            }
            // A spreadsheet's "save as text" gives such names. Ignoring the file would lose rows.
            Some((table, "txt" | "csv" | "tsv.txt")) if NAMES.contains(&table) => {
                return Err(Error::at(
                    path,
                    format!("save it with tabs between the columns, as {table}.tsv"),
                ));
            }
            _ => {}
        }
    }
    Ok(tables)
}

/// What a folder holds, by lower-case name, less hidden files. Empty if it does not exist.
fn entries(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let listing = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
        listing => listing.map_err(|error| Error::at(folder, error))?,
    };
    let mut entries = BTreeMap::new();
    for entry in listing {
        let entry = entry.map_err(|error| Error::at(folder, error))?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if !name.starts_with(['.', '~'])
            && let Some(other) = entries.insert(name, entry.path())
        {
            return Err(Error::at(
                &entry.path(),
                format!(
                    "differs from {} only in letter case; keep one",
                    other.display()
                ),
            ));
        }
    }
    Ok(entries)
}
