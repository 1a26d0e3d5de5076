//! Who can change what, read backwards along the links.

use super::fact;
use dotbsp_plugin::component::{EntityId, Value, World as Services};
use dotbsp_sim::Entity;
use dotbsp_world::World;
use std::collections::{BTreeMap, BTreeSet};

const DOOR_OPENS_BY_TOUCH: i32 = 1024;
const BUTTON_PRESSES_BY_DAMAGE: i32 = 512;
const BUTTON_PRESSES_BY_TOUCH: i32 = 256;
/// The longest chain of links that is followed back.
const DEPTH: usize = 6;

/// For each entity, who sends it which input.
pub(crate) struct Wiring(BTreeMap<EntityId, Vec<(EntityId, String)>>);

/// Something that a player can do to an entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Switch {
    Use(EntityId),
    Touch(EntityId),
    Break(EntityId),
}

impl Wiring {
    pub fn new(world: &World) -> Self {
        let mut senders = BTreeMap::<_, Vec<_>>::new();
        for sender in world.entities() {
            for (_, target, input, _) in sender.links() {
                for receiver in <dyn Services>::receivers(world, sender.id, target) {
                    let inputs = senders.entry(receiver).or_default();
                    inputs.push((sender.id, input.to_ascii_lowercase()));
                }
            }
        }
        Self(senders)
    }

    /// Whether anything could move it, switch it or break it. A door counts even if nothing does, so that it can be named.
    pub fn may_change(&self, world: &World, id: EntityId) -> bool {
        lineage(world, id).any(|entity| {
            self.senders(entity.id).next().is_some()
                || fact(entity, "locked").and(fact(entity, "stage")).is_some()
                || entity.component() == Some("platform")
                || is_fragile(entity)
        })
    }

    /// Whether a volume that is on could stop being where it is.
    pub fn may_stop(&self, world: &World, id: EntityId) -> bool {
        let stops = |(_, input): &(EntityId, String)| {
            ["disable", "toggle", "kill"]
                .iter()
                .any(|word| input.starts_with(word))
        };
        self.0.get(&id).is_some_and(|links| links.iter().any(stops))
            || world
                .parent(id)
                .is_some_and(|parent| self.may_change(world, parent))
    }

    /// Walking into it, or on to it, is enough.
    pub fn yields_to_touch(&self, world: &World, id: EntityId) -> bool {
        world
            .entity(id)
            .is_some_and(|entity| match entity.component() {
                Some("door" | "rotating_door") => {
                    has_flag(entity, DOOR_OPENS_BY_TOUCH)
                        && fact(entity, "locked") != Some(Value::Bool(true))
                }
                Some("platform") => !has_flag(entity, 1),
                _ => false,
            })
    }

    /// What a player could do that reaches it, nearest along the links first.
    pub fn switches(&self, world: &World, gate: EntityId) -> Vec<Switch> {
        let mut level: Vec<EntityId> = lineage(world, gate).map(|entity| entity.id).collect();
        let (mut seen, mut found) = (BTreeSet::from_iter(level.iter().copied()), Vec::new());
        for depth in 0..DEPTH {
            let own = level.iter().filter_map(|&id| switch(world.entity(id)?));
            found.extend(own.filter(|switch| depth > 0 || !matches!(switch, Switch::Touch(_))));
            level = level
                .iter()
                .flat_map(|&id| self.senders(id))
                .filter(|&sender| seen.insert(sender))
                .collect();
        }
        // Breaking comes last, and so does trying a door that is locked.
        let is_locked = |id| {
            world
                .entity(id)
                .is_some_and(|entity| fact(entity, "locked") == Some(Value::Bool(true)))
        };
        found.sort_by_key(|switch| match *switch {
            Switch::Use(id) => u8::from(is_locked(id)),
            Switch::Touch(_) => 0,
            Switch::Break(_) => 2,
        });
        found
    }

    /// A change of colour opens no way.
    fn senders(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        self.0
            .get(&id)
            .into_iter()
            .flatten()
            .filter(|(_, input)| !matches!(input.as_str(), "color" | "alpha" | "skin" | "lock"))
            .map(|(sender, _)| *sender)
    }
}

fn switch(entity: &Entity) -> Option<Switch> {
    match entity.component()? {
        _ if entity.is_usable => Some(Switch::Use(entity.id)),
        _ if is_fragile(entity) => Some(Switch::Break(entity.id)),
        "button"
            if has_flag(entity, BUTTON_PRESSES_BY_DAMAGE)
                || super::number(entity, "health") != 0.0 =>
        {
            Some(Switch::Break(entity.id))
        }
        "button" if has_flag(entity, BUTTON_PRESSES_BY_TOUCH) => Some(Switch::Touch(entity.id)),
        "touch_volume" | "teleport_volume" | "pickup" => Some(Switch::Touch(entity.id)),
        _ => None,
    }
}

/// It, and what it moves with.
fn lineage(world: &World, id: EntityId) -> impl Iterator<Item = &Entity> {
    std::iter::successors(world.entity(id), |entity| world.entity(entity.parent?))
}

fn is_fragile(entity: &Entity) -> bool {
    fact(entity, "fragile") == Some(Value::Bool(true))
}

fn has_flag(entity: &Entity, bit: i32) -> bool {
    super::number(entity, "spawnflags") as i32 & bit != 0
}
