//! Every input that a component declares must make a difference that a map or a game can see.
//!
//! For each one, the search tries inputs before it and after it, until a run with it differs from the same run without.

use dotbsp_plugin::component::Declaration;
use dotbsp_sim::{Blueprint, Components};
use dotbsp_tests::cases::{Stage, map};
use dotbsp_world::{Services, Space};
use std::sync::Arc;

const PARAMS: [&str; 9] = [
    "1",
    "",
    "3",
    "0",
    "other",
    "say hi",
    "health 9",
    "self.Kill()",
    "ACTIVATOR:Kill()",
];

/// All that can be seen of a run, other than the inputs that were sent.
fn outcome(blueprint: &Arc<Blueprint>, steps: [&str; 3]) -> String {
    let mut stage = Stage::new(blueprint.clone());
    let mut seen = String::new();
    for step in steps {
        step.split(';')
            .filter(|step| !step.is_empty())
            .for_each(|step| stage.perform(step));
        for tick in 0..40 {
            seen.extend(
                stage
                    .tick()
                    .into_iter()
                    .filter(|(source, _)| source != "it" && source != "P")
                    .map(|(_, line)| format!("{tick} {line}\n")),
            );
        }
        for it in stage.world.entities() {
            seen += &format!(
                "{:?}\n",
                (
                    &it.name,
                    it.pose,
                    it.parent,
                    it.colour,
                    it.is_visible,
                    it.frame,
                    it.solidity,
                    it.team,
                    stage.world.key(it.id, "ResponseContext"),
                    stage.world.body(it.id)
                )
            );
        }
        seen += &format!(
            "{:?}",
            (
                stage.world.ladder_boxes(),
                stage.world.spawns(None),
                stage.world.outlook(stage.world.players()[0]).markers
            )
        );
    }
    seen
}

fn idle_inputs(declaration: &Declaration, entities: &str) -> Vec<String> {
    let outputs = declaration
        .outputs
        .iter()
        .map(|output| output.replace('*', "1"))
        .collect::<Vec<_>>()
        .join(" ");
    let (first, rest) = entities.split_once('\n').unwrap_or((entities, ""));
    let blueprint = dotbsp_tests::blueprint(&map(&format!(
        "{first} | see OnUser1 {outputs}\n{rest}"
    )
    .replace(" \n", "\n")));
    let target = if declaration.name == "player" {
        "P"
    } else {
        "it"
    };
    let acted_on = || {
        declaration
            .inputs
            .iter()
            .filter(|input| input.ignored.is_none())
    };
    // These two act on their caller, so the player must be that.
    let verb = |name: &str| {
        if matches!(name, "StartTouch" | "EndTouch") {
            "send"
        } else {
            "fire"
        }
    };
    let sendings = |name: &str| {
        PARAMS.map(|param| {
            format!("P {} {target} {name} {param}", verb(name))
                .trim()
                .to_owned()
        })
    };
    let mut others: Vec<String> = vec![String::new(), "P hit it 1 0".into(), "P put 0 0 0".into()];
    others.extend(acted_on().flat_map(|input| sendings(input.name).into_iter().take(1)));
    // Some inputs only show after two others, or after one with another value.
    let setups = others
        .iter()
        .cloned()
        .chain(EXTRA_SETUPS.map(str::to_owned))
        .collect::<Vec<_>>();

    let matters = |name: &str| {
        let mut tries = setups
            .iter()
            .flat_map(|before| others.iter().map(move |after| (before, after)));
        tries.any(|(before, after)| {
            let without = outcome(&blueprint, [before, "", after]);
            sendings(name)
                .iter()
                .any(|sent| outcome(&blueprint, [before, sent, after]) != without)
        })
    };
    acted_on()
        .filter(|input| !matters(input.name))
        .map(|input| format!("{}.{}", declaration.name, input.name))
        .collect()
}

const EXTRA_SETUPS: [&str; 6] = [
    "fire it SetParent other",
    "fire it AddOutput OnTrigger A:Trigger::9:-1;fire it Trigger",
    "fire it SetValue 2",
    "P send it EndTouch",
    "fire it UseRandomTime 1",
    "P fire it Activate",
];

/// The first class that the default table gives to a component, with a brush if it takes one.
pub fn plain_entity(component: &str) -> String {
    let mut rows = include_str!("../../rules/classes.tsv")
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let Some(row) = rows.find(|row| row.get(2) == Some(&component)) else {
        assert_eq!(component, "player", "no class has this component");
        return "info_target it\ninfo_target other".into();
    };
    let shape = match row[1] {
        "solid" | "breakable" => "box 0 0 0 64 8 8 wall",
        "volume" => "box -64 2900 0 64 3100 64 | spawnflags 1",
        "prop" => "model models/crate.mdl | health 5",
        _ => "at 0 0 8",
    };
    format!(
        "{} it | {shape}",
        row[0].split('|').next().unwrap().replace('*', "")
    )
}

#[test]
fn every_declared_input_does_something() {
    let written: Vec<&str> = include_str!("../cases/inputs.txt")
        .split("\n\n")
        .skip(1)
        .collect();
    let rules = include_str!("../../rules/classes.tsv");
    let is_for = |entities: &str, component: &str| {
        let class = entities.split(' ').next().unwrap();
        rules
            .lines()
            .map(|line| line.split('\t').collect::<Vec<_>>())
            .any(|row| {
                row.get(2) == Some(&component)
                    && row[0]
                        .split('|')
                        .any(|listed| listed.trim_end_matches('*') == class)
            })
    };
    let mut idle = idle_inputs(
        Components::common(),
        "func_breakable it | box 0 0 0 8 8 8 | health 1 | see OnUser2 OnUser3 OnUser4 | ResponseContext other:1 | OnBreak it,RunScriptCode,self.Kill(),0,-1\nfilter_activator_name other",
    );
    for declaration in dotbsp_world::components().declarations() {
        let entities = written
            .iter()
            .find(|entities| is_for(entities, declaration.name));
        idle.extend(idle_inputs(
            declaration,
            &entities.map_or_else(
                || plain_entity(declaration.name),
                |entities| entities.to_string(),
            ),
        ));
    }
    assert!(idle.is_empty(), "{idle:#?}");
}

#[test]
fn the_search_finds_an_input_that_does_nothing() {
    let mut relay = dotbsp_world::components()
        .declarations()
        .find(|declared| declared.name == "logic_relay")
        .unwrap()
        .clone();
    relay
        .inputs
        .push(dotbsp_plugin::component::DeclaredInput::new("Dance", None));
    assert_eq!(idle_inputs(&relay, "logic_relay it"), ["logic_relay.Dance"]);
}
