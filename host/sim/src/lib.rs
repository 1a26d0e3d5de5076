//! Runs a regenerated map: its entities, links and event queue, its movers and its bodies.
//!
//! The same map, settings and stimuli always give the same run. Nothing here
//! touches a file, a clock or a thread, or names an entity class.

pub mod budget;
pub mod collide;
pub mod movement;
pub mod replicate;
pub mod trace;

mod blueprint;
mod bodies;
mod callables;
mod clock;
mod common;
mod components;
mod deferred;
mod deliver;
mod entity;
mod games;
mod hierarchy;
mod lifecycle;
mod movers;
mod names;
mod queue;
mod services;
mod sites;
mod snapshot;
mod solids;
mod space;
mod template;
mod touch;
mod view;
mod wire;

pub use blueprint::Blueprint;
pub use bodies::Report;
pub use callables::{Callable, Callables};
pub use clock::{Settings, Tick, Timing};
pub use components::Components;
pub use entity::Entity;
pub use games::Fact;
pub use movers::Run;
pub use snapshot::SnapshotError;
pub use view::view;

use dotbsp_manifest::{Movement, Treatment};
use dotbsp_plugin::component::{EntityId, Global, Ladder, Pose, Roles, Value, World as _};
use dotbsp_plugin::game::{GameInstance, HookCall};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// A running map.
pub struct World {
    blueprint: Arc<Blueprint>,
    components: Arc<Components>,
    callables: Callables,
    state: State,
    /// In the order of their plugins. Each is taken out while it runs.
    games: Vec<Option<Box<dyn GameInstance>>>,
    fault: Option<String>,
    /// Derived from the entities, and so not saved.
    names: names::Index,
    classes: names::Index,
    /// The entities that take up room, by slot.
    occupied: parry3d::partitioning::Bvh,
    chains: budget::Chains,
    deferred: VecDeque<deferred::Deferred>,
    /// A tick is running, or a round is being built.
    is_busy: bool,
    /// How deep components are calling into each other.
    depth: usize,
    trace: Option<Vec<trace::Line>>,
    authority: replicate::Authority,
}

/// All that a snapshot holds, apart from the components' and the games' own state.
#[derive(Clone, Serialize, Deserialize)]
struct State {
    settings: Settings,
    /// The tick that `advance` runs next.
    now: Tick,
    round: u32,
    /// A restart was asked for while the world was busy.
    is_restart_due: bool,
    profile: Movement,
    entities: entity::Entities,
    players: Vec<EntityId>,
    /// Killed in this tick, and freed as it ends.
    dying: Vec<EntityId>,
    queue: queue::Queue,
    /// An entry counts only if it is still its entity's `next_think`.
    thinks: BTreeMap<Tick, Vec<EntityId>>,
    moving: BTreeSet<EntityId>,
    ladders: Vec<(EntityId, Ladder)>,
    /// Each volume and who has left it in this tick.
    leaving: Vec<(EntityId, EntityId)>,
    has_volumes_for_all: bool,
    /// Something solid has appeared or jumped in this tick.
    may_be_stuck: bool,
    globals: BTreeMap<String, Global>,
    events: BTreeMap<String, (u64, String)>,
    facts: games::Facts,
    /// By the template's place in the map.
    templates: Arc<BTreeMap<u32, template::Template>>,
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
            is_restart_due: false,
            profile: blueprint.movement,
            moving: BTreeSet::new(),
            ladders: Vec::new(),
            leaving: Vec::new(),
            has_volumes_for_all: false,
            may_be_stuck: false,
            entities: Default::default(),
            players: Vec::new(),
            dying: Vec::new(),
            queue: Default::default(),
            thinks: BTreeMap::new(),
            globals: BTreeMap::new(),
            events: BTreeMap::new(),
            facts: Arc::default(),
            templates: Arc::default(),
            spawns: 0,
            wires: 0,
            delivered: 0,
            logic_random: random_stream(settings.seed, 0),
            ambient_random: random_stream(settings.seed, 1),
            unhandled: BTreeMap::new(),
        };
        let mut world = Self::around(state, blueprint, components, callables);
        world.games = Vec::from_iter(
            world
                .components
                .games
                .iter()
                .map(|game| Some(game.create())),
        );
        world.while_busy(|world| {
            world.populate();
            world.tell_games(|| HookCall::RoundStarted);
        });
        world
    }

    /// The only thing that moves time on. In each tick entities think, bodies move and
    /// touch, games tick, movers move, the queue is drained, and the killed are freed.
    /// From inside a callable it does nothing.
    pub fn advance(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.while_busy(|world| {
                world.run_thinks();
                world.run_bodies();
                world.tick_games();
                world.run_movers();
                world.end_touches();
                world.drain();
                world.free_dying();
                world.free_bodies();
                world.state.now.0 += 1;
            });
            if self.state.is_restart_due {
                self.restart_round();
            }
            if !self.is_busy {
                self.replicate();
            }
        }
    }

    /// A world that goes on from here by itself, for trying things out. It is cheap, and has no trace and no peers.
    /// Do not call it from inside a callable.
    pub fn fork(&self, callables: Callables) -> Self {
        let mut fork = Self::around(
            self.state.clone(),
            self.blueprint.clone(),
            self.components.clone(),
            callables,
        );
        (fork.names, fork.classes, fork.occupied) = (
            self.names.clone(),
            self.classes.clone(),
            self.occupied.clone(),
        );
        fork.games = Vec::from_iter(
            self.games
                .iter()
                .map(|game| Some(game.as_ref()?.duplicate())),
        );
        fork.state.entities.stop_tracking();
        fork.fault.clone_from(&self.fault);
        fork
    }

    pub fn globals(&self) -> &BTreeMap<String, Global> {
        &self.state.globals
    }

    /// For each kind of event that the game has been told of: how many, and the values of the last.
    pub fn events(&self) -> &BTreeMap<String, (u64, String)> {
        &self.state.events
    }

    /// The ladders that are not brushes.
    pub fn ladders(&self) -> &[(EntityId, Ladder)] {
        &self.state.ladders
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    /// The constants of the reference body.
    pub fn profile(&self) -> &Movement {
        &self.state.profile
    }

    /// The error says why no body could move by it.
    pub fn set_profile(&mut self, profile: Movement) -> Result<(), &'static str> {
        profile.fault().map_or(Ok(()), Err)?;
        (self.state.profile, self.state.may_be_stuck) = (profile, true);
        Ok(())
    }

    /// The spawn points that are switched on: those with a role, or else all.
    pub fn spawns(&self, role: Option<&str>) -> Vec<Pose> {
        let has_role = |index: u32| {
            role.is_none_or(|role| {
                self.blueprint
                    .roles
                    .iter()
                    .any(|place| place.entity == Some(index) && place.role == role)
            })
        };
        let is_spawn = |index: u32| {
            self.blueprint
                .entities
                .get(index as usize)
                .is_some_and(|source| source.treatment == Treatment::Spawn && !source.skybox)
        };
        let live = self.entities().into_iter().filter(|entity| {
            entity.enabled
                && entity
                    .source
                    .is_some_and(|index| is_spawn(index) && has_role(index))
        });
        live.map(|entity| entity.pose).collect()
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

    /// Raises an output on each entity that `target` stands for, as a touch would.
    /// Returns how many of them have a link on it; `None` if there is no such entity.
    pub fn emit(
        &mut self,
        target: &str,
        output: &str,
        value: &Value,
        activator: Option<EntityId>,
    ) -> Option<usize> {
        let found = [self.find(target), self.classes.find(target)]
            .into_iter()
            .find(|found| !found.is_empty())?;
        let linked = found
            .iter()
            .filter(|&&entity| self.longest_delay(entity, output).is_some())
            .count();
        for &entity in &found {
            self.raise(
                entity,
                output,
                value,
                Roles {
                    activator,
                    caller: Some(entity),
                },
            );
        }
        Some(linked)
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

    /// Does nothing if the world is busy already, or a callable is running.
    fn while_busy(&mut self, work: impl FnOnce(&mut Self)) {
        if self.depth == 0 && !std::mem::replace(&mut self.is_busy, true) {
            work(self);
            self.is_busy = false;
        }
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
            games: Vec::new(),
            fault: None,
            names: Default::default(),
            classes: Default::default(),
            occupied: Default::default(),
            chains: Default::default(),
            deferred: VecDeque::new(),
            is_busy: false,
            depth: 0,
            trace: None,
            authority: Default::default(),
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
