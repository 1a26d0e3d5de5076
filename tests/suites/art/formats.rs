//! The readers of textures and models, on files that other tools wrote.

use dotbsp_formats::mdl::{Header, Studio, phy};
use dotbsp_formats::vtf::Texture;
use dotbsp_manifest::space::Bounds;
use dotbsp_tests::mutate::Dice;
use dotbsp_tests::{Ran, Sandbox, checkout, files_under, shared};
use std::process::Command;

fn shared_files(ending: &str) -> Vec<String> {
    let folder = shared("formats");
    let names = files_under(folder.as_ref()).into_keys();
    let names = names.filter(|name| name.ends_with(ending));
    names.map(|name| format!("{folder}/{name}")).collect()
}

/// The MDL, VVD, VTX and PHY files.
fn model_files(path: &str) -> [Vec<u8>; 4] {
    [".mdl", ".vvd", ".dx90.vtx", ".phy"].map(|it| std::fs::read(path.replace(".mdl", it)).unwrap())
}

#[test]
#[ignore = "needs the shared test files, and srctools"]
fn decoded_textures_equal_those_of_srctools() {
    let sandbox = Sandbox::default();
    // It does not decode floating-point pixels; the next test has those.
    let mut paths = shared_files(".vtf");
    paths.retain(|path| !path.contains("16161616f"));
    let mut python = Command::new("python3");
    python.arg(checkout().join("tests/validators/decode_vtf.py"));
    for (number, path) in paths.iter().enumerate() {
        python.arg(path).arg(sandbox.path(&number.to_string()));
    }
    Ran::of(python).succeeds();
    let mut differences = Vec::new();
    for (number, path) in paths.iter().enumerate() {
        let bytes = std::fs::read(path).unwrap();
        let ours = Texture::read(&bytes).unwrap().picture(0).pixels;
        let theirs = sandbox.read(&number.to_string());
        assert_eq!(ours.len(), theirs.len(), "{path}");
        let gaps = ours.iter().zip(&theirs).map(|(a, b)| a.abs_diff(*b));
        differences.extend(gaps.max().filter(|&gap| gap > 0).map(|gap| (path, gap)));
    }
    assert_eq!((paths.len(), differences), (32, Vec::new()));
}

#[test]
#[ignore = "needs the shared test files"]
fn a_floating_point_texture_is_the_picture_that_it_was_made_from() {
    let bytes = std::fs::read(shared("formats/generated/v73_rgba16161616f.vtf")).unwrap();
    let ours = Texture::read(&bytes).unwrap().picture(0).pixels;
    let source = image::open(shared("formats/generated/brick64.png")).unwrap();
    let source = source.into_rgba8().into_raw();
    assert_eq!(ours.len(), source.len());
    let gaps = ours.iter().zip(&source).map(|(a, b)| a.abs_diff(*b));
    assert_eq!(gaps.max(), Some(0));
}

#[test]
#[ignore = "needs the shared test files"]
fn a_models_mesh_faces_outward_and_agrees_with_its_bounds_and_its_collision() {
    let paths = shared_files(".mdl");
    assert_eq!(paths.len(), 6);
    for path in paths {
        let [mdl, vvd, vtx, collision] = model_files(&path);
        let model = Studio::read(&mdl, &vvd, &vtx).unwrap();
        let vertices = model.pieces.iter().flat_map(|piece| &piece.vertices);
        let mesh = Bounds::around(vertices.map(|vertex| vertex.position)).unwrap();
        let pieces = phy::read(&collision, &model).unwrap();
        let solid = Bounds::around(pieces.into_iter().flatten().flatten()).unwrap();
        let [low, high] = Header::read(&mdl).unwrap().bounds;
        for other in [solid, Bounds(low, high)] {
            let gap = (mesh.0 - other.0).abs().max((mesh.1 - other.1).abs());
            assert!(gap.max_element() < 1.0, "{path}: {mesh:?} {other:?}");
        }
        for piece in &model.pieces {
            let outward = piece.triangles.iter().filter(|triangle| {
                let [a, b, c] = triangle.map(|at| piece.vertices[at as usize]);
                let across = (b.position - a.position).cross(c.position - a.position);
                across.dot(a.normal + b.normal + c.normal) >= 0.0
            });
            assert!(
                outward.count() * 100 >= piece.triangles.len() * 95,
                "{path}"
            );
        }
    }
}

#[test]
#[ignore = "needs the shared test files"]
fn damaged_textures_and_models_are_read_or_refused_without_a_panic() {
    let textures = Vec::from_iter(
        shared_files(".vtf")
            .iter()
            .map(|it| std::fs::read(it).unwrap()),
    );
    let models = Vec::from_iter(shared_files(".mdl").iter().map(|it| model_files(it)));
    let mut outcomes = std::collections::BTreeSet::new();
    for seed in 0..6000 {
        let mut dice = Dice::new(seed as u64);
        let mut bytes = textures[seed % textures.len()].clone();
        dice.rework(&mut bytes);
        let texture = Texture::read(&bytes).map(|it| it.picture(it.frames - 1));
        outcomes.insert(("texture", texture.is_ok()));

        let mut files = models[seed % models.len()].clone();
        dice.rework(&mut files[seed / models.len() % 4]);
        let model = Studio::read(&files[0], &files[1], &files[2]);
        let solid = model.and_then(|model| phy::read(&files[3], &model));
        outcomes.insert(("model", solid.is_ok()));
    }
    assert_eq!(outcomes.len(), 4, "{outcomes:?}");
}
