//! The library's front door: one call builds a running map from a manifest and a game's callables.
//!
//! ```no_run
#![doc = include_str!("../examples/walk.rs")]
//! ```

pub mod plain;

mod callables;
mod kept;
mod plugins;
mod world;

pub use callables::Callables;
pub use dotbsp_manifest::document::Error;
pub use dotbsp_manifest::{Movement, RenderMode};
pub use dotbsp_plugin::component::{
    BodyState, Buttons, Call, Command, Damage, Effect, EntityId, Event, Hud, Looks, Motion,
    Navigation, Players, Pose, Site, Solidity, Space, Things, Value, Vec3, Weapons,
    World as Services,
};
pub use dotbsp_plugin::{component, kinds};
pub use dotbsp_sim::bodies::Report;
pub use dotbsp_sim::games::Fact;
pub use dotbsp_sim::replicate;
pub use dotbsp_sim::snapshot::SnapshotError;
pub use dotbsp_sim::{Entity, Settings, Tick, Timing, Unhandled};
pub use kept::{KeptError, KeptFile};
#[doc(hidden)]
pub use plugins::built_in;
pub use plugins::{PluginError, Plugins};
pub use world::World;

use dotbsp_sim::Components;
use std::path::Path;
use std::sync::Arc;

/// Builds the world of a `<map>.manifest.json`: its collision, entities, movers and logic.
/// It has the built-in components alone, and [`World::unhandled`] lists each plugin that the
/// manifest names. [`Plugins::load`] runs those too.
pub fn load(
    manifest: impl AsRef<Path>,
    settings: Settings,
    callables: Callables,
) -> Result<World, Error> {
    Plugins::default().load(manifest, settings, callables)
}

/// The built-in components, for the crates of this workspace.
#[doc(hidden)]
pub fn components() -> Arc<Components> {
    Plugins::default().components()
}
