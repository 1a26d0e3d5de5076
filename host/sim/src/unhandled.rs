//! The list of what a map asked for and did not get.

use crate::budget::UNHANDLED;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Something that the map asked for and that was not done.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unhandled<'a> {
    pub what: &'a str,
    pub why: &'a str,
    pub count: u64,
}

/// How often each thing was not done, by what it was and why.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Counts(BTreeMap<(String, String), u64>);

impl Counts {
    pub fn add(&mut self, what: &str, why: &str) {
        let mut key = (what.to_owned(), why.to_owned());
        if self.0.len() >= UNHANDLED && !self.0.contains_key(&key) {
            key = ("others".into(), format!("only {UNHANDLED} are listed"));
        }
        *self.0.entry(key).or_default() += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = Unhandled<'_>> {
        let counts = self.0.iter();
        counts.map(|((what, why), &count)| Unhandled { what, why, count })
    }
}
