//! The bot on small maps: what it can do, and failing for the right reason.

use dotbsp_tests::cases::map;
use dotbsp_tests::{Ran, Sandbox};

const PIT: &str = "trigger_hurt | box 200 -200 0 800 200 8 | spawnflags 1 | damage 999";
const GOAL: &str = "info_target goal | at 900 0 8";

/// A map, written as in `tests/cases`, in a walled yard with a spawn at the origin.
fn yard(profile: &str, entities: &str) -> Sandbox {
    let walls = "world -216 -216 0 -200 216 600\nworld 1000 -216 0 1016 216 600\nworld -216 -216 0 1016 -200 600\nworld -216 200 0 1016 216 600";
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/mine/game.toml",
        format!("plugins = []\n[movement]\nlike = '{profile}'"),
    );
    sandbox.store(
        "mine/r",
        &map(&format!(
            "info_player_start | at 0 0 1\n{walls}\n{entities}"
        )),
    );
    sandbox
}

fn play_in(sandbox: &Sandbox, header: &str, steps: &str) -> Ran {
    sandbox.write(
        "r.toml",
        format!("{header}\n[[segment]]\nsteps = [{steps}]"),
    );
    sandbox.run("play r.toml")
}

pub fn play(entities: &str, header: &str, steps: &str) -> Ran {
    play_in(&yard("base", entities), header, steps)
}

/// It must get past the obstacle unhurt.
fn passes(profile: &str, obstacle: &str) {
    let sandbox = yard(profile, &format!("{GOAL}\n{obstacle}"));
    play_in(
        &sandbox,
        "",
        "{ travel = 'goal' }, { expect = 'bot.health == 100' }",
    )
    .succeeds();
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
    let ways = [
        ("a crouch-jump", "world 200 -200 0 700 200 66".to_owned()),
        ("props that push back", (-8..=3).map(|row| format!("prop_physics_multiplayer | at 400 {} 0 | model models/barrel.mdl\n", row * 24)).collect()),
        ("a crawl", "world 200 -200 40 700 200 600".into()),
        ("stepping stones", format!("{PIT}\nworld 330 -20 0 370 20 16\nworld 500 60 0 540 100 16\nworld 660 -20 0 700 20 16")),
        ("a dive", "world 100 -200 0 116 200 16\nworld 400 -200 48 420 200 600\nworld 116 -200 0 700 200 150 water".into()),
        ("a teleport", format!("{PIT}\ntrigger_teleport | box -150 100 0 -100 150 64 | spawnflags 1 | target goal")),
        ("an updraught", "world 200 -200 0 700 200 300\ntrigger_push | box 120 -40 0 200 40 300 | spawnflags 1 | pushdir -90 0 0 | speed 1400\nworld 700 -200 0 1000 200 9 water".into()),
        ("a door behind a relay", "func_door d | box 400 -200 0 416 200 600 | movedir -90 0 0 | speed 400 | wait -1\nlogic_relay r | OnTrigger d,Open,,1\nfunc_button | box -200 -8 50 -192 8 66 | spawnflags 1025 | OnPressed >r".into()),
        ("a timed hazard", "trigger_hurt h | box 200 -200 0 500 200 600 | spawnflags 1 | damage 999\nlogic_timer | RefireTime 4 | OnTimer h,Toggle".into()),
        ("a ferry", format!("{PIT}\nfunc_movelinear f | box 200 -48 0 296 48 16 | MoveDistance 504 | speed 150 | OnFullyOpen f,Close,,1 | OnFullyClosed f,Open,,1\nlogic_auto | OnMapSpawn f,Open")),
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
        &format!("info_target goal | at 900 0 8\n{PIT}"),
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
fn it_walks_a_ledge_that_is_three_units_wide() {
    passes("cs", &format!("{PIT}\nworld 150 197 0 850 200 16"));
}

/// Without strafing, a jump clears about 225 units.
#[test]
fn it_strafes_through_a_long_jump() {
    passes(
        "cs",
        &format!("{PIT}\nworld 100 -200 0 400 200 16\nworld 640 -200 0 850 200 16"),
    );
}

#[test]
fn it_jumps_round_a_corner() {
    let ledges = "world 150 160 0 440 200 16\nworld 536 160 0 850 200 16";
    passes(
        "timer",
        &format!("{PIT}\n{ledges}\nworld 480 130 0 496 200 600"),
    );
}

/// The last gap is too wide for a jump from rest, and there is no room for a run-up.
#[test]
fn it_keeps_its_speed_over_blocks_that_send_back_whoever_lingers() {
    let block = |x: i32| {
        format!(
            "world {x} -16 0 {0} 16 16
            trigger_multiple | box {x} -16 16 {0} 16 17 | spawnflags 1 | wait 0.01 | OnTrigger !activator,AddOutput,targetname late,0.09 | OnTrigger !activator,AddOutput,targetname default,0.13
            trigger_teleport | box {x} -16 16 {0} 16 17 | spawnflags 1 | filtername f | target back",
            x + 32
        )
    };
    let pit = "trigger_teleport | box 60 -200 0 880 200 8 | spawnflags 1 | target back";
    let logic = "info_target back | at 0 0 1\nfilter_activator_name f | filtername late";
    passes(
        "timer",
        &format!("{pit}\n{logic}\n{}\n{}", block(250), block(540)),
    );
}

#[test]
fn it_hops_over_blocks_that_sink() {
    let block = |x: i32| {
        format!(
            "func_door | box {x} -24 0 {} 24 16 | movedir 90 0 0 | speed 40 | wait 1 | spawnflags 1024\n",
            x + 48
        )
    };
    passes(
        "cs",
        &format!("{PIT}\n{}", [300, 470, 640].map(block).concat()),
    );
}

#[test]
fn it_jumps_from_ladder_to_ladder() {
    let ladder = |x: i32| {
        format!(
            "world {x} 198 20 {} 200 300 tools/toolsinvisibleladder\n",
            x + 32
        )
    };
    passes(
        "cs",
        &format!("{PIT}\n{}", [260, 410, 560, 710].map(ladder).concat()),
    );
}

#[test]
fn it_jumps_off_a_booster() {
    let booster = "trigger_multiple | box 200 -32 0 264 32 4 | spawnflags 1 | OnEndTouch !activator,AddOutput,basevelocity 0 0 400";
    passes("timer", &format!("{booster}\nworld 320 -200 0 700 200 240"));
}

/// It starts on a ledge, and the far one is 800 units away and only 60 lower.
#[test]
fn it_surfs_a_ramp() {
    let start = "trigger_teleport | box -200 -200 0 700 200 64 | spawnflags 1 | target top\ninfo_target top | at -180 150 401";
    let ledges = "world -200 -200 390 -120 200 400\nworld 680 -200 0 760 200 340";
    passes(
        "timer",
        &format!("{start}\n{ledges}\nworld -100 40 200 660 200 420 ramp 0,1"),
    );
}

/// No link leads from the button to anything in the way: it names the body, and so changes what a teleport does.
#[test]
fn it_explores_when_it_sees_no_way() {
    let button = "func_button | box -200 -8 50 -192 8 66 | spawnflags 1025 | OnPressed !activator,AddOutput,targetname vip";
    let teleport = "trigger_teleport | box 100 100 0 160 160 64 | spawnflags 1 | filtername f | target goal\nfilter_activator_name f | filtername vip";
    passes(
        "cs",
        &format!("world 800 -200 0 816 200 600\n{button}\n{teleport}"),
    );
}

#[test]
fn travel_takes_a_class_for_an_unnamed_entity() {
    let sandbox = yard(
        "base",
        "info_landmark | at 300 0 8\ninfo_landmark | at 600 100 8\ntrigger_once far | box 560 60 0 640 140 64 | spawnflags 1",
    );
    for (name, is_far) in [("info_landmark", false), ("info_landmark#2", true)] {
        let steps = format!(
            "{{ travel = '{name}' }}, {{ wait = 0.5 }}, {{ expect = 'far.exists != {is_far}' }}"
        );
        play_in(&sandbox, "", &steps).succeeds();
    }
    play_in(&sandbox, "", "{ travel = 'info_landmark#3' }")
        .exits(1, "nothing has the role or name");
}

/// The goal is just behind the wall beside the spawn, and the way leads off in the other direction.
#[test]
fn a_failure_gives_the_far_end_of_the_way_with_a_picture() {
    let sandbox = yard(
        "cs",
        "info_target goal | at -150 0 8\nworld -100 -200 0 -84 200 600",
    );
    let ran = play_in(&sandbox, "", "{ travel = 'goal' }")
        .exits(1, "the far end of its way")
        .exits(1, "a wall is in the way")
        .exits(1, "It tried");
    let (_, file) = ran.stderr.split_once("A picture of that is in ").unwrap();
    let picture = image::open(file.trim()).unwrap().into_rgb8();
    // Each half shows the red end of the path.
    for half in [0..640, 640..1280] {
        let mut pixels = picture.enumerate_pixels();
        assert!(pixels.any(|(x, _, pixel)| half.contains(&x) && pixel[0] > 225 && pixel[1] < 30));
    }
    let run = sandbox.run("play r.toml --json --picture p.png").json()["runs"][0].take();
    assert!(run["failure"]["farthest"][0].as_f64().unwrap() > 900.0);
    assert_eq!(run["picture"], "p.png");
    assert!(sandbox.read("p.png") == std::fs::read(file.trim()).unwrap());
}

#[test]
fn with_no_route_it_starts_the_clock_before_it_stops_it() {
    let play = |start_flags: u32| {
        let sandbox = Sandbox::default();
        sandbox.adopt("g2gfast");
        let entities = format!(
            "info_player_start | at 0 0 1
             func_button climb_startbutton | box -200 -8 50 -192 8 66 | spawnflags {start_flags}
             func_button climb_endbutton | box 300 -8 50 308 8 66 | spawnflags 1025"
        );
        sandbox.store("g2gfast/m", &map(&entities));
        sandbox.regen("g2gfast/m");
        sandbox.run("play out/g2gfast/m/m.manifest.json")
    };
    play(1025).succeeds().prints("finished at");
    play(3073).exits(1, "climb_startbutton (func_button) is locked");
}
