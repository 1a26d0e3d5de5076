//! Finding entities by name or by class, without looking at the others.

use super::wire::{Wire, Word};
use crate::entities::slot;
use dotbsp_plugin::component::EntityId;
use std::collections::BTreeSet;
use std::ops::Bound;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Texts are in lower case. The hash map is only ever looked up, never walked.
#[derive(Clone, Default)]
pub(super) struct Index(Arc<Tables>);

#[derive(Clone, Default)]
struct Tables {
    exact: foldhash::HashMap<String, BTreeSet<EntityId>>,
    /// The same texts in order, for wildcards.
    sorted: BTreeSet<String>,
    /// The texts that just one entity has, which is most of them.
    sole: foldhash::HashMap<Word, EntityId>,
    /// The same by slot. A wire remembers its target's slot, which saves a hash look-up.
    by_slot: Vec<Option<(Word, EntityId)>>,
}

impl Index {
    pub fn add(&mut self, text: &str, id: EntityId) {
        if !text.is_empty() {
            let text = text.to_ascii_lowercase();
            let tables = Arc::make_mut(&mut self.0);
            tables.exact.entry(text.clone()).or_default().insert(id);
            tables.note_sole(&text);
            tables.sorted.insert(text);
        }
    }

    pub fn remove(&mut self, text: &str, id: EntityId) {
        let (text, tables) = (text.to_ascii_lowercase(), Arc::make_mut(&mut self.0));
        if tables
            .exact
            .get_mut(&text)
            .is_some_and(|ids| ids.remove(&id) && ids.is_empty())
        {
            tables.exact.remove(&text);
            tables.sorted.remove(&text);
        }
        tables.note_sole(&text);
    }

    /// Changes an entity's text, and its place in the index with it.
    pub fn rename(&mut self, text: &mut String, new: &str, id: EntityId) {
        self.remove(text, id);
        self.add(new, id);
        new.clone_into(text);
    }

    /// The receiver of a wire whose target is the name of just one entity.
    pub fn sole(&self, wire: &Wire) -> Option<EntityId> {
        match self.0.by_slot.get(wire.last_slot.load(Relaxed) as usize) {
            Some(&Some((word, id))) if word == wire.target_word => Some(id),
            _ => self
                .0
                .sole
                .get(&wire.target_word)
                .copied()
                .inspect(|&id| wire.last_slot.store(slot(id) as u32, Relaxed)),
        }
    }

    /// Every match, oldest first.
    pub fn find(&self, pattern: &str) -> Vec<EntityId> {
        let mut found = Vec::new();
        self.find_after(&pattern.to_ascii_lowercase(), EntityId(0), &mut found);
        found
    }

    /// Fills `found` with the matches of a lower-case pattern that are younger than `after`, oldest first.
    pub fn find_after(&self, pattern: &str, after: EntityId, found: &mut Vec<EntityId>) {
        found.clear();
        let mut add = |text: &str| {
            found.extend(
                self.0
                    .exact
                    .get(text)
                    .into_iter()
                    .flat_map(|ids| ids.range((Bound::Excluded(after), Bound::Unbounded))),
            )
        };
        let Some(star) = pattern.bytes().position(|byte| byte == b'*') else {
            return add(pattern);
        };
        let start = &pattern[..star];
        let onward = self
            .0
            .sorted
            .range::<str, _>((Bound::Included(start), Bound::Unbounded));
        for text in onward.take_while(|text| text.starts_with(start)) {
            add(text);
        }
        found.sort_unstable();
    }
}

impl Tables {
    /// Brings `sole` and `by_slot` up to date for one text.
    fn note_sole(&mut self, text: &str) {
        let word = Word::of(text);
        if let Some(former) = self.sole.remove(&word) {
            self.by_slot[slot(former)] = None;
        }
        // As a target, a text with `*` or `!` is a wildcard or a special name, so it gets no entry.
        if let Some(&id) = self
            .exact
            .get(text)
            .filter(|ids| ids.len() == 1 && !text.contains(['*', '!']))
            .and_then(BTreeSet::first)
        {
            self.by_slot
                .resize(self.by_slot.len().max(slot(id) + 1), None);
            self.by_slot[slot(id)] = Some((word, id));
            self.sole.insert(word, id);
        }
    }
}
