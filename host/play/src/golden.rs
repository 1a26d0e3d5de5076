//! Golden traces: the state at each beat of a route, and the first place where a run differs.

use crate::state::{Fields, State};
use dotbsp_manifest::document::Document;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Golden {
    /// By seed.
    pub runs: BTreeMap<u64, Vec<Recorded>>,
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

    /// `beats` begin after `skipped` of the route's. If `is_whole`, no beat of the golden trace may be left over.
    pub fn compare(
        &self,
        seed: u64,
        skipped: usize,
        beats: &[Beat],
        is_whole: bool,
    ) -> Option<Divergence> {
        let mut state = State::default();
        let expected = self.runs.get(&seed).into_iter().flatten().map(|recorded| {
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
        });
        let expected: Vec<Beat> = expected.skip(skipped).collect();
        (0..if is_whole {
            expected.len().max(beats.len())
        } else {
            beats.len()
        })
            .find_map(|at| match (expected.get(at), beats.get(at)) {
                (Some(expected), Some(found)) if expected.name == found.name => Some(Divergence {
                    beat: found.name.clone(),
                    fields: differences(&expected.state, &found.state),
                })
                .filter(|divergence| !divergence.fields.is_empty()),
                (expected, found) => {
                    let [expected, found] =
                        [expected, found].map(|beat| beat.map(|beat| beat.name.clone()));
                    Some(Divergence {
                        beat: found.clone().or(expected.clone())?,
                        fields: vec![("beat".into(), expected, found)],
                    })
                }
            })
    }
}

/// A change of time or place follows from almost any other, so those come last.
fn differences(expected: &State, found: &State) -> Vec<(String, Option<String>, Option<String>)> {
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
