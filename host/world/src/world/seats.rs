//! The world's methods for the seats of this workspace. They are not part of the API.

use super::World;
use crate::EntityId;
use dotbsp_sim::predict::{BodySnapshot, Circumstances};

#[doc(hidden)]
impl World {
    pub fn body_snapshot(&self, player: EntityId) -> Option<BodySnapshot> {
        BodySnapshot::of(&self.sim, player)
    }

    pub fn circumstances(&self, player: EntityId) -> Option<Circumstances> {
        Circumstances::of(&self.sim, player)
    }
}
