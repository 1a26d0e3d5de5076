//! The HTML report of a fleet.

use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Sandbox, room_with};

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

#[test]
fn missing_rows_are_ranked_and_answer_once_pasted() {
    let sandbox = fleet();
    assert_eq!(
        sandbox.text("out/_report/sounds.tsv"),
        "match\tstand_in\tnote\nzq/common.wav\tneutral\t3 maps\nzq/alone.wav\tneutral\t1 map\n"
    );
    assert!(
        sandbox
            .text("out/_report/classes.tsv")
            .contains("\n?cmd?x?#?\tgeneric\t\t1 map\n")
    );
    let missing = |kind| {
        sandbox
            .output("default/c#&%20")
            .coverage
            .missing(kind)
            .len()
    };
    let kinds = [Kind::Textures, Kind::Models, Kind::Sounds];
    assert_eq!(kinds.map(missing), [1, 1, 2]);
    for table in ["textures", "models", "sounds", "classes"] {
        let rows = sandbox.read(&format!("out/_report/{table}.tsv"));
        sandbox.write(&format!("games/default/rules/{table}.tsv"), rows);
    }
    sandbox.run("fleet --out out").succeeds();
    assert_eq!(kinds.map(missing), [0; 3]);
    assert!(sandbox.text("out/report.html").contains("3 better"));
    assert!(
        sandbox
            .text("out/_report/default/a.html")
            .contains("fixed</span> in sounds")
    );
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
