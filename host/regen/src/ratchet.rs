//! The ratchet: against a baseline, what is missing may only shrink.

use dotbsp_manifest::coverage::{Coverage, Kind};

/// Shares are written to six places; less than this is not a fall.
const SLACK: f64 = 1e-4;

/// One figure that got worse.
#[derive(Debug, PartialEq, serde::Serialize)]
pub struct Rise {
    pub what: &'static str,
    pub before: f64,
    pub after: f64,
    /// The names that the baseline does not list.
    pub new: Vec<String>,
}

pub fn compare(baseline: &Coverage, report: &Coverage) -> Vec<Rise> {
    let mut rises = Vec::new();
    for (kind, what) in Kind::ALL {
        // A baseline that counted all four callables as one says nothing of each.
        let has_any = report.callables.as_ref().is_some_and(|it| !it.is_empty());
        if kind == Kind::Callables && baseline.callables.is_none() && has_any {
            continue;
        }
        let before = baseline.missing(kind);
        let after = report.missing(kind);
        // Someone may have lowered the baseline's count without editing its list. The lower holds.
        let allowed = match baseline.counts.get(&kind) {
            Some(&count) => count.min(before.len()),
            None => before.len(),
        };
        if after.len() > allowed {
            rises.push(Rise::of_list(what, allowed, before, after));
        }
    }
    let allowed = baseline.unsuited.len();
    if report.unsuited.len() > allowed {
        rises.push(Rise::of_list(
            "unsuited",
            allowed,
            &baseline.unsuited,
            &report.unsuited,
        ));
    }
    for (what, before, after) in [
        ("drawn", baseline.geometry.drawn, report.geometry.drawn),
        ("solid", baseline.geometry.solid, report.geometry.solid),
    ] {
        if after + SLACK < before {
            rises.push(Rise {
                what,
                before,
                after,
                new: Vec::new(),
            });
        }
    }
    rises
}

impl Rise {
    fn of_list(what: &'static str, allowed: usize, before: &[String], after: &[String]) -> Self {
        let new = after.iter().filter(|name| !before.contains(name));
        Self {
            what,
            before: allowed as f64,
            after: after.len() as f64,
            new: new.cloned().collect(),
        }
    }
}
