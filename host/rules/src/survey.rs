//! Counts the classes of many maps' entities, and what they use that the catalogue lacks.

use crate::catalogue::Catalogue;
use dotbsp_formats::entities::Entity;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Survey {
    pub maps: usize,
    classes: BTreeMap<String, ClassUse>,
}

#[derive(Default, serde::Serialize)]
pub struct ClassUse {
    pub maps: usize,
    pub entities: usize,
    pub in_catalogue: bool,
    /// What the maps use and the catalogue does not give this class, in lower case.
    pub unknown_keys: BTreeSet<String>,
    pub unknown_inputs: BTreeSet<String>,
    pub unknown_outputs: BTreeSet<String>,
}

/// The editor and the compiler write these on any entity, whatever its definition says.
const WRITTEN_KEYS: &[&str] = &["classname", "hammerid", "model", "origin"];

impl Survey {
    pub fn add_map(&mut self, entities: &[Entity], catalogue: &Catalogue) {
        self.maps += 1;
        let class_of = |entity: &Entity| entity.class().to_ascii_lowercase();
        for class in entities.iter().map(class_of).collect::<BTreeSet<_>>() {
            let used = self.classes.entry(class.clone()).or_default();
            used.maps += 1;
            used.in_catalogue = catalogue.classes.contains_key(&class);
        }
        let directory = dotbsp_formats::targets::Targets::new(entities);
        for (index, entity) in entities.iter().enumerate() {
            let known = catalogue.classes.get(&class_of(entity));
            let used = self.classes.entry(class_of(entity)).or_default();
            used.entities += 1;
            for pair in &entity.pairs {
                let name = pair.name().to_ascii_lowercase();
                if pair.link().is_some() {
                    if !known.is_some_and(|known| known.has_output(&name)) {
                        used.unknown_outputs.insert(name);
                    }
                } else if !WRITTEN_KEYS.contains(&name.as_str())
                    && !known.is_some_and(|known| known.has_key(&name) || known.has_output(&name))
                {
                    used.unknown_keys.insert(name);
                }
            }
            for link in entity.links() {
                let receivers = directory
                    .resolve(link.target, index)
                    .map(|found| found.entities)
                    .unwrap_or_default();
                for class in receivers
                    .into_iter()
                    .map(|receiver| class_of(&entities[receiver]))
                {
                    if !catalogue
                        .classes
                        .get(&class)
                        .is_some_and(|known| known.has_input(link.input_or_use()))
                    {
                        self.classes
                            .entry(class)
                            .or_default()
                            .unknown_inputs
                            .insert(link.input_or_use().to_ascii_lowercase());
                    }
                }
            }
        }
    }

    /// By the number of maps, then of entities, then by name.
    pub fn ranked(&self) -> Vec<(&str, &ClassUse)> {
        let mut ranked: Vec<_> = self
            .classes
            .iter()
            .map(|(class, used)| (class.as_str(), used))
            .collect();
        ranked.sort_by_key(|(_, used)| std::cmp::Reverse((used.maps, used.entities)));
        ranked
    }
}
