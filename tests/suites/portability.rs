//! What makes a store and an output folder the same on Windows. `cargo xtask windows` tries it there.

use dotbsp_store::is_portable;
use dotbsp_tests::{Sandbox, files_under, room_with, sample};
use std::fs;

fn with_packed(names: &[&str]) -> Sandbox {
    let (sandbox, mut map) = (Sandbox::default(), room_with(""));
    let files = names.iter().map(|&name| (name.into(), name.into()));
    map.pak = files.collect();
    sandbox.store("default/m", &map);
    sandbox
}

fn pak_files(sandbox: &Sandbox) -> Vec<String> {
    let pak = sandbox.path(&sandbox.entry("default/m", "pak"));
    files_under(&pak).into_keys().collect()
}

#[test]
fn a_map_with_a_reserved_name_gets_another_id_and_keeps_its_credit_and_patch() {
    let sandbox = Sandbox::default();
    for file in ["CON.bsp", "nul.360.bsp", "dot..bsp"] {
        sandbox.write(&format!("maps/{file}"), room_with("").to_bytes());
    }
    let patch = "add:\n{ \"classname\" \"info_target\" \"targetname\" \"added\" }";
    sandbox.write("maps/con.cfg", patch);
    let credits = "map\tauthor\tpage\ncon\tAnn\tp\nnul.360\tAnn\tp\ndot_\tAnn\tp\n";
    sandbox.write("credits.tsv", credits);
    let stored = sandbox
        .run("store maps --credits credits.tsv")
        .exits(0, "default/con_: its id is not \"con\"");
    assert!(!stored.stderr.contains("no row"), "{stored:?}");
    assert_eq!(
        sandbox.stored_names(),
        ["default/con_", "default/dot_", "default/nul_.360"]
    );

    sandbox.run("fleet --out out").succeeds();
    sandbox.output("default/con_").entity("added");
    for folder in ["out", "mapsrc"] {
        for file in files_under(&sandbox.path(folder)).into_keys() {
            assert!(file.split('/').all(is_portable), "{file}");
        }
    }
}

#[test]
fn a_map_that_is_already_stored_under_a_reserved_id_keeps_it() {
    let sandbox = Sandbox::default();
    sandbox.store("default/aux", &room_with(""));
    let index = sandbox.text("mapsrc/store/index.json");
    sandbox.write("mapsrc/store/index.json", index.replace("aux_", "aux"));

    sandbox
        .run("store aux.bsp")
        .exits(0, "Windows cannot have a folder \"aux\"");
    assert_eq!(sandbox.stored_names(), ["default/aux"]);
    assert_eq!(sandbox.regen("default/aux").manifest.map, "aux");
}

#[test]
fn a_reserved_name_for_a_game_or_a_plugin_is_a_warning() {
    let sandbox = with_packed(&[]);
    sandbox
        .run("store m.bsp --game prn")
        .exits(0, "give the game another name");
    sandbox
        .run("plugin new com1")
        .exits(0, "Windows cannot have a folder or a library called");
}

#[test]
fn packed_files_get_names_that_windows_can_hold() {
    let names = ["NUL.txt", "%4EUL.txt", "con/a.txt", "b./a.txt", "b /a.txt"];
    let sandbox = with_packed(&names);
    assert_eq!(
        pak_files(&sandbox),
        [
            "%4EUL.txt",
            "%4EUL~2.txt",
            "%63on/a.txt",
            "b%20/a.txt",
            "b%2E/a.txt"
        ]
    );
    sandbox.run("store --check").succeeds();
}

#[test]
fn an_entry_whose_packed_files_have_reserved_names_is_whole_and_keeps_them() {
    let sandbox = with_packed(&["nul.txt", "b./a.txt"]);
    let pak = sandbox.path(&sandbox.entry("default/m", "pak"));
    for (escaped, plain) in [("%6Eul.txt", "nul.txt"), ("b%2E", "b.")] {
        fs::rename(pak.join(escaped), pak.join(plain)).unwrap();
    }
    for line in ["store --check", "store --repair", "store m.bsp"] {
        sandbox.run(line).succeeds();
        assert_eq!(pak_files(&sandbox), ["b./a.txt", "nul.txt"], "{line}");
    }
}

/// A hard link gives one file two spellings, as a file system that ignores case does.
#[test]
fn a_packed_file_under_another_case_is_a_stray_only_if_it_is_another_file() {
    let sandbox = with_packed(&["Scripts/a.txt", "scripts/b.txt"]);
    let pak = sandbox.path(&sandbox.entry("default/m", "pak"));
    let (own, other) = (pak.join("scripts/b.txt"), pak.join("Scripts/b.txt"));
    fs::hard_link(&own, &other).unwrap();
    sandbox.run("store --check").succeeds();

    fs::remove_file(&other).unwrap();
    fs::copy(&own, &other).unwrap();
    sandbox
        .run("store --check")
        .exits(1, "the map packs no such file");
}

#[test]
fn a_text_file_in_place_of_a_link_is_mended_or_removed_unless_it_is_the_users() {
    let sandbox = with_packed(&[]);
    let link = sandbox.path("mapsrc/default/raw/m");
    let target = fs::read_link(&link).unwrap().display().to_string();
    let replace_link_with = |text: &str| {
        fs::remove_file(&link).unwrap();
        fs::write(&link, text).unwrap();
    };
    replace_link_with(&target);
    sandbox.run("store --repair").succeeds();
    assert!(link.join("source.bsp").is_file());

    replace_link_with(&target);
    sandbox.run("store --remove default/m").succeeds();
    assert!(link.symlink_metadata().is_err());

    fs::write(&link, "my notes").unwrap();
    sandbox.run("store m.bsp").exits(0, "no raw link");
    sandbox.run("store --remove default/m").succeeds();
    assert_eq!(fs::read_to_string(&link).unwrap(), "my notes");
}

#[test]
fn a_game_with_windows_line_ends_gives_the_same_files_and_keeps_its_goldens() {
    let sandbox = Sandbox::default();
    sandbox.adopt("wipeout");
    sandbox.store("wipeout/foundry_run", &sample("foundry_run"));
    let rows = "match\ttint\n*\t#ff0000\n";
    sandbox.write("games/wipeout/rules/textures.tsv", rows);
    let before = files_under(&sandbox.regen("wipeout/foundry_run").folder);

    for file in files_under(&sandbox.path("games")).into_keys() {
        let file = format!("games/{file}");
        sandbox.write(&file, sandbox.text(&file).replace('\n', "\r\n"));
    }
    let after = files_under(&sandbox.regen("wipeout/foundry_run").folder);
    assert_eq!(after, before);
    sandbox.run("fleet --out out --ratchet").succeeds();
    sandbox
        .run("play games/wipeout/routes/foundry_tour.toml")
        .succeeds();
}
