//! A search for a stunt: moves that take the light body from rest at one place to any that has not been reached.
//!
//! It grows a tree of random moves, and keeps a body only if it is somewhere new, or faster or higher
//! than the last one there. So it finds what takes speed or several moves: a long jump, a jump round
//! a corner or from a ladder, a chain of hops, a booster, a surf ramp.

mod proposals;

use super::Nav;
use super::flood::Flood;
use super::light::{Assumptions, Ending, LightBody, Stage};
use super::links::{Link, Way};
use super::places::{PlaceId, footing_of};
use crate::dice::Dice;
use crate::goal::Target;
use crate::pilot::{Footing, Move, is_supported};
use dotbsp_sim::movement::Walker;
use foldhash::HashMap;
use glam::IVec3;
use std::f64::consts::FRAC_PI_4;
use std::rc::Rc;

/// Bodies are compared within cells of this width.
const CELL: f64 = 48.0;
/// Progress is compared within regions of this width, and four times this height.
const REGION: f64 = 128.0;
/// How far around a body it looks for places to leap to.
const SIGHT: f64 = 560.0;
/// In units of running: how far back along the way a body may go, as for a run-up.
const MOST_SETBACK: f64 = 700.0;
/// A floor that lies farther below the root is left to the searches that start there.
const DEEPEST_LANDING: f64 = 450.0;
/// In units of running: what a stunt costs over a walk that takes as long.
const STUNT_COST: f32 = 400.0;
/// A search that keeps making progress may go on for this many times its patience.
const MOST_EXTENSION: u32 = 60;
/// A move that ends in death, or in a teleport back, counts as so many more tries of its branch.
const TRIES_PER_FAILURE: u32 = 6;
const LONGEST_STUNT: f64 = 45.0;

pub(super) struct Search<'s, 'a> {
    nav: &'s mut Nav<'a>,
    flood: &'s Flood,
    target: &'s Target<'s>,
    dice: &'s mut Dice,
    root: PlaceId,
    /// New places that look as if a leap from near the root might reach them.
    temptations: &'s [PlaceId],
    /// How far from the root a ramp or a push has flung a body.
    pub farthest_flight: f64,
    tree: Vec<Branch>,
    /// The greatest energy that a body has had in each niche.
    records: HashMap<Niche, f64>,
    /// The least progress with which a body has come to each region.
    distances: HashMap<IVec3, f64>,
    /// The places in sight from each tile and height: those not reached, and those reached.
    sights: HashMap<IVec3, Rc<[Vec<PlaceId>; 2]>>,
}

struct Branch {
    body: LightBody,
    /// The branch that it grew from, and by which move.
    parent: Option<(usize, Move)>,
    /// Where it stands, unless it is in the air.
    place: Option<PlaceId>,
    /// How far on from the root it is.
    progress: f64,
    /// Its progress and its energy together.
    promise: f64,
    tries: u32,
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
        let eighths = (velocity.to_angle() / FRAC_PI_4).round() as i32 & 7;
        Self {
            cell: (body.origin / width).floor().as_ivec3(),
            is_wide,
            heading: (velocity.length() >= 100.0).then_some(eighths),
        }
    }
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        nav: &'s mut Nav<'a>,
        flood: &'s Flood,
        target: &'s Target<'s>,
        root: PlaceId,
        temptations: &'s [PlaceId],
        dice: &'s mut Dice,
    ) -> Self {
        let mut body = LightBody::at(nav.place(root), &nav.model);
        Stage::new(&nav.survey, &nav.physics, target, Assumptions::default()).put_down(&mut body);
        let first = Branch {
            body,
            parent: None,
            place: Some(root),
            progress: 0.0,
            promise: 0.0,
            tries: 0,
        };
        Self {
            nav,
            flood,
            target,
            dice,
            root,
            temptations,
            farthest_flight: 0.0,
            tree: vec![first],
            records: HashMap::default(),
            distances: HashMap::default(),
            sights: HashMap::default(),
        }
    }

    /// Gives up after `patience` moves in a row that bring no progress.
    pub fn run(&mut self, patience: u32, may_hurt: bool) -> Option<Link> {
        let too_much_damage = if may_hurt {
            self.flood.health_at(self.root).into()
        } else {
            1.0
        };
        let mut best = 0.0;
        let mut fruitless = 0;
        for _ in 0..patience * MOST_EXTENSION {
            fruitless += 1;
            if fruitless > patience {
                break;
            }
            let parent = self.choose();
            self.tree[parent].tries += 1;
            self.nav.counts.stunt_moves += 1;
            let action = self.propose(parent);
            let mut body = self.tree[parent].body;
            let ending = self.perform(&mut body, action.clone());
            let action = action.cut_to(body.ticks - self.tree[parent].body.ticks);
            match ending {
                _ if body.damage >= too_much_damage => continue,
                Ending::Died => {
                    self.tree[parent].tries += TRIES_PER_FAILURE;
                    continue;
                }
                Ending::Arrived => return self.link(parent, vec![action], &body, ending),
                _ => {}
            }
            let place = self.nav.locate_or_add(&body.walker);
            if place.is_some_and(|place| !self.flood.has_reached(place))
                && let Some(link) = self.end_at_rest(parent, &action, body)
            {
                return Some(link);
            }
            let Some(progress) = self.grow(parent, action, body, place, ending) else {
                continue;
            };
            if progress > best + CELL {
                best = progress;
                fruitless = 0;
            }
        }
        None
    }

    fn stage(&self) -> Stage<'_, 'a> {
        Stage::new(
            &self.nav.survey,
            &self.nav.physics,
            self.target,
            Assumptions::default(),
        )
    }

    fn perform(&mut self, body: &mut LightBody, action: Move) -> Ending {
        let mut stage = self.stage();
        let ending = stage.perform(body, action, true);
        self.nav.effort += stage.effort + 8;
        ending
    }

    /// The most promising of a few branches. How few varies, so that it both presses on and spreads out.
    fn choose(&mut self) -> usize {
        if self.dice.chance(if self.temptations.is_empty() {
            0.05
        } else {
            0.3
        }) {
            return 0;
        }
        let worth = |branch: &Branch| branch.promise - 40.0 * f64::from(branch.tries);
        let mut best = self.dice.below(self.tree.len());
        for _ in 0..self.dice.pick(&[1, 4, 16, 64]) {
            // The newest are the likeliest to be the best.
            let among = self.dice.pick(&[self.tree.len(), self.tree.len().min(48)]);
            let other = self.tree.len() - 1 - self.dice.below(among);
            if worth(&self.tree[other]) > worth(&self.tree[best]) {
                best = other;
            }
        }
        best
    }

    /// Adds a branch, unless a better body has been there. Returns its progress.
    fn grow(
        &mut self,
        parent: usize,
        action: Move,
        body: LightBody,
        place: Option<PlaceId>,
        ending: Ending,
    ) -> Option<f64> {
        let walker = &body.walker;
        let is_too_long = body.ticks > self.nav.physics.ticks(LONGEST_STUNT);
        if is_too_long || (place.is_none() && (is_supported(walker) || !body.is_flung)) {
            return None;
        }
        let height = walker.origin.z - self.nav.place(self.root).at.z;
        if place.is_some() && height < -DEEPEST_LANDING {
            return None;
        }
        let from = &self.tree[parent];
        let flown = from.progress
            + (walker.origin - from.body.walker.origin)
                .truncate()
                .length();
        // Going round in circles is no progress, so the shortest way to a region counts for all.
        let region = (walker.origin / REGION)
            .floor()
            .as_ivec3()
            .with_z((walker.origin.z / (4.0 * REGION)).floor() as i32);
        let shortest = self.distances.entry(region).or_insert(flown);
        *shortest = shortest.min(flown);
        let flown = flown.min(*shortest + REGION);
        let progress = match place {
            // A short cut to a place that has been reached is worth no more than its length.
            Some(place) if self.flood.has_reached(place) => {
                flown.min((self.flood.cost(place) - self.flood.cost(self.root)).into())
            }
            _ if ending == Ending::Teleported => {
                let progress = self.progress_after_teleport(from.progress, body);
                if progress.is_none() {
                    self.tree[parent].tries += TRIES_PER_FAILURE;
                }
                progress?
            }
            _ => flown,
        };
        if progress < -MOST_SETBACK {
            return None;
        }
        let kinetic = walker.velocity.length_squared() / (2.0 * self.nav.gravity());
        let energy = walker.origin.z + kinetic;
        let record = self
            .records
            .entry(Niche::of(walker, place.is_none()))
            .or_insert(f64::MIN);
        if energy < *record + 2.0 + kinetic * 0.03 {
            return None;
        }
        *record = energy;
        let gained = if place.is_some() {
            kinetic + height.min(0.0)
        } else {
            energy
                - self.nav.place(self.root).at.z
                - 0.5 * walker.velocity.z.min(0.0).powi(2) / (2.0 * self.nav.gravity())
        };
        if place.is_none() && ending != Ending::Teleported {
            let away = (walker.origin - self.nav.place(self.root).at)
                .truncate()
                .length();
            self.farthest_flight = self.farthest_flight.max(away.min(progress));
        }
        self.tree.push(Branch {
            body,
            parent: Some((parent, action)),
            place,
            progress,
            promise: progress * 0.5 + gained * 2.0,
            tries: 0,
        });
        Some(if place.is_some() { kinetic } else { progress })
    }

    /// A teleport back to what has been reached is a failure, and any other is progress.
    fn progress_after_teleport(&mut self, before: f64, mut body: LightBody) -> Option<f64> {
        let mut stage = self.stage();
        stage.land(&mut body);
        self.nav.effort += stage.effort;
        let landing = self.nav.locate(&body.walker).first().copied();
        if landing.is_some_and(|place| self.flood.has_reached(place)) {
            return None;
        }
        Some(before + SIGHT)
    }

    /// The link to a new place, if the body can stop there or need not.
    fn end_at_rest(&mut self, parent: usize, last: &Move, mut body: LightBody) -> Option<Link> {
        let mut moves = vec![last.clone()];
        let place = self.nav.locate_or_add(&body.walker)?;
        if self.nav.place(place).is_restful() && footing_of(&body.walker) == Some(Footing::Ground) {
            moves.push(Move::stop());
            if self.perform(&mut body, Move::stop()) != Ending::Done {
                return None;
            }
        }
        let link = self.link(parent, moves, &body, Ending::Done)?;
        let is_shut = link
            .gate
            .is_some_and(|gate| !self.flood.tolls.contains_key(&gate));
        (!self.flood.has_reached(link.to?) && !is_shut).then_some(link)
    }

    /// The link that the moves up to a branch make, with some more after them.
    fn link(
        &mut self,
        branch: usize,
        after: Vec<Move>,
        body: &LightBody,
        ending: Ending,
    ) -> Option<Link> {
        let mut moves = Vec::new();
        let mut index = branch;
        while let Some((parent, action)) = &self.tree[index].parent {
            moves.push(action.clone());
            index = *parent;
        }
        moves.reverse();
        moves.extend(after);
        let mut link = self
            .nav
            .link_to(self.root, body, ending, Way::Stunt(moves.into()))?;
        link.cost += STUNT_COST;
        Some(link)
    }
}
