//! `inspect/2`: what a plugin makes of a map as it is regenerated.

use super::Answer;
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Inspection {
    /// From a message of the map to one of findings. The same map must give the same findings.
    pub inspect: extern "C" fn(map: RSlice<'_, u8>) -> Answer<RVec<u8>>,
}

impl crate::Table for Inspection {
    const ID: &str = "inspect/2";
}
