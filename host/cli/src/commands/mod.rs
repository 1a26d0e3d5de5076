//! One file for each command: its arguments, and what it prints.

pub mod classes;
pub mod defs;
pub mod explain;
pub mod plugin;
pub mod regen;
pub mod shot;
pub mod store;

mod scripts;

use anyhow::{Result, bail};
use dotbsp_store::{MapHash, MapName, Store};

/// The shortest start of a hash that is taken for one.
const LEAST_HASH: usize = 8;

/// The stored maps that `GAME/MAP`, a game, a hash or a map's id stands for.
fn select(store: &Store, text: &str) -> Result<Vec<(MapName, MapHash)>> {
    let wanted = text.trim().trim_end_matches('/').to_lowercase();
    let maps = store.maps()?;
    type Test<'a> = &'a dyn Fn(&MapName, &MapHash) -> bool;
    let tests: [Test; 4] = [
        &|name, _| name.to_string() == wanted,
        &|name, _| name.game.as_str() == wanted,
        &|_, hash| wanted.len() >= LEAST_HASH && hash.as_str().starts_with(&wanted),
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
