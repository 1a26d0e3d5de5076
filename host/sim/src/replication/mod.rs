//! The room of replication: it sends each peer what has changed, through a function that the
//! program gives it. [`replicate`](crate::replicate) has what is sent.

mod facts;
mod state_of;

use crate::games::{self, Facts};
use crate::replicate::{EntityState, Packet, Playing, Record, keep_effect};
use crate::{Sim, Tick};
use dotbsp_plugin::component::{Call, Effect, EntityId};
use facts::changed_facts;
use serde::{Deserialize, Serialize};
use state_of::state_of;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One client of a world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

/// It is neither saved nor forked.
#[derive(Default)]
pub(crate) struct Replication {
    peers: BTreeMap<PeerId, Peer>,
    /// How many peers there have ever been.
    joined: u64,
    /// These three are as the peers last heard of them.
    entities: BTreeMap<EntityId, EntityState>,
    facts: Facts,
    round: u32,
    /// The effects and events since the last packet.
    raised: Vec<Addressed>,
}

/// This room's part of an entity: the effects that a client who joins later must still be sent.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct LastingEffects(Vec<Arc<Playing>>);

struct Addressed {
    /// The one player that it is for, if it is not for all.
    audience: Option<EntityId>,
    record: Record,
}

type Sender = Box<dyn FnMut(&[u8]) + Send>;

struct Peer {
    player: Option<EntityId>,
    send: Sender,
}

/// Sends a snapshot at once, and from then on a packet after each tick that changed something.
pub fn add_peer(sim: &mut Sim, player: Option<EntityId>, send: Sender) -> PeerId {
    sim.entities.track_changes();
    send_changes(sim);
    let mut peer = Peer { player, send };
    peer.send_packet(sim.clock.now, snapshot_for(sim, player));
    sim.replication.joined += 1;
    let id = PeerId(sim.replication.joined);
    sim.replication.peers.insert(id, peer);
    id
}

pub fn remove_peer(sim: &mut Sim, peer: PeerId) {
    sim.replication.peers.remove(&peer);
}

/// Sends each peer what has changed since the last packet.
pub fn send_changes(sim: &mut Sim) {
    let Some(changed) = sim.entities.take_changes() else {
        return;
    };
    let mut for_all = Vec::new();
    if sim.replication.round != sim.clock.round {
        sim.replication.round = sim.clock.round;
        for_all.push(Record::Round(sim.clock.round));
    }
    let killed = compare_entities(sim, changed, &mut for_all);
    let raised = std::mem::take(&mut sim.replication.raised);
    let facts = games::all_facts(sim).clone();
    let former_facts = std::mem::replace(&mut sim.replication.facts, facts.clone());
    let fact_changes = changed_facts(&former_facts, &facts);

    for peer in sim.replication.peers.values_mut() {
        let mut records = for_all.clone();
        records.extend(
            fact_changes
                .iter()
                .filter_map(|change| change.record(peer.player)),
        );
        let own = raised
            .iter()
            .filter(|raised| is_for(raised.audience, peer.player));
        records.extend(own.map(|raised| raised.record.clone()));
        // An entity that dies still has its last effect, so its removal comes after that.
        records.extend(killed.iter().copied().map(Record::Killed));
        peer.send_packet(sim.clock.now, records);
    }
}

/// Notes an effect or an event that the program is about to get, for the peers.
pub(crate) fn note_call(sim: &mut Sim, call: &Call) {
    let addressed = match call {
        Call::Effect(effect) => note_effect(sim, effect),
        Call::Event(event) => Addressed {
            audience: event.player,
            record: Record::Event(event.clone()),
        },
        Call::Damage(_) | Call::MoveBody(..) => return,
    };
    if !sim.replication.peers.is_empty() {
        sim.replication.raised.push(addressed);
    }
}

/// An effect is kept for those who join later: with the one player that it is for, or else with its entity.
fn note_effect(sim: &mut Sim, effect: &Effect) -> Addressed {
    let origin = sim.entity(effect.entity).map(|entity| entity.pose.origin);
    let playing = Arc::new(Playing {
        since: sim.clock.now,
        origin: origin.unwrap_or_default(),
        effect: effect.clone(),
    });
    let audience = playing.audience();
    let holder = audience.unwrap_or(effect.entity);
    sim.entities.edit(holder, |entity| {
        keep_effect(&mut entity.effects.0, playing.clone())
    });
    Addressed {
        audience,
        record: Record::Effect(holder, playing),
    }
}

/// Adds a record for each change to an entity that exists. Returns those that have gone.
fn compare_entities(
    sim: &mut Sim,
    changed: BTreeSet<EntityId>,
    records: &mut Vec<Record>,
) -> Vec<EntityId> {
    let mut killed = Vec::new();
    for id in changed {
        if let Some(entity) = sim.entity(id) {
            let state = state_of(sim, entity);
            state.describe(id, sim.replication.entities.get(&id), records);
            sim.replication.entities.insert(id, state);
        } else if sim.replication.entities.remove(&id).is_some() {
            killed.push(id);
        }
    }
    killed
}

fn snapshot_for(sim: &Sim, player: Option<EntityId>) -> Vec<Record> {
    let mut records = vec![
        Record::begin(sim.clock.settings.rate),
        Record::Round(sim.clock.round),
    ];
    for (&id, state) in &sim.replication.entities {
        state.describe(id, None, &mut records);
    }
    let no_facts = Facts::default();
    let facts = changed_facts(&no_facts, games::all_facts(sim));
    records.extend(facts.iter().filter_map(|change| change.record(player)));
    for entity in sim.entities() {
        for playing in &entity.effects.0 {
            if is_for(playing.audience(), player) {
                records.push(Record::Effect(entity.id, playing.clone()));
            }
        }
    }
    records
}

fn is_for(audience: Option<EntityId>, player: Option<EntityId>) -> bool {
    audience.is_none() || audience == player
}

impl Peer {
    /// Nothing is sent if there are no records.
    fn send_packet(&mut self, tick: Tick, records: Vec<Record>) {
        if !records.is_empty() {
            (self.send)(&Packet { tick, records }.to_bytes());
        }
    }
}
