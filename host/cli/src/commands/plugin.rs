//! `dotbsp plugin`.

use crate::args::Places;
use crate::{Status, say};
use anyhow::Result;
use serde::Serialize;

#[derive(clap::Subcommand)]
pub enum Args {
    /// List the installed plugins, and say why any was refused
    List,
}

#[derive(Serialize)]
struct Listed {
    name: String,
    game: Option<String>,
    version: String,
    level: u32,
    path: String,
}

pub fn run(places: &Places, Args::List: Args) -> Result<Status> {
    let folders = places.plugin_folders();
    let found = dotbsp_loader::find(&folders);
    let plugins = found.plugins.into_iter().map(|plugin| Listed {
        name: plugin.name,
        game: plugin.description.game.into_option().map(String::from),
        version: plugin.description.version.into(),
        level: plugin.level,
        path: plugin.path.display().to_string(),
    });
    let plugins: Vec<_> = plugins.collect();

    if places.json {
        let refused = found.refused.iter().map(|refusal| serde_json::json!({ "path": refusal.path.to_string_lossy(), "cause": refusal.cause.to_string() }));
        say::json(
            &serde_json::json!({ "plugins": plugins, "refused": refused.collect::<Vec<_>>() }),
        );
        return Ok(Status::Done);
    }
    if plugins.is_empty() {
        let folders: Vec<_> = folders
            .iter()
            .map(|folder| folder.display().to_string())
            .collect();
        say::line(format_args!("No plugins in {}", folders.join(" or ")));
    } else {
        let rows = plugins.into_iter().map(|plugin| {
            vec![
                plugin.name,
                plugin.game.unwrap_or("any".into()),
                plugin.version,
                plugin.level.to_string(),
                plugin.path,
            ]
        });
        say::table(&["plugin", "game", "version", "level", "path"], rows);
    }
    found
        .refused
        .iter()
        .for_each(|refusal| say::line(format_args!("refused: {refusal}")));
    Ok(Status::Done)
}
