//! `dotbsp play` with the bot: a route, or a manifest from spawn to finish.

use super::session::{Played, Recorded, Session};
use super::source::Source;
use super::{Args, picture, report};
use crate::args::{Places, wrong_usage};
use crate::{Status, say};
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::{Paths, document};
use dotbsp_play::golden::Golden;
use dotbsp_play::kept::KeptRun;
use dotbsp_play::route::Route;
use dotbsp_store::files::write_whole;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// What takes the place of a route's `toml` in the names of the files beside it.
const GOLDEN: &str = "golden.json";
const KEPT_RUN: &str = "run.json";

/// Plays a manifest by its roles alone.
pub fn run_plain(places: &Places, args: &Args) -> Result<Status> {
    let route = Route::plain(args.seed.unwrap_or(0));
    let map = Source::File(args.file.clone());
    let played = play_seeds(places, args, &route, &map, None, Recorded::default())?;
    Ok(Status::failed_if(has_failed(&played)))
}

pub fn run(places: &Places, args: &Args) -> Result<Status> {
    let route = read_route(args)?;
    let map = match &args.manifest {
        Some(path) => Source::File(path.clone()),
        None => Source::of_route(places, &args.file, &route)?,
    };
    let mut recorded = Recorded::default();
    if !args.record {
        recorded.golden = document::read_if_present(&args.file.with_extension(GOLDEN))?;
    }
    if !args.keep {
        recorded.kept = document::read_if_present(&args.file.with_extension(KEPT_RUN))?;
    }
    // A seed that was asked for by hand is an experiment, and needs no golden trace of its own.
    let is_experiment = args.seed.is_some() && recorded.golden.is_some();
    let checkpoints = args.checkpoints.clone().or_else(|| in_cache("checkpoints"));
    let played = play_seeds(places, args, &route, &map, checkpoints, recorded)?;

    if args.record {
        return record(&played, &args.file, args.keep);
    }
    let mut segments = route.segments.iter();
    let has_beats = segments.any(|segment| segment.beats().next().is_some());
    let mut lacks_golden = false;
    if has_beats
        && !is_experiment
        && let Some(unrecorded) = played.iter().find(|played| !played.was_compared)
    {
        say::error(format_args!(
            "{}: there is no golden trace for seed {}; --record writes it",
            args.file.with_extension(GOLDEN).display(),
            unrecorded.seed
        ));
        lacks_golden = true;
    }
    if played.iter().any(|played| played.divergence.is_some()) {
        return Ok(Status::Diverged);
    }
    Ok(Status::failed_if(has_failed(&played) || lacks_golden))
}

fn read_route(args: &Args) -> Result<Route> {
    let name = args.file.display();
    let bytes = std::fs::read(&args.file).with_context(|| name.to_string())?;
    let mut route = Route::parse(&bytes).map_err(|error| anyhow!(error.in_file(name)))?;
    if let Some(seed) = args.seed {
        route.seeds = vec![seed];
    }
    if let Some(number) = args.segment
        && number.get() > route.segments.len()
    {
        let count = say::count(route.segments.len(), "segment");
        wrong_usage(&format!("the route has {count}"));
    }
    Ok(route)
}

/// Plays each seed, shows the first that fails or else the first, and reports.
fn play_seeds(
    places: &Places,
    args: &Args,
    route: &Route,
    map: &Source,
    checkpoints: Option<PathBuf>,
    recorded: Recorded,
) -> Result<Vec<Played>> {
    let bytes = map.manifest()?;
    let manifest_file = args.manifest.as_ref().unwrap_or(&args.file);
    let manifest = document::parse(&bytes).with_context(|| manifest_file.display().to_string())?;
    let session = Session::new(places, route, manifest, &bytes, checkpoints, recorded)?;
    let segment = args.segment.map(|number| number.get() - 1);
    let mut played: Vec<Played> = route
        .seeds
        .par_iter()
        .map(|&seed| session.play(seed, segment))
        .collect::<Result<_>>()
        .with_context(|| args.file.display().to_string())?;

    let shown = played
        .iter()
        .position(|played| !played.is_good())
        .unwrap_or(0);
    // The result is told even if a file cannot be written.
    let written = show(args, map, &mut played[shown]);
    report::print(&args.file, route, &played, places.json);
    written.map(|()| played)
}

/// Writes the path and the picture that are asked for. Where the bot has failed, there is a picture in any case.
fn show(args: &Args, map: &Source, played: &mut Played) -> Result<()> {
    if let Some(file) = &args.path {
        let paths = Paths {
            paths: played.paths.clone(),
            recorded: None,
        };
        write_whole(file, &document::compact(&paths))?;
    }
    let traveller = played
        .failure
        .as_ref()
        .and_then(|failure| failure.traveller);
    let way = &played.paths[traveller.unwrap_or(0)];
    if let Some(file) = &args.picture {
        picture::write(map, way, file)?;
        played.picture = Some(file.display().to_string());
    } else if traveller.is_some()
        && let Some(file) = usual_picture(&args.file)
    {
        match picture::write(map, way, &file) {
            Ok(()) => played.picture = Some(file.display().to_string()),
            Err(error) => say::warning(format_args!("no picture is drawn: {error}")),
        }
    }
    Ok(())
}

fn record(played: &[Played], route: &Path, keeps_run: bool) -> Result<Status> {
    if has_failed(played) {
        say::error("no golden trace is written for a route that fails");
        return Ok(Status::Failed);
    }
    let mut golden = Golden::default();
    let mut kept = KeptRun::default();
    for played in played {
        golden.record(played.seed, &played.beats);
        kept.keep(played.seed, &played.searches);
    }
    write_whole(&route.with_extension(GOLDEN), &document::pretty(&golden))?;
    if keeps_run {
        write_whole(&route.with_extension(KEPT_RUN), &document::compact(&kept))?;
    }
    Ok(Status::Done)
}

fn has_failed(played: &[Played]) -> bool {
    played.iter().any(|played| played.failure.is_some())
}

fn in_cache(folder: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("dotbsp").join(folder))
}

/// One for each route or manifest, so a later failure takes the place of an earlier one.
fn usual_picture(played: &Path) -> Option<PathBuf> {
    Some(
        in_cache("pictures")?
            .join(played.file_name()?)
            .with_extension("png"),
    )
}
