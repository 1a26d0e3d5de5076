//! A game: what its plugins give, then what its folder overrides.

mod plugins;

use crate::declared::Declared;
use crate::pack::Packs;
use crate::settings::{Declarations, Settings};
use crate::table::{PLUGIN_FILE, Tier};
use crate::tables::{NAMES, Source, Tables};
use crate::weapons::{self, Weapons};
use crate::{Error, Profile, Result, map_tier, zones};
use dotbsp_formats::text::game_path;
use dotbsp_manifest::{ArtSource, SettingValue, Weapon};
use std::collections::{BTreeMap, BTreeSet};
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
    pub art: ArtSource,
    pub packs: Packs,
    pub profile: Profile,
    pub roles: Vec<Role>,
    pub tables: Tables,
    pub weapons: Vec<Weapon>,
    /// The settings that its plugins declare, and the value of each.
    pub declared: BTreeMap<String, Declared>,
    pub settings: BTreeMap<String, SettingValue>,
    /// The models and sounds that every map must have ready for it.
    pub models: BTreeSet<String>,
    pub sounds: BTreeSet<String>,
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
        let chosen = plugins::choose(name, &settings, &settings_path, installed, needs_plugin)?;
        plugins::refuse_overlap(name, &chosen)?;
        let contributions = Vec::from_iter(chosen.iter().map(|it| it.contribution));
        let mut declared = Declarations::default();
        let mut settings = settings;
        for plugin in chosen {
            declared.declares.extend(plugin.declarations.declares);
            declared.models.extend(plugin.declarations.models);
            declared.sounds.extend(plugin.declarations.sounds);
            settings = settings.over(plugin.settings);
        }
        let profile = settings
            .profile()
            .map_err(|why| Error::at(&settings_path, why))?;
        let listing = |name: &str| {
            inside
                .get(name)
                .map_or(Ok(BTreeMap::new()), |folder| entries(folder))
        };
        let (tables, weapons) = game_tier(&contributions, &listing("rules")?, &folder)?;
        let of_weapons = weapons.iter().flat_map(|it| [&it.model, &it.projectile]);
        let models = declared.models.keys().chain(of_weapons.flatten());
        let of_weapons = weapons.iter().filter_map(|weapon| weapon.sound.as_ref());
        let sounds = declared.sounds.keys().chain(of_weapons);
        let mut packs = Packs::default();
        for pack in &settings.packs {
            packs.add(&folder.join(pack.replace('\\', "/")))?;
        }
        Ok(Self {
            art: settings.art.unwrap_or_default(),
            packs,
            settings: settings.values_of(&declared.declares)?,
            models: models.map(|path| game_path(path)).collect(),
            sounds: sounds.map(|name| game_path(name)).collect(),
            declared: declared.declares,
            weapons,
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
            tables,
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
                (&self.roles, self.art, self.packs.fingerprint()),
                (&self.weapons, &self.settings, &self.models, &self.sounds),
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

fn game_tier(
    contributions: &[&Contribution],
    files: &BTreeMap<String, PathBuf>,
    folder: &Path,
) -> Result<(Tables, Vec<Weapon>)> {
    let mut all = (Tables::default(), Weapons::default());
    let add = |(tables, weapons): &mut (Tables, Weapons), table: &str, file: &str, bytes: &[u8]| {
        if table == weapons::TABLE {
            return weapons.add_tsv(file, bytes, &mut tables.warnings);
        }
        let source = Source {
            tier: Tier::Game,
            table,
            file,
            folder,
        };
        tables.add_tsv(&source, bytes)
    };
    for contribution in contributions {
        for (table, bytes) in &contribution.tables {
            let file = format!("{PLUGIN_FILE}{}: rules/{table}.tsv", contribution.plugin);
            add(&mut all, table, &file, bytes)?;
        }
    }
    all.0.allow_overrides();
    all.1.allow_overrides();
    for (name, path) in files {
        match name.split_once('.') {
            Some((table, "tsv")) => {
                add(
                    &mut all,
                    table,
                    &crate::origin_file(path),
                    &crate::read(path)?,
                )?;
            }
            // A spreadsheet's "save as text" gives such names. Ignoring the file would lose rows.
            Some((table, "txt" | "csv" | "tsv.txt"))
                if NAMES.contains(&table) || table == weapons::TABLE =>
            {
                return Err(Error::at(
                    path,
                    format!("save it with tabs between the columns, as {table}.tsv"),
                ));
            }
            _ => {}
        }
    }
    let (tables, weapons) = all;
    Ok((tables, weapons.rows))
}

/// What a folder holds, by lower-case name, less hidden files. Empty if it does not exist.
pub(crate) fn entries(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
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
