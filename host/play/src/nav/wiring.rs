//! Who can change what, read backwards along the links.

use crate::nature::{Nature, has_flag, is_true, number};
use dotbsp_plugin::component::{EntityId, World as Services};
use dotbsp_sim::Entity;
use dotbsp_world::World;
use std::collections::{BTreeMap, BTreeSet};

const DOOR_OPENS_BY_TOUCH: i32 = 1024;
const PLATFORM_NEEDS_AN_INPUT: i32 = 1;
const BUTTON_PRESSES_BY_DAMAGE: i32 = 512;
const BUTTON_PRESSES_BY_TOUCH: i32 = 256;
/// The longest chain of links that is followed back.
const DEPTH: usize = 6;
/// Inputs that open no way.
const IDLE_INPUTS: [&str; 4] = ["color", "alpha", "skin", "lock"];
/// The beginnings of the inputs that can switch a volume off.
const STOPPING_INPUTS: [&str; 4] = ["disable", "toggle", "kill", "turnoff"];

/// For each entity, who sends it which input, in lower case.
pub(crate) struct Wiring(BTreeMap<EntityId, Vec<(EntityId, String)>>);

/// Something that a player can do to an entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Switch {
    Use(EntityId),
    Touch(EntityId),
    Break(EntityId),
}

impl Switch {
    /// What a player can do to this entity, if anything.
    pub fn of(entity: &Entity) -> Option<Self> {
        let is_shot_at =
            has_flag(entity, BUTTON_PRESSES_BY_DAMAGE) || number(entity, "health") != 0.0;
        match Nature::of(entity) {
            _ if entity.is_usable => Some(Self::Use(entity.id)),
            _ if is_true(entity, "fragile") => Some(Self::Break(entity.id)),
            Nature::Button if is_shot_at => Some(Self::Break(entity.id)),
            Nature::Button if has_flag(entity, BUTTON_PRESSES_BY_TOUCH) => {
                Some(Self::Touch(entity.id))
            }
            Nature::Door if has_flag(entity, DOOR_OPENS_BY_TOUCH) => Some(Self::Touch(entity.id)),
            Nature::Sensor | Nature::Teleport | Nature::Push | Nature::Gravity => {
                Some(Self::Touch(entity.id))
            }
            _ => None,
        }
    }

    pub fn entity(self) -> EntityId {
        let (Self::Use(id) | Self::Touch(id) | Self::Break(id)) = self;
        id
    }
}

impl Wiring {
    pub fn new(world: &World) -> Self {
        let mut senders = BTreeMap::<_, Vec<_>>::new();
        for sender in world.entities() {
            for (_, target, input, _) in sender.links() {
                let input = input.to_ascii_lowercase();
                if IDLE_INPUTS.contains(&input.as_str()) {
                    continue;
                }
                for receiver in <dyn Services>::receivers(world, sender.id, target) {
                    let inputs = senders.entry(receiver).or_default();
                    inputs.push((sender.id, input.clone()));
                }
            }
        }
        Self(senders)
    }

    /// Whether anything could move it, switch it or break it. A door counts even if nothing does, so that it can be named.
    pub fn may_change(&self, world: &World, id: EntityId) -> bool {
        lineage(world, id).any(|entity| {
            self.0.contains_key(&entity.id)
                || matches!(Nature::of(entity), Nature::Door | Nature::Platform)
                || is_true(entity, "fragile")
        })
    }

    /// Whether a volume that is on could stop being where it is.
    pub fn may_stop(&self, world: &World, id: EntityId) -> bool {
        let is_stopped = self.inputs(id).iter().any(|(_, input)| {
            let mut words = STOPPING_INPUTS.iter();
            words.any(|word| input.starts_with(word))
        });
        let parent = world.parent(id);
        is_stopped || parent.is_some_and(|parent| self.may_change(world, parent))
    }

    /// What a player could do that reaches it, nearest along the links first.
    pub fn switches(&self, world: &World, gate: EntityId) -> Vec<Switch> {
        let mut level: Vec<EntityId> = lineage(world, gate).map(|entity| entity.id).collect();
        let mut seen = BTreeSet::from_iter(level.iter().copied());
        let mut found = Vec::new();
        for _ in 0..DEPTH {
            let mut senders = Vec::new();
            for &id in &level {
                found.extend(world.entity(id).and_then(Switch::of));
                let inputs = self.inputs(id).iter();
                senders.extend(inputs.map(|input| input.0).filter(|&id| seen.insert(id)));
            }
            level = senders;
        }
        found.retain(|&switch| switch != Switch::Touch(gate));
        // Breaking comes last, and trying a door that is locked just before it.
        found.sort_by_key(|switch| match *switch {
            Switch::Use(id) if world.entity(id).is_some_and(|it| is_true(it, "locked")) => 1,
            Switch::Use(_) | Switch::Touch(_) => 0,
            Switch::Break(_) => 2,
        });
        found
    }

    /// Whether working it could change the map or the body.
    pub fn does_something(&self, world: &World, entity: &Entity) -> bool {
        let is_wired = entity.links().any(|(_, target, input, _)| {
            let is_idle = IDLE_INPUTS
                .iter()
                .any(|idle| idle.eq_ignore_ascii_case(input));
            !is_idle && (target.starts_with('!') || !world.find(target).is_empty())
        });
        is_wired || matches!(Nature::of(entity), Nature::Door | Nature::Gravity)
    }

    fn inputs(&self, id: EntityId) -> &[(EntityId, String)] {
        self.0.get(&id).map_or(&[], Vec::as_slice)
    }
}

/// Whether walking into it, or on to it, is enough to move it.
pub(crate) fn yields_to_touch(entity: &Entity) -> bool {
    match Nature::of(entity) {
        Nature::Door => has_flag(entity, DOOR_OPENS_BY_TOUCH) && !is_true(entity, "locked"),
        Nature::Platform => !has_flag(entity, PLATFORM_NEEDS_AN_INPUT),
        _ => false,
    }
}

/// An entity, and all that it moves with.
fn lineage(world: &World, id: EntityId) -> impl Iterator<Item = &Entity> {
    std::iter::successors(world.entity(id), |entity| world.entity(entity.parent?))
}
