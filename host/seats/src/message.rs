//! What a client and its seat say to each other, in MessagePack. Both must be of one release.

use dotbsp_sim::predict::{BodySnapshot, Circumstances};
use dotbsp_world::{Buttons, Command, Tick, Vec3};
use serde::{Deserialize, Serialize};

/// In bytes. A line of chat is the longest request.
const LONGEST_REQUEST: usize = 2048;

/// What a player does in one tick.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub forward: f32,
    pub side: f32,
    /// The change of pitch and yaw, in degrees. A view that was sent whole would undo the turn of a
    /// teleport that the client has not yet heard of.
    pub turn: [f32; 2],
    pub buttons: Buttons,
}

/// From a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Input(Input),
    /// Answers the menu with this key.
    Choose(String, usize),
    /// Takes the weapon at this place in hand.
    Weapon(usize),
    Say(String),
    Respawn,
}

/// From a seat, after each tick.
#[derive(Debug, Serialize, Deserialize)]
pub struct Update {
    pub player: dotbsp_world::EntityId,
    /// All of it holds as this tick is about to run.
    pub tick: Tick,
    /// How many of the client's inputs have been used.
    pub(crate) used: u64,
    /// By how many inputs the client is further ahead than it need be.
    pub(crate) surplus: u32,
    pub(crate) body: Option<BodySnapshot>,
    /// Left out while they stay the same.
    pub(crate) circumstances: Option<Circumstances>,
    /// Replication's packets since the last update.
    pub packets: Vec<serde_bytes::ByteBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum MessageError {
    #[error("a request of {0} bytes is longer than the limit of {LONGEST_REQUEST}")]
    TooLong(usize),
    #[error("not a message of this release of dotbsp: {0}")]
    Damaged(#[from] rmp_serde::decode::Error),
}

impl Input {
    /// For a body that has this view.
    pub fn command(&self, view: Vec3) -> Command {
        Command {
            forward: self.forward,
            side: self.side,
            look: Some([view.x + self.turn[0], view.y + self.turn[1]]),
            buttons: self.buttons.keys(),
        }
    }
}

impl Request {
    pub fn to_bytes(&self) -> Vec<u8> {
        rmp_serde::to_vec(self).expect("a request is plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MessageError> {
        if bytes.len() > LONGEST_REQUEST {
            return Err(MessageError::TooLong(bytes.len()));
        }
        Ok(rmp_serde::from_slice(bytes)?)
    }
}

impl Update {
    pub fn to_bytes(&self) -> Vec<u8> {
        rmp_serde::to_vec(self).expect("an update is plain data")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MessageError> {
        Ok(rmp_serde::from_slice(bytes)?)
    }
}
