//! Baked light, lights and the environment.

use dotbsp_formats::bsp::Lump;
use dotbsp_manifest::space::from_srgb;
use dotbsp_manifest::{LightKind, PrecipitationKind};
use dotbsp_tests::{Converted, Sandbox, compile, room_with};
use glam::Vec3;

/// The light in one of the glb's images, at the floor's vertex nearest to a point.
fn light_at(converted: &Converted, image: u32, point: Vec3) -> f32 {
    let (scene, lightmap) = (
        converted.scene(),
        converted.manifest.lightmap.as_ref().unwrap(),
    );
    let floor = scene
        .document()
        .meshes()
        .flat_map(|mesh| mesh.primitives())
        .find(|primitive| primitive.material().name() == Some("concrete/floor"));
    let floor = scene.geometry(&floor.unwrap()).unwrap();
    let distance = |at: &usize| {
        floor.positions[*at].distance(dotbsp_manifest::space::to_gltf(point) * 0.01905)
    };
    let uv = floor.light_uvs[(0..floor.positions.len())
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .unwrap()];
    let pixels = image::load_from_memory(
        scene
            .image(&scene.document().images().nth(image as usize).unwrap())
            .unwrap(),
    )
    .unwrap()
    .into_rgb8();
    from_srgb(
        pixels.get_pixel(
            (uv.x * lightmap.size[0] as f32) as u32,
            (uv.y * lightmap.size[1] as f32) as u32,
        )[0],
    ) * lightmap.intensity
}

const SLAB: &str = "world = [{ box = [0, 0, -16, 256, 128, 0], texture = 'tools/toolsnodraw', up = 'concrete/floor' }]";

#[test]
fn a_map_whose_light_is_all_black_is_drawn_fully_bright() {
    let mut map =
        room_with("entities = [{ class = 'light', at = [0, 0, 100], _light = '255 255 255 200' }]");
    assert!(Sandbox::default().convert(&map).manifest.lightmap.is_some());
    map.lump(Lump::Lighting).fill(0);
    assert!(Sandbox::default().convert(&map).manifest.lightmap.is_none());
}

#[test]
fn the_atlas_holds_the_light_where_it_fell() {
    let converted = Sandbox::default().convert(&compile(&format!(
        "{SLAB}\nentities = [{{ class = 'light', at = [256, 0, 101], _light = '255 255 255 255' }}]"
    )));
    let at = |x, y| light_at(&converted, 0, Vec3::new(x, y, 0.0));
    // The generator gives full light at 100 units, and three tenths more as bounce.
    assert!((at(256.0, 0.0) - 1.3).abs() < 0.03, "{}", at(256.0, 0.0));
    assert!(
        at(256.0, 0.0) > at(256.0, 128.0)
            && at(256.0, 128.0) > at(0.0, 0.0)
            && at(0.0, 0.0) > at(0.0, 128.0)
    );
}

#[test]
fn a_second_style_lights_its_face_while_it_is_on() {
    for (flags, is_on) in [(0, true), (1, false)] {
        let mut map = compile(&format!(
            "{SLAB}\nentities = [{{ class = 'light', name = 'lamp', at = [0, 0, 64], spawnflags = {flags} }}]"
        ));
        // Two mean colours, then a black page for style 0 and a white one for style 32.
        let pages = &mut map.lump(Lump::Lighting)[8..];
        let (black, white) = pages.split_at_mut(pages.len() / 2);
        black.fill(0);
        white.as_chunks_mut().0.fill([255, 255, 255, 0]);

        let converted = Sandbox::default().convert(&map);
        let lightmap = converted.manifest.lightmap.as_ref().unwrap();
        let is_lit = |image| light_at(&converted, image, Vec3::ZERO).round() == 1.0;
        assert_eq!(is_lit(lightmap.image), is_on);
        assert_eq!(
            Vec::from_iter(lightmap.styles.iter().map(|style| (
                style.style,
                style.on,
                is_lit(style.image)
            ))),
            [(0, true, false), (32, is_on, true)]
        );
        assert_eq!(
            (
                converted.manifest.lights[0].entity,
                converted.manifest.lights[0].on
            ),
            (Some(1), is_on)
        );
    }
}

#[test]
fn a_game_can_do_without_baked_light() {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/game.toml", "baked_light = false");
    let converted = sandbox.convert(&room_with(
        "entities = [{ class = 'light', at = [0, 0, 64] }]",
    ));
    assert!(converted.manifest.lightmap.is_none() && !converted.manifest.lights[0].baked);
    assert!(!String::from_utf8_lossy(&converted.glb).contains("TEXCOORD_1"));
}

#[test]
fn lights_reach_the_glb_and_shine_the_right_way() {
    let converted = Sandbox::default().convert(&room_with(
        "entities = [
          { class = 'light', at = [0, 0, 64], _light = '255 0 0 255' },
          { class = 'light_environment', at = [0, 0, 128], angles = '-30 90 0' },
          { class = 'light_spot', at = [0, 0, 200], pitch = -90, _cone = 40, _inner_cone = 20, _light = '255 255 255 100' },
        ]",
    ));
    assert_eq!(
        Vec::from_iter(converted.manifest.lights.iter().map(|light| light.kind)),
        [LightKind::Point, LightKind::Sun, LightKind::Spot]
    );
    let scene = converted.scene();
    let lights: Vec<_> = scene
        .nodes()
        .into_iter()
        .filter_map(|placed| Some((placed.node.light()?, placed.transform)))
        .collect();
    assert_eq!(
        (lights[0].0.color(), lights[0].1.w_axis.y),
        ([1.0, 0.0, 0.0], 64.0 * 0.01905)
    );
    let shines = |light: usize| lights[light].1.transform_vector3(Vec3::NEG_Z);
    assert!(
        shines(1).abs_diff_eq(Vec3::new(0.0, -0.5, -0.866), 1e-3)
            && shines(2).abs_diff_eq(Vec3::NEG_Y, 1e-3)
    );
}

#[test]
fn the_environment_is_in_the_manifest() {
    let converted = Sandbox::default().convert(&room_with(
        "sky = 'Sky_Night01'
        cubemaps = [[1, 2, 3]]
        entities = [
          { class = 'light_environment', angles = '-90 0 0', _light = '255 255 255 510', _ambient = '255 255 255 51' },
          { class = 'env_fog_controller', fogenable = 1, fogcolor = '255 0 0', fogstart = 10, fogend = 900, fogmaxdensity = 0.5 },
          { class = 'env_tonemap_controller', name = 'tone' },
          { class = 'logic_auto', OnMapSpawn = 'tone,SetAutoExposureMax,1.5,0,-1' },
          { class = 'color_correction', filename = 'a.raw', maxweight = 0.7 },
          { class = 'env_projectedtexture', angles = '90 0 0', lightfov = 50, farz = 700, spawnflags = 1 },
          { class = 'env_wind', angles = '0 180 0', minwind = 5, maxwind = 9 },
          { class = 'func_precipitation', preciptype = 3, renderamt = 50, brushes = [{ box = [0, 0, 0, 64, 64, 99], texture = 'tools/toolstrigger' }] },
        ]",
    ));
    let environment = converted.manifest.environment;
    let (sun, fog, wind) = (
        environment.sun.unwrap(),
        environment.fog.unwrap(),
        environment.wind.unwrap(),
    );
    assert_eq!(
        (sun.light.x, sun.ambient.x, sun.direction.round()),
        (2.0, 0.2, Vec3::NEG_Z)
    );
    assert!(environment.sky.name == "sky_night01" && environment.sky.zenith.max_element() < 0.05);
    assert_eq!(
        (fog.on, fog.colour, fog.start, fog.end, fog.max_density),
        (true, Vec3::X, 10.0, 900.0, 0.5)
    );
    assert_eq!(environment.tonemap.unwrap().exposure_max, Some(1.5));
    assert_eq!(
        (
            environment.colour_corrections[0].weight,
            environment.probes[0].origin
        ),
        (0.7, Vec3::new(1.0, 2.0, 3.0))
    );
    let projected = &environment.projected_lights[0];
    assert_eq!(
        (
            projected.on,
            projected.field_of_view,
            projected.direction.round()
        ),
        (true, 50.0, Vec3::NEG_Z)
    );
    assert_eq!(
        (wind.direction.round(), wind.speed),
        (Vec3::NEG_X, [5.0, 9.0])
    );
    let snow = &environment.precipitation[0];
    assert_eq!(
        (snow.kind, snow.density, snow.bounds.1.z),
        (PrecipitationKind::Snow, 0.5, 99.0)
    );
}
