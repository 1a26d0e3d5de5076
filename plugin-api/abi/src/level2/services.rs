//! The host's tables, which a plugin asks for with [`Host::query`]. All have this layout.
//! Their ids, and the tag of each service, are listed in the SDK's `boundary/service_list.rs`.

use crate::Host;
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RVec};

/// A few services that belong together, such as `links/1`. It lives as long as the host.
#[repr(C)]
#[derive(StableAbi)]
pub struct Services {
    /// The message's tag names the service, and its body holds the arguments. Appends the result
    /// to `reply`. False is "not handled".
    pub call:
        extern "C" fn(host: &mut Host<'_>, message: RSlice<'_, u8>, reply: &mut RVec<u8>) -> bool,
}
