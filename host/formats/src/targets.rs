//! Whom a link's target stands for, as far as the entity text alone can tell.

use crate::entities::Entity;
use dotbsp_keys::{Label, Target, by_name_or_class};
use std::collections::BTreeMap;

pub const PLAYER: &str = "player";

pub struct Targets {
    names: Directory,
    classes: Directory,
}

#[derive(Default, Clone)]
pub struct Receivers {
    /// One entity of each class that the link reaches.
    pub entities: Vec<usize>,
    /// It goes to a player, or to an activator, which nearly always is one.
    pub player: bool,
}

/// From lower-case text to the first entity of each class that has it.
#[derive(Default)]
struct Directory(BTreeMap<String, BTreeMap<String, usize>>);

impl Targets {
    pub fn new(entities: &[Entity]) -> Self {
        let mut targets = Self {
            names: Directory::default(),
            classes: Directory::default(),
        };
        for (index, entity) in entities.iter().enumerate() {
            targets.classes.add(entity.class(), entity.class(), index);
            if let Some(name) = entity.filled("targetname") {
                targets.names.add(name, entity.class(), index);
            }
        }
        targets
    }

    /// `None` if nothing can receive it.
    pub fn resolve(&self, target: &str, sender: usize) -> Option<Receivers> {
        let target = target.to_ascii_lowercase();
        let entities = |entities| Receivers {
            entities,
            player: false,
        };
        let player = || Receivers {
            entities: Vec::new(),
            player: true,
        };
        match Target::of(&target) {
            Target::Itself | Target::Caller => Some(entities(vec![sender])),
            Target::Activator | Target::Player | Target::VisiblePlayer | Target::Picker => {
                Some(player())
            }
            Target::Pattern => {
                let found = by_name_or_class(|label| match label {
                    Label::Name => self.names.find(&target),
                    Label::Class => self.classes.find(&target),
                });
                found.map(entities).or((target == PLAYER).then(player))
            }
        }
    }
}

impl Directory {
    fn add(&mut self, text: &str, class: &str, index: usize) {
        let of_text = self.0.entry(text.to_ascii_lowercase()).or_default();
        of_text.entry(class.to_ascii_lowercase()).or_insert(index);
    }

    /// `*` means "the rest is anything", and what follows it is ignored.
    fn find(&self, pattern: &str) -> Option<Vec<usize>> {
        let (start, is_prefix) = pattern
            .split_once('*')
            .map_or((pattern, false), |(start, _)| (start, true));
        let matches = |text: &str| {
            if is_prefix {
                text.starts_with(start)
            } else {
                text == start
            }
        };
        let matching = self
            .0
            .range(start.to_owned()..)
            .take_while(|(text, _)| matches(text));
        let found: Vec<_> = matching
            .flat_map(|(_, of_class)| of_class.values().copied())
            .collect();
        (!found.is_empty() && !pattern.is_empty()).then_some(found)
    }
}
