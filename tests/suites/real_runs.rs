//! Real maps, running: the Office course's entities, and all 51 with logic and bodies.

use crate::run::trace;
use dotbsp_sim::collide::{Aabb, Mask};
use dotbsp_tests::{Ran, Sandbox, shared, wander};
use dotbsp_world::{Services, Settings, Space, World, plain};
use serde_json::Value;
use std::collections::BTreeSet;

fn office(sandbox: &Sandbox, options: &str) -> (Ran, Vec<Value>) {
    sandbox.write(
        "games/office/game.toml",
        "plugins = []\nallow_cvars = ['sv_airaccelerate']",
    );
    let ran = sandbox
        .run(&format!(
            "run {} --trace t {options}",
            shared("maps/office.ent")
        ))
        .succeeds();
    (ran, trace(sandbox, "t"))
}

/// The lines whose target starts so, as `tick target input param`.
fn sent_to(lines: &[Value], start: &str) -> Vec<String> {
    let lines = lines
        .iter()
        .filter(|line| line["target"].as_str().unwrap().starts_with(start));
    lines
        .map(|line| {
            format!(
                "{} {} {} {}",
                line["tick"], line["target"], line["input"], line["param"]
            )
            .replace('"', "")
            .trim()
            .replace(start, "")
        })
        .collect()
}

#[test]
#[ignore = "needs the shared Office entities"]
fn the_lava_room_keeps_its_order_at_any_rate() {
    for (rate, second) in [("33", 33.0), ("66.67", 66.67), ("128", 128.0_f64)] {
        let (_, lines) = office(
            &Sandbox::default(),
            &format!("--seconds 10 --rate {rate} --emit 10:Obstacle2_trigger:OnTrigger"),
        );
        let timeline = [
            (0, "Brush Color 0 255 0", 2),
            (0, "Hurt Disable", 1),
            (0, "Steam TurnOff", 4),
            (0, "trigger Disable", 1),
            (3, "Steam TurnOn", 4),
            (3, "Hurt Enable", 1),
            (3, "Brush Color 255 0 0", 2),
            (6, "trigger Enable", 1),
        ];
        let expected = timeline.into_iter().flat_map(|(after, line, count)| {
            vec![format!("{} {line}", 10.0 + (f64::from(after) * second).round()); count]
        });
        assert_eq!(sent_to(&lines, "Obstacle2_"), Vec::from_iter(expected));
    }
}

#[test]
#[ignore = "needs the shared Office entities"]
fn each_lane_gets_one_hurt_volume_by_the_seed() {
    let sandbox = Sandbox::default();
    let lanes = |seed: u64| {
        sent_to(
            &office(&sandbox, &format!("--seconds 1 --seed {seed}")).1,
            "Obstacle6_Hurt_",
        )
    };
    let mut chosen = BTreeSet::new();
    for seed in 0..20 {
        let enabled = lanes(seed);
        assert_eq!(
            (
                enabled.iter().map(|line| &line[3..4]).collect::<String>(),
                &enabled
            ),
            ("ABC".into(), &lanes(seed))
        );
        chosen.extend(enabled);
    }
    assert!(
        chosen.len() == 9 && chosen.iter().all(|line| line.ends_with(" Enable")),
        "{chosen:?}"
    );
}

#[test]
#[ignore = "needs the shared Office entities"]
fn the_spawn_guard_the_chat_and_the_cvar() {
    let sandbox = Sandbox::default();
    let (ran, lines) = office(&sandbox, "--seconds 21 --game office --json");
    // The map's start-up fires 13 ticks in.
    assert_eq!(
        sent_to(&lines, "Spawn_"),
        ["13 brush Disable", "1346 HURT Enable", "1346 brush Enable"]
    );
    let events = ran.json()["events"].take();
    let told = events
        .as_array()
        .unwrap()
        .iter()
        .map(|event| format!("{} {}", event["tick"], event["kind"].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(told),
        ["13 command", "13 chat", "146 chat", "346 chat", "1346 chat"]
    );
    assert_eq!(
        events[0]["data"],
        serde_json::json!({ "cvar": "sv_airaccelerate", "value": "150" })
    );
    office(&sandbox, "--seconds 1")
        .0
        .prints("command sv_airaccelerate 150");
}

#[test]
#[ignore = "needs the shared Office entities"]
fn the_brush_the_steam_and_the_hurt_volume_change_when_the_links_say() {
    let (text, none) = (
        std::fs::read(shared("maps/office.ent")).unwrap(),
        Default::default(),
    );
    let entities =
        dotbsp_regen::entities_from_text(&text, dotbsp_rules::Rules::new(&none, &none)).unwrap();
    let blueprint = dotbsp_sim::Blueprint {
        entities,
        ..Default::default()
    };
    let mut world = World::new(
        blueprint.into(),
        dotbsp_world::components(),
        Settings::default(),
        plain::callables(),
    );
    world.emit("Obstacle2_trigger", "OnTrigger", &Default::default(), None);
    for tick in 0..600 {
        world.advance(1);
        let [brush, steam, hurt, trigger] = ["Brush", "Steam", "Hurt", "trigger"].map(|name| {
            world
                .entity(world.find(&format!("Obstacle2_{name}"))[0])
                .unwrap()
        });
        let is_hot = tick >= 200;
        assert_eq!(
            (
                brush.colour[0] == 255,
                steam.enabled,
                hurt.is_volume(),
                trigger.is_volume()
            ),
            (is_hot, is_hot, is_hot, tick >= 400),
            "tick {tick}"
        );
    }
}

const TICKS: u64 = 4000;

/// A minute with a wandering body at each of the first spawns. With `pause`, it is saved and restored half-way.
fn minute(
    manifest: &std::path::Path,
    pause: bool,
    faults: &mut Vec<String>,
) -> (Vec<dotbsp_sim::trace::Line>, Vec<u8>) {
    let mut world = dotbsp_world::load(
        manifest,
        Settings {
            seed: 7,
            ..Settings::default()
        },
        plain::callables(),
    )
    .unwrap();
    let spawns = world.spawns(None);
    let bodies: Vec<_> = spawns
        .iter()
        .step_by(spawns.len().div_ceil(16).max(1))
        .map(|&spawn| world.add_body(2, spawn))
        .collect();
    let mut lines = Vec::new();
    let mut fault = |text: String| {
        faults.push(format!(
            "{}: {text}",
            manifest.file_name().unwrap().display()
        ))
    };
    for tick in 0..TICKS {
        if pause && tick == TICKS / 2 {
            world = World::restore(
                world.blueprint().clone(),
                dotbsp_world::components(),
                &world.save().unwrap(),
                plain::callables(),
            )
            .unwrap();
        }
        world.start_trace();
        wander(&mut world, &bodies);
        let before: Vec<_> = bodies.iter().map(|&id| world.walker(id).unwrap()).collect();
        world.advance(1);
        lines.extend(world.take_trace());
        for (&id, before) in bodies
            .iter()
            .zip(before)
            .filter(|&(&id, _)| !pause && world.body(id).unwrap().is_alive)
        {
            let after = world.walker(id).unwrap();
            let (hull, moved) = (after.hull(world.profile()), after.origin - before.origin);
            // Unless it was teleported, a line from where its middle was must cross no part of the world.
            let middle = Aabb::point(before.hull(world.profile()).centre());
            let is_through = || {
                world
                    .nearby(middle.swept(moved))
                    .sweep_among(&middle, hull.centre() - middle.low, |piece| {
                        piece.owner.is_none() && piece.mask.meets(Mask::PLAYER)
                    })
                    .piece
                    .is_some()
            };
            let checks = [
                (
                    !(after.origin + after.velocity).is_finite(),
                    "is not a number",
                ),
                (
                    world.nearby(hull).overlap(&hull, Mask::PLAYER).is_some(),
                    "is inside a solid",
                ),
                (
                    moved.length() <= before.velocity.length() * 0.015 + 24.0 && is_through(),
                    "went through the world",
                ),
                (after.origin.z < -20_000.0, "fell out of the map"),
            ];
            if let Some((_, what)) = checks.into_iter().find(|(is_so, _)| *is_so) {
                fault(format!(
                    "tick {tick}: a body {what} at {}, from {}",
                    after.origin, before.origin
                ));
                return Default::default();
            }
        }
    }
    let declared = dotbsp_world::components();
    for item in world
        .unhandled()
        .filter(|item| item.why == "nothing implements it")
    {
        let (class, input) = item
            .what
            .strip_prefix("input ")
            .unwrap()
            .split_once('.')
            .unwrap();
        let mut components = world
            .blueprint()
            .entities
            .iter()
            .filter(|entity| entity.classname.eq_ignore_ascii_case(class))
            .map(|entity| &entity.component);
        if components.any(|name| {
            declared
                .declarations()
                .any(|declaration| declaration.name == name && declaration.input(input).is_some())
        }) {
            fault(format!("{} is declared and went unhandled", item.what));
        }
    }
    (lines, world.save().unwrap())
}

#[test]
#[ignore = "needs the shared real maps"]
fn every_map_runs_a_minute_alike_each_time_and_its_bodies_stay_in_the_open() {
    let (sandbox, mut faults) = (crate::real_maps::converted(), Vec::new());
    for name in sandbox.stored_names() {
        let manifest = format!(
            "out/{name}/{}.manifest.json",
            name.split_once('/').unwrap().1
        );
        for file in ["first", "second"] {
            sandbox
                .run(&format!("run {manifest} --seconds 60 --trace {file}"))
                .succeeds();
        }
        assert!(sandbox.read("first") == sandbox.read("second"), "{name}");
        let [whole, paused] =
            [false, true].map(|pause| minute(&sandbox.path(&manifest), pause, &mut faults));
        faults.extend((whole != paused).then(|| format!("{name}: a restored run differs")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
