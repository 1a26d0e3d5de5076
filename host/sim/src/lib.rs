//! Runs a regenerated map: its entities, links and event queue, its movers and its bodies.
//!
//! The same map, settings and stimuli always give the same run. Nothing here
//! touches a file, a clock or a thread, or names an entity class.
//!
//! A [`Sim`] is a table of entities, a clock, and eight rooms: [`logic`], [`space`], [`bodies`],
//! `things`, `weapons`, `display`, [`games`] and [`replication`].
//! A room's fields, and its part of each [`Entity`], are private to
//! its module. Its `mod.rs` lists all that the other rooms may call. [`tick`] runs them in order.
//!
//! This crate is internal. Programs use `dotbsp_world::World`.

pub mod bodies;
pub mod budget;
pub mod collide;
pub mod games;
pub mod logic;
pub mod movement;
pub mod predict;
pub mod replicate;
pub mod replication;
pub mod snapshot;
pub mod space;
pub mod tick;
pub mod trace;

mod blueprint;
mod clock;
mod components;
mod deferred;
mod display;
mod effort;
mod entities;
mod entity;
mod lifecycle;
mod paths;
mod services;
mod things;
mod unhandled;
mod view;
mod weapons;

pub use blueprint::Blueprint;
pub use clock::{Settings, Tick, Timing};
pub use components::Components;
pub use display::{Outlook, is_in_audience, outlook};
pub use entity::Entity;
pub use unhandled::Unhandled;
pub use view::view;

use dotbsp_plugin::component::EntityId;
use games::Callables;
use std::sync::Arc;

/// A running map.
pub struct Sim {
    blueprint: Arc<Blueprint>,
    components: Arc<Components>,
    clock: clock::Clock,
    entities: entities::Entities,
    deferred: deferred::Deferred,
    unhandled: unhandled::Counts,
    step_cache: paths::StepCache,
    effort: effort::Effort,
    vicinities: space::Vicinities,

    logic: logic::Logic,
    space: space::Space,
    bodies: bodies::Bodies,
    things: things::Things,
    display: display::Display,
    games: games::Games,
    replication: replication::Replication,
}

impl Sim {
    /// Creates, spawns and activates the map's entities, in tick 0.
    pub fn new(
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        settings: Settings,
        callables: Callables,
    ) -> Self {
        let mut sim = Self::empty(blueprint, components, settings, callables);
        tick::start_first_round(&mut sim);
        sim
    }

    /// It has no entities.
    fn empty(
        blueprint: Arc<Blueprint>,
        components: Arc<Components>,
        settings: Settings,
        callables: Callables,
    ) -> Self {
        Self {
            clock: clock::Clock::new(settings),
            entities: Default::default(),
            deferred: Default::default(),
            unhandled: Default::default(),
            step_cache: Default::default(),
            effort: Default::default(),
            vicinities: Default::default(),
            logic: logic::Logic::new(settings.seed),
            space: Default::default(),
            bodies: bodies::Bodies::new(blueprint.movement),
            things: Default::default(),
            display: Default::default(),
            games: games::Games::new(&components, callables),
            replication: Default::default(),
            blueprint,
            components,
        }
    }

    /// A copy that goes on by itself. It has no trace and no peers.
    pub fn fork(&self, callables: Callables) -> Self {
        Self {
            blueprint: self.blueprint.clone(),
            components: self.components.clone(),
            clock: self.clock.fork(),
            entities: self.entities.fork(),
            deferred: Default::default(),
            unhandled: self.unhandled.clone(),
            step_cache: self.step_cache.clone(),
            effort: Default::default(),
            vicinities: Default::default(),
            logic: self.logic.fork(),
            space: self.space.clone(),
            bodies: self.bodies.clone(),
            things: self.things.clone(),
            display: self.display.clone(),
            games: self.games.fork(callables),
            replication: Default::default(),
        }
    }

    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    pub fn settings(&self) -> Settings {
        self.clock.settings
    }

    /// The tick that runs next.
    pub fn now(&self) -> Tick {
        self.clock.now
    }

    pub fn entity(&self, id: EntityId) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// Oldest first.
    pub fn entities(&self) -> Vec<&Entity> {
        self.entities.all()
    }

    /// How much work searching space and keeping its index have taken.
    pub fn effort(&self) -> u64 {
        self.effort.total()
    }

    pub fn unhandled(&self) -> impl Iterator<Item = Unhandled<'_>> {
        self.unhandled.iter()
    }
}
