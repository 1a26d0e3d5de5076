//! Small maps for tests, from descriptions.

use crate::Sandbox;
use dotbsp_manifest::{Manifest, document};
use dotbsp_mapgen::MapFile;
use dotbsp_regen::{Job, Runtime};
use dotbsp_rules::game::Game;
use dotbsp_sim::Blueprint;
use std::sync::Arc;

/// An entry of a description's `world`: a closed room, 512 units square and 256 high.
pub const ROOM: &str =
    r#"{ room = [-256, -256, 0, 256, 256, 256], texture = "brick/wall", up = "concrete/floor" }"#;

pub fn compile(description: &str) -> MapFile {
    dotbsp_mapgen::compile(description).unwrap_or_else(|error| panic!("{error}"))
}

/// [`ROOM`], and the rest of a description.
pub fn room_with(rest: &str) -> MapFile {
    compile(&format!("world = [{ROOM}]\n{rest}"))
}

pub fn sample(name: &str) -> MapFile {
    compile(&sample_text(name))
}

pub fn sample_text(name: &str) -> String {
    let (game, _) = samples()
        .into_iter()
        .find(|(_, sample)| sample == name)
        .unwrap();
    std::fs::read_to_string(crate::checkout().join(format!("games/{game}/samples/{name}.toml")))
        .unwrap()
}

/// The game and the name of each.
pub fn samples() -> Vec<(String, String)> {
    let files = crate::files_under(&crate::checkout().join("games")).into_keys();
    let parts = |path: String| {
        let (game, file) = path.split_once("/samples/")?;
        Some((game.to_owned(), file.strip_suffix(".toml")?.to_owned()))
    };
    files.filter_map(parts).collect()
}

/// Calls regen in this process, for the game `default`.
pub fn with_job<T>(map: &MapFile, runtime: &Runtime, work: impl FnOnce(&Job) -> T) -> T {
    let source = map.to_bytes();
    work(&Job {
        id: &"m".parse().unwrap(),
        hash: &dotbsp_store::MapHash::of(&source),
        source: &source,
        terms: &dotbsp_store::Terms {
            author: Some("A".into()),
            page: Some("P".into()),
            ..Default::default()
        },
        game: &Game::load(
            "default",
            &Sandbox::default().path("games"),
            &Default::default(),
            false,
        )
        .unwrap(),
        map_tables: &Default::default(),
        base_game: &Default::default(),
        runtime,
    })
}

pub fn blueprint(map: &MapFile) -> Arc<Blueprint> {
    let regenerated = with_job(map, &Runtime::default(), |job| {
        dotbsp_regen::regenerate(job).unwrap()
    });
    Arc::new(
        document::parse::<Manifest>(regenerated.manifest())
            .unwrap()
            .into(),
    )
}
