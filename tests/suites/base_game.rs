//! The user's defs folder: base-game records, loose or packed, and the class catalogue.

use dotbsp_manifest::{SizedBy, SurfaceKind};
use dotbsp_tests::{Sandbox, read_json, room_with, shared};
use glam::Vec3;
use serde_json::json;

const USES_RECORDS: &str = "props = [{ model = 'models/thing.mdl', at = [0, 0, 0] }]
entities = [{ class = 'ambient_generic', message = 'Town.Bed' }, { class = 'env_soundscape', soundscape = 'Town' }]";

fn model_header() -> Vec<u8> {
    let keys = b"mdlkeyvalue { prop_data { base Wooden.Small } }\0";
    let mut header = [&b"IDST"[..], &[0; 396], b"wood\0", keys].concat();
    let mut put = |at: usize, words: &[[u8; 4]]| {
        header[at..at + 4 * words.len()].copy_from_slice(words.as_flattened())
    };
    put(
        104,
        &[-1.0f32, -2.0, -3.0, 4.0, 5.0, 6.0].map(f32::to_le_bytes),
    );
    put(308, &[400, 405, keys.len() as u32].map(u32::to_le_bytes));
    put(328, &[12f32.to_le_bytes()]);
    header
}

fn records() -> Vec<(&'static str, Vec<u8>)> {
    let texts = [
        (
            "materials/brick/wall.vmt",
            "X { $translucent 1 $surfaceprop slick }",
        ),
        (
            "scripts/surfaceproperties.txt",
            "base { friction 0.25 } slick { base base }",
        ),
        (
            "scripts/propdata.txt",
            "PropData.txt { Wooden.Base { breakable_model WoodChunks } Wooden.Small { base Wooden.Base health 20 } }",
        ),
        (
            "scripts/game_sounds_town.txt",
            "Town.Bed { volume \"0.4, 0.6\" soundlevel SNDLVL_80dB rndwave { wave )ambient/wind/a.wav } }",
        ),
        (
            "scripts/soundscapes_town.txt",
            "Town { playlooping { volume 0.2 wave a/hum.wav } playsoundscape { name Birds volume 0.5 } } Birds { playrandom { time \"4,8\" rndwave { wave a/bird.wav } } }",
        ),
    ];
    texts
        .into_iter()
        .map(|(path, text)| (path, text.into()))
        .chain([("models/thing.mdl", model_header())])
        .collect()
}

/// A directory file and one numbered part. Each file starts in the directory's preload bytes.
fn vpk(files: &[(&str, Vec<u8>)]) -> (Vec<u8>, Vec<u8>) {
    let (mut tree, mut inline, mut part) = (Vec::new(), Vec::<u8>::new(), Vec::new());
    for (number, (path, bytes)) in files.iter().enumerate() {
        let ((folder, file), (preload, rest)) = (path.rsplit_once('/').unwrap(), bytes.split_at(3));
        let (name, extension) = file.split_once('.').unwrap();
        let (archive, data) = if number % 2 == 0 {
            (0x7fffu16, &mut inline)
        } else {
            (0, &mut part)
        };
        tree.extend(format!("{extension}\0{folder}\0{name}\0").bytes());
        tree.extend(
            [
                &[0, 0, 0, 0, 3, 0][..],
                &archive.to_le_bytes(),
                &(data.len() as u32).to_le_bytes(),
                &(rest.len() as u32).to_le_bytes(),
                &[0xff, 0xff],
                preload,
                &[0, 0],
            ]
            .concat(),
        );
        data.extend(rest);
    }
    tree.push(0);
    let header = [0x55AA_1234, 2, tree.len() as u32, 0, 0, 0, 0].map(u32::to_le_bytes);
    ([header.as_flattened(), &tree, &inline].concat(), part)
}

#[test]
fn records_are_read_loose_or_from_a_vpk() {
    let (loose, packed) = (Sandbox::default(), Sandbox::default());
    assert_eq!(
        loose.convert(&room_with(USES_RECORDS)).coverage.base_game,
        None
    );
    records().iter().for_each(|(path, bytes)| {
        loose.write(&format!("defs/some game/{}", path.to_uppercase()), bytes)
    });
    let (directory, part) = vpk(&records());
    packed.write("defs/game/pak01_dir.vpk", directory);
    packed.write("defs/game/pak01_000.vpk", part);

    let converted = loose.convert(&room_with(USES_RECORDS));
    let wall = converted.material("brick/wall");
    assert_eq!(
        (wall.kind, wall.footstep.as_str(), wall.friction),
        (SurfaceKind::Translucent, "slick", 0.25)
    );
    let manifest = &converted.manifest;
    let model = &manifest.models[0];
    assert_eq!(
        (
            model.sized_by,
            model.bounds.1,
            model.mass,
            model.surface.as_str()
        ),
        (
            SizedBy::Record,
            Vec3::new(4.0, 5.0, 6.0),
            Some(12.0),
            "wood"
        )
    );
    assert_eq!(
        model
            .breakable
            .clone()
            .map(|breakable| (breakable.health, breakable.gibs)),
        Some((20.0, Some("woodchunks".into())))
    );
    let bed = &manifest.sounds[0];
    assert_eq!(
        (bed.stand_in.as_str(), bed.volume, bed.radius),
        ("wind", 0.5, Some(3600.0))
    );
    let layers = manifest.soundscapes[0].layers.iter().map(|layer| {
        (
            manifest.sounds[layer.sound as usize].stand_in.as_str(),
            layer.volume,
            layer.every,
        )
    });
    assert_eq!(
        Vec::from_iter(layers),
        [("hum", 0.2, None), ("chirp", 0.5, Some(6.0))]
    );

    assert!(converted.coverage.base_game.is_some());
    assert_eq!(
        packed.convert(&room_with(USES_RECORDS)).coverage,
        converted.coverage
    );
    assert_eq!(
        packed.read("out/default/m/m.manifest.json"),
        loose.read("out/default/m/m.manifest.json")
    );
    std::fs::remove_file(packed.path("defs/game/pak01_000.vpk")).unwrap();
    packed.run("fleet --out out").exits(1, "pak01_000.vpk");
}

#[test]
fn the_pak_wins_over_the_base_game() {
    let sandbox = Sandbox::default();
    sandbox.write("defs/materials/brick/wall.vmt", "X { $surfaceprop base }");
    let mut map = room_with(&format!(
        "{USES_RECORDS}\npak = {{ 'materials/brick/wall.vmt' = 'X {{ $surfaceprop packed }}' }}"
    ));
    map.pak.push(("models/thing.mdl".into(), model_header()));
    let converted = sandbox.convert(&map);
    assert_eq!(
        (
            converted.material("brick/wall").footstep.as_str(),
            converted.manifest.models[0].sized_by
        ),
        ("packed", SizedBy::Record)
    );
}

#[test]
fn the_catalogue_keeps_names_types_and_defaults_only() {
    let sandbox = Sandbox::default();
    sandbox.write("defs/base.fgd", "@BaseClass = Named [ targetname(target_source) : \"Label\" : : \"Help\" spawnflags(flags) = [ 1 : \"A\" : 1  2 : \"B\" : 1 ] input Kill(void) : \"Help\" ]");
    sandbox.write("defs/game.fgd", "@include \"BASE.fgd\" @include \"gone.fgd\" @PointClass base(Named) = Lamp : \"Help\" [ rate(float) : \"Label\" : \"0.5\" spawnflags(flags) = [ 2 : \"B\" : 0  4 : \"C\" : 1 ] output OnLit(void) ]");
    sandbox.write(
        "defs/dump.txt",
        "CLamp - lamp\n- m_x (Save|Key)(4 Bytes) - hidden\n- InputKill (Input)(0 Bytes) - kill\n",
    );
    sandbox
        .run("defs build")
        .exits(0, "game.fgd: includes gone.fgd, which is not here");
    let expected = json!({ "format": "dot-bsp-entity-defs", "version": 1, "classes": { "lamp": {
        "keys": { "hidden": {}, "rate": { "type": "float", "default": "0.5" }, "spawnflags": { "type": "flags", "default": "5" }, "targetname": { "type": "target_source" } },
        "inputs": ["Kill"], "outputs": ["OnLit"], "output_types": { "onlit": "void" },
    } } });
    assert_eq!(read_json(&sandbox.path("rules/entity_defs.json")), expected);

    sandbox.write("m.bsp", room_with("entities = [{ class = 'lamp', name = 'l', rate = 1, odd = 1, OnLit = 'l,Kill,,0,1', OnOdd = 'l,Fly,,0,1' }, { class = 'lamp' }]").to_bytes());
    let report = sandbox
        .run("classes m.bsp --keys --catalogue rules/entity_defs.json")
        .succeeds();
    assert_eq!(
        Vec::from_iter(report.stdout.lines().nth(1).unwrap().split_whitespace()),
        ["lamp", "1", "2", "generic", "generic", "yes"]
    );
    report
        .prints("absent")
        .prints("  lamp keys: odd\n  lamp inputs: fly\n  lamp outputs: onodd\n");

    sandbox.write("defs/game.fgd", "\n@PointClass = a [ key ]");
    sandbox
        .run("defs build")
        .exits(1, "game.fgd:2: expected a type");
    assert_eq!(read_json(&sandbox.path("rules/entity_defs.json")), expected);
}

#[test]
#[ignore = "needs the shared definition files"]
fn the_committed_catalogue_is_what_the_real_definitions_give() {
    let sandbox = Sandbox::default();
    dotbsp_tests::Ran::of(sandbox.command(&["defs", "build", &shared("defs")]))
        .exits(0, "includes hl2mp.fgd")
        .prints("126 surfaces");
    assert!(
        sandbox.read("rules/entity_defs.json")
            == std::fs::read(dotbsp_tests::checkout().join("rules/entity_defs.json")).unwrap()
    );
    let door = &read_json(&sandbox.path("rules/entity_defs.json"))["classes"]["func_door"];
    assert_eq!(
        door["keys"]["speed"],
        json!({ "type": "integer", "default": "100" })
    );
}
