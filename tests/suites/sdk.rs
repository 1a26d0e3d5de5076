//! The game team's loop outside the workspace, and the promise that level 1 never changes.

use dotbsp_loader::level1::wire::*;
use dotbsp_loader::level1::{Catalogue, catalogue};
use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, cases, checkout, files_under, read_json};
use serde_json::{Value as Json, json};
use serde_reflection::{Tracer, TracerConfig};
use std::collections::BTreeMap;
use std::process::Command;

/// Crates outside the workspace share one build folder, and use only what Cargo has already fetched.
pub fn outside(mut command: Command) -> Ran {
    command
        .env(
            "CARGO_TARGET_DIR",
            concat!(env!("CARGO_TARGET_TMPDIR"), "/outside"),
        )
        .env("CARGO_NET_OFFLINE", "true");
    command.envs(std::env::var_os("HOME").map(|home| ("HOME", home)));
    Ran::of(command)
}

fn cargo(sandbox: &Sandbox, folder: &str, line: &str) -> Ran {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(sandbox.path(folder))
        .args(line.split(' '));
    outside(cargo).succeeds()
}

#[test]
#[ignore = "builds a crate outside the workspace"]
fn a_tenth_game_is_scaffolded_built_dropped_in_and_played() {
    let sandbox = Sandbox::default();
    sandbox.run("plugin new coin-rush").succeeds();
    cargo(&sandbox, "coin-rush", "test --release").prints("1 passed");
    cargo(&sandbox, "coin-rush", "clippy --all-targets -- -D warnings");
    cargo(&sandbox, "coin-rush", "fmt --check");
    outside(sandbox.command(&["plugin", "check", "coin-rush"])).succeeds();
    outside(sandbox.command(&["plugin", "install", "coin-rush"])).succeeds();
    sandbox
        .run("plugin list")
        .prints("coin-rush  coin-rush  0.1.0");

    let map = "info_player_start | at 0 0 1\nitem_healthkit | at 100 0 16 | worth 7\ntrigger_once goal | box 200 -64 0 264 64 64 | spawnflags 1";
    sandbox.store("coin-rush/m", &cases::map(map));
    let converted = sandbox.regen("coin-rush/m");
    assert_eq!(converted.entity("goal").role.as_deref(), Some("goal"));
    assert!(converted.coverage.missing(Kind::Callables).is_empty());
    let steps =
        "{ travel = 'goal' }, { expect = 'bot.coins == 7' }, { expect = 'game.winner == bot' }";
    sandbox.write(
        "games/coin-rush/routes/m.toml",
        format!("[[segment]]\nsteps = [{steps}]"),
    );
    sandbox.run("play games/coin-rush/routes/m.toml").succeeds();
}

#[test]
#[ignore = "builds a crate outside the workspace"]
fn the_small_plugin_in_the_manual_builds_conforms_and_is_played_to_its_win() {
    let manual = include_str!("../../docs/plugins.md");
    let (_, section) = manual.split_once("## A whole small plugin").unwrap();
    let (_, code) = section.split_once("```rust\n").unwrap();
    let (code, _) = code.split_once("```").unwrap();

    let sandbox = Sandbox::default();
    sandbox.run("plugin new kit-race").succeeds();
    sandbox.write("kit-race/src/lib.rs", code);
    cargo(&sandbox, "kit-race", "clippy -- -D warnings");
    cargo(&sandbox, "kit-race", "fmt --check");
    for action in ["check", "install"] {
        outside(sandbox.command(&["plugin", action, "kit-race"])).succeeds();
    }
    let kits = [100, 200, 300].map(|x| format!("item_healthkit | at {x} 0 16\n"));
    let map = format!("info_player_start | at 0 0 1\n{}", kits.concat());
    sandbox.store("kit-race/m", &cases::map(&map));
    let steps = "{ travel = [200, 0, 0] }, { expect = 'game.phase == playing' },
        { travel = [400, 0, 0] }, { expect = 'game.winner == bot' }";
    let route = "games/kit-race/routes/m.toml";
    sandbox.write(route, format!("[[segment]]\nsteps = [{steps}]"));
    sandbox.run(&format!("play {route}")).succeeds();
}

#[test]
fn a_new_crate_overwrites_nothing_and_can_name_another_sdk() {
    let sandbox = Sandbox::default();
    sandbox.write("mine/notes.txt", "keep");
    sandbox
        .run("plugin new mine")
        .exits(1, "mine: it is there already");
    sandbox.run("plugin new ../up").exits(2, "NAME must");
    sandbox
        .run("plugin new tag --sdk mine")
        .exits(1, "mine: there is no SDK here");
    Ran::of(sandbox.command(&[
        "plugin",
        "new",
        "tag",
        "--sdk",
        checkout().to_str().unwrap(),
    ]))
    .succeeds();
    assert!(
        sandbox.text("tag/Cargo.toml").contains("plugin-api\" }")
            && !sandbox.path("tag/sdk").exists()
    );
    sandbox.run("plugin new own").succeeds();
    assert_eq!(
        files_under(&sandbox.path("own/sdk")),
        files_under(&checkout().join("plugin-api"))
    );
}

#[test]
#[ignore = "builds a crate outside the workspace"]
fn a_plugin_with_the_frozen_boundary_of_level_1_still_runs() {
    let (sandbox, fixture) = (Sandbox::default(), checkout().join("tests/fixtures/level1"));
    for file in files_under(&fixture).into_keys() {
        sandbox.write(
            &format!("frozen/{file}"),
            std::fs::read(fixture.join(&file)).unwrap(),
        );
    }
    cargo(&sandbox, "frozen", "clippy -- -D warnings");
    outside(sandbox.command(&["plugin", "install", "frozen"])).succeeds();
    outside(sandbox.command(&["plugin", "check", "frozen"])).succeeds();
    sandbox.store("frozen/m", &cases::map("info_counter c"));
    let converted = sandbox.regen("frozen/m");
    assert_eq!(
        (
            converted.manifest.metres_per_unit,
            converted.coverage.unsuited.concat()
        ),
        (0.5, "too warm".into())
    );
    assert_eq!(converted.coverage.missing(Kind::Roles), ["pole"]);
    let run = "run out/frozen/m/m.manifest.json --seconds 1";
    sandbox
        .run(&format!("{run} --restart 2 --fire 5:c:Count --save s"))
        .succeeds()
        .prints("game: counted=1 rounds=2");
    sandbox
        .run(&format!("{run} --load s --fire 80:c:Count"))
        .succeeds()
        .prints("game: counted=2 rounds=2");
}

struct Shapes(Tracer, BTreeMap<String, Json>);

impl Catalogue for Shapes {
    fn message<T: serde::Deserialize<'static>>(&mut self, name: &str) {
        self.1.insert(
            name.into(),
            json!(self.0.trace_simple_type::<T>().unwrap().0),
        );
    }
}

/// Layout checks cannot see into a message.
#[test]
fn no_message_of_level_1_has_changed() {
    let mut shapes = Shapes(Tracer::new(TracerConfig::default()), BTreeMap::new());
    macro_rules! enums {
        ($($kind:ty),*) => { $(shapes.0.trace_simple_type::<$kind>().unwrap();)* };
    }
    enums!(
        Value,
        Motion,
        Call,
        Contact,
        Progress,
        Hook,
        Course,
        Ladder,
        GlobalState,
        Stream
    );
    catalogue(&mut shapes);
    let Shapes(tracer, mut now) = shapes;
    for (name, shape) in tracer.registry().unwrap() {
        match json!(shape) {
            Json::Object(shape) if shape.contains_key("ENUM") => {
                now.extend(
                    shape["ENUM"]
                        .as_object()
                        .unwrap()
                        .iter()
                        .map(|(number, variant)| (format!("{name}::{number}"), variant.clone())),
                );
            }
            shape => _ = now.insert(name, shape),
        }
    }
    let frozen = read_json(&checkout().join("tests/fixtures/level1/messages.json"));
    assert_eq!(frozen.as_object().unwrap().len(), now.len());
    for (name, shape) in frozen.as_object().unwrap() {
        assert_eq!(now.get(name), Some(shape), "{name}");
    }
}
