//! The art that a map packs, with its author's permission and without.

use dotbsp_manifest::{FoundBy, Layer, ORIGINAL, SurfaceKind};
use dotbsp_mapgen::MapFile;
use dotbsp_tests::art::{middle_hue, pack_material, plain_image, vtf, wav};
use dotbsp_tests::{Converted, Ran, Sandbox, compile, files_under, room_with, shared};
use image::RgbaImage;

const AUTHOR: &str = "regen default/m --out out --art author";
const CUBE: &str = "models/cube.mdl";

/// Each variant has the same pixels in other places, and so the same mean.
fn pattern(variant: u32) -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        let is_lit = (x / (1 + variant) + y).is_multiple_of(2);
        [if is_lit { 250 } else { 20 }, 30, 40, 255].into()
    })
}

pub fn packed_room(variant: u32) -> MapFile {
    let mut map = room_with(
        "sky = 'own'
        props = [{ model = 'models/cube.mdl', at = [0, 100, 100] }]
        entities = [{ class = 'ambient_generic', message = 'own/hum.wav' },
          { class = 'env_sprite', model = 'own/star.vmt', at = [0, -100, 100] }]",
    );
    let sky = ["rt", "lf", "bk", "ft", "up", "dn"].map(|side| format!("skybox/own{side}"));
    for name in sky
        .iter()
        .map(String::as_str)
        .chain(["own/star", "own/bumps"])
    {
        pack_material(&mut map, name, "", &[pattern(variant)]);
    }
    let keys = "$bumpmap own/bumps $selfillum 1";
    pack_material(&mut map, "brick/wall", keys, &[pattern(variant)]);
    let sound = wav((0..999).map(|at| at * (variant as i16 + 1)));
    map.pak.push(("sound/own/hum.wav".into(), sound));
    map
}

fn pack_model(map: &mut MapFile, from: &str, endings: &[&str]) {
    for ending in endings {
        let bytes = std::fs::read(shared(&format!("formats/mdl/{from}{ending}"))).unwrap();
        map.pak.push((CUBE.replace(".mdl", ending), bytes));
    }
}

fn image_at(map: &Converted, path: &str) -> RgbaImage {
    image::open(map.folder.join(path)).unwrap().into_rgba8()
}

/// Every file that a player gets, but for the two that name the source's hash.
fn shipped(sandbox: &Sandbox) -> Vec<(String, Vec<u8>)> {
    let source = sandbox.output("default/m").manifest.source;
    let paths = files_under(&sandbox.path("out")).into_keys();
    let paths = paths.filter(|path| !path.starts_with('.'));
    let without_hash = |path: String| {
        let bytes = sandbox.read(&format!("out/{path}"));
        match String::from_utf8(bytes) {
            Ok(text) => (
                path,
                text.replace(&source, "")
                    .replace(&source[..12], "")
                    .into_bytes(),
            ),
            Err(binary) => (path, binary.into_bytes()),
        }
    };
    paths.map(without_hash).collect()
}

/// Whether two maps that differ only in their packed art give different files.
fn art_reaches_the_output(maps: &[MapFile; 2], is_permitted: bool, art: &str) -> bool {
    let [first, second] = maps.each_ref().map(|map| {
        let sandbox = Sandbox::default();
        if is_permitted {
            sandbox.store_with_permission(map);
        } else {
            sandbox.store("default/m", map);
        }
        let ran = sandbox
            .run(&format!("regen default/m --out out {art}"))
            .succeeds();
        let is_warned = ran.stderr.contains("has no art_permission");
        assert_eq!(is_warned, !is_permitted && !art.is_empty(), "{ran:?}");
        shipped(&sandbox)
    });
    first != second
}

fn assert_only_permission_lets_art_out(maps: &[MapFile; 2]) {
    for art in ["", "--art author", "--art preview"] {
        assert!(!art_reaches_the_output(maps, false, art), "{art}");
    }
    assert!(!art_reaches_the_output(maps, true, ""));
    assert!(art_reaches_the_output(maps, true, "--art author"));
}

#[test]
fn without_permission_no_packed_pixel_or_sample_changes_the_output() {
    assert_only_permission_lets_art_out(&[packed_room(0), packed_room(1)]);
}

#[test]
#[ignore = "needs the shared test files"]
fn without_permission_no_packed_mesh_changes_the_output() {
    let maps = [0.0f32, 3.0].map(|shift| {
        let mut map = packed_room(0);
        pack_model(&mut map, "v48/cube", &[".mdl", ".dx90.vtx", ".phy", ".vvd"]);
        // The first vertex's X follows 16 bytes of bone weights.
        let vvd = &mut map.pak.last_mut().unwrap().1;
        let at = u32::from_le_bytes(vvd[56..60].try_into().unwrap()) as usize + 16;
        vvd[at..at + 4].copy_from_slice(&shift.to_le_bytes());
        map
    });
    assert_only_permission_lets_art_out(&maps);
}

#[test]
fn with_permission_the_packed_art_is_shipped_once_and_credited() {
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&packed_room(0));
    sandbox.write("games/default/game.toml", "art = 'author'");
    let map = sandbox.regen("default/m");
    let look = map.material("brick/wall").look.clone().unwrap();
    assert_eq!(look.found_by, FoundBy::Original);
    assert_eq!(image_at(&map, &look.image), pattern(0));
    let normal = image_at(&map, &look.maps.normal.unwrap());
    assert_eq!(normal[(0, 0)].0, [250, 255 - 30, 40, 255]);
    assert_eq!(map.manifest.environment.sprites[0].image, look.image);
    assert_eq!(map.manifest.environment.sprites[0].size, [16.0; 2]);
    let sound = std::fs::read(
        map.folder
            .join(map.manifest.sounds[0].file.as_ref().unwrap()),
    );
    assert_eq!(sound.unwrap(), wav(0..999));
    let floor = map.material("concrete/floor").look.as_ref().unwrap();
    assert_eq!(floor.stand_in, "concrete");
    let credits = sandbox.text("out/default/m/CREDITS.md");
    for text in [
        "Ann, by mail",
        "materials/brick/wall.vtf",
        "sound/own/hum.wav",
    ] {
        assert!(credits.contains(text), "{credits}");
    }

    // Going back to stand-ins takes the files away again.
    sandbox
        .run("regen default/m --out out --art stand-ins")
        .succeeds();
    let files = files_under(&sandbox.path("out"));
    assert!(
        files.keys().all(|path| !path.contains(ORIGINAL)),
        "{files:?}"
    );
}

#[test]
fn each_side_of_a_packed_sky_is_where_the_engine_has_it() {
    let mut map = compile(
        "sky = 'own'\nworld = [{ room = [-64, -64, -64, 64, 64, 64], texture = 'tools/toolsskybox' }]",
    );
    let sides = [
        ("rt", "0,0", [255, 0, 0]),
        ("bk", "0,90", [0, 255, 0]),
        ("lf", "0,180", [0, 0, 255]),
        ("ft", "0,270", [255, 255, 0]),
        ("up", "-89,0", [0, 255, 255]),
        ("dn", "89,0", [255, 0, 255]),
    ];
    for (side, _, colour) in sides {
        pack_material(
            &mut map,
            &format!("skybox/own{side}"),
            "",
            &[plain_image(colour)],
        );
    }
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    sandbox.run(AUTHOR).succeeds();
    for (side, angles, colour) in sides {
        let seen = sandbox.shot(&format!("--camera 0,0,0,{angles}"))[(32, 24)].0;
        assert_eq!(seen.map(|it| it > 128), colour.map(|it| it > 128), "{side}");
    }
}

#[test]
fn frames_and_holes_are_kept() {
    let mut map = room_with(
        "entities = [{ class = 'func_brush', brushes = [{ box = [100, -64, 0, 104, 64, 128], texture = 'own/net' }] }]",
    );
    let frames = [plain_image([0, 200, 0]), plain_image([0, 0, 200])];
    let proxy = "Proxies { AnimatedTexture { animatedtexturevar $basetexture animatedtextureframerate 4 } }";
    pack_material(&mut map, "brick/wall", proxy, &frames);
    let clear = RgbaImage::from_pixel(16, 16, [255, 0, 0, 0].into());
    pack_material(&mut map, "own/net", "$alphatest 1", &[clear]);
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    sandbox.run(AUTHOR).succeeds();
    let map = sandbox.output("default/m");
    let look = map.material("brick/wall").look.as_ref().unwrap();
    let images = look.frames.iter().map(|path| image_at(&map, path));
    assert_eq!(
        (Vec::from_iter(images), look.frame_rate),
        (frames.into(), Some(4.0))
    );
    assert_eq!(map.material("own/net").kind, SurfaceKind::AlphaTest);
    assert_eq!(middle_hue(&sandbox.shot("--camera 0,0,64,0,0")), 'g');
}

#[test]
fn a_damaged_asset_costs_only_itself_and_is_warned_of_in_every_run() {
    let mut map = packed_room(0);
    for (path, bytes) in &mut map.pak {
        match path.as_str() {
            "materials/brick/wall.vtf" => *bytes = vtf(&[pattern(0)])[..200].to_vec(),
            "sound/own/hum.wav" => bytes.truncate(10),
            _ => {}
        }
    }
    map.pak.push((CUBE.into(), b"IDST".into()));
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    for outcome in ["1 regenerated", "1 unchanged"] {
        let ran = sandbox.run("fleet --out out --art author").succeeds();
        for file in ["materials/brick/wall.vtf", "sound/own/hum.wav", CUBE] {
            let warning = format!("warning: default/m: {file} is not used: ");
            assert!(ran.stderr.contains(&warning), "{ran:?}");
        }
        ran.prints(outcome);
    }
    let map = sandbox.output("default/m");
    assert_eq!(
        map.material("brick/wall").look.as_ref().unwrap().stand_in,
        "brick"
    );
    assert!(map.manifest.environment.sprites[0].image.contains(ORIGINAL));
}

#[test]
#[ignore = "needs the shared test files"]
fn a_model_whose_art_is_used_collides_as_its_phy_says() {
    let mut map = packed_room(0);
    pack_model(
        &mut map,
        "v48/wiretool_siren",
        &[".mdl", ".vvd", ".dx90.vtx", ".phy"],
    );
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    let boxed = sandbox.regen("default/m");
    sandbox.run(AUTHOR).succeeds();
    let own = sandbox.output("default/m");
    let planes = |map: &Converted| map.manifest.models[0].hulls[0].planes.len();
    assert!(planes(&boxed) == 6 && planes(&own) > 6, "{}", planes(&own));
    assert!(own.triangles("static_prop_0", Layer::Prop).len() > 100);
}

#[test]
#[ignore = "needs the shared real maps, and `npm ci --prefix tests/validators`"]
fn real_maps_show_their_own_art_in_valid_files() {
    let sandbox = Sandbox::default();
    // With how many of its materials and models, at least, are its own.
    let maps = [
        ("more", "fy_mario_quick", 2, 10),
        ("more", "pl_minepit", 10, 0),
        ("more", "soccer_cps_mini", 3, 1),
        ("real", "deathrun_minecraft", 10, 0),
    ];
    for (folder, name, ..) in maps {
        let file = shared(&format!("maps/{folder}/{name}.bsp.bz2"));
        let credit = [
            "--author",
            "A",
            "--page",
            "P",
            "--art-permission",
            "local test",
        ];
        Ran::of(sandbox.command(&[&["store", &file], &credit[..]].concat())).succeeds();
    }
    let ran = sandbox.run("fleet --out out --art author").succeeds();
    assert_eq!(ran.stderr, "");
    for (_, name, materials, models) in maps {
        let manifest = sandbox.output(&format!("default/{name}")).manifest;
        let looks = manifest.materials.iter().filter_map(|it| it.look.as_ref());
        let own_looks = looks.filter(|look| look.stand_in == ORIGINAL).count();
        let own_models = manifest
            .models
            .iter()
            .filter(|it| it.shape == ORIGINAL)
            .count();
        assert!(
            own_looks >= materials && own_models >= models,
            "{name}: {own_looks} {own_models}"
        );
    }
    crate::samples::validate_glbs(&sandbox, 4);
}
