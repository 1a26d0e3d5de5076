//! Tiers, tables as people save them, roles, and `explain`.

use dotbsp_manifest::coverage::Kind;
use dotbsp_manifest::{HullKind, Treatment};
use dotbsp_tests::{Converted, Sandbox, room_with};

const COURSE: &str = r#"entities = [
  { class = "info_player_start", at = [0, 0, 0] },
  { class = "trigger_once", name = "Winner", brushes = [{ box = [0, 0, 0, 64, 64, 64], texture = "tools/toolstrigger" }] },
  { class = "trigger_once", name = "winner_2", brushes = [{ box = [64, 0, 0, 99, 64, 64], texture = "tools/toolstrigger" }] },
  { class = "odd_thing", name = "odd", speed = 4, OnOdd = ["nobody,Open,,0,-1", "winn*,Enable,,0,-1"] },
]"#;

fn wall(converted: &Converted) -> &str {
    &converted
        .material("brick/wall")
        .look
        .as_ref()
        .unwrap()
        .stand_in
}

#[test]
fn the_highest_tier_answers_and_in_it_the_most_specific_row() {
    let sandbox = Sandbox::default();
    assert_eq!(wall(&sandbox.convert(&room_with(""))), "brick");
    sandbox
        .run("explain default/m BRICK\\Wall")
        .succeeds()
        .prints("textures: default tier, rules/textures.tsv:");

    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\tstand_in\nbrick/w*\twood\n*\tsand\nbr*\tmetal\n",
    );
    assert_eq!(wall(&sandbox.regen("default/m")), "wood");
    sandbox
        .run("explain default/m brick/wall")
        .succeeds()
        .prints("game tier, games/default/rules/textures.tsv:2 (brick/w*)");

    sandbox.write(
        "games/default/maps/M.json",
        "{\n\"textures\": [\n{\"match\": \"*\", \"stand_in\": \"ice\", \"size\": 64}]}",
    );
    assert_eq!(wall(&sandbox.regen("default/m")), "ice");
    let answer = &sandbox.run("explain default/m brick/wall --json").json()["answers"][0];
    assert_eq!(
        answer["row"],
        serde_json::json!({ "tier": "map", "file": "games/default/maps/M.json", "line": 3, "match": "*" })
    );
}

#[test]
fn explain_covers_models_sounds_classes_and_fallbacks() {
    let sandbox = Sandbox::default();
    sandbox.convert(&room_with("entities = [{ class = 'prop_physics', model = 'models/oildrum.mdl' }, { class = 'ambient_generic', message = 'x/y.wav' }]"));
    sandbox
        .run("explain default/m models/oildrum.mdl")
        .prints("models: default tier, rules/models.tsv:")
        .prints("shape barrel");
    sandbox
        .run("explain default/m x/y.wav")
        .prints("sounds: no row matches")
        .prints("stand_in neutral");
    sandbox
        .run("explain default/m prop_physics")
        .prints("classes: default tier, rules/classes.tsv:")
        .prints("treatment physics_prop");
    sandbox
        .run("explain default/m func_door")
        .prints("this map does not use func_door");
    sandbox
        .run("explain default/m zzz")
        .exits(1, "no texture, model, sound or class called zzz");
}

#[test]
fn a_table_as_people_save_it_reads_like_a_clean_one() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\tstand_in\ttint\tsize\nbrick/wall\twood\t#ff8000\t0.5\n",
    );
    let clean = sandbox.convert(&room_with(""));
    assert_eq!(wall(&clean), "wood");
    let messy = "\u{feff}# mine\r\n\t\t\r\n Size\tMATCH \tStand In\tTint\t\r\n\r\n0,5\t\"Materials\\Brick\\WALL.vmt\"\t Wood \t255 128 0\t\t";
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| messy.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
    for bytes in [
        messy.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        sandbox.write("games/default/rules/textures.tsv", bytes);
        assert!(sandbox.regen("default/m").glb == clean.glb);
    }
}

#[test]
fn a_wrong_rule_is_refused_with_file_line_and_cause() {
    let cases = [
        (
            "rules/roles.tsv",
            "# a\nmatch\trol\n",
            "roles.tsv:2: unknown column \"rol\"; did you mean \"role\"?",
        ),
        (
            "rules/roles.tsv",
            "match\trole\na[b=(]\tc\n",
            "roles.tsv:2: match cannot be \"a[b=(]\"; the regex is wrong: unclosed group",
        ),
        (
            "rules/roles.tsv",
            "match\trole\na\n",
            "roles.tsv:2: the \"role\" cell is empty",
        ),
        (
            "rules/roles.tsv",
            "match\tbox\n",
            "roles.tsv:1: unknown column \"box\"",
        ),
        (
            "rules/textures.tsv",
            "match\tstand_in\n\na\tbrik\n",
            "textures.tsv:3: stand_in cannot be \"brik\"; did you mean \"brick\"?",
        ),
        (
            "rules/textures.tsv",
            "match\nA\nb\na\n",
            "textures.tsv:4: \"a\" already has a row at games/default/rules/textures.tsv:2",
        ),
        (
            "rules/textures.tsv",
            "match\timage\na\tmine.png\n",
            "textures.tsv:2: mine.png needs an author and a licence",
        ),
        (
            "rules/materials.tsv",
            "match\talpha\na\t2\n",
            "materials.tsv:2: alpha cannot be \"2\"; give a number from 0 to 1",
        ),
        (
            "rules/materials.tsv",
            "match\tkind\na\topake\n",
            "materials.tsv:2: kind cannot be \"opake\"; did you mean \"opaque\"?",
        ),
        (
            "rules/sounds.tsv",
            "match\tradius\na\t1,000\n",
            "sounds.tsv:2: radius cannot be \"1,000\"; write it without a comma",
        ),
        (
            "rules/sounds.tsv",
            "match\tradius\na\t1.200\n",
            "sounds.tsv:2: radius cannot be \"1.200\"; write 1200 or 1.2",
        ),
        (
            "rules/classes.tsv",
            "match\ttreatment\na\tdropped\n",
            "classes.tsv:2: the \"reason\" cell is empty",
        ),
        (
            "rules/texture.tsv",
            "match\n",
            "texture.tsv: unknown table \"texture\"; did you mean \"textures\"?",
        ),
        (
            "rules/models.txt",
            "match\n",
            "models.txt: save it with tabs between the columns, as models.tsv",
        ),
        (
            "game.toml",
            "plugins = []\nscale = 1\n",
            "game.toml:2: unknown field `scale`",
        ),
        (
            "game.toml",
            "\nmetres_per_unit = 0\n",
            "game.toml:2: metres_per_unit must lie between",
        ),
        (
            "maps/m.json",
            "{\n\"role\": []}",
            "m.json:2: unknown table \"role\"; did you mean \"roles\"?",
        ),
        (
            "maps/m.json",
            "{\"roles\": [\n{\"role\": \"a\",\n\"box\": [[0, 0, 0]]}]}",
            "m.json:3: write a box as two opposite corners",
        ),
        (
            "maps/m.json",
            "{\"textures\": [{\"box\": 1}]}",
            "m.json:1: unknown column \"box\"",
        ),
        (
            "maps/m.json",
            "{\"roles\": [\n\n{,}]}",
            "m.json:3: this is not valid JSON: key must be a string",
        ),
    ];
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    for (file, text, message) in cases {
        sandbox.write(&format!("games/default/{file}"), text);
        sandbox.run("regen default/m --out out").exits(1, message);
        std::fs::remove_dir_all(sandbox.path("games")).unwrap();
    }
}

#[test]
fn roles_come_from_matches_and_from_a_maps_boxes() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/default/rules/roles.tsv",
        "match\trole\ntrigger_*\tzone\ntrigger_once[targetname=_[0-9]$]\tsecond\n",
    );
    sandbox.write(
        "games/default/maps/m.json",
        r#"{"roles": [{"match": "trigger_once[targetname=^winner$]", "role": "finish"}, {"box": [[128, 128, 72], [0, 0, 0]], "role": "checkpoint"}]}"#,
    );
    let converted = sandbox.convert(&room_with(COURSE));
    let places = converted.manifest.roles.iter().map(|place| {
        (
            place.role.as_str(),
            place.entity,
            place.bounds.map(|bounds| bounds.1.x),
        )
    });
    assert_eq!(
        Vec::from_iter(places),
        [
            ("spawn", Some(1), None),
            ("finish", Some(2), Some(64.0)),
            ("second", Some(3), Some(99.0)),
            ("checkpoint", None, Some(128.0))
        ]
    );
    assert_eq!(converted.entity("Winner").role.as_deref(), Some("finish"));
}

#[test]
fn what_no_row_knows_is_kept_and_reported() {
    let converted = Sandbox::default().convert(&room_with(COURSE));
    let odd = converted.entity("odd");
    assert_eq!(
        (odd.treatment, odd.component.as_str(), odd.links.len()),
        (Treatment::Generic, "generic", 2)
    );
    assert!(odd.keys.contains(&("speed".into(), "4".into())));
    let coverage = &converted.coverage;
    for (kind, name) in [
        (Kind::Classes, "odd_thing"),
        (Kind::Keys, "odd_thing.speed"),
        (Kind::Outputs, "odd_thing.onodd"),
        (Kind::Targets, "nobody"),
    ] {
        assert!(coverage.missing(kind).contains(&name.into()), "{name}");
    }
    assert!(
        !coverage
            .missing(Kind::Keys)
            .contains(&"odd_thing.targetname".into())
    );
    assert_eq!((coverage.links.total, coverage.links.resolved), (2, 1));
    assert!(
        Kind::ALL
            .iter()
            .all(|(kind, _)| coverage.counts[kind] == coverage.missing(*kind).len())
    );
}

#[test]
fn a_class_row_decides_what_a_brush_entity_is() {
    let sandbox = Sandbox::default();
    let map = room_with(
        "entities = [{ class = 'func_odd', name = 'it', brushes = [{ box = [0, 0, 0, 8, 8, 8], texture = 'wood/a' }] }]",
    );
    let outcome = |converted: Converted| {
        (
            converted.entity("it").render.is_some(),
            converted.manifest.brush_models[1].hulls[0].kind,
        )
    };
    assert_eq!(outcome(sandbox.convert(&map)), (true, HullKind::Solid));
    for (treatment, expected) in [
        ("illusion", (true, HullKind::Open)),
        ("volume", (false, HullKind::Trigger)),
        ("water", (true, HullKind::Water)),
    ] {
        sandbox.write(
            "games/default/rules/classes.tsv",
            format!("match\ttreatment\nFUNC_ODD\t{treatment}\n"),
        );
        assert_eq!(outcome(sandbox.regen("default/m")), expected);
    }
}
