//! What each entity sets off, found by following its links through the map's logic.

use crate::map::{Entity, Link, LinkIndex, Map};
use std::collections::{BTreeMap, BTreeSet};

/// An input that reaches an entity.
#[derive(Clone, Copy)]
pub(super) struct Effect<'a> {
    /// `None` for the player who set it off.
    pub receiver: Option<usize>,
    pub link: &'a Link,
}

pub(super) struct Wiring<'a> {
    by_name: BTreeMap<String, Vec<usize>>,
    /// For each entity that a player or the clock can set off, all that comes of it.
    effects: Vec<Vec<Effect<'a>>>,
}

impl Effect<'_> {
    pub fn is(&self, inputs: &[&str]) -> bool {
        let mut inputs = inputs.iter();
        inputs.any(|input| self.link.input.eq_ignore_ascii_case(input))
    }
}

impl<'a> Wiring<'a> {
    pub fn new(map: &'a Map) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (number, entity) in map.entities.iter().enumerate() {
            if !entity.name.is_empty() {
                let name = entity.name.to_ascii_lowercase();
                by_name.entry(name).or_default().push(number);
            }
        }
        let mut wiring = Self {
            by_name,
            effects: Vec::new(),
        };
        let index = map.link_index();
        let receivers = Vec::from_iter(map.entities.iter().enumerate().map(|(number, entity)| {
            Vec::from_iter(
                entity
                    .links
                    .iter()
                    .map(|link| wiring.receivers(&index, number, link)),
            )
        }));
        for (number, entity) in map.entities.iter().enumerate() {
            let is_a_source = entity.bulk.is_some() || runs_by_itself(entity);
            wiring.effects.push(if is_a_source {
                follow(map, &receivers, number)
            } else {
                Vec::new()
            });
        }
        wiring
    }

    pub fn effects(&self, number: usize) -> &[Effect<'a>] {
        &self.effects[number]
    }

    /// The first entity with a name.
    pub fn named(&self, name: &str) -> Option<usize> {
        Some(self.by_name.get(&name.to_ascii_lowercase())?[0])
    }

    fn receivers(&self, index: &LinkIndex, sender: usize, link: &Link) -> Vec<usize> {
        match self.by_name.get(&link.target.to_ascii_lowercase()) {
            Some(named) => named.clone(),
            None => index.receivers(sender, link),
        }
    }
}

pub(super) fn runs_by_itself(entity: &Entity) -> bool {
    entity.class == "logic_auto" || (entity.class == "logic_timer" && !starts_disabled(entity))
}

pub(super) fn starts_disabled(entity: &Entity) -> bool {
    entity.float("StartDisabled") != 0.0
}

pub(super) fn has_flag(entity: &Entity, bits: i32) -> bool {
    entity.float("spawnflags") as i32 & bits != 0
}

fn follow<'a>(map: &'a Map, receivers: &[Vec<Vec<usize>>], source: usize) -> Vec<Effect<'a>> {
    let mut effects = Vec::new();
    let own = 0..map.entities[source].links.len();
    let mut pending = Vec::from_iter(own.map(|index| (source, index)));
    let mut seen = BTreeSet::from_iter(pending.iter().copied());
    while let Some((sender, index)) = pending.pop() {
        let link = &map.entities[sender].links[index];
        if link.target.eq_ignore_ascii_case("!activator") {
            let receiver = None;
            effects.push(Effect { receiver, link });
        }
        for &number in &receivers[sender][index] {
            let receiver = Some(number);
            effects.push(Effect { receiver, link });
            let entity = &map.entities[number];
            for (index, next) in entity.links.iter().enumerate() {
                if entity.passes_on(link, next) && seen.insert((number, index)) {
                    pending.push((number, index));
                }
            }
        }
    }
    effects
}
