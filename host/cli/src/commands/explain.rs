//! `dotbsp explain`.

use crate::args::Places;
use crate::games::ArtArgs;
use crate::{Status, say};
use anyhow::{Result, bail};
use dotbsp_regen::explain::{self, Answer};

use serde_json::Value;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "GAME/MAP")]
    map: String,
    /// A texture, model, sound, class or role
    name: String,
    #[command(flatten)]
    art: ArtArgs,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let (name, answers) = super::with_job(places, &args.map, &args.art, |job| {
        Ok((
            format!("{}/{}", job.game.name, job.id),
            explain::name(job, &args.name)?,
        ))
    })?;
    if answers.is_empty() {
        bail!(
            "{name} has no texture, model, sound or class called {}, and no row matches that name",
            args.name
        );
    }
    if places.json {
        say::json(&serde_json::json!({ "map": name, "answers": answers }));
    } else {
        answers.iter().for_each(print);
    }
    Ok(Status::Done)
}

fn print(answer: &Answer) {
    let source = match (&answer.row, &answer.inferred) {
        (Some(row), _) => row.to_string(),
        (None, Some(guess)) => format!(
            "inferred by the plugin {}: {}",
            guess.plugin, guess.evidence
        ),
        (None, None) => "no row matches, so the fallback answers".to_owned(),
    };
    say::line(format_args!("{}: {source}", answer.table));
    for reason in &answer.not_inferred {
        say::line(format_args!("  {reason}"));
    }
    let Some(Value::Object(fields)) = &answer.result else {
        return say::line(format_args!("  this map does not use {}", answer.name));
    };
    let facts = fields.iter().filter_map(|(field, value)| match value {
        Value::Null | Value::Bool(false) => None,
        Value::Array(items) if items.is_empty() => None,
        Value::Bool(true) => Some(field.clone()),
        Value::String(text) => Some(format!("{field} {text}")),
        other => Some(format!("{field} {other}")),
    });
    say::line(format_args!("  {}", facts.collect::<Vec<_>>().join(", ")));
}
