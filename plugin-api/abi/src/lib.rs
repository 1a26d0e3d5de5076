//! The binary boundary between dotbsp and its game plugins. Plugins are written
//! against `dotbsp-plugin` and never name this crate.
//!
//! A released type here is never edited. The root is frozen; everything else is
//! a table that is asked for by id, and a new API level only adds ids.
//!
//! The modules `components`, `game` and `inspect` hold level 1's tables. Level 2 keeps
//! `describe/1`, and has its other tables in [`level2`].

#![warn(missing_docs)]
// Tables are passed as raw pointers, and the derives expand to unsafe code.
#![allow(unsafe_code)]

pub mod components;
pub mod describe;
pub mod game;
pub mod inspect;
pub mod level2;
pub mod marker;

mod handles;
mod root;
mod table;

pub use handles::{Frame, Host, Object, Outcome};
pub use root::{Root, RootRef};
pub use table::{RawTable, Table};

/// The newest API level: the one that plugins built with this crate declare.
pub const LEVEL: u32 = 2;
