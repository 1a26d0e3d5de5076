//! What a client knows of its own player, beyond their body.

use dotbsp_plugin::component::{EntityId, Loadout, Menu};
use serde::{Deserialize, Serialize};

/// The state that only a player's own client is sent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OwnState {
    /// Why they see nothing, if they do not.
    pub blind: Option<String>,
    /// They cannot move. Only a player who has been given a name is told.
    pub is_frozen: bool,
    /// They are dead, and may fly about.
    pub flies: bool,
    /// They are dead, and follow this player.
    pub watching: Option<EntityId>,
    /// The words for what is under their crosshair.
    pub prompt: Option<String>,
    pub menu: Option<Menu>,
    pub loadout: Loadout,
}
