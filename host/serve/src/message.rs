//! What a page and the server say to each other in JSON, beside the binary packets of replication.

use crate::inspect::Inspection;
use dotbsp_plugin::component::{Buttons, EntityId, Vec3};
use dotbsp_sim::{Tick, trace};
use serde::{Deserialize, Serialize};

/// From a page.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Input(Input),
    /// Answers the menu with this key, by the place of the choice.
    Choose {
        menu: String,
        choice: usize,
    },
    /// Takes in hand the weapon at this place of the loadout.
    Weapon(usize),
    Name(String),
    /// Asks the game for a respawn.
    AskRespawn,
    /// Gives up the seat at once.
    Leave,
    Pause(bool),
    /// One tick, of a world that is paused.
    Step,
    Restart,
    /// Respawns, whatever the game would say.
    Respawn,
    /// Puts the body's feet here.
    Land(Vec3),
    Say(String),
    /// The entity whose [`Notice::Inspection`] is wanted, now and whenever it changes.
    Inspect(Option<EntityId>),
    /// Asks which entities a name or a class stands for.
    Find(String),
    /// Whether a [`Notice::Log`] is wanted of the inputs that reach entities.
    Log(bool),
}

impl Request {
    /// False for a designer's tools.
    pub fn is_for_players(&self) -> bool {
        matches!(
            self,
            Self::Input(_)
                | Self::Choose { .. }
                | Self::Weapon(_)
                | Self::Name(_)
                | Self::AskRespawn
                | Self::Leave
                | Self::Say(_)
        )
    }
}

/// What a player holds down. It stays so until the next `Input`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub forward: f32,
    pub side: f32,
    pub buttons: Buttons,
    /// Pitch and yaw, if the mouse has moved.
    pub look: Option<[f32; 2]>,
    /// How many [`Notice::Face`] the page had received when it sent this.
    pub turns: u32,
    /// The last [`Notice::Carried`] that the page had received when it sent this.
    pub carried: f32,
}

/// To a page.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice<'a> {
    /// Its own player.
    Welcome(EntityId),
    /// The clock has started, stopped, stepped or slipped.
    Clock {
        tick: Tick,
        is_paused: bool,
        /// It stands still until the player touches a key.
        is_held: bool,
    },
    /// Once a second: the server still answers, and is at this tick.
    Alive(Tick),
    /// Why a request came to nothing, in words for the player.
    Refused(&'a str),
    /// The map has turned its view to this pitch and yaw.
    Face([f32; 2]),
    /// What it stands on has turned its view. This is the sum of all such turns, as a yaw.
    Carried(f32),
    Log {
        lines: &'a [trace::Line],
        /// For each line.
        ends: &'a [dotbsp_sim::logic::TraceEnds],
        left_out: usize,
    },
    /// `None` once the entity has gone.
    Inspection(&'a Option<Inspection>),
    /// The answer to [`Request::Find`].
    Found {
        text: String,
        entities: Vec<EntityId>,
        /// Indices into the manifest, of those that are not in the running map.
        absent: Vec<usize>,
    },
}
