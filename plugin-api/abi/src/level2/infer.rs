//! `infer/1`: the roles that a plugin adds to a map, from the graph of its regions.

use super::Answer;
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RString, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Inference {
    /// The host calls `infer` only for a map in which one of these roles has no place.
    pub roles: extern "C" fn() -> RVec<RString>,
    /// From a message of the map and one of its regions to one of inferences. The same messages
    /// must give the same inferences.
    pub infer: extern "C" fn(map: RSlice<'_, u8>, regions: RSlice<'_, u8>) -> Answer<RVec<u8>>,
}

impl crate::Table for Inference {
    const ID: &str = "infer/1";
}
