//! The room of replication: it sends each peer what has changed, through a function that the
//! program gives it. [`replicate`](crate::replicate) has what is sent.

mod facts;
mod peer;
mod state_of;

use crate::Sim;
use crate::games::{self, Facts};
use crate::replicate::{EntityState, Playing, Record, keep_effect};
use dotbsp_plugin::component::{Audience, Call, Effect, EntityId, remove_address};
use facts::{FactChange, changed_facts};
use peer::{Peer, Sender};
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
    /// These three are as they stood at the last packet.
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

#[derive(Clone)]
struct Addressed {
    audience: Audience,
    record: Record,
}

/// All that has changed since the last packet. Each peer takes its share.
#[derive(Default)]
struct Changes<'a> {
    round: Option<u32>,
    /// The records of each entity that has changed, oldest first.
    entities: Vec<(EntityId, Vec<Record>)>,
    spawned: BTreeSet<EntityId>,
    killed: Vec<EntityId>,
    facts: Vec<FactChange<'a>>,
    raised: &'a [Addressed],
}

/// Sends a snapshot at once, and from then on a packet after each tick that changed something.
/// The peer of a player who has only just joined also gets the events with which the game greeted them.
pub fn add_peer(sim: &mut Sim, player: Option<EntityId>, send: Sender) -> PeerId {
    let is_newcomer = player.is_some_and(|it| !sim.replication.entities.contains_key(&it));
    let mut greetings = sim.replication.raised.clone();
    greetings.retain(|raised| is_newcomer && matches!(raised.record, Record::Event(_)));
    sim.entities.track_changes();
    send_changes(sim);
    let no_facts = Facts::default();
    let facts = changed_facts(&no_facts, games::all_facts(sim));
    let mut peer = Peer::join(sim, player, send, &facts);
    let changes = Changes {
        raised: &greetings,
        ..Changes::default()
    };
    peer.update(sim, &changes);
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
    let raised = std::mem::take(&mut sim.replication.raised);
    let Some(changed) = sim.entities.take_changes() else {
        return;
    };
    let facts = games::all_facts(sim).clone();
    let former_facts = std::mem::replace(&mut sim.replication.facts, facts.clone());
    let former_round = std::mem::replace(&mut sim.replication.round, sim.clock.round);
    let changes = Changes {
        round: (former_round != sim.clock.round).then_some(sim.clock.round),
        facts: changed_facts(&former_facts, &facts),
        raised: &raised,
        ..compare_entities(sim, changed)
    };
    let mut peers = std::mem::take(&mut sim.replication.peers);
    for peer in peers.values_mut() {
        peer.update(sim, &changes);
    }
    sim.replication.peers = peers;
}

/// Notes an effect or an event that the program is about to get, for the peers.
pub(crate) fn note_call(sim: &mut Sim, call: &Call) {
    let addressed = match call {
        Call::Effect(effect) => note_effect(sim, effect),
        Call::Event(event) => {
            let mut sent = event.clone();
            remove_address(&mut sent.data);
            Addressed {
                audience: event.audience(),
                record: Record::Event(sent),
            }
        }
        Call::Damage(_) | Call::MoveBody(..) => return,
    };
    sim.replication.raised.push(addressed);
}

/// An effect is kept for those who join later: with the one player that it is for, or else with its
/// entity. One that has a place of its own is not kept.
fn note_effect(sim: &mut Sim, effect: &Effect) -> Addressed {
    let of_entity = || sim.entity(effect.entity).map(|entity| entity.pose.origin);
    let playing = Arc::new(Playing {
        since: sim.clock.now,
        origin: effect.place().or_else(of_entity).unwrap_or_default(),
        effect: effect.clone(),
    });
    let audience = effect.audience();
    if effect.place().is_some() {
        let record = Record::PassingEffect(effect.entity, without_address(&playing));
        return Addressed { audience, record };
    }
    let holder = match audience {
        Audience::Player(player) => player,
        _ => effect.entity,
    };
    sim.entities.edit(holder, |entity| {
        keep_effect(&mut entity.effects.0, playing.clone())
    });
    let record = Record::Effect(holder, without_address(&playing));
    Addressed { audience, record }
}

fn without_address(playing: &Playing) -> Arc<Playing> {
    let mut sent = playing.clone();
    remove_address(&mut sent.effect.data);
    Arc::new(sent)
}

fn compare_entities(sim: &mut Sim, changed: BTreeSet<EntityId>) -> Changes<'static> {
    let mut changes = Changes::default();
    for id in changed {
        if let Some(entity) = sim.entity(id) {
            let state = state_of(sim, entity);
            let mut records = Vec::new();
            state.describe(id, sim.replication.entities.get(&id), &mut records);
            if sim.replication.entities.insert(id, state).is_none() {
                changes.spawned.insert(id);
            }
            if !records.is_empty() {
                changes.entities.push((id, records));
            }
        } else if sim.replication.entities.remove(&id).is_some() {
            changes.killed.push(id);
        }
    }
    changes
}
