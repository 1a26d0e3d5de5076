//! What coverage counts, what it blames on whom, its verdict, and what the ratchet guards.

use dotbsp_manifest::coverage::{Coverage, Grade, Kind};
use dotbsp_tests::{ROOM, Sandbox, checkout, compile, files_under, room_with, sample};
use dotbsp_world::Services;

const SPAWN: &str = "{ class = 'info_player_start', at = [0, 0, 1] }";
const DOOR: &str = "{ class = 'func_door', name = 'door', brushes = [{ box = [99, 0, 0, 128, 64, 96], texture = 'wood/a' }] }";

fn coverage_of(entities: &str) -> Coverage {
    let map = room_with(&format!("entities = [{SPAWN}, {DOOR}, {entities}]"));
    Sandbox::default().convert(&map).coverage
}

fn relay(link: &str) -> String {
    format!("{{ class = 'logic_relay', OnTrigger = '{link}' }}")
}

/// The total, and those that are resolved, implemented and mistakes.
fn counts(coverage: &Coverage) -> [usize; 4] {
    let links = coverage.links;
    [
        links.total,
        links.resolved,
        links.implemented,
        links.mistakes,
    ]
}

#[test]
fn a_link_counts_only_if_its_output_is_raised_and_a_client_shows_its_input() {
    let works = [1, 1, 1, 0];
    let gap = [1, 1, 0, 0];
    let prop = "{ class = 'prop_dynamic', name = 'it', model = 'models/a/barrel.mdl' }";
    let cases = [
        (relay("door,Open,,0,-1"), works),
        (relay("door,Open,,0,-1,0"), works),
        (relay("door,Open"), works),
        (
            "{ class = 'team_round_timer', OnFinished = 'door,Open,,0,-1' }".into(),
            gap,
        ),
        (format!("{}, {prop}", relay("it,Skin,1,0,-1")), works),
        (
            format!(
                "{}, {{ class = 'prop_dynamic', name = 'it' }}",
                relay("it,Skin,1,0,-1")
            ),
            gap,
        ),
        (
            format!(
                "{}, {{ class = 'color_correction', name = 'it' }}",
                relay("it,Enable,1,0,-1")
            ),
            gap,
        ),
        (
            format!(
                "{}, {{ class = 'env_texturetoggle', name = 'it', target = 'door' }}",
                relay("it,SetTextureIndex,1,0,-1")
            ),
            works,
        ),
        (
            format!(
                "{}, {{ class = 'env_texturetoggle', name = 'it', target = 'it' }}",
                relay("it,SetTextureIndex,1,0,-1")
            ),
            gap,
        ),
        (relay("nobody,Open,,0,-1"), [1, 0, 0, 0]),
        (
            format!(
                "{}, {}",
                relay("door,AddOutput,targetname gate,0,-1"),
                relay("gate,Open,,1,-1")
            ),
            [2, 2, 2, 0],
        ),
    ];
    for (entities, expected) in cases {
        let coverage = coverage_of(&entities);
        assert_eq!(counts(&coverage), expected, "{entities}");
        assert!(coverage.missing(Kind::Keys).is_empty(), "{entities}");
    }
}

#[test]
fn the_authors_mistakes_are_told_from_our_gaps() {
    let counter = "{ class = 'math_counter', name = 'count' }";
    let mistakes = [
        (relay("door,Opne,,0,-1"), "func_door.opne"),
        (
            "{ class = 'logic_relay', OnPressed = 'door,Open,,0,-1' }".into(),
            "logic_relay.onpressed",
        ),
        (
            format!("{}, {counter}", relay("count,Add,,0,-1")),
            "math_counter.add",
        ),
        (
            "{ class = 'math_counter', OutValue = 'door,FireUser1,,0,-1' }".into(),
            "func_door.fireuser1",
        ),
    ];
    for (entities, name) in mistakes {
        let coverage = coverage_of(&entities);
        assert_eq!(counts(&coverage), [1, 0, 0, 1], "{entities}");
        assert_eq!(Vec::from_iter(coverage.mistakes.keys()), [name]);
        assert!(
            coverage.missing(Kind::Inputs).is_empty() && coverage.missing(Kind::Outputs).is_empty()
        );
    }
    let coverage = coverage_of(&format!(
        "{counter}, {{ class = 'math_counter', OutValue = 'count,Add,,0,-1' }},
         {{ class = 'trigger_capture_area', name = 'area', OnCapTeam3 = 'door,Open,,0,-1' }},
         {}, {}, {}",
        relay("area,SetControlPoint,a,0,-1"),
        relay("area,SetControlPoint,b,0,-1"),
        relay("!activator,SetForcedTauntCam,1,0,-1"),
    ));
    assert_eq!(counts(&coverage), [5, 5, 1, 0]);
    assert_eq!(
        coverage.costs[&Kind::Inputs]["trigger_capture_area.setcontrolpoint"],
        2
    );
    assert_eq!(coverage.costs[&Kind::Classes]["trigger_capture_area"], 3);
}

#[test]
fn the_components_that_count_as_unseen_are_those_that_no_client_knows() {
    let sources = ["host/serve/web/src", "host/godot/src"].map(|folder| checkout().join(folder));
    let mut text = String::new();
    for folder in sources {
        for path in files_under(&folder)
            .into_keys()
            .filter(|it| !it.starts_with("generated/"))
        {
            text += &std::fs::read_to_string(folder.join(path)).unwrap();
        }
    }
    let text = text.to_lowercase().replace('_', "");
    let is_drawn = |kind: &str| {
        let kind = kind.replace('_', "");
        let uses = [
            format!("=== \"{kind}\""),
            format!(" {kind}: {{"),
            format!("knowneffect::{kind}("),
        ];
        uses.iter().any(|it| text.contains(it))
    };
    assert!(["sprite", "fog", "dynamic_light"].into_iter().all(is_drawn));
    assert_eq!(
        dotbsp_regen::UNSEEN_COMPONENTS
            .into_iter()
            .find(|it| is_drawn(it)),
        None
    );
}

#[test]
fn a_class_with_no_component_has_the_catalogues_defaults() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(
        "entities = [{ class = 'team_round_timer', name = 'clock', setup_length = 9 }]",
    ));
    let world = map.world(0);
    let clock = world.find("clock")[0];
    let keys = ["timer_length", "setup_length"].map(|key| world.key(clock, key));
    assert_eq!(keys, ["600", "9"]);
}

#[test]
fn only_keys_that_would_change_something_for_a_player_are_listed() {
    let coverage = coverage_of(
        "{ class = 'func_door', disableshadows = 1, fademindist = 9, locked_sentence = 3, loopmovesound = 0, my_note = 'x', ignoredebris = 1 },
         { class = 'water_lod_control', cheapwaterenddistance = 99 }",
    );
    assert_eq!(coverage.missing(Kind::Keys), ["func_door.ignoredebris"]);
}

#[test]
fn what_the_writer_loses_lowers_drawn_and_solid() {
    let sandbox = Sandbox::default();
    let wall = "{ class = 'func_wall', brushes = [{ box = [0, 0, 0, 200, 200, 200], texture = 'wood/a' }] }";
    let whole = sandbox
        .convert(&room_with(&format!("entities = [{wall}]")))
        .coverage
        .geometry;
    assert_eq!((whole.drawn, whole.solid), (1.0, 1.0));
    // Each row makes the writer's own filter pass over the wall.
    let faults = [
        ("materials", "match\tnodraw\nwood/a\tyes\n", (true, false)),
        (
            "classes",
            "match\ttreatment\nfunc_wall\tillusion\n",
            (false, true),
        ),
    ];
    for (table, rows, falls) in faults {
        let file = format!("games/default/rules/{table}.tsv");
        sandbox.write(&file, rows);
        let now = sandbox.regen("default/m").coverage.geometry;
        assert_eq!((now.drawn < 0.95, now.solid < 0.95), falls, "{now:?}");
        sandbox.write(&file, "");
    }
}

#[test]
fn a_row_that_changes_no_output_is_no_fix() {
    let sandbox = Sandbox::default();
    let before = sandbox.convert(&compile(&format!(
        "world = [{ROOM}, {{ box = [0, 0, 0, 64, 64, 64], texture = 'zq/a', up = 'zq/old_plank' }}]
        textures = {{ 'zq/a' = {{ colour = [200, 20, 200] }} }}
        props = [{{ model = 'models/zq.mdl', at = [100, 100, 0] }}]
        entities = [{{ class = 'ambient_generic', message = 'zq/a.wav' }}]"
    )));
    let missing = |coverage: &Coverage| {
        [Kind::Textures, Kind::Models, Kind::Sounds].map(|it| coverage.missing(it).len())
    };
    let with_rows = |texture: &str, model: &str, sound: &str| {
        sandbox.write(
            "games/default/rules/textures.tsv",
            format!("match\tstand_in\nzq/a\t{texture}\n"),
        );
        sandbox.write(
            "games/default/rules/models.tsv",
            format!("match\tshape\tsize\n*zq*\t{model}\t16 16 16\n"),
        );
        sandbox.write(
            "games/default/rules/sounds.tsv",
            format!("match\tstand_in\nzq/*\t{sound}\n"),
        );
        sandbox.regen("default/m")
    };
    let idle = with_rows("flat", "box", "neutral");
    assert!(idle.glb == before.glb);
    assert_eq!(
        [&before, &idle].map(|it| missing(&it.coverage)),
        [[1; 3]; 2]
    );
    assert_eq!(
        idle.coverage.stand_ins.matched_area(),
        before.coverage.stand_ins.matched_area()
    );
    assert_eq!(idle.coverage.stand_ins.props_shaped, 0);

    let fixed = with_rows("tile", "barrel", "bell").coverage;
    let [matched, area] = fixed.stand_ins.matched_area();
    assert_eq!(
        (missing(&fixed), matched, fixed.stand_ins.props_shaped),
        ([0; 3], area, 1)
    );
}

#[test]
fn glass_that_is_opaque_for_lack_of_a_record_is_listed_with_the_reason() {
    let sandbox = Sandbox::default();
    let mut map = compile("world = [{ room = [-64, -64, 0, 64, 64, 99], texture = 'glass/pane' }]");
    map.pak.clear();
    let coverage = sandbox.convert(&map).coverage;
    assert!(coverage.reasons[&Kind::GlassOpaque]["glass/pane"].contains("no record"));
    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\tkind\nglass/pane\topaque\n",
    );
    assert!(
        sandbox
            .regen("default/m")
            .coverage
            .missing(Kind::GlassOpaque)
            .is_empty()
    );
}

#[test]
fn the_ratchet_guards_names_implemented_links_and_found_roles() {
    let sandbox = Sandbox::default();
    let store = |sound: &str, links: &str, spawns: &str| {
        let sound = format!("{{ class = 'ambient_generic', message = 'zq/{sound}.wav' }}");
        sandbox.store(
            "default/m",
            &room_with(&format!("entities = [{spawns}, {DOOR}, {sound}, {links}]")),
        );
    };
    let (one, two_spawns) = (relay("door,Open,,0,-1"), format!("{SPAWN}, {SPAWN}"));
    let two = format!("{one}, {one}");
    store("a", &two, &two_spawns);
    sandbox.run("fleet --out out --accept").succeeds();
    let ratchet = || sandbox.run("fleet --out out --ratchet");
    store("b", &two, &two_spawns);
    ratchet().exits(
        3,
        "sounds has a name that the baseline lacks; new: zq/b.wav",
    );
    store("a", &one, &two_spawns);
    ratchet().exits(3, "implemented links fell from 2 to 1");
    store("a", &two, SPAWN);
    ratchet().exits(3, "places with the role spawn fell from 2 to 1");
    store("a", &two, &two_spawns);
    ratchet().succeeds();
}

#[test]
fn a_verdict_says_whether_a_map_can_be_started_won_and_played() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    sandbox.store("g2gfast/bare", &room_with(&format!("entities = [{SPAWN}]")));
    let timer = |link: &str| format!("{{ class = 'team_round_timer', OnFinished = '{link}' }}");
    let through = format!(
        "{}, {{ class = 'logic_relay', name = 'r', OnTrigger = 'door,Open,,0,-1' }}",
        timer("r,Trigger,,0,-1")
    );
    let cases = [
        (
            sandbox
                .convert(&compile(
                    "world = [{ room = [0, 0, 0, 64, 64, 40], texture = 'a' }]",
                ))
                .coverage,
            Grade::Unstartable,
            "there is no spawn",
        ),
        (
            sandbox.regen("g2gfast/bare").coverage,
            Grade::Unwinnable,
            "there is no end",
        ),
        (
            coverage_of(&through),
            Grade::Flawed,
            "without team_round_timer.onfinished, a door or trap misses a signal: door",
        ),
        (
            coverage_of(&timer("door,Color,0 0 0,0,-1")),
            Grade::Playable,
            "",
        ),
    ];
    for (coverage, grade, reason) in cases {
        let verdict = coverage.verdict.unwrap();
        assert_eq!(verdict.grade, grade, "{verdict:?}");
        assert!(verdict.reasons.concat().contains(reason), "{verdict:?}");
    }
}

#[test]
fn playing_adds_to_the_verdict_and_is_kept_while_the_map_is_unchanged() {
    let sandbox = Sandbox::default();
    sandbox.adopt("wipeout");
    sandbox.adopt_with("hide-n-seek", "hide_seconds = 5\nseek_seconds = 15");
    sandbox.store("hide-n-seek/maze", &sample("hedge_maze"));
    for (name, wall) in [
        ("open", ""),
        (
            "walled",
            "{ box = [0, -256, 0, 16, 256, 256], texture = 'brick/wall' }",
        ),
    ] {
        sandbox.store(&format!("wipeout/{name}"), &compile(&format!(
            "world = [{ROOM}, {wall}]\nentities = [{{ class = 'info_player_terrorist', at = [-200, 0, 1] }}]"
        )));
        let finish = r#"{"roles": [{"box": [[150, -64, 0], [250, 64, 72]], "role": "finish"}]}"#;
        sandbox.write(&format!("games/wipeout/maps/{name}.json"), finish);
    }
    let verdicts = |flag: &str| {
        let maps = sandbox
            .run(&format!("fleet --out out --json {flag}"))
            .succeeds()
            .json();
        [0, 1, 2].map(|at| maps["maps"][at]["verdict"].to_string())
    };
    assert!(
        verdicts("")
            .iter()
            .all(|it| it.contains("playable") && !it.contains("bot"))
    );
    let played = verdicts("--play");
    let [maze, open, walled] = &played;
    assert!(maze.contains("in a match of bots"), "{maze}");
    assert!(
        open.contains("playable") && open.contains("the bot finished it"),
        "{open}"
    );
    assert!(
        walled.contains("flawed") && walled.contains("did not finish"),
        "{walled}"
    );
    assert!(
        sandbox
            .text("out/report.html")
            .contains("the bot did not finish it")
    );

    let kept = "out/_report/wipeout/open.played.json";
    sandbox.write(
        kept,
        sandbox
            .text(kept)
            .replace("the bot finished", "as kept, it finished"),
    );
    assert!(verdicts("--play")[1].contains("as kept"));
    sandbox.write(
        "games/wipeout/rules/textures.tsv",
        "match\tstand_in\nbrick/*\ttile\n",
    );
    assert_eq!(verdicts("--play"), played);
}
