//! `dotbsp run` and `dotbsp store --scripts`.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, room_with, sample};
use serde_json::{Value, json};

const COUNTER: &str = r#"{ "classname" "math_counter" "targetname" "count" "max" "2" "OnHitMax" "wall,Break,,0.5,-1" "OnHitMax" "wall,Dance,,0,-1" }
{ "classname" "func_breakable" "targetname" "wall" "OnBreak" "console,Command,say done;quit,0,-1" }
{ "classname" "point_servercommand" "targetname" "console" }"#;
const TWICE: &str = "run m.ent --seconds 1 --fire 3:count:Add:1 --fire 5:COUNT:Add:1";

pub fn trace(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    sandbox
        .text(file)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn with_counter() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("m.ent", COUNTER);
    sandbox
}

#[test]
fn a_counter_breaks_a_wall_at_its_limit_and_the_rest_is_reported() {
    let sandbox = with_counter();
    let ran = sandbox
        .run(&format!("{TWICE} --trace t.jsonl"))
        .succeeds()
        .prints("tick 38: chat done");
    ran.prints("input func_breakable.dance")
        .prints("command quit");
    let lines = trace(&sandbox, "t.jsonl");
    assert_eq!(
        (lines.len(), &lines[0]["tick"], &lines[0]["format"]),
        (5, &json!(3), &json!("dot-bsp-trace"))
    );
    let expected = json!({ "tick": 38, "caller": "count", "output": "OnHitMax", "target": "wall", "class": "func_breakable", "input": "Break", "param": "", "activator": "player" });
    assert_eq!(lines[3], expected);
    sandbox
        .run(&format!("{TWICE} --timing source"))
        .prints("tick 39: chat done");
}

#[test]
fn against_allows_its_tolerance_and_names_the_first_difference() {
    let sandbox = with_counter();
    sandbox.run(&format!("{TWICE} --trace t.jsonl")).succeeds();
    let compare = |edit: &dyn Fn(String) -> String, more: &str| {
        sandbox.write("edited.jsonl", edit(sandbox.text("t.jsonl")));
        sandbox.run(&format!("{TWICE} --against edited.jsonl {more}"))
    };
    compare(
        &|text| format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")),
        "--tolerance 0",
    )
    .succeeds();
    compare(&|text| text.replace(":38", ":39"), "").succeeds();
    compare(&|text| text.replace(":38", ":40"), "").exits(3, "edited.jsonl:4: the tick differs");
    compare(&|text| text.replace("Break", "Kill"), "")
        .exits(3, "edited.jsonl:4: the input differs");
    compare(
        &|text| text.lines().take(4).collect::<Vec<_>>().join("\n"),
        "",
    )
    .exits(3, "the run also has tick 38: console.Command");
    compare(&|text| text.replace("\"version\":1", "\"version\":2"), "")
        .exits(1, "version 2 is newer");
    compare(&|text| text + "junk", "").exits(1, "edited.jsonl:6: not a line of a trace");
}

#[test]
fn a_saved_run_goes_on_as_an_unbroken_one() {
    let sandbox = Sandbox::default();
    sandbox.convert(&sample("garden_dash"));
    let run = |more: &str| {
        sandbox
            .run(&format!("run out/default/m/m.manifest.json {more}"))
            .succeeds()
    };
    run("--seconds 18 --seed 4 --bodies --trace whole --save end");
    run("--seconds 3 --seed 4 --bodies --trace first --save half");
    run("--seconds 15 --load half --trace second --save again");
    let ticks = |file: &str| {
        trace(&sandbox, file)
            .into_iter()
            .map(|line| format!("{} {}", line["tick"], line["input"]))
    };
    assert!(
        ticks("second").count() > 1 && ticks("whole").eq(ticks("first").chain(ticks("second")))
    );
    assert!(sandbox.read("end") == sandbox.read("again"));
}

#[test]
fn bad_input_is_refused_by_file_and_cause() {
    let sandbox = with_counter();
    sandbox.write("cut.ent", "{ classname a }\n{ b");
    sandbox.write("empty.ent", "");
    for (line, status, message) in [
        (
            "cut.ent --seconds 1",
            1,
            "cut.ent: damaged: entity 1, on line 2",
        ),
        ("empty.ent --seconds 1", 1, "empty.ent: there is no entity"),
        (
            "my.bsp --seconds 1",
            1,
            "my.bsp: name the <map>.manifest.json",
        ),
        (
            "m.ent --seconds 1 --load m.ent",
            1,
            "m.ent: not a dotbsp snapshot",
        ),
        (
            "m.ent --seconds 1 --emit 0:nobody:OnTrigger",
            1,
            "nothing has the name or class nobody",
        ),
        (
            "m.ent --seconds 1 --fire 500:count:Add",
            0,
            "nothing is done in tick 500",
        ),
        ("m.ent --seconds 1 --fire count:Add", 2, "TICK:TARGET:INPUT"),
        (
            "m.ent --seconds 1 --emit 0:count:OnHitMux",
            0,
            "count has no link on OnHitMux",
        ),
        ("m.ent --seconds 1 --rate 0", 2, "from 1 to 10000"),
    ] {
        sandbox.run(&format!("run {line}")).exits(status, message);
    }
    Ran::of(sandbox.command(&[
        "run",
        "m.ent",
        "--seconds",
        "0",
        "--fire",
        "0:console:Command:say \x1b[2J",
    ]))
    .prints("chat \\u{1b}[2J");
}

#[test]
fn scripts_are_listed_and_a_forged_operation_is_not_replayed() {
    let sandbox = Sandbox::default();
    let converted = sandbox.convert(&room_with(
        "entities = [{ class = 'lua_run', name = 'known', Code = 'game.CleanUpMap()' }, { class = 'lua_run', name = 'other', Code = 'os.exit()' },
            { class = 'logic_script', vscripts = 'a.nut', OnUser1 = ['known,RunCode,,0,-1', 'other,RunCode,,0,-1', '!self,RunScriptCode,Go(),0,-1'] }]",
    ));
    assert_eq!(
        Vec::from_iter(converted.manifest.scripts.iter().map(|script| &script.text)),
        ["os.exit()", "a.nut", "Go()"]
    );
    assert_eq!(converted.coverage.links.implemented, 1);
    assert_eq!(
        converted.coverage.reasons[&Kind::Inputs]["logic_script.runscriptcode"],
        "VScript is never run, and this snippet matches no template"
    );
    let listed = sandbox.run("store --scripts --json").succeeds().json();
    assert_eq!(
        (
            listed["scripts"].as_array().unwrap().len(),
            &listed["scripts"][0]["operation"]
        ),
        (4, &json!("cleanup_map"))
    );

    let manifest = "out/default/m/m.manifest.json";
    let run = || {
        sandbox
            .run(&format!(
                "run {manifest} --seconds 1 --fire 0:lua_run:RunCode"
            ))
            .succeeds()
    };
    run()
        .prints("tick 0: script.cleanup_map")
        .prints("script os.exit()");
    sandbox.write(
        manifest,
        sandbox.text(manifest).replace("cleanup_map", "format_disk"),
    );
    assert!(
        !run()
            .prints("not on the whitelist")
            .stdout
            .contains("format_disk")
    );
}

#[test]
fn a_game_sets_its_movement_profile() {
    let sandbox = Sandbox::default();
    sandbox.store("mine/m", &room_with(""));
    let set = |table: &str| {
        sandbox.write(
            "games/mine/game.toml",
            format!("plugins = []\n[movement]\n{table}"),
        )
    };
    for (like, height) in [
        ("base", 72.0),
        ("hl2", 72.0),
        ("TF2", 82.0),
        ("cs", 62.0),
        ("momentum", 62.0),
    ] {
        set(&format!("like = '{like}'\ngravity = 300"));
        let movement = sandbox.regen("mine/m").manifest.movement;
        assert_eq!((movement.height, movement.gravity), (height, 300.0));
    }
    set("like = 'momentum'\njump_lift = 0");
    let mechanics = sandbox.regen("mine/m").manifest.mechanics;
    assert_eq!((mechanics.jump_lift, mechanics.ground_reach), (0.0, 1.0));
    assert_eq!(mechanics.air_crouch_lift, 0.5);
    set("gravity = 300\n[movement.version_21]\ngravity = 400");
    sandbox.store("mine/newer", &dotbsp_tests::cases::map("version 21"));
    let gravity = |name| sandbox.regen(name).manifest.movement.gravity;
    assert_eq!([gravity("mine/m"), gravity("mine/newer")], [300.0, 400.0]);
    for (table, message) in [
        ("version_21 = 1", "`version_21` must be a table"),
        ("version_21 = { gravty = 1 }", "unknown field `gravty`"),
        ("jump_lft = 1", "did you mean \"jump_lift\""),
        ("ground_reach = 99", "ground_reach must lie between"),
        ("landing = 'soft'", "unknown variant `soft`"),
        ("like = 'css'", "did you mean \"cs\""),
        ("gravty = 1", "unknown field `gravty`"),
        ("width = 0", "must be at least 1"),
    ] {
        set(table);
        sandbox
            .run("regen mine/m --out out")
            .exits(1, "game.toml:2")
            .exits(1, message);
    }
}
