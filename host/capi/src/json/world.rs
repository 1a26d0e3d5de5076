//! What a world says of its game and its entities.

use super::{Fields, text};
use dotbsp_world::{Entity, EntityId, Movement, Services, Space, Unhandled, World};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::CString;

#[derive(Serialize)]
struct GameRecord<'a> {
    players: &'a [EntityId],
    facts: Fields,
    movement: &'a Movement,
    unhandled: Vec<Unhandled<'a>>,
}

#[derive(Serialize)]
struct EntityRecord<'a> {
    class: &'a str,
    name: &'a str,
    role: Option<&'a str>,
    player_name: Option<String>,
    keys: BTreeMap<&'a str, &'a str>,
    facts: Fields,
}

pub(crate) fn game(world: &World) -> CString {
    let facts = world.facts(None);
    text(&GameRecord {
        players: world.players(),
        facts: Fields::new(facts.map(|(name, fact)| (name, fact.value.clone()))),
        movement: world.profile(),
        unhandled: world.unhandled().collect(),
    })
}

pub(crate) fn entity(world: &World, entity: &Entity) -> CString {
    let id = entity.id;
    let names = world.keys(id).iter().map(|(name, _)| name.as_str());
    let published = world.facts(Some(id));
    let published = published.map(|(name, fact)| (name.into(), fact.value.clone()));
    text(&EntityRecord {
        class: &entity.class,
        name: &entity.name,
        role: world.role(id),
        player_name: world.body(id).is_some().then(|| world.player_name(id)),
        keys: names.map(|name| (name, world.key(id, name))).collect(),
        facts: Fields::new(entity.facts().into_iter().chain(published)),
    })
}
