//! Maps and tables as people have them: with junk, protected, cut off, oddly packed, or without a spawn.

use dotbsp_formats::bsp::Lump;
use dotbsp_manifest::coverage::Grade;
use dotbsp_tests::archives::bzip2;
use dotbsp_tests::{ROOM, Sandbox, compile, room_with};

#[test]
fn a_faulty_record_that_nothing_uses_changes_nothing() {
    let sandbox = Sandbox::default();
    let clean = sandbox.convert(&room_with(""));
    let sizes = [
        (Lump::Planes, 20),
        (Lump::TexData, 32),
        (Lump::Vertices, 12),
        (Lump::Nodes, 32),
        (Lump::TexInfo, 72),
        (Lump::Faces, 56),
        (Lump::Leaves, 32),
        (Lump::SurfEdges, 4),
        (Lump::LeafFaces, 2),
        (Lump::LeafBrushes, 2),
        (Lump::Brushes, 12),
        (Lump::BrushSides, 8),
        (Lump::DispInfo, 176),
        (Lump::DispVertices, 20),
        (Lump::Primitives, 10),
        (Lump::Models, 48),
    ];
    for (lump, size) in sizes {
        let mut map = room_with("");
        // As a float it is huge, and as an index far out of range.
        map.lump(lump).extend(vec![0x7f; size]);
        let converted = sandbox.convert(&map);
        let triangles =
            [&clean, &converted].map(|it| it.triangles("world", dotbsp_manifest::Layer::Surface));
        assert!(triangles[0] == triangles[1], "{lump:?}");
        assert_eq!(
            converted.coverage.geometry, clean.coverage.geometry,
            "{lump:?}"
        );
    }
}

#[test]
fn a_fault_in_a_vertex_refuses_a_map_only_if_a_face_has_it() {
    let sandbox = Sandbox::default();
    let mut map = room_with("");
    let unused = map.lump(Lump::Vertices).len() as u16 / 12;
    map.lump(Lump::Vertices)
        .extend([f32::NAN.to_le_bytes(); 3].concat());
    map.lump(Lump::Edges)[..4].copy_from_slice(&[unused.to_le_bytes(); 2].concat());
    sandbox.write("m.bsp", map.to_bytes());
    sandbox.run("store m.bsp").exits(0, "nothing uses it");
    map.lump(Lump::Vertices)[12..16].copy_from_slice(&f32::NAN.to_le_bytes());
    sandbox.write("used.bsp", map.to_bytes());
    sandbox.run("store used.bsp").exits(1, "vertex 1 lies at");
}

#[test]
fn scrambled_brush_sides_do_not_change_how_a_face_is_drawn() {
    let build = || {
        let mut map = compile(&format!(
            "world = [{ROOM}, {{ box = [0, 0, 0, 8, 64, 64], texture = 'glass/pane' }}, {{ box = [64, 0, 0, 72, 64, 64], texture = 'metal/fence' }}]
             textures = {{ 'glass/pane' = {{ kind = 'translucent' }}, 'metal/fence' = {{ kind = 'alpha_test' }} }}"
        ));
        map.pak.clear();
        map
    };
    let sandbox = Sandbox::default();
    let looks = |map| {
        let materials = sandbox.convert(&map).manifest.materials;
        Vec::from_iter(
            materials
                .into_iter()
                .map(|it| (it.name, it.kind, it.nodraw)),
        )
    };
    let clean = looks(build());
    assert!(
        clean
            .iter()
            .any(|(name, kind, _)| name == "metal/fence" && *kind != Default::default())
    );
    let count = build().lump(Lump::TexInfo).len() / 72;
    for texinfo in (0..count as i16).step_by(2).chain([-1, 30_000]) {
        let mut map = build();
        for side in map.lump(Lump::BrushSides).chunks_mut(8) {
            side[2..4].copy_from_slice(&texinfo.to_le_bytes());
        }
        assert_eq!(looks(map), clean, "{texinfo}");
    }
}

#[test]
fn a_map_that_is_cut_off_in_its_pak_converts_with_the_files_that_are_whole() {
    let sandbox = Sandbox::default();
    let mut map = room_with("");
    map.pak = vec![
        (
            "materials/brick/wall.vmt".into(),
            b"X { $surfaceprop snow }".to_vec(),
        ),
        ("sound/long.wav".into(), vec![1; 9000]),
    ];
    // The engine's compiler writes the pak last, and the generator does not.
    let mut bytes = map.to_bytes();
    let entry = 8 + 16 * Lump::Pak as usize;
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let (start, length, end) = (word(entry), word(entry + 4), bytes.len() as u32);
    bytes.extend_from_within(start..start + length);
    bytes[entry..entry + 4].copy_from_slice(&end.to_le_bytes());
    sandbox.write("m.bsp", &bytes[..bytes.len() - 5000]);
    sandbox
        .run("store m.bsp --author A --page P")
        .exits(0, "cut off in its pak");
    sandbox
        .run("fleet --out out")
        .exits(0, "cut off in its pak");
    let converted = sandbox.output("default/m");
    assert_eq!(
        (
            converted.coverage.geometry.drawn,
            &*converted.material("brick/wall").footstep
        ),
        (1.0, "snow")
    );
    sandbox.run("store --check").succeeds();
}

#[test]
fn a_bz2_that_holds_a_tar_is_an_archive() {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, bytes) in [
        ("PK readme.txt", b"hello".to_vec()),
        ("maps/inner.bsp", room_with("").to_bytes()),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        tar.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    let sandbox = Sandbox::default();
    sandbox.write("downloads/outer.bsp.bz2", bzip2(&tar.into_inner().unwrap()));
    sandbox.run("store downloads").succeeds();
    assert_eq!(sandbox.stored_names(), ["default/inner"]);
}

#[test]
fn the_spawns_of_other_games_are_found() {
    for class in [
        "info_ff_teamspawn",
        "info_coop_spawn",
        "info_survivor_position",
        "info_deathmatch_spawn",
    ] {
        let sandbox = Sandbox::default();
        let map = sandbox.convert(&room_with(&format!(
            "entities = [{{ class = '{class}', at = [7, 0, 1] }}]"
        )));
        assert_eq!(
            Vec::from_iter(map.world(0).spawns(None).iter().map(|it| it.origin.x)),
            [7.0],
            "{class}"
        );
    }
}

#[test]
fn a_map_with_no_spawn_gets_a_place_on_a_floor_that_has_no_trap() {
    let sandbox = Sandbox::default();
    sandbox.adopt("hide-n-seek");
    sandbox.store("hide-n-seek/m", &compile(&format!(
        "world = [{ROOM}, {{ box = [0, 0, 0, 96, 96, 64], texture = 'wood/a' }}]
         entities = [{{ class = 'trigger_hurt', spawnflags = 1, damage = 999, brushes = [{{ box = [-256, -256, 0, 256, 256, 32], texture = 'tools/toolstrigger' }}] }}]"
    )));
    let map = sandbox.regen("hide-n-seek/m");
    assert!(
        map.manifest
            .roles
            .iter()
            .all(|it| it.inferred.is_some() && it.origin.z == 65.0)
    );
    assert!(map.coverage.verdict.as_ref().unwrap().grade > Grade::Unwinnable);
    let line = "play out/hide-n-seek/m/m.manifest.json --match --players 2 --rounds 1 --json";
    assert_eq!(
        sandbox.run(line).succeeds().json()["rounds"][0]["winner"],
        "seekers"
    );
}

#[test]
fn a_spreadsheets_own_column_is_a_warning_and_a_near_miss_an_error() {
    let sandbox = Sandbox::default();
    sandbox.write("m.bsp", room_with("").to_bytes());
    sandbox.write(
        "credits.tsv",
        "map\tRemarks\tauthor\tpage\nm\tasked by mail\tA\tP\n",
    );
    sandbox
        .run("store m.bsp --credits credits.tsv")
        .exits(0, "credits.tsv:1: the column \"Remarks\"");
    let table = "games/default/rules/textures.tsv";
    sandbox.write(
        table,
        "match\tRemarks\tstand_in\nbrick/*\tlooks cold\tice\n\tonly a remark\n",
    );
    sandbox
        .run("fleet --out out")
        .exits(0, "textures.tsv:1: the column \"Remarks\"");
    assert_eq!(
        sandbox
            .output("default/m")
            .material("brick/wall")
            .look
            .as_ref()
            .unwrap()
            .stand_in,
        "ice"
    );
    sandbox.write(table, "match\tstandin\nbrick/*\tice\n");
    sandbox
        .run("fleet --out out")
        .exits(1, "did you mean \"stand_in\"");
}
