//! `dotbsp defs`.

use crate::args::Places;
use crate::{Status, say};
use anyhow::{Result, ensure};
use dotbsp_rules::base_game::BaseGame;
use dotbsp_rules::catalogue::Catalogue;
use std::path::PathBuf;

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
}

pub fn run(places: &Places, Args::Build { dir, out }: Args) -> Result<Status> {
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
        dotbsp_store::files::write_whole(&out, built.catalogue.to_json().as_bytes())?;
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
