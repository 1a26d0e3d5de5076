//! Replication: the authority tells each peer what has changed, through a function that
//! the program gives it. State is replicated, and logic is not.

mod record;
mod replica;
mod thing;

pub use record::{Packet, PacketError, Record};
pub use replica::Replica;
pub use thing::{Figure, Glide, Playing, Position, Thing};

use crate::games::Facts;
use crate::{Fact, World};
use dotbsp_plugin::component::{Call, Effect, EntityId, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One client of a world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

/// What a world keeps while it has peers. It is neither saved nor forked.
#[derive(Default)]
pub(crate) struct Authority {
    peers: BTreeMap<PeerId, Peer>,
    joined: u64,
    /// What the peers have been told, effects apart.
    things: BTreeMap<EntityId, Thing>,
    facts: Facts,
    round: u32,
    /// The effects and events since the last packet.
    told: Vec<Addressed>,
}

/// A record, and the one player that it is for, if it is not for all.
type Addressed = (Option<EntityId>, Record);

type Sender = Box<dyn FnMut(&[u8]) + Send>;

struct Peer {
    player: Option<EntityId>,
    send: Sender,
}

impl World {
    /// Sends a snapshot at once, and from then on one packet after each tick that changed
    /// something. The transport must keep them whole and in order; a [`Replica`] takes them in.
    /// A peer gets the secrets, effects and events of its own `player`, and no other's.
    pub fn add_peer(
        &mut self,
        player: Option<EntityId>,
        send: impl FnMut(&[u8]) + Send + 'static,
    ) -> PeerId {
        self.state.entities.track_changes();
        self.replicate();
        let mut peer = Peer {
            player,
            send: Box::new(send),
        };
        self.send_to(&mut peer, self.snapshot_for(player));
        self.authority.joined += 1;
        let id = PeerId(self.authority.joined);
        self.authority.peers.insert(id, peer);
        id
    }

    pub fn remove_peer(&mut self, peer: PeerId) {
        self.authority.peers.remove(&peer);
    }

    /// Sends what has changed since the last packet. Each tick ends with this, so only a
    /// world that stands still needs it.
    pub fn replicate(&mut self) {
        let Some(changed) = self.state.entities.take_changes() else {
            return;
        };
        let (mut records, killed) = self.compare_things(changed);
        if std::mem::replace(&mut self.authority.round, self.state.round) != self.state.round {
            records.insert(0, Record::Round(self.state.round));
        }
        let told = std::mem::take(&mut self.authority.told);
        let former = std::mem::replace(&mut self.authority.facts, self.state.facts.clone());
        let facts = changed_facts(&former, &self.state.facts);

        let mut peers = std::mem::take(&mut self.authority.peers);
        for peer in peers.values_mut() {
            let facts = facts.iter().filter_map(|change| change.record(peer.player));
            let told = told
                .iter()
                .filter(|(only, _)| only.is_none() || *only == peer.player)
                .map(|(_, record)| record.clone());
            // What dies still has its last effect, so it goes last.
            let all = records.iter().cloned().chain(facts).chain(told);
            let all = all.chain(killed.iter().copied().map(Record::Killed));
            self.send_to(peer, all.collect());
        }
        self.authority.peers = peers;
    }

    /// Takes note of what the program is told to draw, play or show.
    pub(crate) fn note_call(&mut self, call: &Call) {
        let addressed = match call {
            Call::Effect(effect) => self.keep_effect(effect),
            Call::Event(event) => (event.player, Record::Event(event.clone())),
            Call::Damage(_) | Call::MoveBody(..) => return,
        };
        if !self.authority.peers.is_empty() {
            self.authority.told.push(addressed);
        }
    }

    /// An effect stays with its entity for those who join later, or with the one player that it names.
    fn keep_effect(&mut self, effect: &Effect) -> Addressed {
        let player = thing::player_of(effect);
        let holder = player.unwrap_or(effect.entity);
        let playing = Arc::new(Playing {
            since: self.state.now,
            origin: self
                .entity(effect.entity)
                .map(|entity| entity.pose.origin)
                .unwrap_or_default(),
            effect: effect.clone(),
        });
        self.edit(holder, |entity| {
            thing::keep(&mut entity.effects, playing.clone())
        });
        (player, Record::Effect(holder, playing))
    }

    /// The records of the living, and the ids of the dead.
    fn compare_things(&mut self, changed: BTreeSet<EntityId>) -> (Vec<Record>, Vec<EntityId>) {
        let (mut records, mut killed) = (Vec::new(), Vec::new());
        for id in changed {
            match self.entity(id).map(|entity| Thing::of(self, entity)) {
                Some(thing) => {
                    thing.describe(id, self.authority.things.get(&id), &mut records);
                    self.authority.things.insert(id, thing);
                }
                None => killed.extend(self.authority.things.remove(&id).map(|_| id)),
            }
        }
        (records, killed)
    }

    fn snapshot_for(&self, player: Option<EntityId>) -> Vec<Record> {
        let mut records = vec![
            Record::begin(self.state.settings.rate),
            Record::Round(self.state.round),
        ];
        for (&id, thing) in &self.authority.things {
            thing.describe(id, None, &mut records);
        }
        let none = Facts::default();
        let facts = changed_facts(&none, &self.state.facts);
        records.extend(facts.iter().filter_map(|change| change.record(player)));
        for entity in self.entities() {
            let shown = entity.effects.iter().filter(|playing| {
                thing::player_of(&playing.effect).is_none_or(|only| Some(only) == player)
            });
            records.extend(shown.map(|playing| Record::Effect(entity.id, playing.clone())));
        }
        records
    }

    fn send_to(&self, peer: &mut Peer, records: Vec<Record>) {
        if !records.is_empty() {
            let tick = self.state.now;
            (peer.send)(&Packet { tick, records }.to_bytes());
        }
    }
}

struct FactChange<'a> {
    subject: Option<EntityId>,
    name: &'a str,
    before_and_after: [Option<&'a Fact>; 2],
}

impl FactChange<'_> {
    /// `None` if this player cannot tell the difference.
    fn record(&self, player: Option<EntityId>) -> Option<Record> {
        let [before, after] = self.before_and_after.map(|fact| {
            fact.filter(|fact| !fact.is_secret || self.subject == player)
                .map_or(&Value::None, |fact| &fact.value)
        });
        (before != after).then(|| Record::Fact(self.subject, self.name.to_owned(), after.clone()))
    }
}

fn changed_facts<'a>(before: &'a Facts, after: &'a Facts) -> Vec<FactChange<'a>> {
    if Arc::ptr_eq(before, after) {
        return Vec::new();
    }
    let names: BTreeSet<_> = [before, after]
        .into_iter()
        .flat_map(|facts| facts.iter())
        .flat_map(|(&subject, facts)| facts.keys().map(move |name| (subject, name.as_str())))
        .collect();
    let changes = names.into_iter().map(|(subject, name)| FactChange {
        subject,
        name,
        before_and_after: [before, after].map(|facts| facts.get(&subject)?.get(name)),
    });
    changes
        .filter(|change| change.before_and_after[0] != change.before_and_after[1])
        .collect()
}
