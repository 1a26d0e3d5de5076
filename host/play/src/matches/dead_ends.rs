//! Dead ends: the pits and ledges from which no known way leads back to the main part of a map.

use crate::nav::{Nav, PlaceId};

/// How many places are tried as the heart of the main part.
const CANDIDATES: usize = 8;

/// For each place, whether a known way leads from it to the main part: the largest set of places among
/// `reached` that all lead to each other.
pub(super) fn ways_back(nav: &Nav, reached: &[PlaceId]) -> Vec<bool> {
    let mut onward = vec![Vec::new(); nav.places.len()];
    let mut backward = onward.clone();
    for from in 0..nav.places.len() as PlaceId {
        for to in nav.links_from(from).filter_map(|link| nav.link(link).to) {
            onward[from as usize].push(to);
            backward[to as usize].push(from);
        }
    }
    let hearts = reached.iter().step_by(reached.len() / CANDIDATES + 1);
    let parts = hearts.map(|&heart| {
        let (there, back) = (spread(&onward, heart), spread(&backward, heart));
        let both = there
            .iter()
            .zip(&back)
            .filter(|&(&there, &back)| there && back);
        (both.count(), back)
    });
    parts.max_by_key(|(size, _)| *size).unwrap_or_default().1
}

/// For each place, whether some chain of neighbours leads to it.
fn spread(neighbours: &[Vec<PlaceId>], start: PlaceId) -> Vec<bool> {
    let mut is_reached = vec![false; neighbours.len()];
    let mut pending = vec![start];
    while let Some(place) = pending.pop() {
        if !std::mem::replace(&mut is_reached[place as usize], true) {
            pending.extend(&neighbours[place as usize]);
        }
    }
    is_reached
}
