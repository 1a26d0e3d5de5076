//! `DotMapWorld`: its properties and signals, and how it calls scripts. Its other methods are in the files beside this.
//!
//! A script that the node calls may call the node, so whatever can set one off takes `Gd<Self>` and holds no borrow meanwhile.

mod controls;
mod display;
mod loading;
mod logic;
mod peers;
mod players;
mod queries;
mod seats;
mod time;

use crate::map::{Map, Outgoing};
use crate::source::Refusal;
use crate::space::Space;
use crate::values;
use crate::view::Change;
use dotbsp_world::replicate::Playing;
use dotbsp_world::{Damage, World};
use godot::global::Error;
use godot::prelude::*;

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
    /// How many are seated as the map loads.
    #[export(range = (0.0, 63.0))]
    bots: u32,
    /// Where the game keeps its data for this map, such as best times. Empty keeps none.
    #[export]
    kept_file: GString,
    /// Whether the addon draws effects, as long as `on_effect` is not set.
    #[export]
    #[init(val = true)]
    draws_effects: bool,
    /// By kind: the scenes that take the place of the addon's. Null draws nothing.
    #[export]
    effect_scenes: VarDictionary,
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
    pub const BUTTON_JUMP: i64 = 1;
    #[constant]
    pub const BUTTON_CROUCH: i64 = 2;
    #[constant]
    pub const BUTTON_USE: i64 = 4;
    #[constant]
    pub const BUTTON_ATTACK: i64 = 8;
    #[constant]
    pub const BUTTON_ATTACK2: i64 = 16;
    #[constant]
    pub const BUTTON_RELOAD: i64 = 32;
    #[constant]
    pub const BUTTON_DROP: i64 = 64;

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
    /// These tell what the viewer may know, on the authority as on a client.
    #[signal]
    fn effect_raised(effect: VarDictionary);
    #[signal]
    fn event_raised(event: VarDictionary);
    #[signal]
    fn round_started();
    /// The server has moved the predicted body by so much.
    #[signal]
    fn corrected(by: Vector3);

    #[func]
    fn get_error_message(&self) -> String {
        self.error.clone()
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
            Self::hand_over(this, next);
        }
    }

    fn hand_over(this: &mut Gd<Self>, outgoing: Outgoing) {
        let space = this.bind().space();
        match outgoing {
            Outgoing::Effect(effect, origin) => {
                let callable = this.bind().on_effect.clone();
                call(&callable, || values::effect(&effect, origin, &space));
            }
            Outgoing::Event(event) => {
                let callable = this.bind().on_event.clone();
                call(&callable, || values::event(&event));
            }
            Outgoing::Packet(send, bytes) => call(&send, || PackedByteArray::from(bytes)),
            Outgoing::Change(Change::Added(id)) => {
                this.signals().entity_added().emit(values::number(id));
            }
            Outgoing::Change(Change::Removed(id)) => {
                this.signals().entity_removed().emit(values::number(id));
            }
            Outgoing::SeenEffect {
                playing,
                is_passing,
            } => {
                let mut effect = values::effect(&playing.effect, playing.origin, &space);
                effect.set("since", this.bind().seconds_of(&playing));
                effect.set("passing", is_passing);
                this.signals().effect_raised().emit(&effect);
            }
            Outgoing::SeenEvent(event) => {
                this.signals().event_raised().emit(&values::event(&event))
            }
            Outgoing::RoundStarted => this.signals().round_started().emit(),
            Outgoing::Corrected(by) => this.signals().corrected().emit(space.vector(by)),
        }
    }

    fn seconds_of(&self, playing: &Playing) -> f64 {
        let rate = self.map.as_ref().and_then(|map| map.replica.rate());
        rate.map_or(0.0, |rate| playing.since.0 as f64 / rate)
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

fn call<T: ToGodot>(callable: &Callable, argument: impl FnOnce() -> T) {
    if callable.is_valid() {
        callable.call(&[argument().to_variant()]);
    }
}
