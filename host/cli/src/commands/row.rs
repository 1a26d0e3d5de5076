//! `dotbsp row`.

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Context, Result};
use dotbsp_formats::{text, tsv};
use dotbsp_store::{GameName, files};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    game: GameName,
    #[arg(value_parser = ["textures", "materials", "models", "sounds", "classes", "roles"])]
    table: String,
    /// The name or the pattern that the row is for
    #[arg(value_name = "MATCH")]
    pattern: String,
    /// Its other cells, such as stand_in=brick
    #[arg(value_name = "COLUMN=VALUE", required = true, value_parser = cell)]
    cells: Vec<(String, String)>,
}

fn cell(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text.split_once('=').ok_or("write it as COLUMN=VALUE")?;
    Ok((column.to_owned(), value.to_owned()))
}

/// If the game does not load with the row, the table is put back as it was.
pub fn run(places: &Places, args: &Args) -> Result<Status> {
    let games = Games::find(places);
    let folder = games.load(&args.game)?.folder().join("rules");
    let path = table_in(&folder, &args.table);
    let before = path.exists().then(|| std::fs::read(&path)).transpose();
    let before = before.with_context(|| path.display().to_string())?;
    let mut table = text::decode(before.as_deref().unwrap_or_default())?.to_string();
    if !table.is_empty() && !table.ends_with('\n') {
        table.push('\n');
    }
    let columns = args.cells.iter().map(|(column, _)| column.as_str());
    let header = tsv::line(["match"].into_iter().chain(columns));
    let is_a_header = |line: &&str| {
        line.split('\t')
            .any(|it| it.trim().eq_ignore_ascii_case("match"))
    };
    if table.lines().rfind(is_a_header) != Some(header.trim_end()) {
        table += &header;
    }
    let values = args.cells.iter().map(|(_, value)| value.as_str());
    table += &tsv::line([args.pattern.as_str()].into_iter().chain(values));

    files::write_whole(&path, table.as_bytes())?;
    if let Err(error) = games.load(&args.game) {
        match before {
            Some(before) => files::write_whole(&path, &before)?,
            None => files::remove(&path)?,
        }
        return Err(error.context("the row was not added"));
    }
    let line = table.lines().count();
    if places.json {
        say::json(&serde_json::json!({ "file": path.to_string_lossy(), "line": line }));
    } else {
        say::line(format_args!(
            "added {}:{line}; run `dotbsp fleet` again",
            path.display()
        ));
    }
    Ok(Status::Done)
}

/// The table's file in whatever letter case it has, or else a new one.
fn table_in(folder: &Path, table: &str) -> PathBuf {
    let name = format!("{table}.tsv");
    let mut files = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let found = files.find(|file| file.file_name().eq_ignore_ascii_case(&name));
    found.map_or(folder.join(name), |file| file.path())
}
