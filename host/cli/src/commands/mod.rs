//! One file for each command: its arguments, and what it prints.

pub mod classes;
pub mod defs;
pub mod explain;
pub mod pack;
pub mod play;
pub mod plugin;
pub mod regen;
pub mod row;
pub mod run;
pub mod schema;
pub mod serve;
pub mod shot;
pub mod store;

mod scripts;

use crate::args::Places;
use crate::games::{ArtArgs, Games};
use anyhow::{Result, bail};
use dotbsp_regen::Job;
use dotbsp_store::{MapHash, MapName, Store};
use dotbsp_world::{Settings, Timing};
use std::fmt::Display;
use std::str::FromStr;

#[derive(clap::Args)]
struct ClockArgs {
    /// Ticks a second [default: 1 / 0.015]
    #[arg(long, value_name = "HZ", value_parser = within(1.0, 10_000.0))]
    rate: Option<f64>,
    /// Feeds the random streams
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// How a link's delay is rounded to ticks: to the nearest, or up as in the original
    #[arg(long, value_parser = ["nearest", "source"], default_value = "nearest")]
    timing: String,
}

impl ClockArgs {
    fn settings(&self) -> Settings {
        let timing = if self.timing == "source" {
            Timing::Source
        } else {
            Timing::Nearest
        };
        Settings {
            rate: self.rate.unwrap_or(Settings::default().rate),
            timing,
            seed: self.seed,
        }
    }
}

/// A parser for a numeric option that must lie in this range.
fn within<N: FromStr + PartialOrd + Display + Copy>(
    least: N,
    most: N,
) -> impl Fn(&str) -> Result<N, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|value| (least..=most).contains(value))
            .ok_or(format!("give a number from {least} to {most}"))
    }
}

/// A map may be named by the start of its hash, if that has at least this many digits.
const MIN_HASH_PREFIX: usize = 8;

/// The stored maps that `GAME/MAP`, a game, a hash or a map's id stands for.
fn select(store: &Store, text: &str) -> Result<Vec<(MapName, MapHash)>> {
    let wanted = text.trim().trim_end_matches('/').to_lowercase();
    let maps = store.maps()?;
    type Test<'a> = &'a dyn Fn(&MapName, &MapHash) -> bool;
    let tests: [Test; 4] = [
        &|name, _| name.to_string() == wanted,
        &|name, _| name.game.as_str() == wanted,
        &|_, hash| wanted.len() >= MIN_HASH_PREFIX && hash.as_str().starts_with(&wanted),
        &|name, _| name.id.as_str() == wanted,
    ];
    for test in tests {
        let chosen: Vec<_> = maps
            .iter()
            .filter(|(name, hash)| test(name, hash))
            .map(|(name, hash)| (name.clone(), hash.clone()))
            .collect();
        if !chosen.is_empty() {
            return Ok(chosen);
        }
    }
    bail!(
        "{text} is no file, and no map, game or hash in {}; `dotbsp store --list` shows what is stored",
        store.root().display()
    )
}

/// Calls regen on one stored map, under today's rules, without writing anything.
fn with_job<T>(
    places: &Places,
    text: &str,
    art: &ArtArgs,
    work: impl FnOnce(&Job) -> Result<T>,
) -> Result<T> {
    let store = places.store();
    let [(name, hash)] = &select(&store, text)?[..] else {
        bail!("{text} stands for several maps; name one as GAME/MAP");
    };
    let ready = Games::find(places).ready(&name.game, art)?;
    let game = &ready.game;
    let patched = store.entry(hash).patched(&name.id)?;
    let result = work(&Job {
        id: &name.id,
        hash,
        source: &patched.bytes,
        patches: &patched.notes,
        terms: &store.entry(hash).credit()?.terms,
        game,
        map_tables: &game.map_tables(name.id.as_str())?,
        base_game: &places.base_game()?,
        runtime: &ready.runtime,
    });
    ready.check()?;
    result
}
