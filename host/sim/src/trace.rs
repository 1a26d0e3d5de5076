//! The I/O trace, and comparing one with another.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

/// One input that reached one entity. In a trace to compare with, a field that
/// is left out is not compared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub tick: u64,
    /// A name, or a class for an entity that has none; empty for nobody.
    pub caller: Option<String>,
    /// Empty for an input that no link sent.
    pub output: Option<String>,
    /// The receiver's name; empty if it has none.
    pub target: String,
    pub class: Option<String>,
    pub input: String,
    pub param: Option<String>,
    /// As `caller`.
    pub activator: Option<String>,
}

/// The earliest place at which two traces disagree.
#[derive(Debug, PartialEq, Serialize)]
pub struct Difference<'a> {
    /// The expected line and its number; `None` if the run has one too many.
    pub expected: Option<(usize, &'a Line)>,
    pub found: Option<&'a Line>,
    pub field: Option<&'static str>,
}

impl Line {
    /// The first field in which the run's line differs from this one.
    fn differs_from(&self, found: &Self, tolerance: u64) -> Option<&'static str> {
        let is_same = |a: &Option<String>, b: &Option<String>| {
            a.as_ref()
                .zip(b.as_ref())
                .is_none_or(|(a, b)| comparable(a) == comparable(b))
        };
        let number = |param: &Option<String>| param.as_ref()?.parse::<f32>().ok();
        let verdicts = [
            (
                "target",
                comparable(&self.target) == comparable(&found.target),
            ),
            ("input", self.input.eq_ignore_ascii_case(&found.input)),
            ("class", is_same(&self.class, &found.class)),
            (
                "param",
                is_same(&self.param, &found.param)
                    || number(&self.param)
                        .is_some_and(|expected| number(&found.param) == Some(expected)),
            ),
            ("output", is_same(&self.output, &found.output)),
            ("caller", is_same(&self.caller, &found.caller)),
            ("activator", is_same(&self.activator, &found.activator)),
            ("tick", self.tick.abs_diff(found.tick) <= tolerance),
        ];
        verdicts
            .into_iter()
            .find(|(_, agrees)| !agrees)
            .map(|(field, _)| field)
    }
}

/// Each receiver must get the same inputs in the same order, each within
/// `tolerance` ticks. With no tolerance, the order between receivers counts too.
/// `expected` comes with its line numbers.
pub fn compare<'a>(
    expected: &'a [(usize, Line)],
    found: &'a [Line],
    tolerance: u64,
) -> Option<Difference<'a>> {
    let mut receivers = BTreeMap::<String, (Vec<_>, Vec<_>)>::new();
    let receiver = |line: &Line| {
        if tolerance == 0 {
            String::new()
        } else {
            comparable(&line.target)
        }
    };
    for (number, line) in expected {
        let (expected, _) = receivers.entry(receiver(line)).or_default();
        expected.push((*number, line));
    }
    for line in found {
        let (_, found) = receivers.entry(receiver(line)).or_default();
        found.push(line);
    }

    let firsts = receivers.values().filter_map(|(expected, found)| {
        (0..expected.len().max(found.len())).find_map(|at| {
            let (expected, found) = (expected.get(at).copied(), found.get(at).copied());
            let field = match expected.zip(found) {
                Some(((_, expected), found)) => Some(expected.differs_from(found, tolerance)?),
                None => None,
            };
            Some(Difference {
                expected,
                found,
                field,
            })
        })
    });
    firsts.min_by_key(|difference| {
        let ticks = difference
            .expected
            .map(|(_, line)| line.tick)
            .into_iter()
            .chain(difference.found.map(|line| line.tick));
        (
            ticks.min(),
            difference.expected.map_or(usize::MAX, |(number, _)| number),
        )
    })
}

/// A name in lower case, and without a template's `&0001`, which a server numbers in its own way.
fn comparable(name: &str) -> String {
    let is_serial =
        |digits: &str| digits.len() == 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('&')
        .filter(|(_, digits)| is_serial(digits))
        .map_or(name, |(stem, _)| stem)
        .to_ascii_lowercase()
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [caller, output, class, param, activator] = [
            &self.caller,
            &self.output,
            &self.class,
            &self.param,
            &self.activator,
        ]
        .map(|field| field.as_deref().unwrap_or_default());
        let target = if self.target.is_empty() {
            class
        } else {
            &self.target
        };
        write!(
            formatter,
            "tick {}: {target}.{}({param})",
            self.tick, self.input
        )?;
        if !output.is_empty() {
            write!(formatter, " from {caller}.{output}")?;
        }
        if activator.is_empty() {
            Ok(())
        } else {
            write!(formatter, " by {activator}")
        }
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.expected, self.found) {
            (Some((_, expected)), Some(found)) => write!(
                formatter,
                "the {} differs: expected {expected}; the run has {found}",
                self.field.unwrap_or_default()
            ),
            (Some((_, expected)), None) => write!(formatter, "the run lacks {expected}"),
            (None, Some(found)) => write!(formatter, "the run also has {found}"),
            (None, None) => Ok(()),
        }
    }
}
