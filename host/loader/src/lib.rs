//! Finds, checks and loads game plugins.
//!
//! A plugin is trusted native code: once it is opened it can do all that the user can.

pub mod level1;

mod callables;
mod component;
mod find;
mod game;
mod level;
mod level2;
mod library;
mod private_copy;
mod stack;
mod summary;
mod tables;

pub use find::{Found, Plugin, file_name, find};
pub use level::level_of;
pub use library::{Library, PluginRoot};
pub use stack::{Assembly, assemble, declarations};
pub use summary::{Declared, Need, Summary};

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct Refusal {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize)]
pub enum Cause {
    #[error("{0}")]
    Unreadable(String),
    #[error("not a dotbsp plugin: it has no API level marker")]
    NotAPlugin,
    #[error("its API level is unclear: {0}")]
    UnclearLevel(String),
    #[error("it needs API level {0}, and this dotbsp has level {known}; update dotbsp", known = dotbsp_abi::LEVEL)]
    NewerLevel(u32),
    #[error("it cannot be opened: {0}")]
    Unopenable(String),
    #[error("its {0} is not laid out as its API level says; rebuild it with an unmodified SDK")]
    WrongLayout(String),
    #[error("its name \"{0}\" is not made of letters, digits, - and _")]
    BadName(String),
    #[error("it panicked: {0}")]
    Panicked(String),
    #[error("its component \"{0}\" cannot read the state that it saved")]
    UnreadableState(String),
    #[error("it crashed: {0}")]
    Crashed(String),
    #[error("it gave no answer in {0} s, and was stopped")]
    Hung(u64),
    #[error("the plugin \"{name}\" is also in {other}; keep one of the two")]
    Twin { name: String, other: String },
}
