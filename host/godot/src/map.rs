//! A loaded map. On the authority as on a client, what is shown follows from replication's records.

use crate::bodies::Body;
use crate::view::{Change, View};
use dotbsp_manifest::Manifest;
use dotbsp_world::replicate::{Packet, PacketError, PeerId, Record, Replica};
use dotbsp_world::{Effect, EntityId, Event, Vec3, World};
use godot::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// By how many ticks a client may run ahead of what it hears.
const LEAD: u64 = 3;

pub struct Map {
    pub manifest: Rc<Manifest>,
    pub view: View,
    pub replica: Replica,
    /// The tick that is shown.
    pub tick: u64,
    pub bodies: BTreeMap<EntityId, Body>,
    /// The body for which a player is being added.
    pub joining: Option<Body>,
    /// As the map starts, for a client, which has no world to ask.
    pub ladder_boxes: Vec<[Vec3; 2]>,
    pub water_boxes: Vec<[Vec3; 2]>,
    /// They are handed to the game one at a time and in order, because each may call back into the node.
    pub outgoing: VecDeque<Outgoing>,
    peers: BTreeMap<i64, (PeerId, Callable)>,
    joined: i64,
    own: Option<PeerId>,
    /// Each packet, and whom it is for; `None` is this map's own view.
    mail: (Sender<Letter>, Receiver<Letter>),
}

type Letter = (Option<i64>, Vec<u8>);

/// What waits to be handed to one of the game's callables or signals.
pub enum Outgoing {
    Effect(Effect, Vec3),
    Event(Event),
    Packet(Callable, Vec<u8>),
    Change(Change),
}

impl Map {
    pub fn new(manifest: Rc<Manifest>, view: View) -> Self {
        Self {
            manifest,
            view,
            replica: Replica::default(),
            tick: 0,
            bodies: BTreeMap::new(),
            joining: None,
            ladder_boxes: Vec::new(),
            water_boxes: Vec::new(),
            outgoing: VecDeque::new(),
            peers: BTreeMap::new(),
            joined: 0,
            own: None,
            mail: channel(),
        }
    }

    /// From here on, the view shows what this player would be sent.
    pub fn watch(&mut self, world: &mut World, player: Option<EntityId>) {
        self.own.iter().for_each(|&peer| world.remove_peer(peer));
        self.own = Some(self.subscribe(world, player, None));
    }

    pub fn add_peer(&mut self, world: &mut World, player: Option<EntityId>, send: Callable) -> i64 {
        self.joined += 1;
        let peer = self.subscribe(world, player, Some(self.joined));
        self.peers.insert(self.joined, (peer, send));
        self.joined
    }

    pub fn remove_peer(&mut self, world: &mut World, peer: i64) {
        if let Some((peer, _)) = self.peers.remove(&peer) {
            world.remove_peer(peer);
        }
    }

    /// On the authority, once no call into the world is under way: updates the view, and queues the
    /// peers' packets.
    pub fn follow(&mut self, world: &mut World) {
        world.replicate();
        self.tick = world.now().0;
        while let Ok((peer, bytes)) = self.mail.1.try_recv() {
            let Some(peer) = peer else {
                _ = self.take(&bytes);
                continue;
            };
            if let Some((_, send)) = self.peers.get(&peer) {
                self.outgoing
                    .push_back(Outgoing::Packet(send.clone(), bytes));
            }
        }
        self.show();
    }

    /// On a client: takes in one of the authority's packets.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<(), PacketError> {
        let Packet { tick, records } = self.take(bytes)?;
        if !(tick.0..=tick.0.saturating_add(LEAD)).contains(&self.tick) {
            self.tick = tick.0;
        }
        self.outgoing
            .extend(records.into_iter().filter_map(|record| match record {
                Record::Effect(_, it) | Record::PassingEffect(_, it) => {
                    Some(Outgoing::Effect(it.effect.clone(), it.origin))
                }
                Record::Event(event) => Some(Outgoing::Event(event)),
                _ => None,
            }));
        self.show();
        Ok(())
    }

    pub fn show(&mut self) {
        self.view.update(&self.replica, self.tick);
    }

    fn take(&mut self, bytes: &[u8]) -> Result<Packet, PacketError> {
        let packet = self.replica.apply(bytes)?;
        let changes = self.view.take(&packet, &self.replica);
        self.outgoing
            .extend(changes.into_iter().map(Outgoing::Change));
        Ok(packet)
    }

    fn subscribe(&self, world: &mut World, player: Option<EntityId>, to: Option<i64>) -> PeerId {
        let post = self.mail.0.clone();
        world.add_peer(player, move |bytes| _ = post.send((to, bytes.to_vec())))
    }
}
