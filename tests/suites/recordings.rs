//! `play --recording`, on recordings that are worked out from the laws of motion.

use dotbsp_tests::{Sandbox, compile, read_json};
use glam::{DVec3, dvec3};

const MANIFEST: &str = "out/mine/m/m.manifest.json";
const HEADER: &str = "tick\tx\ty\tz\tpitch\tyaw\tbuttons\n";
const EXIT: DVec3 = dvec3(0.0, 500.0, 600.0);
const DUCK: u32 = 4;
const LEFT: u32 = 512;
const RIGHT: u32 = 1024;

/// A floor and these entities, under `momentum`.
fn with_entities(entities: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/mine/game.toml",
        "plugins = []\n[movement]\nlike = 'momentum'",
    );
    let floor = "{ box = [-1024, -1024, -16, 1024, 1024, 0], texture = 'concrete/floor' }";
    let map = compile(&format!("world = [{floor}]\nentities = [{entities}]"));
    sandbox.store("mine/m", &map);
    sandbox.regen("mine/m");
    sandbox
}

/// One ahead of the thrown body, and one below where it starts. Both lead to [`EXIT`], facing a yaw of 270.
fn with_teleports() -> Sandbox {
    with_entities(
        "{ class = 'trigger_teleport', target = 'exit', spawnflags = '1', brushes = [
            { box = [214, -64, 0, 300, 64, 900], texture = 'tools/toolstrigger' },
            { box = [-100, -64, 0, 100, 64, 158], texture = 'tools/toolstrigger' },
        ] },
        { class = 'info_teleport_destination', name = 'exit', at = [0, 500, 600], angles = '0 270 0' }",
    )
}

/// Where a thrown body is after so many seconds.
fn thrown(seconds: f64) -> DVec3 {
    dvec3(400.0, 0.0, 200.0 - 400.0 * seconds) * seconds + DVec3::Z * 300.0
}

/// 100 rows, each with the position, yaw and buttons that `row` gives for its tick.
fn recording(rate: &str, row: impl Fn(f64) -> (DVec3, f64, u32)) -> String {
    let mut text = format!("# tick_rate: {rate}\n{HEADER}");
    for tick in 0..100 {
        let (DVec3 { x, y, z }, yaw, buttons) = row(tick.into());
        text += &format!("{tick}\t{x}\t{y}\t{z}\t0\t{yaw}\t{buttons}\n");
    }
    text
}

fn throw() -> String {
    recording("100", |tick| (thrown(tick / 100.0), 0.0, 0))
}

fn play(sandbox: &Sandbox, recording: impl AsRef<[u8]>, options: &str) -> dotbsp_tests::Ran {
    sandbox.write("run.tsv", recording);
    sandbox.run(&format!("play {MANIFEST} --recording run.tsv {options}"))
}

#[track_caller]
fn assert_exact(sandbox: &Sandbox, recording: impl AsRef<[u8]>) {
    let report = play(sandbox, recording, "--json").succeeds().json();
    assert_eq!(report["within"], 100);
    assert!(
        report["largest_distance"].as_f64().unwrap() < 0.001,
        "{report}"
    );
}

#[test]
fn a_run_that_begins_in_the_air_is_followed_at_its_own_rate() {
    let sandbox = with_entities("");
    for (rate, seconds) in [("128", 1.0 / 128.0), ("100", 0.01), ("66.667", 0.015)] {
        // The crouch begins before the first row, between the first two, or later.
        for crouch_tick in [0.0, 1.0, 30.0] {
            let row = |tick: f64| {
                let origin = thrown(tick * seconds) + DVec3::Z * 500.0;
                if (crouch_tick..60.0).contains(&tick) {
                    (origin + DVec3::Z * 8.5, 0.0, DUCK)
                } else {
                    (origin, 0.0, 0)
                }
            };
            assert_exact(&sandbox, recording(rate, row));
        }
    }
    play(&sandbox, throw(), "")
        .succeeds()
        .prints("100 of 100 ticks (100.0%) lie within 2 units");
}

#[test]
fn a_divergence_is_described_and_the_body_is_never_corrected() {
    let sandbox = with_entities(
        "{ class = 'func_wall', name = 'pane', brushes = [{ box = [217, -64, 0, 230, 64, 900], texture = 'brick/wall' }] }",
    );
    play(&sandbox, throw(), "--path path.json")
        .exits(3, "run.tsv:54: at tick 51 the body is 3.03 units")
        .prints("51 of 100 ticks")
        .prints("recorded  at (204.00, 0.00, 297.96), velocity (400.00, 0.00, -204.00)")
        .prints("body      at (200.97, 0.00, 297.96), velocity (96.8")
        .prints("touching  func_wall \"pane\"");
    let paths = read_json(&sandbox.path("path.json"))["paths"].take();
    let last_x = [0, 1].map(|path| paths[path][99][0].as_f64().unwrap().round());
    assert_eq!(last_x, [201.0, 396.0]);
    assert_eq!(paths[0].as_array().unwrap().len(), 100);

    let shot = format!("shot {MANIFEST} --path path.json --size 320x180 --out p.png");
    sandbox.run(&shot).succeeds();
    let picture = image::load_from_memory(&sandbox.read("p.png")).unwrap();
    let picture = picture.into_rgb8();
    assert!(picture.pixels().any(|pixel| pixel.0 == [40, 130, 255]));
    assert!(
        picture
            .pixels()
            .any(|pixel| pixel[1] == 255 && pixel[2] < 30)
    );

    // Other positions after the first two leave the body's path as it was.
    let elsewhere = recording("100", |tick| (thrown(tick.min(1.0) / 100.0), 0.0, 0));
    let ran = play(&sandbox, elsewhere, "--path path.json --json").exits(3, "at tick 2");
    assert_eq!(read_json(&sandbox.path("path.json"))["paths"][0], paths[0]);
    let divergence = &ran.json()["divergence"];
    assert_eq!(divergence["tick"], 2);
    assert_eq!(divergence["body"]["touching"], serde_json::json!([]));
}

#[test]
fn the_view_that_a_teleport_wrote_does_not_steer_the_step_into_it() {
    let sandbox = with_teleports();
    // Facing along Y, the right key asks for nothing that the body lacks. Facing the other way, it would stop it.
    let row = |tick: f64| {
        let origin = thrown(tick / 100.0);
        let moved = origin - thrown(0.5) + EXIT;
        match tick as u32 {
            ..50 => (origin, 90.0, RIGHT),
            50 => (moved, -90.0, RIGHT),
            _ => (moved, -90.0, 0),
        }
    };
    assert_exact(&sandbox, recording("100", row));
}

#[test]
fn a_half_press_is_inferred_from_the_view_that_a_teleport_leaves() {
    let sandbox = with_teleports();
    // In tick 10 the left key outweighs the right, and turns the body back to 30 units a second.
    let turned_back = |tick: f64| thrown(tick / 100.0).with_x(36.0 - 0.3 * (tick - 9.0));
    let row = |tick: f64| match tick as u32 {
        ..10 => (thrown(tick / 100.0), -90.0, LEFT),
        10 => (turned_back(tick), 90.0, LEFT | RIGHT),
        11..90 => (turned_back(tick), 90.0, 0),
        _ => (turned_back(tick) - turned_back(90.0) + EXIT, 270.0, 0),
    };
    assert_exact(&sandbox, recording("100", row));
    play(&sandbox, recording("100", row), "").prints("half pressed at tick 10:");

    // The same positions are no evidence without that view.
    let unturned = recording("100", |tick| {
        let (origin, yaw, buttons) = row(tick);
        (origin, yaw.min(90.0), buttons)
    });
    play(&sandbox, unturned, "").exits(3, "at tick 10 ");
}

#[test]
fn momentum_slows_its_player_once_the_timer_stops() {
    let sandbox = with_entities("");
    let slowed = recording("100", |tick| {
        let late = (tick - 50.0).max(0.0);
        let ticks = tick - late + 9.0 * (1.0 - 0.9_f64.powf(late));
        (thrown(ticks / 100.0), 0.0, 0)
    });
    let header = |format: &str| format!("# format: {format}\n# timer_stop: 50\n");
    assert_exact(&sandbox, header("Momentum MOMR 1") + &slowed);
    assert_exact(&sandbox, header("shavit 9") + &throw());
}

#[test]
fn saved_forms_read_alike_and_other_columns_are_ignored() {
    let sandbox = with_entities("");
    let mut reordered = String::from("\u{feff}\"# Tick_Rate: 100\"\t\t\r\n");
    for line in throw().to_uppercase().lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').rev().collect();
        reordered += &format!("vz\t{}\tnote\t\r\n\r\n", cells.join("\t"));
    }
    assert_exact(&sandbox, &reordered);
    let utf16 = reordered.encode_utf16().flat_map(u16::to_le_bytes);
    assert_exact(&sandbox, Vec::from_iter(utf16));

    play(&sandbox, throw() + "100\t\t\t\t0\t0\t0\n", "--path p.json")
        .succeeds()
        .prints("100 of 100 ticks");
    let paths = read_json(&sandbox.path("p.json"))["paths"].take();
    assert_eq!(paths[0].as_array().unwrap().len(), 101);
}

#[test]
fn a_bad_recording_is_refused_with_its_line_and_the_cause() {
    let sandbox = with_entities("");
    let good = format!("# tick_rate: 100\n{HEADER}0\t1\t2\t3\t4\t5\t6\n1\t7\t8\t9\t4\t5\t0\n");
    for (from, to, message) in [
        ("# tick_rate: 100", "", "run.tsv: it does not give its tick"),
        (": 100", ": 0", "run.tsv:1: tick_rate is \"0\""),
        ("\tyaw", "\tjaw", "run.tsv:2: the header has no \"yaw\""),
        ("\tyaw", "\tX", "run.tsv:2: the column \"x\" appears twice"),
        ("\t7", "\t7,5", "run.tsv:4: x is \"7,5\""),
        ("\t7", "\tNaN", "run.tsv:4: x is \"NaN\""),
        ("\t9", "\t", "run.tsv:4: the \"z\" cell is empty"),
        ("7\t8\t9", "\t\t", "run.tsv:4: the first two rows need x"),
        ("\t6", "\t6.5", "run.tsv:3: buttons is \"6.5\""),
        ("\t6", "\t6\t1", "run.tsv:3: this row has more cells"),
        ("\n1\t", "\n2\t", "run.tsv:4: tick 2 follows tick 0"),
        ("\n1\t", "\n#\t", "run.tsv: a recording needs at least two"),
    ] {
        play(&sandbox, good.replace(from, to), "").exits(1, message);
    }
    let absent = format!("play {MANIFEST} --recording absent.tsv");
    sandbox.run(&absent).exits(1, "absent.tsv");
    let with_route = "play route.toml --recording run.tsv";
    sandbox.run(with_route).exits(2, "goes with a MANIFEST");
    play(&sandbox, good, "--record").exits(2, "cannot be used with");
}
