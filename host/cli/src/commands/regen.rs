//! `dotbsp regen` and `dotbsp fleet`: which maps are regenerated.

use super::store::ImportArgs;
use crate::Status;
use crate::args::{Places, wrong_usage};
use crate::fleet::{self, Mode, OutputArgs};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct RegenArgs {
    /// A stored map, a game, or a file, which is stored first
    #[arg(value_name = "HASH | GAME/MAP | GAME | FILE")]
    target: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten, next_help_heading = "Options for a FILE")]
    import: ImportArgs,
}

#[derive(clap::Args)]
pub struct FleetArgs {
    #[command(flatten)]
    output: OutputArgs,
    /// How many maps to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Take only share I of N, for a CI matrix; count from 1 to N, or from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Draw each map that the report has no picture of
    #[arg(long)]
    pictures: bool,
    /// Have the bot or a match try each map that has not been tried, and add that to its verdict
    #[arg(long)]
    play: bool,
}

#[derive(Clone, Copy)]
struct Shard {
    index: u64,
    count: u64,
}

pub fn chosen(places: &Places, args: RegenArgs) -> Result<Status> {
    args.output.check_usage(false);
    let store = places.store();
    let (maps, errors) = if args.target.is_file() {
        let imported = super::store::import(&store, &[args.target], args.import)?;
        (
            imported
                .stored
                .into_iter()
                .map(|stored| (stored.name, stored.hash))
                .collect(),
            imported.errors,
        )
    } else {
        let maps = super::select(&store, &args.target.to_string_lossy())?;
        if args.import != ImportArgs::default() {
            wrong_usage(
                "--game, --author, --page, --licence, --art-permission, --credits and --replace go with a FILE",
            );
        }
        (maps, Vec::new())
    };
    fleet::run(places, &args.output, Mode::Chosen, maps, errors)
}

pub fn fleet(places: &Places, args: FleetArgs) -> Result<Status> {
    args.output.check_usage(args.shard.is_none());
    let store = places.store();
    anyhow::ensure!(
        store.root().is_dir(),
        "{}: there is no store here; store some maps first, or give --store",
        store.root().display()
    );
    if let Some(jobs) = args.jobs {
        rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.get())
            .build_global()?;
    }
    // By hash, so that a map stays in its shard when others come and go.
    let is_in_shard = |hash: &str| {
        args.shard.is_none_or(|shard| {
            u64::from_str_radix(hash, 16)
                .is_ok_and(|hash| hash % shard.count == shard.index % shard.count)
        })
    };
    let maps = store
        .maps()?
        .into_iter()
        .filter(|(_, hash)| is_in_shard(hash.short()));
    fleet::run(
        places,
        &args.output,
        Mode::Fleet {
            has_all_maps: args.shard.is_none(),
            draws_pictures: args.pictures,
            plays: args.play,
        },
        maps.collect(),
        Vec::new(),
    )
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((index, count)) if count > 0 && index <= count => Ok(Self { index, count }),
            _ => Err("write it as I/N, such as 1/4, with I no larger than N"),
        }
    }
}
