//! A plugin's game: one state for each running map, its hooks, and the four callables.

use super::{Answer, Saved};
use crate::{Frame, Object, Outcome, Table};
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RVec};

/// `game-state/1`. A plugin without it has no game.
#[repr(C)]
#[derive(StableAbi)]
pub struct GameState {
    /// The state before the map's entities exist.
    pub create: extern "C" fn() -> Outcome<Object>,
    /// A copy that goes on by itself.
    pub duplicate: extern "C" fn(state: &Object) -> Outcome<Object>,
    /// The whole state.
    pub save: extern "C" fn(state: &Object) -> Outcome<Saved>,
    /// The inverse of `save`. "Not handled" means that it cannot read this version, or these bytes.
    pub restore: extern "C" fn(version: u32, bytes: RSlice<'_, u8>) -> Answer<Object>,
}

/// `game-hooks/1`: rounds, ticks, players and roles.
#[repr(C)]
#[derive(StableAbi)]
pub struct GameHooks {
    /// The message is a hook. The answer is a message, or empty for a hook that has no result.
    pub call_hook: extern "C" fn(state: &mut Object, frame: Frame<'_>) -> Answer<RVec<u8>>,
}

/// `game-callables/1`. Only one plugin of a game may offer it.
#[repr(C)]
#[derive(StableAbi)]
pub struct GameCallables {
    /// The message is a call. The host passes one that is not handled on to its program.
    pub call: extern "C" fn(state: &mut Object, frame: Frame<'_>) -> Answer<()>,
}

impl Table for GameState {
    const ID: &str = "game-state/1";
}

impl Table for GameHooks {
    const ID: &str = "game-hooks/1";
}

impl Table for GameCallables {
    const ID: &str = "game-callables/1";
}
