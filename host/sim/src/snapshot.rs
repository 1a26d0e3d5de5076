//! Saving a world whole, and restoring it exactly. The form is binary, as JSON
//! cannot hold every float that a counter can reach.

use crate::{Blueprint, Callables, Components, State, World};
use std::sync::Arc;

const FORMAT: &[u8] = b"dot-bsp-snapshot\n";
const VERSION: u32 = 1;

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

/// The map's fingerprint, the world, each entity's component state, oldest first, and each plugin's name and game.
type Body<S> = (u32, S, Vec<Option<Vec<u8>>>, Vec<(String, Vec<u8>)>);

impl World {
    /// The whole state: entities, links, queue, globals and random streams.
    pub fn save(&self) -> Result<Vec<u8>, SnapshotError> {
        let saved = self.entities().into_iter().map(|entity| {
            let bytes = entity.instance.as_ref().map(|instance| {
                instance
                    .save()
                    .ok_or_else(|| SnapshotError::Component(entity.label().to_owned()))
            });
            bytes.transpose()
        });
        let games = self
            .components
            .games
            .iter()
            .zip(&self.games)
            .map(|(factory, game)| {
                let bytes = game.as_ref().and_then(|game| game.save());
                Ok((
                    factory.name().to_owned(),
                    bytes.ok_or_else(|| SnapshotError::Component(plugin(factory.name())))?,
                ))
            });
        let body: Body<&State> = (
            self.blueprint.fingerprint(),
            &self.state,
            saved.collect::<Result<_, _>>()?,
            games.collect::<Result<_, _>>()?,
        );
        let body = postcard::to_allocvec(&body).map_err(|_| SnapshotError::Damaged)?;
        Ok([
            FORMAT,
            &VERSION.to_le_bytes(),
            &crc32fast::hash(&body).to_le_bytes(),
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
    ) -> Result<Self, SnapshotError> {
        let (fingerprint, state, saved, games): Body<State> =
            postcard::from_bytes(body(snapshot)?).map_err(|_| SnapshotError::Damaged)?;
        let has_same_games = components
            .games
            .iter()
            .map(|game| game.name())
            .eq(games.iter().map(|(name, _)| name));
        if fingerprint != blueprint.fingerprint() || !has_same_games {
            return Err(SnapshotError::OtherMap);
        }
        let games = components
            .games
            .iter()
            .zip(games)
            .map(|(factory, (name, bytes))| {
                factory
                    .restore(&bytes)
                    .map(Some)
                    .ok_or(SnapshotError::Component(plugin(&name)))
            });
        let games = games.collect::<Result<_, _>>()?;
        let mut world = Self::around(state, blueprint, components, callables);
        world.games = games;
        for (id, bytes) in world.state.entities.ids().into_iter().zip(saved) {
            let entity = world
                .state
                .entities
                .get_mut(id)
                .ok_or(SnapshotError::Damaged)?;
            let source = entity
                .source
                .and_then(|index| world.blueprint.entities.get(index as usize));
            entity.kind = world
                .components
                .find(source.map_or(crate::bodies::PLAYER, |source| &source.component));
            if let Some(bytes) = bytes {
                let instance = entity.kind.and_then(|kind| kind.factory.restore(&bytes));
                entity.instance = Some(
                    instance.ok_or_else(|| SnapshotError::Component(entity.label().to_owned()))?,
                );
            }
            world.names.add(&entity.name, id);
            world.classes.add(&entity.class, id);
            world.index(id);
        }
        Ok(world)
    }
}

fn plugin(name: &str) -> String {
    format!("the plugin \"{name}\"")
}

fn body(snapshot: &[u8]) -> Result<&[u8], SnapshotError> {
    let rest = snapshot
        .strip_prefix(FORMAT)
        .ok_or(SnapshotError::Foreign)?;
    let (version, rest) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    if u32::from_le_bytes(*version) > VERSION {
        return Err(SnapshotError::Newer(u32::from_le_bytes(*version)));
    }
    let (checksum, body) = rest.split_first_chunk().ok_or(SnapshotError::Damaged)?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum))
        .then_some(body)
        .ok_or(SnapshotError::Damaged)
}
