//! What the built-in components raise is what the SDK declares, no more and no less.
//!
//! Every [`Stage`] checks each call against its declaration, so the behaviour cases and the search
//! for idle inputs do that too.

use crate::inputs::plain_entity;
use dotbsp_plugin::kinds::{effects, events};
use dotbsp_tests::cases::{Stage, map};
use dotbsp_tests::kinds::check;
use dotbsp_world::{Call, Effect, EntityId, Event, Services, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Entities and steps, for what giving each component every key and every input does not raise.
const SCENES: &[(&str, &str)] = &[
    (
        "point_clientcommand it",
        "P fire it Command r_screenoverlay a",
    ),
    (
        "func_breakable it | box 0 0 0 8 8 8 | material 0",
        "fire it Break",
    ),
    ("env_soundscape it | at 0 0 64 | radius -1", ""),
    (
        "env_fire it | firesize 9 | fireattack 1 | firetype 1 | spawnflags 4",
        "",
    ),
    ("weapon_ak47 it | at 0 0 8", "P put 0 0 0"),
    ("game_player_equip it | weapon_knife 2", "P fire it Use"),
    (
        "point_servercommand it",
        "fire it Command say hi;fire it Command sv_gravity 200",
    ),
    (
        "env_fog_controller it",
        "fire P SetFogController it;fire P SetHUDVisibility 0;fire P AddOutput health 5;\
         fire P AddOutput max_health 9;P hit P 500 0",
    ),
    (
        "lua_run it | Code ACTIVATOR:SetWalkSpeed(90) ACTIVATOR:SetRunSpeed(180)",
        "P fire it RunCode",
    ),
    ("lua_run it | Code ACTIVATOR:Kill()", "P fire it RunCode"),
    ("lua_run it | Code game.CleanUpMap()", "fire it RunCode"),
];

/// The kinds and fields that only a game, its weapons, the SDK's `Round` or the server raises.
const NOT_FROM_COMPONENTS: &[&str] = &[
    "effect attack",
    "effect hit_confirmed",
    "effect hit_mark",
    "effect tracer",
    "event barricade_broken",
    "event chat.by",
    "event chat.name",
    "event feed.colour",
    "event finished",
    "event infected",
    "event pickup.loaded",
    "event pickup.reserve",
    "event refused",
    "event round_over",
    "event split",
    "event tagged",
    "event text.colour",
    "event trap",
];

fn raised_in(entities: &str, steps: &str) -> Vec<Call> {
    let mut blueprint = dotbsp_tests::blueprint(&map(entities));
    Arc::get_mut(&mut blueprint).unwrap().allow_cvars = vec!["sv_gravity".into()];
    let mut stage = Stage::new(blueprint);
    for step in steps.split(';').filter(|step| !step.is_empty()) {
        stage.perform(step);
        stage.tick();
    }
    stage.world.advance(40);
    stage.raised.try_iter().collect()
}

/// Each component gets the value 1 for every key and input. It is also the name of an entity.
fn raised_by_components() -> Vec<Call> {
    let mut calls = Vec::new();
    for declaration in dotbsp_world::components().declarations() {
        if declaration.name == "player" {
            continue;
        }
        let mut entity = plain_entity(declaration.name);
        for key in declaration.keys {
            if *key != "spawnflags" && !key.contains('*') && !entity.contains(&format!("| {key} "))
            {
                entity += &format!(" | {key} 1");
            }
        }
        let inputs = declaration.inputs.iter();
        let steps = String::from_iter(inputs.map(|input| format!("P fire it {} 1;", input.name)));
        for flags in [1, 4] {
            let entities = format!("{entity} | spawnflags {flags}\ninfo_target 1");
            calls.extend(raised_in(&entities, &steps.repeat(2)));
        }
    }
    for (entities, steps) in SCENES {
        calls.extend(raised_in(entities, steps));
    }
    calls
}

#[test]
fn every_declared_kind_and_field_is_really_raised() {
    let mut seen = BTreeSet::new();
    for call in raised_by_components() {
        let (kind, data) = match call {
            Call::Effect(effect) => (format!("effect {}", effect.kind), effect.data),
            Call::Event(event) => (format!("event {}", event.kind), event.data),
            Call::Damage(_) | Call::MoveBody(..) => continue,
        };
        seen.extend(data.iter().map(|(field, _)| format!("{kind}.{field}")));
        seen.insert(kind);
    }

    let mut unseen = Vec::new();
    for (family, kinds) in [("effect", effects::ALL), ("event", events::ALL)] {
        for kind in kinds {
            let name = format!("{family} {}", kind.name);
            if seen.contains(&name) {
                let fields = kind
                    .fields
                    .iter()
                    .map(|field| format!("{name}.{}", field.name));
                unseen.extend(fields.filter(|field| !seen.contains(field)));
            } else {
                unseen.push(name);
            }
        }
    }
    unseen.sort();
    assert_eq!(unseen, NOT_FROM_COMPONENTS);
}

#[test]
fn each_departure_from_a_declaration_is_named() {
    let fault = |event: Event| check(&Call::Event(event)).unwrap_err();
    let hint = || Event::new("hint", None);
    assert_eq!(check(&Call::Event(hint().with("text", "a"))), Ok(()));
    assert_eq!(
        fault(Event::new("hunt", None)),
        "the event hunt is not declared"
    );
    assert_eq!(fault(hint()), "the event hint lacks text");
    assert_eq!(
        fault(hint().with("words", "a")),
        "the event hint has no field words"
    );
    assert_eq!(
        fault(hint().with("text", 1)),
        "the event hint has Int(1) for text"
    );
    assert_eq!(
        fault(hint().with("shown", true).with("text", "a")),
        "the event hint has text out of order"
    );
    assert_eq!(
        fault(Event::new("equip", None).with("knife", "a")),
        "the event equip has Text(\"a\") for knife"
    );
}

#[test]
#[should_panic(expected = "the effect conveyor has Int(5) for speed")]
fn a_stage_fails_on_a_call_that_is_not_as_declared() {
    let mut stage = Stage::new(dotbsp_tests::blueprint(&map("")));
    stage.world.call(Call::Effect(Effect {
        kind: "conveyor".into(),
        entity: EntityId(0),
        on: true,
        data: vec![("speed".into(), Value::Int(5))],
    }));
    stage.tick();
}
