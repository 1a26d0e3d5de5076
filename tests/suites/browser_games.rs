//! Each game in the page, where one person plays against bots to the end of a round.

use crate::browser::drive;
use dotbsp_tests::{Sandbox, Served, room_with};

const LIGHT: &str = "{ class = 'light', at = [0, 0, 200], _light = '255 255 255 400' }";
const SPAWNS: &str = "{ class = 'info_player_counterterrorist', at = [-200, -40, 1] },
  { class = 'info_player_counterterrorist', at = [-200, 40, 1] },
  { class = 'info_player_terrorist', at = [-100, 200, 1] },
  { class = 'info_player_terrorist', at = [-100, -200, 1] }";

fn zone(name: &str, [from, to]: [i32; 2]) -> String {
    format!(
        "{{ class = 'trigger_multiple', name = '{name}', spawnflags = 1, brushes = [
  {{ box = [{from}, -250, 0, {to}, 250, 128], texture = 'tools/toolstrigger' }}] }}"
    )
}

/// The page must read `objective`, and then a result that matches `result`.
fn play(game: &str, entities: &str, settings: &str, bots: usize, objective: &str, result: &str) {
    let (sandbox, name) = (Sandbox::default(), format!("{game}/m"));
    sandbox.adopt_with(game, &format!("pause_seconds = 4\n{settings}"));
    let map = room_with(&format!("entities = [{LIGHT}, {SPAWNS}, {entities}]"));
    sandbox.store(&name, &map);
    let flags = format!("--play --bots {bots}");
    let served = Served::start(&sandbox, &sandbox.regen(&name).path(), &flags);
    let arguments = [&served.address(), game, objective, result];
    drive("against-bots.js", &arguments.map(str::to_owned));
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn wipeout() {
    let (finish, settings) = (zone("finish", [150, 250]), "last_call_seconds = 2");
    play(
        "wipeout",
        &finish,
        settings,
        2,
        "reach the finish",
        "wins.*The first to finish",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn deathrun() {
    let finish = zone("finish", [150, 250]);
    play(
        "deathrun",
        &finish,
        "",
        2,
        "traps?",
        "The runners win.*has reached the finish",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn zombie_zone() {
    let settings = "prepare_seconds = 2\nplayers_per_zombie = 2";
    play(
        "zombie-zone",
        "",
        settings,
        3,
        "zombie|infect",
        "The zombies win.*No human is left",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn murder_mystery() {
    let guns = [-150, -50, 50, 150]
        .map(|y| format!("{{ class = 'weapon_zm_shotgun', at = [0, {y}, 8] }}"));
    let settings = "prepare_seconds = 2\nround_seconds = 30";
    play(
        "murder-mystery",
        &guns.join(","),
        settings,
        2,
        "traitor",
        "win.*The traitor was.*dead",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn prop_hunt() {
    let drum =
        "{ class = 'prop_physics', at = [0, 150, 0], model = 'models/props_c17/oildrum001.mdl' }";
    let settings = "hide_seconds = 3\ntaunt_seconds = 2\nplayers_per_hunter = 2";
    play(
        "prop-hunt",
        drum,
        settings,
        3,
        "hidden|disguised",
        "The hunters win.*Every prop has been found",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn hide_n_seek() {
    let settings = "hide_seconds = 2\nplayers_per_seeker = 2";
    play(
        "hide-n-seek",
        "",
        settings,
        3,
        "seeker|hider",
        "The seekers win.*Every hider has been caught",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn playground() {
    let goal = zone("goal", [100, 250]);
    play(
        "playground",
        &goal,
        "",
        2,
        "into the goal",
        "wins.*Their prop is in the goal",
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn g2gfast() {
    let zones = [
        zone("zone_start", [-250, -50]),
        zone("zone_end", [150, 250]),
    ];
    play(
        "g2gfast",
        &zones.join(","),
        "",
        2,
        "Get to the end",
        "wins.*The fastest run took",
    );
}
