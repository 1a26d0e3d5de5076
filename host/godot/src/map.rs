//! A loaded map. On the authority as on a client, what is shown follows from replication's records.

use crate::bodies::Body;
use crate::lobby::Lobby;
use crate::own::{Own, Shown};
use crate::view::{Change, Moment, View};
use dotbsp_manifest::Manifest;
use dotbsp_seats::{Request, Update};
use dotbsp_sim::predict::Mirror;
use dotbsp_world::replicate::{Packet, PacketError, PeerId, Playing, Record, Replica};
use dotbsp_world::{Effect, EntityId, Event, KeptFile, Pose, Tick, Vec3, World};
use godot::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// By how many ticks a client may run ahead of what it hears.
const LEAD: u64 = 3;
/// In map units. The game is not told of a smaller correction.
const SMALLEST_CORRECTION: f32 = 0.001;

pub struct Map {
    pub manifest: Rc<Manifest>,
    /// The manifest's.
    pub folder: GString,
    pub view: View,
    pub replica: Replica,
    /// The tick that is shown.
    pub tick: u64,
    /// How much of the next tick's time has passed. `None` unless the game advances by time.
    share: Option<f64>,
    pub bodies: BTreeMap<EntityId, Body>,
    /// The body for which a player is being added.
    pub joining: Option<Body>,
    /// These two are the authority's.
    pub lobby: Option<Lobby>,
    pub kept: Option<KeptFile>,
    /// A client's, which has no world to ask.
    pub mirror: Option<Mirror>,
    pub own: Option<Own>,
    /// Whose records the authority's view follows.
    pub viewer: Option<EntityId>,
    /// They are handed to the game one at a time and in order, because each may call back into the node.
    pub outgoing: VecDeque<Outgoing>,
    peers: BTreeMap<i64, (PeerId, Callable)>,
    joined: i64,
    own_peer: Option<PeerId>,
    /// Each packet, and whom it is for; `None` is this map's own view.
    mail: (Sender<Letter>, Receiver<Letter>),
}

type Letter = (Option<i64>, Vec<u8>);

/// What waits to be handed to one of the game's callables or signals.
pub enum Outgoing {
    /// These two are for the callables.
    Effect(Effect, Vec3),
    Event(Event),
    Packet(Callable, Vec<u8>),
    /// The rest are for the signals, which tell only what the viewer may know.
    Change(Change),
    SeenEffect {
        playing: Arc<Playing>,
        is_passing: bool,
    },
    SeenEvent(Event),
    RoundStarted,
    Corrected(Vec3),
}

impl Map {
    pub fn new(manifest: Rc<Manifest>, folder: GString, view: View) -> Self {
        Self {
            manifest,
            folder,
            view,
            replica: Replica::default(),
            tick: 0,
            share: None,
            bodies: BTreeMap::new(),
            joining: None,
            lobby: None,
            kept: None,
            mirror: None,
            own: None,
            viewer: None,
            outgoing: VecDeque::new(),
            peers: BTreeMap::new(),
            joined: 0,
            own_peer: None,
            mail: channel(),
        }
    }

    /// From here on, the view shows what this player would be sent.
    pub fn watch(&mut self, world: &mut World, player: Option<EntityId>) {
        if let Some(peer) = self.own_peer {
            world.remove_peer(peer);
        }
        self.own_peer = Some(self.subscribe(world, player, None));
        self.viewer = player;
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
        self.show_unless_timed();
    }

    /// On a client: takes in one of the authority's packets.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<(), PacketError> {
        let packet = self.take(bytes)?;
        self.hear_of(packet.tick);
        if let Some(mirror) = &mut self.mirror {
            mirror.take(&packet, &self.replica);
        }
        for record in packet.records {
            self.outgoing.extend(match record {
                Record::Effect(_, it) | Record::PassingEffect(_, it) => {
                    Some(Outgoing::Effect(it.effect.clone(), it.origin))
                }
                Record::Event(event) => Some(Outgoing::Event(event)),
                _ => None,
            });
        }
        self.show_unless_timed();
        Ok(())
    }

    /// On a client with a seat.
    pub fn apply_update(&mut self, mut update: Update) -> Result<(), PacketError> {
        if let Some((own, mirror)) = self.own.as_mut().zip(self.mirror.as_mut()) {
            own.player = Some(update.player);
            mirror.set_player(update.player);
        }
        for packet in std::mem::take(&mut update.packets) {
            self.apply(&packet)?;
        }
        self.hear_of(update.tick);
        if let Some((own, mirror)) = self.own.as_mut().zip(self.mirror.as_mut()) {
            let moved = own.correct(update, mirror);
            if moved.length() > SMALLEST_CORRECTION {
                self.outgoing.push_back(Outgoing::Corrected(moved));
            }
        }
        Ok(())
    }

    /// Movers go on, and a client with a seat moves its own body and tells the server.
    pub fn tick_as_client(&mut self) {
        self.tick = self.tick.saturating_add(1);
        if let Some(own) = &mut self.own {
            let input = own.take_input();
            if let Some(server) = &mut own.server {
                server.others_tick += 1.0;
                if server.prediction.act(input) {
                    let bytes = Request::Input(input).to_bytes();
                    self.outgoing
                        .push_back(Outgoing::Packet(server.send.clone(), bytes));
                }
                let body = server.prediction.body();
                own.follow(body);
            }
        } else if let Some(mirror) = &mut self.mirror
            && self.replica.rate().is_some()
        {
            mirror.go_to(Tick(self.tick));
        }
        self.show_unless_timed();
    }

    /// Returns how many ticks are now due.
    pub fn pass_time(&mut self, seconds: f64) -> i64 {
        /// No server runs faster.
        const FASTEST: f64 = 10_000.0;
        let server = self.own.as_ref().and_then(|own| own.server.as_ref());
        let pace = server.map_or(1.0, |server| server.prediction.pace());
        let rate = self.replica.rate().unwrap_or_default().clamp(0.0, FASTEST);
        let ticks = self.share.unwrap_or_default() + seconds * rate * pace;
        self.share = Some(ticks.fract());
        ticks as i64
    }

    pub fn seconds(&self) -> f64 {
        let tick = self.tick as f64 + self.share.unwrap_or_default();
        self.replica.rate().map_or(0.0, |rate| tick / rate)
    }

    pub fn own_body(&self) -> Option<Shown> {
        self.own.as_ref()?.shown(self.share.unwrap_or(1.0) as f32)
    }

    /// A client's movers are shown at the tick of its predicted body, so that the two stay together.
    pub fn show(&mut self) {
        let back = 1.0 - self.share.unwrap_or(1.0);
        let server = self.own.as_ref().and_then(|own| own.server.as_ref());
        let predicted = server.and_then(|server| server.prediction.tick());
        let player = self.own.as_ref().and_then(|own| own.player);
        let own_pose = |shown: Shown| Pose::new(shown.feet, Vec3::Y * shown.view.y);
        let moment = Moment {
            seconds: self.seconds(),
            movers: predicted.map_or(self.tick, |tick| tick.0) as f64 - back,
            others: server.map_or(self.tick as f64, |server| server.others_tick) - back,
            own: player.zip(self.own_body().map(own_pose)),
        };
        self.view.update(&self.replica, self.tick, &moment);
    }

    /// A game that advances by time has the map shown once in each frame.
    fn show_unless_timed(&mut self) {
        if self.share.is_none() {
            self.show();
        }
    }

    fn hear_of(&mut self, tick: Tick) {
        if !(tick.0..=tick.0.saturating_add(LEAD)).contains(&self.tick) {
            self.tick = tick.0;
        }
    }

    fn take(&mut self, bytes: &[u8]) -> Result<Packet, PacketError> {
        let packet = self.replica.apply(bytes)?;
        let changes = self.view.take(&packet, &self.replica);
        self.outgoing
            .extend(changes.into_iter().map(Outgoing::Change));
        self.outgoing.extend(packet.records.iter().filter_map(seen));
        Ok(packet)
    }

    fn subscribe(&self, world: &mut World, player: Option<EntityId>, to: Option<i64>) -> PeerId {
        let post = self.mail.0.clone();
        world.add_peer(player, move |bytes| _ = post.send((to, bytes.to_vec())))
    }
}

/// The signal for a record, if it has one.
fn seen(record: &Record) -> Option<Outgoing> {
    match record {
        Record::Effect(_, playing) | Record::PassingEffect(_, playing) => {
            Some(Outgoing::SeenEffect {
                playing: playing.clone(),
                is_passing: matches!(record, Record::PassingEffect(..)),
            })
        }
        Record::Event(event) => Some(Outgoing::SeenEvent(event.clone())),
        Record::Round(_) => Some(Outgoing::RoundStarted),
        _ => None,
    }
}
