//! A timer's zone files, as the map tier.

use dotbsp_tests::{Converted, Sandbox, sample};

const FILE: &str = "games/g2gfast/zones/m.json";
/// For the sample `three_stages`. The end of the main track is on the top of its ladder.
const ZONES: &str = r#"[
{"type": "start", "track": 0, "point_a": [0, 256, 128], "point_b": [-256, -256, 0]},
{"type": "stage", "track": 0, "data": 2, "point_a": [640, -256, 0], "point_b": [768, 256, 128]},
{"type": "autobhop", "track": 0, "id": 7},
{"type": "end", "track": 1, "point_a": [224, -48, 0], "point_b": [320, 48, 64]},
{"type": "end", "track": 0, "point_a": [960, -256, 192], "point_b": [1088, 256, 320]}
]"#;

fn stored(game: &str) -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.adopt(game);
    sandbox.store(&format!("{game}/m"), &sample("three_stages"));
    sandbox
}

/// Each role but the spawns, with the lowest X of its place.
fn places(map: &Converted) -> Vec<(&str, f32)> {
    let places = map.manifest.roles.iter();
    places
        .filter_map(|place| Some((place.role.as_str(), place.bounds?.0.x)))
        .collect()
}

#[test]
fn the_main_tracks_zones_replace_the_roles_that_the_game_found() {
    let sandbox = stored("g2gfast");
    sandbox.write(FILE, format!("\u{feff}{}", ZONES.replace('\n', "\r\n")));
    assert_eq!(
        places(&sandbox.regen("g2gfast/m")),
        [
            ("start", -256.0),
            ("stage", 640.0),
            ("stage_2", 640.0),
            ("end", 960.0)
        ]
    );
}

#[test]
fn zones_take_the_games_own_names_and_leave_its_spawns() {
    let sandbox = stored("wipeout");
    sandbox.write("games/wipeout/zones/m.json", ZONES);
    assert_eq!(
        places(&sandbox.regen("wipeout/m")),
        [("checkpoint", 640.0), ("stage_2", 640.0), ("finish", 960.0)]
    );
}

#[test]
fn editing_a_zone_regenerates_the_map() {
    let sandbox = stored("g2gfast");
    for low in [960.0, 1000.0] {
        sandbox.write(FILE, ZONES.replace("960", &low.to_string()));
        sandbox.run("fleet --out out --accept").succeeds();
        let map = sandbox.output("g2gfast/m");
        assert_eq!(places(&map).last(), Some(&("end", low)));
    }
}

#[test]
fn a_bad_zone_file_is_refused_with_its_line_and_cause() {
    let sandbox = stored("g2gfast");
    for (text, message) in [
        ("[\n{\"type\": \"end\",", "m.json:2: this is not valid JSON"),
        ("[\n{\"track\": 0}]", "m.json:2: missing field `type`"),
        (
            "[\n\n7]",
            "m.json:3: invalid type: integer `7`, expected a zone",
        ),
        (
            "[\n{\"type\": \"end\", \"point_a\": [0, 0, 0]}]",
            "m.json:2: this end zone needs two different corners",
        ),
    ] {
        sandbox.write(FILE, text);
        sandbox.run("regen g2gfast/m --out out").exits(1, message);
    }
}
