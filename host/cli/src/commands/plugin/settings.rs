//! `dotbsp plugin settings`.

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::Result;
use dotbsp_rules::declared::as_toml;
use dotbsp_store::GameName;

/// What it prints can be pasted into the game's `game.toml`.
pub fn run(places: &Places, name: &GameName) -> Result<Status> {
    let game = Games::find(places).load(name)?;
    let settings = game.declared.iter().zip(game.settings.values());
    if places.json {
        let listed = settings.map(|((name, declared), value)| {
            serde_json::json!({
                "name": name,
                "value": value,
                "default": declared.default,
                "help": declared.help,
            })
        });
        say::json(&serde_json::json!({ "settings": Vec::from_iter(listed) }));
        return Ok(Status::Done);
    }
    if game.declared.is_empty() {
        say::line(format_args!("The game \"{name}\" has no settings"));
        return Ok(Status::Done);
    }
    say::line("[settings]");
    for ((name, declared), value) in settings {
        let (expected, default) = (declared.expected(), as_toml(&declared.default));
        say::line(format_args!("# {}", declared.help));
        say::line(format_args!("# Give {expected}. The default is {default}."));
        say::line(format_args!("{name} = {}", as_toml(value)));
    }
    Ok(Status::Done)
}
