//! The page and Godot draw each kind of art as `dotbsp shot` does.

use crate::browser::drive;
use dotbsp_tests::art::{pack_material, plain_image, png, vtf};
use dotbsp_tests::{Ran, Sandbox, Served, compile};
use image::RgbaImage;

const MANIFEST: &str = "out/default/m/m.manifest.json";
const KINDS: [&str; 3] = ["--art stand-ins", "--pack pack", "--art preview"];

/// A yard under the sky, whose wall, floor, sky, barrel and sprite differ in each kind of art.
fn yard() -> Sandbox {
    let mut map = compile(
        "sky = 'own'
        world = [{ room = [-256, -256, 0, 256, 256, 256], texture = 'tools/toolsskybox', up = 'concrete/floor' },
          { box = [100, -200, 0, 120, 0, 128], texture = 'brick/wall' }]
        props = [{ model = 'models/barrel.mdl', at = [20, 60, 0] }]
        entities = [{ class = 'info_player_start', at = [-100, 0, 0] },
          { class = 'env_sprite', model = 'own/star.vmt', at = [60, -60, 70], rendermode = 5 }]",
    );
    let stripes = RgbaImage::from_fn(16, 16, |x, _| {
        [40, if x < 8 { 160 } else { 60 }, 60, 255].into()
    });
    pack_material(&mut map, "brick/wall", "", &[stripes]);
    pack_material(&mut map, "own/star", "", &[plain_image([0, 0, 120])]);
    for (number, side) in (0..).zip(["rt", "lf", "bk", "ft", "up"]) {
        let colour = plain_image([180, 40 * number, 20]);
        pack_material(&mut map, &format!("skybox/own{side}"), "", &[colour]);
    }
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    sandbox.write(
        "defs/materials/concrete/floor.vtf",
        vtf(&[plain_image([60, 60, 170])]),
    );

    let sky = RgbaImage::from_fn(64, 32, |x, y| [3 * x as u8, 5 * y as u8, 90, 255].into());
    sandbox.write("pack/sky.png", png(&sky));
    sandbox.write("pack/skies.tsv", "match\timage\n*\tsky.png\n");
    for (name, colour) in [
        ("c", [150, 40, 150]),
        ("n", [220, 128, 210]),
        ("e", [0, 110, 0]),
    ] {
        sandbox.write(&format!("pack/{name}.png"), png(&plain_image(colour)));
    }
    let table = "match\tcolour\tnormal\temission\nbrick\tc.png\tn.png\te.png\n";
    sandbox.write("pack/textures.tsv", table);
    sandbox.write("pack/box.glb", dotbsp_tests::art::box_glb());
    sandbox.write("pack/models.tsv", "match\tglb\nbarrel\tbox.glb\n");
    sandbox
}

#[test]
#[ignore = "needs Godot and xvfb-run"]
fn godot_shows_each_kind_of_art() {
    let sandbox = yard();
    sandbox.add_godot_project();
    for kind in KINDS {
        sandbox
            .run(&format!("regen default/m --out out {kind}"))
            .succeeds();
        let script = format!("addons/checks/picture.gd -- 1 {MANIFEST} drawn.png");
        let flags = format!("--audio-driver Dummy --script {script}");
        let ran = Ran::of(sandbox.godot("xvfb-run -a", &flags)).succeeds();
        assert_eq!(
            ran.stderr.contains("not for shipping"),
            kind.contains("preview")
        );
        assert!(!ran.stderr.contains("ERROR"), "{ran:?}");
        sandbox.assert_drawn_as_by_shot("drawn.png", MANIFEST);
    }
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn the_page_shows_each_kind_of_art() {
    let sandbox = yard();
    for kind in KINDS {
        sandbox
            .run(&format!("regen default/m --out out {kind}"))
            .succeeds();
        let served = Served::start(&sandbox, &sandbox.path(MANIFEST), "");
        let out = sandbox.path("drawn.png").display().to_string();
        drive(
            "picture.js",
            &[served.address(), out, kind.contains("preview").to_string()],
        );
        // The page's camera sees 74 degrees from top to bottom.
        sandbox.assert_drawn_as_by_shot("drawn.png", &format!("{MANIFEST} --fov 106.5"));
    }
}

fn room_with_character() -> Sandbox {
    let sandbox = Sandbox::default();
    super::packs::shared_pack(&sandbox);
    sandbox.store("default/m", &dotbsp_tests::room_with(
        "textures = { 'brick/wall' = { colour = [0, 0, 99] }, 'concrete/floor' = { colour = [0, 0, 99] } }
        entities = [{ class = 'info_player_start', at = [-60, 0, 0] }, { class = 'info_player_start', at = [60, 0, 0], angles = '0 180 0' }]",
    ));
    for table in ["textures", "skies"] {
        std::fs::remove_file(sandbox.path(&format!("pack/{table}.tsv"))).unwrap();
    }
    sandbox
        .run("regen default/m --out out --pack pack")
        .succeeds();
    sandbox
}

#[test]
#[ignore = "needs Chromium, `npm ci --prefix tests/browser`, and the shared art"]
fn the_page_animates_a_packs_character() {
    let sandbox = room_with_character();
    let served = Served::start(&sandbox, &sandbox.path(MANIFEST), "");
    drive("character.js", &[served.address()]);
}

#[test]
#[ignore = "needs Godot, xvfb-run and the shared art"]
fn godot_animates_a_packs_character() {
    let sandbox = room_with_character();
    sandbox.add_godot_project();
    sandbox.draw_in_godot("animate", "character");
}
