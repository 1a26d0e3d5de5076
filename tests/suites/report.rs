//! The HTML report of a fleet.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::art::middle_hue;
use dotbsp_tests::{Sandbox, compile, room_with};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

/// Three maps lack one sound. One lacks more, under names that mean something to a page or a table.
fn fleet() -> Sandbox {
    let sandbox = Sandbox::default();
    let sound = "{ class = 'ambient_generic', message = 'zq/common.wav' }";
    let odd = format!(
        "{sound}, {{ class = '{MARKUP}' }}, {{ class = \"=cmd|x\\t#*\" }},
         {{ class = 'ambient_generic', message = 'zq/alone.wav' }}, {{ class = 'prop_dynamic', model = 'models/zq.mdl' }},
         {{ class = 'func_brush', brushes = [{{ box = [0, 0, 0, 8, 8, 8], texture = '+zq|</pre>' }}] }}"
    );
    for (name, entities) in [("a", sound), ("b", sound), ("c#&%20", &odd)] {
        let map = room_with(&format!("sky = '{name}'\nentities = [{entities}]"));
        sandbox.store(&format!("default/{name}"), &map);
    }
    sandbox.run("fleet --out out --accept").succeeds();
    sandbox
}

/// Two maps of one game and one of another, each of which lacks one thing of every table. None has a baseline.
fn lacking() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("games/other/game.toml", "plugins = []");
    // Nobody can stand in the low one.
    for (name, height) in [("default/a", 256), ("default/b", 40), ("other/c", 256)] {
        let mut map = compile(&format!(
            "world = [{{ room = [-256, -256, 0, 256, 256, {height}], texture = 'glass/pane', up = 'zq/zq' }}]
            textures = {{ 'zq/zq' = {{ colour = [200, 20, 200] }} }}
            props = [{{ model = \"models/zq's.mdl\", at = [99, 0, 0] }}]
            entities = [{{ class = 'ambient_generic', message = 'zq/a.wav' }},
              {{ class = 'game_text_zq', name = 'note' }}, {{ class = 'team_round_timer', name = 'clock' }},
              {{ class = 'logic_auto', OnMapSpawn = ['note,Display,,0,-1', 'clock,Pause,,0,-1'] }}]"
        ));
        map.pak.clear();
        sandbox.store(name, &map);
    }
    sandbox.run("fleet --out out").succeeds();
    sandbox
}

#[test]
fn only_rows_that_help_are_drafted_whole_and_each_counts_its_games_apart() {
    let sandbox = lacking();
    let maps = "2 maps of default, 1 map of other";
    assert_eq!(
        sandbox.text("out/_report/sounds.tsv"),
        format!("match\tstand_in\tnote\n# zq/a.wav\t?\t{maps}\n")
    );
    let classes = sandbox.text("out/_report/classes.tsv");
    assert!(
        classes.contains("\ngame_text_zq\tpoint\tgame_text\t")
            && classes.contains("\n# team_round_timer\t"),
        "{classes}"
    );
    assert!(
        sandbox
            .text("out/_report/inputs.tsv")
            .contains("\nteam_round_timer.pause\tdefault\t2\t2\t")
    );
    assert!(
        sandbox
            .text("out/report.html")
            .contains("it needs a component")
    );

    for table in ["textures", "materials", "models", "sounds", "classes"] {
        let rows = sandbox.read(&format!("out/_report/{table}.tsv"));
        sandbox.write(&format!("games/default/rules/{table}.tsv"), rows);
    }
    // A `regen` in between does not hide the change from the next report.
    sandbox.run("regen default/a --out out").succeeds();
    sandbox.run("fleet --out out").succeeds();
    let coverage = sandbox.output("default/a").coverage;
    let kinds = [
        Kind::Textures,
        Kind::Models,
        Kind::Sounds,
        Kind::Classes,
        Kind::GlassOpaque,
    ];
    assert_eq!(
        kinds.map(|kind| coverage.missing(kind).len()),
        [1, 1, 1, 1, 0]
    );
    assert!(sandbox.text("out/report.html").contains("2 better"));
    let page = sandbox.text("out/_report/default/a.html");
    assert!(page.contains("Against the previous run") && page.contains("fixed</span> in classes"));
    sandbox.run("fleet --out out").succeeds();
    assert!(!sandbox.text("out/report.html").contains("2 better"));
}

#[test]
fn a_table_reads_with_a_second_header_or_with_none() {
    let sandbox = lacking();
    for table in [
        "zq/a.wav\tbell\t2 maps\n",
        "match\tstand_in\tnote\nmatch\tstand_in\tnote\nzq/a.wav\tbell\n",
        "volume\tmatch\n0.5\tother.wav\nMatch\tStand_in\nzq/a.wav\tbell\n",
    ] {
        sandbox.write("games/default/rules/sounds.tsv", table);
        assert_eq!(
            sandbox.regen("default/a").manifest.sounds[0].stand_in,
            "bell",
            "{table}"
        );
    }
}

#[test]
fn the_row_command_adds_to_the_games_table_and_a_wrong_row_changes_nothing() {
    let (sandbox, file) = (lacking(), "games/other/rules/Sounds.tsv");
    sandbox.write(file, "match\tvolume\r\nx.wav\t0.5");
    sandbox
        .run("row other sounds zq/a.wav stand_in=bell")
        .succeeds()
        .prints("Sounds.tsv:4");
    sandbox
        .run("row other sounds y.wav stand_in=bell")
        .succeeds()
        .prints("Sounds.tsv:5");
    let table = sandbox.text(file);
    for (row, cause) in [
        ("z.wav stand_in=bel", "bell"),
        ("y.wav stand_in=thud", "already"),
        ("z.wav standin=bell", "standin"),
    ] {
        sandbox
            .run(&format!("row other sounds {row}"))
            .exits(1, cause);
        assert_eq!(sandbox.text(file), table);
    }
    assert_eq!(sandbox.regen("other/c").manifest.sounds[0].stand_in, "bell");
}

#[test]
fn a_list_that_is_cut_says_so() {
    let sandbox = Sandbox::default();
    let sounds =
        (0..205).map(|it| format!("{{ class = 'ambient_generic', message = 'zq/{it}.wav' }},"));
    sandbox.store(
        "default/m",
        &room_with(&format!("entities = [{}]", String::from_iter(sounds))),
    );
    sandbox.run("fleet --out out").succeeds();
    assert!(
        sandbox
            .text("out/report.html")
            .contains("the first 200 of 205")
    );
    assert_eq!(sandbox.text("out/_report/sounds.tsv").lines().count(), 206);
}

#[test]
fn the_picture_is_not_of_the_wall_that_a_spawn_faces() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &compile(
        "world = [{ room = [-900, -900, 0, 900, 900, 256], texture = 'blue' }, { box = [20, -900, 0, 30, 900, 256], texture = 'red' }]
        textures = { red = { colour = [200, 0, 0] }, blue = { colour = [0, 0, 200] } }
        entities = [{ class = 'info_player_start', at = [0, 0, 1] }]",
    ));
    sandbox.run("fleet --out out --pictures").succeeds();
    let picture = image::open(sandbox.path("out/_report/default/m.jpg")).unwrap();
    assert_eq!(
        [sandbox.shot(""), picture.into_rgb8()].map(|it| middle_hue(&it)),
        ['r', 'b']
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn each_kind_of_row_is_taken_from_the_report_and_then_named_as_a_fix() {
    let sandbox = lacking();
    let folder = sandbox.path("").display().to_string();
    let dotbsp = sandbox.command(&[]);
    let mut node = std::process::Command::new("node");
    node.arg(dotbsp_tests::checkout().join("tests/browser/fixes.js"));
    node.arg(folder).arg(dotbsp.get_program());
    node.envs(
        dotbsp
            .get_envs()
            .filter(|(name, _)| name.to_string_lossy().starts_with("DOTBSP"))
            .filter_map(|(name, value)| Some((name, value?))),
    );
    dotbsp_tests::Ran::of(node).succeeds();
}

#[test]
fn a_picture_is_drawn_on_request_and_kept_while_its_map_is_unchanged() {
    let (sandbox, picture) = (fleet(), "out/_report/default/a.jpg");
    assert!(!sandbox.path(picture).exists());
    sandbox.run("fleet --out out --pictures").succeeds();
    assert_eq!(image::open(sandbox.path(picture)).unwrap().width(), 640);
    sandbox.write(picture, "cached");
    sandbox.run("fleet --out out --pictures").succeeds();
    assert_eq!(sandbox.text(picture), "cached");
    sandbox.write(
        "games/default/maps/a.json",
        r#"{"textures": [{"match": "*", "stand_in": "ice"}]}"#,
    );
    sandbox.run("store --remove default/b").succeeds();
    sandbox.run("fleet --out out").succeeds();
    let left = dotbsp_tests::files_under(&sandbox.path("out/_report/default"));
    assert_eq!(
        Vec::from_iter(left.keys()),
        ["a.html", "c#&%20.html", "c#&%20.jpg"]
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn it_reads_in_a_browser_and_map_text_stays_text() {
    let sandbox = fleet();
    sandbox.write("games/default/maps/b.json", format!("{{\"{MARKUP}\": []}}"));
    sandbox.run("fleet --out out --pictures").exits(1, "b.json");
    let folder = format!("file://{}/", sandbox.path("out").display());
    crate::browser::drive("report.js", &[folder, MARKUP.into()]);
}
