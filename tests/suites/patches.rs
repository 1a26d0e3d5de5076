//! `.lmp` and Stripper files: kept with a map, applied at regen, and named in coverage.

use dotbsp_tests::archives::zip;
use dotbsp_tests::{Sandbox, room_with, shared};

const STORE: &str = "store maps --author A --page P";

fn map() -> Vec<u8> {
    room_with(
        "entities = [{ class = 'weapon_ak47', name = 'gun' }, { class = 'logic_relay', name = 'relay', OnTrigger = 'a,Kill,,0,-1' },
         { class = 'info_player_start', name = 'start', at = [0, 0, 1] }]",
    )
    .to_bytes()
}

fn lump_file(lump: u32, bytes: &[u8]) -> Vec<u8> {
    let header = [20, lump, 0, bytes.len() as u32, 1].map(u32::to_le_bytes);
    [header.as_flattened(), bytes].concat()
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    sandbox.run("fleet --out out").succeeds();
    let entities = sandbox.output("default/m").manifest.entities;
    entities
        .into_iter()
        .filter_map(|it| it.targetname)
        .collect()
}

#[test]
fn a_stripper_file_removes_adds_and_modifies_in_order_and_the_source_stays_as_it_was() {
    let sandbox = Sandbox::default();
    sandbox.write("maps/M.bsp", map());
    let script = "\u{feff}; a \"comment\r\nfilter:\r\n{ \"classname\" \"/^WEAPON_/\" }\r\n{ \"classname\" \"/(?!x)/\" }
        add:\n{\n\"classname\" \"info_target\" // why\n\"targetname\" \"new\"\n}
        modify:\n{ match: { \"targetname\" \"new\" } replace: { \"targetname\" \"newer\" \"absent\" \"1\" } }
        { match: { \"classname\" \"logic_relay\" } delete: { \"OnTrigger\" \"/^a,/\" } insert: { \"OnTrigger\" \"start,Kill,,0,-1\" } }";
    sandbox.write("maps/M.cfg", script);
    sandbox.run(STORE).succeeds();
    std::fs::remove_dir_all(sandbox.path("maps")).unwrap();
    assert_eq!(names(&sandbox), ["relay", "start", "newer"]);
    let converted = sandbox.output("default/m");
    assert_eq!(
        Vec::from_iter(converted.entity("relay").links.iter().map(|it| &it.target)),
        ["start"]
    );
    assert_eq!(converted.entity("newer").keys.len(), 2);
    assert_eq!(
        converted.coverage.patches,
        [
            "m.cfg: entities: 1 removed, 1 added, 2 modified; the block on line 4 was passed over, as its expression cannot be read"
        ]
    );
    assert!(sandbox.read(&sandbox.entry("default/m", "source.bsp")) == map());
    sandbox.run("store --check").succeeds();

    let kept = dotbsp_store::MapHash::of(script.as_bytes());
    sandbox.write(
        &sandbox.entry("default/m", &format!("patches/{kept}")),
        "flipped",
    );
    sandbox
        .run("store --check")
        .exits(1, "no longer match their hash");
}

#[test]
fn patches_come_in_an_archive_stay_until_replaced_and_regenerate_their_map() {
    let sandbox = Sandbox::default();
    sandbox.write("maps/m.bsp", map());
    sandbox.write("maps/m.cfg", "sv_gravity 100");
    sandbox.run(STORE).succeeds();
    assert_eq!(names(&sandbox), ["gun", "relay", "start"]);

    let entities = b"{ classname worldspawn } { classname info_target targetname a } { classname info_target targetname b }";
    let archive = zip(&[
        (
            "addons/stripper/maps/m.cfg",
            b"remove:\n{ \"targetname\" \"a\" }",
        ),
        ("maps/m.bsp", &map()),
        ("maps/m_l_0.lmp", &lump_file(0, entities)),
        ("maps/other_l_0.lmp", b"not for it"),
    ]);
    sandbox.write("server.zip", archive);
    sandbox.run("store server.zip").succeeds().prints("patched");
    assert_eq!(names(&sandbox), ["b"]);
    assert_eq!(
        sandbox.output("default/m").coverage.patches[0],
        "m_l_0.lmp: lump 0 replaced"
    );
    sandbox.run(STORE).succeeds().prints("unchanged");
    sandbox.run(&format!("{STORE} --replace")).succeeds();
    assert_eq!(names(&sandbox), ["gun", "relay", "start"]);
}

#[test]
fn a_damaged_patch_is_refused_by_name() {
    let cases: [(&str, &[u8], &str); 4] = [
        (
            "m.cfg",
            b"add:\n{\n\"a\" \"b\"\n",
            "m.cfg:2: this block has no closing }",
        ),
        ("m_l_0.lmp", &lump_file(0, b"{}")[..21], "m_l_0.lmp: "),
        ("m_l_0.lmp", &lump_file(99, b""), "it is for lump 99"),
        (
            "m_l_3.lmp",
            &lump_file(14, b""),
            "with m_l_3.lmp: damaged: the map has no world model",
        ),
    ];
    for (name, bytes, message) in cases {
        let sandbox = Sandbox::default();
        sandbox.write("maps/m.bsp", map());
        sandbox.write(&format!("maps/{name}"), bytes);
        sandbox.run(STORE).exits(1, message);
    }
}

#[test]
#[ignore = "needs the shared Stripper files"]
fn real_stripper_files_apply() {
    for (file, note) in [
        ("lumpertest", "0 removed, 3 added, 1 modified"),
        ("surf", "2 removed, 1 added, 0 modified"),
        ("surf_rebel_scaz", "2 removed, 1 added, 0 modified"),
        ("test", "0 removed, 1 added, 0 modified"),
    ] {
        let sandbox = Sandbox::default();
        sandbox.write("maps/m.bsp", map());
        sandbox.write(
            "maps/m.cfg",
            std::fs::read(shared(&format!("formats/stripper/{file}.cfg"))).unwrap(),
        );
        sandbox.run(STORE).succeeds();
        assert_eq!(
            sandbox.regen("default/m").coverage.patches,
            [format!("m.cfg: entities: {note}")]
        );
    }
}
