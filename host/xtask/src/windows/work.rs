//! The commands that each side runs. Every one of them must succeed.

use super::inputs::Inputs;
use super::serving;
use super::side::Side;
use crate::{Result, godot, listing, name_of};
use std::fs;
use std::path::Path;

const CREDIT: &str = "--author Someone --page nowhere";

pub fn all(side: &Side, inputs: &Inputs) -> Result<()> {
    store_samples(side)?;
    side.record(
        "store-awkward",
        &format!("store ../inputs/awkward.zip {CREDIT}"),
    )?;
    for [maps, credits] in inputs.real_maps {
        let line = format!("store ../inputs/{maps} --credits ../inputs/{credits}");
        side.record(&format!("store-{maps}"), &line)?;
    }
    side.record("check", "store --check")?;
    side.record("fleet", "fleet --out out --pictures")?;
    side.record("fleet-again", "fleet --out out --pictures")?;
    check_plugins(side)?;
    play_routes(side)?;
    play_matches(side)?;
    share_and_change_a_store(side)?;
    serving::check(side)
}

fn store_samples(side: &Side) -> Result<()> {
    for (game, id) in files_of_games("samples")? {
        let samples = format!("games/{game}/samples");
        side.run(
            &side.programs.program("dotbsp-mapgen"),
            &format!("{samples}/{id}.toml samples/{id}.bsp"),
        )?;
        side.dotbsp(&format!(
            "store samples/{id}.bsp --credits {samples}/credits.tsv"
        ))?;
    }
    Ok(())
}

fn check_plugins(side: &Side) -> Result<()> {
    let crates = listing(Path::new("plugins"))?;
    for (folder, library) in crates.iter().zip(godot::plugin_files(&side.programs)?) {
        let line = format!("plugin check plugins/{}", name_of(&library));
        side.record(&format!("check-{}", name_of(folder)), &line)?;
    }
    side.record("plugin-new", "plugin new coin-rush")
}

/// `play` itself fails if a route leaves its golden trace. Routes of maps that are not stored are passed over.
fn play_routes(side: &Side) -> Result<()> {
    for (game, id) in files_of_games("routes")? {
        let route = format!("games/{game}/routes/{id}.toml");
        let text = fs::read_to_string(&route)?;
        let named = text.lines().find_map(|line| line.strip_prefix("map = "));
        let map = named.map_or(id.as_str(), |quoted| quoted.trim_matches('"'));
        if side.folder.join("out").join(&game).join(map).is_dir() {
            let files = format!("--checkpoints checkpoints --path paths/{id}.json");
            side.record(&format!("route-{id}"), &format!("play {route} {files}"))?;
        }
    }
    Ok(())
}

/// A round between bots on each sample, and a run whose whole state is saved.
fn play_matches(side: &Side) -> Result<()> {
    for (game, id) in files_of_games("samples")? {
        let manifest = format!("out/{game}/{id}/{id}.manifest.json");
        side.record(
            &format!("match-{id}"),
            &format!("play {manifest} --match --rounds 1"),
        )?;
        side.dotbsp(&format!(
            "run {manifest} --seconds 20 --bodies --save saves/{id}"
        ))?;
    }
    Ok(())
}

/// In a store of its own: runs at the same time, and then a map that is replaced, and others that are removed.
fn share_and_change_a_store(side: &Side) -> Result<()> {
    let line = |words: &str| format!("{words} --store second/store");
    let samples = listing(&side.folder.join("samples"))?;
    let stores = samples.iter().map(|map| {
        line(&format!(
            "store samples/{} ../inputs/awkward.bsp {CREDIT}",
            name_of(map)
        ))
    });
    at_the_same_time(side, stores.collect())?;
    let shards = (1..=3).map(|shard| line(&format!("fleet --out second/out --shard {shard}/3")));
    at_the_same_time(side, shards.collect())?;

    fs::copy(&samples[0], side.folder.join("awkward.bsp"))?;
    side.record("replace", &line("store awkward.bsp --replace"))?;
    for map in &samples[1..] {
        let id = map.file_stem().unwrap_or_default().display();
        side.dotbsp(&line(&format!("store --remove default/{id}")))?;
    }
    side.record("repair", &line("store --repair"))?;
    side.record("prune", &line("fleet --out second/out"))
}

fn at_the_same_time(side: &Side, lines: Vec<String>) -> Result<()> {
    std::thread::scope(|scope| {
        let start = |line: String| {
            scope.spawn(move || side.dotbsp(&line).map_err(|error| error.to_string()))
        };
        for run in Vec::from_iter(lines.into_iter().map(start)) {
            run.join().map_err(|_| "a run panicked")??;
        }
        Ok(())
    })
}

/// The game and the name of each TOML file in this folder of every game.
fn files_of_games(folder: &str) -> Result<Vec<(String, String)>> {
    let mut found = Vec::new();
    for game in listing(Path::new("games"))? {
        for file in listing(&game.join(folder)).unwrap_or_default() {
            if let Some(id) = name_of(&file).strip_suffix(".toml") {
                found.push((name_of(&game), id.to_owned()));
            }
        }
    }
    Ok(found)
}
