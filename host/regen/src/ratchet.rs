//! The ratchet: against a baseline, no name may go missing, and nothing that was found may be lost.

use crate::coverage::reasons;
use dotbsp_manifest::coverage::{Coverage, Kind};
use std::collections::BTreeSet;

/// Shares are written to six places; less than this is not a fall.
const SLACK: f64 = 1e-4;

/// One figure that got worse.
#[derive(Debug, PartialEq, serde::Serialize)]
pub struct Rise {
    pub what: String,
    pub before: f64,
    pub after: f64,
    /// The names that the baseline does not list.
    pub new: Vec<String>,
}

pub fn compare(baseline: &Coverage, report: &Coverage) -> Vec<Rise> {
    let is_comparable = baseline.measure == report.measure;
    let mut rises = Vec::new();
    for (kind, what) in Kind::ALL {
        // A baseline that counted all four callables as one says nothing of each.
        let has_any = report.callables.as_ref().is_some_and(|it| !it.is_empty());
        if kind == Kind::Callables && baseline.callables.is_none() && has_any {
            continue;
        }
        let before = baseline.missing(kind);
        // Someone may have lowered the baseline's count without editing its list. The lower holds.
        let count = baseline.counts.get(&kind).copied().unwrap_or(usize::MAX);
        let mut after = report.missing(kind).to_vec();
        if !is_comparable {
            after.retain(|name| !is_new_to_the_measure(report, kind, name));
        }
        let rise = Rise::of_list(what, count.min(before.len()), before, &after);
        if rise.after > rise.before || (is_comparable && !rise.new.is_empty()) {
            rises.push(rise);
        }
    }
    let allowed = baseline.unsuited.len();
    let unsuited = Rise::of_list("unsuited", allowed, &baseline.unsuited, &report.unsuited);
    if unsuited.after > unsuited.before {
        rises.push(unsuited);
    }
    let mut figures = vec![
        ("drawn", baseline.geometry.drawn, report.geometry.drawn),
        ("solid", baseline.geometry.solid, report.geometry.solid),
    ];
    if is_comparable {
        let [before, after] = [baseline, report].map(|it| it.links.implemented as f64);
        figures.push(("implemented links", before, after));
    }
    for (what, before, after) in figures {
        if after + SLACK < before {
            rises.push(Rise::of_figure(what.to_owned(), before, after));
        }
    }
    for (role, &before) in &baseline.found_roles {
        let after = report.found_roles.get(role).copied().unwrap_or(0);
        if after < before {
            let what = format!("places with the role {role}");
            rises.push(Rise::of_figure(what, before as f64, after as f64));
        }
    }
    rises
}

/// Whether the first measure would have passed over this name, so that its baselines cannot list it.
fn is_new_to_the_measure(report: &Coverage, kind: Kind, name: &str) -> bool {
    let reason = report.reasons.get(&kind).and_then(|all| all.get(name));
    reason.is_some_and(|reason| reasons::NEW.iter().any(|new| reason.ends_with(new)))
}

impl Rise {
    fn of_list(what: &str, allowed: usize, before: &[String], after: &[String]) -> Self {
        let before = BTreeSet::from_iter(before);
        let new = after.iter().filter(|name| !before.contains(name));
        Self {
            new: new.cloned().collect(),
            ..Self::of_figure(what.to_owned(), allowed as f64, after.len() as f64)
        }
    }

    fn of_figure(what: String, before: f64, after: f64) -> Self {
        Self {
            what,
            before,
            after,
            new: Vec::new(),
        }
    }
}
