//! One client, and what it alone has been sent.

use super::facts::FactChange;
use super::{Addressed, Changes};
use crate::display::Viewer;
use crate::replicate::{OwnState, Packet, Record};
use crate::{Sim, bodies};
use dotbsp_plugin::component::{EntityId, Event, HudItem, Spectating, Value};
use dotbsp_plugin::kinds::events::Chat;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(super) type Sender = Box<dyn FnMut(&[u8]) + Send>;

/// Apart from `send`, all is as it stood at the last packet.
pub(super) struct Peer {
    send: Sender,
    viewer: Viewer,
    /// The entities that it has not been told of, or has been told have gone.
    concealed: BTreeSet<EntityId>,
    hud: BTreeMap<String, Arc<HudItem>>,
    names: BTreeMap<EntityId, String>,
    own: OwnState,
    display_revision: u64,
}

impl Peer {
    /// Sends the snapshot. `facts` are all that there are, as changes from none.
    pub fn join(sim: &Sim, player: Option<EntityId>, send: Sender, facts: &[FactChange]) -> Self {
        let viewer = Viewer::of(sim, player);
        let mut peer = Self {
            send,
            concealed: viewer.concealed(sim),
            viewer,
            hud: BTreeMap::new(),
            names: BTreeMap::new(),
            own: OwnState::default(),
            display_revision: sim.display.revision(),
        };
        let mut records = vec![
            Record::begin(sim.clock.settings.rate),
            Record::Round(sim.clock.round),
        ];
        let mut known = sim.replication.entities.clone();
        known.retain(|id, _| !peer.concealed.contains(id));
        for (&id, state) in &known {
            state.describe(id, None, &mut records);
        }
        let viewers = [&peer.viewer; 2];
        records.extend(facts.iter().filter_map(|change| change.record(viewers)));
        for &id in known.keys() {
            add_lasting_effects(sim, id, &peer.viewer, &mut records);
        }
        peer.add_screen(sim, &mut records);
        peer.add_own_state(sim, &mut records);
        peer.send_packet(sim, records);
        peer
    }

    /// Sends its share of what has changed, if it has any.
    pub fn update(&mut self, sim: &Sim, changes: &Changes) {
        let viewer = Viewer::of(sim, self.viewer.player);
        let concealed = viewer.concealed(sim);
        let was_concealed = std::mem::replace(&mut self.concealed, concealed);
        let former = std::mem::replace(&mut self.viewer, viewer);
        let mut records = Vec::from_iter(changes.round.map(Record::Round));
        let mut gone = changes.killed.clone();
        gone.retain(|id| !was_concealed.contains(id));

        for (id, own) in &changes.entities {
            if !self.concealed.contains(id) && !was_concealed.contains(id) {
                records.extend_from_slice(own);
            }
        }
        for &id in was_concealed.difference(&self.concealed) {
            if let Some(state) = sim.replication.entities.get(&id) {
                state.describe(id, None, &mut records);
                add_lasting_effects(sim, id, &self.viewer, &mut records);
            }
        }
        let newly_concealed = self.concealed.difference(&was_concealed);
        gone.extend(newly_concealed.filter(|id| !changes.spawned.contains(id)));

        let viewers = [&former, &self.viewer];
        records.extend(changes.facts.iter().filter_map(|it| it.record(viewers)));
        for raised in changes.raised {
            records.extend(self.share_of(sim, raised, &was_concealed));
        }
        let revision = std::mem::replace(&mut self.display_revision, sim.display.revision());
        if revision != self.display_revision
            || former != self.viewer
            || was_concealed != self.concealed
        {
            self.add_screen(sim, &mut records);
        }
        self.add_own_state(sim, &mut records);
        // An entity that dies still has its last effect, so its removal comes after that.
        records.extend(gone.into_iter().map(Record::Killed));
        self.send_packet(sim, records);
    }

    /// An effect or an event as this peer may have it.
    fn share_of(
        &self,
        sim: &Sim,
        raised: &Addressed,
        was_concealed: &BTreeSet<EntityId>,
    ) -> Option<Record> {
        if !self.viewer.is_in(&raised.audience) {
            return None;
        }
        match &raised.record {
            Record::Effect(id, _) if self.concealed.contains(id) || was_concealed.contains(id) => {
                None
            }
            Record::PassingEffect(id, _) if self.concealed.contains(id) => None,
            Record::Event(event) => Some(Record::Event(self.without_hidden_speaker(sim, event))),
            record => Some(record.clone()),
        }
    }

    /// A line of chat has its speaker's name, and so would tell whose body has it.
    fn without_hidden_speaker(&self, sim: &Sim, event: &Event) -> Event {
        let mut event = event.clone();
        if let Some(speaker) = event.read::<Chat>().and_then(|chat| chat.by)
            && !self.viewer.may_know_name(sim, speaker)
        {
            event
                .data
                .retain(|(_, value)| *value != Value::Entity(speaker));
        }
        event
    }

    /// The changes to its HUD and to the name tags that it may see.
    fn add_screen(&mut self, sim: &Sim, records: &mut Vec<Record>) {
        let hud = self.viewer.hud(sim, &self.concealed);
        add_differences(&self.hud, &hud, Record::Hud, records);
        self.hud = hud;

        let mut names = BTreeMap::new();
        for &player in sim.bodies.players() {
            if let Some(name) = bodies::given_name(sim, player)
                && self.viewer.may_know_name(sim, player)
                && !self.concealed.contains(&player)
            {
                names.insert(player, name.to_owned());
            }
        }
        add_differences(&self.names, &names, Record::Named, records);
        self.names = names;
    }

    fn add_own_state(&mut self, sim: &Sim, records: &mut Vec<Record>) {
        let Some(player) = self.viewer.player else {
            return;
        };
        let Some(body) = bodies::body(sim, player) else {
            return;
        };
        let spectator = sim.display.spectator(player);
        let own = OwnState {
            blind: sim.display.blindness(player).map(str::to_owned),
            is_frozen: body.is_frozen() && bodies::given_name(sim, player).is_some(),
            flies: spectator.is_some_and(|it| it.view == Spectating::Free),
            watching: spectator.and_then(|it| it.target),
            prompt: self.viewer.prompt(sim),
            menu: sim.display.menu(player).cloned(),
            loadout: body.arms.loadout().clone(),
        };
        if own != self.own {
            records.push(Record::Own(Box::new(own.clone())));
            self.own = own;
        }
    }

    /// Nothing is sent if there are no records.
    fn send_packet(&mut self, sim: &Sim, records: Vec<Record>) {
        if !records.is_empty() {
            let tick = sim.clock.now;
            (self.send)(&Packet { tick, records }.to_bytes());
        }
    }
}

fn add_lasting_effects(sim: &Sim, id: EntityId, viewer: &Viewer, records: &mut Vec<Record>) {
    for playing in sim.entity(id).into_iter().flat_map(|it| &it.effects.0) {
        if viewer.is_in(&playing.effect.audience()) {
            records.push(Record::Effect(id, super::without_address(playing)));
        }
    }
}

/// Adds a record for each entry that has come, changed or gone.
fn add_differences<K: Ord + Clone, V: PartialEq + Clone>(
    before: &BTreeMap<K, V>,
    after: &BTreeMap<K, V>,
    record: fn(K, Option<V>) -> Record,
    records: &mut Vec<Record>,
) {
    for key in before.keys().filter(|key| !after.contains_key(key)) {
        records.push(record(key.clone(), None));
    }
    for (key, value) in after {
        if before.get(key) != Some(value) {
            records.push(record(key.clone(), Some(value.clone())));
        }
    }
}
