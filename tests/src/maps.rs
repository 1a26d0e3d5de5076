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
    with_source(&map.to_bytes(), runtime, work)
}

pub fn with_source<T>(source: &[u8], runtime: &Runtime, work: impl FnOnce(&Job) -> T) -> T {
    work(&Job {
        id: &"m".parse().unwrap(),
        hash: &dotbsp_store::MapHash::of(source),
        source,
        patches: &[],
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
    Arc::new(manifest(map).into())
}

/// With one of the movement profiles.
pub fn blueprint_under(map: &MapFile, profile: &str) -> Arc<Blueprint> {
    let sandbox = Sandbox::default();
    let settings = format!("[movement]\nlike = '{profile}'");
    sandbox.write("games/mine/game.toml", settings);
    let game = Game::load("mine", &sandbox.path("games"), &Default::default(), false).unwrap();
    let mut manifest = manifest(map);
    (manifest.movement, manifest.mechanics) = game.profile.for_map(manifest.bsp_version);
    Arc::new(manifest.into())
}

fn manifest(map: &MapFile) -> Manifest {
    let regenerated = with_job(map, &Runtime::default(), |job| {
        dotbsp_regen::regenerate(job).unwrap()
    });
    document::parse(regenerated.manifest()).unwrap()
}

/// A Garry's Mod add-on.
pub fn gma(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = [
        &b"GMAD\x03"[..],
        &[0; 16],
        b"\0name\0about\0author\0",
        &[1, 0, 0, 0],
    ]
    .concat();
    for (number, (name, bytes)) in (1u32..).zip(members) {
        archive.extend(
            [
                &number.to_le_bytes()[..],
                name.as_bytes(),
                &[0],
                &(bytes.len() as u64).to_le_bytes(),
                &crc32fast::hash(bytes).to_le_bytes(),
            ]
            .concat(),
        );
    }
    archive.extend([0; 4]);
    archive.extend(members.iter().flat_map(|(_, bytes)| *bytes));
    archive
}

/// A hall with this many pillars, and as many doors, buttons and relays that are wired together.
pub fn crowded(count: usize) -> MapFile {
    let side = (count as f64).sqrt().ceil() as usize;
    let (mut world, mut entities) = (String::new(), String::new());
    for at in 0..count {
        let (x, y) = (at % side * 128, at / side * 128);
        let block = |from: usize, texture: &str| {
            let (low, high) = (x + from, x + from + 16);
            format!(
                "{{ box = [{low}, {y}, 0, {high}, {}, 96], texture = '{texture}' }}",
                y + 64
            )
        };
        world += &format!("{},", block(0, "brick/wall"));
        entities += &format!(
            "{{ class = 'func_door', name = 'door{at}', brushes = [{}] }},
             {{ class = 'func_button', OnPressed = 'relay{at},Trigger,,0,-1', brushes = [{}] }},
             {{ class = 'logic_relay', name = 'relay{at}', OnTrigger = 'door{at},Open,,0,-1' }},",
            block(32, "metal/door"),
            block(64, "metal/plate")
        );
    }
    let far = side * 128;
    compile(&format!(
        "world = [{{ room = [-64, -64, 0, {far}, {far}, 128], texture = 'concrete/floor' }}, {world}]\nentities = [{entities}]"
    ))
}
