//! Kept runs: the inputs that the bot found for a route, so that a long search need not be made again.

use dotbsp_manifest::document::Document;
use dotbsp_plugin::component::{Buttons, Command};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In all, for one seed: more than four hours.
const MOST_TICKS: u64 = 1_000_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct KeptRun {
    /// By seed, and then for each step that the bot had to think about.
    runs: BTreeMap<u64, Vec<Vec<Held>>>,
}

/// A number of ticks, and the `forward`, `side`, `buttons` and `look` of each.
type Held = (u32, f32, f32, Buttons, Option<[f32; 2]>);

impl Document for KeptRun {
    const FORMAT: &str = "dot-bsp-run";
    const VERSION: u32 = 1;

    fn fault(&self) -> Option<String> {
        for (seed, searches) in &self.runs {
            let held = || searches.iter().flatten();
            if held().map(|held| u64::from(held.0)).sum::<u64>() > MOST_TICKS {
                return Some(format!("seed {seed} has more than {MOST_TICKS} ticks"));
            }
            if held().any(|&(_, forward, side, ..)| forward.abs() > 1.0 || side.abs() > 1.0) {
                return Some(format!("seed {seed} moves harder than a key can"));
            }
        }
        None
    }
}

impl KeptRun {
    pub fn keep(&mut self, seed: u64, searches: &[Vec<Command>]) {
        let shorten = |commands: &Vec<Command>| {
            let stretches = commands.chunk_by(|a, b| a == b);
            let held = stretches.map(|same| {
                let Command {
                    forward,
                    side,
                    look,
                    buttons,
                } = same[0];
                (same.len() as u32, forward, side, buttons, look)
            });
            held.collect()
        };
        self.runs
            .insert(seed, searches.iter().map(shorten).collect());
    }

    /// The commands of each search, tick by tick. `None` if that seed was not kept.
    pub fn searches(&self, seed: u64) -> Option<Vec<Vec<Command>>> {
        let repeat = |&(ticks, forward, side, buttons, look): &Held| {
            std::iter::repeat_n(
                Command {
                    forward,
                    side,
                    look,
                    buttons,
                },
                ticks as usize,
            )
        };
        let searches = self.runs.get(&seed)?.iter();
        Some(
            searches
                .map(|held| held.iter().flat_map(repeat).collect())
                .collect(),
        )
    }
}
