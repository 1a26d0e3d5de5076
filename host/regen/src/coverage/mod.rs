//! The coverage report: everything in the source that fell to a default or that nothing runs.

mod links;
mod runtime;

pub use runtime::Runtime;

use crate::map::{Map, MapEntity};
use crate::measure::Measured;
use crate::{Built, Job, sounds};
use dotbsp_manifest::coverage::{Coverage, Kind, StandIns};
use dotbsp_manifest::{FoundBy, Manifest, ORIGINAL, SizedBy, Treatment};
use dotbsp_rules::game::{Need, Role};
use std::collections::{BTreeMap, BTreeSet};

/// Keys that only the editor or the compiler reads. So do all that start with `_`.
const COMPILE_TIME_KEYS: &[&str] = &[
    "classname",
    "hammerid",
    "mapversion",
    "world_mins",
    "world_maxs",
    "vrad_brush_cast_shadows",
];

/// For each kind, the names that are missing, each with its reason if there is one.
#[derive(Default)]
struct Missing(BTreeMap<Kind, BTreeMap<String, Option<String>>>);

impl Missing {
    fn add(&mut self, kind: Kind, name: impl Into<String>, reason: Option<String>) {
        self.0.entry(kind).or_default().insert(name.into(), reason);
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
    list_assets(map, manifest, &mut missing);
    list_classes(map, job.runtime, &mut missing);
    list_keys(map, job.runtime, &mut missing);
    list_roles(manifest, &job.game.roles, &mut missing);
    let links = links::count(map, manifest, job.runtime, &mut missing);
    for name in measured.glass_opaque {
        missing.add(Kind::GlassOpaque, name, None);
    }
    for name in job.runtime.absent_callables() {
        let why = "the game leaves it to the program that runs the map";
        missing.add(Kind::Callables, name, Some(why.to_owned()));
    }

    let mut coverage = Coverage {
        game: manifest.game.clone(),
        map: manifest.map.clone(),
        source: manifest.source.clone(),
        base_game,
        art: manifest.art.clone(),
        geometry: measured.geometry,
        links,
        stand_ins: stand_ins(built),
        unsuited: built.unsuited.clone(),
        callables: Some(job.runtime.callables.clone()),
        counts: BTreeMap::new(),
        missing: BTreeMap::new(),
        reasons: BTreeMap::new(),
    };
    for (kind, _) in Kind::ALL {
        let names = missing.0.remove(&kind).unwrap_or_default();
        coverage.counts.insert(kind, names.len());
        coverage
            .missing
            .insert(kind, names.keys().cloned().collect());
        for (name, reason) in names {
            if let Some(reason) = reason {
                coverage
                    .reasons
                    .entry(kind)
                    .or_default()
                    .insert(name, reason);
            }
        }
    }
    coverage
}

fn list_assets(map: &Map, manifest: &Manifest, missing: &mut Missing) {
    for material in &manifest.materials {
        let Some(look) = &material.look else { continue };
        let reason = match look.found_by {
            FoundBy::Table | FoundBy::Original => continue,
            FoundBy::Name => format!("{}, by name", look.stand_in),
            FoundBy::Colour => format!("{}, by colour or use", look.stand_in),
            FoundBy::Flat => "flat colour".to_owned(),
        };
        missing.add(Kind::Textures, &material.name, Some(reason));
    }
    for model in &manifest.models {
        match model.sized_by {
            _ if model.shape == ORIGINAL => {}
            SizedBy::Default => missing.add(Kind::Models, &model.path, None),
            SizedBy::Record if map.rules.model(&model.path).is_none() => missing.add(
                Kind::Models,
                &model.path,
                Some("a box of its recorded bounds".into()),
            ),
            _ => {}
        }
    }
    for entity in map.entities_of(Treatment::Pickup) {
        if manifest.entities[entity.index as usize].prop.is_none() {
            let reason = "a pickup that is not drawn; give its class a model in classes.tsv";
            missing.add(Kind::Models, class(entity), Some(reason.into()));
        }
    }
    for sound in manifest
        .sounds
        .iter()
        .filter(|sound| sound.stand_in != ORIGINAL && sounds::rule(map, &sound.name).is_none())
    {
        missing.add(Kind::Sounds, &sound.name, None);
    }
}

/// Lists the classes that nothing handles. A class is handled if its component is installed, or
/// if it has no behaviour and its treatment tells regen all that there is to do.
fn list_classes(map: &Map, runtime: &Runtime, missing: &mut Missing) {
    for entity in &map.entities {
        let reason = match (
            entity.row,
            entity.row.and_then(|row| row.component.as_ref()),
        ) {
            (_, Some(name)) if runtime.component(name).is_some() => continue,
            (_, Some(name)) => Some(format!("no {name} component is installed")),
            (None, _) => None,
            (Some(row), None)
                if row.reason.is_some()
                    || matches!(row.treatment, Treatment::Generic | Treatment::Volume) =>
            {
                row.reason.clone()
            }
            (Some(_), None) => continue,
        };
        missing.add(Kind::Classes, class(entity), reason);
    }
}

/// Lists the keys that no component declares and that regen never read for their class.
fn list_keys(map: &Map, runtime: &Runtime, missing: &mut Missing) {
    let mut unread = BTreeSet::new();
    let mut read = BTreeSet::new();
    for entity in map
        .entities
        .iter()
        .filter(|entity| entity.treatment != Treatment::Dropped)
    {
        let class = class(entity);
        for pair in entity
            .keys
            .pairs
            .iter()
            .filter(|pair| pair.link().is_none())
        {
            let key = pair.name().to_ascii_lowercase();
            let is_compile_time = key.starts_with('_') || COMPILE_TIME_KEYS.contains(&key.as_str());
            if pair.was_asked_for() {
                read.insert(format!("{class}.{key}"));
            } else if !is_compile_time
                && !runtime
                    .declarations(entity)
                    .any(|declared| declared.reads(&key) || declared.raises(&key))
            {
                unread.insert(format!("{class}.{key}"));
            }
        }
    }
    for name in unread.difference(&read) {
        missing.add(Kind::Keys, name, None);
    }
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

fn stand_ins(built: &Built) -> StandIns {
    let manifest = &built.manifest;
    let mut area = BTreeMap::new();
    for surface in built.surfaces.iter() {
        if let Some(look) = &surface.material.look {
            *area.entry(look.found_by).or_default() += surface.area.round() as u64;
        }
    }
    let static_props = manifest.static_props.iter().map(|placed| placed.prop);
    let props: Vec<_> = static_props
        .chain(manifest.entities.iter().filter_map(|entity| entity.prop))
        .collect();
    let sized = props
        .iter()
        .filter(|prop| manifest.models[prop.model as usize].sized_by != SizedBy::Default);
    StandIns {
        area,
        props: props.len(),
        props_sized: sized.count(),
    }
}

fn class(entity: &MapEntity) -> String {
    entity.keys.class().to_ascii_lowercase()
}
