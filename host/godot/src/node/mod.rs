//! `DotMapWorld`: its properties, loading and time. Its other methods are in the files beside this.
//!
//! A script that the node calls may call the node, so whatever can set one off takes `Gd<Self>` and holds no borrow meanwhile.

mod logic;
mod peers;
mod players;
mod queries;

use crate::map::{Map, Outgoing};
use crate::source::{Refusal, Source};
use crate::space::Space;
use crate::view::{self, Change, View};
use crate::{callables, plugins, values};
use dotbsp_sim::Blueprint;
use dotbsp_world::{Callables, Damage, Plugins, Settings, Timing, World};
use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct DotMapWorld {
    base: Base<Node3D>,
    /// Loaded when the node is ready.
    #[export(file = "*.manifest.json")]
    manifest: GString,
    #[export]
    #[init(val = true)]
    is_authority: bool,
    #[export]
    #[init(val = true)]
    use_plugins: bool,
    #[export]
    seed: i64,
    /// 0 is the project's physics ticks a second.
    #[export(range = (0.0, 1000.0))]
    tick_rate: f64,
    #[export]
    source_timing: bool,
    #[export]
    #[init(val = true)]
    sets_environment: bool,
    #[export(range = (0.1, 8.0))]
    #[init(val = 1.0)]
    exposure: f32,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    player_layers: u32,
    #[export(flags_3d_physics)]
    #[init(val = 2)]
    shot_layers: u32,
    #[var]
    #[init(val = Callable::invalid())]
    pub on_damage: Callable,
    #[var]
    #[init(val = Callable::invalid())]
    pub on_move_body: Callable,
    #[var]
    #[init(val = Callable::invalid())]
    on_effect: Callable,
    #[var]
    #[init(val = Callable::invalid())]
    pub on_event: Callable,

    pub map: Option<Map>,
    /// `None` on a client, and while it runs.
    pub world: Option<World>,
    /// How many calls into the world are under way.
    depth: u32,
    error: String,
}

#[godot_api]
impl INode3D for DotMapWorld {
    fn ready(&mut self) {
        // The skybox follows the camera, so this node is processed after whatever moves that.
        self.base_mut().set_process_priority(i32::MAX);
        if !self.manifest.is_empty() && self.map.is_none() {
            let path = self.manifest.to_variant();
            self.base_mut().call("_load_or_complain", &[path]);
        }
    }

    fn process(&mut self, _: f64) {
        if let Some(map) = &mut self.map {
            map.view.draw(self.exposure);
        }
    }
}

#[godot_api]
impl DotMapWorld {
    #[constant]
    const NOBODY: i64 = values::NOBODY;
    #[constant]
    const BUTTON_JUMP: i64 = 1;
    #[constant]
    const BUTTON_CROUCH: i64 = 2;
    #[constant]
    const BUTTON_USE: i64 = 4;
    #[constant]
    const BUTTON_ATTACK: i64 = 8;
    #[constant]
    const BUTTON_ATTACK2: i64 = 16;

    #[constant]
    const DAMAGE_CRUSH: i32 = Damage::CRUSH;
    #[constant]
    const DAMAGE_BULLET: i32 = Damage::BULLET;
    #[constant]
    const DAMAGE_SLASH: i32 = Damage::SLASH;
    #[constant]
    const DAMAGE_BURN: i32 = Damage::BURN;
    #[constant]
    const DAMAGE_BLAST: i32 = Damage::BLAST;
    #[constant]
    const DAMAGE_CLUB: i32 = Damage::CLUB;
    #[constant]
    const DAMAGE_SHOCK: i32 = Damage::SHOCK;

    #[signal]
    fn entity_added(entity: i64);
    #[signal]
    fn entity_removed(entity: i64);

    /// Takes the place of the map before it, which stays if this fails.
    #[func(gd_self)]
    fn load_manifest(mut this: Gd<Self>, path: GString) -> Error {
        let read = this.bind().read(&path.to_string());
        match read {
            Ok((source, blueprint, plugins)) => Self::start(&mut this, source, blueprint, &plugins),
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

    #[func]
    fn get_error_message(&self) -> String {
        self.error.clone()
    }

    /// From inside `on_damage`, `on_move_body` or `on_event` it does nothing.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, #[opt(default = 1)] ticks: i64) {
        for _ in 0..ticks {
            if this.bind().depth > 0 {
                return;
            }
            let is_client = this.bind().world.is_none();
            if is_client && let Some(map) = &mut this.bind_mut().map {
                map.tick = map.tick.saturating_add(1);
                map.show();
            }
            let mut node = this.clone();
            Self::with_world(&mut this, |world| {
                let freed = node.bind_mut().report_bodies(world);
                for id in freed {
                    world.remove_player(id);
                }
                world.advance(1);
                node.bind_mut().push_bodies(world);
            });
        }
    }

    #[func]
    fn get_tick(&self) -> i64 {
        self.map.as_ref().map_or(0, |map| map.tick as i64)
    }
}

impl DotMapWorld {
    /// In the scene's own space, wherever this node stands.
    pub fn space(&self) -> Space {
        let node = self.base();
        Space {
            metres_per_unit: self
                .map
                .as_ref()
                .map_or(1.0, |map| map.manifest.metres_per_unit),
            placed: if node.is_inside_tree() {
                node.get_global_transform()
            } else {
                node.get_transform()
            },
        }
    }

    fn refuse(&mut self, Refusal { code, message }: Refusal) -> Error {
        self.error = message;
        code
    }

    fn read(&self, path: &str) -> Result<(Source, Blueprint, Plugins), Refusal> {
        if self.depth > 0 {
            let cause = "a map cannot be loaded from inside a callable; use call_deferred";
            return Err(Refusal::new(Error::ERR_BUSY, path, cause));
        }
        let source = Source::read(path)?;
        let is_run = self.is_authority && !Engine::singleton().is_editor_hint();
        let plugins = if self.use_plugins && is_run {
            plugins::open(&source.manifest.plugins)
                .map_err(|cause| Refusal::new(Error::ERR_CANT_OPEN, path, cause))?
        } else {
            Plugins::default()
        };
        let blueprint = source.manifest.clone().into();
        Ok((source, blueprint, plugins))
    }

    fn start(this: &mut Gd<Self>, source: Source, blueprint: Blueprint, plugins: &Plugins) {
        let settings = this.bind().settings();
        let is_authority = this.bind().is_authority;
        let manifest = Rc::new(source.manifest.clone());
        let options = this.bind().options();
        let view = View::new(source, manifest.clone(), options);
        let root = view.root();
        let former = this.bind_mut().map.replace(Map::new(manifest, view));
        if let Some(mut former) = former.map(|map| map.view.root()) {
            this.clone().upcast::<Node>().remove_child(&former);
            former.queue_free();
        }
        this.clone().upcast::<Node>().add_child(&root);

        let callables = if is_authority {
            callables::of(this.instance_id())
        } else {
            Callables::default()
        };
        this.bind_mut().depth += 1;
        let mut world = World::new(
            Arc::new(blueprint),
            plugins.components(),
            settings,
            callables,
        );
        let mut guard = this.bind_mut();
        let node = &mut *guard;
        if let Some(map) = &mut node.map {
            if is_authority {
                map.watch(&mut world, None);
            } else {
                map.ladder_boxes = world.ladder_boxes();
                map.water_boxes = world.water_boxes();
            }
        }
        node.world = is_authority.then_some(world);
        node.depth = 0;
        node.error.clear();
        drop(guard);
        Self::settle(this);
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

    /// `None` on a client, and with no map.
    fn with_world<T>(this: &mut Gd<Self>, work: impl FnOnce(&mut World) -> T) -> Option<T> {
        let mut world = this.bind_mut().world.take()?;
        this.bind_mut().depth += 1;
        let done = work(&mut world);
        this.bind_mut().world = Some(world);
        this.bind_mut().depth -= 1;
        Self::settle(this);
        Some(done)
    }

    /// Once the outermost call has returned: shows what has changed, and calls the game's callables and signals.
    fn settle(this: &mut Gd<Self>) {
        if this.bind().depth > 0 {
            return;
        }
        this.bind_mut().follow();
        while let Some(next) = Self::next_outgoing(this) {
            let space = this.bind().space();
            let (callable, argument) = match next {
                Outgoing::Effect(effect, origin) => (
                    this.bind().on_effect.clone(),
                    values::effect(&effect, origin, &space).to_variant(),
                ),
                Outgoing::Event(event) => (
                    this.bind().on_event.clone(),
                    values::event(&event).to_variant(),
                ),
                Outgoing::Packet(send, bytes) => (send, PackedByteArray::from(bytes).to_variant()),
                Outgoing::Change(Change::Added(id)) => {
                    this.signals().entity_added().emit(values::number(id));
                    continue;
                }
                Outgoing::Change(Change::Removed(id)) => {
                    this.signals().entity_removed().emit(values::number(id));
                    continue;
                }
            };
            if callable.is_valid() {
                callable.call(&[argument]);
            }
        }
    }

    fn next_outgoing(this: &mut Gd<Self>) -> Option<Outgoing> {
        this.bind_mut().map.as_mut()?.outgoing.pop_front()
    }

    fn follow(&mut self) {
        let (Some(map), Some(world)) = (&mut self.map, &mut self.world) else {
            return;
        };
        map.follow(world);
        if let Some(fault) = world.fault().filter(|fault| *fault != self.error) {
            godot_error!("{fault}");
            self.error = fault.to_owned();
        }
    }
}
