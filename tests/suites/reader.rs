//! The variants of the format, and small inputs that have broken other readers.

use dotbsp_formats::bsp::records::{Face, StaticPropHead};
use dotbsp_formats::bsp::{Bsp, Lump};
use dotbsp_manifest::Layer;
use dotbsp_mapgen::{GameLump, MapFile};
use dotbsp_tests::{Sandbox, compile, room_with};
use glam::Vec3;
use serde_json::json;

const FURNISHED: &str = r#"
props = [{ model = "models/a.mdl", at = [1, 2, 3] }]
overlays = [{ texture = "signs/a", at = [0, 0, 0], normal = [0, 0, 1], size = [32, 32] }]
cubemaps = [[1, 2, 3]]
terrain = [{ area = [0, 0, 64, 64], z = 8, texture = "nature/grass", heights = [0,1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6,7,8,9,0,1,2,3,4] }]
pak = { "materials/brick/wall.vmt" = "LightmappedGeneric { $surfaceprop tile }" }
entities = [
  { class = "light", at = [0, 0, 128] },
  { class = "light", name = "switched", at = [99, 0, 128] },
  { class = "func_door", OnOpen = "a,b,c,1,-1", brushes = [{ box = [-99, 0, 0, -64, 8, 96], texture = "wood/door" }] },
]
"#;

#[test]
fn every_variant_of_a_file_gives_the_same_map() {
    let contents = |layout: &str| {
        let sandbox = Sandbox::default();
        let converted = sandbox.convert(&room_with(&format!("{FURNISHED}file = {{ {layout} }}")));
        let mut doc = sandbox.entry_json("default/m", "doc.json");
        doc.as_object_mut()
            .unwrap()
            .retain(|key, _| !["sha256", "bsp_version", "byte_order"].contains(&key.as_str()));
        assert_eq!(
            converted.material("brick/wall").footstep,
            "tile",
            "{layout}"
        );
        (doc, converted.glb)
    };
    let plain = contents("");
    let layouts = [
        "version = 19",
        "version = 21, unaligned = true",
        "version = 21, left_4_dead_2 = true",
        "version = 21, left_4_dead_2 = true, compressed = true",
        "version = 21, sun_shadow_bytes = 1",
        "version = 21, sun_shadow_bytes = 4",
        "compressed = true",
        "hdr_only = true",
        "byte_order = 'big'",
        "byte_order = 'big', compressed = true, hdr_only = true",
    ];
    for layout in layouts {
        assert!(contents(layout) == plain, "{layout}");
    }
}

#[test]
fn packed_game_lumps_and_pak_entries_unpack() {
    let mut map = room_with("file = { compressed = true }\npak = { 'a.txt' = 'packed text' }");
    map.game_lumps.push(GameLump {
        id: *b"dprp",
        version: 4,
        bytes: vec![7; 300],
    });
    let bytes = map.to_bytes();
    let bsp = Bsp::read(&bytes).unwrap();
    let details = bsp
        .game_lumps()
        .iter()
        .find(|lump| lump.id == "dprp")
        .unwrap();
    assert_eq!(*details.bytes().unwrap(), [7; 300]);
    assert_eq!(
        *bsp.pak().find("A.TXT").unwrap().bytes().unwrap(),
        *b"packed text"
    );
}

/// A map with two static props whose records end in `tail`.
fn with_props(version: u16, leaves: &[u16], tail: &[u8]) -> MapFile {
    let mut map = room_with("file = { version = 21 }");
    let record = |x: f32| {
        let head = StaticPropHead {
            origin: Vec3::new(x, 2.0, 3.0),
            angles: Vec3::ZERO,
            model: 0,
            first_leaf: 0,
            leaf_count: 0,
            solid: 6,
            flags: 1,
            skin: 0,
            fade: [0.0; 2],
            lighting_origin: Vec3::ZERO,
        };
        [&map.encode(&[head]), tail].concat()
    };
    let bytes = map.static_prop_list(&["models/a.mdl"], leaves, &[record(1.0), record(50.0)]);
    map.game_lumps = vec![GameLump {
        id: *b"sprp",
        version,
        bytes,
    }];
    map
}

#[test]
fn every_static_prop_layout_gives_its_own_fields() {
    let (fade, two) = (1.5f32.to_le_bytes(), 2f32.to_le_bytes());
    let (levels, tint, word, size) = ([1, 0, 3, 4], [9, 8, 7, 6], [5, 0, 0, 0], [32, 0, 16, 0]);
    let cases = [
        (4, vec![], json!({ "forced_fade_scale": null, "flags": 1 })),
        (5, vec![fade], json!({ "forced_fade_scale": 1.5 })),
        (6, vec![fade, levels], json!({ "dx_levels": [1, 1027] })),
        (
            7,
            vec![fade, levels, tint],
            json!({ "dx_levels": [1, 1027], "tint": tint }),
        ),
        (
            7,
            vec![fade, levels, word, size],
            json!({ "flags": 5, "lightmap_size": [32, 16] }),
        ),
        (
            8,
            vec![fade, levels, tint],
            json!({ "cpu_levels": [1, 0], "gpu_levels": [3, 4], "tint": tint }),
        ),
        (
            9,
            vec![fade, levels, tint, [0, 9, 9, 9]],
            json!({ "off_on_xbox": false }),
        ),
        (
            10,
            vec![fade, levels, word, size],
            json!({ "flags": 5, "tint": null }),
        ),
        (
            10,
            vec![fade, levels, tint, word, word],
            json!({ "off_on_xbox": true, "extra_flags": 5, "flags": 1 }),
        ),
        (
            11,
            vec![fade, levels, word, size, tint],
            json!({ "flags": 5, "tint": tint }),
        ),
        (
            11,
            vec![fade, levels, word, size, tint, word],
            json!({ "tint": tint, "extra_flags": 5, "scale": null }),
        ),
        (
            11,
            vec![fade, levels, tint, word, word, two],
            json!({ "scale": [2.0, 2.0, 2.0] }),
        ),
        (
            12,
            vec![fade, levels, tint, word, word, two],
            json!({ "scale": [2.0, 2.0, 2.0] }),
        ),
        (
            13,
            vec![fade, levels, tint, word, word, two, fade, two],
            json!({ "scale": [2.0, 1.5, 2.0] }),
        ),
    ];
    for (version, tail, fields) in cases {
        let bytes = with_props(version, &[1, 2, 3], tail.as_flattened()).to_bytes();
        let bsp = Bsp::read(&bytes).unwrap();
        let second = json!(bsp.static_props()[1]);
        assert_eq!(
            (&second["origin"], bsp.warnings()),
            (&json!([50.0, 2.0, 3.0]), &[][..]),
            "version {version}"
        );
        for (field, value) in fields.as_object().unwrap() {
            assert_eq!(second[field], *value, "version {version}, {field}");
        }
    }
}

#[test]
fn a_static_props_scale_reaches_its_node() {
    let tail = [&[0; 20][..], &2f32.to_le_bytes()].concat();
    let converted = Sandbox::default().convert(&with_props(11, &[], &tail));
    let top = converted
        .triangles("static_prop_1", Layer::Prop)
        .concat()
        .iter()
        .map(|corner| corner.z)
        .fold(0.0, f32::max);
    let model_top = converted.manifest.models[0].bounds.1.z;
    assert!((top - (3.0 + 2.0 * model_top)).abs() < 0.01, "{top}");
}

#[test]
fn an_unknown_prop_layout_keeps_the_rest_and_warns() {
    let bytes = with_props(12, &[1, 2, 3], &[0xAB; 28]).to_bytes();
    let bsp = Bsp::read(&bytes).unwrap();
    assert_eq!(
        (
            bsp.static_props()[1].origin.x,
            &bsp.static_props()[1].unread[..]
        ),
        (50.0, &[0xAB; 28][..])
    );
    assert!(bsp.warnings()[0].contains("version 12 and 84 bytes have an unknown layout"));

    let mut map = with_props(6, &[], &[0; 8]);
    map.game_lumps[0].bytes[136..140].copy_from_slice(&u32::MAX.to_le_bytes());
    assert!(
        Bsp::read(&map.to_bytes())
            .err()
            .unwrap()
            .to_string()
            .contains("unknown layout")
    );
}

#[test]
fn texinfo_zero_is_a_real_one() {
    let mut cube = compile("world = [{ box = [0, 0, 0, 64, 64, 64], texture = 'a' }]");
    for face in cube.lump(Lump::Faces).chunks_exact_mut(size_of::<Face>()) {
        face[10..12].fill(0);
    }
    assert_eq!(
        Sandbox::default()
            .convert(&cube)
            .triangles("world", Layer::Surface)
            .len(),
        12
    );
}

#[test]
fn text_is_kept_whatever_it_holds() {
    let mut map = room_with("");
    let block = b"{\n\"classname\" \"light\"\n\"message\" \"caf\xE9\"\n\"_fifty_percent_distance\" \"187,5\"\n\"k\" \"1\"\n\"k\" \"2\"\n\"OutValue\" \"a\x1bSay\x1bx, y\x1b0.5\x1b1\"\n}";
    map.set(
        Lump::Entities,
        [&b"{\"classname\" \"worldspawn\"}"[..], block, b"\0"].concat(),
    );
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &map);
    let doc = sandbox.entry_json("default/m", "doc.json");
    let light = &doc["entities"][1];
    assert_eq!(hex::decode(light["raw"].as_str().unwrap()).unwrap(), block);
    assert_eq!(doc["entities"][0].get("raw"), None);
    assert_eq!(
        light["pairs"].as_array().unwrap()[1..5],
        [
            json!(["message", "caf\u{fffd}"]),
            json!(["_fifty_percent_distance", "187,5"]),
            json!(["k", "1"]),
            json!(["k", "2"])
        ]
    );
    assert_eq!(
        light["outputs"],
        json!([{ "output": "OutValue", "target": "a", "input": "Say", "param": "x, y", "delay": 0.5, "times": 1 }])
    );
    let bytes = map.to_bytes();
    assert_eq!(
        Bsp::read(&bytes).unwrap().entities().unwrap()[1].float("_fifty_percent_distance"),
        Some(187.0)
    );
}

#[test]
fn a_displacement_starts_at_its_own_corner() {
    let corners = [[0.0, 0.0], [0.0, 128.0], [256.0, 128.0], [256.0, 0.0]].map(glam::Vec2::from);
    for start in 0..4 {
        let heights = format!("0, 40{}", ", 0".repeat(23));
        let map = room_with(&format!(
            "terrain = [{{ area = [0, 0, 256, 128], z = 0, start = {start}, texture = 'a', heights = [{heights}] }}]"
        ));
        let terrain = &Sandbox::default().convert(&map).manifest.terrain[0];
        let raised: Vec<_> = terrain
            .points
            .iter()
            .filter(|point| point.z > 0.0)
            .collect();
        assert_eq!(
            raised,
            [&corners[start]
                .lerp(corners[(start + 3) % 4], 0.25)
                .extend(40.0)]
        );
        let faces_up = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|at| terrain.points[at as usize]);
            (b - a).cross(c - a).z > 0.0
        };
        assert!(terrain.triangles.len() == 32 && terrain.triangles.iter().all(faces_up));
    }
}

#[test]
fn other_files_are_refused_by_name() {
    let whole = room_with("").to_bytes();
    let mut bad_index = room_with("");
    bad_index.lump(Lump::Faces)[..2].fill(0xff);
    let cases: [(&[u8], &str); 8] = [
        (&whole[..whole.len() / 2], "cut off: the map needs"),
        (&whole[..100], "cut off: the file ends inside its header"),
        (&bad_index.to_bytes(), "damaged: face 0 names plane 65535"),
        (
            &[b"VBSP\x19\0\0\0", &whole[8..]].concat(),
            "a Strata Source map (VBSP version 25)",
        ),
        (b"IBSP\x2e\0\0\0", "a Quake 3 map"),
        (b"\x1e\0\0\0", "a GoldSrc"),
        (b"<!DOCTYPE html>", "a web page"),
        (b"", "an empty file"),
    ];
    let sandbox = Sandbox::default();
    for (bytes, message) in cases {
        sandbox.write("m.bsp", bytes);
        let ran = sandbox
            .run("store m.bsp")
            .exits(1, &format!("error: m.bsp: {message}"));
        assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""));
    }
}

#[test]
fn a_damaged_map_is_refused_or_converted_but_never_crashes() {
    let sandbox = Sandbox::default();
    let whole = room_with(FURNISHED).to_bytes();
    let mut seed = 1u64;
    let mut random = |below: usize| {
        seed = seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % below
    };
    // Lump by lump, so that the small ones are hit as often as the lightmaps.
    let lumps: Vec<_> = whole[8..1032]
        .as_chunks::<16>()
        .0
        .iter()
        .map(|entry| {
            [0, 4].map(|at| u32::from_le_bytes(entry[at..at + 4].try_into().unwrap()) as usize)
        })
        .filter(|[_, length]| *length >= 4)
        .collect();
    for number in 0..300 {
        let mut bytes = whole.clone();
        let [offset, length] = lumps[number % lumps.len()];
        for _ in 0..=random(3) {
            let word = [
                0,
                1,
                u32::MAX,
                0x7fff_ffff,
                0x7f7f_ffff,
                0x7fc0_0000,
                0x8000_0000,
                0x0000_7fff,
                0x4700_0000,
            ][random(9)];
            bytes[offset + random(length / 4) * 4..][..4].copy_from_slice(&word.to_le_bytes());
        }
        sandbox.write(&format!("maps/{number}.bsp"), bytes);
    }
    let stored = sandbox
        .run("store maps --author A --page P")
        .exits(1, "damaged");
    let converted = sandbox.run("fleet --out out");
    assert!((100..300).contains(&sandbox.stored_names().len()));
    assert!(!stored.stderr.contains("panicked"), "{}", stored.stderr);
    assert_eq!((converted.status, converted.stderr.as_str()), (Some(0), ""));
}
