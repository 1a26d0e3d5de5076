//! What a replica says of its game, its entities and its last packet.

use super::{Fields, text};
use dotbsp_world::component::{Appearance, HudItem};
use dotbsp_world::replicate::{EntityState, OwnState, Playing, Record, Replica};
use dotbsp_world::{EntityId, Event, Tick, Vec3};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::CString;

/// What `dotbsp_replica_describe` takes for the game.
const GAME: EntityId = EntityId(0);

#[derive(Serialize)]
struct GameRecord<'a> {
    facts: Fields,
    hud: BTreeMap<&'a str, &'a HudItem>,
    own: &'a OwnState,
}

#[derive(Serialize)]
struct EntityRecord<'a> {
    model: Option<&'a str>,
    appearance: Option<&'a Appearance>,
    weapon: Option<&'a str>,
    player_name: Option<&'a str>,
    effects: Vec<EffectRecord<'a>>,
    facts: Fields,
}

#[derive(Default, Serialize)]
struct ChangesRecord<'a> {
    is_snapshot: bool,
    removed: BTreeSet<EntityId>,
    added: BTreeSet<EntityId>,
    changed: BTreeSet<EntityId>,
    effects: Vec<EffectRecord<'a>>,
    events: Vec<EventRecord<'a>>,
}

#[derive(Serialize)]
struct EffectRecord<'a> {
    kind: &'a str,
    is_on: bool,
    entity: EntityId,
    origin: Vec3,
    has_own_place: bool,
    since: Tick,
    data: Fields,
}

#[derive(Serialize)]
struct EventRecord<'a> {
    kind: &'a str,
    player: Option<EntityId>,
    data: Fields,
}

pub(crate) fn game(replica: &Replica) -> CString {
    text(&GameRecord {
        facts: facts(replica, None),
        hud: replica.hud().collect(),
        own: replica.own(),
    })
}

pub(crate) fn entity(replica: &Replica, id: EntityId, state: &EntityState) -> CString {
    let effects = state.effects.iter();
    text(&EntityRecord {
        model: state.model.as_deref(),
        appearance: state.appearance.as_ref(),
        weapon: state.weapon.as_deref(),
        player_name: replica.name(id),
        effects: effects.map(|it| EffectRecord::of(it)).collect(),
        facts: facts(replica, Some(id)),
    })
}

/// `replica` has already taken the records in.
pub(crate) fn changes(replica: &Replica, records: &[Record]) -> CString {
    let mut changes = ChangesRecord::default();
    for record in records {
        changes.changed.extend(changed_by(record));
        match record {
            Record::Begin(..) => changes.is_snapshot = true,
            Record::Killed(id) => _ = changes.removed.insert(*id),
            Record::Spawned(id, _) => _ = changes.added.insert(*id),
            Record::Effect(_, playing) => changes.effects.push(EffectRecord::of(playing)),
            Record::PassingEffect(_, playing) => changes.effects.push(EffectRecord {
                has_own_place: true,
                ..EffectRecord::of(playing)
            }),
            Record::Event(event) => changes.events.push(EventRecord::of(event)),
            _ => {}
        }
    }
    let is_known = |id: &EntityId| *id == GAME || replica.things().contains_key(id);
    changes.added.retain(is_known);
    changes.changed.retain(is_known);
    text(&changes)
}

/// The entity, or the game, whose description a record changes.
fn changed_by(record: &Record) -> Option<EntityId> {
    match *record {
        Record::Spawned(id, _)
        | Record::Fact(Some(id), ..)
        | Record::Effect(id, _)
        | Record::Modelled(id, _)
        | Record::Dressed(id, _)
        | Record::Holding(id, _)
        | Record::Named(id, _) => Some(id),
        Record::Begin(..) | Record::Fact(None, ..) | Record::Hud(..) | Record::Own(_) => Some(GAME),
        _ => None,
    }
}

fn facts(replica: &Replica, subject: Option<EntityId>) -> Fields {
    let facts = replica.facts(subject);
    Fields::new(facts.map(|(name, value)| (name, value.clone())))
}

impl<'a> EffectRecord<'a> {
    fn of(playing: &'a Playing) -> Self {
        Self {
            kind: &playing.effect.kind,
            is_on: playing.effect.on,
            entity: playing.effect.entity,
            origin: playing.origin,
            has_own_place: false,
            since: playing.since,
            data: Fields::of_call(&playing.effect.data),
        }
    }
}

impl<'a> EventRecord<'a> {
    fn of(event: &'a Event) -> Self {
        Self {
            kind: &event.kind,
            player: event.player,
            data: Fields::of_call(&event.data),
        }
    }
}
