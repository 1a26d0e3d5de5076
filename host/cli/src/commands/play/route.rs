//! `dotbsp play` with the bot: a route, or a manifest from spawn to finish.

use super::Args;
use super::session::{Played, Session};
use crate::args::{Places, wrong_usage};
use crate::{Status, say};
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::{Manifest, Paths, document};
use dotbsp_play::Failure;
use dotbsp_play::golden::Golden;
use dotbsp_play::route::Route;
use dotbsp_store::files::write_whole;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Plays a manifest by its roles alone.
pub fn run_plain(places: &Places, args: &Args) -> Result<Status> {
    let route = Route::plain(args.seed.unwrap_or(0));
    let bytes = read(&args.file)?;
    let manifest = parse_manifest(&bytes, &args.file)?;
    let session = Session::new(places, &route, manifest, &bytes, None, None)?;
    let played = play_seeds(places, args, &route, &session)?;
    Ok(Status::failed_if(has_failed(&played)))
}

pub fn run(places: &Places, args: &Args) -> Result<Status> {
    let mut route = Route::parse(&read(&args.file)?)
        .map_err(|error| anyhow!(error.in_file(args.file.display())))?;
    if let Some(seed) = args.seed {
        route.seeds = vec![seed];
    }
    if let Some(number) = args.segment
        && number.get() > route.segments.len()
    {
        let count = say::count(route.segments.len(), "segment");
        wrong_usage(&format!("the route has {count}"));
    }
    let bytes = match &args.manifest {
        Some(path) => read(path)?,
        None => regenerate(places, &args.file, &route)?,
    };
    let manifest = parse_manifest(&bytes, args.manifest.as_ref().unwrap_or(&args.file))?;
    let golden_path = args.file.with_extension("golden.json");
    let golden: Option<Golden> = if args.record {
        None
    } else {
        document::read_if_present(&golden_path)?
    };
    let checkpoints = args.checkpoints.clone().or_else(usual_checkpoints);
    let session = Session::new(
        places,
        &route,
        manifest,
        &bytes,
        checkpoints,
        golden.as_ref(),
    )?;
    let played = play_seeds(places, args, &route, &session)?;

    if args.record {
        return record(&played, &golden_path);
    }
    let mut segments = route.segments.iter();
    let has_beats = segments.any(|segment| segment.beats().next().is_some());
    // A seed that was asked for by hand is an experiment, and needs no golden trace of its own.
    let is_experiment = args.seed.is_some() && golden.is_some();
    let mut lacks_golden = false;
    if has_beats
        && !is_experiment
        && let Some(unrecorded) = played.iter().find(|played| !played.was_compared)
    {
        say::error(format_args!(
            "{}: there is no golden trace for seed {}; --record writes it",
            golden_path.display(),
            unrecorded.seed
        ));
        lacks_golden = true;
    }
    if played.iter().any(|played| played.divergence.is_some()) {
        return Ok(Status::Diverged);
    }
    Ok(Status::failed_if(has_failed(&played) || lacks_golden))
}

/// Plays each seed, writes the path if one is asked for, and reports.
fn play_seeds(
    places: &Places,
    args: &Args,
    route: &Route,
    session: &Session,
) -> Result<Vec<Played>> {
    let segment = args.segment.map(|number| number.get() - 1);
    let played: Vec<Played> = route
        .seeds
        .par_iter()
        .map(|&seed| session.play(seed, segment))
        .collect::<Result<_>>()
        .with_context(|| args.file.display().to_string())?;

    let first_bad = played.iter().find(|played| !played.is_good());
    if let Some(path) = &args.path
        && let Some(shown) = first_bad.or(played.first())
    {
        let paths = Paths {
            paths: shown.paths.clone(),
            recorded: None,
        };
        write_whole(path, &document::compact(&paths))?;
    }
    for played in &played {
        if let Some(divergence) = &played.divergence {
            let file = args.file.display();
            say::error(format_args!("{file}: seed {} {divergence}", played.seed));
        }
        if let Some(failure) = &played.failure {
            report_failure(&args.file, played, failure);
        }
        if played.is_good() && !places.json {
            report_success(route, played);
        }
    }
    if places.json {
        say::json(
            &serde_json::json!({ "probe": route.is_probe, "hints": route.has_hints(), "runs": played }),
        );
    }
    Ok(played)
}

fn record(played: &[Played], golden_path: &Path) -> Result<Status> {
    if has_failed(played) {
        say::error("no golden trace is written for a route that fails");
        return Ok(Status::Failed);
    }
    let mut golden = Golden::default();
    for played in played {
        golden.record(played.seed, &played.beats);
    }
    write_whole(golden_path, &document::pretty(&golden))?;
    Ok(Status::Done)
}

fn has_failed(played: &[Played]) -> bool {
    played.iter().any(|played| played.failure.is_some())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| path.display().to_string())
}

fn parse_manifest(bytes: &[u8], source: &Path) -> Result<Manifest> {
    document::parse(bytes).with_context(|| source.display().to_string())
}

fn usual_checkpoints() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("dotbsp").join("checkpoints"))
}

/// A route in `games/<game>/routes/` is for that game, and by default for the map of its own name.
fn regenerate(places: &Places, file: &Path, route: &Route) -> Result<Vec<u8>> {
    let whole = std::path::absolute(file)?;
    let game_folder = whole
        .parent()
        .filter(|folder| folder.ends_with("routes"))
        .and_then(|routes| routes.parent()?.file_name())
        .map(|name| name.to_string_lossy());
    let file_stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let map = route.map.as_deref().unwrap_or(&file_stem);
    let name = match route.game.as_deref().or(game_folder.as_deref()) {
        Some(game) => format!("{game}/{map}"),
        None => map.to_owned(),
    };
    let manifest = crate::commands::with_job(places, &name, |job| {
        Ok(dotbsp_regen::regenerate(job)?.manifest().to_vec())
    });
    manifest.with_context(|| {
        format!(
            "{}: its map must be stored, or given with --manifest",
            file.display()
        )
    })
}

fn report_failure(file: &Path, played: &Played, failure: &Failure) {
    let mut place = file.display().to_string();
    let mut when = String::new();
    // Without a route file there is no line, and no beat that anyone named.
    if failure.line != 0 {
        place += &format!(":{}", failure.line);
        if let Some(beat) = &failure.before_beat {
            when = format!(" before the beat \"{beat}\"");
        }
    }
    // Adding 0 turns -0 into 0.
    let [x, y, z] = failure.farthest.to_array().map(|part| part.round() + 0.0);
    say::error(format_args!(
        "{place}: seed {} failed{when}: {}. It got as far as ({x}, {y}, {z}), at {:.1} s",
        played.seed, failure.cause, played.seconds
    ));
}

fn report_success(route: &Route, played: &Played) {
    let how = if route.is_probe {
        "the probe passed"
    } else if route.has_hints() {
        "finished with hints"
    } else {
        "finished"
    };
    let mut line = format!("seed {}: {how} at {:.1} s", played.seed, played.seconds);
    if played.was_compared {
        let beats = say::count(played.beats.len(), "beat");
        line += &format!("; {beats} as in the golden trace");
    }
    say::line(line);
}
