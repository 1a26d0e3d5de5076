//! The sample maps, and the generator that writes them.

use dotbsp_formats::bsp::Bsp;
use dotbsp_manifest::coverage::Kind;
use dotbsp_tests::{Ran, Sandbox, checkout, files_under, sample, samples, vbsp_reader};

const COURSES: [&str; 2] = ["foundry_run", "garden_dash"];

/// Runs Khronos's validator on every glb under the sandbox's `out`, which must hold `count`.
pub fn validate_glbs(sandbox: &Sandbox, count: usize) {
    let glbs = files_under(&sandbox.path("out"))
        .into_keys()
        .filter(|path| path.ends_with(".glb"));
    let mut node = std::process::Command::new("node");
    node.arg(checkout().join("tests/validators/glb.mjs"))
        .args(glbs)
        .current_dir(sandbox.path("out"));
    Ran::of(node)
        .succeeds()
        .prints(&format!("{count} files, 0 errors"));
}

/// Regenerates the store with the checkout's own games, under the ratchet.
pub fn committed_fleet(sandbox: &Sandbox) {
    sandbox.install(&crate::plugins::ALL);
    let games = checkout().join("games").display().to_string();
    Ran::of(sandbox.command(&["fleet", "--out", "out", "--ratchet", "--games", &games])).succeeds();
    for name in sandbox.stored_names() {
        let (game, id) = name.split_once('/').unwrap();
        let committed =
            std::fs::read(format!("{games}/{game}/coverage/{id}.coverage.json")).unwrap();
        assert!(
            committed == sandbox.read(&format!("out/{name}/{id}.coverage.json")),
            "{name}: the committed report is out of date; run `dotbsp fleet --accept`"
        );
    }
}

fn converted_samples() -> Sandbox {
    let sandbox = Sandbox::default();
    samples()
        .iter()
        .for_each(|(game, name)| sandbox.store(&format!("{game}/{name}"), &sample(name)));
    committed_fleet(&sandbox);
    sandbox
}

#[test]
fn the_samples_convert_whole_with_their_roles() {
    let sandbox = converted_samples();
    for (game, name) in samples() {
        let converted = sandbox.output(&format!("{game}/{name}"));
        let coverage = &converted.coverage;
        assert_eq!(
            (
                coverage.geometry.drawn,
                coverage.geometry.solid,
                coverage.links.resolved
            ),
            (1.0, 1.0, coverage.links.total)
        );
        assert!(
            coverage.missing(Kind::Roles).is_empty()
                && coverage.missing(Kind::GlassOpaque).is_empty()
        );
        assert!(coverage.unsuited.is_empty(), "{name}");
        let left_to_the_host: &[&str] = match game.as_str() {
            "prop-hunt" => &["move_body"],
            _ => &["effect", "move_body"],
        };
        assert_eq!(coverage.missing(Kind::Callables), left_to_the_host);
    }
    for name in COURSES {
        let converted = sandbox.output(&format!("wipeout/{name}"));
        assert_eq!(
            ["finish", "checkpoint_1"].map(|name| converted.entity(name).role.clone().unwrap()),
            ["finish", "checkpoint"]
        );
    }
}

#[test]
#[ignore = "builds the crate `vbsp`"]
fn an_independent_reader_finds_the_same_in_what_we_generate() {
    let sandbox = Sandbox::default();
    for name in COURSES {
        let bytes = sample(name).to_bytes();
        let ours = Bsp::read(&bytes).unwrap();
        let counts = [
            ours.entities().unwrap().len(),
            ours.brushes().len(),
            ours.models().len(),
            ours.displacements().count(),
            ours.static_props().len(),
        ];
        let mut expected = format!("{counts:?}\n");
        for face in ours.faces() {
            let texture = &ours.textures()[face.texture().unwrap()].name;
            let corners = Vec::from_iter(face.corners().map(<[f32; 3]>::from));
            expected += &format!("{texture} {corners:?}\n");
        }
        sandbox.write("map.bsp", &bytes);
        let mut theirs = vbsp_reader();
        theirs.arg("describe").arg(sandbox.path("map.bsp"));
        assert_eq!(Ran::of(theirs).succeeds().stdout, expected);
    }
}

#[test]
#[ignore = "needs Node.js and `npm ci` in tests/validators"]
fn the_samples_are_valid_gltf() {
    validate_glbs(&converted_samples(), samples().len());
}
