//! What the end-to-end suites share: a sandbox around the real binary, and small maps.

mod maps;
mod programs;
mod sandbox;

pub use maps::{ROOM, compile, room_with, sample};
pub use programs::{checkout, plugin_file, shared};
pub use sandbox::{Converted, Ran, Sandbox, files_under, read_json};
