//! Files that claim or unpack to too much are refused by name, in little memory.

use dotbsp_formats::bsp::Lump;
use dotbsp_formats::mdl::{Studio, animation};
use dotbsp_manifest::{Rig, document};
use dotbsp_tests::art::{plain_image, png};
use dotbsp_tests::{Ran, Sandbox, capped, crowded, model, room_with};
use std::io::Write;

const CAP: usize = 400;

#[track_caller]
fn refuses(sandbox: &Sandbox, file: &str, cause: &str) {
    let ran = Ran::of(capped(&sandbox.command(&["store", file]), CAP));
    ran.exits(1, &format!("error: {file}")).exits(1, cause);
}

/// A small map in which one lump has been replaced.
fn with_lump(mut map: Vec<u8>, lump: Lump, bytes: &[u8]) -> Vec<u8> {
    let place = [map.len() as u32, bytes.len() as u32].map(u32::to_le_bytes);
    map[8 + 16 * lump as usize..][..8].copy_from_slice(place.as_flattened());
    [&map, bytes].concat()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_file_or_an_archive_that_is_too_large() {
    let (sandbox, map) = (Sandbox::default(), room_with("").to_bytes());
    for (name, head, cause) in [
        (
            "long.bsp",
            &map[..],
            "more than 64 MiB follow the map's last lump",
        ),
        ("long.zip", b"PK", "larger than 2 GiB"),
    ] {
        sandbox.write(name, head);
        let file = std::fs::File::options()
            .write(true)
            .open(sandbox.path(name));
        file.unwrap().set_len(3 << 30).unwrap();
        refuses(&sandbox, name, cause);
    }

    let terabyte = bzip2(&vec![0; 1 << 25]).repeat(1 << 15);
    sandbox.write("zeros.bsp.bz2", &terabyte);
    refuses(&sandbox, "zeros.bsp.bz2", "not a");
    sandbox.write("trailer.bsp.bz2", [bzip2(&map), terabyte].concat());
    refuses(&sandbox, "trailer.bsp.bz2", "more than 64 MiB follow");
    sandbox.write("deep.bsp.bz2", (0..4).fold(map, |inner, _| bzip2(&inner)));
    refuses(&sandbox, "deep.bsp.bz2", "nest more than 3 deep");
}

#[test]
fn a_map_with_too_much_of_something() {
    let (sandbox, map) = (Sandbox::default(), room_with("").to_bytes());
    let claim = |size: u32| {
        [
            b"LZMA",
            &size.to_le_bytes()[..],
            &[9, 0, 0, 0, 0x5d],
            &[0xff; 13],
        ]
        .concat()
    };
    let many_keys = format!("{{{}}}", "a b ".repeat(3 << 20));
    let cases = [
        (
            Lump::Planes,
            claim(1 << 30),
            "bytes in lump 1 (Planes), and the limit is 67108864",
        ),
        (Lump::Lighting, claim(u32::MAX), "bytes in its LZMA lumps"),
        (Lump::Planes, claim(60 << 20), "LZMA data does not unpack"),
        (
            Lump::Entities,
            "{}".repeat(5 << 20).into(),
            "entities, and the limit is 131072",
        ),
        (
            Lump::Entities,
            many_keys.into(),
            "keys, and the limit is 2097152",
        ),
        (Lump::Brushes, vec![0; 12 << 20], "1048576 brushes"),
        (Lump::TexData, vec![0; 32 << 20], "1048576 textures"),
    ];
    for (lump, bytes, cause) in cases {
        sandbox.write("m.bsp", with_lump(map.clone(), lump, &bytes));
        refuses(&sandbox, "m.bsp", cause);
    }
    let copies = "{ classname func_brush model *0 }".repeat(100_000);
    sandbox.write(
        "m.bsp",
        with_lump(crowded(16).to_bytes(), Lump::Entities, copies.as_bytes()),
    );
    refuses(&sandbox, "m.bsp", "triangles and brush sides in place");

    sandbox.write("m.bsp", map);
    Ran::of(capped(&sandbox.command(&["store", "m.bsp"]), CAP)).succeeds();
}

#[test]
fn a_model_with_too_much_of_something() {
    let with_word = |mut file: Vec<u8>, at: usize, word: u32| {
        file[at..at + 4].copy_from_slice(&word.to_le_bytes());
        file.resize(1 << 20, 0);
        file
    };
    let read = |mdl: &[u8], vtx: &[u8]| Studio::read(mdl, &model::vvd(), vtx).map(drop);
    read(&model::mdl(), &model::vtx()).unwrap();
    // The list of groups is moved to where the file has only zeros, so each group is empty.
    let many_groups = with_word(with_word(model::vtx(), 64, 20_000), 68, 1000);
    let refusals = [
        (
            read(&with_word(model::mdl(), 156, 257), &model::vtx()),
            "257 bones",
        ),
        (read(&model::mdl(), &many_groups), "more than 16384 groups"),
        (
            animation::sequences(&with_word(model::mdl(), 188, 4097)).map(drop),
            "4097 sequences",
        ),
    ];
    for (outcome, cause) in refusals {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_stripper_file_that_asks_for_too_much() {
    let sandbox = Sandbox::default();
    sandbox.write("m.bsp", room_with("").to_bytes());
    let block =
        |mode: &str, pair: &str, count: usize| format!("{mode}:\n{{\n{}}}\n", pair.repeat(count));
    let many_keys = |mode| block(mode, "\"a\" \"b\"\n", 40_000);
    for (text, cause) in [
        (
            block("filter", "\"a\" \"/b/\"\n", 1025),
            "1025 regular expressions",
        ),
        (
            many_keys("add") + &many_keys("filter"),
            "comparisons of keys",
        ),
    ] {
        sandbox.write("m.cfg", text);
        refuses(&sandbox, "m.bsp", cause);
    }
}

#[test]
fn a_file_of_a_game_or_a_pack_that_is_too_large() {
    for (file, limit) in [("zones/m.json", "64 MiB"), ("art/a.png", "256 MiB")] {
        let (sandbox, path) = (Sandbox::default(), format!("games/default/{file}"));
        sandbox.store("default/m", &room_with(""));
        sandbox.write("games/default/game.toml", "packs = ['art']");
        sandbox.write(
            "games/default/art/textures.tsv",
            "match\tcolour\nbrick\ta.png\n",
        );
        sandbox.write("games/default/art/a.png", png(&plain_image([9; 3])));
        sandbox.write(&path, "");
        let grown = std::fs::File::options()
            .write(true)
            .open(sandbox.path(&path));
        grown.unwrap().set_len(3 << 30).unwrap();
        let ran = Ran::of(capped(
            &sandbox.command(&["regen", "m", "--out", "out"]),
            CAP,
        ));
        ran.exits(1, &format!("{file}: too large: the limit is {limit}"));
    }
}

#[test]
fn a_glb_whose_data_overlaps_or_overflows() {
    let whole = dotbsp_tests::art::box_glb();
    for (list, field, value) in [
        ("bufferViews", "byteStride", 4),
        ("accessors", "count", u64::MAX),
    ] {
        let mut glb = gltf::Glb::from_slice(&whole).unwrap();
        let mut document: serde_json::Value = serde_json::from_slice(&glb.json).unwrap();
        for item in document[list].as_array_mut().unwrap() {
            item[field] = value.into();
        }
        glb.json = serde_json::to_vec(&document).unwrap().into();
        let bytes = glb.to_vec().unwrap();
        let glb = dotbsp_manifest::glb::Glb::parse(&bytes).unwrap();
        let mut primitives = glb.document().meshes().flat_map(|mesh| mesh.primitives());
        let error = glb.geometry(&primitives.next().unwrap()).err().unwrap();
        assert!(error.contains("lies outside its buffer"), "{error}");
    }
}

#[test]
fn a_rig_with_too_many_bones() {
    let read = |bones: usize| {
        let frames = vec![vec![0.0; bones * Rig::NUMBERS_PER_BONE]];
        let rig = Rig {
            weights: Vec::new(),
            sequences: [("idle".into(), frames)].into(),
        };
        document::parse::<Rig>(&document::compact(&rig))
    };
    read(256).unwrap();
    let error = read(257).unwrap_err().to_string();
    assert!(error.contains("257 bones, and the limit is 256"), "{error}");
}
