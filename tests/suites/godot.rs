//! The extension in real Godot, driven by the scripts in `tests/godot`.

use crate::serve::BUTTON_ROOM;
use dotbsp_tests::{ROOM, Ran, Sandbox, compile, room_with, sample};
use serde_json::{Value, json};

pub const EXPORT_PRESET: &str = "[preset.0]\nname=\"Linux\"\nplatform=\"Linux\"\nrunnable=true\nexport_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\nbinary_format/embed_pck=false\n";
const COURSES: [&str; 2] = ["foundry_run", "garden_dash"];

fn courses() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.adopt("wipeout");
    for name in COURSES {
        sandbox.store(&format!("wipeout/{name}"), &sample(name));
    }
    sandbox.run("fleet --out out").succeeds();
    sandbox.add_godot_project();
    sandbox
}

fn manifest(name: &str) -> String {
    format!(
        "out/{name}/{}.manifest.json",
        name.split_once('/').unwrap().1
    )
}

fn button_room() -> Sandbox {
    let sandbox = Sandbox::default();
    let note = "entities = [{ class = 'game_text', name = 'note', message = '[b]hello' },
  { class = 'env_texturetoggle', name = 'toggle', target = 'lamp' },";
    sandbox.convert(&compile(&format!(
        "world = [{ROOM},
  {{ box = [-200, -16, 0, -198, 16, 128], texture = 'tools/toolsinvisibleladder' }},
  {{ box = [-256, -256, 0, -128, -128, 40], texture = 'water/pool' }},
  {{ box = [-64, 200, 0, 64, 208, 128], texture = 'tools/toolsplayerclip' }},
]\n{}\n[textures]\n'water/pool' = {{ kind = 'water' }}",
        BUTTON_ROOM.replace("entities = [", note)
    )));
    sandbox.add_godot_project();
    sandbox
}

#[test]
#[ignore = "needs Godot"]
fn a_games_own_controller_plays_the_sample_courses() {
    courses().check_in_godot("walk", "");
}

#[test]
#[ignore = "needs Godot"]
fn the_trace_equals_that_of_run() {
    let sandbox = courses();
    let foundry = "emit:5:lava_trigger:OnTrigger fire:9:door_button:Press fire:40:left_button:Press fire:41:right_button:Press emit:300:finish:OnTrigger";
    let mut traces = Vec::new();
    for (name, stimuli) in COURSES.into_iter().zip([foundry, "fire:700:spinner:Stop"]) {
        for seed in 0..5 {
            let path = manifest(&format!("wipeout/{name}"));
            sandbox.check_in_godot(
                "trace",
                &format!("res://{path} godot.jsonl {seed} 2001 {stimuli}"),
            );
            let flags = stimuli
                .replace("emit:", "--emit ")
                .replace("fire:", "--fire ");
            let compare = "--against godot.jsonl --tolerance 0";
            sandbox
                .run(&format!(
                    "run {path} --seconds 30 --seed {seed} {flags} {compare}"
                ))
                .succeeds();
            traces.push(sandbox.text("godot.jsonl"));
        }
    }
    assert!(traces[0].contains("\"Break\""));
    assert!(traces[6..].iter().any(|trace| *trace != traces[5]));
}

#[test]
#[ignore = "needs Godot"]
fn two_peers_over_enet_agree_on_door_brush_and_glass() {
    button_room().check_in_godot("peers", "");
}

#[test]
#[ignore = "needs Godot"]
fn a_clients_ladders_and_water_move_with_the_servers() {
    let sandbox = Sandbox::default();
    sandbox.convert(&room_with(
        "entities = [
  { class = 'func_movelinear', name = 'lift', movedir = '-90 0 0', movedistance = 64, speed = 64, brushes = [{ box = [0, 0, 0, 4, 32, 64], texture = 'tools/toolsinvisibleladder' }] },
  { class = 'func_water_analog', name = 'lift', movedir = '-90 0 0', movedistance = 64, speed = 64, brushes = [{ box = [64, 0, 0, 128, 64, 32], texture = 'water/pool' }] },
]
[textures]
'water/pool' = { kind = 'water' }",
    ));
    sandbox.add_godot_project();
    sandbox.check_in_godot("boxes", "");
}

#[test]
#[ignore = "needs Godot"]
fn the_node_answers_in_metres_and_its_callables_call_back() {
    button_room().check_in_godot("node", "");
}

#[test]
#[ignore = "needs Godot"]
fn a_bad_manifest_is_refused_by_name_and_the_map_before_it_stays() {
    let sandbox = button_room();
    let good: Value = serde_json::from_slice(&sandbox.read(&manifest("default/m"))).unwrap();
    sandbox.write(
        "out/default/m/cut.glb",
        &sandbox.read("out/default/m/m.glb")[..900],
    );
    let cases = [
        ("/version", json!(99), "version 99 is newer"),
        ("/entities", json!("none"), "not a valid dot-bsp-manifest"),
        ("/glb", json!("gone.glb"), "m/gone.glb: File not found"),
        ("/glb", json!("cut.glb"), "cut.glb: not a valid glb"),
        (
            "/sounds/0/file",
            json!("gone.wav"),
            "m/gone.wav: File not found",
        ),
        ("/plugins", json!(["absent"]), "needs the plugin \"absent\""),
        ("/metres_per_unit", json!(0), "metres_per_unit"),
        ("/movement/width", json!(-1), "each number must lie between"),
        // An index that points nowhere is a part that is left out.
        ("/entities/5/brush_model", json!(999), "OK: "),
        ("/brush_models/0/hulls/0/points", json!([]), "OK: "),
    ];
    let mut paths = vec!["nothing.json".to_owned()];
    for (number, (field, value, _)) in cases.iter().enumerate() {
        let mut bad = good.clone();
        *bad.pointer_mut(field).unwrap() = value.clone();
        paths.push(format!("out/default/m/{number}.json"));
        sandbox.write(&paths[number + 1], bad.to_string());
    }
    let ran = sandbox.check_in_godot("refuse", &paths.join(" "));
    let lines = ran
        .stdout
        .lines()
        .skip_while(|line| !line.contains("nothing.json"));
    let lines = Vec::from_iter(lines);
    for (number, (.., message)) in cases.iter().enumerate() {
        assert!(lines[number + 1].contains(message), "{lines:#?}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn an_export_takes_the_map_along_and_it_loads_from_the_pack() {
    let sandbox = button_room();
    sandbox.write("export_presets.cfg", EXPORT_PRESET);
    // The editor opens this scene, with a manifest that is no manifest.
    let broken = "parent=\".\"]\nmanifest = \"res://player.gd\"";
    let scene = sandbox
        .text("solo.tscn")
        .replacen("parent=\".\"]", broken, 1);
    sandbox.write("solo.tscn", scene);
    Ran::of(sandbox.godot("", "--headless --editor --quit-after 200 solo.tscn"))
        .exits(0, "res://player.gd: not a valid dot-bsp-manifest");
    Ran::of(sandbox.godot("", "--headless --export-pack Linux game.pck")).succeeds();
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    sandbox.check_in_godot("packed", "game.pck");
}

#[test]
#[ignore = "needs Godot and xvfb-run"]
fn what_godot_draws_agrees_with_shot() {
    let sandbox = courses();
    let [first, second] = COURSES.map(|name| manifest(&format!("wipeout/{name}")));
    let script = format!("addons/checks/picture.gd -- 1 {first} godot0.png {second} godot1.png");
    let flags = format!("--audio-driver Dummy --script {script}");
    Ran::of(sandbox.godot("xvfb-run -a", &flags)).is_clean();
    for (number, path) in [first, second].iter().enumerate() {
        sandbox.assert_drawn_as_by_shot(&format!("godot{number}.png"), path);
    }
}

#[test]
#[ignore = "needs Godot and the shared real maps"]
fn every_real_map_loads_and_runs_with_no_engine_error() {
    let sandbox = crate::real_maps::converted();
    sandbox.add_godot_project();
    let maps = Vec::from_iter(sandbox.stored_names().iter().map(|name| manifest(name)));
    let ran = sandbox.check_in_godot("soak", &maps.join(" "));
    println!("{}", ran.prints("51 maps").stdout);
}
