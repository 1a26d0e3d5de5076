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
    let counts = Kind::ALL.into_iter().filter_map(|(kind, what)| {
        let (before, after) = (baseline.missing(kind), report.missing(kind));
        // The baseline's own count stands, even where someone has lowered it without editing the list.
        let allowed = baseline
            .counts
            .get(&kind)
            .map_or(before.len(), |&count| count.min(before.len()));
        (after.len() > allowed).then(|| Rise {
            what,
            before: allowed as f64,
            after: after.len() as f64,
            new: after
                .iter()
                .filter(|name| !before.contains(name))
                .cloned()
                .collect(),
        })
    });
    let (before, after) = (&baseline.unsuited, &report.unsuited);
    let unsuited = (after.len() > before.len()).then(|| Rise {
        what: "unsuited",
        before: before.len() as f64,
        after: after.len() as f64,
        new: Vec::from_iter(after.iter().filter(|why| !before.contains(why)).cloned()),
    });
    let (before, after) = (baseline.geometry, report.geometry);
    let shares = [
        ("drawn", before.drawn, after.drawn),
        ("solid", before.solid, after.solid),
    ];
    let fallen = shares
        .into_iter()
        .filter(|(_, before, after)| after + SLACK < *before);
    counts
        .chain(unsuited)
        .chain(fallen.map(|(what, before, after)| Rise {
            what,
            before,
            after,
            new: Vec::new(),
        }))
        .collect()
}
