//! Entities, and their logic.

use crate::geometry::DotbspPose;
use crate::ids::{DotbspEntity, DotbspWorld, id_or_zero, no_entity, optional_entity_in};
use crate::json;
use crate::pointers::{Buffer, Out, Text};
use crate::session::with_world;
use crate::sized::{SizedStruct, sized_struct};
use crate::status::{DotbspStatus, guard};
use dotbsp_world::replicate::EntityState;
use dotbsp_world::{Entity, EntityId, Pose, RenderMode, Services, Solidity, Space, World};
use std::ffi::c_char;

/// Alpha is ignored.
pub const DOTBSP_BLEND_OPAQUE: u32 = 0;
pub const DOTBSP_BLEND_TRANSLUCENT: u32 = 1;
pub const DOTBSP_BLEND_ADDITIVE: u32 = 2;

pub const DOTBSP_SOLIDITY_NONE: u32 = 0;
/// Its brushes or model are what they are made of: wall, clip, ladder or water.
pub const DOTBSP_SOLIDITY_SOLID: u32 = 1;
/// The same, but players pass through.
pub const DOTBSP_SOLIDITY_PASSABLE: u32 = 2;
/// A trigger.
pub const DOTBSP_SOLIDITY_VOLUME: u32 = 3;

/// What an engine needs of an entity in each frame.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspEntityState {
    pub size: u32,
    /// Its index in the manifest; the glb has it as the node `entity_<source>`. Copies of a
    /// template share one. It is -1 for a player, and for what a plugin has spawned.
    pub source: i32,
    pub parent: DotbspEntity,
    /// In the world, whatever its parent.
    pub pose: DotbspPose,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    /// Which of its textures or skins is shown.
    pub frame: i32,
    /// A `DOTBSP_BLEND_*`.
    pub blend: u32,
    /// A `DOTBSP_SOLIDITY_*`.
    pub solidity: u32,
    pub is_visible: u32,
    /// In a replica it is always 1 for an entity with no brushes and no model.
    pub is_enabled: u32,
    pub is_player: u32,
}

sized_struct!(DotbspEntityState, first ended with is_player: u32);

/// Gives the entities with a name, which may end in `*`, or with a null `name` all of them. The
/// oldest is first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_entities(
    world: *mut DotbspWorld,
    name: Text,
    entities: *mut DotbspEntity,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(entities, capacity, count)? };
        let name = name.read_optional("name")?;
        with_world(world, |world| {
            let ids = match name {
                Some(name) => Vec::from_iter(world.find(&name).iter().map(|id| id.0)),
                None => Vec::from_iter(world.entities().iter().map(|entity| entity.id.0)),
            };
            buffer.fill(&ids)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_entity(
    world: *mut DotbspWorld,
    entity: DotbspEntity,
    state: Out<DotbspEntityState>,
) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            let found = world.entity(EntityId(entity));
            let found = found.ok_or_else(|| no_entity(entity))?;
            state.fill("state", DotbspEntityState::in_world(world, found))
        })
    })
}

/// Gives an entity's class, name, keys and facts as JSON, or with 0 the game's facts, players and
/// movement. docs/c-api.md lists the fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_describe(
    world: *mut DotbspWorld,
    entity: DotbspEntity,
    json: *mut c_char,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(json.cast::<u8>(), capacity, count)? };
        with_world(world, |world| {
            let text = match world.entity(EntityId(entity)) {
                Some(found) => json::world::entity(world, found),
                None if entity == 0 => json::world::game(world),
                None => return Err(no_entity(entity)),
            };
            buffer.fill(text.as_bytes_with_nul())
        })
    })
}

/// Queues an input for the coming tick, as a link with this target would. `parameter` may be null,
/// and `activator` 0. A target or an input that the map lacks is listed in the game's `unhandled`.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_send_input(
    world: *mut DotbspWorld,
    target: Text,
    input: Text,
    parameter: Text,
    activator: DotbspEntity,
) -> DotbspStatus {
    guard(|| {
        let (target, input) = (target.read("target")?, input.read("input")?);
        let parameter = parameter.read_optional("parameter")?.unwrap_or_default();
        with_world(world, |world| {
            let activator = optional_entity_in(world, activator)?;
            world.send_input(&target, &input, &parameter, activator);
            Ok(())
        })
    })
}

impl DotbspEntityState {
    pub(crate) fn in_replica(state: &EntityState, pose: Pose) -> Self {
        Self {
            size: Self::SIZE,
            source: source_number(state.source),
            parent: id_or_zero(state.parent),
            pose: pose.into(),
            colour: state.colour,
            frame: state.frame,
            blend: blend_number(state.mode),
            solidity: solidity_number(state.solidity),
            is_visible: state.is_visible.into(),
            is_enabled: state.enabled.into(),
            is_player: state.body.is_some().into(),
        }
    }

    fn in_world(world: &World, entity: &Entity) -> Self {
        Self {
            size: Self::SIZE,
            source: source_number(entity.source),
            parent: id_or_zero(entity.parent),
            pose: entity.pose.into(),
            colour: entity.colour,
            frame: entity.frame,
            blend: blend_number(entity.render_mode()),
            solidity: solidity_number(entity.solidity),
            is_visible: entity.is_drawn().into(),
            is_enabled: entity.enabled.into(),
            is_player: world.body(entity.id).is_some().into(),
        }
    }
}

fn source_number(source: Option<u32>) -> i32 {
    source.and_then(|it| it.try_into().ok()).unwrap_or(-1)
}

fn blend_number(mode: RenderMode) -> u32 {
    match mode {
        RenderMode::Normal | RenderMode::None => DOTBSP_BLEND_OPAQUE,
        RenderMode::Translucent => DOTBSP_BLEND_TRANSLUCENT,
        RenderMode::Additive => DOTBSP_BLEND_ADDITIVE,
    }
}

fn solidity_number(solidity: Solidity) -> u32 {
    match solidity {
        Solidity::None => DOTBSP_SOLIDITY_NONE,
        Solidity::Solid => DOTBSP_SOLIDITY_SOLID,
        Solidity::Passable => DOTBSP_SOLIDITY_PASSABLE,
        Solidity::Volume | Solidity::VolumeForAll => DOTBSP_SOLIDITY_VOLUME,
    }
}
