//! Players joining, spawning and leaving.

use crate::geometry::DotbspPose;
use crate::ids::{DotbspEntity, DotbspWorld, player_in};
use crate::pointers::{Buffer, In, Out, Text};
use crate::session::with_world;
use crate::sized::sized_struct;
use crate::status::{DotbspStatus, Error, Result, guard};
use dotbsp_manifest::Treatment;
use dotbsp_world::{EntityId, Players, Pose, World};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspSpawn {
    pub pose: DotbspPose,
    /// As the map numbers its teams. 0 is none.
    pub team: i32,
}

/// The reference body, which dotbsp moves by the player's commands.
pub const DOTBSP_CONTROL_COMMANDED: u32 = 0;
/// A body of your own, which you move and report. Commands still work its buttons.
pub const DOTBSP_CONTROL_REPORTED: u32 = 1;
/// No body: links reach the player, who touches nothing.
pub const DOTBSP_CONTROL_SPECTATOR: u32 = 2;

/// A new player. The game may seat them elsewhere. Only a commanded body can have `role` or `id`,
/// and not both.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspJoin {
    pub size: u32,
    /// A `DOTBSP_CONTROL_*`.
    pub control: u32,
    pub spawn: DotbspSpawn,
    /// Null, or they ask for the side that spawns at this role.
    pub role: Text,
    /// Null, or what the game knows this person by each time that they join.
    pub id: Text,
    /// Null, or what others see. It is cut to 24 characters.
    pub name: Text,
}

sized_struct!(DotbspJoin, first ended with name: Text);

/// Gives the enabled spawn points that have a role, or with a null `role` all of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_world_spawns(
    world: *mut DotbspWorld,
    role: Text,
    spawns: *mut DotbspSpawn,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(spawns, capacity, count)? };
        let role = role.read_optional("role")?;
        with_world(world, |world| {
            buffer.fill(&spawns_with_teams(world, role.as_deref()))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_add_player(
    world: *mut DotbspWorld,
    join: In<DotbspJoin>,
    player: Out<DotbspEntity>,
) -> DotbspStatus {
    guard(|| {
        let (join, destination) = (join.read("join")?, player.check("player")?);
        with_world(world, |world| {
            destination.set(add_player(world, &join)?.0);
            Ok(())
        })
    })
}

/// Their entity is freed as the next tick ends.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_remove_player(
    world: *mut DotbspWorld,
    player: DotbspEntity,
) -> DotbspStatus {
    guard(|| {
        with_world(world, |world| {
            world.remove_player(player_in(world, player)?);
            Ok(())
        })
    })
}

/// Revives a player with full health, at `pose`, or if that is null where they last spawned.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_respawn(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    pose: In<DotbspPose>,
) -> DotbspStatus {
    guard(|| {
        let pose = pose.read_fixed().map(DotbspPose::read).transpose()?;
        with_world(world, |world| {
            let player = player_in(world, player)?;
            Players::respawn(world, player, pose);
            Ok(())
        })
    })
}

/// Tells the game that a player has pressed the respawn key. `is_answered` is 0 if the game has no
/// rule for that.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_world_ask_to_respawn(
    world: *mut DotbspWorld,
    player: DotbspEntity,
    is_answered: Out<u32>,
) -> DotbspStatus {
    guard(|| {
        let destination = is_answered.check("is_answered")?;
        with_world(world, |world| {
            destination.set(world.ask_to_respawn(player_in(world, player)?).into());
            Ok(())
        })
    })
}

fn spawns_with_teams(world: &World, role: Option<&str>) -> Vec<DotbspSpawn> {
    let texts = &world.blueprint().entities;
    let mut points = world.entities();
    points.retain(|entity| {
        let text = entity.source.and_then(|index| texts.get(index as usize));
        entity.enabled && text.is_some_and(|text| text.treatment == Treatment::Spawn)
    });
    let with_team = |pose: Pose| {
        // A spawn that regen has inferred is no entity, and has no team.
        let place = points.iter().position(|point| point.pose == pose);
        DotbspSpawn {
            pose: pose.into(),
            team: place.map_or(0, |place| points.remove(place).team),
        }
    };
    world.spawns(role).into_iter().map(with_team).collect()
}

fn add_player(world: &mut World, join: &DotbspJoin) -> Result<EntityId> {
    let (team, pose) = (join.spawn.team, join.spawn.pose.read()?);
    let role = join.role.read_optional("role")?;
    let id = join.id.read_optional("id")?;
    let name = join.name.read_optional("name")?;
    let player = match (join.control, role, id) {
        (DOTBSP_CONTROL_COMMANDED, None, id) if id.is_some() || name.is_some() => {
            let (id, name) = (id.unwrap_or_default(), name.unwrap_or_default());
            return Ok(world.add_named_body(&id, &name, team, pose));
        }
        (DOTBSP_CONTROL_COMMANDED, None, None) => world.add_body(team, pose),
        (DOTBSP_CONTROL_COMMANDED, Some(role), None) => world.add_body_as(&role, team, pose),
        (DOTBSP_CONTROL_REPORTED, None, None) => world.add_player(team, pose),
        (DOTBSP_CONTROL_SPECTATOR, None, None) => world.add_spectator(team),
        (DOTBSP_CONTROL_COMMANDED..=DOTBSP_CONTROL_SPECTATOR, ..) => {
            let fault = "can have `role` or `id` only for a commanded body, and not both";
            return Err(Error::argument("join", fault));
        }
        _ => return Err(Error::argument("control", "is no DOTBSP_CONTROL_*")),
    };
    if let Some(name) = name {
        world.set_player_name(player, &name);
    }
    Ok(player)
}
