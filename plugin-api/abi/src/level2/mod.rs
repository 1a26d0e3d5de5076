//! The tables of level 2. Each side asks the other for a table by its id, and carries on without
//! one that is not there.
//!
//! A message is a tag, a length and that many bytes; `dotbsp-plugin` has the encoding. Whoever
//! gets a tag that it does not know, at any depth, answers "not handled". Bytes past the fields
//! that it knows are passed over, so a struct can grow at its end.

pub mod components;
pub mod game;
pub mod infer;
pub mod inspect;
pub mod services;

use crate::Outcome;
use abi_stable::StableAbi;
use abi_stable::std_types::{ROption, RVec};

/// What a call into a plugin returns if the plugin may not understand it. `RNone` is "not handled".
pub type Answer<T> = Outcome<ROption<T>>;

/// The whole state of a component or a game.
#[repr(C)]
#[derive(StableAbi, Debug, Clone)]
pub struct Saved {
    /// The plugin raises it whenever the form of the bytes changes. Level 1 saved version 1.
    pub version: u32,
    /// Their form is the plugin's own business.
    pub bytes: RVec<u8>,
}
