//! Art packs: their rows, and the two commands that write and check them.

use crate::geometry::assert_spans;
use dotbsp_manifest::Layer;
use dotbsp_tests::art::{box_glb, middle_hue, plain_image, png, wav};
use dotbsp_tests::{Ran, Sandbox, compile, room_with, shared};
use serde_json::json;

const WALL: &str = "--camera 0,0,64,0,0";

fn brick_pack(sandbox: &Sandbox, folder: &str, colour: [u8; 3], tint: f32) {
    sandbox.write(&format!("{folder}/b.png"), png(&plain_image(colour)));
    let table = format!("match\tcolour\ttint\tauthor\tlicence\nbrick\tb.png\t{tint}\tAnn\tCC0\n");
    sandbox.write(&format!("{folder}/textures.tsv"), table);
}

#[test]
fn one_image_restyles_every_brick_wall_and_a_later_pack_wins() {
    let sandbox = Sandbox::default();
    let red = "textures = { 'brick/wall' = { colour = [200, 60, 60] } }";
    sandbox.store("default/m", &room_with(red));
    sandbox.write("games/default/game.toml", "packs = ['art']");
    brick_pack(&sandbox, "other", [60, 60, 200], 0.0);
    for (tint, flag, hue) in [(0.0, "", 'g'), (1.0, "", 'r'), (0.0, "--pack other", 'b')] {
        brick_pack(&sandbox, "games/default/art", [60, 200, 60], tint);
        let fleet = sandbox.run(&format!("fleet --out out {flag}")).succeeds();
        fleet.prints("1 regenerated");
        assert_eq!(middle_hue(&sandbox.shot(WALL)), hue, "{tint} {flag}");
    }
    let credits = sandbox.text("out/default/m/CREDITS.md");
    assert!(
        credits.contains("b.png` by `Ann`, licence `CC0`"),
        "{credits}"
    );
}

#[test]
fn each_map_of_a_material_changes_the_picture() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    sandbox.write("pack/grey.png", png(&plain_image([120; 3])));
    let mut seen = Vec::new();
    let maps = [
        ("normal", [230, 128, 200]),
        ("roughness", [10; 3]),
        ("metal", [255; 3]),
        ("emission", [0, 200, 0]),
    ];
    for (column, colour) in maps {
        sandbox.write(&format!("pack/{column}.png"), png(&plain_image(colour)));
    }
    for count in 0..=maps.len() {
        let columns = String::from_iter(maps[..count].iter().map(|it| format!("\t{}", it.0)));
        let cells = String::from_iter(maps[..count].iter().map(|it| format!("\t{}.png", it.0)));
        let table = format!("match\tcolour{columns}\nbrick\tgrey.png{cells}\n");
        sandbox.write("pack/textures.tsv", table);
        sandbox
            .run("regen default/m --out out --pack pack")
            .succeeds();
        // Along the wall, where a sheen is strongest.
        let picture = sandbox.shot("--camera -200,240,64,0,5");
        assert!(!seen.contains(&picture), "{columns}");
        seen.push(picture);
    }
    assert_eq!(middle_hue(&sandbox.shot(WALL)), 'g');
}

#[test]
fn a_model_is_fitted_to_the_bounds_and_keeps_its_material_and_the_collision() {
    let sandbox = Sandbox::default();
    sandbox.write("pack/box.glb", box_glb());
    let row = "match\tshape\tsize\tanchor\n*thing*\tbarrel\t40 160 60\tbase\n";
    sandbox.write("games/default/rules/models.tsv", row);
    let plain = sandbox.convert(&room_with(
        "props = [{ model = 'models/thing.mdl', at = [100, 0, 0] }]",
    ));
    let whole = ([80.0, -80.0, 0.0], [120.0, 80.0, 60.0]);
    let cases = [
        ("\t\t\t", whole, 12),
        ("+x\trepeat\t\t", whole, 24),
        (
            "+x\tcontain\t\t0 0 5",
            ([80.0, -40.0, 5.0], [120.0, 40.0, 65.0]),
            12,
        ),
        (
            "+z\tcontain\tcentre\t",
            ([80.0, -10.0, 15.0], [120.0, 10.0, 45.0]),
            12,
        ),
    ];
    for (cells, (low, high), count) in cases {
        let table = format!("match\tglb\tfacing\tfit\tanchor\toffset\nbarrel\tbox.glb\t{cells}\n");
        sandbox.write("pack/models.tsv", table);
        sandbox
            .run("regen default/m --out out --pack pack")
            .succeeds();
        let map = sandbox.output("default/m");
        let triangles = map.triangles("static_prop_0", Layer::Prop);
        assert_spans(&triangles, low, high);
        assert_eq!(triangles.len(), count, "{cells}");
        let hulls = |map: &dotbsp_tests::Converted| format!("{:?}", map.manifest.models[0].hulls);
        assert_eq!(hulls(&map), hulls(&plain));
    }
    let [red, green, _] = sandbox.shot("--camera 0,0,30,0,0")[(32, 24)].0;
    assert!(red > 120 && green < 60, "{red} {green}");
}

#[test]
fn a_folder_becomes_a_pack_by_its_file_names() {
    let sandbox = Sandbox::default();
    for (name, colour) in [
        ("Bricks_2K_Color", [0, 200, 0]),
        ("Bricks_2K_NormalGL", [128, 128, 255]),
        ("skies/noon", [250, 0, 0]),
        ("zzz", [9; 3]),
    ] {
        sandbox.write(&format!("art/{name}.png"), png(&plain_image(colour)));
    }
    sandbox.write("art/models/Oil Barrel.glb", box_glb());
    sandbox.write("art/glass_break.wav", wav(0..99));
    let new = "pack new art --author Ann --licence CC0";
    let made = sandbox.run(&format!("{new} --json")).succeeds().json();
    assert_eq!(
        (&made["rows"], &made["unplaced"]),
        (&json!(4), &json!(["zzz.png"]))
    );
    let table = sandbox.text("art/textures.tsv");
    assert!(
        table.contains("brick\tBricks_2K_Color.png\tBricks_2K_NormalGL.png"),
        "{table}"
    );
    sandbox
        .run(new)
        .exits(1, "textures.tsv: it is there already");

    let check = sandbox.run("pack check art --out sheet.png").succeeds();
    assert_eq!(check.stderr, "");
    let sheet = image::open(sandbox.path("sheet.png")).unwrap().into_rgb8();
    for colour in [[0, 200, 0], [250, 0, 0]] {
        assert!(
            sheet.pixels().filter(|it| it.0 == colour).count() > 5000,
            "{colour:?}"
        );
    }

    sandbox.store("default/m", &compile(
        "world = [{ room = [-64, -64, 0, 64, 64, 99], texture = 'brick/a', down = 'tools/toolsskybox' }]
        entities = [{ class = 'ambient_generic', message = 'own/window.wav', spawnflags = 48 }]",
    ));
    sandbox
        .run("regen default/m --out out --pack art")
        .succeeds();
    assert_eq!(middle_hue(&sandbox.shot("--camera 0,0,50,-80,0")), 'r');
    let map = sandbox.output("default/m");
    let sound = map
        .folder
        .join(map.manifest.sounds[0].file.as_ref().unwrap());
    assert_eq!(std::fs::read(sound).unwrap(), wav(0..99));
}

#[test]
fn a_fault_in_a_pack_names_its_file_and_cause() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    sandbox.write("pack/a.png", png(&plain_image([9; 3])));
    sandbox.write("pack/broken.png", "not a picture");
    let fleet = "fleet --out out --pack pack";
    sandbox
        .run(fleet)
        .exits(1, "pack: it has none of a pack's tables");
    for (row, cause) in [
        (
            "brik\ta.png",
            "textures.tsv:2: no stand-in is called \"brik\"",
        ),
        ("brick\tgone.png", "gone.png"),
        ("brick\tbroken.png", "broken.png"),
    ] {
        sandbox.write("pack/textures.tsv", format!("match\tcolour\n{row}\n"));
        sandbox.run(fleet).exits(1, cause);
        sandbox.run("pack check pack").exits(1, cause);
    }
}

/// Writes `pack/`, with the tables for the shared CC0 files.
pub fn shared_pack(sandbox: &Sandbox) {
    let new = [
        "pack",
        "new",
        &shared("art"),
        "--out",
        "pack",
        "--author",
        "A",
        "--licence",
        "CC0",
    ];
    Ran::of(sandbox.command(&new)).succeeds();
}

#[test]
#[ignore = "needs the shared art and real maps, and `npm ci --prefix tests/validators`"]
fn the_shared_art_makes_a_pack_that_restyles_real_maps_in_valid_files() {
    let sandbox = Sandbox::default();
    shared_pack(&sandbox);
    let checked = sandbox.run("pack check pack --json").succeeds().json();
    for (table, least) in [
        ("textures", 18),
        ("models", 45),
        ("skies", 3),
        ("sounds", 8),
        ("characters", 1),
    ] {
        assert!(
            checked["rows"][table].as_u64().unwrap() >= least,
            "{checked}"
        );
    }
    let maps = ["prop-hunt/ph_office", "murder-mystery/ttt_whitehouse_b2"];
    for name in maps {
        crate::real_courses::store(&sandbox, "maps/real", name);
    }
    sandbox.run("fleet --out out --pack pack").succeeds();
    for name in maps {
        let manifest = sandbox.output(name).manifest;
        let replaced = manifest.models.iter().filter(|model| model.shape == "file");
        assert!(
            replaced.count() >= 10 && manifest.character.is_some(),
            "{name}"
        );
    }
    // The third is the character.
    crate::samples::validate_glbs(&sandbox, 3);
}
