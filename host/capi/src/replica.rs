//! Replicas: a client's end of replication.

use crate::entities::DotbspEntityState;
use crate::handles::{Handle, Table};
use crate::ids::{DotbspEntity, DotbspReplica, id_or_zero, no_entity, no_player};
use crate::json;
use crate::pointers::{Buffer, Out, borrow_bytes};
use crate::sized::{SizedStruct, sized_struct};
use crate::status::{DotbspStatus, Error, guard};
use crate::world::DotbspClock;
use dotbsp_world::EntityId;
use dotbsp_world::replicate::{Figure, Record, Replica};
use std::ffi::c_char;

/// A body as a client knows it. Its feet and its yaw are in its entity's pose.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspFigure {
    pub size: u32,
    pub team: i32,
    /// The camera that has its view, or 0.
    pub camera: DotbspEntity,
    pub pitch: f32,
    pub eye_height: f32,
    pub width: f32,
    pub height: f32,
    pub health: i32,
    pub is_alive: u32,
}

sized_struct!(DotbspFigure, first ended with is_alive: u32);

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_replica_new(replica: Out<*mut DotbspReplica>) -> DotbspStatus {
    guard(|| {
        let destination = replica.check("replica")?;
        let handle = Handle::unused();
        CLIENTS.insert(handle, Client::default());
        destination.set(handle.to_pointer());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_replica_free(replica: *mut DotbspReplica) -> DotbspStatus {
    guard(|| CLIENTS.remove(replica.into()).map(drop))
}

/// Takes in one packet of a peer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_replica_apply(
    replica: *mut DotbspReplica,
    bytes: *const u8,
    count: usize,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the count.
        let bytes = unsafe { borrow_bytes(bytes, count)? };
        CLIENTS.with(replica.into(), |client| {
            client.last_records = client.replica.apply(bytes).map_err(Error::data)?.records;
            Ok(())
        })
    })
}

/// Gives what the last packet brought, as JSON: the entities that came, changed and went, and its
/// effects and events. docs/c-api.md lists the fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_replica_changes(
    replica: *mut DotbspReplica,
    json: *mut c_char,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(json.cast::<u8>(), capacity, count)? };
        CLIENTS.with(replica.into(), |client| {
            let text = json::replica::changes(&client.replica, &client.last_records);
            buffer.fill(text.as_bytes_with_nul())
        })
    })
}

/// As of the last packet, and all 0 before the first. No packet is sent while nothing changes, so
/// count the ticks since yourself.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_replica_clock(
    replica: *mut DotbspReplica,
    clock: Out<DotbspClock>,
) -> DotbspStatus {
    guard(|| {
        CLIENTS.with(replica.into(), |Client { replica, .. }| {
            let last = DotbspClock {
                size: DotbspClock::SIZE,
                round: replica.round(),
                tick: replica.tick().0,
                rate: replica.rate().unwrap_or_default(),
            };
            clock.fill("clock", last)
        })
    })
}

/// Gives every entity that the client knows of, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_replica_entities(
    replica: *mut DotbspReplica,
    entities: *mut DotbspEntity,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(entities, capacity, count)? };
        CLIENTS.with(replica.into(), |Client { replica, .. }| {
            buffer.fill(&Vec::from_iter(replica.things().keys().map(|id| id.0)))
        })
    })
}

/// A mover's pose is worked out for `tick`, which may lie between two ticks. Anything else is where
/// the last packet put it.
#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_replica_entity(
    replica: *mut DotbspReplica,
    entity: DotbspEntity,
    tick: f64,
    state: Out<DotbspEntityState>,
) -> DotbspStatus {
    guard(|| {
        if !tick.is_finite() {
            return Err(Error::argument("tick", "is not finite"));
        }
        CLIENTS.with(replica.into(), |Client { replica, .. }| {
            let id = EntityId(entity);
            let found = replica.things().get(&id).zip(replica.pose(id, tick));
            let (found, pose) = found.ok_or_else(|| no_entity(entity))?;
            state.fill("state", DotbspEntityState::in_replica(found, pose))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn dotbsp_replica_figure(
    replica: *mut DotbspReplica,
    player: DotbspEntity,
    figure: Out<DotbspFigure>,
) -> DotbspStatus {
    guard(|| {
        CLIENTS.with(replica.into(), |Client { replica, .. }| {
            let state = replica.things().get(&EntityId(player));
            let body = state.and_then(|state| state.body);
            let body = body.ok_or_else(|| no_player(player))?;
            figure.fill("figure", DotbspFigure::of(body))
        })
    })
}

/// Gives an entity's looks, name, effects and facts as JSON, or with 0 the game's facts, the HUD and
/// the player's own screen. docs/c-api.md lists the fields.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dotbsp_replica_describe(
    replica: *mut DotbspReplica,
    entity: DotbspEntity,
    json: *mut c_char,
    capacity: usize,
    count: Out<usize>,
) -> DotbspStatus {
    guard(|| {
        // SAFETY: the caller promises the capacity.
        let buffer = unsafe { Buffer::new(json.cast::<u8>(), capacity, count)? };
        CLIENTS.with(replica.into(), |Client { replica, .. }| {
            let text = match replica.things().get(&EntityId(entity)) {
                _ if entity == 0 => json::replica::game(replica),
                Some(state) => json::replica::entity(replica, EntityId(entity), state),
                None => return Err(no_entity(entity)),
            };
            buffer.fill(text.as_bytes_with_nul())
        })
    })
}

static CLIENTS: Table<Client> = Table::new("replica");

#[derive(Default)]
struct Client {
    replica: Replica,
    /// Those of the last packet that was taken in.
    last_records: Vec<Record>,
}

impl DotbspFigure {
    fn of(figure: Figure) -> Self {
        Self {
            size: Self::SIZE,
            team: figure.team,
            camera: id_or_zero(figure.camera),
            pitch: figure.pitch,
            eye_height: figure.eye_height,
            width: figure.width,
            height: figure.height,
            health: figure.health,
            is_alive: figure.is_alive.into(),
        }
    }
}
