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
    Pause(bool),
    /// One tick, of a world that is paused.
    Step,
    Restart,
    Respawn,
    /// Puts the body's feet here.
    Land(Vec3),
    Say(String),
    /// Which entity to be kept told of.
    Inspect(Option<EntityId>),
    /// Whether to be told of each input that reaches an entity.
    Log(bool),
}

/// What a player holds down, until the next.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub forward: f32,
    pub side: f32,
    pub buttons: Buttons,
    /// Pitch and yaw, if the mouse has moved.
    pub look: Option<[f32; 2]>,
    /// How many [`Notice::Face`] it had heard by then.
    pub turns: u32,
}

/// To a page.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Notice<'a> {
    /// Its own player.
    Welcome(EntityId),
    /// The clock has started, stopped, stepped or slipped.
    Clock { tick: Tick, is_paused: bool },
    /// The map has turned its view to this pitch and yaw.
    Face([f32; 2]),
    Log {
        lines: &'a [trace::Line],
        left_out: usize,
    },
    /// `None` once the entity has gone.
    Inspection(&'a Option<Inspection>),
}
