//! The two promises, held against the release 95aa005: what was written against it keeps working,
//! and what it stored opens whole.

use dotbsp_tests::release::{self, Build, PLUGINS};
use dotbsp_tests::{Ran, Sandbox, files_under, read_json};
use dotbsp_world::{Plugins, Services, Settings, SnapshotError, World, plain};

/// The released saves and traces are each the end of this run.
const RUN: &str = "--seconds 20 --players 4 --bodies";

/// Each sample's `game/map`, and its map alone.
fn maps(sandbox: &Sandbox) -> Vec<(String, String)> {
    let names = sandbox.stored_names();
    assert_eq!(names.len(), 9);
    let with_id = |name: String| (name.split_once('/').unwrap().1.to_owned(), name);
    names
        .into_iter()
        .map(with_id)
        .map(|(id, name)| (name, id))
        .collect()
}

fn manifest(name: &str, id: &str) -> String {
    format!("out/{name}/{id}.manifest.json")
}

/// The released routes, without their ending.
fn routes(sandbox: &Sandbox) -> Vec<String> {
    let files = files_under(&sandbox.path("games")).into_keys();
    let routes =
        files.filter_map(|file| Some(format!("games/{}", file.strip_suffix(".golden.json")?)));
    let routes = Vec::from_iter(routes);
    assert_eq!(routes.len(), 10);
    routes
}

/// Each plugin passes `plugin check`, and each released route plays on its released manifest as its
/// released golden says. On a regenerated map it must still finish.
fn conforms_and_plays(build: Build, level: u32) {
    let sandbox = release::files(build);
    let listed = sandbox.run("plugin list --json").json();
    for (plugin, name) in listed["plugins"].as_array().unwrap().iter().zip(PLUGINS) {
        assert_eq!(
            (&plugin["name"], &plugin["level"]),
            (&name.into(), &level.into())
        );
        let file = plugin["path"].as_str().unwrap();
        Ran::of(sandbox.command(&["plugin", "check", file, "--plugin-timeout", "300"]))
            .succeeds()
            .prints("ok  save and restore");
    }
    assert_eq!(listed["plugins"].as_array().unwrap().len(), PLUGINS.len());
    for route in routes(&sandbox) {
        let (game, id) = route["games/".len()..].split_once("/routes/").unwrap();
        let id = id.replace("foundry_tour", "foundry_run");
        let manifest = manifest(&format!("{game}/{id}"), &id);
        sandbox
            .run(&format!("play {route}.toml --seed 0 --manifest {manifest}"))
            .succeeds()
            .prints("as in the golden trace");
        // A regenerated map has today's figures for its movement profile, which lead the bot another way.
        sandbox
            .run(&format!("play {route}.toml --record"))
            .succeeds()
            .prints("finished");
    }
}

#[test]
#[ignore = "builds the released plugins from git history, and needs the released files"]
fn the_released_plugins_conform_and_play() {
    conforms_and_plays(Build::Released, 1);
}

#[test]
#[ignore = "builds the released plugins from git history, and needs the released files"]
fn their_source_compiles_unchanged_and_behaves_as_before() {
    conforms_and_plays(Build::Recompiled, dotbsp_abi::LEVEL);
}

#[test]
#[ignore = "builds the released example from git history"]
fn the_released_example_compiles_unchanged() {
    release::check_walk_example();
}

#[test]
#[ignore = "builds a crate outside the workspace, and needs the released files"]
fn a_plugin_that_the_release_scaffolded_compiles_unchanged_and_conforms() {
    let sandbox = release::files(Build::Today);
    sandbox.run("plugin new fresh").succeeds();
    std::fs::rename(sandbox.path("fresh/sdk"), sandbox.path("coin-rush/sdk")).unwrap();
    crate::sdk::outside(sandbox.command(&["plugin", "check", "coin-rush"]))
        .succeeds()
        .prints("ok  save and restore");
}

#[test]
#[ignore = "needs the released files"]
fn the_store_baselines_manifests_and_routes_open() {
    let sandbox = release::files(Build::Today);
    let stored = files_under(&sandbox.path("mapsrc/store"));
    sandbox.run("store --check").succeeds();
    for (name, id) in maps(&sandbox) {
        let output = sandbox.output(&name);
        assert_eq!(
            (&output.manifest.map, output.scene().nodes().is_empty()),
            (&id, false)
        );
        let manifest = manifest(&name, &id);
        sandbox
            .run(&format!("shot {manifest} --size 64x36 --out {id}.png"))
            .succeeds();
        let (game, _) = name.split_once('/').unwrap();
        sandbox
            .run(&format!(
                "play games/{game}/routes/{id}.toml --seed 0 --manifest {manifest}"
            ))
            .succeeds();
    }
    sandbox
        .run("fleet --out out --ratchet")
        .succeeds()
        .prints("9 regenerated");
    assert_eq!(files_under(&sandbox.path("mapsrc/store")), stored);

    // The baselines were really read: one that is made stricter fails the ratchet.
    let baseline = "games/deathrun/coverage/crusher_hall.coverage.json";
    let mut stricter = read_json(&sandbox.path(baseline));
    for listed in stricter["missing"].as_object_mut().unwrap().values_mut() {
        *listed = serde_json::json!([]);
    }
    sandbox.write(baseline, stricter.to_string());
    sandbox.run("fleet --out out --ratchet").exits(3, "");
}

#[test]
#[ignore = "builds the released plugins from git history, and needs the released files"]
fn the_traces_agree_and_the_saves_go_on_as_an_unbroken_run_does() {
    for build in [Build::Released, Build::Recompiled, Build::Today] {
        let sandbox = release::files(build);
        for (name, id) in maps(&sandbox) {
            let run = |options: &str| {
                let line = format!("run {} --json {options}", manifest(&name, &id));
                sandbox.run(&line).succeeds().json()
            };
            run(&format!(
                "{RUN} --against runs/{id}.trace.jsonl --tolerance 0 --save own.save"
            ));
            // Long enough for a round to end, and the next to begin.
            let expected = run("--seconds 400 --load own.save --trace own.jsonl");
            let found = run(&format!(
                "--seconds 400 --load runs/{id}.save --against own.jsonl --tolerance 0"
            ));
            assert_eq!(found, expected, "{name} with {build:?}");
        }
    }
}

#[test]
#[ignore = "needs the released files"]
fn a_released_save_holds_every_entity_and_is_written_again_as_version_2() {
    let sandbox = release::files(Build::Today);
    for (name, id) in maps(&sandbox) {
        let map = sandbox.output(&name);
        let mut fresh = map.world(0);
        for spawn in fresh.spawns(None).into_iter().cycle().take(4) {
            fresh.add_body(0, spawn);
        }
        fresh.advance(1334);
        let restore = |saved: &[u8]| {
            let (blueprint, components) = (fresh.blueprint().clone(), map.plugins().components());
            World::restore(blueprint, components, saved, plain::callables()).unwrap()
        };
        let restored = restore(&sandbox.read(&format!("runs/{id}.save")));
        assert_eq!(outline(&restored), outline(&fresh), "{name}");
        let again = restored.save().unwrap();
        assert_eq!(restore(&again).save().unwrap(), again, "{name}");
    }
}

/// Version 1 has no fingerprint of the roles, so the edit shows only in where the bodies are.
#[test]
#[ignore = "needs the released files"]
fn a_released_save_is_refused_when_a_body_is_at_a_role_that_has_gone() {
    let sandbox = release::files(Build::Today);
    let mut refusals = Vec::new();
    for (name, id) in maps(&sandbox) {
        let map = sandbox.output(&name);
        let mut edited = read_json(&map.path());
        edited["roles"] = serde_json::json!([]);
        sandbox.write(&manifest(&name, &id), edited.to_string());
        let plugins: Plugins = map.plugins();
        let world = plugins
            .load(map.path(), Settings::default(), plain::callables())
            .unwrap();
        let saved = sandbox.read(&format!("runs/{id}.save"));
        let blueprint = world.blueprint().clone();
        match World::restore(blueprint, plugins.components(), &saved, plain::callables()) {
            Ok(mut world) => world.advance(10),
            Err(error) => refusals.push((id, error)),
        }
    }
    assert_eq!(
        refusals,
        [("three_stages".to_owned(), SnapshotError::OtherMap)]
    );
}

/// A line for each entity, with all of it that a program can see.
fn outline(world: &World) -> Vec<String> {
    let entities = world.entities().into_iter().map(|entity| {
        let id = entity.id;
        let logic = (
            world.keys(id),
            world.links(id),
            entity.facts(),
            world.time_to_think(id),
        );
        let facts = Vec::from_iter(world.facts(Some(id)));
        let looks = (
            entity.colour,
            entity.is_visible,
            entity.solidity,
            entity.enabled,
        );
        let place = (entity.pose.origin.round(), entity.parent, entity.run);
        format!(
            "{id:?} {} {logic:?} {facts:?} {looks:?} {place:?}",
            entity.label()
        )
    });
    let whole = format!(
        "{:?} {} {:?}",
        world.now(),
        world.delivered(),
        world.events()
    );
    entities.chain([whole]).collect()
}
