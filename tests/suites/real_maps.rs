//! The 51 real maps, against counts from an independent reader and against editor sources.

use crate::samples::{committed_fleet, validate_glbs};
use dotbsp_formats::bsp::Bsp;
use dotbsp_formats::convex::{Convex, HalfSpace};
use dotbsp_formats::keyvalues::Block;
use dotbsp_formats::number;
use dotbsp_manifest::FoundBy;
use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, checkout, files_under, shared};
use glam::Vec3;
use serde_json::Value;
use std::collections::BTreeMap;

fn stored() -> Sandbox {
    let sandbox = Sandbox::default();
    let ran = Ran::of(sandbox.command(&[
        "store",
        &shared("maps/real"),
        "--credits",
        &shared("maps/credits.tsv"),
    ]))
    .succeeds();
    assert_eq!(
        (sandbox.stored_names().len(), ran.stderr.as_str()),
        (51, "")
    );
    sandbox
}

/// Regenerated with the checkout's own games.
pub fn converted() -> Sandbox {
    let sandbox = stored();
    committed_fleet(&sandbox);
    sandbox
}

/// One column of `expected.tsv`, from the stored files.
fn column(sandbox: &Sandbox, name: &str, doc: &Value, column: &str) -> String {
    let list = |key: &str| {
        doc[key]
            .as_array()
            .unwrap_or_else(|| panic!("no {key}"))
            .iter()
    };
    let within = |outer: &str, key: &'static str| {
        list(outer).flat_map(move |item| item[key].as_array().unwrap())
    };
    let is_on = |link: &&Value| {
        link["output"]
            .as_str()
            .unwrap()
            .to_lowercase()
            .starts_with("on")
    };
    let count = match column {
        "sha256" => return doc["sha256"].as_str().unwrap().to_owned(),
        "version" => return doc["bsp_version"].to_string(),
        "clusters" => return doc["clusters"].to_string(),
        "bytes" => sandbox.read(&sandbox.entry(name, "source.bsp")).len(),
        "pairs" => within("entities", "pairs").count(),
        "links" => within("entities", "outputs").count(),
        "links_not_on" => within("entities", "outputs")
            .filter(|link| !is_on(link))
            .count(),
        "brush_sides" => within("brushes", "sides").count(),
        "models" => list("brush_models").count(),
        "pak_files" => sandbox
            .text(&sandbox.entry(name, "pak.txt"))
            .lines()
            .count(),
        other => list(other).count(),
    };
    count.to_string()
}

#[test]
#[ignore = "needs the shared real maps"]
fn every_map_stores_checks_and_matches_every_expected_count() {
    let sandbox = stored();
    sandbox
        .run("store --check")
        .succeeds()
        .prints("checked 51 maps: 0 faults");
    let expected = std::fs::read_to_string(shared("maps/expected.tsv")).unwrap();
    let mut rows = expected
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let mut totals = BTreeMap::<&str, usize>::new();
    for row in rows {
        let name = sandbox
            .stored_names()
            .into_iter()
            .find(|name| name.ends_with(&format!("/{}", row[0].to_lowercase())))
            .expect(row[0]);
        let doc = sandbox.entry_json(&name, "doc.json");
        for (heading, wanted) in header.iter().zip(&row).skip(1) {
            assert_eq!(
                column(&sandbox, &name, &doc, heading),
                *wanted,
                "{name}: {heading}"
            );
            *totals.entry(heading).or_default() += wanted.parse().unwrap_or(0);
        }
    }
    assert_eq!(
        [totals["entities"], totals["links"], totals["links_not_on"]],
        [20_154, 7_248, 1_145]
    );
    assert_eq!(
        sandbox.entry_json("default/shack.360", "census.json")["unlisted_pak_files"]
            .as_array()
            .unwrap()
            .len(),
        4
    );

    sandbox.run("classes --markdown").succeeds();
    assert!(
        sandbox.read("docs/entity-classes.md")
            == std::fs::read(checkout().join("docs/entity-classes.md")).unwrap(),
        "docs/entity-classes.md is out of date"
    );
}

#[test]
#[ignore = "needs the shared real maps, Node.js and `npm ci` in tests/validators"]
fn every_map_regenerates_whole_validly_and_repeatably() {
    let sandbox = converted();
    let mut implemented = 0;
    let (mut area, mut area_known, mut props, mut props_sized, mut resolved) = (0, 0, 0, 0, 0);
    for name in sandbox.stored_names() {
        let converted = sandbox.output(&name);
        let (coverage, stand_ins) = (&converted.coverage, &converted.coverage.stand_ins);
        assert!(
            coverage.geometry.drawn >= 0.999 && coverage.geometry.solid >= 0.999,
            "{name}: {:?}",
            coverage.geometry
        );
        let mut opaque = coverage
            .reasons
            .get(&Kind::GlassOpaque)
            .into_iter()
            .flatten();
        assert!(
            opaque.all(|(_, why)| why.contains("no record")) && coverage.base_game.is_none(),
            "{name}"
        );
        assert_eq!(
            converted.manifest.plugins.is_empty(),
            name.starts_with("default/"),
            "{name}"
        );
        assert!(
            name.starts_with("default/")
                || converted
                    .manifest
                    .roles
                    .iter()
                    .any(|place| place.role != "spawn"),
            "{name} has none of its game's roles"
        );
        area += stand_ins.area.values().sum::<u64>();
        area_known += stand_ins
            .area
            .range(..=FoundBy::Name)
            .map(|(_, area)| area)
            .sum::<u64>();
        props += stand_ins.props;
        props_sized += stand_ins.props_sized;
        resolved += coverage.links.resolved;
        implemented += coverage.links.implemented;
    }
    assert!(
        area_known * 100 >= area * 90 && props_sized * 100 >= props * 70,
        "{area_known}/{area}, {props_sized}/{props}"
    );
    assert_eq!(resolved, 7_222);
    assert!(implemented * 100 >= resolved * 83, "{implemented}");
    validate_glbs(&sandbox, 51);

    let games = checkout().join("games").display().to_string();
    Ran::of(sandbox.command(&[
        "fleet",
        "--out",
        "else/where",
        "--jobs",
        "1",
        "--games",
        &games,
    ]))
    .succeeds();
    assert!(files_under(&sandbox.path("out")) == files_under(&sandbox.path("else/where")));
}

#[test]
#[ignore = "needs the shared files that must be refused"]
fn each_foreign_file_gets_one_line() {
    let cases = [
        ("cut_off", "cut off"),
        ("git_lfs_pointer", "a Git LFS pointer"),
        ("goldsrc", "a GoldSrc"),
        ("quake1", "a Quake map"),
        ("quake3", "a Quake 3 map"),
        ("strata_v25", "a Strata Source map"),
    ];
    assert_eq!(
        std::fs::read_dir(shared("maps/refuse")).unwrap().count(),
        cases.len()
    );
    let sandbox = Sandbox::default();
    for (file, what) in cases {
        let path = shared(&format!("maps/refuse/{file}.bsp"));
        for command in [
            &["store", &path][..],
            &[
                "regen", &path, "--author", "A", "--page", "P", "--out", "out",
            ],
        ] {
            let ran = Ran::of(sandbox.command(command)).exits(1, &format!("{file}.bsp: {what}"));
            assert_eq!((ran.stderr.lines().count(), ran.stdout.as_str()), (1, ""));
        }
    }
}

/// Every block with this name, at any depth.
fn blocks<'a>(block: &'a Block, name: &str) -> Vec<&'a Block> {
    block
        .blocks()
        .flat_map(|(key, inner)| {
            if key == name {
                vec![inner]
            } else {
                blocks(inner, name)
            }
        })
        .collect()
}

fn numbers(text: &str) -> Vec<f32> {
    text.split(['(', ')', '[', ']', ' '])
        .filter(|part| !part.is_empty())
        .map(number::float)
        .collect()
}

fn vectors(text: &str) -> Vec<Vec3> {
    numbers(text)
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(Vec3::from)
        .collect()
}

/// An editor's solid, from the three points that give each side.
fn editor_solid(solid: &Block) -> Convex {
    let plane = |side: &Block| {
        let points: Vec<_> = vectors(side.text("plane").unwrap())
            .iter()
            .map(|point| point.as_dvec3())
            .collect();
        HalfSpace::through(
            (points[0] - points[1]).cross(points[2] - points[1]),
            points[0],
        )
    };
    Convex::new(
        &blocks(solid, "side")
            .into_iter()
            .map(plane)
            .collect::<Vec<_>>(),
    )
}

/// The points and alphas of a side's displacement, built the way the editor does.
fn editor_terrain(info: &Block, side: &dotbsp_formats::convex::Side) -> Vec<(Vec3, f32)> {
    let rows = |name: &str| {
        info.block(name)
            .unwrap()
            .texts()
            .map(|(_, row)| row)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let (normals, distances, offsets, alphas) = (
        vectors(&rows("normals")),
        numbers(&rows("distances")),
        vectors(&rows("offsets")),
        numbers(&rows("alphas")),
    );
    let mut corners: Vec<Vec3> = side
        .corners
        .iter()
        .rev()
        .map(|corner| corner.as_vec3())
        .collect();
    let start = corners
        .iter()
        .position(|corner| corner.abs_diff_eq(vectors(info.text("startposition").unwrap())[0], 0.5))
        .unwrap();
    corners.rotate_left(start);
    let lift = side.plane.normal.as_vec3() * number::float(info.text("elevation").unwrap());
    let width = distances.len().isqrt();
    let point = |at: usize| {
        let [along, across] = [at / width, at % width].map(|step| step as f32 / (width - 1) as f32);
        let flat = corners[0]
            .lerp(corners[1], along)
            .lerp(corners[3].lerp(corners[2], along), across);
        (
            flat + lift + offsets[at] + normals[at] * distances[at],
            alphas[at],
        )
    };
    (0..distances.len()).map(point).collect()
}

#[test]
#[ignore = "needs the shared real maps and their editor sources"]
fn brushes_and_displacements_agree_with_the_editor_sources() {
    for (name, brush_count, terrain_count) in
        [("firstmap", 55, 0), ("test_displacement_decompile", 6, 3)]
    {
        let sandbox = Sandbox::default();
        let path = shared(&format!("maps/real/{name}.bsp"));
        Ran::of(sandbox.command(&[
            "regen", &path, "--author", "A", "--page", "P", "--out", "out",
        ]))
        .succeeds();
        let manifest = sandbox.output(&format!("default/{name}")).manifest;
        let bytes = std::fs::read(path).unwrap();
        let bsp = Bsp::read(&bytes).unwrap();
        let (mut hulls, mut terrain) = (
            manifest.brush_models[0].hulls.clone(),
            manifest.terrain.clone(),
        );
        assert_eq!((hulls.len(), terrain.len()), (brush_count, terrain_count));

        let editor = Block::parse(&std::fs::read(shared(&format!("maps/vmf/{name}.vmf"))).unwrap());
        for solid in blocks(&editor, "solid") {
            let (shape, sides) = (editor_solid(solid), blocks(solid, "side"));
            let displaced: Vec<_> = shape
                .sides
                .iter()
                .filter_map(|side| Some(editor_terrain(sides[side.index].block("dispinfo")?, side)))
                .collect();
            for wanted in &displaced {
                let is_same = |points: &[Vec3]| {
                    points.len() == wanted.len()
                        && points
                            .iter()
                            .zip(wanted)
                            .all(|(found, (point, _))| found.abs_diff_eq(*point, 0.05))
                };
                let found = terrain.swap_remove(
                    terrain
                        .iter()
                        .position(|patch| is_same(&patch.points))
                        .expect("a displacement differs"),
                );
                let stored = bsp
                    .displacements()
                    .nth(found.displacement as usize)
                    .unwrap();
                assert!(
                    stored
                        .vertices()
                        .iter()
                        .zip(wanted)
                        .all(|(vertex, (_, alpha))| (vertex.alpha - alpha).abs() < 0.01)
                );
            }
            if displaced.is_empty() {
                let corners = shape.corners();
                let is_same = |points: &[Vec3]| {
                    points.len() == corners.len()
                        && corners.iter().all(|corner| {
                            points
                                .iter()
                                .any(|point| point.abs_diff_eq(corner.as_vec3(), 0.05))
                        })
                };
                hulls.swap_remove(
                    hulls
                        .iter()
                        .position(|hull| is_same(&hull.points))
                        .unwrap_or_else(|| panic!("{name}: solid {:?} differs", solid.text("id"))),
                );
            }
        }
        assert!(
            hulls.is_empty() && terrain.is_empty(),
            "{name} has more than its source"
        );
    }
}
