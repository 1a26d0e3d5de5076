//! Templates: groups of the map's entities that are built again on request,
//! with fresh names where they refer to each other.

use crate::lifecycle::{self, Recipe};
use crate::space::tame;
use crate::{Blueprint, Sim};
use dotbsp_plugin::component::{EntityId, Pose};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Template {
    /// Each member's place in the map, and its pose relative to the template.
    members: Vec<(u32, Pose)>,
    /// The members' names that the group itself refers to, in lower case. Each build adds a suffix to them.
    fixed_up: BTreeSet<String>,
    /// The entities that the members were read from, until they have been removed.
    originals: Vec<EntityId>,
}

/// Makes these entities a template's members.
pub(crate) fn take_members(
    sim: &mut Sim,
    id: EntityId,
    members: &[EntityId],
    keep_originals: bool,
    fix_up_names: bool,
) {
    let Some(entity) = sim.entities.get(id) else {
        return;
    };
    let Some(source) = entity.source else {
        return;
    };
    let mut seen = BTreeSet::from([id]);
    let mut originals = members.to_vec();
    originals.retain(|&member| seen.insert(member));

    // A member of a class that outlives rounds is not created again, so the first round's group stands.
    let templates = Arc::make_mut(&mut sim.logic.templates);
    let template = templates.entry(source).or_insert_with(|| {
        let members = Vec::from_iter(originals.iter().filter_map(|&member| {
            let member = sim.entities.get(member)?;
            Some((member.source?, member.pose.relative_to(&entity.pose)))
        }));
        Template {
            fixed_up: if fix_up_names {
                names_referred_to(&sim.blueprint, &members)
            } else {
                BTreeSet::new()
            },
            members,
            originals: Vec::new(),
        }
    });
    template.originals = if keep_originals {
        Vec::new()
    } else {
        originals
    };
}

/// The entities that templates have read their members from, and that must now be removed.
pub(crate) fn take_template_originals(sim: &mut Sim) -> Vec<EntityId> {
    let templates = Arc::make_mut(&mut sim.logic.templates).values_mut();
    Vec::from_iter(templates.flat_map(|template| std::mem::take(&mut template.originals)))
}

/// Builds a template's members around a pose.
pub(crate) fn spawn_members(sim: &mut Sim, id: EntityId, at: Pose) -> Option<Vec<EntityId>> {
    let templates = sim.logic.templates.clone();
    let template = templates.get(&sim.entity(id)?.source?)?;
    if template.members.is_empty() {
        return None;
    }
    let label = sim.entities.label(id).to_owned();
    let what = || format!("runaway template {label}");
    if !lifecycle::has_room(sim, template.members.len(), what) {
        return None;
    }
    sim.logic.template_serial = (sim.logic.template_serial + 1) % 10_000;
    let suffix = format!("&{:04}", sim.logic.template_serial);
    let fix_up = |text: &mut String| {
        let name = reference(text);
        if template.fixed_up.contains(&name.to_ascii_lowercase()) {
            text.insert_str(name.len(), &suffix);
        }
    };

    let mut members = Vec::new();
    for &(source, offset) in &template.members {
        let Some(mut text) = sim.blueprint.entities.get(source as usize).cloned() else {
            continue;
        };
        for (_, value) in &mut text.keys {
            fix_up(value);
        }
        // A link's parameter is never rewritten.
        for link in &mut text.links {
            fix_up(&mut link.target);
        }
        members.push((source, text, at.place(&offset)));
    }
    let recipes = members
        .iter()
        .map(|&(source, ref text, pose)| Recipe { source, text, pose });
    let ids = lifecycle::create(sim, &Vec::from_iter(recipes));
    lifecycle::start(sim, &ids);
    Some(ids)
}

/// Builds an entity of the map again, with no name, parent or links.
pub(crate) fn spawn_copy(sim: &mut Sim, number: usize, at: Pose) -> Option<EntityId> {
    let mut text = sim.blueprint.entities.get(number)?.clone();
    if !lifecycle::has_room(sim, 1, || format!("runaway copies of {}", text.classname)) {
        return None;
    }
    text.links.clear();
    text.keys
        .retain(|(key, _)| !is_name_key(key) && !key.eq_ignore_ascii_case("parentname"));
    let recipe = Recipe {
        source: number as u32,
        text: &text,
        pose: at.with_origin(tame(at.origin)),
    };
    let ids = lifecycle::create(sim, &[recipe]);
    lifecycle::start(sim, &ids);
    ids.first().copied()
}

/// The names of members that a member's key or link refers to, in lower case.
fn names_referred_to(blueprint: &Blueprint, members: &[(u32, Pose)]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut mentioned = BTreeSet::new();
    for &(source, _) in members {
        let Some(text) = blueprint.entities.get(source as usize) else {
            continue;
        };
        if let Some(name) = &text.targetname {
            names.insert(name.to_ascii_lowercase());
        }
        for (key, value) in &text.keys {
            if !is_name_key(key) {
                mentioned.insert(reference(value).to_ascii_lowercase());
            }
        }
        mentioned.extend(
            text.links
                .iter()
                .map(|link| link.target.to_ascii_lowercase()),
        );
    }
    &names & &mentioned
}

/// The name that a value could refer to: all of it up to the first separator.
fn reference(value: &str) -> &str {
    dotbsp_keys::link_fields(value).next().unwrap_or_default()
}

fn is_name_key(key: &str) -> bool {
    dotbsp_keys::key_name(key).eq_ignore_ascii_case("targetname")
}
