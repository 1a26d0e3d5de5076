//! A client's copy of a world's state.

use super::{EntityState, OwnState, Packet, PacketError, Position, Record, keep_effect};
use crate::Tick;
use dotbsp_plugin::component::{EntityId, HudItem, Pose, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What the packets of a world's `add_peer` add up to. It runs no logic.
/// Two are equal if they hold the same state, whenever they last heard.
#[derive(Debug, Clone, Default)]
pub struct Replica {
    tick: Tick,
    rate: Option<f64>,
    round: u32,
    entities: BTreeMap<EntityId, EntityState>,
    facts: BTreeMap<Option<EntityId>, BTreeMap<String, Value>>,
    names: BTreeMap<EntityId, String>,
    hud: BTreeMap<String, Arc<HudItem>>,
    own: OwnState,
}

impl Replica {
    /// Gives the packet back, for a client that acts on each change. An error changes nothing.
    pub fn apply(&mut self, bytes: &[u8]) -> Result<Packet, PacketError> {
        let packet = Packet::from_bytes(bytes)?;
        if self.rate.is_none() && !matches!(packet.records.first(), Some(Record::Begin(..))) {
            return Err(PacketError::NoSnapshot);
        }
        for record in &packet.records {
            self.take(record);
        }
        self.tick = packet.tick;
        Ok(packet)
    }

    /// The tick of the last packet. None is sent while nothing changes, so count the ticks since.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Ticks a second; `None` before the snapshot.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    /// Every entity that the client knows of.
    pub fn things(&self) -> &BTreeMap<EntityId, EntityState> {
        &self.entities
    }

    /// What plugins have published of an entity, or with `None` of the game.
    pub fn facts(&self, subject: Option<EntityId>) -> impl Iterator<Item = (&str, &Value)> {
        let facts = self.facts.get(&subject).into_iter().flatten();
        facts.map(|(name, value)| (name.as_str(), value))
    }

    /// A player's name tag, if this client may see it.
    pub fn name(&self, player: EntityId) -> Option<&str> {
        self.names.get(&player).map(String::as_str)
    }

    /// The items of its HUD, in the order of their keys.
    pub fn hud(&self) -> impl Iterator<Item = (&str, &HudItem)> {
        self.hud.iter().map(|(key, item)| (key.as_str(), &**item))
    }

    /// What it alone knows of its own player.
    pub fn own(&self) -> &OwnState {
        &self.own
    }

    /// In the world, at a tick that may lie between two.
    pub fn pose(&self, id: EntityId, tick: f64) -> Option<Pose> {
        let rate = self.rate?;
        let family = std::iter::successors(self.entities.get(&id), |state| {
            self.entities.get(&state.parent?)
        });
        // The authority allows no loop of parents, but bytes can say anything.
        let family = family.take(self.entities.len());
        family
            .map(|state| state.position.at(tick, rate))
            .reduce(|inner, outer| outer.place(&inner))
    }

    fn take(&mut self, record: &Record) {
        match *record {
            Record::Begin(_, _, rate) => {
                *self = Self {
                    rate: Some(rate),
                    ..Self::default()
                }
            }
            Record::Round(round) => self.round = round,
            Record::Spawned(id, source) => _ = self.entities.insert(id, EntityState::new(source)),
            Record::Killed(id) => _ = self.entities.remove(&id),
            Record::Parented(id, parent) => self.edit(id, |state| state.parent = parent),
            Record::Placed(id, pose) => {
                self.edit(id, |state| state.position = Position::Still(pose))
            }
            Record::Moving(id, glide) => {
                self.edit(id, |state| state.position = Position::Moving(glide))
            }
            Record::Shown(id) => self.edit(id, |state| state.is_visible = true),
            Record::Hidden(id) => self.edit(id, |state| state.is_visible = false),
            Record::Recoloured(id, colour, mode) => self.edit(id, |state| {
                state.colour = colour;
                state.mode = mode;
            }),
            Record::Framed(id, frame) => self.edit(id, |state| state.frame = frame),
            Record::Switched(id, solidity, enabled) => self.edit(id, |state| {
                state.solidity = solidity;
                state.enabled = enabled;
            }),
            Record::Body(id, figure) => self.edit(id, |state| state.body = Some(figure)),
            Record::Fact(subject, ref name, ref value) => self.set_fact(subject, name, value),
            Record::Effect(id, ref playing) => {
                self.edit(id, |state| keep_effect(&mut state.effects, playing.clone()))
            }
            Record::Event(_) | Record::PassingEffect(..) => {}
            Record::Modelled(id, ref model) => {
                self.edit(id, |state| state.model = Some(model.clone()))
            }
            Record::Dressed(id, ref appearance) => {
                self.edit(id, |state| state.appearance = Some(appearance.clone()))
            }
            Record::Holding(id, ref weapon) => self.edit(id, |state| state.weapon = weapon.clone()),
            Record::Named(id, Some(ref name)) => _ = self.names.insert(id, name.clone()),
            Record::Named(id, None) => _ = self.names.remove(&id),
            Record::Hud(ref key, Some(ref item)) => _ = self.hud.insert(key.clone(), item.clone()),
            Record::Hud(ref key, None) => _ = self.hud.remove(key),
            Record::Own(ref own) => self.own = (**own).clone(),
        }
    }

    fn edit(&mut self, id: EntityId, change: impl FnOnce(&mut EntityState)) {
        if let Some(state) = self.entities.get_mut(&id) {
            change(state);
        }
    }

    fn set_fact(&mut self, subject: Option<EntityId>, name: &str, value: &Value) {
        let facts = self.facts.entry(subject).or_default();
        match value {
            Value::None => facts.remove(name),
            _ => facts.insert(name.to_owned(), value.clone()),
        };
        if facts.is_empty() {
            self.facts.remove(&subject);
        }
    }
}

impl PartialEq for Replica {
    fn eq(&self, other: &Self) -> bool {
        (self.rate, self.round, &self.entities, &self.facts)
            == (other.rate, other.round, &other.entities, &other.facts)
            && (&self.names, &self.hud, &self.own) == (&other.names, &other.hud, &other.own)
    }
}
