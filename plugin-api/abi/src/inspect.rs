//! `inspect/1`: what a plugin makes of a map as it is regenerated.

use crate::Outcome;
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Inspect {
    /// From a message of the map to one of findings. The same map must give the same.
    pub inspect: extern "C" fn(map: RSlice<'_, u8>) -> Outcome<RVec<u8>>,
}

impl crate::Table for Inspect {
    const ID: &str = "inspect/1";
}
