//! `regen` and `fleet`: what is written, what is passed over, and the ratchet.

use dotbsp_tests::{Sandbox, files_under, room_with};

fn with_maps(count: usize) -> Sandbox {
    let sandbox = Sandbox::default();
    (0..count).for_each(|number| {
        sandbox.store(
            &format!("default/m{number}"),
            &room_with(&format!("sky = 's{number}'")),
        )
    });
    sandbox
}

#[test]
fn a_file_is_stored_and_regenerated_in_one_step() {
    let sandbox = Sandbox::default();
    sandbox.write("My.bsp", room_with("").to_bytes());
    sandbox
        .run("regen My.bsp --author A --page P --out out")
        .succeeds()
        .prints("drawn 1.0000, solid 1.0000")
        .prints("out/default/my");
    let files = Vec::from_iter(files_under(&sandbox.path("out/default/my")).into_keys());
    assert_eq!(
        files,
        [
            "CREDITS.md",
            "my.coverage.json",
            "my.glb",
            "my.manifest.json"
        ]
    );

    let hash = sandbox.output("default/my").manifest.source;
    for target in [&hash, &hash[..10], "DEFAULT/MY", "default"] {
        sandbox
            .run(&format!("regen {target} --out other"))
            .succeeds()
            .prints("default/my");
    }
    sandbox
        .run("regen default/other --out out")
        .exits(1, "default/other is no file, and no map");
    sandbox
        .run("regen default/my --author B --out out")
        .exits(2, "go with a FILE");
}

#[test]
fn only_maps_whose_inputs_changed_are_regenerated() {
    let sandbox = with_maps(3);
    let regenerated = |count: usize| {
        drop(
            sandbox
                .run("fleet --out out")
                .succeeds()
                .prints(&format!("3 maps: {count} regenerated")),
        )
    };
    regenerated(3);
    regenerated(0);
    sandbox.write(
        "games/default/maps/m1.json",
        r#"{"textures": [{"match": "*", "stand_in": "ice"}]}"#,
    );
    regenerated(1);
    std::fs::remove_file(sandbox.path("out/default/m0/m0.glb")).unwrap();
    regenerated(1);
    sandbox.run("store m2.bsp --author Other").succeeds();
    regenerated(1);
    sandbox.write("defs/materials/unrelated.vmt", "X { }");
    regenerated(0);
    sandbox.write("defs/materials/brick/wall.vmt", "X { $translucent 1 }");
    regenerated(3);
    sandbox.write("games/default/game.toml", "metres_per_unit = 0.03");
    regenerated(3);
    regenerated(0);

    sandbox.run("fleet --out cold --jobs 1").succeeds();
    assert_eq!(
        files_under(&sandbox.path("out")),
        files_under(&sandbox.path("cold"))
    );
}

#[test]
fn an_edit_to_one_row_regenerates_only_the_maps_that_it_reaches() {
    let sandbox = with_maps(2);
    sandbox.store("default/odd", &room_with(
        "props = [{ model = 'models/odd.mdl', at = [0, 0, 0] }]
         entities = [{ class = 'odd_thing', name = 'goal' }, { class = 'ambient_generic', message = 'odd.wav' },
           { class = 'func_brush', brushes = [{ box = [0, 0, 0, 8, 8, 8], texture = 'odd/wall' }] }]",
    ));
    sandbox.run("fleet --out out").succeeds();
    let edits = [
        ("textures", "match\tstand_in\nodd/*\tice", 1),
        (
            "textures",
            "match\tstand_in\tnote\n# moved\nodd/*|unused\tice\tthe same",
            0,
        ),
        ("textures", "match\tstand_in\nodd/*\tsnow", 1),
        ("textures", "match\tstand_in\nodd/*\tsnow\nbrick/*\tsand", 3),
        ("materials", "match\tfriction\nsnow\t0.1", 1),
        (
            "models",
            "match\tshape\tsize\nmodels/odd.mdl\tbox\t9 9 9",
            1,
        ),
        ("sounds", "match\tstand_in\nodd.wav\tbell", 1),
        ("classes", "match\ttreatment\nodd_thing\tpoint", 1),
        ("roles", "match\trole\n*[targetname=^other$]\tfinish", 0),
        ("roles", "match\trole\n*[targetname=^goal$]\tfinish", 1),
        ("sounds", "match\tstand_in", 1),
    ];
    for (number, (table, rows, count)) in edits.into_iter().enumerate() {
        sandbox.write(&format!("games/default/rules/{table}.tsv"), rows);
        let ran = sandbox.run("fleet --out out").succeeds();
        ran.prints(&format!("3 maps: {count} regenerated"));
        // The report tells of a change once.
        sandbox.run("fleet --out out").succeeds();
        sandbox.run(&format!("fleet --out cold{number}")).succeeds();
        let [warm, cold] =
            ["out", &format!("cold{number}")].map(|it| files_under(&sandbox.path(it)));
        assert_eq!(warm, cold, "{rows}");
    }
}

#[test]
fn shards_divide_the_fleet() {
    let sandbox = with_maps(6);
    let names = |shard: usize| {
        let maps = sandbox
            .run(&format!("fleet --out out --shard {shard}/3 --json"))
            .succeeds()
            .json()["maps"]
            .take();
        maps.as_array()
            .unwrap()
            .iter()
            .map(|map| map["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let mut all = [names(1), names(2), names(3)].concat();
    all.sort();
    assert_eq!(all, sandbox.stored_names());
}

#[test]
fn a_bad_map_costs_only_itself() {
    let sandbox = with_maps(3);
    sandbox.write(&sandbox.entry("default/m1", "source.bsp"), "flipped");
    sandbox
        .run("fleet --out out")
        .exits(1, "source.bsp: its bytes no longer match their hash")
        .prints("2 regenerated, 0 unchanged, 1 failed");
    assert!(
        sandbox.path("out/default/m2/m2.glb").exists() && !sandbox.path("out/default/m1").exists()
    );
}

#[test]
fn the_ratchet_holds_until_a_rise_is_accepted() {
    let sandbox = with_maps(1);
    let baseline = "games/default/coverage/m0.coverage.json";
    sandbox
        .run("fleet --out out --ratchet")
        .exits(3, "default/m0: there is no baseline");
    sandbox.run("fleet --out out --accept").succeeds();
    sandbox.run("fleet --out out --ratchet").succeeds();
    let accepted = sandbox.read(baseline);
    assert_eq!(accepted, sandbox.read("out/default/m0/m0.coverage.json"));

    sandbox.write(
        "games/default/rules/classes.tsv",
        "match\ttreatment\nworldspawn\tgeneric\n",
    );
    for _first_then_unchanged in 0..2 {
        sandbox
            .run("fleet --out out --ratchet")
            .exits(3, "default/m0: classes rose from 0 to 1; new: worldspawn");
    }
    assert_eq!(sandbox.read(baseline), accepted);
    sandbox
        .run("regen default/m0 --out out --ratchet --accept")
        .succeeds();
    sandbox
        .run("regen default/m0 --out out --ratchet")
        .succeeds();

    std::fs::remove_dir_all(sandbox.path("games/default/rules")).unwrap();
    sandbox
        .run("regen default/m0 --out better --ratchet")
        .succeeds();
}

#[test]
fn an_earlier_output_can_be_the_baseline() {
    let sandbox = with_maps(1);
    sandbox.run("fleet --out before").succeeds();
    sandbox
        .run("fleet --out after --ratchet --baseline before")
        .succeeds();
    sandbox
        .run("fleet --out before --ratchet --baseline before")
        .exits(2, "cannot be the --out folder");
    sandbox.write(
        "defs/scripts/surfaceproperties.txt",
        "brick { friction 0.7 }",
    );
    sandbox
        .run("fleet --out after --ratchet --baseline before")
        .exits(0, "made with other base-game records");
    sandbox.write(
        "games/default/rules/classes.tsv",
        "match\ttreatment\nworldspawn\tgeneric\n",
    );
    sandbox
        .run("fleet --out after --ratchet --baseline before")
        .exits(3, "classes rose from 0 to 1; new: worldspawn");
}

#[test]
fn text_from_a_map_stays_text() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "m.bsp",
        room_with(r#"entities = [{ class = "a\u001b[2J\n|<b>\u009b" }]"#).to_bytes(),
    );
    let regen = sandbox.command(&[
        "regen",
        "m.bsp",
        "--author",
        "<img> `x`\n# y",
        "--page",
        "[a](b)",
        "--out",
        "out",
    ]);
    let printed = [
        dotbsp_tests::Ran::of(regen),
        sandbox.run("classes"),
        sandbox.run("classes --json"),
    ]
    .map(|ran| ran.succeeds().stdout);
    assert!(
        printed
            .iter()
            .all(|text| text.contains("[2j") && !text.contains(['\x1b', '\u{9b}'])),
        "{printed:?}"
    );
    assert!(
        sandbox
            .text("out/default/m/CREDITS.md")
            .contains("- Author: `` <img> `x` # y ``\n- Page: `[a](b)`\n")
    );
    sandbox.run("classes --markdown").succeeds();
    assert!(
        sandbox
            .text("docs/entity-classes.md")
            .contains("\n| `a [2j ¦<b> ` | 1 | 1 |")
    );
}
