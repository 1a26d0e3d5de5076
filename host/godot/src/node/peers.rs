//! The node's methods for replication. The transport is the game's.

use super::DotMapWorld;
use crate::source::Refusal;
use crate::values::{NOBODY, entity};
use dotbsp_world::World;
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl DotMapWorld {
    /// `send` gets a snapshot, and then a packet after each tick that changed something.
    #[func(gd_self)]
    fn add_peer(mut this: Gd<Self>, send: Callable, #[opt(default = NOBODY)] player: i64) -> i64 {
        let mut node = this.clone();
        let add = |world: &mut World| {
            let mut node = node.bind_mut();
            Some(node.map.as_mut()?.add_peer(world, entity(player), send))
        };
        Self::with_world(&mut this, add).flatten().unwrap_or(NOBODY)
    }

    #[func]
    fn remove_peer(&mut self, peer: i64) {
        if let (Some(map), Some(world)) = (&mut self.map, &mut self.world) {
            map.remove_peer(world, peer);
        }
    }

    /// On the authority: whose soundscape is heard, and whose secrets `facts_of` gives.
    #[func(gd_self)]
    fn set_viewer(mut this: Gd<Self>, player: i64) {
        let mut node = this.clone();
        Self::with_world(&mut this, |world| {
            if let Some(map) = &mut node.bind_mut().map {
                map.watch(world, entity(player));
            }
        });
    }

    #[func(gd_self)]
    fn apply(mut this: Gd<Self>, packet: PackedByteArray) -> Error {
        let applied = this.bind_mut().take_packet(packet.as_slice());
        if let Err(refusal) = applied {
            return this.bind_mut().refuse(refusal);
        }
        Self::settle(&mut this);
        Error::OK
    }
}

impl DotMapWorld {
    fn take_packet(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        let is_client = self.world.is_none() && self.depth == 0;
        let map = match &mut self.map {
            Some(map) if is_client => map,
            _ => {
                let cause = "it needs a map that was loaded with is_authority off";
                return Err(Refusal::new(Error::ERR_UNCONFIGURED, "apply", cause));
            }
        };
        map.apply(bytes)
            .map_err(|cause| Refusal::new(Error::ERR_INVALID_DATA, "apply", cause))
    }
}
