//! `dotbsp play`.

mod session;

use crate::args::{Places, wrong_usage};
use crate::{Status, say};
use anyhow::{Context, Result, anyhow};
use dotbsp_manifest::{Manifest, Paths, document};
use dotbsp_play::golden::Golden;
use dotbsp_play::route::Route;
use dotbsp_store::files::write_whole;
use rayon::prelude::*;
use session::{Played, Session};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A route, or a <map>.manifest.json to play from spawn to finish by roles alone
    #[arg(value_name = "ROUTE | MANIFEST")]
    file: PathBuf,
    /// Play only this segment, counted from 1, from the checkpoint that the one before left
    #[arg(long, value_name = "N")]
    segment: Option<NonZeroUsize>,
    /// Write the golden trace instead of comparing with it
    #[arg(long, conflicts_with_all = ["segment", "seed"])]
    record: bool,
    /// Play only this seed [default: the route's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play the route on this manifest [default: its stored map, regenerated]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Write where the bodies went, for `shot --path`. Of several seeds, the first that fails, or else the first
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Where segments leave their checkpoints [default: the user's cache folder]
    #[arg(long, value_name = "DIR")]
    checkpoints: Option<PathBuf>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let is_route = !args
        .file
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    if !is_route && (args.record || args.segment.is_some() || args.manifest.is_some()) {
        wrong_usage("--record, --segment and --manifest go with a ROUTE");
    }
    anyhow::ensure!(
        !args
            .file
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("bsp")),
        "{}: name a route, or the <map>.manifest.json that `dotbsp regen` writes",
        args.file.display()
    );
    let read = |path: &Path| std::fs::read(path).with_context(|| path.display().to_string());
    let mut route = match is_route {
        true => Route::parse(&read(&args.file)?)
            .map_err(|error| anyhow!(error.in_file(args.file.display())))?,
        false => Route::plain(0),
    };
    route.seeds = args.seed.map_or(route.seeds, |seed| vec![seed]);
    if args
        .segment
        .is_some_and(|number| number.get() > route.segments.len())
    {
        wrong_usage(&format!(
            "the route has {}",
            say::count(route.segments.len(), "segment")
        ));
    }
    let source = if is_route {
        args.manifest.as_ref()
    } else {
        Some(&args.file)
    };
    let bytes = source.map_or_else(|| regenerate(places, &args.file, &route), |path| read(path))?;
    let manifest: Manifest = document::parse(&bytes)
        .with_context(|| source.unwrap_or(&args.file).display().to_string())?;

    let golden_path = args.file.with_extension("golden.json");
    let has_beats = is_route
        && route
            .segments
            .iter()
            .any(|segment| segment.beats().next().is_some());
    let golden: Option<Golden> = if is_route && !args.record {
        document::read_if_present(&golden_path)?
    } else {
        None
    };
    let checkpoints = args
        .checkpoints
        .clone()
        .or_else(|| Some(dirs::cache_dir()?.join("dotbsp").join("checkpoints")))
        .filter(|_| is_route);
    let session = Session::new(
        places,
        &route,
        manifest,
        &bytes,
        checkpoints,
        golden.as_ref(),
    )?;
    let played = route
        .seeds
        .par_iter()
        .map(|&seed| session.play(seed, args.segment.map(|number| number.get() - 1)));
    let played: Vec<Played> = played
        .collect::<Result<_>>()
        .with_context(|| args.file.display().to_string())?;

    if let Some((path, shown)) = args.path.as_ref().zip(
        played
            .iter()
            .find(|played| !played.is_good())
            .or(played.first()),
    ) {
        write_whole(
            path,
            &document::compact(&Paths {
                paths: shown.paths.clone(),
            }),
        )?;
    }
    played
        .iter()
        .for_each(|played| report(&args.file, &route, played, places.json));
    if places.json {
        say::json(
            &serde_json::json!({ "probe": route.is_probe, "hints": route.has_hints(), "runs": played }),
        );
    }
    let has_failed = played.iter().any(|played| played.failure.is_some());
    if args.record && has_failed {
        say::error("no golden trace is written for a route that fails");
    } else if args.record {
        let mut golden = Golden::default();
        played
            .iter()
            .for_each(|played| golden.record(played.seed, &played.beats));
        write_whole(&golden_path, &document::pretty(&golden))?;
    }
    let unrecorded = played.iter().find(|played| {
        has_beats
            && !args.record
            && golden
                .as_ref()
                .is_none_or(|golden| !golden.runs.contains_key(&played.seed))
    });
    // A seed that was asked for by hand is an experiment, and needs none.
    let unrecorded = unrecorded.filter(|_| args.seed.is_none() || golden.is_none());
    if let Some(played) = unrecorded {
        say::error(format_args!(
            "{}: there is no golden trace for seed {}; --record writes it",
            golden_path.display(),
            played.seed
        ));
    }
    Ok(
        match played.iter().any(|played| played.divergence.is_some()) {
            true => Status::Diverged,
            false => Status::failed_if(has_failed || unrecorded.is_some()),
        },
    )
}

/// A route in `games/<game>/routes/` is for that game, and by default for the map of its own name.
fn regenerate(places: &Places, file: &Path, route: &Route) -> Result<Vec<u8>> {
    let whole = std::path::absolute(file)?;
    let folder = whole
        .parent()
        .filter(|folder| folder.ends_with("routes"))
        .and_then(|routes| routes.parent()?.file_name());
    let game = route
        .game
        .clone()
        .or(folder.map(|name| name.to_string_lossy().into()));
    let map = route.map.clone().unwrap_or(
        file.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
    );
    let name = game.map_or(map.clone(), |game| format!("{game}/{map}"));
    let manifest = super::with_job(places, &name, |job| {
        Ok(dotbsp_regen::regenerate(job)?.manifest().to_vec())
    });
    manifest.with_context(|| {
        format!(
            "{}: its map must be stored, or given with --manifest",
            file.display()
        )
    })
}

fn report(file: &Path, route: &Route, played: &Played, as_json: bool) {
    let Played { seed, seconds, .. } = played;
    if let Some(divergence) = &played.divergence {
        say::error(format_args!("{}: seed {seed} {divergence}", file.display()));
    }
    if let Some(failure) = &played.failure {
        let line = if failure.line == 0 {
            String::new()
        } else {
            format!(":{}", failure.line)
        };
        let beat = failure
            .before_beat
            .as_ref()
            .filter(|_| failure.line != 0)
            .map_or(String::new(), |beat| format!(" before the beat \"{beat}\""));
        let [x, y, z] = failure.farthest.to_array().map(|part| part.round() + 0.0);
        say::error(format_args!(
            "{}{line}: seed {seed} failed{beat}: {}. It got as far as ({x}, {y}, {z}), at {seconds:.1} s",
            file.display(),
            failure.cause
        ));
    }
    if played.is_good() && !as_json {
        let how = match (route.is_probe, route.has_hints()) {
            (true, _) => "the probe passed",
            (false, true) => "finished with hints",
            (false, false) => "finished",
        };
        let golden = if played.was_compared {
            format!(
                "; {} as in the golden trace",
                say::count(played.beats.len(), "beat")
            )
        } else {
            String::new()
        };
        say::line(format_args!("seed {seed}: {how} at {seconds:.1} s{golden}"));
    }
}
