//! The runtime as a library: budgets, callables, random streams and snapshots.

use dotbsp_tests::cases::{Stage, map};
use dotbsp_tests::{blueprint, sample};
use dotbsp_world::{
    Callables, Pose, Report, Services, Settings, SnapshotError, Space, Vec3, World, plain,
};

fn world(entities: &str, seed: u64, callables: Callables) -> World {
    World::new(
        blueprint(&map(entities)),
        dotbsp_world::components(),
        Settings {
            seed,
            ..Settings::default()
        },
        callables,
    )
}

fn unhandled(world: &World) -> Vec<String> {
    world.unhandled().map(|item| item.what.to_owned()).collect()
}

#[test]
fn a_runaway_is_cut_off_and_named_and_the_map_runs_on() {
    let cases = [
        (
            "logic_relay go | spawnflags 2 | OnTrigger >pong | OnTrigger >pong\nlogic_relay pong | spawnflags 2 | OnTrigger >go",
            "zero-delay cycle through go, pong",
        ),
        (
            "logic_relay go | spawnflags 2 | OnTrigger >go@0.02 | OnTrigger >go@0.02 | OnTrigger >go@0.02",
            "runaway events from go",
        ),
        (
            "logic_relay go | OnTrigger t,ForceSpawn\npoint_template t | Template01 egg\nlogic_relay egg | OnSpawn t,ForceSpawn | OnSpawn t,ForceSpawn",
            "runaway template t",
        ),
    ];
    for (entities, report) in cases {
        let mut world = world(
            &format!("{entities}\nlogic_auto | OnMapSpawn late,Kill,,0.2\ninfo_target late"),
            0,
            plain::callables(),
        );
        world.send_input("go", "Trigger", "", None);
        world.advance(30);
        assert_eq!(unhandled(&world), [report]);
        assert!(world.find("late").is_empty(), "{report}");
    }
}

#[test]
fn fan_out_and_filters_have_budgets_too() {
    let crowd = "logic_relay go | spawnflags 2 | OnTrigger >go\n".repeat(300);
    let filters = (0..20).map(|at| {
        format!(
            "filter_multi f{at}{}\n",
            (1..=5)
                .map(|slot| format!(" | Filter0{slot} f{}", at + 1))
                .collect::<String>()
        )
    });
    let mut world = world(
        &filters.chain([crowd]).collect::<String>(),
        0,
        plain::callables(),
    );
    world.send_input("go", "Trigger", "", None);
    world.send_input("f0", "TestActivator", "", None);
    world.advance(2);
    assert_eq!(
        unhandled(&world)[..2],
        ["runaway broadcast from go", "runaway filter f1"]
    );
    assert!(world.delivered() < 1_100_000);
}

#[test]
fn a_delay_that_rounds_down_is_not_overtaken() {
    let laps = |rate| {
        let blueprint = blueprint(&map(
            "logic_relay go | OnTrigger >back@0.5\nlogic_relay back | OnTrigger >go | OnTrigger laps,Add,1\nmath_counter laps",
        ));
        let mut world = World::new(
            blueprint,
            dotbsp_world::components(),
            Settings {
                rate,
                ..Settings::default()
            },
            plain::callables(),
        );
        world.send_input("go", "Trigger", "", None);
        world.advance((5.3 * rate) as u64);
        world.entity(world.find("laps")[0]).unwrap().facts()[0]
            .1
            .to_string()
    };
    assert_eq!([33.0, 1.0 / 0.015, 128.0].map(laps), ["10"; 3]);
}

#[test]
fn a_callable_that_is_left_out_is_counted_and_does_nothing() {
    let entities = "trigger_hurt | box -64 -64 0 64 64 64 | spawnflags 1 | damage 20\ntrigger_push | box -64 -64 0 64 64 64 | spawnflags 1\nenv_sprite\ngame_player_equip | weapon_knife 1";
    let run = |callables| {
        let mut world = world(entities, 0, callables);
        let player = world.add_body(0, Pose::default());
        world.advance(5);
        let body = world.body(player).unwrap();
        (unhandled(&world), body.health, body.origin.x > 0.0)
    };
    assert_eq!(
        run(Callables::default()),
        (
            ["damage", "effect", "event", "move_body"]
                .map(|name| format!("callable {name}"))
                .into(),
            100,
            false
        )
    );
    assert_eq!(run(plain::callables()), (vec![], 90, true));
}

#[test]
fn a_callable_can_call_back_into_the_world() {
    let event = Box::new(|world: &mut World, _| {
        world.advance(50);
        world.restart_round();
    });
    let mut world = world(
        "game_text t | spawnflags 1",
        0,
        Callables {
            event: Some(event),
            ..plain::callables()
        },
    );
    world.send_input("t", "Display", "", None);
    world.advance(1);
    assert_eq!(
        (world.now().0, world.round(), world.find("t").len()),
        (1, 1, 1)
    );
}

#[test]
fn a_spark_never_changes_a_random_pick() {
    let picks = |seed, more: &str| {
        let mut world = world(
            &format!(
                "logic_timer | RefireTime 0.015 | OnTimer k,PickRandom | OnTimer s,SparkOnce\nlogic_case k | OnCase01 >A | OnCase02 >B\n{more}"
            ),
            seed,
            plain::callables(),
        );
        world.start_trace();
        world.advance(64);
        world
            .take_trace()
            .into_iter()
            .filter(|line| line.input == "Trigger")
            .map(|line| line.target)
            .collect::<String>()
    };
    assert_eq!(picks(1, "env_spark s"), picks(1, ""));
    assert_ne!(picks(1, ""), picks(2, ""));
}

#[test]
fn a_shuffle_deals_every_case_before_any_again() {
    let mut stage = Stage::new(blueprint(&map(
        "logic_case k | OnCase01 >A | OnCase05 >B | OnCase16 >C",
    )));
    (0..60).for_each(|_| stage.perform("fire k PickRandomShuffle"));
    let dealt: Vec<_> = stage
        .tick()
        .into_iter()
        .map(|(name, _)| name)
        .filter(|name| name != "k")
        .collect();
    assert!(
        dealt.len() == 60
            && dealt.windows(2).all(|pair| pair[0] != pair[1])
            && dealt.chunks(3).all(|deal| deal[0] != deal[2]),
        "{dealt:?}"
    );
}

#[test]
fn a_snapshot_is_refused_by_name_when_it_does_not_fit() {
    let (saved, other) = (
        world("logic_timer", 0, plain::callables()),
        world("logic_relay", 0, plain::callables()),
    );
    let restore = |into: &World, bytes: &[u8]| {
        World::restore(
            into.blueprint().clone(),
            dotbsp_world::components(),
            bytes,
            plain::callables(),
        )
        .err()
    };
    let bytes = saved.save().unwrap();
    let edited = |at: usize| [&bytes[..at], &[bytes[at] ^ 2], &bytes[at + 1..]].concat();
    assert_eq!(restore(&saved, &bytes), None);
    assert_eq!(restore(&other, &bytes), Some(SnapshotError::OtherMap));
    assert_eq!(restore(&saved, b"{}"), Some(SnapshotError::Foreign));
    let newer = [&bytes[..17], &[3], &bytes[18..]].concat();
    assert_eq!(restore(&saved, &newer), Some(SnapshotError::Newer(3)));
    assert_eq!(restore(&saved, &edited(60)), Some(SnapshotError::Damaged));
}

#[test]
fn a_body_that_the_game_moves_touches_what_it_passes() {
    let mut world = world(
        "trigger_once gate | box 100 -64 0 101 64 64 | spawnflags 1\nfunc_door d | box 317 -64 0 325 64 64 | spawnflags 1024 | lip -50",
        0,
        plain::callables(),
    );
    let player = world.add_player(0, Pose::default());
    world.report_body(
        player,
        Report {
            origin: Vec3::X * 300.5,
            ..Report::default()
        },
    );
    world.advance(10);
    assert_eq!(world.body(player).unwrap().origin, Vec3::X * 300.5);
    assert!(
        world.find("gate").is_empty() && world.pose(world.find("d")[0]).unwrap().origin.x > 330.0
    );
}

#[test]
fn ladders_and_water_are_offered_as_boxes() {
    let world = World::new(
        blueprint(&sample("garden_dash")),
        dotbsp_world::components(),
        Settings::default(),
        plain::callables(),
    );
    assert_eq!(
        world.ladder_boxes(),
        [[
            Vec3::new(2748.0, 240.0, 0.0),
            Vec3::new(2750.0, 272.0, 256.0)
        ]]
    );
    assert_eq!(
        world.water_boxes(),
        [[
            Vec3::new(640.0, -368.0, -128.0),
            Vec3::new(960.0, 368.0, -12.0)
        ]]
    );
}
