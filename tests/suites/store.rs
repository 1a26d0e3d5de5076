//! `dotbsp store`: entries, credit, checking, replacing and removing.

use dotbsp_tests::{Ran, Sandbox, files_under, room_with};
use serde_json::json;

fn numbered(number: usize) -> Vec<u8> {
    room_with(&format!("sky = 'sky{number}'")).to_bytes()
}

#[test]
fn an_entry_holds_the_whole_map() {
    let sandbox = Sandbox::default();
    let map = room_with(
        r#"props = [{ model = "models/a.mdl", at = [1, 2, 3] }]
        pak = { "Materials/Brick/Wall.vmt" = "X { $basetexture b }", "materials/b.vtf" = "art" }
        entities = [
          { class = "func_door", name = "d", noise1 = "Doors.Move", OnOpen = "c,Command,play a.mp3,0,-1", brushes = [{ box = [0, 0, 0, 8, 8, 8], texture = "wood/a", ramp = [1, 0] }] },
          { class = "infodecal", at = [0, 0, 0], texture = "decals/a" },
          { class = "prop_dynamic", model = "models/a.mdl" },
        ]"#,
    );
    sandbox.write("Maps/My_Map.BSP", map.to_bytes());
    sandbox
        .run("store Maps --game Tag")
        .succeeds()
        .prints("tag/my_map");

    let entry = sandbox.path("mapsrc/tag/raw/my_map");
    let files: Vec<_> = files_under(&entry.canonicalize().unwrap())
        .into_keys()
        .collect();
    assert_eq!(
        files,
        [
            ".credit.json.spare",
            "census.json",
            "credit.json",
            "doc.json",
            "mesh.bin",
            "mesh.json",
            "pak.txt",
            "pak/Materials/Brick/Wall.vmt",
            "source.bsp"
        ]
    );
    assert_eq!(
        std::fs::read(entry.join("source.bsp")).unwrap(),
        map.to_bytes()
    );
    assert_eq!(
        sandbox.text("mapsrc/tag/raw/my_map/pak.txt"),
        "Materials/Brick/Wall.vmt\nmaterials/b.vtf\n"
    );

    let doc = sandbox.entry_json("tag/my_map", "doc.json");
    assert_eq!(
        (&doc["format"], &doc["version"]),
        (&json!("dot-bsp-source"), &json!(1))
    );
    let wedge = &doc["brushes"][6];
    assert_eq!(
        (
            &wedge["model"],
            &wedge["entity"],
            wedge["sides"].as_array().unwrap().len()
        ),
        (&json!(1), &json!(1), 7)
    );
    assert_eq!(
        doc["texinfo"][wedge["sides"][6]["texinfo"].as_u64().unwrap() as usize]["texture"],
        "wood/a"
    );
    assert_eq!(
        doc["models"],
        json!([{ "path": "models/a.mdl", "named_by": [{ "entity": 3, "key": "model" }, { "static_prop": 0 }] }])
    );
    assert_eq!(
        doc["sounds"],
        json!([{ "path": "Doors.Move", "named_by": [{ "entity": 1, "key": "noise1" }] }, { "path": "a.mp3", "named_by": [{ "entity": 1, "key": "OnOpen" }] }])
    );
    assert_eq!(doc["decals"][0]["material"], "decals/a");
    let wall = doc["materials"]
        .as_array()
        .unwrap()
        .iter()
        .find(|material| material["name"] == "brick/wall")
        .unwrap();
    assert_eq!(
        (&wall["text"], &wall["dependencies"]),
        (&json!("X { $basetexture b }"), &json!(["materials/b.vtf"]))
    );
    assert_eq!(
        sandbox.entry_json("tag/my_map", "census.json")["models"],
        json!({ "models/a.mdl": 2 })
    );

    let (mesh, data) = (
        sandbox.entry_json("tag/my_map", "mesh.json"),
        std::fs::read(entry.join("mesh.bin")).unwrap(),
    );
    let points = &mesh["hulls"][6]["points"];
    assert_eq!(points["count"], 6);
    assert!(
        data[points["offset"].as_u64().unwrap() as usize..]
            .as_chunks()
            .0
            .iter()
            .all(|word| f32::from_le_bytes(*word).abs() == 4.0)
    );
}

#[test]
fn credit_is_added_and_never_erased() {
    let sandbox = Sandbox::default();
    sandbox.write("m.bsp", numbered(0));
    sandbox
        .run("regen m.bsp --author Ann --out out")
        .exits(1, "default/m: its credit has no page");
    assert!(!sandbox.path("out/default").exists());
    sandbox
        .run("store m.bsp --page https://example.org/m")
        .succeeds()
        .prints("credited");
    sandbox.run("store m.bsp").succeeds().prints("unchanged");
    sandbox.write("credits.tsv", "\u{feff}Map\tAuthor\tlicence\tremoval contact\tpage\r\nM.bsp\t\"Ann, \"\"Bo\"\"\"\tCC0\tann@example.org\t\r\n");
    sandbox
        .run("store --credits credits.tsv")
        .succeeds()
        .prints("credited");

    let credit = sandbox.entry_json("default/m", "credit.json");
    let expected = json!({
        "format": "dot-bsp-credit", "version": 1, "author": "Ann, \"Bo\"", "page": "https://example.org/m", "licence": "CC0",
        "no_share_date": null, "no_share_wording": null, "download_url": null, "archive_member": null,
        "removal_contact": "ann@example.org", "art_permission": null, "games": ["default"], "imported": credit["imported"], "checksum": credit["checksum"],
        "superseded": [["author", "Ann"]],
    });
    assert_eq!(credit, expected);
    sandbox.regen("default/m");
    assert!(
        sandbox
            .text("out/default/m/CREDITS.md")
            .contains("- Author: `Ann, \"Bo\"`\n- Page: `https://example.org/m`")
    );
}

#[test]
fn a_credits_file_gives_each_map_its_games() {
    let sandbox = Sandbox::default();
    (0..2).for_each(|number| sandbox.write(&format!("maps/m{number}.bsp"), numbered(number)));
    sandbox.write("c.tsv", "map\tgame\tauthor\nM0\ta\tAnn\nm0\tb\n");
    sandbox
        .run("store maps --credits c.tsv --game c")
        .exits(0, "c/m1: the credits file has no row");
    assert_eq!(sandbox.stored_names(), ["a/m0", "b/m0", "c/m1"]);
    assert_eq!(
        sandbox.entry_json("b/m0", "credit.json")["games"],
        json!(["a", "b"])
    );

    sandbox.run("store --remove A/M0").succeeds();
    assert_eq!(
        sandbox.entry_json("b/m0", "credit.json")["games"],
        json!(["b"])
    );
    sandbox.write("c.tsv", "map\tgame\nm0\t../up\n");
    sandbox
        .run("store maps --credits c.tsv")
        .exits(1, "c.tsv:2: \"../up\" cannot name a game");
}

#[test]
fn check_names_each_file_that_differs_and_storing_again_repairs_it() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with("pak = { 'a.txt' = 'text' }"));
    for file in [
        "source.bsp",
        "doc.json",
        "mesh.json",
        "mesh.bin",
        "census.json",
        "pak.txt",
        "pak/a.txt",
        "pak/stray.txt",
    ] {
        sandbox
            .run("store --check")
            .succeeds()
            .prints("checked 1 map: 0 faults");
        let path = sandbox.entry("default/m", file);
        let mut bytes = std::fs::read(sandbox.path(&path)).unwrap_or(vec![0]);
        *bytes.last_mut().unwrap() ^= 1;
        sandbox.write(&path, bytes);
        sandbox
            .run("store --check")
            .exits(1, &format!("default/m: {path}: "));
        sandbox.run("store m.bsp").succeeds();
    }
}

#[test]
fn new_bytes_need_replace_and_keep_the_credit() {
    let sandbox = Sandbox::default();
    sandbox.write("m.bsp", numbered(0));
    sandbox.run("store m.bsp --author Ann").succeeds();
    let old = sandbox.entry("default/m", "");
    sandbox.write("m.bsp", numbered(1));
    let before = files_under(&sandbox.path("mapsrc"));
    sandbox
        .run("store m.bsp --author Bo")
        .exits(1, "add --replace");
    assert_eq!(files_under(&sandbox.path("mapsrc")), before);

    sandbox
        .run("store m.bsp --replace")
        .succeeds()
        .prints("replaced");
    assert_eq!(
        sandbox.entry_json("default/m", "credit.json")["author"],
        "Ann"
    );
    assert_eq!(sandbox.read("mapsrc/default/raw/m/source.bsp"), numbered(1));
    assert!(!sandbox.path(&old).exists());
}

#[test]
fn a_removed_map_leaves_the_store_and_then_the_outputs() {
    let sandbox = Sandbox::default();
    sandbox.store("default/gone", &room_with("sky = 'a'"));
    sandbox.store("default/kept", &room_with("sky = 'b'"));
    sandbox.run("fleet --out out").succeeds();
    sandbox.write("out/default/gone/notes.txt", "mine");
    let entry = sandbox.entry("default/gone", "");

    sandbox.run("store --remove default/gone").succeeds();
    sandbox
        .run("store --remove default/gone")
        .exits(1, "default/gone is not in the store");
    assert!(
        !sandbox.path(&entry).exists() && !sandbox.path("mapsrc/default/raw/gone").is_symlink()
    );
    assert_eq!(
        sandbox.run("store --list --json").json()["maps"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    sandbox
        .run("fleet --out out")
        .succeeds()
        .prints("deleted the outputs of default/gone");
    assert_eq!(
        Vec::from_iter(files_under(&sandbox.path("out/default/gone")).into_keys()),
        ["notes.txt"]
    );
    assert_eq!(files_under(&sandbox.path("out/default/kept")).len(), 4);
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let sandbox = Sandbox::default();
    sandbox.write("common.bsp", numbered(99));
    (0..8).for_each(|number| sandbox.write(&format!("m{number}.bsp"), numbered(number)));
    std::thread::scope(|scope| {
        for number in 0..8 {
            let command = sandbox.command(&[
                "store",
                &format!("m{number}.bsp"),
                "common.bsp",
                "--game",
                &format!("g{number}"),
            ]);
            scope.spawn(|| Ran::of(command).succeeds());
        }
    });
    assert_eq!(sandbox.stored_names().len(), 16);
    assert_eq!(
        sandbox.entry_json("g0/common", "credit.json")["games"]
            .as_array()
            .unwrap()
            .len(),
        8
    );
    sandbox.run("store --check").succeeds();
}

#[test]
fn a_packed_name_never_leaves_its_entry() {
    let sandbox = Sandbox::default();
    let mut map = room_with("");
    let names = [
        "../../../up.txt",
        "/abs.txt",
        "c:\\drive.txt",
        "materials/a?.vmt",
        "materials/b.vmt",
        "Materials\\B.vmt",
        "a.txt",
        "a.txt/under.txt",
        "line\nbreak.txt",
    ];
    map.pak = names
        .iter()
        .map(|name| (name.to_string(), name.as_bytes().to_vec()))
        .collect();
    sandbox.write("m.bsp", map.to_bytes());
    sandbox.run("store m.bsp").exits(
        0,
        "the packed file a.txt/under.txt stays in source.bsp only",
    );

    let pak = sandbox.entry("default/m", "pak/");
    let texts = files_under(&sandbox.path("")).into_keys().filter(|path| {
        path.ends_with(".vmt") || (path.ends_with(".txt") && !path.ends_with("pak.txt"))
    });
    let texts: Vec<_> = texts
        .map(|path| path.strip_prefix(&pak).expect(&path).to_owned())
        .collect();
    assert_eq!(
        texts,
        [
            "%2E%2E/%2E%2E/%2E%2E/up.txt",
            "Materials/B~2.vmt",
            "a.txt",
            "abs.txt",
            "c%3A/drive.txt",
            "line%0Abreak.txt",
            "materials/a%3F.vmt",
            "materials/b.vmt"
        ]
    );
    assert_eq!(
        sandbox
            .text(&sandbox.entry("default/m", "pak.txt"))
            .lines()
            .count(),
        names.len()
    );
    sandbox.run("store --check").succeeds();
}

#[test]
fn a_file_of_a_newer_version_is_refused_by_name() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    let index = sandbox
        .text("mapsrc/store/index.json")
        .replace("\"version\": 1", "\"version\": 2");
    sandbox.write("mapsrc/store/index.json", &index);
    for line in ["store m.bsp", "store --list", "fleet --out out"] {
        sandbox
            .run(line)
            .exits(1, "index.json: dot-bsp-index version 2 is newer");
    }
    assert_eq!(sandbox.text("mapsrc/store/index.json"), index);
}

#[test]
fn wrong_usage_exits_with_two() {
    let sandbox = Sandbox::default();
    for line in [
        "store",
        "store a.bsp --check",
        "store --list --check",
        "store --check --replace",
        "store a.bsp --game a/b",
        "regen a",
        "fleet --out o --shard 3/2",
        "regen a --out o --baseline b",
    ] {
        sandbox.run(line).exits(2, "error");
    }
}

#[test]
fn lighting_that_does_not_unpack_is_refused_with_its_cause_said_once() {
    const CAUSE: &str = "lump 8 (Lighting): LZMA data";
    let description = "entities = [{ class = 'light', at = [0, 0, 99] }]\nfile.compressed = true";
    let whole = room_with(description).to_bytes();
    let word = |at: usize| u32::from_le_bytes(*whole[at..].first_chunk().unwrap()) as usize;
    let (start, length) = (word(8 + 16 * 8), word(12 + 16 * 8));
    let mut damaged = whole.clone();
    damaged[start + length / 2..start + length].fill(0xff);
    let sandbox = Sandbox::default();
    sandbox.write("m.bsp", &damaged);
    sandbox.run("store m.bsp").exits(1, CAUSE);

    // As an earlier release would have stored it.
    sandbox.store("default/m", &room_with(description));
    let [old, new] = [&whole, &damaged].map(|it| dotbsp_store::MapHash::of(it).to_string());
    let [from, to] = [&old, &new].map(|hash| sandbox.path(&format!("mapsrc/store/{hash}")));
    std::fs::rename(from, &to).unwrap();
    std::fs::write(to.join("source.bsp"), &damaged).unwrap();
    let index = sandbox.text("mapsrc/store/index.json").replace(&old, &new);
    sandbox.write("mapsrc/store/index.json", index);
    for line in ["store --check", "regen m --out out"] {
        let ran = sandbox.run(line).exits(1, CAUSE);
        assert_eq!(ran.stderr.matches(CAUSE).count(), 1, "{ran:?}");
    }
}
