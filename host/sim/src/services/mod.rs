//! The sim as components and games see it. Each service is a line or two that leads into a room.

mod display;
mod navigation;
mod players;
mod solids;
mod space;
mod things;
mod world;

use crate::Sim;
use crate::games::Slot;
use dotbsp_plugin::component::Internals;

impl Internals for Sim {
    fn game_slot(&mut self, slot: usize) -> Option<&mut Slot> {
        self.games.slot_mut(slot)
    }

    fn fail(&mut self, why: &str) {
        self.games.fail(why);
    }
}
