//! Material records, the compiler's flags and rows, as surface properties.

use crate::geometry::measure_edited;
use dotbsp_manifest::SurfaceKind::*;
use dotbsp_manifest::coverage::Kind;
use dotbsp_manifest::{Layer, Material};
use dotbsp_mapgen::MapFile;
use dotbsp_tests::{Sandbox, compile, room_with};
use gltf::material::AlphaMode;

/// A room with a breakable brush named `it`, and more of a description.
fn with_brush(texture: &str, rest: &str) -> MapFile {
    room_with(&format!(
        "entities = [{{ class = 'func_breakable', name = 'it', brushes = [{{ box = [0, 0, 8, 8, 64, 64], texture = '{texture}' }}] }}]\n{rest}"
    ))
}

#[test]
fn a_record_gives_every_property() {
    type Check = fn(&Material) -> bool;
    let cases: [(&str, Check, AlphaMode); 10] = [
        (
            "X { $surfaceprop Ice }",
            |m| (m.kind, &*m.footstep, &*m.impact, m.friction) == (Opaque, "ice", "ice", 0.1),
            AlphaMode::Opaque,
        ),
        (
            "X { $alphatest 1 }",
            |m| m.kind == AlphaTest && !m.glass,
            AlphaMode::Mask,
        ),
        (
            "X { $translucent 1 }",
            |m| m.kind == Translucent && m.glass && m.alpha < 1.0,
            AlphaMode::Blend,
        ),
        (
            "X { $alpha .25 }",
            |m| (m.kind, m.alpha) == (Translucent, 0.25),
            AlphaMode::Blend,
        ),
        (
            "X { $additive 1 }",
            |m| m.kind == Additive,
            AlphaMode::Blend,
        ),
        (
            "X { $nocull 1 }",
            |m| m.two_sided && !m.emissive,
            AlphaMode::Opaque,
        ),
        (
            "X { $selfillum 1 }",
            |m| m.emissive && !m.two_sided,
            AlphaMode::Opaque,
        ),
        (
            "X { $envmap env_cubemap }",
            |m| m.reflective,
            AlphaMode::Opaque,
        ),
        (
            "Water { %compilewater 1 $surfaceprop water }",
            |m| m.water && m.kind == Translucent,
            AlphaMode::Blend,
        ),
        (
            "X { $translucent 0 $basetexture glass/a }",
            |m| m.kind == Opaque && !m.glass,
            AlphaMode::Opaque,
        ),
    ];
    let sandbox = Sandbox::default();
    for (record, holds, mode) in cases {
        let converted = sandbox.convert(&with_brush(
            "x/y",
            &format!("pak = {{ 'materials/x/y.vmt' = '{record}' }}"),
        ));
        let material = converted.material("x/y");
        assert!(holds(material), "{record}: {material:?}");
        assert_eq!(converted.entity("it").glass, Some(material.glass));
        let scene = converted.scene();
        let written = scene
            .document()
            .materials()
            .find(|material| material.name() == Some("x/y"))
            .unwrap();
        assert_eq!(
            (
                written.alpha_mode(),
                written.double_sided(),
                written.emissive_factor()[0] > 0.0
            ),
            (
                mode,
                material.two_sided,
                material.emissive || material.kind == Additive
            ),
            "{record}"
        );
        assert!(converted.coverage.missing(Kind::GlassOpaque).is_empty());
    }
}

#[test]
fn a_row_overrides_the_record_by_name_or_by_stand_in() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\tkind\talpha\ttwo_sided\temissive\twater\tsky\tnodraw\tglass\treflective\tfootstep\timpact\tfriction\n\
         wood\ttranslucent\t0.4\tyes\tyes\tyes\t\t\tyes\tyes\tsnow\tmetal\t0.2\n\
         brick/*\t\t\t\t\t\tyes\n\
         concrete/floor\t\t\t\t\t\t\tyes\n",
    );
    let converted = sandbox.convert(&with_brush(
        "x/plank",
        "pak = { 'materials/x/plank.vmt' = 'X { $alphatest 1 }' }",
    ));
    let plank = converted.material("x/plank");
    assert_eq!(
        (
            plank.kind,
            plank.alpha,
            &*plank.footstep,
            &*plank.impact,
            plank.friction
        ),
        (Translucent, 0.4, "snow", "metal", 0.2)
    );
    assert!(plank.two_sided && plank.emissive && plank.water && plank.glass && plank.reflective);
    assert!(
        converted.triangles("world", Layer::Surface).is_empty()
            && !converted.manifest.environment.sky.openings.is_empty()
    );
    // The engine draws what these rows hide.
    assert!(converted.coverage.geometry.drawn < 0.01);
}

#[test]
fn generated_names_patches_and_letter_case_lead_to_the_record() {
    let sandbox = Sandbox::default();
    let unpacked = sandbox.convert(&with_brush("maps/a/wood/floor_c17_-19_27_-2", ""));
    assert_eq!(
        unpacked
            .material("wood/floor_c17")
            .look
            .as_ref()
            .unwrap()
            .stand_in,
        "wood"
    );

    let pak = r#"[pak]
        'materials/maps/a/WALL/A_1_2_3.vmt' = 'patch{include "materials/wall/a.vmt" replace{$envmap x}}'
        'Materials\Wall\a.vmt' = '"UnlitGeneric" { "$basetexture" "a\tile" $envmap env_cubemap }'"#;
    let patched = sandbox.convert(&with_brush("MAPS/a/WALL/A_1_2_3", pak));
    assert!(patched.material("wall/a").emissive && patched.material("wall/a").reflective);
    assert!(
        sandbox
            .text(&sandbox.entry("default/m", "pak.txt"))
            .contains("Materials\\Wall\\a.vmt")
    );
}

#[test]
fn the_compilers_own_word_is_enough_to_be_see_through() {
    let sandbox = Sandbox::default();
    let kind = |map: &MapFile, texture: &str| sandbox.convert(map).material(texture).kind;
    assert_eq!(
        kind(
            &with_brush("x/y", "textures = { 'x/y' = { kind = 'translucent' } }"),
            "x/y"
        ),
        Translucent
    );
    assert_eq!(
        kind(
            &with_brush(
                "metal/y",
                "textures = { 'metal/y' = { kind = 'alpha_test' } }"
            ),
            "metal/y"
        ),
        AlphaTest
    );
    // With no record glass is translucent, except where it closes the world.
    assert_eq!(kind(&with_brush("glass/y", ""), "glass/y"), Translucent);
    assert_eq!(
        kind(
            &compile("world = [{ room = [0, 0, 0, 64, 64, 64], texture = 'glass/y' }]"),
            "glass/y"
        ),
        Opaque
    );
    // One glass side makes the whole brush a window; its frame stays opaque.
    let framed = compile(
        "world = [{ box = [0, 0, 0, 64, 64, 8], texture = 'wood/frame', up = 'x/y' }]\ntextures = { 'x/y' = { kind = 'translucent' } }",
    );
    assert_eq!(kind(&framed, "wood/frame"), Opaque);
}

#[test]
fn glass_that_is_written_opaque_is_reported_unless_a_row_means_it() {
    let map = with_brush(
        "glass/y",
        "textures = { 'glass/y' = { kind = 'translucent' } }",
    );
    let all_opaque = |glb: &mut serde_json::Value, _: &mut _| {
        glb["materials"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|material| material["alphaMode"] = "OPAQUE".into())
    };
    assert_eq!(
        Vec::from_iter(measure_edited(&map, all_opaque).glass_opaque),
        ["glass/y"]
    );

    let sandbox = Sandbox::default();
    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\talpha\nglass\t1\n",
    );
    assert_eq!(
        sandbox.convert(&map).coverage.missing(Kind::GlassOpaque),
        ["glass/y"]
    );
    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\tkind\nglass\topaque\n",
    );
    let meant = sandbox.regen("default/m");
    assert_eq!(
        (
            meant.coverage.missing(Kind::GlassOpaque),
            meant.entity("it").glass
        ),
        (&[][..], Some(false))
    );
}

#[test]
fn an_entitys_render_keys_reach_its_materials() {
    let written = |keys: &str| {
        let converted = Sandbox::default().convert(&room_with(&format!("entities = [{{ class = 'func_brush', {keys}, brushes = [{{ box = [0, 0, 8, 8, 8, 64], texture = 'tools/toolswhite' }}] }}]")));
        let scene = converted.scene();
        let nodes = scene.nodes();
        let placed = nodes
            .iter()
            .find(|placed| placed.extras.entity == Some(1))
            .unwrap();
        let material = placed
            .node
            .mesh()
            .unwrap()
            .primitives()
            .next()
            .unwrap()
            .material();
        (
            material.alpha_mode(),
            material.pbr_metallic_roughness().base_color_factor(),
            placed.extras.hidden,
        )
    };
    assert_eq!(
        written("rendercolor = '255 0 0', renderamt = 51"),
        (AlphaMode::Opaque, [1.0, 0.0, 0.0, 1.0], false)
    );
    assert_eq!(
        written("rendermode = 2, renderamt = 51"),
        (AlphaMode::Blend, [1.0, 1.0, 1.0, 0.2], false)
    );
    assert_eq!(
        written("rendermode = 10"),
        (AlphaMode::Blend, [1.0, 1.0, 1.0, 0.0], true)
    );
    assert!(written("StartDisabled = 1").2);
}

#[test]
fn terrain_blends_to_its_second_texture() {
    let (heights, alphas) = (["0"; 25].join(","), ["255"; 5].join(","));
    let terrain = |texture: &str| {
        format!(
            "terrain = [{{ area = [0, 0, 64, 64], z = 8, texture = '{texture}', heights = [{heights}], alphas = [{alphas}] }}]\n"
        )
    };
    let recorded = terrain("x/y")
        + "pak = { 'materials/x/y.vmt' = 'WorldVertexTransition { $basetexture a/sand $basetexture2 a/rock }' }";
    for (description, name, looks) in [
        (recorded, "x/y", ["sand", "rock"]),
        (
            terrain("x/blendgrassdirt"),
            "x/blendgrassdirt",
            ["grass", "dirt"],
        ),
    ] {
        let converted = Sandbox::default().convert(&room_with(&description));
        let material = converted.material(name);
        assert_eq!(
            [&material.look, &material.second_look].map(|look| look.clone().unwrap().stand_in),
            looks
        );
        assert_eq!(converted.triangles("world", Layer::Blend).len(), 32);
    }
}
