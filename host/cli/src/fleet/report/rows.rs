//! What is missing, ranked by the maps that lack it, and the rows that would answer for it.

use crate::say::is_terminal_control;
use dotbsp_manifest::coverage::{Coverage, Kind};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// How many of a kind the page shows. The TSV files have all.
const SHOWN: usize = 40;

#[derive(Default)]
pub struct Ranking(BTreeMap<Kind, BTreeMap<String, Missing>>);

#[derive(Default)]
struct Missing {
    maps: usize,
    games: BTreeSet<String>,
    /// How many maps give each reason.
    reasons: BTreeMap<String, usize>,
}

#[derive(Serialize)]
pub struct Table<'a> {
    pub kind: &'static str,
    count: usize,
    top: Vec<Ranked<'a>>,
    /// For a kind that a rule table answers: all its rows, and those of `top`.
    #[serde(skip)]
    pub rows: Option<String>,
    top_rows: Option<String>,
}

#[derive(Serialize)]
struct Ranked<'a> {
    name: &'a str,
    maps: usize,
    games: &'a BTreeSet<String>,
    reason: &'a str,
}

impl Ranking {
    pub fn add(&mut self, coverage: &Coverage) {
        for (&kind, names) in &coverage.missing {
            let of_kind = self.0.entry(kind).or_default();
            for name in names {
                let missing = of_kind.entry(name.clone()).or_default();
                missing.maps += 1;
                missing.games.insert(coverage.game.clone());
                let reason = coverage.reasons.get(&kind).and_then(|all| all.get(name));
                *missing
                    .reasons
                    .entry(reason.cloned().unwrap_or_default())
                    .or_default() += 1;
            }
        }
    }

    pub fn tables(&self) -> Vec<Table<'_>> {
        let tables = Kind::ALL.into_iter().map(|(kind, label)| {
            let of_kind = self.0.get(&kind).into_iter().flatten();
            let mut all = Vec::from_iter(of_kind.map(|(name, missing)| {
                let usual = missing.reasons.iter().max_by_key(|(_, maps)| **maps);
                Ranked {
                    name,
                    maps: missing.maps,
                    games: &missing.games,
                    reason: usual.map_or("", |(reason, _)| reason),
                }
            }));
            all.sort_by_key(|ranked| Reverse(ranked.maps));
            let count = all.len();
            let every_row = rows(kind, &all);
            all.truncate(SHOWN);
            Table {
                kind: label,
                count,
                rows: every_row,
                top_rows: rows(kind, &all),
                top: all,
            }
        });
        tables.collect()
    }
}

/// Draft rows, as TSV, for the rule table that answers this kind. Each row's cells hold what the
/// fallback chose. `None` for a kind that no table answers.
fn rows(kind: Kind, ranked: &[Ranked]) -> Option<String> {
    let (columns, cells): (_, fn(&str) -> Option<&str>) = match kind {
        Kind::Textures => ("stand_in", |reason| reason.split([',', ' ']).next()),
        Kind::Models => ("shape\tsize", |_| Some("box\t16 16 16")),
        Kind::Sounds => ("stand_in", |_| Some("neutral")),
        // A class with a reason has a row already, and needs a component.
        Kind::Classes => ("treatment\tcomponent", |reason| {
            if reason.is_empty() {
                Some("generic\t")
            } else {
                None
            }
        }),
        _ => return None,
    };
    let mut seen = BTreeSet::new();
    let mut text = format!("match\t{columns}\tnote\n");
    for missing in ranked {
        let Some(cells) = cells(missing.reason) else {
            continue;
        };
        let pattern = pattern(missing.name);
        if !pattern.is_empty() && seen.insert(pattern.clone()) {
            let maps = crate::say::count(missing.maps, "map");
            text += &format!("{pattern}\t{cells}\t{maps}\n");
        }
    }
    Some(text)
}

/// A `match` cell for this name. A character that is special to a table or a spreadsheet becomes
/// the wildcard `?`, so the cell still matches the name.
fn pattern(name: &str) -> String {
    let last = name.chars().count().saturating_sub(1);
    let plain = name.chars().enumerate().map(|(at, c)| {
        let is_special = is_terminal_control(c)
            || matches!(c, '*' | '|' | '"' | '\\')
            || (at == 0 && matches!(c, '#' | '=' | '+' | '-' | '@'))
            || ((at == 0 || at == last) && c.is_whitespace());
        if is_special { '?' } else { c }
    });
    plain.collect()
}
