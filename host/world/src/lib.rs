//! The library's front door: one call builds a running map from a manifest and a game's callables.
//!
//! ```no_run
#![doc = include_str!("../examples/walk.rs")]
//! ```

pub mod plain;

pub use dotbsp_manifest::Movement;
pub use dotbsp_manifest::document::Error;
pub use dotbsp_plugin::component::{
    BodyState, Buttons, Call, Command, Damage, Effect, EntityId, Event, Motion, Pose, Space, Value,
    Vec3, World as Services,
};
pub use dotbsp_sim::{
    Callables, Entity, Report, Settings, SnapshotError, Tick, Timing, Unhandled, World,
};

use dotbsp_manifest::{Manifest, document};
use dotbsp_sim::Components;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// Builds the world of a `<map>.manifest.json`: its collision, entities, movers and logic.
pub fn load(
    manifest: impl AsRef<Path>,
    settings: Settings,
    callables: Callables,
) -> Result<World, Error> {
    let manifest: Manifest = document::read(manifest.as_ref())?;
    Ok(World::new(
        Arc::new(manifest.into()),
        components(),
        settings,
        callables,
    ))
}

/// The built-in components, for the crates of this workspace.
#[doc(hidden)]
pub fn components() -> Arc<Components> {
    static ALL: LazyLock<Arc<Components>> =
        LazyLock::new(|| Arc::new(Components::new(dotbsp_components::all())));
    ALL.clone()
}
