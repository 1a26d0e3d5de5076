//! The classes that nothing runs, and the keys that nothing reads.

use super::{Missing, Runtime, class};
use crate::map::{Map, MapEntity};
use dotbsp_manifest::Treatment;
use dotbsp_manifest::coverage::Kind;
use dotbsp_rules::catalogue::{Catalogue, is_quiet_key};
use dotbsp_rules::rows::ClassRow;
use foldhash::HashMap;
use std::collections::BTreeSet;

const NEEDS_A_COMPONENT: &str = "it needs a component";

/// A class is handled if its component is installed, or if it has no behaviour and its treatment
/// tells regen all that there is to do. Call it after the links have been listed.
pub(super) fn list_classes(map: &Map, runtime: &Runtime, missing: &mut Missing) {
    let mut seen = BTreeSet::new();
    for entity in map.entities.iter().filter(|it| seen.insert(class(it))) {
        let (name, row) = (class(entity), entity.row);
        let reason = match (row, row.and_then(|row| row.component.as_ref())) {
            (_, Some(component)) if runtime.component(component).is_none() => {
                format!("no {component} component is installed")
            }
            (
                Some(ClassRow {
                    reason: Some(reason),
                    ..
                }),
                _,
            ) => reason.clone(),
            (_, Some(_)) => continue,
            (None, _) => NEEDS_A_COMPONENT.to_owned(),
            _ if matches!(entity.treatment, Treatment::Generic | Treatment::Volume) => {
                NEEDS_A_COMPONENT.to_owned()
            }
            _ => continue,
        };
        let lost = missing.members_of(&name);
        let kin = row
            .is_none()
            .then(|| kin_of(map, runtime, &name, &lost))
            .flatten();
        let entry = missing.add(Kind::Classes, &name, Some(reason));
        entry.cost = lost.iter().map(|(.., links)| links).sum();
        if let Some((kin, row)) = kin {
            entry.reason = Some(format!("it could run as {kin} does"));
            let treatment = serde_json::json!(row.treatment);
            entry.suggest("treatment", treatment.as_str().unwrap_or_default());
            entry.suggest("component", row.component.as_deref().unwrap_or_default());
        }
    }
}

/// The class whose name begins this one's, such as `game_text` for `game_text_tf`, if its component
/// has all the inputs and outputs that this one lacks.
fn kin_of<'a, 'n>(
    map: &Map<'a>,
    runtime: &Runtime,
    name: &'n str,
    lost: &[(Kind, String, u64)],
) -> Option<(&'n str, &'a ClassRow)> {
    let mut starts = name.rmatch_indices('_').map(|(end, _)| &name[..end]);
    starts.find_map(|start| {
        let row = &map.rules.class(start)?.row;
        let component = runtime.component(row.component.as_deref()?)?;
        let has = |(kind, member, _): &(Kind, String, u64)| match kind {
            Kind::Outputs => component.raises(member),
            _ => component.input(member).is_some(),
        };
        lost.iter().all(has).then_some((start, row))
    })
}

/// Lists the keys that would change something for a player, and that neither regen nor a component reads.
pub(super) fn list_keys(map: &Map, runtime: &Runtime, missing: &mut Missing) {
    // By `class.key`. A key that is read on one entity counts as read on all of its class.
    let mut is_read = HashMap::<String, bool>::default();
    let mut name = String::new();
    // What a row has given up on is listed as a class, with that reason.
    let is_wanted = |it: &&MapEntity| it.row.is_none_or(|row| row.reason.is_none());
    for entity in map.entities.iter().filter(is_wanted) {
        let class = class(entity);
        for pair in &entity.keys.pairs {
            name.clear();
            name.extend([&class, ".", pair.name()]);
            name[class.len()..].make_ascii_lowercase();
            let key = &name[class.len() + 1..];
            if is_read.get(&name) == Some(&true) || runtime.link_of(entity, pair).is_some() {
                continue;
            }
            let mut declarations = runtime.declarations(entity);
            if pair.was_asked_for() || declarations.any(|it| it.reads(key) || it.raises(key)) {
                is_read.insert(name.clone(), true);
            } else if matters(map, &class, key, &pair.value) {
                is_read.insert(name.clone(), false);
            }
        }
    }
    let unread = is_read.iter().filter(|(_, is_read)| !**is_read);
    for (name, _) in BTreeSet::from_iter(unread) {
        missing.add(Kind::Keys, name, None);
    }
}

/// A key does not matter if it holds its default, or if the engine does not know it either.
fn matters(map: &Map, class: &str, key: &str, value: &str) -> bool {
    if value.is_empty() || is_quiet_key(key) {
        return false;
    }
    let numbers = |text: &str| -> Option<Vec<f32>> {
        text.split_whitespace().map(|it| it.parse().ok()).collect()
    };
    let known = Catalogue::built_in().class(class);
    let defined = known.and_then(|class| class.keys.get(key));
    let is_default = match defined.and_then(|key| key.default.as_deref()) {
        Some(default) => {
            default == value || numbers(default).is_some_and(|it| Some(it) == numbers(value))
        }
        None => numbers(value).is_some_and(|all| all.iter().all(|&it| it == 0.0)),
    };
    let is_unknown =
        known.is_some() && defined.is_none() && super::is_in_the_catalogue(map.bsp.version());
    !is_default && !is_unknown
}
