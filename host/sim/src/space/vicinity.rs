//! What lies around each body, kept from tick to tick. It only saves time: every search gives the
//! same answer without it.

use crate::Sim;
use crate::collide::{Aabb, Shortlist};

/// No part of the state: a fork or a restored world starts with none.
#[derive(Default)]
pub(crate) struct Vicinities {
    /// That of the body whose turn it is, or was last. Searches look here first.
    pub(super) current: Vicinity,
    /// For each body, in the order of their turns. The place of the current one is empty.
    waiting: Vec<Vicinity>,
    turn: usize,
}

#[derive(Default)]
pub(super) struct Vicinity {
    pub scenery: Shortlist,
    pub entities: Shortlist,
}

/// Prepares for the searches of one body's turn, most of which will lie within `bounds`.
pub(crate) fn focus(sim: &mut Sim, turn: usize, bounds: Aabb) {
    let vicinity = sim.vicinities.switch_to(turn);
    sim.blueprint.scenery.cover(&mut vicinity.scenery, bounds);
    sim.space.occupied.cover(&mut vicinity.entities, bounds);
}

impl Vicinities {
    /// For an entity that has got a new box in the index.
    pub(super) fn forget_entities_near(&mut self, bounds: Aabb) {
        for vicinity in self.waiting.iter_mut().chain([&mut self.current]) {
            vicinity.entities.forget_if_near(bounds);
        }
    }

    fn switch_to(&mut self, turn: usize) -> &mut Vicinity {
        if self.waiting.len() <= turn {
            self.waiting.resize_with(turn + 1, Vicinity::default);
        }
        std::mem::swap(&mut self.current, &mut self.waiting[self.turn]);
        std::mem::swap(&mut self.current, &mut self.waiting[turn]);
        self.turn = turn;
        &mut self.current
    }
}
