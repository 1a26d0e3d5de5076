//! Who the players are: their names and their lasting ids.

use crate::Sim;
use dotbsp_plugin::component::EntityId;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In characters.
const LONGEST_NAME: usize = 24;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct People {
    /// How many players there have ever been.
    joined: usize,
    /// A player of an older save has no entry.
    each: BTreeMap<EntityId, Person>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Person {
    /// 1 for the first to have joined.
    number: usize,
    /// These two are `None` unless the program has given them.
    id: Option<String>,
    name: Option<String>,
}

/// Sets what a player is called, and from then on their name tag is sent. The name is cut to one short
/// line. An empty one is `Player 1` and so on, and one that another player has gains a number.
pub fn set_player_name(sim: &mut Sim, player: EntityId, wanted: &str) {
    let words = wanted.split(|c: char| c.is_whitespace() || c.is_control());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let mut name: String = line.chars().take(LONGEST_NAME).collect();
    if name.is_empty() {
        name = format!("Player {}", number(sim, player));
    }
    let name = unlike_others(sim, player, name.trim_end(), player_name);
    if let Some(person) = person_mut(sim, player) {
        person.name = Some(name);
        sim.display.note_change();
    }
}

/// The name that the program has given a player, if it has.
pub(crate) fn given_name(sim: &Sim, player: EntityId) -> Option<&str> {
    sim.bodies.people.each.get(&player)?.name.as_deref()
}

pub(crate) fn player_name(sim: &Sim, player: EntityId) -> String {
    match given_name(sim, player) {
        Some(name) => name.to_owned(),
        None if super::body(sim, player).is_some() => format!("Player {}", number(sim, player)),
        None => String::new(),
    }
}

pub(crate) fn player_id(sim: &Sim, player: EntityId) -> String {
    let person = sim.bodies.people.each.get(&player);
    match person.and_then(|person| person.id.clone()) {
        Some(id) => id,
        None if super::body(sim, player).is_some() => format!("player-{}", number(sim, player)),
        None => String::new(),
    }
}

/// For a player who has just been added. `known_as` are their lasting id and their name.
pub(super) fn admit(sim: &mut Sim, player: EntityId, known_as: Option<[&str; 2]>) {
    let people = &mut sim.bodies.people;
    people.joined = (people.joined + 1).max(sim.bodies.players.len());
    let person = Person {
        number: people.joined,
        id: None,
        name: None,
    };
    people.each.insert(player, person);
    let Some([id, name]) = known_as else {
        return;
    };
    set_player_name(sim, player, name);
    if !id.is_empty() {
        let id = unlike_others(sim, player, id, player_id);
        if let Some(person) = person_mut(sim, player) {
            person.id = Some(id);
        }
    }
}

/// For an entity that is about to be freed.
pub(crate) fn forget(sim: &mut Sim, id: EntityId) {
    if sim.bodies.people.each.remove(&id).is_some() {
        sim.display.note_change();
    }
}

fn number(sim: &Sim, player: EntityId) -> usize {
    let place = || sim.bodies.players.iter().position(|&it| it == player);
    match sim.bodies.people.each.get(&player) {
        Some(person) => person.number,
        None => place().map_or(0, |place| place + 1),
    }
}

fn person_mut(sim: &mut Sim, player: EntityId) -> Option<&mut Person> {
    if !sim.bodies.is_player(player) {
        return None;
    }
    let person = Person {
        number: number(sim, player),
        id: None,
        name: None,
    };
    Some(sim.bodies.people.each.entry(player).or_insert(person))
}

/// `wanted`, with a number after it if another player has it already.
fn unlike_others(
    sim: &Sim,
    player: EntityId,
    wanted: &str,
    text_of: fn(&Sim, EntityId) -> String,
) -> String {
    let others = sim.bodies.players.iter().filter(|&&other| other != player);
    let taken = Vec::from_iter(others.map(|&other| text_of(sim, other).to_lowercase()));
    let mut text = wanted.to_owned();
    let mut number = 1;
    while taken.contains(&text.to_lowercase()) {
        number += 1;
        text = format!("{wanted} ({number})");
    }
    text
}
