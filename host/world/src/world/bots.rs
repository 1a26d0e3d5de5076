//! The world's methods for the bots of this workspace. They are not part of the API.

use super::World;
use crate::EntityId;
use dotbsp_plugin::component::Audience;
use dotbsp_plugin::game::{Bot, Intent};
use dotbsp_sim::{Outlook, bodies, games};

#[doc(hidden)]
impl World {
    pub fn ask_intent(&mut self, bot: Bot) -> Option<Intent> {
        games::ask_intent(&mut self.sim, bot)
    }

    pub fn is_frozen(&self, player: EntityId) -> bool {
        bodies::is_frozen(&self.sim, player)
    }

    pub fn outlook(&self, player: EntityId) -> Outlook {
        dotbsp_sim::outlook(&self.sim, player)
    }

    pub fn is_in_audience(&self, player: EntityId, audience: &Audience) -> bool {
        dotbsp_sim::is_in_audience(&self.sim, player, audience)
    }
}
