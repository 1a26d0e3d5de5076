//! Runs a regenerated map's logic: the entities, their links and the event queue.
//!
//! The same map, settings and stimuli always give the same run. Nothing here
//! touches a file, a clock or a thread, or names an entity class.

pub mod budget;
pub mod trace;

mod blueprint;
mod callables;
mod clock;
mod common;
mod components;
mod deliver;
mod entity;
mod hierarchy;
mod lifecycle;
mod names;
mod queue;
mod services;
mod snapshot;
mod template;
mod wire;

pub use blueprint::Blueprint;
pub use callables::Callables;
pub use clock::{Settings, Tick, Timing};
pub use components::Components;
pub use entity::Entity;
pub use snapshot::SnapshotError;

use dotbsp_plugin::component::{EntityId, Global, Roles, Value, World as _};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A running map.
pub struct World {
    blueprint: Arc<Blueprint>,
    components: Arc<Components>,
    callables: Callables,
    state: State,
    /// Derived from the entities, and so not saved.
    names: names::Index,
    classes: names::Index,
    chains: budget::Chains,
    /// How deep components are calling into each other.
    depth: usize,
    trace: Option<Vec<trace::Line>>,
}

/// All that a snapshot holds, apart from the components' own state.
#[derive(Serialize, Deserialize)]
struct State {
    settings: Settings,
    /// The tick that `advance` runs next.
    now: Tick,
    round: u32,
    entities: entity::Entities,
    players: Vec<EntityId>,
    /// Killed in this tick, and freed as it ends.
    dying: Vec<EntityId>,
    queue: queue::Queue,
    thinks: BTreeSet<(Tick, EntityId)>,
    globals: BTreeMap<String, Global>,
    /// By the template's place in the map.
    templates: BTreeMap<u32, template::Template>,
    spawns: u32,
    wires: u32,
    delivered: u64,
    logic_random: Pcg32,
    ambient_random: Pcg32,
    /// How often each thing was not done, by what it was and why.
    unhandled: BTreeMap<(String, String), u64>,
}

/// Something that the map asked for and that was not done.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unhandled<'a> {
    pub what: &'a str,
    pub why: &'a str,
    pub count: u64,
}

impl World {
    /// Creates, spawns and activates the map's entities, in tick 0.
    pub fn new(
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        settings: Settings,
        callables: Callables,
    ) -> Self {
        let state = State {
            settings,
            now: Tick(0),
            round: 0,
            entities: Default::default(),
            players: Vec::new(),
            dying: Vec::new(),
            queue: Default::default(),
            thinks: BTreeSet::new(),
            globals: BTreeMap::new(),
            templates: BTreeMap::new(),
            spawns: 0,
            wires: 0,
            delivered: 0,
            logic_random: random_stream(settings.seed, 0),
            ambient_random: random_stream(settings.seed, 1),
            unhandled: BTreeMap::new(),
        };
        let mut world = Self::around(state, blueprint, components, callables);
        world.populate();
        world
    }

    /// The only thing that moves time on. In each tick entities think, the queue
    /// is drained, and the killed are freed.
    pub fn advance(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.run_thinks();
            self.drain();
            self.free_dying();
            self.state.now.0 += 1;
        }
    }

    /// The tick that [`advance`](Self::advance) runs next.
    pub fn now(&self) -> Tick {
        self.state.now
    }

    /// How many inputs have reached an entity.
    pub fn delivered(&self) -> u64 {
        self.state.delivered
    }

    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Queues an input for the coming tick, as a link with this target would.
    pub fn send_input(
        &mut self,
        target: &str,
        input: &str,
        param: &str,
        activator: Option<EntityId>,
    ) {
        let wire = Arc::new(wire::Wire::new(0, "", target, input, param, 0.0));
        self.enqueue(
            wire,
            None,
            Value::None,
            Roles {
                activator,
                caller: None,
            },
        );
    }

    /// Raises an output on each entity that `target` stands for, as a touch would. Returns how many.
    pub fn emit(&mut self, target: &str, output: &str, activator: Option<EntityId>) -> usize {
        let mut found = self.find(target);
        if found.is_empty() {
            found = self.classes.find(target);
        }
        for &entity in &found {
            self.fire(
                entity,
                output,
                Value::None,
                Roles {
                    activator,
                    caller: Some(entity),
                },
            );
        }
        found.len()
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.state.entities.get(id)
    }

    /// Oldest first.
    pub fn entities(&self) -> Vec<&Entity> {
        self.state
            .entities
            .ids()
            .into_iter()
            .filter_map(|id| self.entity(id))
            .collect()
    }

    pub fn unhandled(&self) -> impl Iterator<Item = Unhandled<'_>> {
        self.state
            .unhandled
            .iter()
            .map(|((what, why), &count)| Unhandled { what, why, count })
    }

    /// From here on, each input that reaches an entity is kept for [`take_trace`](Self::take_trace).
    pub fn start_trace(&mut self) {
        self.trace.get_or_insert_default();
    }

    pub fn take_trace(&mut self) -> Vec<trace::Line> {
        self.trace.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn around(
        state: State,
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        callables: Callables,
    ) -> Self {
        Self {
            blueprint,
            components,
            callables,
            state,
            names: Default::default(),
            classes: Default::default(),
            chains: Default::default(),
            depth: 0,
            trace: None,
        }
    }
}

/// Neighbouring seeds are scrambled apart, and each stream has a sequence of its own.
fn random_stream(seed: u64, stream: u64) -> Pcg32 {
    use rand_pcg::rand_core::{Rng, SeedableRng};
    let mut scrambler = Pcg32::seed_from_u64(seed);
    scrambler.advance(2 * stream);
    Pcg32::new(scrambler.next_u64(), stream)
}
