//! A client of a world in the same process.

use dotbsp_world::replicate::{PeerId, Record, Replica};
use dotbsp_world::{EntityId, World};
use std::sync::mpsc::{Receiver, channel};

pub struct Peer {
    pub id: PeerId,
    pub inbox: Receiver<Vec<u8>>,
    pub replica: Replica,
}

impl Peer {
    /// It takes in its snapshot.
    pub fn join(world: &mut World, player: Option<EntityId>) -> Self {
        let (outbox, inbox) = channel();
        let mut peer = Self {
            id: world.add_peer(player, move |bytes| _ = outbox.send(bytes.to_vec())),
            inbox,
            replica: Replica::default(),
        };
        peer.hear();
        peer
    }

    /// Takes in what it has been sent since the last call, and gives that.
    pub fn hear(&mut self) -> Vec<Record> {
        let packets = self.inbox.try_iter();
        Vec::from_iter(packets.flat_map(|bytes| self.replica.apply(&bytes).unwrap().records))
    }
}
