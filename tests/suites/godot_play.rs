//! Games played in real Godot: the addon's scenes, the example's network, and the manual's steps.

use crate::real_courses::convert;
use dotbsp_play::recording::{Recording, replay};
use dotbsp_tests::{Ran, Sandbox, checkout, room_with, sample, shared};
use dotbsp_world::kinds::effects;
use dotbsp_world::{Settings, Timing, plain};
use serde_json::json;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

fn manifest(name: &str) -> String {
    let map = name.split_once('/').unwrap().1;
    format!("out/{name}/{map}.manifest.json")
}

/// A dedicated server with bots, and two clients, each a process of its own. Returns the winner.
fn play_a_round(folder: &str, name: &str, settings: &str) -> String {
    let sandbox = Sandbox::default();
    convert(&sandbox, folder, name);
    // The result stays up until even a slow client has shown it.
    let settings = format!("{settings}\npause_seconds = 600");
    sandbox.adopt_with(name.split_once('/').unwrap().0, &settings);
    sandbox.regen(name);
    sandbox.add_godot_project();
    let godot = |flags: &str| {
        let script = "--headless --script addons/checks/round.gd -- --maps res://out";
        sandbox.godot("", &format!("{script} {flags}"))
    };
    let flags = format!("--server {name} --bots 4 --seed 1 --listen 127.0.0.1 --port 0");
    let mut server = godot(&flags).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(server.stdout.take().unwrap());
    let mut lines = said.by_ref().lines().map(Result::unwrap);
    let port = lines.find_map(|line| Some(line.split_once(" on port ")?.1.to_owned()));
    let join = |name| {
        godot(&format!(
            "--join 127.0.0.1 --port {} --name {name}",
            port.as_ref().unwrap()
        ))
    };
    let clients = std::thread::scope(|scope| {
        let clients = ["Ann", "Ben"]
            .map(join)
            .map(|it| scope.spawn(|| Ran::of(it)));
        clients.map(|client| client.join().unwrap())
    });
    let log = std::io::read_to_string(said).unwrap();
    assert!(server.wait().unwrap().success(), "{log}");
    assert!(log.contains("as Ann") && log.contains("as Ben"), "{log}");

    let winner = log
        .lines()
        .find(|line| line.starts_with("winner: "))
        .unwrap();
    for client in clients {
        let shown = client.is_clean().prints(&format!("{winner}\n")).stdout;
        assert!(
            shown.contains("banner: ") && shown.contains(" win"),
            "{shown}"
        );
    }
    winner.replace("winner: ", "")
}

#[test]
#[ignore = "needs Godot and the shared real maps"]
fn a_server_and_two_clients_play_prop_hunt_to_the_same_winner() {
    let settings = "hide_seconds = 10\nhunt_seconds = 60";
    let winner = play_a_round("maps/real", "prop-hunt/ph_office", settings);
    assert!(["props", "hunters"].contains(&winner.as_str()), "{winner}");
}

#[test]
#[ignore = "needs Godot and the shared real maps"]
fn a_server_and_two_clients_play_deathrun_to_the_same_winner() {
    let winner = play_a_round("maps/more", "deathrun/dr_fufu_v6", "round_seconds = 90");
    assert!(
        ["runners", "activator"].contains(&winner.as_str()),
        "{winner}"
    );
}

#[test]
#[ignore = "needs Godot and the shared recordings"]
fn a_predicted_body_replays_a_bhop_run_with_no_correction() {
    let sandbox = Sandbox::default();
    let game = "plugins = []\n[movement]\nlike = 'momentum'";
    sandbox.write("games/mine/game.toml", game);
    let map = shared("recordings/paired/bhop_eazy_momentum.bsp.bz2");
    let mut regen = sandbox.command(&["regen", &map, "--game", "mine"]);
    regen.args(["--author", "A", "--page", "P", "--out", "out"]);
    Ran::of(regen).succeeds();
    let path = manifest("mine/bhop_eazy_momentum");

    let bytes = std::fs::read(shared("recordings/paired/bhop_eazy_2020.tsv")).unwrap();
    let mut recording = Recording::parse(&bytes).unwrap();
    // After its timer has stopped, the recorded game slows the player down.
    recording.rows.truncate(2704);
    let settings = Settings {
        rate: recording.rate,
        timing: Timing::Source,
        seed: 0,
    };
    let world = dotbsp_world::load(sandbox.path(&path), settings, plain::callables()).unwrap();
    let inputs = json!({
        "rate": recording.rate,
        "start": recording.rows[1].origin,
        "end": recording.rows.last().unwrap().origin,
        "commands": replay(world, &recording, &plain::callables).commands,
    });
    sandbox.write("inputs.json", inputs.to_string());
    sandbox.add_godot_project();
    let ran = sandbox.check_in_godot("predict", &format!("res://{path} inputs.json"));
    println!("{}", ran.prints("largest correction 0.0000").stdout);
}

#[test]
#[ignore = "needs Godot"]
fn the_scenes_show_blindness_disguises_weapons_menus_and_chat() {
    let sandbox = Sandbox::default();
    let names = ["prop-hunt/store_room", "playground/crate_yard"];
    for name in names {
        let (game, map) = name.split_once('/').unwrap();
        sandbox.adopt(game);
        sandbox.store(name, &sample(map));
        sandbox.regen(name);
    }
    sandbox.add_godot_project();
    sandbox.check_in_godot("screen", &names.map(manifest).join(" "));
}

#[test]
#[ignore = "needs Godot and xvfb-run"]
fn every_kind_of_effect_is_drawn_and_can_be_replaced() {
    let sandbox = Sandbox::default();
    sandbox.convert(&room_with(include_str!("../godot/effects.toml")));
    sandbox.add_godot_project();
    let kinds = Vec::from_iter(effects::ALL.iter().map(|kind| kind.name)).join(" ");
    sandbox.draw_in_godot("effects", &kinds);
}

/// The script is the manual's own. The project has nothing of the example but the addon.
#[test]
#[ignore = "needs Godot and xvfb-run"]
fn the_manuals_project_plays_from_a_pack_in_another_folder() {
    let sandbox = Sandbox::default();
    sandbox.adopt("prop-hunt");
    sandbox.write("my.bsp", sample("store_room").to_bytes());
    let regen = "regen my.bsp --game prop-hunt --author A --page P --out project/maps";
    sandbox.run(regen).succeeds();
    sandbox.add_godot_project();
    std::fs::create_dir(sandbox.path("project/addons")).unwrap();
    let [from, to] = ["addons/dot_map", "project/addons/dot_map"].map(|it| sandbox.path(it));
    std::fs::rename(from, to).unwrap();

    let manual = std::fs::read_to_string(checkout().join("docs/godot.md")).unwrap();
    let script = manual.split("```gdscript\n").nth(1).unwrap();
    for (file, text) in [
        ("maps/.gdignore", ""),
        ("game.gd", script.split_once("```").unwrap().0),
        (
            "game.tscn",
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://game.gd\" id=\"1\"]\n[node name=\"Game\" type=\"Node3D\"]\nscript = ExtResource(\"1\")",
        ),
        (
            "project.godot",
            "config_version=5\n[application]\nrun/main_scene=\"res://game.tscn\"\n[rendering]\nrenderer/rendering_method=\"gl_compatibility\"",
        ),
        ("export_presets.cfg", crate::godot::EXPORT_PRESET),
    ] {
        sandbox.write(&format!("project/{file}"), text);
    }
    std::fs::create_dir(sandbox.path("game")).unwrap();
    let export = "--headless --path project --export-pack Linux ../game/game.pck";
    Ran::of(sandbox.godot("", export)).succeeds();
    std::fs::remove_dir_all(sandbox.path("project")).unwrap();

    let script = sandbox.path("addons/checks/photograph.gd");
    let flags = format!(
        "--main-pack game.pck --script {} -- ../game.png",
        script.display()
    );
    let mut game = sandbox.godot("xvfb-run -a", &format!("--audio-driver Dummy {flags}"));
    game.current_dir(sandbox.path("game"));
    Ran::of(game)
        .is_clean()
        .prints("You are a")
        .prints("Props left");
}
