//! The rows in the user's tables that match nothing.

use super::Outcome;
use dotbsp_rules::{Origin, Tier};
use dotbsp_store::{MapHash, MapName};
use std::collections::BTreeMap;

/// A game's row counts only if all of that game's stored maps were done, as any might use it.
pub fn of(outcomes: &[Outcome], stored: &BTreeMap<MapName, MapHash>) -> Vec<Origin> {
    let mut unused = Vec::new();
    for maps in outcomes.chunk_by(|a, b| a.name.game == b.name.game) {
        let done = maps.iter().filter_map(|outcome| outcome.done.as_ref());
        let rows = Vec::from_iter(done.map(|done| &done.unused_rows));
        let of_maps = rows.iter().copied().flatten();
        unused.extend(of_maps.filter(|row| row.tier == Tier::Map).cloned());

        let of_game = stored.keys().filter(|name| name.game == maps[0].name.game);
        if rows.len() < of_game.count() {
            continue;
        }
        let place = |row: &Origin| (row.file.clone(), row.line);
        let mut misses = BTreeMap::new();
        for row in rows.iter().copied().flatten() {
            misses.entry(place(row)).or_insert((row, 0)).1 += 1;
        }
        let missed_by_all = misses
            .into_values()
            .filter(|(row, count)| row.tier == Tier::Game && *count == rows.len());
        unused.extend(missed_by_all.map(|(row, _)| row.clone()));
    }
    unused
}
