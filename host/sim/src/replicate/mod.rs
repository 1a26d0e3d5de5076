//! What a client sees of replication: records, packets, and the [`Replica`] that they add up to.
//! State is replicated, and logic is not.

mod entity_state;
mod own;
mod record;
mod replica;

pub use crate::replication::PeerId;
pub use entity_state::{EntityState, Figure, Glide, Playing, Position};
pub use own::OwnState;
pub use record::{Packet, PacketError, Record};
pub use replica::Replica;

pub(crate) use entity_state::keep_effect;

/// The old name of [`EntityState`].
#[deprecated = "use `EntityState`"]
pub type Thing = EntityState;
