//! Golden traces: the state at each beat of a route, and the first place where a run differs.

use crate::state::{Fields, State};
use dotbsp_manifest::document::Document;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Raise this when a change makes the bot take other ways.
const BOT_REVISION: u32 = 2;
/// The fields of the game and of a body that say how a run came out, whichever way the bot took.
const OUTCOME: [&str; 6] = ["round", "phase", "winner", "alive", "team", "role"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Golden {
    /// The revision of the bot that it was recorded with.
    #[serde(default = "first_revision")]
    bot: u32,
    /// By seed.
    pub runs: BTreeMap<u64, Vec<Recorded>>,
}

fn first_revision() -> u32 {
    1
}

impl Default for Golden {
    fn default() -> Self {
        Self {
            bot: BOT_REVISION,
            runs: BTreeMap::new(),
        }
    }
}

impl Document for Golden {
    const FORMAT: &str = "dot-bsp-golden";
    const VERSION: u32 = 1;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Beat {
    pub name: String,
    pub state: State,
}

/// A beat, as what has changed since the one before. `None` is a subject that has gone.
#[derive(Debug, Serialize, Deserialize)]
pub struct Recorded {
    beat: String,
    changes: BTreeMap<String, Option<Fields>>,
}

#[derive(Debug, Serialize)]
pub struct Divergence {
    pub beat: String,
    /// Each field that differs, with what the golden trace and the run have. The first is the likeliest cause.
    pub fields: Vec<(String, Option<String>, Option<String>)>,
}

impl Golden {
    pub fn record(&mut self, seed: u64, beats: &[Beat]) {
        let (empty, mut recorded) = (State::default(), Vec::new());
        for (beat, before) in beats.iter().zip(
            [&empty]
                .into_iter()
                .chain(beats.iter().map(|beat| &beat.state)),
        ) {
            let gone = before
                .0
                .keys()
                .filter(|subject| !beat.state.0.contains_key(*subject))
                .map(|subject| (subject.clone(), None));
            let changed = beat
                .state
                .0
                .iter()
                .filter(|(subject, fields)| before.0.get(*subject) != Some(fields));
            recorded.push(Recorded {
                beat: beat.name.clone(),
                changes: changed
                    .map(|(subject, fields)| (subject.clone(), Some(fields.clone())))
                    .chain(gone)
                    .collect(),
            });
        }
        self.runs.insert(seed, recorded);
    }

    /// The tick and name of each beat.
    pub fn schedule(&self, seed: u64) -> Vec<(u64, String)> {
        let mut tick = 0;
        let beats = self.runs.get(&seed).into_iter().flatten().map(|recorded| {
            let game = recorded.changes.get("game").and_then(Option::as_ref);
            tick = game
                .and_then(|game| game.get("tick")?.parse().ok())
                .unwrap_or(tick);
            (tick, recorded.beat.clone())
        });
        beats.collect()
    }

    /// Whether it was recorded with a bot that takes other ways than today's.
    pub fn is_of_another_bot(&self) -> bool {
        self.bot != BOT_REVISION
    }

    /// `beats` begin after `skipped` of the route's. If `is_whole`, no beat of the golden trace may be left over.
    pub fn compare(
        &self,
        seed: u64,
        skipped: usize,
        beats: &[Beat],
        is_whole: bool,
    ) -> Option<Divergence> {
        self.compare_where(seed, skipped, beats, is_whole, |_| true)
    }

    /// As [`compare`](Self::compare), but for nothing that depends on the bot's way or on how long that takes.
    pub fn compare_outcome(
        &self,
        seed: u64,
        skipped: usize,
        beats: &[Beat],
        is_whole: bool,
    ) -> Option<Divergence> {
        self.compare_where(seed, skipped, beats, is_whole, |field| {
            OUTCOME.contains(&field)
        })
    }

    fn compare_where(
        &self,
        seed: u64,
        skipped: usize,
        beats: &[Beat],
        is_whole: bool,
        counts: fn(&str) -> bool,
    ) -> Option<Divergence> {
        let mut expected = self.beats(seed).skip(skipped);
        for found in beats {
            let fields = match expected.next() {
                Some(beat) if beat.name == found.name => {
                    differences(&beat.state, &found.state, counts)
                }
                other => vec![(
                    "beat".into(),
                    other.map(|beat| beat.name),
                    Some(found.name.clone()),
                )],
            };
            if !fields.is_empty() {
                let beat = found.name.clone();
                return Some(Divergence { beat, fields });
            }
        }
        if !is_whole {
            return None;
        }
        let left_over = expected.next()?.name;
        Some(Divergence {
            fields: vec![("beat".into(), Some(left_over.clone()), None)],
            beat: left_over,
        })
    }

    /// Each beat with its whole state.
    fn beats(&self, seed: u64) -> impl Iterator<Item = Beat> {
        let mut state = State::default();
        self.runs
            .get(&seed)
            .into_iter()
            .flatten()
            .map(move |recorded| {
                for (subject, fields) in &recorded.changes {
                    match fields {
                        Some(fields) => state.0.insert(subject.clone(), fields.clone()),
                        None => state.0.remove(subject),
                    };
                }
                Beat {
                    name: recorded.beat.clone(),
                    state: state.clone(),
                }
            })
    }
}

/// A change of time or place follows from almost any other, so those come last.
fn differences(
    expected: &State,
    found: &State,
    counts: fn(&str) -> bool,
) -> Vec<(String, Option<String>, Option<String>)> {
    let names = [expected, found]
        .into_iter()
        .flat_map(|state| &state.0)
        .flat_map(|(subject, fields)| fields.keys().map(move |field| (subject, field)));
    let rank = |field: &str| {
        ["tick", "origin", "angles", "velocity"]
            .iter()
            .position(|late| *late == field)
    };
    let names: BTreeSet<_> = names
        .filter(|(_, field)| counts(field))
        .map(|(subject, field)| (rank(field), subject, field))
        .collect();
    let values = names.into_iter().map(|(_, subject, field)| {
        let [expected, found] =
            [expected, found].map(|state| state.0.get(subject)?.get(field).cloned());
        (format!("{subject}.{field}"), expected, found)
    });
    values
        .filter(|(_, expected, found)| expected != found)
        .collect()
}

impl std::fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = |value: &Option<String>| value.clone().unwrap_or("absent".into());
        let fields: Vec<_> = self
            .fields
            .iter()
            .take(3)
            .map(|(field, expected, found)| {
                format!("{field} is {}, not {}", shown(found), shown(expected))
            })
            .collect();
        write!(
            formatter,
            "diverged at the beat \"{}\": {}",
            self.beat,
            fields.join("; ")
        )?;
        match self.fields.len() - fields.len() {
            0 => Ok(()),
            more => write!(formatter, "; and {more} more"),
        }
    }
}
