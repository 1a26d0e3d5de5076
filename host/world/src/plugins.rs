//! A game's plugins, opened in this process.

use crate::{Callables, Error, Services, Settings, World};
use dotbsp_loader::Library;
use dotbsp_manifest::{Manifest, document};
use dotbsp_plugin::component::Factory;
use dotbsp_sim::Components;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// The built-in components, with those of a game's plugins laid over them, and that game's hooks.
/// The default has no plugin.
#[derive(Clone)]
pub struct Plugins {
    components: Arc<Components>,
    /// In lower case.
    names: Vec<String>,
}

/// Names the plugin and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PluginError(String);

impl Plugins {
    /// Opens library files, in the order of a manifest's `plugins`. They are trusted native
    /// code, and are never unloaded, so open them once.
    pub fn open(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, PluginError> {
        let open = |file: &Path| {
            Library::open(file).map_err(|cause| PluginError(format!("{}: {cause}", file.display())))
        };
        let libraries: Vec<_> = files
            .into_iter()
            .map(|file| open(file.as_ref()))
            .collect::<Result<_, _>>()?;
        let assembly = dotbsp_loader::assemble(built_in(), &libraries).map_err(PluginError)?;
        Ok(Self {
            components: Arc::new(Components::new(assembly.components, assembly.games)),
            names: Vec::from_iter(libraries.iter().map(|library| library.summary.name.clone())),
        })
    }

    /// As [`load`](crate::load). What the game's own callables pass on comes to `callables`.
    pub fn load(
        &self,
        manifest: impl AsRef<Path>,
        settings: Settings,
        callables: Callables,
    ) -> Result<World, Error> {
        let manifest: Manifest = document::read(manifest.as_ref())?;
        let mut missing = manifest.plugins.clone();
        missing.retain(|name| !self.names.contains(&name.to_lowercase()));
        let mut world = World::new(
            Arc::new(manifest.into()),
            self.components(),
            settings,
            callables,
        );
        for name in missing {
            world.refuse(
                &format!("plugin {name}"),
                "the manifest names it, and it is not open; load the map through `Plugins::open`",
            );
        }
        Ok(world)
    }

    /// For [`World::restore`].
    pub fn components(&self) -> Arc<Components> {
        self.components.clone()
    }
}

impl Default for Plugins {
    fn default() -> Self {
        static NONE: LazyLock<Plugins> = LazyLock::new(|| Plugins {
            components: Arc::new(Components::new(built_in(), Vec::new())),
            names: Vec::new(),
        });
        NONE.clone()
    }
}

/// For the crates of this workspace.
#[doc(hidden)]
pub fn built_in() -> impl Iterator<Item = &'static dyn Factory> {
    dotbsp_components::all().map(|registration| registration as &dyn Factory)
}
