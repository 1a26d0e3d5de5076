//! Matches between bots on real maps. With `RECORD` set, the golden ones are written anew.

use crate::matches::list;
use crate::real_courses::store;
use dotbsp_tests::{Sandbox, checkout};
use serde_json::Value;

/// The report of a match on a map that is given as `FOLDER/FILE`, under `maps`.
fn play(game: &str, map: &str, flags: &str) -> String {
    let (sandbox, (folder, file)) = (Sandbox::default(), map.split_once('/').unwrap());
    store(
        &sandbox,
        &format!("maps/{folder}"),
        &format!("{game}/{file}"),
    );
    let id = file.to_lowercase();
    sandbox.regen(&format!("{game}/{id}"));
    let line = format!("play out/{game}/{id}/{id}.manifest.json --match --json {flags}");
    sandbox.run(&line).succeeds().stdout
}

/// As [`play`], for a match that must go as the file under the game's `matches` says.
fn play_golden(game: &str, map: &str, flags: &str) -> Value {
    let report = play(game, map, flags);
    let id = map.split_once('/').unwrap().1.to_lowercase();
    let file = checkout().join(format!("games/{game}/matches/{id}.json"));
    if std::env::var_os("RECORD").is_some() {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, &report).unwrap();
    }
    assert_eq!(report, std::fs::read_to_string(file).unwrap());
    serde_json::from_str(&report).unwrap()
}

/// Six bots play three rounds on each map, and the first map's match is golden. All but `by_the_clock` of
/// the maps must have a round that is decided by play, and each side must win a tenth of all rounds.
fn contest(game: &str, sides: [&str; 2], maps: &[&str], by_the_clock: usize) {
    let others = maps[1..].iter().map(|map| play(game, map, ""));
    let mut reports = vec![play_golden(game, maps[0], "")];
    reports.extend(others.map(|report| serde_json::from_str(&report).unwrap()));
    let is_undecided = |report: &&Value| {
        list(report, "rounds")
            .iter()
            .all(|it| it["reason"] == "time")
    };
    assert_eq!(reports.iter().filter(is_undecided).count(), by_the_clock);
    let rounds = Vec::from_iter(reports.iter().flat_map(|report| list(report, "rounds")));
    for side in sides {
        let wins = rounds.iter().filter(|it| it["winner"] == side).count();
        assert!(wins * 10 >= rounds.len(), "{side}: {rounds:?}");
    }
}

/// On `zfv_research_a0` the zombies are shut out until they take a control point, which this game has not.
#[test]
#[ignore = "needs the shared real maps"]
fn both_sides_win_at_zombie_zone() {
    let maps = [
        "real/Zm_boatescape6_remix",
        "real/zm_lila_panic_371",
        "real/zm_resident_evil_fixed",
        "real/zfv_research_a0",
        "more/zm_cbglc_b3",
    ];
    contest("zombie-zone", ["humans", "zombies"], &maps, 1);
}

#[test]
#[ignore = "needs the shared real maps"]
fn both_sides_win_at_murder_mystery() {
    let maps = [
        "real/ttt_lightsout_v3_b2",
        "real/ttt_cluedo_b5",
        "real/ttt_indianisland_a2",
        "real/ttt_warehouse_v2_b2",
        "real/ttt_whitehouse_b2",
    ];
    contest("murder-mystery", ["innocents", "traitors"], &maps, 0);
}

#[test]
#[ignore = "needs the shared real maps"]
fn both_sides_win_at_prop_hunt() {
    let maps = [
        "real/ph_office",
        "real/ph_headquarters_b3",
        "real/ph_hotel_hall_day",
    ];
    contest("prop-hunt", ["hunters", "props"], &maps, 0);
}

#[test]
#[ignore = "needs the shared real maps"]
fn both_sides_win_at_hide_n_seek() {
    let maps = ["real/hns_3run", "real/hns_legends", "real/hns_wowzOr_fixed"];
    contest("hide-n-seek", ["hiders", "seekers"], &maps, 0);
}

#[test]
#[ignore = "needs the shared real maps"]
fn a_pressed_trap_kills_one_runner_and_another_reaches_the_end() {
    let report = play_golden("deathrun", "more/dr_fufu_v6", "");
    let is_by_a_trap = |death: &Value| {
        !death["killer"].is_null() && death["cause"].to_string().contains("trigger_hurt")
    };
    assert!(list(&report, "deaths").iter().any(is_by_a_trap));
    assert!(!list(&report, "finishes").is_empty());
}

#[test]
#[ignore = "needs the shared real maps"]
fn one_is_left_standing_in_a_wipeout_arena() {
    let report = play_golden("wipeout", "real/glassfun", "--rounds 2");
    let rounds = list(&report, "rounds");
    assert!(rounds.iter().all(|round| round["reason"] == "elimination"));
}

#[test]
#[ignore = "needs the shared real maps"]
fn a_climb_is_won_by_its_buttons() {
    let flags = "--players 1 --rounds 1";
    let report = play_golden("g2gfast", "real/kz_woodstock_v2", flags);
    assert_eq!(report["rounds"][0]["reason"], "objective");
}

/// The map has no goal, so only the clock ends a round.
#[test]
#[ignore = "needs the shared real maps"]
fn builders_play_a_whole_round_in_a_playground() {
    let report = play_golden("playground", "real/firstmap", "--players 2 --rounds 1");
    assert_eq!(report["rounds"][0]["seconds"], 900.0);
}

/// `ctf_ballin`'s baskets need a rocket jump, which bots do not make, so another map has the flags.
#[test]
#[ignore = "needs the shared real maps"]
fn bots_win_by_points_by_a_hill_by_flags_and_by_a_cart() {
    let mut reports = vec![play_golden("objectives", "more/koth_cloak", "--rounds 1")];
    for map in [
        "more/cp_orange_4t_alpha",
        "real/ctf_construct",
        "more/pl_minepit",
    ] {
        reports.push(serde_json::from_str(&play("objectives", map, "")).unwrap());
    }
    for report in reports {
        let rounds = list(&report, "rounds");
        assert!(
            rounds.iter().any(|it| it["reason"] == "objective"),
            "{rounds:?}"
        );
    }
}
