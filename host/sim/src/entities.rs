//! The table of entities, which all the rooms share.

use crate::Entity;
use crate::logic::EntityLogic;
use dotbsp_plugin::component::{EntityId, Pose};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

const SLOT_BITS: u32 = 24;
const LABELS_SHOWN: usize = 12;

/// An id holds a serial number above the number of its slot, so ids sort by
/// creation, and one that has been freed never finds its slot's next entity.
/// A fork of the world shares each entity until one of the two changes it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Entities {
    slots: Vec<Option<(EntityId, Arc<Entity>)>>,
    vacant: Vec<u32>,
    created: u64,
    /// Killed in this tick, and freed as it ends.
    dying: Vec<EntityId>,
    /// For each place in the map, how many entities built from it exist.
    #[serde(skip)]
    copies: Arc<Vec<u32>>,
    /// Those that may have changed, come or gone. It is kept only for replication.
    #[serde(skip)]
    changed: Option<BTreeSet<EntityId>>,
}

impl Entities {
    pub fn create(&mut self, source: Option<u32>, logic: EntityLogic, pose: Pose) -> EntityId {
        let slot = match self.vacant.pop() {
            Some(slot) if (slot as usize) < self.slots.len() => slot as usize,
            _ => {
                self.slots.push(None);
                self.slots.len() - 1
            }
        };
        self.created += 1;
        let id = EntityId(self.created << SLOT_BITS | slot as u64);
        self.slots[slot] = Some((id, Arc::new(Entity::new(id, source, logic, pose))));
        if let Some(source) = source {
            *self.copies_mut(source) += 1;
        }
        mark(&mut self.changed, id);
        id
    }

    pub fn get(&self, id: EntityId) -> Option<&Entity> {
        match self.slots.get(slot(id))? {
            Some((held, entity)) if *held == id => Some(entity),
            _ => None,
        }
    }

    /// The entity, unless it has been killed.
    pub fn living(&self, id: EntityId) -> Option<&Entity> {
        self.get(id).filter(|entity| !entity.is_dying)
    }

    pub fn in_slot(&self, slot: u32) -> Option<&Entity> {
        Some(&self.slots.get(slot as usize)?.as_ref()?.1)
    }

    pub fn get_mut(&mut self, id: EntityId) -> Option<&mut Entity> {
        match self.slots.get_mut(slot(id))? {
            Some((held, entity)) if *held == id => {
                mark(&mut self.changed, id);
                Some(Arc::make_mut(entity))
            }
            _ => None,
        }
    }

    /// Does nothing if the entity has gone.
    pub fn edit(&mut self, id: EntityId, change: impl FnOnce(&mut Entity)) {
        if let Some(entity) = self.get_mut(id) {
            change(entity);
        }
    }

    /// Has replication look at an entity again, although none of its fields has changed.
    pub fn mark_changed(&mut self, id: EntityId) {
        mark(&mut self.changed, id);
    }

    pub fn mark_dying(&mut self, id: EntityId) {
        self.edit(id, |entity| entity.is_dying = true);
        self.dying.push(id);
    }

    pub fn pop_dying(&mut self) -> Option<EntityId> {
        self.dying.pop()
    }

    pub fn remove(&mut self, id: EntityId) {
        let held = self.slots.get_mut(slot(id));
        let Some((_, entity)) = held.and_then(|held| held.take_if(|(own, _)| *own == id)) else {
            return;
        };
        if let Some(source) = entity.source {
            *self.copies_mut(source) -= 1;
        }
        self.vacant.push(slot(id) as u32);
        mark(&mut self.changed, id);
    }

    /// Whether any entity exists that was built from this place in the map.
    pub fn has_copy_of(&self, source: u32) -> bool {
        self.copies
            .get(source as usize)
            .is_some_and(|&count| count > 0)
    }

    /// Works out again what a snapshot leaves out. False if an entity is from no place in the map.
    pub fn recount(&mut self, places: usize) -> bool {
        let mut copies = vec![0; places];
        for source in self
            .slots
            .iter()
            .flatten()
            .filter_map(|(_, entity)| entity.source)
        {
            let Some(count) = copies.get_mut(source as usize) else {
                return false;
            };
            *count += 1;
        }
        self.copies = Arc::new(copies);
        true
    }

    pub fn fork(&self) -> Self {
        Self {
            changed: None,
            ..self.clone()
        }
    }

    /// At first every entity counts as changed.
    pub fn track_changes(&mut self) {
        if self.changed.is_none() {
            self.changed = Some(self.ids().into_iter().collect());
        }
    }

    /// `None` if they are not tracked.
    pub fn take_changes(&mut self) -> Option<BTreeSet<EntityId>> {
        self.changed.as_mut().map(std::mem::take)
    }

    pub fn len(&self) -> usize {
        self.slots.len().saturating_sub(self.vacant.len())
    }

    /// How many there have ever been.
    pub fn created(&self) -> u64 {
        self.created
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<_> = self.slots.iter().flatten().map(|(id, _)| *id).collect();
        ids.sort_unstable();
        ids
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<&Entity> {
        let ids = self.ids().into_iter();
        ids.filter_map(|id| self.get(id)).collect()
    }

    /// What a message calls an entity.
    pub fn label(&self, id: EntityId) -> &str {
        self.get(id).map_or("a removed entity", Entity::label)
    }

    /// What a message calls several: the first few labels, each once.
    pub fn labels(&self, ids: impl IntoIterator<Item = EntityId>) -> String {
        let labels: BTreeSet<&str> = ids.into_iter().map(|id| self.label(id)).collect();
        let mut shown = Vec::from_iter(labels.iter().copied().take(LABELS_SHOWN));
        if labels.len() > LABELS_SHOWN {
            shown.push("...");
        }
        shown.join(", ")
    }

    fn copies_mut(&mut self, source: u32) -> &mut u32 {
        let copies = Arc::make_mut(&mut self.copies);
        if copies.len() <= source as usize {
            copies.resize(source as usize + 1, 0);
        }
        &mut copies[source as usize]
    }
}

pub(crate) fn slot(id: EntityId) -> usize {
    (id.0 & ((1 << SLOT_BITS) - 1)) as usize
}

fn mark(changed: &mut Option<BTreeSet<EntityId>>, id: EntityId) {
    if let Some(changed) = changed {
        changed.insert(id);
    }
}
