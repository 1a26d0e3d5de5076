//! What a plugin declares: settings, weapons, the plugins that it needs, and its callables.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Peer, Sandbox, cases, flags};
use dotbsp_world::component::{Counter, HudItem};
use dotbsp_world::{Value, Weapons};

const GAME: &str = "games/flags/game.toml";

#[test]
fn game_toml_overrides_a_setting_and_the_rest_keep_their_defaults() {
    let sandbox = flags::sandbox("");
    sandbox.write(GAME, "[settings]\ncaptures = 5\n");
    let mut world = sandbox.regen("flags/m").world(0);
    world.advance(1);
    let peer = Peer::join(&mut world, None);
    let items = Vec::from_iter(peer.replica.hud().map(|(_, item)| item.clone()));
    let captures = Counter::new("Captures", 0).of(5);
    assert_eq!(
        items,
        [captures.into(), HudItem::Objective("Take it".into())]
    );
}

#[test]
fn a_wrong_name_or_value_is_an_error_with_its_line() {
    let sandbox = flags::sandbox("");
    for (line, cause) in [
        (
            "capture = 5",
            "unknown setting \"capture\"; did you mean \"captures\"?",
        ),
        (
            "captures = 10",
            "captures cannot be 10; it must be a whole number from 1 to 9",
        ),
        (
            "captures = 2.5",
            "captures cannot be 2.5; it must be a whole number",
        ),
        (
            "motto = 'Run'",
            "it must be one of \"Take it\", \"Bring it home\"",
        ),
    ] {
        sandbox.write(GAME, format!("# Ours.\n[settings]\n{line}\n"));
        let ran = sandbox.run("regen flags/m --out out");
        ran.exits(1, "game.toml:3").exits(1, cause);
    }
}

#[test]
fn the_listed_settings_can_be_pasted_back() {
    let sandbox = flags::sandbox("");
    let listed = sandbox.run("plugin settings flags");
    let listed = listed.prints("# How many captures win.").stdout;
    sandbox.write(GAME, listed.replace("captures = 3", "captures = 7"));
    let world = sandbox.regen("flags/m").world(0);
    assert_eq!(
        dotbsp_world::Services::setting(&world, "captures"),
        Value::Int(7)
    );
}

#[test]
fn a_games_folder_replaces_a_weapon_and_a_bad_row_is_named() {
    let sandbox = flags::sandbox("");
    let table = "games/flags/rules/weapons.tsv";
    sandbox.write(
        table,
        "name\tkind\tdamage\tmagazine\npistol\thitscan\t5\t12\n",
    );
    let world = sandbox.regen("flags/m").world(0);
    assert_eq!(world.weapon("pistol").unwrap().magazine, Some(12));
    assert!(world.weapon("weapon_rpg").is_some());

    for (cells, cause) in [
        ("laser\t5\t", "laser"),
        ("hitscan\t5\t90", "only the kind projectile has blast"),
    ] {
        sandbox.write(
            table,
            format!("name\tkind\tdamage\tblast\npistol\t{cells}\n"),
        );
        let ran = sandbox.run("regen flags/m --out out");
        ran.exits(1, "weapons.tsv:2").exits(1, cause);
    }
}

#[test]
fn a_game_gets_the_plugins_that_its_own_needs_or_says_which_is_missing() {
    let sandbox = Sandbox::default();
    sandbox.install(&["playground"]);
    sandbox.store("playground/m", &cases::map("info_player_start | at 0 0 1"));
    let missing = "the plugin \"playground\" needs the plugin \"physics\", which is not installed";
    sandbox
        .run("regen playground/m --out out")
        .exits(1, missing);
    sandbox.install(&["physics"]);
    assert_eq!(
        sandbox.regen("playground/m").manifest.plugins,
        ["playground", "physics"]
    );
}

#[test]
fn coverage_tells_each_callable_that_the_game_implements() {
    let (_sandbox, map) = flags::convert("trigger_hurt | box 0 0 0 8 8 8 | damage 5");
    assert_eq!(
        map.coverage.callables,
        Some(vec!["damage".into(), "event".into()])
    );
    assert_eq!(
        map.coverage.missing(Kind::Callables),
        ["effect", "move_body"]
    );
}
