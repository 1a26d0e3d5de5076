//! The bodies that a search for a stunt has kept, and which of them it goes on from next.

use crate::dice::Dice;
use crate::nav::light::LightBody;
use crate::nav::places::PlaceId;
use crate::pilot::{Move, eighth_of};
use dotbsp_sim::movement::Walker;
use foldhash::HashMap;
use glam::{DVec3, IVec3};

/// Bodies are compared within cells of this width.
pub(super) const CELL: f64 = 48.0;
/// Progress is compared within regions of this width, and four times this height.
const REGION: f64 = 128.0;
/// A long flight is improved in stretches of this length.
const STRETCH: f64 = 256.0;

pub(super) struct Tree {
    pub branches: Vec<Branch>,
    /// The branches in the air, by how many stretches on they are.
    flights: Vec<Vec<usize>>,
    /// The greatest energy that a body has had in each niche.
    records: HashMap<Niche, f64>,
    /// The least progress with which a body has come to each region.
    distances: HashMap<IVec3, f64>,
}

pub(super) struct Branch {
    pub body: LightBody,
    /// The branch that it grew from, and by which move.
    pub parent: Option<(usize, Move)>,
    /// Where it stands, unless it is in the air.
    pub place: Option<PlaceId>,
    /// How far on from the root it is.
    pub progress: f64,
    /// Its progress and its energy together.
    pub promise: f64,
    pub tries: u32,
}

/// Bodies compete only within one of these.
#[derive(PartialEq, Eq, Hash)]
struct Niche {
    cell: IVec3,
    /// A fast flight is compared within cells of twice the width.
    is_wide: bool,
    /// In eighths of a turn. A slow body has none.
    heading: Option<i32>,
}

impl Niche {
    fn of(body: &Walker, is_in_air: bool) -> Self {
        let velocity = body.velocity.truncate();
        let is_wide = is_in_air && velocity.length() >= 16.0 * CELL;
        let width = if is_wide { 2.0 * CELL } else { CELL };
        Self {
            cell: (body.origin / width).floor().as_ivec3(),
            is_wide,
            heading: (velocity.length() >= 100.0).then(|| eighth_of(velocity)),
        }
    }
}

impl Tree {
    pub fn new(body: LightBody, root: PlaceId) -> Self {
        let first = Branch {
            body,
            parent: None,
            place: Some(root),
            progress: 0.0,
            promise: 0.0,
            tries: 0,
        };
        Self {
            branches: vec![first],
            flights: Vec::new(),
            records: HashMap::default(),
            distances: HashMap::default(),
        }
    }

    pub fn add(&mut self, branch: Branch) {
        if branch.place.is_none() {
            let stretch = (branch.progress.max(0.0) / STRETCH) as usize;
            if self.flights.len() <= stretch {
                self.flights.resize(stretch + 1, Vec::new());
            }
            self.flights[stretch].push(self.branches.len());
        }
        self.branches.push(branch);
    }

    /// How far on a body is that has come `flown` units. Going round in circles is no progress, so
    /// the shortest way to a region counts for all.
    pub fn without_detours(&mut self, at: DVec3, flown: f64) -> f64 {
        let region = at / DVec3::new(REGION, REGION, 4.0 * REGION);
        let shortest = self.distances.entry(region.floor().as_ivec3());
        let shortest = shortest.or_insert(flown);
        *shortest = shortest.min(flown);
        flown.min(*shortest + REGION)
    }

    /// Whether a body is clearly faster or higher than any that has been there. `kinetic` is the
    /// height that its speed is worth.
    pub fn sets_record(&mut self, body: &Walker, is_in_air: bool, kinetic: f64) -> bool {
        let energy = body.origin.z + kinetic;
        let record = self.records.entry(Niche::of(body, is_in_air));
        let record = record.or_insert(f64::MIN);
        if energy < *record + 2.0 + kinetic * 0.03 {
            return false;
        }
        *record = energy;
        true
    }

    /// The moves from the root to a branch.
    pub fn moves_to(&self, mut index: usize) -> Vec<Move> {
        let mut moves = Vec::new();
        while let Some((parent, action)) = &self.branches[index].parent {
            moves.push(action.clone());
            index = *parent;
        }
        moves.reverse();
        moves
    }

    pub fn choose(&self, dice: &mut Dice) -> usize {
        if self.flights.len() > 2
            && dice.chance(0.6)
            && let Some(index) = self.choose_in_a_stretch(dice)
        {
            return index;
        }
        self.choose_among_all(dice)
    }

    /// The best of a few in any stretch of a long flight. Its end may need speed or height that
    /// was lost long before, so the far end must not get all the tries.
    fn choose_in_a_stretch(&self, dice: &mut Dice) -> Option<usize> {
        let stretch = &self.flights[dice.below(self.flights.len())];
        if stretch.is_empty() {
            return None;
        }
        let worth_of_height = dice.pick(&[0.0, 2.0]);
        let worth = |index: usize| {
            let branch = &self.branches[index];
            branch.promise + worth_of_height * branch.body.walker.origin.z
                - 20.0 * f64::from(branch.tries)
        };
        let few = (0..32).map(|_| dice.pick(stretch));
        few.max_by(|&a, &b| worth(a).total_cmp(&worth(b)))
    }

    /// The most promising of a few branches. How few varies, so that it both presses on and spreads out.
    fn choose_among_all(&self, dice: &mut Dice) -> usize {
        let count = self.branches.len();
        let worth = |index: usize| {
            let branch = &self.branches[index];
            branch.promise - 40.0 * f64::from(branch.tries)
        };
        let mut best = dice.below(count);
        for _ in 0..dice.pick(&[1, 4, 16, 64]) {
            // The newest are the likeliest to be the best.
            let among = dice.pick(&[count, count.min(48)]);
            let other = count - 1 - dice.below(among);
            if worth(other) > worth(best) {
                best = other;
            }
        }
        best
    }
}
