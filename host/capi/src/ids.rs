//! Handles and ids.

use crate::status::{DOTBSP_ERROR_ENTITY, Error, Result};
use dotbsp_world::{EntityId, Services, World};

/// A running map.
pub enum DotbspWorld {}

/// The packets that a world has for one client.
pub enum DotbspPeer {}

/// A client's copy of what its player may know of a world. It runs no logic.
pub enum DotbspReplica {}

/// An entity or a player, the same in a world and in its replicas. 0 is none.
pub type DotbspEntity = u64;

pub(crate) fn id_or_zero(entity: Option<EntityId>) -> DotbspEntity {
    entity.map_or(0, |entity| entity.0)
}

pub(crate) fn entity_in(world: &World, id: DotbspEntity) -> Result<EntityId> {
    let entity = world.entity(EntityId(id));
    Ok(entity.ok_or_else(|| no_entity(id))?.id)
}

pub(crate) fn optional_entity_in(world: &World, id: DotbspEntity) -> Result<Option<EntityId>> {
    if id == 0 {
        return Ok(None);
    }
    entity_in(world, id).map(Some)
}

pub(crate) fn player_in(world: &World, id: DotbspEntity) -> Result<EntityId> {
    if !world.players().contains(&EntityId(id)) {
        return Err(no_player(id));
    }
    Ok(EntityId(id))
}

pub(crate) fn no_entity(id: DotbspEntity) -> Error {
    Error::new(DOTBSP_ERROR_ENTITY, format!("there is no entity {id}"))
}

pub(crate) fn no_player(id: DotbspEntity) -> Error {
    Error::new(DOTBSP_ERROR_ENTITY, format!("there is no player {id}"))
}
