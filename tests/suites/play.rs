//! `dotbsp play`: the bot on the samples, golden traces, kept runs, segments and routes.

use crate::bot::play;
use dotbsp_tests::{Sandbox, checkout, compile, read_json, sample_text};
use serde_json::json;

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
fn a_kept_run_is_replayed_in_place_of_the_search() {
    let sandbox = with_sample("foundry_run", &[]);
    let kept = "games/wipeout/routes/foundry_tour.run.json";
    sandbox.run(&format!("{TOUR} --keep")).exits(2, "--record");
    sandbox.run(&format!("{TOUR} --record --keep")).succeeds();
    sandbox
        .run(TOUR)
        .succeeds()
        .prints("by the kept run; 5 beats as in the golden trace");
    let segment = sandbox
        .run(&format!("{TOUR} --segment 3 --json"))
        .succeeds()
        .json();
    for field in ["from_checkpoint", "was_replayed", "was_compared"] {
        assert_eq!(segment["runs"][0][field], true, "{field}");
    }

    let whole = read_json(&sandbox.path(kept));
    for (inputs, cause) in [
        (
            json!([[9, 0, 0, 0, null]]),
            "the kept run no longer does this step",
        ),
        (json!([[9, 2, 0, 0, null]]), "moves harder than a key can"),
        (
            json!([[4_000_000_000_u32, 0, 0, 0, null]]),
            "has more than 1000000 ticks",
        ),
    ] {
        // These searches are a `use` and a `travel`.
        for step in [1, 2] {
            let mut edited = whole.clone();
            edited["runs"]["0"][step] = inputs.clone();
            sandbox.write(kept, edited.to_string());
            sandbox.run(TOUR).exits(1, cause);
        }
    }
}

#[test]
fn only_the_outcome_counts_in_a_golden_of_another_bot() {
    let sandbox = with_sample("foundry_run", &[]);
    let file = "games/wipeout/routes/foundry_tour.golden.json";
    let mut golden = read_json(&sandbox.path(file));
    golden["runs"]["0"][0]["changes"]["game"]["tick"] = "1".into();
    sandbox.write(file, golden.to_string());
    sandbox.run(TOUR).exits(3, "game.tick is");

    golden.as_object_mut().unwrap().remove("bot");
    sandbox.write(file, golden.to_string());
    sandbox
        .run(TOUR)
        .exits(0, "only the outcome counts")
        .prints("the outcome of 5 beats as in the golden trace");

    golden["runs"]["0"][4]["changes"]["game"]["winner"] = "helper".into();
    sandbox.write(file, golden.to_string());
    sandbox.run(TOUR).exits(3, "game.winner is");
}

#[test]
fn a_deathrun_course_is_finished_in_a_running_round() {
    let sandbox = Sandbox::default();
    sandbox.adopt("deathrun");
    sandbox.store("deathrun/m", &dotbsp_tests::sample("crusher_hall"));
    let steps = "[[segment]]\nsteps = [{ expect = 'game.phase == playing' }, { finish = true }, { expect = 'game.winner == runners' }]";
    sandbox.write(
        "games/deathrun/routes/m.toml",
        format!("fill = true\n{steps}"),
    );
    sandbox.run("play games/deathrun/routes/m.toml").succeeds();
    sandbox.write("games/deathrun/routes/m.toml", steps);
    sandbox
        .run("play games/deathrun/routes/m.toml")
        .exits(1, "game.phase is waiting");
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
