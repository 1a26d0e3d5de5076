//! What has changed against a map's baseline or its previous run, for better and for worse.

use dotbsp_manifest::coverage::{Coverage, Kind};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Default, Serialize)]
pub struct Changes {
    pub tally: Tally,
    /// The names that are missing now and were not before, each after its kind.
    new: Vec<(&'static str, String)>,
    fixed: Vec<(&'static str, String)>,
}

#[derive(Clone, Default, Serialize)]
pub struct Tally {
    /// Why nothing could be compared.
    without: Option<String>,
    is_better: bool,
    is_worse: bool,
    new: usize,
    fixed: usize,
    /// Each figure that differs, before and after.
    figures: Vec<(&'static str, f64, f64)>,
}

impl Changes {
    pub fn between(baseline: Result<Coverage, String>, now: &Coverage) -> Self {
        let mut changes = Self::default();
        let before = match baseline {
            Ok(before) => before,
            Err(why) => {
                changes.tally.without = Some(why);
                return changes;
            }
        };
        if before.measure != now.measure {
            changes.tally.without = Some("its baseline is of an earlier measure".into());
            return changes;
        }
        let [was, is] = [&before, now].map(|report| {
            let kinds = Kind::ALL.map(|(kind, label)| (label, report.missing(kind)));
            let lists = kinds
                .into_iter()
                .chain([("unsuited", &report.unsuited[..])]);
            BTreeSet::from_iter(
                lists.flat_map(|(label, names)| names.iter().map(move |name| (label, name))),
            )
        });
        let owned = |&(label, name): &(&'static str, &String)| (label, name.clone());
        changes.new = is.difference(&was).map(owned).collect();
        changes.fixed = was.difference(&is).map(owned).collect();
        let figures = [
            ("drawn", before.geometry.drawn, now.geometry.drawn),
            ("solid", before.geometry.solid, now.geometry.solid),
            (
                "links implemented",
                before.links.implemented as f64,
                now.links.implemented as f64,
            ),
        ];
        changes.tally = Tally {
            without: None,
            is_better: !changes.fixed.is_empty() || figures.iter().any(|(_, was, is)| is > was),
            is_worse: !changes.new.is_empty() || figures.iter().any(|(_, was, is)| is < was),
            new: changes.new.len(),
            fixed: changes.fixed.len(),
            figures: Vec::from_iter(figures.into_iter().filter(|(_, was, is)| was != is)),
        };
        changes
    }
}
