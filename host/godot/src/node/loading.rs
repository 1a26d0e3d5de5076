//! The node's methods that load a map.

use super::DotMapWorld;
use crate::lobby::Lobby;
use crate::map::Map;
use crate::source::{Refusal, Source};
use crate::view::{self, View};
use crate::{callables, plugins};
use dotbsp_play::matches::Ears;
use dotbsp_world::{KeptFile, Plugins, Settings, Timing, World};
use godot::classes::{Engine, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

/// It draws the effects that the node does not. A project that has only the library goes without.
const EFFECT_LAYER: &str = "res://addons/dot_map/effects/effect_layer.tscn";
const MOST_BOTS: u32 = 63;

#[godot_api(secondary)]
impl DotMapWorld {
    /// Takes the place of the map before it, which stays if this fails.
    #[func(gd_self)]
    fn load_manifest(mut this: Gd<Self>, path: GString) -> Error {
        let read = this.bind().read(&path.to_string());
        match read {
            Ok((source, plugins)) => Self::start(&mut this, source, &plugins),
            Err(refusal) => return this.bind_mut().refuse(refusal),
        }
        Error::OK
    }

    #[func(gd_self)]
    fn _load_or_complain(this: Gd<Self>, path: GString) {
        if Self::load_manifest(this.clone(), path) != Error::OK {
            godot_error!("{}", this.bind().error);
        }
    }
}

impl DotMapWorld {
    fn runs_games(&self) -> bool {
        self.is_authority && !Engine::singleton().is_editor_hint()
    }

    fn read(&self, path: &str) -> Result<(Source, Plugins), Refusal> {
        if self.depth > 0 {
            let cause = "a map cannot be loaded from inside a callable; use call_deferred";
            return Err(Refusal::new(Error::ERR_BUSY, path, cause));
        }
        if self.bots > MOST_BOTS {
            let cause = format!("there may be {MOST_BOTS} bots, not {}", self.bots);
            return Err(Refusal::new(Error::ERR_PARAMETER_RANGE_ERROR, path, cause));
        }
        let source = Source::read(path)?;
        let plugins = if self.use_plugins && self.runs_games() {
            plugins::open(&source.manifest.plugins)
                .map_err(|cause| Refusal::new(Error::ERR_CANT_OPEN, path, cause))?
        } else {
            Plugins::default()
        };
        Ok((source, plugins))
    }

    fn start(this: &mut Gd<Self>, source: Source, plugins: &Plugins) {
        let blueprint = Arc::new(source.manifest.clone().into());
        Self::show_map(this, source);
        this.bind_mut().error.clear();
        this.bind_mut().world = None;
        if !this.bind().is_authority {
            if let Some(map) = &mut this.bind_mut().map {
                map.mirror = Some(dotbsp_seats::mirror(blueprint));
            }
            return;
        }
        let bots = if this.bind().runs_games() {
            this.bind().bots as usize
        } else {
            0
        };
        let ears = (bots > 0).then(Ears::default);
        let callables = callables::of(this.instance_id(), ears.clone());
        let settings = this.bind().settings();
        this.bind_mut().depth += 1;
        let mut world = World::new(blueprint, plugins.components(), settings, callables);
        let kept_path = this.bind().kept_path();
        let kept = kept_path.and_then(|path| load_kept(path, &mut world));
        let lobby = ears.map(|ears| Lobby::with_bots(&mut world, ears, bots));

        let mut node = this.bind_mut();
        if let Some(map) = &mut node.map {
            map.kept = kept;
            map.lobby = Some(lobby.unwrap_or_default());
            map.watch(&mut world, None);
        }
        node.world = Some(world);
        node.depth = 0;
        drop(node);
        Self::settle(this);
    }

    fn show_map(this: &mut Gd<Self>, source: Source) {
        let manifest = Rc::new(source.manifest.clone());
        let folder = source.folder.clone();
        let options = this.bind().options();
        let view = View::new(source, manifest.clone(), options);
        let mut root = view.root();
        let map = Map::new(manifest, folder, view);
        let former = this.bind_mut().map.replace(map);
        if let Some(mut former) = former.map(|map| map.view.root()) {
            this.clone().upcast::<Node>().remove_child(&former);
            former.queue_free();
        }
        if !options.is_preview && ResourceLoader::singleton().exists(EFFECT_LAYER) {
            let scene = try_load::<PackedScene>(EFFECT_LAYER).ok();
            if let Some(mut layer) = scene.and_then(|scene| scene.instantiate()) {
                layer.set("map", &this.to_variant());
                root.add_child(&layer);
            }
        }
        this.clone().upcast::<Node>().add_child(&root);
    }

    fn kept_path(&self) -> Option<std::path::PathBuf> {
        let is_wanted = self.runs_games() && !self.kept_file.is_empty();
        is_wanted.then(|| plugins::on_disk(&self.kept_file.to_string()))
    }

    fn settings(&self) -> Settings {
        Settings {
            rate: match self.tick_rate {
                rate @ 1.0..=10_000.0 => rate,
                _ => Engine::singleton().get_physics_ticks_per_second().into(),
            },
            timing: if self.source_timing {
                Timing::Source
            } else {
                Timing::Nearest
            },
            seed: self.seed as u64,
        }
    }

    fn options(&self) -> view::Options {
        view::Options {
            player_layers: self.player_layers,
            shot_layers: self.shot_layers,
            sets_environment: self.sets_environment,
            is_preview: Engine::singleton().is_editor_hint(),
        }
    }
}

/// A file that cannot be read is left as it is, and nothing is kept in this run.
fn load_kept(path: std::path::PathBuf, world: &mut World) -> Option<KeptFile> {
    KeptFile::load(path, world)
        .inspect_err(|error| godot_error!("{error}"))
        .ok()
}
