//! How a map looks with generated stand-ins, and the rows that change that.

use dotbsp_manifest::glb::Glb;
use dotbsp_manifest::space::luminance;
use dotbsp_manifest::{Layer, SurfaceKind};
use dotbsp_mapgen::GameLump;
use dotbsp_tests::art::{middle_hue, pack_material, plain_image, png};
use dotbsp_tests::{ROOM, Sandbox, compile, room_with};
use image::{RgbImage, RgbaImage};
use std::collections::BTreeSet;

const AHEAD: &str = "--camera 0,0,64,0,0";
const UP: &str = "--camera 0,0,64,-50,0";

fn under_the_sky(sky: &str, rest: &str) -> dotbsp_mapgen::MapFile {
    let world = "{ room = [-256, -256, 0, 256, 256, 256], texture = 'tools/toolsskybox', up = 'concrete/floor' }";
    compile(&format!("sky = '{sky}'\nworld = [{world}]\n{rest}"))
}

fn pixels_that_differ(a: &RgbImage, b: &RgbImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

#[test]
fn a_stand_in_has_varied_colour_and_normals_and_roughness_at_512_pixels() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(""));
    let look = map.material("brick/wall").look.clone().unwrap();
    let paths = [
        look.image,
        look.maps.normal.unwrap(),
        look.maps.roughness.unwrap(),
    ];
    let images = paths.map(|path| image::open(map.folder.join(path)).unwrap().into_rgb8());
    for image in &images {
        let colours = BTreeSet::from_iter(image.pixels().map(|pixel| pixel.0));
        assert!(
            image.width() >= 512 && colours.len() > 10,
            "{}",
            colours.len()
        );
    }
    let hues = images[0]
        .pixels()
        .map(|it| i32::from(it[0]) - i32::from(it[2]));
    assert!(BTreeSet::from_iter(hues).len() > 10);
}

#[test]
fn a_day_has_clouds_and_a_sun_and_a_night_has_stars() {
    let sandbox = Sandbox::default();
    let sun = "entities = [{ class = 'light_environment', at = [0, 0, 99], angles = '-50 180 0', _light = '255 255 255 200' }]";
    let day = sandbox.convert(&under_the_sky("mine", sun)).manifest;
    let disc = sandbox.shot(&format!("{UP} --fov 20"));
    let [middle, corner] = [(32, 24), (2, 2)].map(|at| i32::from(disc[at][0]));
    assert!(
        middle > corner + 10,
        "{middle} {corner} {:?}",
        day.environment.sky.sun
    );
    let night = sandbox.convert(&under_the_sky("sky_night", "")).manifest;
    let images = [day, night].map(|it| it.environment.sky.panorama.unwrap().image);
    assert!(
        images[0].contains("clouds") && images[1].contains("stars"),
        "{images:?}"
    );
}

#[test]
fn a_row_gives_a_sky_its_image_and_explain_knows_the_sky() {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/sky.png", png(&plain_image([0, 200, 0])));
    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\timage\tauthor\tlicence\nskybox/mine\tsky.png\tA\tCC0\n",
    );
    sandbox.convert(&under_the_sky("mine", ""));
    assert_eq!(middle_hue(&sandbox.shot(UP)), 'g');
    let ran = sandbox.run("explain default/m skybox/mine").succeeds();
    assert!(!ran.stdout.contains("does not use"), "{ran:?}");
    ran.prints("textures.tsv:2");
}

#[test]
fn a_row_for_a_stand_ins_id_reaches_every_texture_that_gets_it() {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/a.png", png(&plain_image([0, 200, 0])));
    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\timage\tauthor\tlicence\nbrick\ta.png\tA\tCC0\n",
    );
    sandbox.convert(&room_with(""));
    assert_eq!(middle_hue(&sandbox.shot(AHEAD)), 'g');
}

#[test]
fn a_row_that_matches_nothing_in_any_map_is_reported() {
    let sandbox = Sandbox::default();
    sandbox.store("default/m", &room_with(""));
    sandbox.store(
        "default/n",
        &compile("world = [{ box = [0, 0, 0, 8, 8, 8], texture = 'only/here' }]"),
    );
    let table = "match\tstand_in\nonly/*\ttile\nbrik/*\ttile\nbrick/wall\ttile\n";
    sandbox.write("games/default/rules/textures.tsv", table);
    // In the second run the maps are current.
    for _ in 0..2 {
        let warnings = sandbox.run("fleet --out out").succeeds().stderr;
        assert!(
            warnings.contains("textures.tsv:3: \"brik/*\" matches nothing"),
            "{warnings}"
        );
        assert_eq!(warnings.lines().count(), 1, "{warnings}");
    }
    assert_eq!(
        sandbox.run("regen default/m --out out").succeeds().stderr,
        ""
    );
}

#[test]
fn a_reflectivity_of_pure_white_is_a_placeholder() {
    let mut map = compile(
        "world = [{ box = [0, 0, 0, 8, 8, 8], texture = 'nature/grass1', up = 'own/thing' }]
        textures = { 'nature/grass1' = { colour = [255, 255, 255] }, 'own/thing' = { colour = [255, 255, 255] } }",
    );
    pack_material(&mut map, "own/thing", "", &[plain_image([20, 20, 220])]);
    let map = Sandbox::default().convert(&map);
    let strongest = |name: &str| {
        let tint = map.material(name).look.as_ref().unwrap().tint;
        assert!(
            tint.max_element() > 1.5 * tint.min_element(),
            "{name}: {tint}"
        );
        tint.max_position()
    };
    assert_eq!([strongest("nature/grass1"), strongest("own/thing")], [1, 2]);
}

#[test]
fn a_cut_out_picture_is_no_slab() {
    let sandbox = Sandbox::default();
    for name in ["own/cloud1", "own/sign1", "own/tree_leaves", "own/zzz"] {
        let mut map = room_with(&format!(
            "textures = {{ '{name}' = {{ kind = 'translucent' }} }}
            entities = [{{ class = 'func_illusionary', brushes = [{{ box = [99, -64, 0, 100, 64, 128], texture = '{name}' }}] }}]"
        ));
        let half = RgbaImage::from_fn(16, 16, |x, _| {
            [200, 200, 200, if x < 8 { 0 } else { 255 }].into()
        });
        pack_material(&mut map, name, "$translucent 1", &[half]);
        let map = sandbox.convert(&map);
        let material = map.material(name);
        let image = image::open(map.folder.join(&material.look.as_ref().unwrap().image));
        let image = image.unwrap().into_rgba8();
        let clear = image.pixels().filter(|pixel| pixel[3] < 16).count();
        assert!(
            clear * 10 > image.pixels().len() && material.alpha > 0.8,
            "{name}: {clear}"
        );
        assert_ne!(material.kind, SurfaceKind::Opaque);
    }
}

#[test]
fn the_window_of_an_area_portal_is_clear_from_near_by() {
    let sandbox = Sandbox::default();
    for (limit, hue) in [(0, 'r'), (1, 'b')] {
        sandbox.convert(&room_with(&format!(
            "textures = {{ 'brick/wall' = {{ colour = [200, 0, 0] }}, cover = {{ colour = [0, 0, 200] }} }}
            entities = [{{ class = 'func_areaportalwindow', target = 'Cover', TranslucencyLimit = {limit} }},
              {{ class = 'func_illusionary', name = 'cover', brushes = [{{ box = [99, -64, 0, 100, 64, 128], texture = 'cover' }}] }}]"
        )));
        assert_eq!(middle_hue(&sandbox.shot(AHEAD)), hue);
    }
}

#[test]
fn of_two_faces_in_one_plane_the_entitys_is_on_top_all_over() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(
        "textures = { 'brick/wall' = { colour = [200, 0, 0] }, panel = { colour = [0, 0, 200] } }
        entities = [{ class = 'func_brush', brushes = [{ box = [256, -200, 0, 260, 200, 256], texture = 'panel' }] }]",
    ));
    let scene = map.scene();
    let ranks = scene.document().materials();
    let ranks = ranks.map(|it| (it.name().unwrap(), Glb::material_extras(&it).rank));
    assert_eq!(Vec::from_iter(ranks.filter(|it| it.1 > 0)), [("panel", 1)]);
    let picture = sandbox.shot("--camera 180,0,128,0,10");
    assert!(picture.pixels().all(|pixel| pixel[2] > pixel[0]));
}

#[test]
fn water_is_as_dark_as_its_surroundings() {
    let brightness = |strength: i32| {
        let map = Sandbox::default();
        map.convert(&compile(&format!(
            "world = [{ROOM}, {{ box = [-256, -256, 0, 256, 256, 32], texture = 'water/pond' }}]
            textures = {{ 'water/pond' = {{ kind = 'water' }} }}
            entities = [{{ class = 'light', at = [0, 0, 200], _light = '255 255 255 {strength}' }}]"
        )));
        luminance(dotbsp_manifest::space::linear(
            map.shot("--camera 0,0,99,80,0")[(32, 24)].0,
        ))
    };
    let (night, day) = (brightness(5), brightness(400));
    assert!(night * 10.0 < day, "{night} {day}");
}

#[test]
fn sprites_that_are_on_and_weather_are_drawn() {
    let sandbox = Sandbox::default();
    let picture = |entity: &str| {
        sandbox.convert(&room_with(&format!("entities = [{entity}]")));
        sandbox.shot("--camera 0,0,64,0,0 --fov 40")
    };
    let empty = picture("");
    let sprite = "class = 'env_sprite', name = 'a', at = [200, 0, 64], model = 'sprites/glow01.spr', rendercolor = '0 0 255'";
    assert_eq!(
        pixels_that_differ(&picture(&format!("{{ {sprite} }}")), &empty),
        0
    );
    assert_eq!(
        middle_hue(&picture(&format!("{{ {sprite}, spawnflags = 1 }}"))),
        'b'
    );
    let rain = |from: i32| {
        format!(
            "{{ class = 'func_precipitation', renderamt = 100, brushes = [{{ box = [{from}, -256, 0, {}, 256, 256], texture = 'tools/toolstrigger' }}] }}",
            from + 256
        )
    };
    assert!(pixels_that_differ(&picture(&rain(0)), &empty) > 10);
    assert_eq!(pixels_that_differ(&picture(&rain(-256)), &empty), 0);
}

#[test]
fn detail_props_are_drawn_where_the_compiler_put_them() {
    let mut record = [0; 52];
    record[..12].copy_from_slice([50.0f32, 20.0, 0.0].map(f32::to_le_bytes).as_flattened());
    record[28..32].copy_from_slice(&[200, 200, 200, 0]);
    record[44] = 1;
    record[48..].copy_from_slice(&1f32.to_le_bytes());
    let sprite = [-5.0f32, 30.0, 5.0, 0.0, 0.0, 0.0, 1.0, 1.0].map(f32::to_le_bytes);
    let [none, one] = [0u32, 1].map(u32::to_le_bytes);
    let mut map = room_with("");
    map.game_lumps.push(GameLump {
        id: *b"dprp",
        version: 4,
        bytes: [&none[..], &one, sprite.as_flattened(), &one, &record].concat(),
    });
    let triangles = Sandbox::default()
        .convert(&map)
        .triangles("details", Layer::Prop);
    crate::geometry::assert_spans(&triangles, [45.0, 15.0, 0.0], [55.0, 25.0, 30.0]);
}
