//! What goes over the wire: MessagePack, so that a client in any language can read it.

use super::{Figure, Glide, OwnState, Playing};
use crate::Tick;
use dotbsp_manifest::RenderMode;
use dotbsp_plugin::component::{Appearance, EntityId, Event, HudItem, Pose, Solidity, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FORMAT: &str = "dot-bsp-replication";
const VERSION: u32 = 1;

/// All that one peer is sent at one time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    /// The records hold as this tick is about to run.
    pub tick: Tick,
    pub records: Vec<Record>,
}

/// One change of state. A snapshot is `Begin`, and then the changes from an empty world. Those from
/// `Modelled` on are sent only once a plugin or the program has used what they tell of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Record {
    /// Forget everything. It gives the format's name, its version, and the ticks in a second.
    Begin(String, u32, f64),
    Round(u32),
    /// With its place in the manifest; a player has none, and nor has what a plugin has spawned.
    Spawned(EntityId, Option<u32>),
    /// It has gone, or this client may no longer know of it.
    Killed(EntityId),
    Parented(EntityId, Option<EntityId>),
    /// It stands still, in its parent's space.
    Placed(EntityId, Pose),
    /// It follows a trajectory, and nothing more is sent until that changes.
    Moving(EntityId, Glide),
    Shown(EntityId),
    Hidden(EntityId),
    Recoloured(EntityId, [u8; 4], RenderMode),
    /// Which of its textures or skins is shown.
    Framed(EntityId, i32),
    /// What it is to a body, and whether it is switched on.
    Switched(EntityId, Solidity, bool),
    Body(EntityId, Figure),
    /// A plugin's state of an entity, or of the game. [`Value::None`] withdraws it.
    Fact(Option<EntityId>, String, Value),
    /// An effect is switched, a sound starts or stops, or something breaks. This entity keeps it.
    Effect(EntityId, Arc<Playing>),
    /// Text, chat and the like. It is sent once, and is in no snapshot.
    Event(Event),
    /// The path of the model that a plugin has given it.
    Modelled(EntityId, String),
    /// What is drawn for it.
    Dressed(EntityId, Appearance),
    /// The name of the weapon in a player's hand.
    Holding(EntityId, Option<String>),
    /// A player's name tag. `None` withdraws it.
    Named(EntityId, Option<String>),
    /// The HUD item with this key. `None` withdraws it.
    Hud(String, Option<Arc<HudItem>>),
    Own(Box<OwnState>),
    /// An effect at a place, such as a tracer. No entity keeps it; this one has caused it, or is 0.
    PassingEffect(EntityId, Arc<Playing>),
}

/// Why bytes were not taken in.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    #[error("not a replication packet: {0}")]
    Damaged(String),
    #[error("{FORMAT} version {0} is newer than this dotbsp reads ({VERSION}); update dotbsp")]
    Newer(u32),
    #[error("a packet came before the snapshot that it follows")]
    NoSnapshot,
}

impl Record {
    pub(crate) fn begin(rate: f64) -> Self {
        Self::Begin(FORMAT.into(), VERSION, rate)
    }
}

impl Packet {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        rmp_serde::to_vec(self).expect("records are plain data")
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, PacketError> {
        let damaged = |error: rmp_serde::decode::Error| PacketError::Damaged(error.to_string());
        let packet: Self = rmp_serde::from_slice(bytes).map_err(damaged)?;
        for record in &packet.records {
            match record {
                Record::Begin(format, version, _) if format == FORMAT && *version > VERSION => {
                    return Err(PacketError::Newer(*version));
                }
                Record::Begin(format, _, rate) if format != FORMAT || !rate.is_normal() => {
                    return Err(PacketError::Damaged("its snapshot has no header".into()));
                }
                _ => {}
            }
        }
        Ok(packet)
    }
}
