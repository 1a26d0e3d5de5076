//! `dotbsp defs`.

use crate::args::Places;
use crate::{Status, say};
use anyhow::{Result, ensure};
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::catalogue::Catalogue;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Build the class catalogue from FGD files and datamap dumps, and count the base-game records
    Build {
        /// [default: the --defs folder]
        dir: Option<PathBuf>,
        /// Where to write the catalogue
        #[arg(long, value_name = "FILE", default_value = "rules/entity_defs.json")]
        out: PathBuf,
    },
    /// List the Source games that Steam has installed, which --steam reads
    Find,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    match args {
        Args::Build { dir, out } => build(places, dir, &out),
        Args::Find => find(places),
    }
}

fn find(places: &Places) -> Result<Status> {
    let games = places.installed_games()?;
    if places.json {
        let games = games.iter().map(|game| {
            let content = Vec::from_iter(game.content.iter().map(|it| it.to_string_lossy()));
            let folder = game.folder.to_string_lossy();
            serde_json::json!({ "title": game.title, "folder": folder, "content": content })
        });
        say::json(&serde_json::json!({ "games": Vec::from_iter(games) }));
        return Ok(Status::Done);
    }
    for game in &games {
        say::line(format_args!("{}: {}", game.title, game.folder.display()));
        for source in &game.content {
            say::line(format_args!("  {}", source.display()));
        }
    }
    Ok(Status::Done)
}

fn build(places: &Places, dir: Option<PathBuf>, out: &Path) -> Result<Status> {
    let folder = dir.unwrap_or_else(|| places.defs());
    ensure!(folder.is_dir(), "{}: no such folder", folder.display());
    let built = Catalogue::build(&folder)?;
    built.warnings.iter().for_each(say::warning);
    let base_game = BaseGame::open(&folder)?;
    let [surfaces, prop_data, sounds, soundscapes] = base_game.scripts().counts();
    let records = [
        ("materials", base_game.count(".vmt")),
        ("textures", base_game.count(".vtf")),
        ("models", base_game.count(".mdl")),
        ("surfaces", surfaces),
        ("prop_data", prop_data),
        ("sound_scripts", sounds),
        ("soundscapes", soundscapes),
    ];
    let classes = built.catalogue.classes.len();
    ensure!(
        classes > 0 || records.iter().any(|(_, count)| *count > 0),
        "{}: no FGD files, datamap dumps or base-game records here",
        folder.display()
    );
    // A folder of records alone must not empty the catalogue.
    if classes > 0 {
        dotbsp_store::files::write_whole(out, built.catalogue.to_json().as_bytes())?;
    }

    if places.json {
        let records = std::collections::BTreeMap::from(records);
        say::json(
            &serde_json::json!({ "classes": classes, "records": records, "warnings": built.warnings }),
        );
        return Ok(Status::Done);
    }
    let sources = format!(
        "{} and {}",
        say::count(built.fgd_files, "FGD file"),
        say::count(built.datamap_dumps, "datamap dump")
    );
    if classes == 0 {
        say::line(format_args!(
            "No classes are defined here, so {} is left as it is",
            out.display()
        ));
    } else {
        say::line(format_args!(
            "{classes} classes from {sources}, in {}",
            out.display()
        ));
    }
    let records = records.map(|(kind, count)| format!("{count} {}", kind.replace('_', " ")));
    say::line(format_args!(
        "Base-game records, which regen reads in place through --defs: {}",
        records.join(", ")
    ));
    Ok(Status::Done)
}
