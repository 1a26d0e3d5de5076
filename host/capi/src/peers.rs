//! Peers: a server's end of replication. dotbsp has no transport, so carry each packet to its
//! client whole and in order.

use crate::handles::{Handle, Table};
use crate::ids::{DotbspEntity, DotbspPeer, DotbspWorld, player_in};
use crate::pointers::{Buffer, Out};
use crate::session::with_world;
use crate::status::{DOTBSP_ERROR_BUSY, DOTBSP_ERROR_HANDLE, DotbspStatus, Error, Result, guard};
use dotbsp_world::replicate::PeerId;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// The peer gets a snapshot at once, and then a packet after each tick that changed something. It
/// gets only what `player` may know, or with 0 what everyone may. Packets wait until they are taken.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_add_peer(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    peer: Out<*mut DotbspPeer>,
) -> DotbspStatus {
    guard(|| {
        let destination = peer.check("peer")?;
        let (sender, receiver) = mpsc::channel();
        let id = with_world(world, |world| {
            let player = match player {
                0 => None,
                _ => Some(player_in(world, player)?),
            };
            Ok(world.add_peer(player, move |packet| _ = sender.send(packet.to_vec())))
        })?;
        let peer = Peer {
            world: world.into(),
            id,
            receiver,
            waiting: VecDeque::new(),
        };
        let handle = Handle::unused();
        PEERS.insert(handle, peer);
        destination.set(handle.to_pointer());
        Ok(())
    })
}

/// Takes the oldest packet. `count` is 0 if none is waiting. One that does not fit stays. It does
/// not use the world, so another thread may be advancing that. Once the world has been freed or
/// restored and the last packet is taken, it gives `DOTBSP_ERROR_HANDLE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_peer_take_packet(
    peer: *mut DotbspPeer,
    bytes: *mut u8,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(bytes, capacity, count)? };
        PEERS.with(peer.into(), |peer| peer.take_packet(buffer))
    })
}

/// It uses the peer's world, if that still exists. The player stays in the game.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_peer_free(peer: *mut DotbspPeer) -> DotbspStatus {
    guard(|| {
        PEERS.with(peer.into(), Peer::leave_world)?;
        PEERS.remove(peer.into()).map(drop)
    })
}

static PEERS: Table<Peer> = Table::new("peer");

struct Peer {
    world: Handle,
    id: PeerId,
    receiver: Receiver<Vec<u8>>,
    waiting: VecDeque<Vec<u8>>,
}

impl Peer {
    /// Moves the packets that have arrived into `waiting`. Returns false if no more will come.
    fn receive(&mut self) -> bool {
        loop {
            match self.receiver.try_recv() {
                Ok(packet) => self.waiting.push_back(packet),
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => return false,
            }
        }
    }

    fn take_packet(&mut self, buffer: Buffer<u8>) -> Result<()> {
        let is_connected = self.receive();
        if !is_connected && self.waiting.is_empty() {
            let message = "this peer's world has been freed or restored";
            return Err(Error::new(DOTBSP_ERROR_HANDLE, message));
        }
        buffer.fill(self.waiting.front().map_or(&[], Vec::as_slice))?;
        self.waiting.pop_front();
        Ok(())
    }

    fn leave_world(&mut self) -> Result<()> {
        let left = with_world(self.world, |world| {
            // A restored world numbers its peers anew, so this id may now be another's.
            if self.receive() {
                world.remove_peer(self.id);
            }
            Ok(())
        });
        match left {
            Err(error) if error.status == DOTBSP_ERROR_BUSY => Err(error),
            // A world that has been freed, or has panicked, sends nothing more.
            _ => Ok(()),
        }
    }
}
