//! The links of many maps, and what they need that nothing runs.

use crate::say;
use dotbsp_manifest::coverage::{Kind, Links};
use dotbsp_regen::LinkCount;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Gaps {
    pub links: Links,
    by_name: BTreeMap<(Kind, String), Gap>,
}

#[derive(Serialize)]
pub struct Gap {
    kind: Kind,
    name: String,
    maps: usize,
    links: u64,
    reason: Option<String>,
}

impl Gaps {
    pub fn add(&mut self, counted: LinkCount) {
        self.links += counted.links;
        for (kind, name, links, reason) in counted.missing {
            let gap = self.by_name.entry((kind, name.clone())).or_insert(Gap {
                kind,
                name,
                maps: 0,
                links: 0,
                reason,
            });
            gap.maps += 1;
            gap.links += links;
        }
    }

    /// By maps, and then by links.
    pub fn ranked(&self) -> Vec<&Gap> {
        let mut ranked = Vec::from_iter(self.by_name.values());
        ranked.sort_by_key(|gap| Reverse((gap.maps, gap.links)));
        ranked
    }

    pub fn print_share(&self) {
        let links = self.links;
        say::line("");
        say::line(format_args!(
            "links: {} in all, {} resolved, {} implemented, {} the authors' mistakes",
            links.total, links.resolved, links.implemented, links.mistakes
        ));
    }

    pub fn print(&self) {
        let mut ranked = self.ranked();
        print_table("Missing, by maps:", &ranked);
        ranked.sort_by_key(|gap| Reverse(gap.links));
        print_table("Missing, by links:", &ranked);
    }
}

fn print_table(title: &str, gaps: &[&Gap]) {
    say::line("");
    say::line(title);
    let cells = |gap: &&Gap| {
        let kind = if gap.kind == Kind::Inputs {
            "input"
        } else {
            "output"
        };
        vec![
            gap.name.clone(),
            kind.to_owned(),
            gap.maps.to_string(),
            gap.links.to_string(),
            gap.reason.clone().unwrap_or_default(),
        ]
    };
    say::table(
        &["name", "kind", "maps", "links", "reason"],
        gaps.iter().map(cells),
    );
}
