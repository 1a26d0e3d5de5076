//! `dotbsp play --recording`.

use crate::args::Places;
use crate::games::Games;
use crate::{Status, say};
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::{Manifest, Paths, document};
use dotbsp_play::recording::{Divergence, Recording, Replay, TOLERANCE, replay};
use dotbsp_store::files::write_whole;
use dotbsp_world::{Settings, Timing, World, plain};
use glam::DVec3;
use serde::Serialize;
use std::path::Path;
use std::sync::Arc;

#[derive(Serialize)]
struct Report<'a> {
    tick_rate: f64,
    tolerance: f64,
    #[serde(flatten)]
    replay: &'a Replay,
}

pub fn run(
    places: &Places,
    manifest: &Path,
    file: &Path,
    seed: u64,
    path_file: Option<&Path>,
) -> Result<Status> {
    let bytes = std::fs::read(file).with_context(|| file.display().to_string())?;
    let recording =
        Recording::parse(&bytes).map_err(|error| anyhow!(error.in_file(file.display())))?;
    let manifest: Manifest = document::read(manifest)?;
    let (plugins, _) = Games::open(places, &manifest.plugins)?;
    // A game's rounds and respawns were not part of the recorded run.
    let world = World::new(
        Arc::new(manifest.into()),
        Arc::new(plugins.components().without_games()),
        Settings {
            rate: recording.rate,
            timing: Timing::Source,
            seed,
        },
        plain::callables(),
    );
    let replay = replay(world, &recording, &plain::callables);

    if let Some(path_file) = path_file {
        let recorded = recording.rows.iter().filter_map(|row| row.origin);
        let paths = Paths {
            paths: vec![
                replay.path.iter().map(|origin| origin.as_vec3()).collect(),
                recorded.map(|origin| origin.as_vec3()).collect(),
            ],
            recorded: Some(1),
        };
        write_whole(path_file, &document::compact(&paths))?;
    }
    if places.json {
        say::json(&Report {
            tick_rate: recording.rate,
            tolerance: TOLERANCE,
            replay: &replay,
        });
    } else {
        print(&replay);
    }
    let Some(divergence) = &replay.divergence else {
        return Ok(Status::Done);
    };
    say::error(format_args!(
        "{}:{}: at tick {} the body is {:.2} units from the recording",
        file.display(),
        divergence.line,
        divergence.tick,
        divergence.distance
    ));
    Ok(Status::Diverged)
}

fn print(replay: &Replay) {
    // Rounded down, so that only a whole match reads as 100%.
    let percent = (replay.within * 1000 / replay.ticks) as f64 / 10.0;
    say::line(format_args!(
        "{} of {} ticks ({percent:.1}%) lie within {TOLERANCE} units; the largest distance is {:.2}",
        replay.within, replay.ticks, replay.largest_distance
    ));
    for tick in &replay.half_presses {
        say::line(format_args!(
            "A key was taken to be half pressed at tick {tick}: the next teleport then comes in the row whose view shows it"
        ));
    }
    if let Some(divergence) = &replay.divergence {
        print_divergence(divergence);
    }
}

fn print_divergence(divergence: &Divergence) {
    let Divergence { recorded, body, .. } = divergence;
    say::line(format_args!(
        "The first that does not is tick {}:",
        divergence.tick
    ));
    say::line(format_args!(
        "  recorded  at {}, velocity {}",
        vector(recorded.origin),
        recorded.velocity.map_or("unknown".into(), vector)
    ));
    let mut state = match &body.ground {
        _ if body.is_on_ladder => "on a ladder".to_owned(),
        Some(ground) => format!("standing on {ground}"),
        None => "in the air".to_owned(),
    };
    for (holds, words) in [
        (body.is_crouched, ", crouched"),
        (body.was_teleported, ", just teleported"),
        (!body.is_alive, ", dead"),
    ] {
        if holds {
            state += words;
        }
    }
    say::line(format_args!(
        "  body      at {}, velocity {}, {state}",
        vector(body.origin),
        vector(body.velocity)
    ));
    if body.touching.is_empty() {
        say::line("  touching  nothing");
    } else {
        say::line(format_args!("  touching  {}", body.touching.join(", ")));
    }
}

fn vector(vector: DVec3) -> String {
    format!("({:.2}, {:.2}, {:.2})", vector.x, vector.y, vector.z)
}
