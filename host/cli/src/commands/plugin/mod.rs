//! `dotbsp plugin`: creating, checking, installing and listing plugins.

mod check;
mod install;
mod list;
mod new;
mod settings;

use crate::Status;
use crate::args::Places;
use anyhow::Result;
use dotbsp_store::GameName;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the installed plugins, and say why any was refused
    List,
    /// Print the settings that a game's plugins declare, as its game.toml can have them
    Settings { game: GameName },
    /// Write the crate of a new game's plugin, in a folder of its name
    New {
        /// Lower-case letters, digits and -. It names the plugin and its game
        name: String,
        /// Depend on the SDK in this folder [default: a copy of this dotbsp's, inside the crate]
        #[arg(long, value_name = "PATH")]
        sdk: Option<PathBuf>,
    },
    /// Check a plugin's level, layouts, tables, declarations, determinism, and save and restore
    Check {
        /// A library, or a crate, which is built first
        #[arg(value_name = "FILE | CRATE_DIR")]
        plugin: PathBuf,
    },
    /// Put a plugin into the plugins folder
    Install {
        /// A library, or a crate, which is built first
        #[arg(value_name = "FILE | CRATE_DIR")]
        plugin: PathBuf,
    },
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    match args {
        Args::List => list::run(places),
        Args::Settings { game } => settings::run(places, &game),
        Args::New { name, sdk } => new::run(places, &name, sdk.as_deref()),
        Args::Check { plugin } => check::run(places, &install::library(&plugin)?),
        Args::Install { plugin } => install::run(places, &install::library(&plugin)?),
    }
}
