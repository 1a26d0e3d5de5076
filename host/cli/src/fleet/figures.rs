//! What is kept of a map's coverage until the run ends. The names stay on disk, so memory does not grow with them.

use dotbsp_manifest::coverage::{Coverage, Kind, Links};
use serde::Serialize;

#[derive(Serialize)]
pub struct Figures {
    pub drawn: f64,
    pub solid: f64,
    pub links: Links,
    /// Each is a part and the whole: the area with a real match, the props with a shape, and the pickups that are drawn.
    pub seen: [[u64; 2]; 3],
    /// In the order of [`Kind::ALL`].
    pub counts: [usize; Kind::ALL.len()],
    pub unsuited: Vec<String>,
    pub not_for_shipping: bool,
}

impl Figures {
    pub fn of(coverage: &Coverage) -> Self {
        let stand_ins = &coverage.stand_ins;
        Self {
            seen: [
                stand_ins.matched_area(),
                [stand_ins.props_shaped as u64, stand_ins.props as u64],
                [stand_ins.pickups_drawn as u64, stand_ins.pickups as u64],
            ],
            drawn: coverage.geometry.drawn,
            solid: coverage.geometry.solid,
            links: coverage.links,
            counts: Kind::ALL.map(|(kind, _)| coverage.missing(kind).len()),
            unsuited: coverage.unsuited.clone(),
            not_for_shipping: coverage
                .art
                .as_ref()
                .is_some_and(|art| art.not_for_shipping),
        }
    }

    /// Adds up the counts, and takes the lowest `drawn` and `solid`. `None` if there are no maps.
    pub fn sum<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Option<Self> {
        let total = |part: &dyn Fn(&Self) -> usize| all.clone().map(part).sum();
        Some(Self {
            drawn: all.clone().map(|map| map.drawn).reduce(f64::min)?,
            solid: all.clone().map(|map| map.solid).reduce(f64::min)?,
            links: Links {
                total: total(&|map| map.links.total),
                resolved: total(&|map| map.links.resolved),
                implemented: total(&|map| map.links.implemented),
                mistakes: total(&|map| map.links.mistakes),
            },
            seen: [0, 1, 2]
                .map(|what| [0, 1].map(|part| all.clone().map(|map| map.seen[what][part]).sum())),
            counts: std::array::from_fn(|kind| total(&|map| map.counts[kind])),
            unsuited: Vec::new(),
            not_for_shipping: all.clone().any(|map| map.not_for_shipping),
        })
    }
}
