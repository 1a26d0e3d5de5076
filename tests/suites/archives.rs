//! Maps inside archives.

use dotbsp_tests::archives::{Members, bzip2, seven_zip, zip};
use dotbsp_tests::{Ran, Sandbox, files_under, gma, room_with};

/// RAR 4, with nothing compressed.
fn rar(members: Members) -> Vec<u8> {
    let block = |kind: u8, flags: u16, body: &[u8]| {
        let header = [
            &[kind][..],
            &flags.to_le_bytes(),
            &(body.len() as u16 + 7).to_le_bytes(),
            body,
        ]
        .concat();
        [&crc32fast::hash(&header).to_le_bytes()[..2], &header].concat()
    };
    let mut archive = [b"Rar!\x1a\x07\0".to_vec(), block(0x73, 0, &[0; 6])].concat();
    for (name, bytes) in members {
        let size = (bytes.len() as u32).to_le_bytes();
        let fields = [
            &size[..],
            &size,
            &[3],
            &crc32fast::hash(bytes).to_le_bytes(),
            &[0, 0, 0x21, 0x50, 20, 0x30],
            &(name.len() as u16).to_le_bytes(),
            &0o100644u32.to_le_bytes(),
            name.as_bytes(),
        ];
        archive.extend([&block(0x74, 0x8000, &fields.concat())[..], bytes].concat());
    }
    [archive, block(0x7b, 0x4000, &[])].concat()
}

#[test]
fn maps_are_found_in_every_kind_of_archive() {
    let (sandbox, map) = (Sandbox::default(), room_with("").to_bytes());
    sandbox.write("in/A.bsp.bz2", bzip2(&map));
    sandbox.write("in/a.nav.bz2", bzip2(b"not a map"));
    sandbox.write(
        "in/deep/b.zip",
        zip(&[
            ("readme.txt", b"hi"),
            ("../../b.bsp", &map),
            ("__MACOSX/._b.bsp", b"fork"),
            ("maps\\c.bsp.bz2", &bzip2(&map)),
        ]),
    );
    sandbox.write(
        "in/d.7z",
        seven_zip(&[("first.txt", b"before the map"), ("maps/D.BSP", &map)]),
    );
    sandbox.write(
        "in/e.gma",
        gma(&[("lua/a.lua", b"--"), ("maps/e.bsp", &map)]),
    );
    sandbox.write("in/sounds.zip", zip(&[("a.wav", b"")]));
    let inputs = files_under(&sandbox.path(""));

    sandbox.run("store in").succeeds();
    assert_eq!(
        sandbox.stored_names(),
        ["a", "b", "c", "d", "e"].map(|id| format!("default/{id}"))
    );
    assert_eq!(sandbox.read("mapsrc/default/raw/d/source.bsp"), map);
    assert_eq!(
        sandbox.entry_json("default/e", "credit.json")["archive_member"],
        "maps/e.bsp"
    );
    assert!(
        files_under(&sandbox.path(""))
            .keys()
            .all(|path| inputs.contains_key(path) || path.starts_with("mapsrc/store/"))
    );
}

#[test]
fn a_bad_archive_costs_only_itself() {
    let (sandbox, map) = (Sandbox::default(), room_with("").to_bytes());
    let halved = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let members: Members = &[("m.bsp", &map)];
    let cases = [
        (
            "a.bsp.bz2",
            halved(bzip2(&map)),
            "a.bsp.bz2: the bzip2 data does not unpack",
        ),
        (
            "b.zip",
            halved(zip(members)),
            "b.zip: this ZIP archive cannot be read",
        ),
        (
            "c.7z",
            halved(seven_zip(members)),
            "c.7z: this 7z archive cannot be read",
        ),
        (
            "d.gma",
            halved(gma(members)),
            "d.gma: this GMA archive cannot be read",
        ),
        (
            "e.zip",
            zip(&[("a.txt", b"")]),
            "e.zip: the archive holds no map",
        ),
        (
            "f.zip",
            zip(&[("old.bsp", b"\x1e\0\0\0")]),
            "f.zip (old.bsp): a GoldSrc",
        ),
        (
            "g.bsp.bz2",
            (0..5).fold(map.clone(), |bytes, _| bzip2(&bytes)),
            "g.bsp.bz2: archives nest more than 3 deep",
        ),
    ];
    sandbox.write("good.bsp", &map);
    for (name, bytes, message) in cases {
        sandbox.write(name, bytes);
        sandbox
            .run(&format!("store {name} good.bsp"))
            .exits(1, message)
            .prints("default/good");
    }
}

#[test]
fn without_a_rar_tool_the_message_says_which_to_install() {
    let sandbox = Sandbox::default();
    sandbox.write("m.rar", rar(&[]));
    let mut command = sandbox.command(&["store", "m.rar"]);
    command.env("PATH", sandbox.path("defs"));
    Ran::of(command).exits(1, "install unrar or bsdtar");
}

#[test]
#[ignore = "needs unrar or bsdtar on PATH"]
fn a_rar_is_read_through_a_tool() {
    let (sandbox, map) = (Sandbox::default(), room_with("").to_bytes());
    sandbox.write(
        "pack.rar",
        rar(&[("readme.txt", b"hi"), ("-m[1].bsp", &map)]),
    );
    sandbox.run("store pack.rar").succeeds();
    assert_eq!(sandbox.read("mapsrc/default/raw/-m[1]/source.bsp"), map);
}

#[test]
#[cfg(unix)]
fn a_kill_while_a_rar_is_read_leaves_no_copy() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::default();
    sandbox.write("m.rar", rar(&[]));
    sandbox.write("bin/unrar", "#!/bin/sh\nkill -9 $PPID\n");
    let runnable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(sandbox.path("bin/unrar"), runnable).unwrap();
    std::fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command(&["store", "m.rar"]);
    command
        .env("PATH", sandbox.path("bin"))
        .env("TMPDIR", sandbox.path("tmp"));
    assert_eq!(Ran::of(command).status, None);
    assert_eq!(sandbox.path("tmp").read_dir().unwrap().count(), 0);
}
