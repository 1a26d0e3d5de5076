//! The coverage report: everything in the source that fell to a default or that nothing runs.

pub(crate) mod reasons;

mod assets;
mod classes;
mod links;
mod of_text;
mod runtime;
mod verdict;

pub use links::UNSEEN_COMPONENTS;
pub use of_text::{LinkCount, count_links};
pub use runtime::Runtime;

use crate::map::{Map, MapEntity};
use crate::measure::Measured;
use crate::{Built, Job};
use dotbsp_manifest::Manifest;
use dotbsp_manifest::coverage::{Coverage, Kind, MEASURE};
use dotbsp_rules::game::{Need, Role};
use std::collections::BTreeMap;

/// For each kind, the names that are missing.
#[derive(Default)]
struct Missing(BTreeMap<Kind, BTreeMap<String, Entry>>);

#[derive(Default)]
struct Entry {
    reason: Option<String>,
    cost: u64,
    suggestion: BTreeMap<String, String>,
}

impl Missing {
    fn add(&mut self, kind: Kind, name: impl Into<String>, reason: Option<String>) -> &mut Entry {
        let entry = self
            .0
            .entry(kind)
            .or_default()
            .entry(name.into())
            .or_default();
        entry.reason = reason;
        entry
    }

    /// The inputs and outputs of a class that are listed, with their costs.
    fn members_of(&self, class: &str) -> Vec<(Kind, String, u64)> {
        let (start, mut members) = (format!("{class}."), Vec::new());
        for kind in [Kind::Inputs, Kind::Outputs] {
            let later = self
                .0
                .get(&kind)
                .into_iter()
                .flat_map(|it| it.range(start.clone()..));
            members.extend(later.map_while(|(name, entry)| {
                Some((kind, name.strip_prefix(&start)?.to_owned(), entry.cost))
            }));
        }
        members
    }

    fn write_into(mut self, coverage: &mut Coverage) {
        for (kind, _) in Kind::ALL {
            let names = self.0.remove(&kind).unwrap_or_default();
            coverage.counts.insert(kind, names.len());
            coverage
                .missing
                .insert(kind, names.keys().cloned().collect());
            for (name, entry) in names {
                if let Some(reason) = entry.reason {
                    coverage
                        .reasons
                        .entry(kind)
                        .or_default()
                        .insert(name.clone(), reason);
                }
                if entry.cost > 0 {
                    coverage
                        .costs
                        .entry(kind)
                        .or_default()
                        .insert(name.clone(), entry.cost);
                }
                if !entry.suggestion.is_empty() {
                    coverage
                        .suggestions
                        .entry(kind)
                        .or_default()
                        .insert(name, entry.suggestion);
                }
            }
        }
    }
}

impl Entry {
    fn suggest(&mut self, column: &str, cell: &str) {
        self.suggestion.insert(column.to_owned(), cell.to_owned());
    }
}

pub(crate) fn report(
    job: &Job,
    map: &Map,
    built: &Built,
    measured: Measured,
    base_game: Option<String>,
) -> Coverage {
    let manifest = &built.manifest;
    let mut missing = Missing::default();
    let stand_ins = assets::list(map, built, measured.glass_opaque, &mut missing);
    classes::list_keys(map, job.runtime, &mut missing);
    let is_drawn = manifest.entities.iter().map(|entity| {
        let model = entity.prop.map(|it| &manifest.models[it.model as usize]);
        entity.render.is_some() && model.is_none_or(|model| model.shape != "none")
    });
    let logic = links::Logic {
        parsed: map.parsed_entities,
        entities: &map.entities,
        described: &manifest.entities,
        is_drawn: is_drawn.collect(),
        allowed_cvars: &manifest.allow_cvars,
        is_in_the_catalogue: is_in_the_catalogue(map.bsp.version()),
    };
    let counted = links::count(&logic, job.runtime, &mut missing);
    classes::list_classes(map, job.runtime, &mut missing);
    list_roles(manifest, &job.game.roles, &mut missing);
    for name in job.runtime.absent_callables() {
        let why = "the game leaves it to the program that runs the map";
        missing.add(Kind::Callables, name, Some(why.to_owned()));
    }
    let mut found_roles = BTreeMap::new();
    for place in manifest.roles.iter().filter(|place| !place.borrowed) {
        *found_roles.entry(place.role.clone()).or_default() += 1;
    }
    let verdict = verdict::of(manifest, &job.game.roles, &built.unsuited, &counted.reaches);

    let mut coverage = Coverage {
        measure: MEASURE,
        game: manifest.game.clone(),
        map: manifest.map.clone(),
        source: manifest.source.clone(),
        base_game,
        art: manifest.art.clone(),
        patches: job.patches.to_vec(),
        verdict: Some(verdict),
        geometry: measured.geometry,
        links: counted.links,
        stand_ins,
        unsuited: built.unsuited.clone(),
        callables: Some(job.runtime.callables.clone()),
        counts: BTreeMap::new(),
        missing: BTreeMap::new(),
        reasons: BTreeMap::new(),
        costs: BTreeMap::new(),
        suggestions: BTreeMap::new(),
        mistakes: counted.mistakes,
        found_roles,
    };
    missing.write_into(&mut coverage);
    coverage
}

fn list_roles(manifest: &Manifest, wanted: &[Role], missing: &mut Missing) {
    for role in wanted.iter().filter(|role| role.need != Need::Optional) {
        let places: Vec<_> = manifest
            .roles
            .iter()
            .filter(|place| place.role == role.name)
            .collect();
        if places.is_empty() {
            missing.add(Kind::Roles, &role.name, None);
        } else if places.iter().all(|place| place.borrowed) {
            let reason = format!("uses {} generic spawns instead", places.len());
            missing.add(Kind::Roles, &role.name, Some(reason));
        }
    }
}

/// The catalogue has the games whose maps are of version 20 at most. Later ones add to their classes.
fn is_in_the_catalogue(version: u32) -> bool {
    version <= 20
}

fn class(entity: &MapEntity) -> String {
    entity.keys.class().to_ascii_lowercase()
}
