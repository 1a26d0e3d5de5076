//! The field: for each place that a flood reached, the cost from there to the goal and the next link.

use super::Nav;
use super::flood::Flood;
use super::links::LinkId;
use super::places::PlaceId;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(crate) struct Field(Vec<Option<Onward>>);

#[derive(Clone, Copy)]
struct Onward {
    cost: f32,
    /// `None` in the goal.
    link: Option<LinkId>,
}

impl Field {
    pub fn cost(&self, id: PlaceId) -> Option<f32> {
        Some(self.0.get(id as usize).copied()??.cost)
    }

    /// The links from a place to the goal.
    pub fn path<'s>(&'s self, nav: &'s Nav, from: PlaceId) -> impl Iterator<Item = LinkId> + 's {
        let onward = |id: PlaceId| self.0.get(id as usize).copied()??.link;
        std::iter::successors(onward(from), move |&link| onward(nav.link(link).to?))
    }

    /// Leads to the flood's goal.
    pub fn to_goal(nav: &mut Nav, flood: &Flood) -> Self {
        nav.effort += flood.reached.len() as u64;
        let nav = &*nav;
        // The links into each place, as lists that run through `earlier`.
        let mut last_into = vec![None::<u32>; nav.places.len()];
        let mut earlier = Vec::<(LinkId, Option<u32>)>::new();
        for link in flood.reached.iter().flat_map(|&id| nav.links_from(id)) {
            if let Some(to) = nav.link(link).to {
                let previous = last_into[to as usize].replace(earlier.len() as u32);
                earlier.push((link, previous));
            }
        }

        let mut field = Self(vec![None; nav.places.len()]);
        let mut agenda = BinaryHeap::new();
        let mut offer = |agenda: &mut BinaryHeap<_>, id: PlaceId, cost: f32, link| {
            let known = &mut field.0[id as usize];
            if known.is_none_or(|known| cost < known.cost) {
                *known = Some(Onward { cost, link });
                agenda.push(Reverse((cost.to_bits(), id)));
            }
        };
        for &end in &flood.ends {
            offer(&mut agenda, end, 0.0, None);
        }
        for &arrival in &flood.arrivals {
            let link = nav.link(arrival);
            offer(&mut agenda, link.from, link.cost, Some(arrival));
        }
        while let Some(Reverse((bits, id))) = agenda.pop() {
            // Taking the list also marks the place as done.
            let mut next = last_into[id as usize].take();
            while let Some((link, previous)) = next.map(|index| earlier[index as usize]) {
                next = previous;
                if let Some(cost) = flood.cost_of(nav, link) {
                    offer(
                        &mut agenda,
                        nav.link(link).from,
                        f32::from_bits(bits) + cost,
                        Some(link),
                    );
                }
            }
        }
        field
    }
}
