//! `game/1`: a plugin's hooks and callables, around one state for each running map.

use crate::{Frame, Object, Outcome};
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RVec};

/// The table.
#[repr(C)]
#[derive(StableAbi)]
pub struct Game {
    /// Whether the four callables go to it. Only one plugin of a game may say so.
    pub gives_callables: bool,
    /// The state before the map's entities exist.
    pub create: extern "C" fn() -> Outcome<Object>,
    /// The message is what has happened.
    pub run: extern "C" fn(state: &mut Object, frame: Frame<'_>) -> Outcome<()>,
    /// A copy that goes on by itself.
    pub duplicate: extern "C" fn(state: &Object) -> Outcome<Object>,
    /// The whole state, in a form that is the plugin's own business.
    pub save: extern "C" fn(state: &Object) -> Outcome<RVec<u8>>,
    /// The inverse of `save`.
    pub restore: extern "C" fn(saved: RSlice<'_, u8>) -> Outcome<Object>,
}

impl crate::Table for Game {
    const ID: &str = "game/1";
}
