//! The commands, and the options that all of them share.

use crate::commands;
use crate::worker::Worker;
use anyhow::{Context, ensure};
use clap::{CommandFactory, Parser, Subcommand};
use dotbsp_rules::base_game::{BaseGame, InstalledGame, installed_games};
use dotbsp_store::{Store, Syncer};
use std::path::{Path, PathBuf};

/// Turns compiled Source-engine maps into worlds that other games can ship, and
/// says exactly what it could not carry over.
#[derive(Parser)]
#[command(
    name = "dotbsp",
    version,
    after_help = "Exit status: 0 done; 1 something failed, though the other maps were finished; 2 wrong usage; 3 the ratchet rose or a trace diverged."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub places: Places,
}

#[derive(Subcommand)]
pub enum Command {
    /// Store maps from files, folders and archives; list, check, repair or remove stored ones
    Store(commands::store::Args),
    /// Regenerate one map or one game
    Regen(commands::regen::RegenArgs),
    /// Regenerate every stored map whose inputs have changed
    Fleet(commands::regen::FleetArgs),
    /// Show which tier, file and line answered for a texture, model, sound or class
    Explain(commands::explain::Args),
    /// Work with the folder of base-game definitions
    #[command(subcommand)]
    Defs(commands::defs::Args),
    /// Add a row to one of a game's rule tables
    Row(commands::row::Args),
    /// Work with art packs, which replace stand-ins
    #[command(subcommand)]
    Pack(commands::pack::Args),
    /// Rank the entity classes of maps, with their components
    Classes(commands::classes::Args),
    /// Draw a picture of a regenerated map, with no GPU
    Shot(commands::shot::Args),
    /// Run a map's logic headless, and print what it did and what went unhandled
    Run(commands::run::Args),
    /// Play a route with the bot and compare with its golden trace, try a map from spawn to finish, or replay a run that the real engine recorded
    Play(commands::play::Args),
    /// Run a map, and serve a page in which to walk it
    Serve(commands::serve::Args),
    /// Work with game plugins
    #[command(subcommand)]
    Plugin(commands::plugin::Args),
    /// Print the JSON Schema of one of the files that dotbsp writes
    Schema { file: commands::schema::File },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    PluginWorker(crate::worker::Args),
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Places {
    /// The store of source maps [default: ~/mapsrc/store]
    #[arg(long, global = true, env = "DOTBSP_STORE", value_name = "DIR")]
    store: Option<PathBuf>,
    /// Base-game records and entity definitions [default: ~/mapsrc/defs]
    #[arg(long, global = true, env = "DOTBSP_DEFS", value_name = "DIR")]
    defs: Option<PathBuf>,
    /// Also read the base games that Steam has installed: all, or those whose title or folder holds GAME
    #[arg(long, global = true, value_name = "GAME", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub steam: Option<String>,
    /// Where Steam is installed [default: its usual place]
    #[arg(long, global = true, env = "DOTBSP_STEAM_DIR", value_name = "DIR")]
    steam_dir: Option<PathBuf>,
    /// Each game's settings, rules and committed coverage
    #[arg(
        long,
        global = true,
        env = "DOTBSP_GAMES",
        value_name = "DIR",
        default_value = "games"
    )]
    pub games: PathBuf,
    /// Where the plugin libraries are [default: the user's data folder, then beside this program]
    #[arg(long, global = true, env = "DOTBSP_PLUGINS", value_name = "DIR")]
    plugins: Option<PathBuf>,
    /// How many seconds a plugin may take over one question before it is stopped
    #[arg(long, global = true, env = "DOTBSP_PLUGIN_TIMEOUT", value_name = "S", default_value = "20", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    plugin_timeout: u64,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Places {
    pub fn store(&self) -> Store {
        let store = Store::at(self.store.clone().unwrap_or_else(|| in_home("store")));
        let no_sync = std::env::var_os("DOTBSP_NO_SYNC").unwrap_or_default();
        if no_sync.is_empty() || no_sync == "0" {
            store
        } else {
            store.with_syncer(Syncer::none())
        }
    }

    /// A folder with the same parent as the store.
    pub fn beside_store(&self, name: &str) -> PathBuf {
        match &self.store {
            Some(store) => store.with_file_name(name),
            None => in_home(name),
        }
    }

    pub fn defs(&self) -> PathBuf {
        self.defs.clone().unwrap_or_else(|| in_home("defs"))
    }

    pub fn base_game(&self) -> anyhow::Result<BaseGame> {
        if let Some(named) = &self.defs
            && !named.exists()
        {
            crate::say::warning(format_args!(
                "{}: no such folder, so no base-game records are used",
                named.display()
            ));
        }
        let mut sources = vec![self.defs()];
        if self.steam.is_some() {
            let games = self.installed_games()?;
            sources.extend(games.into_iter().flat_map(|game| game.content));
        }
        Ok(BaseGame::open_all(&sources)?)
    }

    /// Those that `--steam` names, or all. It is an error if there is none.
    pub fn installed_games(&self) -> anyhow::Result<Vec<InstalledGame>> {
        let root = self.steam_dir.clone().or_else(usual_steam_folder);
        let root = root.context("Steam is not in its usual place; give --steam-dir")?;
        ensure!(root.is_dir(), "{}: no such folder", root.display());
        let mut games = installed_games(&root)?;
        let titles = Vec::from_iter(games.iter().map(|game| game.title.clone()));
        let root = root.display();
        ensure!(!games.is_empty(), "{root}: Steam has no Source game here");
        let wanted = self.steam.as_deref().unwrap_or_default();
        games.retain(|game| game.is_called(wanted));
        ensure!(
            !games.is_empty(),
            "{root}: no game is called \"{wanted}\"; Steam has {}",
            titles.join(", ")
        );
        Ok(games)
    }

    pub fn worker(&self, plugin: &Path) -> Worker {
        Worker {
            plugin: plugin.to_owned(),
            seconds: self.plugin_timeout,
        }
    }

    /// This program again, which finds the same plugins.
    pub fn command(&self) -> std::io::Result<std::process::Command> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.envs(self.plugins.iter().map(|folder| ("DOTBSP_PLUGINS", folder)));
        command.env("DOTBSP_PLUGIN_TIMEOUT", self.plugin_timeout.to_string());
        Ok(command)
    }

    /// Where to look for plugins. This never defaults to the current folder, because opening a
    /// library runs its code.
    pub fn plugin_folders(&self) -> Vec<PathBuf> {
        if let Some(named) = &self.plugins {
            return vec![named.clone()];
        }
        let data = dirs::data_dir().map(|data| data.join("dotbsp").join("plugins"));
        let beside = std::env::current_exe()
            .ok()
            .and_then(|program| Some(program.parent()?.to_owned()));
        data.into_iter().chain(beside).collect()
    }
}

/// Ends the program with status 2, for a mistake that the parser cannot see.
pub fn wrong_usage(message: &str) -> ! {
    Args::command()
        .error(clap::error::ErrorKind::ArgumentConflict, message)
        .exit()
}

fn usual_steam_folder() -> Option<PathBuf> {
    const IN_HOME: [&str; 4] = [
        ".steam/steam",
        ".local/share/Steam",
        ".var/app/com.valvesoftware.Steam/.local/share/Steam",
        "Library/Application Support/Steam",
    ];
    let home = dirs::home_dir()?;
    let on_windows = std::env::var_os("ProgramFiles(x86)").map(|it| Path::new(&it).join("Steam"));
    let mut folders = IN_HOME.iter().map(|it| home.join(it)).chain(on_windows);
    folders.find(|folder| folder.is_dir())
}

fn in_home(folder: &str) -> PathBuf {
    let home = dirs::home_dir()
        .unwrap_or_else(|| wrong_usage(&format!("there is no home folder; give --{folder}")));
    home.join("mapsrc").join(folder)
}
