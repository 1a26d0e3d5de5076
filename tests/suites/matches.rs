//! Bots that play matches: `dotbsp play --match` and `dotbsp serve --bots`.

use dotbsp_play::matches::{Bots, Ears};
use dotbsp_tests::{Sandbox, Served, cases, read_json, room_with, sample, samples};
use dotbsp_world::{Motion, Players, Pose, Settings, Space, Vec3, plain};
use serde_json::Value;
use std::collections::BTreeSet;

/// Stores and regenerates a map, and gives the words that begin a match on it.
fn prepare(sandbox: &Sandbox, game: &str, map: &dotbsp_mapgen::MapFile, settings: &str) -> String {
    sandbox.adopt_with(game, settings);
    sandbox.store(&format!("{game}/m"), map);
    sandbox.regen(&format!("{game}/m"));
    format!("play out/{game}/m/m.manifest.json --match")
}

fn report(game: &str, entities: &str, settings: &str, flags: &str) -> Value {
    let sandbox = Sandbox::default();
    let play = prepare(&sandbox, game, &cases::map(entities), settings);
    let ran = sandbox.run(&format!("{play} --json {flags}"));
    ran.succeeds().json()
}

pub fn list<'a>(report: &'a Value, name: &str) -> &'a [Value] {
    report[name].as_array().unwrap()
}

#[test]
fn bots_decide_a_round_of_each_sample_by_play() {
    for (game, name) in samples() {
        let sandbox = Sandbox::default();
        let play = prepare(&sandbox, &game, &sample(&name), "");
        let ran = sandbox.run(&format!("{play} --players 4 --rounds 2 --json"));
        let report = ran.succeeds().json();
        let rounds = list(&report, "rounds");
        assert_eq!(rounds.len(), 2);
        assert!(
            rounds
                .iter()
                .any(|round| round["reason"] != "time" && round["winner"] != "nobody"),
            "{name}: {rounds:?}"
        );
    }
}

#[test]
fn a_match_follows_its_seed_and_leaves_paths_that_shot_draws() {
    let sandbox = Sandbox::default();
    let play = prepare(&sandbox, "zombie-zone", &sample("last_cabin"), "");
    let [first, again, other] = [1, 1, 2].map(|seed| {
        let line = format!("{play} --players 3 --rounds 1 --seed {seed} --json --path p.json");
        (sandbox.run(&line).succeeds().stdout, sandbox.read("p.json"))
    });
    assert!(first == again && first.1 != other.1);

    let paths = read_json(&sandbox.path("p.json"));
    let paths: Vec<Vec<[f32; 3]>> = serde_json::from_value(paths["paths"].clone()).unwrap();
    assert_eq!(paths.len(), 3);
    assert!(paths.iter().all(|path| path.len() > 100));
    let shot = "shot out/zombie-zone/m/m.manifest.json --path p.json --size 64x64 --out p.png";
    sandbox.run(shot).succeeds();
    sandbox
        .run(&format!("{play} --players 3 --rounds 1"))
        .succeeds()
        .prints("round  winner")
        .prints("wins:");
}

/// A person stands still in one of two sealed cells, or in the open.
#[test]
fn bots_act_on_a_player_in_sight_and_know_nothing_of_one_behind_a_wall() {
    let map = room_with(
        "entities = [
  { class = 'info_player_counterterrorist', at = [-200, 0, 1] },
  { class = 'info_player_terrorist', at = [200, 0, 1] },
  { class = 'func_wall', brushes = [{ room = [-40, 150, 0, 40, 230, 100], texture = 'brick/wall' }] },
  { class = 'func_wall', brushes = [{ room = [-40, -230, 0, 40, -150, 100], texture = 'brick/wall' }] },
]",
    );
    let sandbox = Sandbox::default();
    let settings = "hide_seconds = 1\nhint_seconds = 0";
    prepare(&sandbox, "hide-n-seek", &map, settings);
    let map = sandbox.output("hide-n-seek/m");
    let [north, south, open] = [190.0, -190.0, 0.0].map(|y| {
        let ears = Ears::default();
        let callables = plain::observed({
            let ears = ears.clone();
            move |world, call| ears.listen(world, call)
        });
        let loaded = map
            .plugins()
            .load(map.path(), Settings::default(), callables);
        let mut world = loaded.unwrap();
        let blueprint = world.blueprint().clone();
        let mut bots = Bots::seat(&mut world, &blueprint, ears, 2);
        let person = world.add_body_as("hider_spawn", 0, Pose::default());
        let (origin, angles) = (Vec3::new(0.0, y, 1.0), None);
        world.apply_motion(person, Motion::Teleport { origin, angles });
        let mut track = Vec::new();
        for _ in 0..600 {
            bots.command(&mut world);
            world.advance(1);
            let bodies = bots.players().into_iter().flat_map(|bot| world.body(bot));
            track.extend(bodies.map(|body| (body.origin, body.view)));
        }
        (world.fact(Some(person), "side").to_string(), track)
    });
    assert!(north == south);
    assert_eq!([north.0, open.0], ["hiders", "seekers"]);
}

#[test]
fn a_report_says_where_bots_died_and_which_pickups_they_never_reached() {
    let report = report(
        "zombie-zone",
        "info_player_counterterrorist | at 0 0 1\ninfo_player_terrorist | at 900 0 1
weapon_ak47 near | at 10 0 8\nweapon_awp aloft | at 0 300 908\nworld -50 250 890 50 350 900
logic_auto | OnMapSpawn gas,Enable,,8,-1
trigger_hurt gas | box -4000 -4000 0 4000 4000 200 | spawnflags 1 | damage 1000 | StartDisabled 1",
        "prepare_seconds = 5",
        "--players 2 --rounds 1",
    );
    assert_eq!(report["wins"], serde_json::json!({"zombies": 1}));
    assert_eq!(report["rounds"][0]["reason"], "elimination");
    let causes = list(&report, "deaths")
        .iter()
        .map(|it| it["cause"].as_str());
    assert!(causes.clone().count() == 2 && causes.flatten().all(|it| it.contains("gas")));
    let unreached = list(&report, "unreached_pickups");
    assert_eq!(report["pickups"], 2);
    assert!(unreached.len() == 1 && unreached[0]["name"] == "aloft");
}

#[test]
fn a_report_says_where_bots_were_stuck() {
    let report = report(
        "wipeout",
        "info_player_terrorist | at 0 0 1\ntrigger_once finish | box 900 -64 0 964 64 64 | spawnflags 1
world -100 -80 0 1000 -64 400\nworld -100 64 0 1000 80 400\nworld -116 -80 0 -100 80 400
logic_auto | OnMapSpawn wind,Enable,,1,-1
trigger_push wind | box 500 -64 0 700 64 400 | spawnflags 1 | pushdir 0 180 0 | speed 900 | StartDisabled 1",
        "round_seconds = 30",
        "--players 1 --rounds 1",
    );
    assert_eq!(report["rounds"][0]["reason"], "time");
    let x = report["stuck"][0]["at"][0].as_i64().unwrap();
    assert!((250..600).contains(&x), "{report}");
}

#[test]
fn a_match_that_cannot_be_played_says_why() {
    let sandbox = Sandbox::default();
    let play = prepare(&sandbox, "prop-hunt", &sample("store_room"), "");
    sandbox
        .run(&format!("{play} --players 1"))
        .exits(1, "its game waits for more players than 1; raise --players");
    for flags in ["--players 0", "--players 300", "--rounds 0", "--record"] {
        let flag = flags.split(' ').next().unwrap();
        sandbox.run(&format!("{play} {flags}")).exits(2, flag);
    }
    sandbox.convert(&sample("store_room"));
    sandbox
        .run("play out/default/m/m.manifest.json --match")
        .exits(1, "m.manifest.json: its game has no rounds");
}

#[test]
fn served_bots_fill_the_seats_of_a_lone_player() {
    let sandbox = Sandbox::default();
    prepare(
        &sandbox,
        "hide-n-seek",
        &sample("hedge_maze"),
        "hide_seconds = 1",
    );
    let manifest = sandbox.output("hide-n-seek/m").path();
    let served = Served::start(&sandbox, &manifest, "--play --bots 3");
    let mut client = served.join();
    client.until_it(|it| it.fact(None, "phase").as_deref() == Some("playing"));
    let places = |client: &dotbsp_tests::Client| {
        let things = client.replica.things().iter();
        let bots = things.filter(|(id, thing)| thing.body.is_some() && **id != client.player);
        let poses = bots.filter_map(|(&id, _)| client.replica.pose(id, client.clock as f64));
        BTreeSet::from_iter(poses.map(|pose| pose.origin.as_ivec3().to_array()))
    };
    client.until_it(|it| places(it).len() == 3);
    let first = places(&client);
    client.until_it(|it| places(it).is_disjoint(&first));
}
