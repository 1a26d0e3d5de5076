//! The body against runs that the real engine recorded. `-- --nocapture` prints the manual's figures.

use dotbsp_manifest::{Mechanics, Movement};
use dotbsp_play::recording::{Recording, Replay, Row, replay};
use dotbsp_sim::collide::Nearby;
use dotbsp_sim::movement::{Surroundings, Walker};
use dotbsp_tests::{Ran, Sandbox, blueprint_under, compile, read_json, room_with, shared};
use dotbsp_world::{Buttons, Settings, World, plain};
use glam::{DVec2, DVec3};

/// A step matches if its velocity is within this of the recorded one.
const STEP_TOLERANCE: f64 = 0.3;

fn unpaired(name: &str) -> Recording {
    let bytes = std::fs::read(shared(&format!("recordings/unpaired/{name}.tsv"))).unwrap();
    Recording::parse(&bytes).unwrap()
}

#[test]
#[ignore = "needs the shared recordings"]
fn a_whole_bhop_run_is_followed_from_its_inputs_alone() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    sandbox.write(
        "games/mine/game.toml",
        "plugins = []\n[movement]\nlike = 'momentum'",
    );
    let map = shared("recordings/paired/bhop_eazy_momentum.bsp.bz2");
    let recording = shared("recordings/paired/bhop_eazy_2020.tsv");
    let play = |game: &str, recording: &str| {
        let manifest = format!("out/{game}/bhop_eazy_momentum/bhop_eazy_momentum.manifest.json");
        let mut command = sandbox.command(&["play", &manifest, "--recording", recording]);
        command.args(["--path", "path.json", "--json"]);
        let ran = Ran::of(command);
        (
            ran,
            read_json(&sandbox.path("path.json"))["paths"][0].take(),
        )
    };
    for game in ["mine", "g2gfast"] {
        let mut regen = sandbox.command(&["regen", &map, "--game", game]);
        regen.args(["--author", "A", "--page", "P", "--out", "out"]);
        Ran::of(regen).succeeds();
        let report = play(game, &recording).0.succeeds().json();
        println!("{game}: {report}");
        assert_eq!([&report["within"], &report["ticks"]], [2805, 2805]);
        assert!(report["largest_distance"].as_f64().unwrap() < 1.0);
    }

    // With every later position wiped, the body takes the same path.
    let mut wiped = String::new();
    for line in std::fs::read_to_string(&recording).unwrap().lines() {
        let mut cells: Vec<&str> = line.split('\t').collect();
        if cells[0].parse::<u32>().is_ok_and(|tick| tick > 1) {
            cells[1..4].fill("0");
        }
        wiped += &(cells.join("\t") + "\n");
    }
    sandbox.write("wiped.tsv", wiped);
    let (ran, path) = play("mine", "wiped.tsv");
    ran.exits(3, "at tick 2 ");
    assert!(path == play("mine", &recording).1);
}

/// Replays some rows over an endless floor.
fn on_level_floor(name: &str, rows: std::ops::Range<usize>, floor: i32, profile: &str) -> Replay {
    let mut recording = unpaired(name);
    recording.rows = recording.rows[rows].to_vec();
    let map = compile(&format!(
        "world = [{{ box = [-16000, -16000, {}, 16000, 16000, {floor}], texture = 'concrete/floor' }}]",
        floor - 16
    ));
    let settings = Settings {
        rate: recording.rate,
        ..Settings::default()
    };
    let blueprint = blueprint_under(&map, profile);
    let components = dotbsp_world::components();
    let mut world = World::new(blueprint, components, settings, plain::callables());
    // What a timer server sets. `momentum` has these already.
    let mut movement = *world.profile();
    movement.run_speed = 260.0;
    movement.auto_jump = true;
    movement.air_accelerate = 1000.0;
    world.set_profile(movement).unwrap();
    replay(world, &recording, &plain::callables)
}

/// Their maps cannot be had, but each of these stretches stays over one level floor.
#[test]
#[ignore = "needs the shared recordings"]
fn stretches_of_other_runs_are_followed_at_other_rates() {
    for (name, rows, floor, profile) in [
        ("bhop_bfur_100tick", 0..1100, 512, "cs"),
        ("bhop_bfur_66tick", 100..900, 512, "cs"),
        ("surf_anoobis_66tick", 0..108, 1952, "cs"),
        ("surf_beginner", 0..133, 320, "momentum"),
    ] {
        let replay = on_level_floor(name, rows, floor, profile);
        let distance = replay.largest_distance;
        println!("{name}: {} ticks, within {distance:.3}", replay.ticks);
        assert!(distance < 0.25, "{name}: {:?}", replay.divergence);
    }
}

/// Gravity aside, the textbook's step in the air: the wish is 260, and speed along it is capped at 30.
fn textbook_step(velocity: DVec2, row: &Row, air_accelerate: f64, seconds: f64) -> DVec2 {
    let command = row.command();
    let keys = DVec2::new(command.forward.into(), (-command.side).into());
    let wish = DVec2::from_angle(f64::from(row.view.y).to_radians()).rotate(keys.normalize());
    let gain = (30.0 - velocity.dot(wish)).clamp(0.0, air_accelerate * 260.0 * seconds);
    velocity + wish * gain
}

/// The velocity over one step of the real code, after a step at this velocity.
fn real_step(
    velocity: DVec3,
    row: &Row,
    profile: &Movement,
    mechanics: &Mechanics,
    seconds: f64,
) -> DVec3 {
    let command = row.command();
    let mut body = Walker {
        velocity: velocity - DVec3::Z * profile.gravity * seconds / 2.0,
        held: command.buttons,
        is_crouched: command.buttons.has(Buttons::CROUCH),
        is_slipping: velocity.z > 0.0 && velocity.z <= mechanics.rise_speed,
        ..Walker::default()
    };
    let around = Surroundings {
        nearby: &Nearby::default(),
        ladders: &[],
        profile,
        mechanics,
    };
    body.step(command, around, seconds);
    body.origin / seconds
}

#[test]
#[ignore = "needs the shared recordings"]
fn single_steps_in_the_air_match_as_often_as_the_textbook_step() {
    let blueprint = blueprint_under(&room_with(""), "momentum");
    // The textbook's air acceleration, and the share in percent that the recordings' README gives for it.
    for (name, air_accelerate, published) in [
        ("bhop_bfur_100tick", 1000.0, 100.0),
        ("bhop_bfur_66tick", 100.0, 100.0),
        ("bhop_1derland_128tick", 100.0, 97.0),
        ("surf_anoobis_66tick", 100.0, 98.0),
        ("surf_mesa", 100.0, 97.0),
        ("surf_beginner", 100.0, 91.0),
    ] {
        let recording = unpaired(name);
        let seconds = 1.0 / recording.rate;
        let mut profile = blueprint.movement;
        if name.starts_with("surf") {
            // As in Momentum Mod's surf mode.
            profile.air_accelerate = 150.0;
        }
        let [mut steps, mut by_textbook, mut by_real_code] = [0_u32; 3];
        for rows in recording.rows.windows(3) {
            let [first, second, third] = [0, 1, 2].map(|index| rows[index].origin.unwrap());
            let before = (second - first) / seconds;
            let after = (third - second) / seconds;
            let command = rows[2].command();
            let is_key_held = command.forward != 0.0 || command.side != 0.0;
            let is_falling_freely = (before.z - after.z - 800.0 * seconds).abs() <= STEP_TOLERANCE;
            if !is_key_held || !is_falling_freely {
                continue;
            }
            let textbook = textbook_step(before.truncate(), &rows[2], air_accelerate, seconds);
            let real = real_step(before, &rows[2], &profile, &blueprint.mechanics, seconds);
            steps += 1;
            by_textbook += u32::from(textbook.distance(after.truncate()) <= STEP_TOLERANCE);
            by_real_code += u32::from(
                real.truncate().distance(after.truncate()) <= STEP_TOLERANCE
                    && (real.z - after.z).abs() <= STEP_TOLERANCE,
            );
        }
        let share = 100.0 * f64::from(by_real_code) / f64::from(steps);
        println!("{name}: {by_real_code} of {steps}, {share:.1}%; the textbook {by_textbook}");
        assert!(by_real_code >= by_textbook && share >= published, "{name}");
    }
}
