//! The glb's nodes and triangles, the hulls, and measuring both against the source.

use dotbsp_manifest::coverage::Kind;
use dotbsp_manifest::space::Bounds;
use dotbsp_manifest::{HullKind, Layer, document};
use dotbsp_mapgen::MapFile;
use dotbsp_plugin::component::{Declaration, DeclaredInput};
use dotbsp_regen::Runtime;
use dotbsp_regen::measure::{self, Measured};
use dotbsp_tests::{ROOM, Sandbox, compile, room_with, with_job};
use glam::Vec3;
use serde_json::Value;

#[track_caller]
pub fn assert_spans(triangles: &[[Vec3; 3]], mins: [f32; 3], maxs: [f32; 3]) {
    let found = Bounds::around(triangles.concat()).expect("no triangles");
    assert!(
        found.0.abs_diff_eq(mins.into(), 0.02) && found.1.abs_diff_eq(maxs.into(), 0.02),
        "{found:?}"
    );
}

/// Measures a map's output after its glb's JSON and its manifest have been edited.
pub fn measure_edited(
    map: &MapFile,
    edit: impl FnOnce(&mut Value, &mut dotbsp_manifest::Manifest),
) -> Measured {
    let mut converted = Sandbox::default().convert(map);
    let mut glb = gltf::Glb::from_slice(&converted.glb).unwrap();
    let mut json = serde_json::from_slice(&glb.json).unwrap();
    edit(&mut json, &mut converted.manifest);
    glb.json = serde_json::to_vec(&json).unwrap().into();
    with_job(map, &Runtime::default(), |job| {
        measure::outputs(
            job,
            &glb.to_vec().unwrap(),
            &document::compact(&converted.manifest),
        )
        .unwrap()
    })
}

#[test]
fn a_brush_entity_keeps_its_pivot() {
    let map = room_with(
        "entities = [{ class = 'func_door_rotating', at = [512, 0, 0], angles = '0 90 0', brushes = [{ box = [512, 0, 0, 576, 4, 96], texture = 'wood/door' }] }]",
    );
    let converted = Sandbox::default().convert(&map);
    let scene = converted.scene();
    let door = scene
        .document()
        .nodes()
        .find(|node| node.name() == Some("entity_1"))
        .unwrap();
    assert_eq!(door.transform().decomposed().0, [512.0 * 0.01905, 0.0, 0.0]);
    let mesh = door
        .mesh()
        .unwrap()
        .primitives()
        .next()
        .unwrap()
        .bounding_box();
    assert_eq!(
        (mesh.min[0], mesh.max[0], mesh.max[1]),
        (0.0, 64.0 * 0.01905, 96.0 * 0.01905)
    );
    assert_spans(
        &converted.triangles("entity_1", Layer::Surface),
        [508.0, 0.0, 0.0],
        [512.0, 64.0, 96.0],
    );
}

#[test]
fn faces_look_inward_with_normals_and_uvs() {
    let converted = Sandbox::default().convert(&room_with(""));
    let scene = converted.scene();
    let world = scene.document().meshes().next().unwrap();
    assert_eq!(world.primitives().len(), 2);
    for geometry in world
        .primitives()
        .map(|primitive| scene.geometry(&primitive).unwrap())
    {
        for triangle in geometry.triangles {
            let [a, b, c] = triangle.map(|at| geometry.positions[at]);
            let normal = (b - a).cross(c - a).normalize();
            assert!(
                normal.dot(Vec3::Y - a) > 0.0
                    && normal.abs_diff_eq(geometry.normals[triangle[0]], 1e-4)
            );
            // The generator repeats a texture every 128 units.
            let stretch = geometry.uvs[triangle[0]].distance(geometry.uvs[triangle[1]])
                / a.distance(b)
                * 0.01905;
            assert!((stretch * 128.0 - 1.0).abs() < 1e-3);
        }
    }
}

#[test]
fn each_kind_of_brush_gets_its_hull() {
    let map = compile(
        "world = [
          { box = [0, 0, 0, 64, 64, 32], texture = 'a', ramp = [1, 0] },
          { box = [100, 0, 0, 164, 64, 64], texture = 'tools/toolsplayerclip' },
          { box = [200, 0, 0, 264, 64, 64], texture = 'tools/toolsinvisibleladder' },
          { box = [300, 0, 0, 364, 64, 64], texture = 'pool' },
        ]
        textures = { pool = { kind = 'water' } }
        entities = [
          { class = 'trigger_hurt', brushes = [{ box = [400, 0, 0, 464, 64, 64], texture = 'a' }] },
          { class = 'func_illusionary', brushes = [{ box = [500, 0, 0, 564, 64, 64], texture = 'a' }] },
        ]",
    );
    let converted = Sandbox::default().convert(&map);
    let hulls = converted
        .manifest
        .brush_models
        .iter()
        .flat_map(|model| &model.hulls);
    use HullKind::*;
    assert_eq!(
        Vec::from_iter(hulls.map(|hull| (hull.kind, hull.solid, hull.points.len()))),
        [
            (Solid, true, 6),
            (Clip, true, 8),
            (Ladder, true, 8),
            (Water, false, 8),
            (Trigger, false, 8),
            (Open, false, 8)
        ]
    );
    assert!(converted.triangles("entity_1", Layer::Surface).is_empty());
    assert_eq!(converted.triangles("entity_2", Layer::Surface).len(), 12);
}

#[test]
fn coverage_falls_with_a_lost_face_or_hull() {
    let map = compile(
        "world = [{ box = [0, 0, 0, 64, 64, 64], texture = 'a' }]\nentities = [{ class = 'func_wall', brushes = [{ box = [99, 0, 0, 163, 64, 64], texture = 'a' }] }]",
    );
    let shares = |edit: fn(&mut Value, &mut dotbsp_manifest::Manifest)| {
        let geometry = measure_edited(&map, edit).geometry;
        (geometry.drawn, geometry.solid)
    };
    assert_eq!(shares(|_, _| {}), (1.0, 1.0));
    let one_face_less = |glb: &mut Value, _: &mut _| {
        let indices = glb["meshes"][0]["primitives"][0]["indices"]
            .as_u64()
            .unwrap() as usize;
        glb["accessors"][indices]["count"] = 30.into();
    };
    assert_eq!(shares(one_face_less), (0.916667, 1.0));
    assert_eq!(
        shares(|_, manifest| manifest.brush_models[1].hulls.clear()),
        (1.0, 0.5)
    );
    // What is written but out of place is not found either.
    assert_eq!(
        shares(|glb, _| glb["nodes"][1]["translation"][1] = 5.into()),
        (0.5, 1.0)
    );
    assert_eq!(
        shares(|_, manifest| manifest.entities[1].origin.z += 64.0),
        (1.0, 0.5)
    );
    assert!(shares(|_, manifest| manifest.entities[1].origin.z += 1.0).1 < 1.0);
    assert_eq!(
        shares(|_, manifest| manifest.brush_models[0].hulls[0].solid = false),
        (1.0, 0.5)
    );
}

#[test]
fn links_count_as_implemented_only_where_a_component_declares_the_input() {
    let map = room_with(
        "entities = [{ class = 'func_door', name = 'd', speed = 1, lip = 2, OnOpen = ['d,Open,,0,-1', '!self,Fly,,0,-1', '!activator,Kill,,0,-1'] }]",
    );
    let declare = |name| DeclaredInput::new(name, None);
    let door = Declaration {
        name: "door",
        keys: &["Speed"],
        inputs: vec![
            declare("open"),
            DeclaredInput::new("Fly", Some("doors have no wings")),
        ],
        outputs: &["OnOpen"],
    };
    let runtime = Runtime {
        components: vec![door],
        common: Declaration {
            inputs: vec![declare("Kill")],
            ..Default::default()
        },
        ..Runtime::default()
    };
    let coverage = with_job(&map, &runtime, |job| {
        dotbsp_regen::regenerate(job).unwrap().coverage
    });
    assert_eq!(
        (coverage.links.resolved, coverage.links.implemented),
        (3, 2)
    );
    assert_eq!(
        coverage.reasons[&Kind::Inputs]["func_door.fly"],
        "doors have no wings"
    );
    assert_eq!(
        Vec::from_iter(coverage.missing.into_values().flatten()),
        [
            "func_door.lip",
            "func_door.fly",
            "damage",
            "effect",
            "event",
            "move_body"
        ]
    );
}

const SKY_ROOM: &str =
    "{ room = [1000, 0, 0, 1128, 128, 64], texture = 'tools/toolsskybox', up = 'nature/grass' }";

#[test]
fn the_skybox_is_separated_enlarged_and_never_solid() {
    let map = |more: &str| {
        compile(&format!(
            "world = [{ROOM}, {SKY_ROOM}]
            sky_room = [1000, 0, 0, 1128, 128, 64]
            props = [{{ model = 'models/crate.mdl', at = [1010, 10, 0] }}, {{ model = 'models/crate.mdl', at = [0, 0, 0] }}]
            entities = [{{ class = 'sky_camera', at = [1064, 64, 8], scale = 4 }}, {more}]"
        ))
    };
    let converted = Sandbox::default().convert(&map(""));
    assert_spans(
        &converted.triangles("world", Layer::Surface),
        [-272.0, -272.0, 0.0],
        [272.0, 272.0, 256.0],
    );
    assert_spans(
        &converted.triangles("skybox_world", Layer::Surface),
        [-320.0, -320.0, -32.0],
        [320.0, 320.0, -32.0],
    );
    let hulls = &converted.manifest.brush_models[0].hulls;
    assert!(
        hulls.iter().all(
            |hull| (hull.points[0].x > 900.0) == (hull.kind == HullKind::Skybox && !hull.solid)
        )
    );
    assert_eq!(
        Vec::from_iter(
            converted
                .manifest
                .static_props
                .iter()
                .map(|fixed| (fixed.skybox, fixed.prop.solid))
        ),
        [(true, false), (false, true)]
    );
    assert_eq!(
        (
            converted.coverage.geometry.drawn,
            converted.coverage.geometry.solid
        ),
        (1.0, 1.0)
    );

    // Players start in that room, so it is part of the map.
    let played =
        Sandbox::default().convert(&map("{ class = 'info_player_start', at = [1032, 32, 1] }"));
    assert!(
        played.manifest.environment.skybox.is_none()
            && played.manifest.brush_models[0]
                .hulls
                .iter()
                .all(|hull| hull.solid)
    );
}

#[test]
fn overlays_and_decals_are_cut_to_their_faces() {
    let map = compile(
        "world = [{ box = [0, 0, -16, 128, 128, 0], texture = 'concrete/floor' }]
        overlays = [{ texture = 'signs/a', at = [120, 64, 0], normal = [0, 0, 1], size = [64, 32] }]
        entities = [
          { class = 'infodecal', name = 'later', at = [8, 8, 0], texture = 'decals/blood' },
          { class = 'func_wall', brushes = [{ box = [300, 0, 0, 308, 128, 128], texture = 'a' }] },
          { class = 'infodecal', at = [300, 64, 120], texture = 'decals/blood' },
        ]",
    );
    let converted = Sandbox::default().convert(&map);
    assert_spans(
        &converted.triangles("world", Layer::Decal),
        [88.0, 48.0, 0.2],
        [128.0, 80.0, 0.2],
    );
    assert_spans(
        &converted.triangles("entity_1", Layer::Decal),
        [0.0, 0.0, 0.4],
        [32.0, 32.0, 0.4],
    );
    assert_spans(
        &converted.triangles("entity_2", Layer::Decal),
        [299.6, 40.0, 96.0],
        [299.6, 88.0, 128.0],
    );
    assert!(!converted.entity("later").render.unwrap().visible);
}

#[test]
fn a_rope_sags_between_its_points_and_nodes_are_kept() {
    let converted = Sandbox::default().convert(&room_with(
        "entities = [
          { class = 'move_rope', at = [-200, 0, 200], NextKey = 'END', Slack = 100, Width = 2 },
          { class = 'keyframe_rope', name = 'end', at = [200, 0, 200] },
          { class = 'info_node', at = [0, 0, 0] },
        ]",
    ));
    let points = &converted.manifest.ropes[0].points;
    assert_eq!(
        (points[0], points[12]),
        (Vec3::new(-200.0, 0.0, 200.0), Vec3::new(200.0, 0.0, 200.0))
    );
    let lowest = converted
        .triangles("entity_1", Layer::Prop)
        .concat()
        .iter()
        .map(|corner| corner.z)
        .fold(f32::MAX, f32::min);
    assert!(points[6].z < 170.0 && (lowest - (points[6].z - 1.0)).abs() < 0.1);
    assert_eq!(converted.manifest.navigation, [3]);
}
