//! A cache of each plugin file's summary, kept between runs. Starting a worker for every plugin
//! again would take half the time of a `fleet` that has nothing to do.

use super::outputs::Outputs;
use crate::args::Places;
use crate::games::Games;
use dotbsp_loader::Summary;
use dotbsp_manifest::document::{self, Document};
use dotbsp_store::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

#[derive(Default, Serialize, Deserialize)]
struct Known {
    /// By the fingerprint of the file and of this program.
    plugins: BTreeMap<String, Summary>,
}

impl Document for Known {
    const FORMAT: &str = "dot-bsp-known-plugins";
    const VERSION: u32 = 1;
}

/// Finds the installed plugins, using the cache where it can. Refusals are not cached.
pub fn find<'a>(places: &'a Places, outputs: &Outputs) -> Games<'a> {
    let file = outputs.known_plugins();
    let before: Known = document::read(&file).unwrap_or_default();
    let now = Mutex::new(Known::default());
    let games = Games::find_with(places, |path, digests| {
        let ask = || places.worker(path).summary();
        let Ok(digest) = digests.of(path) else {
            return ask();
        };
        let key = outputs.fingerprint(&digest);
        let summary = match before.plugins.get(&key) {
            Some(cached) => cached.clone(),
            None => ask()?,
        };
        let mut now = now.lock().unwrap_or_else(PoisonError::into_inner);
        now.plugins.insert(key, summary.clone());
        Ok(summary)
    });
    let now = now.into_inner().unwrap_or_else(PoisonError::into_inner);
    // In a folder that cannot be written, the next run asks again.
    _ = files::write_whole(&file, &document::compact(&now));
    games
}
