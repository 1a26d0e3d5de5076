//! The I/O trace, and comparing one with another.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::iter::Peekable;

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
pub struct Difference {
    /// The expected line and its number; `None` if the run has one too many.
    pub expected: Option<(usize, Line)>,
    pub found: Option<Line>,
    pub field: Option<&'static str>,
}

/// Compares a run with a trace as it goes, and holds only the lines of the ticks at hand.
///
/// Each receiver must get the same inputs in the same order, each within the tolerance. With no
/// tolerance, the order between receivers counts too.
pub struct Comparison<I: Iterator> {
    expected: Peekable<I>,
    tolerance: u64,
    disorder: u64,
    /// One that agrees so far, and waits for nothing, has no entry.
    receivers: BTreeMap<String, Receiver>,
}

enum Receiver {
    /// The expected lines that the run has yet to give.
    Waiting(VecDeque<(usize, Line)>),
    /// Its first difference. Nothing after that counts.
    Diverged(Box<Difference>),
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

impl<I: Iterator<Item = (usize, Line)>> Comparison<I> {
    /// `expected` comes with its line numbers. `disorder` is the most ticks by which one of its
    /// lines lies before an earlier one: 0 if it is sorted.
    pub fn new(expected: I, disorder: u64, tolerance: u64) -> Self {
        Self {
            expected: expected.peekable(),
            tolerance,
            disorder,
            receivers: BTreeMap::new(),
        }
    }

    /// Takes the run's next line.
    pub fn add(&mut self, found: Line) {
        self.read_ahead(found.tick);
        let name = self.receiver_of(&found);
        let expected = match self.receivers.get_mut(&name) {
            Some(Receiver::Diverged(_)) => return,
            Some(Receiver::Waiting(lines)) => lines.pop_front(),
            None => None,
        };
        let difference = Difference::between(expected, found, self.tolerance);
        if let Some(difference) = difference {
            self.receivers
                .insert(name, Receiver::Diverged(difference.into()));
        } else if matches!(&self.receivers[&name], Receiver::Waiting(lines) if lines.is_empty()) {
            self.receivers.remove(&name);
        }
    }

    /// The earliest difference, once the run has ended.
    pub fn finish(mut self) -> Option<Difference> {
        self.read_ahead(u64::MAX);
        let firsts = self.receivers.into_values().map(|receiver| match receiver {
            Receiver::Diverged(difference) => *difference,
            Receiver::Waiting(mut lines) => Difference {
                expected: lines.pop_front(),
                found: None,
                field: None,
            },
        });
        firsts.min_by_key(|difference| {
            let expected = difference.expected.as_ref();
            let lines = expected
                .map(|(_, line)| line)
                .into_iter()
                .chain(&difference.found);
            let number = expected.map_or(usize::MAX, |(number, _)| *number);
            (lines.map(|line| line.tick).min(), number)
        })
    }

    /// Takes in every expected line that a line of the run in this tick could agree with.
    fn read_ahead(&mut self, now: u64) {
        let tolerance = self.tolerance;
        let horizon = now.saturating_add(tolerance).saturating_add(self.disorder);
        while let Some(expected) = self.expected.next_if(|(_, line)| line.tick <= horizon) {
            let name = self.receiver_of(&expected.1);
            let receiver = self.receivers.entry(name);
            match receiver.or_insert(Receiver::Waiting(VecDeque::new())) {
                Receiver::Waiting(lines) => {
                    // A line that is overdue will be the receiver's first difference.
                    let is_overdue =
                        |(_, first): &(_, Line)| first.tick < now.saturating_sub(tolerance);
                    if !lines.front().is_some_and(is_overdue) {
                        lines.push_back(expected);
                    }
                }
                // The run's line came when none was expected. This one is what stands in its place.
                Receiver::Diverged(difference) if difference.expected.is_none() => {
                    let found = difference.found.as_ref();
                    difference.field = found.and_then(|it| expected.1.differs_from(it, tolerance));
                    difference.expected = Some(expected);
                }
                Receiver::Diverged(_) => {}
            }
        }
    }

    fn receiver_of(&self, line: &Line) -> String {
        if self.tolerance == 0 {
            String::new()
        } else {
            comparable(&line.target)
        }
    }
}

impl Difference {
    fn between(expected: Option<(usize, Line)>, found: Line, tolerance: u64) -> Option<Self> {
        let field = match &expected {
            Some((_, line)) => Some(line.differs_from(&found, tolerance)?),
            None => None,
        };
        Some(Self {
            expected,
            found: Some(found),
            field,
        })
    }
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

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.expected, &self.found) {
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
