//! A way that a search has found, and how far along it a body is.

use crate::nav::{LinkId, Nav, PlaceId};
use dotbsp_plugin::component::EntityId;
use dotbsp_sim::movement::Walker;
use foldhash::HashMap;

pub(super) struct Way {
    pub links: Vec<LinkId>,
    /// Where each link begins, and then where the last ends, unless that is the goal itself.
    pub places: Vec<PlaceId>,
    /// It leads to the goal, and not only towards it.
    pub is_whole: bool,
    /// For each of its places: its number among them, and the cost from there on.
    onward: HashMap<PlaceId, (usize, f32)>,
}

/// Where a body is on a way.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// Among the way's places.
    pub at: usize,
    /// The cost from the body to the way's end.
    pub left: f32,
}

impl Way {
    pub fn new(nav: &Nav, links: Vec<LinkId>, end: PlaceId, is_whole: bool) -> Self {
        let mut places = Vec::from_iter(links.iter().map(|&link| nav.link(link).from));
        if places.last() != Some(&end) {
            places.push(end);
        }
        let mut onward = HashMap::default();
        let mut left = 0.0;
        for (at, &place) in places.iter().enumerate().rev() {
            left += links.get(at).map_or(0.0, |&link| nav.link(link).cost);
            onward.insert(place, (at, left));
        }
        Self {
            links,
            places,
            is_whole,
            onward,
        }
    }

    /// `None` unless the body is at one of its places, or a step from one.
    pub fn locate(&self, nav: &mut Nav, body: &Walker) -> Option<Standing> {
        let mut best = None::<Standing>;
        let near = nav.locate(body);
        for &place in &near {
            nav.find_steps(place);
        }
        // A place inside a door has neighbours on its far side.
        let open = near.iter().filter(|&&place| !nav.place(place).is_walled_in);
        let steps = open.flat_map(|&place| nav.links_from(place));
        let steps = steps.map(|id| nav.link(id));
        let neighbours = steps.filter(|link| link.is_a_step() && link.gate.is_none());
        for place in near
            .iter()
            .copied()
            .chain(neighbours.filter_map(|link| link.to))
        {
            if let Some(&(at, onward)) = self.onward.get(&place) {
                let left = onward + nav.place(place).at.distance(body.origin) as f32;
                if best.is_none_or(|best| left < best.left) {
                    best = Some(Standing { at, left });
                }
            }
        }
        best
    }

    /// The first gate that a body is in, or about to come to.
    pub fn gate_near(&self, nav: &Nav, standing: Standing) -> Option<EntityId> {
        let mut near = self.after(standing.at.saturating_sub(1)).take(6);
        near.find_map(|link| nav.link(link).gate)
    }

    /// The links from one of its places on.
    pub fn after(&self, at: usize) -> impl Iterator<Item = LinkId> + '_ {
        self.links.iter().copied().skip(at)
    }
}
