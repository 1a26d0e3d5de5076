//! What is missing, ranked by the maps of one game that lack it, as one table serves one game.

use super::drafts::{self, Cells, Choice, pattern};
use crate::say;
use dotbsp_manifest::coverage::{Coverage, Kind};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// How many of a kind the page shows. It says so, and the TSV files have all.
const SHOWN: usize = 200;

/// By kind, and then by name and game.
#[derive(Default)]
pub struct Ranking(BTreeMap<Kind, BTreeMap<(String, String), Missing>>);

#[derive(Default)]
struct Missing {
    maps: usize,
    cost: u64,
    /// How many maps give each reason.
    reasons: BTreeMap<String, usize>,
    suggestion: Option<Cells>,
}

#[derive(Serialize)]
pub struct Table<'a> {
    kind: &'static str,
    /// The rule table that answers for it.
    rules: Option<&'static str>,
    /// What its costs count.
    unit: Option<&'static str>,
    count: usize,
    top: Vec<Ranked<'a>>,
    choices: Vec<Choice>,
    /// The name and the text of the TSV file that has all of it.
    pub file: &'static str,
    #[serde(skip)]
    pub text: String,
}

#[derive(Serialize)]
struct Ranked<'a> {
    name: &'a str,
    game: &'a str,
    pattern: String,
    maps: usize,
    cost: u64,
    reason: &'a str,
    suggestion: Option<Choice>,
}

impl Ranking {
    pub fn add(&mut self, coverage: &Coverage) {
        for (kind, names) in &coverage.missing {
            let of_kind = self.0.entry(*kind).or_default();
            for name in names {
                let missing = of_kind
                    .entry((name.clone(), coverage.game.clone()))
                    .or_default();
                missing.maps += 1;
                missing.cost += coverage
                    .costs
                    .get(kind)
                    .and_then(|it| it.get(name))
                    .unwrap_or(&0);
                let reason = coverage.reasons.get(kind).and_then(|it| it.get(name));
                *missing
                    .reasons
                    .entry(reason.cloned().unwrap_or_default())
                    .or_default() += 1;
                if let Some(cells) = coverage.suggestions.get(kind).and_then(|it| it.get(name)) {
                    missing.suggestion = Some(cells.clone());
                }
            }
        }
    }

    pub fn tables(&self) -> Vec<Table<'_>> {
        Kind::ALL
            .map(|(kind, label)| self.table(kind, label))
            .into()
    }

    fn table(&self, kind: Kind, label: &'static str) -> Table<'_> {
        let rules = drafts::table_for(kind);
        let of_kind = self.0.get(&kind).into_iter().flatten();
        let mut all = Vec::from_iter(of_kind.map(|((name, game), missing)| {
            let usual = missing.reasons.iter().max_by_key(|(_, maps)| **maps);
            let suggestion = rules.zip(missing.suggestion.as_ref());
            Ranked {
                name,
                game,
                pattern: pattern(name),
                maps: missing.maps,
                cost: missing.cost,
                reason: usual.map_or("", |(reason, _)| reason),
                suggestion: suggestion.map(|(table, cells)| drafts::suggested(table, cells)),
            }
        }));
        all.sort_by_key(|ranked| Reverse((ranked.maps, ranked.cost)));
        let text = match rules {
            Some(table) => rows(table, &all),
            None => list(&all),
        };
        let count = all.len();
        all.truncate(SHOWN);
        Table {
            kind: label,
            rules,
            unit: match kind {
                Kind::Textures | Kind::GlassOpaque => Some("area"),
                Kind::Models => Some("props"),
                Kind::Classes | Kind::Inputs | Kind::Outputs | Kind::Targets => Some("links"),
                _ => None,
            },
            count,
            top: all,
            choices: drafts::choices(kind),
            file: rules.unwrap_or(label),
            text,
        }
    }
}

/// Draft rows of a rule table, one for each name. One that would not help as it stands is a comment.
fn rows(table: &str, ranked: &[Ranked]) -> String {
    let mut by_pattern = BTreeMap::<&str, Vec<&Ranked>>::new();
    for missing in ranked.iter().filter(|it| !it.pattern.is_empty()) {
        by_pattern
            .entry(&missing.pattern)
            .or_default()
            .push(missing);
    }
    let columns = dotbsp_rules::usual_columns(table);
    let mut text = columns.join("\t") + "\n";
    for games in ranked
        .iter()
        .filter_map(|it| by_pattern.remove(it.pattern.as_str()))
    {
        let maps = games
            .iter()
            .map(|it| format!("{} of {}", say::count(it.maps, "map"), it.game));
        let note = Vec::from_iter(maps).join(", ");
        let (mark, cells) = match games.iter().find_map(|it| it.suggestion.as_ref()) {
            Some(choice) => (
                "",
                Vec::from_iter(choice.cells.iter().map(|it| it.1.as_str())),
            ),
            None => ("# ", vec!["?"; columns.len() - 2]),
        };
        text += &format!("{mark}{}\t{}\t{note}\n", games[0].pattern, cells.join("\t"));
    }
    text
}

/// For a kind that no rule table answers.
fn list(ranked: &[Ranked]) -> String {
    let lines = ranked.iter().map(|it| {
        let reason = say::escape_controls(it.reason);
        format!(
            "{}\t{}\t{}\t{}\t{reason}\n",
            it.pattern, it.game, it.maps, it.cost
        )
    });
    "name\tgame\tmaps\tlinks\treason\n".to_owned() + &String::from_iter(lines)
}
