//! Saving a world whole, and restoring it exactly.
//!
//! A snapshot is the format's name, its version, a checksum, and then [`Contents`] as MessagePack
//! with named fields. JSON would not do: it cannot hold every float that a counter can reach.
//!
//! The names of the fields in every room's state are therefore part of the format. A new field
//! needs `#[serde(default)]`, and a renamed one `#[serde(alias)]`.

mod fingerprint;
mod version1;

use crate::bodies::{self, Bodies};
use crate::clock::Clock;
use crate::components::Kind;
use crate::display::Display;
use crate::entities::Entities;
use crate::games::{self, Callables, Games, GamesState};
use crate::logic::{self, Logic};
use crate::space::{self, Space};
use crate::things::Things;
use crate::{Blueprint, Components, Sim, unhandled};
use dotbsp_plugin::SavedState;
use dotbsp_plugin::component::EntityId;
use dotbsp_plugin::game::GameInstance;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FORMAT: &[u8] = b"dot-bsp-snapshot\n";
const VERSION: u32 = 2;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SnapshotError {
    #[error("not a dotbsp snapshot")]
    Foreign,
    #[error(
        "dot-bsp-snapshot version {0} is newer than this dotbsp reads ({VERSION}); update dotbsp"
    )]
    Newer(u32),
    #[error("the snapshot is damaged or cut off")]
    Damaged,
    #[error("the snapshot was saved from another map, or from this one under other rules")]
    OtherMap,
    #[error("the state of {0} cannot be saved or restored")]
    Component(String),
}

#[derive(Serialize, Deserialize)]
struct Contents {
    map_fingerprint: u32,
    /// `None` if it was saved as version 1, which had none.
    roles_fingerprint: Option<u32>,
    /// `None` if no entity has been given a model.
    #[serde(default)]
    models_fingerprint: Option<u32>,
    clock: Clock,
    entities: Entities,
    unhandled: unhandled::Counts,
    logic: Logic,
    space: Space,
    bodies: Bodies,
    #[serde(default)]
    things: Things,
    #[serde(default)]
    display: Display,
    games: GamesState,
    /// One for each entity, oldest first.
    component_states: Vec<Option<SavedState>>,
    /// In the order of their plugins.
    game_states: Vec<SavedGame>,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    plugin: String,
    state: SavedState,
}

/// The whole state: entities, links, queue, globals, random streams, components and games.
pub fn save(sim: &Sim) -> Result<Vec<u8>, SnapshotError> {
    let has_models = sim.entities().iter().any(|it| it.thing.model().is_some());
    let contents = Contents {
        map_fingerprint: fingerprint::of_map(&sim.blueprint),
        roles_fingerprint: Some(fingerprint::of_roles(&sim.blueprint)),
        models_fingerprint: has_models.then(|| fingerprint::of_models(&sim.blueprint)),
        clock: sim.clock.fork(),
        entities: sim.entities.fork(),
        unhandled: sim.unhandled.clone(),
        logic: sim.logic.fork(),
        space: sim.space.clone(),
        bodies: sim.bodies.clone(),
        things: sim.things.clone(),
        display: sim.display.clone(),
        games: sim.games.state().clone(),
        component_states: save_components(sim)?,
        game_states: save_games(sim)?,
    };
    let body = rmp_serde::to_vec_named(&contents).map_err(|_| SnapshotError::Damaged)?;
    let checksum = crc32fast::hash(&body);
    Ok([
        FORMAT,
        &VERSION.to_le_bytes(),
        &checksum.to_le_bytes(),
        &body,
    ]
    .concat())
}

/// The settings come from the snapshot.
pub fn restore(
    blueprint: Arc<Blueprint>,
    components: Arc<Components>,
    snapshot: &[u8],
    callables: Callables,
) -> Result<Sim, SnapshotError> {
    let (version, body) = split_header(snapshot)?;
    let is_version1 = version < 2;
    let contents: Contents = if is_version1 {
        version1::migrate(body).ok_or(SnapshotError::Damaged)?
    } else {
        rmp_serde::from_slice(body).map_err(|_| SnapshotError::Damaged)?
    };
    if !contents.is_of(&blueprint, &components) {
        return Err(SnapshotError::OtherMap);
    }
    let games = restore_games(&components, &contents.game_states)?;
    let mut sim = Sim {
        blueprint,
        components,
        clock: contents.clock,
        entities: contents.entities,
        deferred: Default::default(),
        unhandled: contents.unhandled,
        step_cache: Default::default(),
        effort: Default::default(),
        vicinities: Default::default(),
        logic: contents.logic,
        space: contents.space,
        bodies: contents.bodies,
        things: contents.things,
        display: contents.display,
        games: Games::restored(contents.games, games, callables),
        replication: Default::default(),
    };
    if !sim.entities.recount(sim.blueprint.entities.len()) {
        return Err(SnapshotError::Damaged);
    }
    // Version 1 has no fingerprint of the roles, so this is the only sign of an edit.
    if !games::are_zones_known(&sim) {
        return Err(SnapshotError::OtherMap);
    }
    if is_version1 {
        games::keep_sites_of_missing_volumes(&mut sim);
    }
    for (id, saved) in sim
        .entities
        .ids()
        .into_iter()
        .zip(contents.component_states)
    {
        restore_entity(&mut sim, id, saved, is_version1)?;
    }
    Ok(sim)
}

impl Contents {
    /// Whether it was saved from this map, with these roles and these games.
    fn is_of(&self, blueprint: &Blueprint, components: &Components) -> bool {
        let saved_games = self.game_states.iter().map(|game| game.plugin.as_str());
        self.map_fingerprint == fingerprint::of_map(blueprint)
            && self
                .roles_fingerprint
                .is_none_or(|saved| saved == fingerprint::of_roles(blueprint))
            && self
                .models_fingerprint
                .is_none_or(|saved| saved == fingerprint::of_models(blueprint))
            && saved_games.eq(components.games.iter().map(|game| game.name()))
    }
}

/// Returns the version, and what follows the header once its checksum has been verified.
fn split_header(snapshot: &[u8]) -> Result<(u32, &[u8]), SnapshotError> {
    let rest = snapshot
        .strip_prefix(FORMAT)
        .ok_or(SnapshotError::Foreign)?;
    let (version, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(SnapshotError::Newer(version));
    }
    let (checksum, body) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(SnapshotError::Damaged);
    }
    Ok((version, body))
}

fn save_components(sim: &Sim) -> Result<Vec<Option<SavedState>>, SnapshotError> {
    let mut states = Vec::new();
    for entity in sim.entities() {
        let failure = || SnapshotError::Component(entity.label().to_owned());
        states.push(match entity.logic.instance() {
            Some(instance) => Some(instance.save().ok_or_else(failure)?),
            None => None,
        });
    }
    Ok(states)
}

fn save_games(sim: &Sim) -> Result<Vec<SavedGame>, SnapshotError> {
    let mut states = Vec::new();
    for (factory, slot) in sim.components.games.iter().zip(sim.games.slots()) {
        let state = slot.as_ref().and_then(|game| game.save());
        states.push(SavedGame {
            plugin: factory.name().to_owned(),
            state: state.ok_or_else(|| game_failure(factory.name()))?,
        });
    }
    Ok(states)
}

fn restore_games(
    components: &Components,
    saved: &[SavedGame],
) -> Result<Vec<Box<dyn GameInstance>>, SnapshotError> {
    let pairs = components.games.iter().zip(saved);
    pairs
        .map(|(factory, game)| {
            factory
                .restore(&game.state)
                .ok_or_else(|| game_failure(&game.plugin))
        })
        .collect()
}

/// Gives an entity its component back, and puts it into the rooms' indexes.
fn restore_entity(
    sim: &mut Sim,
    id: EntityId,
    saved: Option<SavedState>,
    is_version1: bool,
) -> Result<(), SnapshotError> {
    let entity = sim.entity(id).ok_or(SnapshotError::Damaged)?;
    let component = match (entity.thing.kind(), sim.blueprint.text_of(entity)) {
        (Some(kind), _) => &kind.component,
        (None, Some(text)) => &text.component,
        (None, None) => bodies::PLAYER,
    };
    let kind = sim.components.find(component);
    let read = |kind: Kind, saved: SavedState| {
        if is_version1 {
            kind.factory
                .restore(&kind.factory.read_unversioned(&saved.bytes)?)
        } else {
            kind.factory.restore(&saved)
        }
    };
    let mut instance = None;
    if let Some(saved) = saved {
        let restored = kind.and_then(|kind| read(kind, saved));
        instance =
            Some(restored.ok_or_else(|| SnapshotError::Component(entity.label().to_owned()))?);
    }
    logic::restore_component(sim, id, kind, instance);
    logic::index_entity(sim, id);
    space::index_entity(sim, id);
    Ok(())
}

fn game_failure(plugin: &str) -> SnapshotError {
    SnapshotError::Component(format!("the plugin \"{plugin}\""))
}
