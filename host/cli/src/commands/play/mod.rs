//! `dotbsp play`.

mod matches;
mod picture;
mod recording;
mod report;
mod route;
mod session;
mod source;

use crate::Status;
use crate::args::{Places, wrong_usage};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A route, or a <map>.manifest.json to play from spawn to finish by roles alone
    #[arg(value_name = "ROUTE | MANIFEST")]
    file: PathBuf,
    /// Give a body the inputs of this run, which the real engine recorded on the MANIFEST's map, and compare their positions
    #[arg(long, value_name = "FILE.tsv", conflicts_with_all = ["segment", "record", "manifest", "checkpoints", "picture"])]
    recording: Option<PathBuf>,
    /// Have bots play the MANIFEST's game against each other, and report how its rounds went
    #[arg(long = "match", conflicts_with_all = ["recording", "segment", "record", "manifest", "checkpoints", "picture"])]
    is_match: bool,
    /// With --match: how many bots play [default: 6]
    #[arg(long, value_name = "N", requires = "is_match", value_parser = clap::value_parser!(u8).range(1..=64))]
    players: Option<u8>,
    /// With --match: how many rounds they play [default: 3]
    #[arg(long, value_name = "R", requires = "is_match", value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: Option<u16>,
    /// Play only this segment, counted from 1, from the checkpoint that the one before left
    #[arg(long, value_name = "N")]
    segment: Option<NonZeroUsize>,
    /// Write the golden trace instead of comparing with it
    #[arg(long, conflicts_with_all = ["segment", "seed"])]
    record: bool,
    /// With --record: have the bot search afresh, and keep its inputs in <route>.run.json. Later runs replay those
    #[arg(long, requires = "record")]
    keep: bool,
    /// Play only this seed [default: the route's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play the route on this manifest [default: its stored map, regenerated]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Write where the bodies went, for `shot --path`. Of several seeds, the first that fails, or else the first. With --recording, the body's path and the recorded one
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// Draw where the way ends, for the seed that --path would take [default: only if the bot fails, into the user's cache folder]
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
    /// Where segments leave their checkpoints [default: the user's cache folder]
    #[arg(long, value_name = "DIR")]
    checkpoints: Option<PathBuf>,
}

pub fn run(places: &Places, args: Args) -> Result<Status> {
    let extension = args.file.extension().unwrap_or_default();
    anyhow::ensure!(
        !extension.eq_ignore_ascii_case("bsp"),
        "{}: name a route, or the <map>.manifest.json that `dotbsp regen` writes",
        args.file.display()
    );
    let is_manifest = extension.eq_ignore_ascii_case("json");
    if let Some(file) = &args.recording {
        if !is_manifest {
            wrong_usage("--recording goes with a MANIFEST");
        }
        let seed = args.seed.unwrap_or(0);
        return recording::run(places, &args.file, file, seed, args.path.as_deref());
    }
    if args.is_match {
        if !is_manifest {
            wrong_usage("--match goes with a MANIFEST");
        }
        return matches::run(places, &args);
    }
    if !is_manifest {
        return route::run(places, &args);
    }
    if args.record || args.segment.is_some() || args.manifest.is_some() {
        wrong_usage("--record, --segment and --manifest go with a ROUTE");
    }
    route::run_plain(places, &args)
}
