//! What the end-to-end suites share: a sandbox around the real binary, and small maps.

pub mod archives;
pub mod art;
pub mod cases;
pub mod flags;
pub mod kills;
pub mod kinds;
pub mod model;
pub mod mutate;
pub mod release;

mod godot;
mod lobby;
mod maps;
mod peer;
mod programs;
mod sandbox;
mod served;
mod wander;

pub use lobby::Lobby;
pub use maps::{
    ROOM, blueprint, blueprint_under, compile, crowded, gma, room_with, sample, sample_text,
    samples, with_job, with_source,
};
pub use peer::Peer;
pub use programs::{
    capped, checkout, example, in_shell, manifests_named_on_command_line, plugin_file, shared,
    vbsp_reader,
};
pub use sandbox::{Converted, Ran, Sandbox, files_under, read_json};
pub use served::{Client, Served};
pub use wander::{stir, wander};
