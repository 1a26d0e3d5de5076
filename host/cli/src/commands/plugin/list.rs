//! `dotbsp plugin list`.

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::Result;
use dotbsp_loader::Plugin;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Listed {
    name: String,
    game: Option<String>,
    version: String,
    level: u32,
    path: String,
}

impl From<Plugin> for Listed {
    fn from(Plugin { path, summary }: Plugin) -> Self {
        Self {
            name: summary.name,
            game: summary.game,
            version: summary.version,
            level: summary.level,
            path: path.display().to_string(),
        }
    }
}

pub fn run(places: &Places) -> Result<Status> {
    let found = Games::find(places).found;
    let plugins = Vec::from_iter(found.plugins.into_iter().map(Listed::from));
    if places.json {
        let refused = found.refused.iter().map(|refusal| {
            serde_json::json!({ "path": refusal.path.to_string_lossy(), "cause": refusal.cause.to_string() })
        });
        say::json(&serde_json::json!({ "plugins": plugins, "refused": Vec::from_iter(refused) }));
        return Ok(Status::Done);
    }
    if plugins.is_empty() {
        let folders = Vec::from_iter(
            places
                .plugin_folders()
                .iter()
                .map(|folder| folder.display().to_string()),
        );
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
    for refusal in &found.refused {
        say::line(format_args!("refused: {refusal}"));
    }
    Ok(Status::Done)
}
