//! `dotbsp play`: the bot on the samples, golden traces, segments, and failing for the right reason.

use dotbsp_tests::cases::map;
use dotbsp_tests::{Ran, Sandbox, checkout, compile, read_json, sample_text};

/// The checkout's own routes and goldens, and a sample that has been edited.
fn with_sample(name: &str, edits: &[(&str, &str)]) -> Sandbox {
    let (sandbox, mut text) = (Sandbox::default(), sample_text(name));
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    sandbox.adopt("wipeout");
    sandbox.store(&format!("wipeout/{name}"), &compile(&text));
    sandbox
}

const TOUR: &str = "play games/wipeout/routes/foundry_tour.toml";

/// Plays steps on a small map, written as in `tests/cases`, in a walled yard with a spawn at the origin.
fn play(entities: &str, header: &str, steps: &str) -> Ran {
    let walls = "world -216 -216 0 -200 216 600\nworld 1000 -216 0 1016 216 600\nworld -216 -216 0 1016 -200 600\nworld -216 200 0 1016 216 600";
    let sandbox = Sandbox::default();
    sandbox.store(
        "default/r",
        &map(&format!(
            "info_player_start | at 0 0 1\n{walls}\n{entities}"
        )),
    );
    sandbox.write(
        "r.toml",
        format!("{header}\n[[segment]]\nsteps = [{steps}]"),
    );
    sandbox.run("play r.toml")
}

#[test]
fn the_bot_finishes_both_samples_on_ten_seeds_as_the_goldens_say() {
    for name in ["foundry_run", "garden_dash"] {
        let ran = with_sample(name, &[])
            .run(&format!("play games/wipeout/routes/{name}.toml"))
            .succeeds();
        assert_eq!(
            ran.stdout.matches("1 beat as in the golden trace").count(),
            10
        );
    }
    // The seeds do deal every lane.
    let golden = read_json(&checkout().join("games/wipeout/routes/garden_dash.golden.json"));
    for lane in ["lane_1", "lane_2", "lane_3"] {
        assert!(
            golden["runs"]
                .as_object()
                .unwrap()
                .values()
                .any(|run| run[0]["changes"][lane]["enabled"] == "true"),
            "{lane}"
        );
    }
}

#[test]
fn a_broken_map_fails_at_the_right_beat() {
    let tour = |edit| with_sample("foundry_run", &[edit]).run(TOUR);
    tour(("tools/toolsinvisibleladder", "metal/girder"))
        .exits(
            1,
            "failed before the beat \"gallery\": left_button (func_button) is out of reach",
        )
        .exits(1, "a wall is in the way");
    tour((", OnPressed = \"front_door,Open,,0,-1\"", ""))
        .exits(
            1,
            "foundry_tour.toml:15: seed 0 failed before the beat \"door open\"",
        )
        .exits(1, "front_door.stage is closed");
    tour(("lava_hurt,Enable,,3", "lava_hurt,Enable,,4"))
        .exits(3, "diverged at the beat \"lava on\"")
        .exits(3, "game.tick is");
}

#[test]
fn an_ambient_effect_changes_no_golden() {
    let sparks = "{ class = \"env_spark\", at = [0, 0, 99], spawnflags = 64 },\n{ class = \"light_environment\"";
    let edits = [
        ("{ class = \"light_environment\"", sparks),
        ("lava_steam,TurnOn,,3", "lava_steam,TurnOn,,1"),
    ];
    with_sample("foundry_run", &edits)
        .run(TOUR)
        .succeeds()
        .prints("5 beats as in the golden trace");
    with_sample("garden_dash", &edits[..1])
        .run("play games/wipeout/routes/garden_dash.toml --seed 3")
        .succeeds()
        .prints("as in the golden trace");
}

#[test]
fn a_loaded_segment_agrees_with_a_carried_one() {
    let sandbox = with_sample("foundry_run", &[]);
    let segment = || {
        sandbox
            .run(&format!("{TOUR} --segment 3 --checkpoints saved --json"))
            .succeeds()
            .json()["runs"][0]
            .take()
    };
    let (carried, saved) = (segment(), dotbsp_tests::files_under(&sandbox.path("saved")));
    let loaded = segment();
    assert_eq!(
        [
            &carried["from_checkpoint"],
            &loaded["from_checkpoint"],
            &loaded["was_compared"]
        ],
        [false, true, true]
    );
    assert!(saved.len() == 3 && saved == dotbsp_tests::files_under(&sandbox.path("saved")));
    sandbox
        .run(&format!("{TOUR} --segment 4"))
        .exits(2, "the route has 3 segments");
}

#[test]
fn record_writes_the_golden_that_is_committed() {
    let (sandbox, golden) = (
        with_sample("foundry_run", &[]),
        "games/wipeout/routes/foundry_tour.golden.json",
    );
    let committed = sandbox.read(golden);
    std::fs::remove_file(sandbox.path(golden)).unwrap();
    sandbox.run(TOUR).exits(1, "--record writes it");
    sandbox.run(&format!("{TOUR} --record")).succeeds();
    assert!(sandbox.read(golden) == committed);
}

#[test]
fn a_manifest_is_played_by_roles_and_its_path_is_drawn() {
    let manifest = "out/wipeout/foundry_run/foundry_run.manifest.json";
    let sandbox = with_sample("foundry_run", &[]);
    sandbox.regen("wipeout/foundry_run");
    sandbox
        .run(&format!("play {manifest} --path path.json"))
        .succeeds()
        .prints("finished");
    sandbox
        .run(&format!(
            "shot {manifest} --path path.json --size 320x180 --out p.png"
        ))
        .succeeds();
    let picture = image::load_from_memory(&sandbox.read("p.png"))
        .unwrap()
        .into_rgb8();
    let ends = [[0, 255], [255, 0]].map(|[red, green]| {
        picture
            .pixels()
            .any(|pixel| pixel[0].abs_diff(red) < 30 && pixel[1].abs_diff(green) < 30)
    });
    assert_eq!(ends, [true; 2]);

    let sandbox = with_sample(
        "foundry_run",
        &[("wall_count,Add,1,0,1", "nobody,Add,1,0,1")],
    );
    sandbox.regen("wipeout/foundry_run");
    let ran = sandbox
        .run(&format!("play {manifest} --json"))
        .exits(1, "blocked by last_wall");
    assert!(
        ran.json()["runs"][0]["failure"]["farthest"][0]
            .as_f64()
            .unwrap()
            > 2200.0
    );
}

#[test]
fn a_use_or_a_shot_that_achieves_nothing_fails_with_its_cause() {
    let button = "func_button it | box 300 -8 50 308 8 66";
    let cases = [
        (
            format!("{button} | spawnflags 3073"),
            "use",
            "it (func_button) is locked",
        ),
        (
            format!("{button} | spawnflags 1"),
            "use",
            "does not answer the use key",
        ),
        (
            "func_button it | box 300 -8 400 308 8 416 | spawnflags 1025".into(),
            "use",
            "is out of reach",
        ),
        (
            format!("{button} | spawnflags 1025\nfunc_wall cage | box 290 -18 40 318 18 76"),
            "use",
            "is blocked by cage",
        ),
        (
            "trigger_brush it | box 300 -8 50 308 8 66".into(),
            "use",
            "changed nothing",
        ),
        (
            "func_breakable it | box 300 -8 50 308 8 66 | health 0".into(),
            "break",
            "takes no damage",
        ),
        (String::new(), "use", "nothing has the role or name it"),
    ];
    for (entities, verb, cause) in cases {
        play(&entities, "", &format!("{{ {verb} = 'it' }}")).exits(1, cause);
    }
    play(
        &format!("{button} | spawnflags 1025 | wait -1"),
        "",
        "{ use = 'it' }, { use = 'it' }",
    )
    .exits(1, "changed nothing");
}

#[test]
fn the_navigator_finds_its_own_way() {
    let pit = "trigger_hurt | box 200 -200 0 800 200 8 | spawnflags 1 | damage 999";
    let ways = [
        ("a crouch-jump", "world 200 -200 0 700 200 66".to_owned()),
        ("props that push back", (-8..=3).map(|row| format!("prop_physics_multiplayer | at 400 {} 0 | model models/barrel.mdl\n", row * 24)).collect()),
        ("a crawl", "world 200 -200 40 700 200 600".into()),
        ("stepping stones", format!("{pit}\nworld 330 -20 0 370 20 16\nworld 500 60 0 540 100 16\nworld 660 -20 0 700 20 16")),
        ("a dive", "world 100 -200 0 116 200 16\nworld 400 -200 48 420 200 600\nworld 116 -200 0 700 200 150 water".into()),
        ("a teleport", format!("{pit}\ntrigger_teleport | box -150 100 0 -100 150 64 | spawnflags 1 | target goal")),
        ("an updraught", "world 200 -200 0 700 200 300\ntrigger_push | box 120 -40 0 200 40 300 | spawnflags 1 | pushdir -90 0 0 | speed 1400\nworld 700 -200 0 1000 200 9 water".into()),
        ("a door behind a relay", "func_door d | box 400 -200 0 416 200 600 | movedir -90 0 0 | speed 400 | wait -1\nlogic_relay r | OnTrigger d,Open,,1\nfunc_button | box -200 -8 50 -192 8 66 | spawnflags 1025 | OnPressed >r".into()),
        ("a timed hazard", "trigger_hurt h | box 200 -200 0 500 200 600 | spawnflags 1 | damage 999\nlogic_timer | RefireTime 4 | OnTimer h,Toggle".into()),
        ("a ferry", format!("{pit}\nfunc_movelinear f | box 200 -48 0 296 48 16 | MoveDistance 504 | speed 150 | OnFullyOpen f,Close,,1 | OnFullyClosed f,Open,,1\nlogic_auto | OnMapSpawn f,Open")),
        ("a lift", "world 300 -200 0 700 200 250\nfunc_plat | box 200 -48 242 300 48 250 | height 242\nworld 700 -200 0 1000 200 9 water".into()),
        ("a button to shoot", "func_door d | box 400 -200 0 416 200 600 | movedir -90 0 0 | speed 400 | wait -1\nfunc_button | box -200 -8 400 -192 8 416 | spawnflags 513 | OnPressed d,Open".into()),
("a lift with a trigger on it", "world 300 -200 0 700 200 250\nfunc_movelinear f | box 200 -48 0 300 48 8 | movedir -90 0 0 | MoveDistance 242\ntrigger_once | box 240 -16 8 280 16 40 | spawnflags 1 | OnTrigger f,Open\nworld 700 -200 0 1000 200 9 water".into()),
("a ladder up and one down", "world 300 -200 0 700 200 560\nworld 298 -16 0 300 16 560 tools/toolsinvisibleladder\nworld 700 -16 0 702 16 560 tools/toolsinvisibleladder".into()),
("a useable ladder", "world 300 -200 0 700 200 200\nfunc_useableladder | point0 282 0 1 | point1 282 0 204\ninfo_ladder_dismount | at 330 0 201".into()),
    ];
    for (way, entities) in ways {
        let ran = play(
            &format!("info_target goal | at 900 0 8\n{entities}"),
            "",
            "{ travel = 'goal' }, { expect = 'bot.health == 100' }",
        );
        assert_eq!(ran.status, Some(0), "{way}: {}", ran.stderr);
    }
    play(
        &format!("info_target goal | at 900 0 8\n{pit}"),
        "",
        "{ travel = 'goal' }",
    )
    .exits(1, "the trigger_hurt at");
}

#[test]
fn standing_where_a_volume_is_does_not_count_unless_it_lets_the_body_in() {
    let goal = "trigger_once goal | box 600 -200 0 700 200 64 | spawnflags 1";
    for (more, cause) in [
        ("| StartDisabled 1", "goal (trigger_once) is switched off"),
        (
            "| filtername f\nfilter_activator_name f | filtername vip",
            "do not let it in",
        ),
        (
            "\nlogic_auto | OnMapSpawn goal,Kill,,1",
            "was removed before it got there",
        ),
    ] {
        play(&format!("{goal} {more}"), "", "{ travel = 'goal' }").exits(1, cause);
    }
    let switched = format!(
        "{goal} | StartDisabled 1\nfunc_button | box -200 -8 50 -192 8 66 | spawnflags 1025 | OnPressed goal,Enable"
    );
    play(&switched, "", "{ travel = 'goal' }").succeeds();
    play(
        "func_breakable it | box 100 -8 50 108 8 66\nlogic_auto | OnMapSpawn it,Kill,,0.8",
        "",
        "{ break = 'it' }",
    )
    .exits(1, "went without being shot");
}

#[test]
fn only_a_probe_may_jump_to_a_state() {
    let steps = "{ put = [500, 0, 1] }, { fire = 'n:Add:2' }, { expect = 'n.value >= 2' }";
    play("math_counter n", "probe = true", steps)
        .succeeds()
        .prints("the probe passed");
    play("math_counter n", "", steps).exits(1, "r.toml:3: a playthrough never jumps");
    play(
        "world 200 -200 0 300 200 40",
        "",
        "{ travel = [120, 0, 0] }, { jump = [250, 0, 40], after = 0.1 }",
    )
    .succeeds()
    .prints("finished with hints");
    play("", "", "{ jump = [250, 0, 400] }").exits(1, "did not land at (250, 0, 400)");
}

#[test]
fn a_wrong_route_is_refused_by_line_and_cause() {
    for (header, steps, cause) in [
        ("", "{ travle = 'a' }", "r.toml:3: unknown field `travle`"),
        (
            "",
            "{ wait = 1, beat = 'a' }",
            "r.toml:3: a step is exactly one of",
        ),
        ("", "{ expect = 'a is b' }", "is not a condition"),
        ("", "{ body = 'x', wait = 1 }", "no body called \"x\""),
        (
            "",
            "{ expect = 'bot.helth > 1' }",
            "bot has no helth; it has alive, gravity, health",
        ),
        (
            "",
            "{ expect = 'dooor.exists == false' }",
            "the map has nothing called dooor",
        ),
        ("", "{ expect = 'bot.origin > 1' }", "which is not a number"),
        ("probe = true", "{ fire = 'nobody:Open' }", "target nobody"),
        ("version = 2\nnew = 1", "", "route version 2 is newer"),
    ] {
        play("", header, steps).exits(1, cause);
    }
}
