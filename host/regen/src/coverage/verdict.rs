//! Whether a map can be started, won, and played without a dead trap or door.

use super::links::Reach;
use dotbsp_keys::name_matches;
use dotbsp_manifest::coverage::{Grade, Verdict};
use dotbsp_manifest::{Entity, GENERIC_SPAWN, Manifest};
use dotbsp_rules::game::{Need, Role};
use std::collections::{BTreeMap, BTreeSet};

const DOORS_AND_TRAPS: [&str; 23] = [
    "func_door*",
    "prop_door*",
    "func_movelinear",
    "func_water_analog",
    "func_rotating",
    "func_train",
    "func_tracktrain",
    "func_tanktrain",
    "func_plat*",
    "func_brush",
    "func_wall_toggle",
    "func_breakable*",
    "func_physbox*",
    "trigger_hurt",
    "trigger_push",
    "trigger_teleport*",
    "trigger_catapult",
    "point_hurt",
    "point_teleport",
    "env_explosion",
    "env_laser",
    "env_entity_maker",
    "phys_*",
];
/// They pass on what reaches them.
const RELAYS: [&str; 4] = ["logic_*", "math_*", "func_button", "trigger_*"];
/// Without these, a door or a trap only looks different.
const FOR_LOOKS: [&str; 6] = [
    "color",
    "alpha",
    "skin",
    "enableshadow",
    "disableshadow",
    "alternativesorting",
];
const FOR_SCRIPTS: [&str; 4] = [
    "runscript*",
    "callscriptfunction",
    "runcode",
    "runpassedcode",
];
/// How many dead things are named for one cause.
const NAMED: usize = 3;

pub(super) fn of(
    manifest: &Manifest,
    roles: &[Role],
    unsuited: &[String],
    reaches: &[Reach],
) -> Verdict {
    let has = |role: &str| manifest.roles.iter().any(|place| place.role == role);
    let lacking = |need: Need| {
        roles
            .iter()
            .filter(move |role| role.need == need && !has(&role.name))
    };
    let needs_spawns = roles.iter().any(|role| role.need == Need::Spawn);
    let mut cannot_start =
        Vec::from_iter(lacking(Need::Spawn).map(|role| format!("there is no {}", role.name)));
    if !needs_spawns && !has(GENERIC_SPAWN) {
        cannot_start.push("there is no spawn".to_owned());
    }
    let lacks = lacking(Need::Required).map(|role| format!("there is no {}", role.name));
    let flaws = [unsuited, &dead_things(&manifest.entities, reaches)].concat();
    let findings = [
        (Grade::Unstartable, cannot_start),
        (Grade::Unwinnable, lacks.collect()),
        (Grade::Flawed, flaws),
    ];
    let worst = findings.iter().find(|(_, reasons)| !reasons.is_empty());
    Verdict {
        grade: worst.map_or(Grade::Playable, |(grade, _)| *grade),
        reasons: findings
            .into_iter()
            .flat_map(|(_, reasons)| reasons)
            .collect(),
    }
}

/// A line for each missing input or output that leaves a door or a trap dead.
fn dead_things(entities: &[Entity], reaches: &[Reach]) -> Vec<String> {
    let leads_to = leads_to_doors_and_traps(entities, reaches);
    let mut by_lack = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut scripts = 0;
    for reach in reaches
        .iter()
        .filter(|reach| !is_one_of(&FOR_LOOKS, &reach.input))
    {
        let Some(lack) = &reach.lack else {
            continue;
        };
        if is_one_of(&FOR_SCRIPTS, &reach.input) {
            scripts += 1;
        } else if let Some(dead) = leads_to[reach.receiver].map(|it| &entities[it]) {
            let name = dead.targetname.as_ref().unwrap_or(&dead.classname);
            by_lack.entry(lack).or_default().insert(name);
        }
    }
    let mut lines = Vec::from_iter(by_lack.into_iter().map(|(lack, dead)| {
        let mut names = Vec::from_iter(dead.iter().copied().take(NAMED)).join(", ");
        if dead.len() > NAMED {
            names += &format!(" and {} more", dead.len() - NAMED);
        }
        format!("without {lack}, a door or trap misses a signal: {names}")
    }));
    if scripts > 0 {
        lines.push(format!(
            "a script, which is never run, may work a door or trap; links to one: {scripts}"
        ));
    }
    lines
}

/// For each entity: the door or trap that it is, or one that it passes signals on to.
fn leads_to_doors_and_traps(entities: &[Entity], reaches: &[Reach]) -> Vec<Option<usize>> {
    let mut relays_before = vec![Vec::new(); entities.len()];
    for reach in reaches
        .iter()
        .filter(|reach| !is_one_of(&FOR_LOOKS, &reach.input))
    {
        if is_one_of(&RELAYS, &entities[reach.sender].classname) {
            relays_before[reach.receiver].push(reach.sender);
        }
    }
    let ends = (0..entities.len())
        .map(|at| is_one_of(&DOORS_AND_TRAPS, &entities[at].classname).then_some(at));
    let mut leads_to = Vec::from_iter(ends);
    let mut pending = Vec::from_iter(leads_to.iter().flatten().copied());
    while let Some(known) = pending.pop() {
        for &relay in &relays_before[known] {
            if leads_to[relay].is_none() {
                leads_to[relay] = leads_to[known];
                pending.push(relay);
            }
        }
    }
    leads_to
}

fn is_one_of(patterns: &[&str], name: &str) -> bool {
    patterns.iter().any(|pattern| name_matches(pattern, name))
}
