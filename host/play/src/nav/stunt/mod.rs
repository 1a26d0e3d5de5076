//! A search for a stunt: moves that take the light body from rest at one place to any that has not been reached.
//!
//! It grows a tree of random moves, and keeps a body only if it is somewhere new, or faster or higher
//! than the last one there. So it finds what takes speed or several moves: a long jump, a jump round
//! a corner or from a ladder, a chain of hops, a booster, a surf ramp.

mod proposals;
mod tree;

use super::Nav;
use super::flood::Flood;
use super::light::{Assumptions, Ending, LightBody, Stage};
use super::links::{Link, Way};
use super::places::{PlaceId, footing_of};
use crate::dice::Dice;
use crate::goal::Target;
use crate::pilot::{Footing, Move, is_supported};
use foldhash::HashMap;
use glam::IVec3;
use std::rc::Rc;
use tree::{Branch, CELL, Tree};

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
    tree: Tree,
    /// The places in sight from each tile and height: those not reached, and those reached.
    sights: HashMap<IVec3, Rc<[Vec<PlaceId>; 2]>>,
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
        Self {
            nav,
            flood,
            target,
            dice,
            root,
            temptations,
            farthest_flight: 0.0,
            tree: Tree::new(body, root),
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
            self.tree.branches[parent].tries += 1;
            self.nav.counts.stunt_moves += 1;
            let action = self.propose(parent);
            let mut body = self.tree.branches[parent].body;
            let ending = self.perform(&mut body, action.clone());
            let action = action.cut_to(body.ticks - self.tree.branches[parent].body.ticks);
            match ending {
                _ if body.damage >= too_much_damage => continue,
                Ending::Died => {
                    self.tree.branches[parent].tries += TRIES_PER_FAILURE;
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

    fn choose(&mut self) -> usize {
        let fresh_starts = if self.temptations.is_empty() {
            0.05
        } else {
            0.3
        };
        if self.dice.chance(fresh_starts) {
            return 0;
        }
        self.tree.choose(self.dice)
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
        let progress = self.progress_of(parent, &body, place, ending)?;
        let to_height = |speed: f64| speed * speed / (2.0 * self.nav.gravity());
        let kinetic = to_height(walker.velocity.length());
        if progress < -MOST_SETBACK || !self.tree.sets_record(walker, place.is_none(), kinetic) {
            return None;
        }
        let gained = match place {
            Some(_) => kinetic + height.min(0.0),
            // Only a ramp can turn the speed of a fall to use.
            None => kinetic + height - to_height(walker.velocity.z.min(0.0)) / 2.0,
        };
        if place.is_none() && ending != Ending::Teleported {
            let away = walker.origin - self.nav.place(self.root).at;
            let away = away.truncate().length().min(progress);
            self.farthest_flight = self.farthest_flight.max(away);
        }
        self.tree.add(Branch {
            body,
            parent: Some((parent, action)),
            place,
            progress,
            promise: progress * 0.5 + gained * 2.0,
            tries: 0,
        });
        Some(if place.is_some() { kinetic } else { progress })
    }

    /// How far on from the root a move from `parent` has taken a body. `None` if it was sent back.
    fn progress_of(
        &mut self,
        parent: usize,
        body: &LightBody,
        place: Option<PlaceId>,
        ending: Ending,
    ) -> Option<f64> {
        let from = &self.tree.branches[parent];
        let (before, at) = (from.progress, body.walker.origin);
        let flown = before + (at - from.body.walker.origin).truncate().length();
        let flown = self.tree.without_detours(at, flown);
        if let Some(place) = place.filter(|&place| self.flood.has_reached(place)) {
            // A short cut to a place that has been reached is worth no more than its length.
            let farther = self.flood.cost(place) - self.flood.cost(self.root);
            return Some(flown.min(farther.into()));
        }
        if ending != Ending::Teleported {
            return Some(flown);
        }
        if self.was_sent_back(*body) {
            self.tree.branches[parent].tries += TRIES_PER_FAILURE;
            return None;
        }
        Some(before + SIGHT)
    }

    /// A teleport back to what has been reached is a failure, and any other is progress.
    fn was_sent_back(&mut self, mut body: LightBody) -> bool {
        let mut stage = self.stage();
        stage.land(&mut body);
        self.nav.effort += stage.effort;
        let landing = self.nav.locate(&body.walker).first().copied();
        landing.is_some_and(|place| self.flood.has_reached(place))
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
        let mut moves = self.tree.moves_to(branch);
        moves.extend(after);
        let mut link = self
            .nav
            .link_to(self.root, body, ending, Way::Stunt(moves.into()))?;
        link.cost += STUNT_COST;
        Some(link)
    }
}
