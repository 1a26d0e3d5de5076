//! The scout: where the flood has run dry, it chooses places from which to search for [stunts](super::stunt).
//!
//! The far end by path gets most of its effort, since that is where a course goes on, but
//! every edge gets its turn. The goal's direction plays no part.

use super::flood::Flood;
use super::places::PlaceId;
use super::stunt::Search;
use super::{Nav, Quest};
use crate::dice::Dice;
use crate::pilot::Footing;
use foldhash::HashMap;
use glam::IVec3;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// One search starts from each cell of this width.
const CELL: f64 = 96.0;
/// How many moves the first search from a cell may try in vain. Later ones get more.
const FIRST_PATIENCE: u32 = 40;
const MOST_PATIENCE: u32 = 5000;
/// So many searches from a cell look only for stunts that cost no health.
const HARMLESS_SEARCHES: u32 = 2;
/// This much effort, times the square of the number of cells, is enough to show that there is no more
/// to find. It ends the search in a small room early.
const ENOUGH: u64 = 2000;
/// But it gives at least this much to a room with somewhere to leap to, or with floors that call for hopping.
const LEAST_WHEN_TEMPTED: u64 = 10_000_000;
/// In units of running: how much farther on a place counts for each leap on the way to it.
const WORTH_OF_A_LEAP: f32 = 300.0;
/// A cell gets one more share of the effort for each such length that a search from it has gone, as along a surf ramp.
const PROMISING: f64 = 500.0;
/// What a search costs before its first move.
const SETTING_OUT: u64 = 300;

pub(crate) struct Scout {
    dice: Dice,
    cells: HashMap<IVec3, Cell>,
}

/// What the scout knows of a cell.
#[derive(Default)]
struct Cell {
    effort: u64,
    searches: u32,
    /// The farthest that a search from here has got, even if to nowhere new.
    farthest_flight: f64,
    /// The places nearby that had not been reached when it last looked, and that a leap might reach.
    temptations: Vec<PlaceId>,
    /// There is more here than floor and walls.
    has_an_outlook: bool,
    /// How many of its places it has looked from.
    looked_from: usize,
}

impl Cell {
    /// The cell with the earliest turn is searched next.
    fn turn(&self, handicap: u64) -> u64 {
        (self.effort + SETTING_OUT) * handicap / (1 + (self.farthest_flight / PROMISING) as u64)
    }
}

impl Scout {
    pub fn new() -> Self {
        Self {
            dice: Dice::new(0),
            cells: HashMap::default(),
        }
    }

    /// Searches until it has given the flood a new link, or the navigator's effort is at `limit`.
    /// Returns false if it found none.
    pub fn search(
        &mut self,
        nav: &mut Nav,
        flood: &mut Flood,
        quest: &mut Quest,
        limit: u64,
    ) -> bool {
        let starts = starting_cells(nav, flood);
        nav.effort += flood.reached.len() as u64 / 4;
        let handicaps = self.handicaps(nav, flood, &starts);
        let mut agenda = BinaryHeap::new();
        let mut total = 0;
        for (index, (key, _)) in starts.iter().enumerate() {
            let cell = &self.cells[key];
            total += cell.effort;
            agenda.push(Reverse((cell.turn(handicaps[index]), index)));
        }
        let mut enough = ENOUGH * (starts.len() as u64).pow(2);
        if starts
            .iter()
            .any(|(key, _)| !self.cells[key].temptations.is_empty())
            || flood.reached.iter().any(|&id| !nav.place(id).is_restful())
        {
            enough = enough.max(LEAST_WHEN_TEMPTED);
        }
        while nav.effort < limit
            && total < enough
            && let Some(Reverse((_, index))) = agenda.pop()
        {
            let (key, places) = &starts[index];
            let cell = self.cells.entry(*key).or_default();
            cell.searches += 1;
            let patience = FIRST_PATIENCE
                .saturating_mul(cell.searches.pow(2))
                .min(MOST_PATIENCE);
            let root = self.dice.pick(places);
            let before = nav.effort;
            let mut search = Search::new(
                nav,
                flood,
                &quest.target,
                root,
                &cell.temptations,
                &mut self.dice,
            );
            let link = search.run(patience, cell.searches > HARMLESS_SEARCHES);
            cell.farthest_flight = cell.farthest_flight.max(search.farthest_flight);
            nav.effort += SETTING_OUT;
            cell.effort += nav.effort - before;
            total += nav.effort - before;
            if let Some(link) = link {
                let link = nav.add_for(link, quest);
                flood.offer(nav, link);
                return true;
            }
            agenda.push(Reverse((cell.turn(handicaps[index]), index)));
        }
        false
    }

    /// For each start, a number to which its share of the effort is inverse. It is least at the far
    /// end and where there is something in sight to leap to, and greatest on a bare floor between walls.
    fn handicaps(
        &mut self,
        nav: &mut Nav,
        flood: &Flood,
        starts: &[(IVec3, Vec<PlaceId>)],
    ) -> Vec<u64> {
        /// No more places of a cell are looked from.
        const LOOKS: usize = 3;
        /// So many cells of each platform go first, so that a long ledge does not starve the place before it.
        const LEADERS: u32 = 2;
        let platforms = platforms(nav, flood);
        let far_end = starts.first().map(|(_, places)| places[0]);
        let heights =
            Vec::from_iter(last_descents(nav, flood, far_end).map(|id| platforms[id as usize]));
        let mut platform_counts = HashMap::<PlaceId, u32>::default();
        let (mut with_outlook, mut leaders, mut tempted) = (0, 0, 0);
        let mut handicaps = Vec::new();
        for (rank, (key, places)) in (0..).zip(starts) {
            let cell = self.cells.entry(*key).or_default();
            while cell.looked_from < places.len().min(LOOKS) {
                let place = places[cell.looked_from * places.len() / places.len().min(LOOKS)];
                cell.temptations
                    .extend(nav.temptations(place, |id| flood.has_reached(id)));
                cell.has_an_outlook = cell.has_an_outlook || nav.has_an_outlook(place);
                cell.looked_from += 1;
            }
            cell.temptations.retain(|&id| !flood.has_reached(id));
            let mut handicap = 8 * (rank + 12);
            if cell.has_an_outlook {
                handicap = 2 * (with_outlook + 12);
                with_outlook += 1;
                let platform = platforms[places[0] as usize];
                let count = platform_counts.entry(platform).or_default();
                *count += 1;
                if *count <= LEADERS {
                    handicap = handicap.min(leaders + 12);
                    leaders += 1;
                    if let Some(index) = heights.iter().position(|&height| height == platform) {
                        handicap = handicap.min(4 * (1 + index as u64));
                    }
                }
            }
            if !cell.temptations.is_empty() {
                handicap = handicap.min(tempted + 12);
                tempted += 1;
            }
            // The square keeps the many cells far behind from outweighing the few at the front.
            handicaps.push(handicap + handicap * handicap / 48);
        }
        handicaps
    }
}

/// The cells at the edge of what has been reached, farthest first, each with the places in it to start from.
fn starting_cells(nav: &Nav, flood: &Flood) -> Vec<(IVec3, Vec<PlaceId>)> {
    let mut cells = BTreeMap::<[i32; 3], (f32, Vec<PlaceId>)>::new();
    let mut leaps = vec![0.0; nav.places.len()];
    for &id in &flood.reached {
        if let Some(link) = flood.link_into(id).map(|link| nav.link(link)) {
            let is_a_fall = nav.place(id).at.z < nav.place(link.from).at.z - 64.0;
            let counts = !link.is_a_step() && !is_a_fall;
            leaps[id as usize] = leaps[link.from as usize] + f32::from(u8::from(counts));
        }
        if !nav.is_at_an_edge(id) && nav.place(id).is_restful() {
            continue;
        }
        // A stunt starts from rest, so one that goes on from a hasty place starts before that.
        let Some(start) = last_restful_place(nav, flood, id) else {
            continue;
        };
        let (farthest, places) = cells.entry(nav.place(start).cell(CELL).into()).or_default();
        *farthest = farthest.max(flood.cost(id) + leaps[id as usize] * WORTH_OF_A_LEAP);
        if !places.contains(&start) {
            places.push(start);
        }
    }
    let mut cells = Vec::from_iter(cells);
    cells.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
    let with_safe_starts = |(cell, (_, mut places)): ([i32; 3], (f32, Vec<PlaceId>))| {
        // On a rim, a body cannot shuffle to an exact spot without falling off.
        if places.iter().any(|&id| !nav.place(id).is_on_rim) {
            places.retain(|&id| !nav.place(id).is_on_rim);
        }
        (cell.into(), places)
    };
    cells.into_iter().map(with_safe_starts).collect()
}

/// For each reached place, the one from which the way to it is all steps.
fn platforms(nav: &Nav, flood: &Flood) -> Vec<PlaceId> {
    let mut firsts = vec![0; nav.places.len()];
    for &id in &flood.reached {
        firsts[id as usize] = match flood.link_into(id).map(|link| nav.link(link)) {
            Some(link) if link.is_a_step() => firsts[link.from as usize],
            _ => id,
        };
    }
    firsts
}

/// Where the way to a place goes down for good, the last such first. If that way is a dead end,
/// the right one may need the height that it gave away.
fn last_descents(nav: &Nav, flood: &Flood, end: Option<PlaceId>) -> impl Iterator<Item = PlaceId> {
    const LEAST_DESCENT: f64 = 100.0;
    const MOST: usize = 3;
    let way_back = end.into_iter().flat_map(|end| flood.way_back(nav, end));
    let takeoffs = way_back.filter_map(|id| {
        let from = nav.link(flood.link_into(id)?).from;
        (nav.place(from).at.z - nav.place(id).at.z > LEAST_DESCENT).then_some(from)
    });
    takeoffs.take(MOST)
}

fn last_restful_place(nav: &Nav, flood: &Flood, id: PlaceId) -> Option<PlaceId> {
    let mut earlier = flood.way_back(nav, id).take(100);
    earlier.find(|&id| {
        let place = nav.place(id);
        let is_on_mover = place.floor.is_some() && place.gate.is_some();
        place.is_restful() && !is_on_mover && !matches!(place.footing, Footing::Line(_))
    })
}
