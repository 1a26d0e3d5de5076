//! The page as players see it, in headless Chromium. With `SCREENSHOTS` set to a folder, the
//! scripts leave pictures there.

use crate::browser::drive;
use dotbsp_tests::{Sandbox, Served, checkout, files_under, room_with};

fn serve(sandbox: &Sandbox, game: &str, entities: &str, flags: &str) -> Served {
    let light = "{ class = 'light', at = [-100, 0, 200], _light = '255 255 255 400' }";
    let name = format!("{game}/m");
    sandbox.store(
        &name,
        &room_with(&format!("entities = [{light}, {entities}]")),
    );
    Served::start(sandbox, &sandbox.regen(&name).path(), flags)
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn two_pages_play_a_round_of_prop_hunt() {
    let sandbox = Sandbox::default();
    sandbox.adopt("prop-hunt");
    // To the hunter, the hider's place mirrors the barrel's.
    let entities = "{ class = 'info_player_counterterrorist', at = [-200, 0, 1] },
  { class = 'info_player_terrorist', at = [0, -36, 1], angles = '0 90 0' },
  { class = 'prop_physics', at = [0, 36, 0], angles = '0 90 0', spawnflags = 8, model = 'models/props_c17/oildrum001.mdl' }";
    let served = serve(&sandbox, "prop-hunt", entities, "--play");
    drive("prop-hunt.js", &[served.address()]);
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn the_page_shows_a_game_that_it_has_never_heard_of() {
    let sandbox = Sandbox::default();
    sandbox.install(&["flags", "physics"]);
    let entities = "{ class = 'info_player_terrorist', at = [-200, 0, 1] },
  { class = 'info_target', name = 'stand', at = [-40, 0, 0], angles = '0 90 0' },
  { class = 'weapon_glock', at = [-200, 0, 8] },
  { class = 'trigger_multiple', name = 'home', spawnflags = 1, brushes = [{ box = [150, -64, 0, 250, 64, 128], texture = 'tools/toolstrigger' }] },
  { class = 'func_button', spawnflags = 513, wait = -1, OnPressed = ['toggle,IncrementTextureIndex,,0,-1'], brushes = [{ box = [200, 60, 0, 208, 200, 128], texture = 'metal/plate' }], name = 'sign' },
  { class = 'env_texturetoggle', name = 'toggle', target = 'sign' }";
    let served = serve(&sandbox, "flags", entities, "--play");
    drive("flags.js", &[served.address()]);
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn the_page_fits_small_windows_and_tells_of_a_hung_server_or_a_lost_view() {
    let sandbox = Sandbox::default();
    let spawn = "{ class = 'info_player_start', at = [0, 0, 1] }";
    let served = serve(&sandbox, "default", spawn, "");
    drive(
        "mishaps.js",
        &[served.address(), served.process.id().to_string()],
    );
}

#[test]
fn no_client_code_names_a_game() {
    let games = std::fs::read_dir(checkout().join("games")).unwrap();
    let mut games = Vec::from_iter(games.map(|it| it.unwrap().file_name().into_string().unwrap()));
    games.retain(|game| game != "default");
    assert!(games.contains(&"prop-hunt".to_owned()));
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    for folder in [
        "host/serve/src",
        "host/serve/web/src",
        "host/godot/src",
        "host/godot/project",
    ] {
        let folder = checkout().join(folder);
        // What `cargo xtask godot` builds into the example.
        let built = [".godot/", "maps/", "/bin/", "/plugins/"];
        let mut files = files_under(&folder);
        files.retain(|file, _| !built.iter().any(|it| file.contains(it)));
        for file in files.into_keys() {
            let text = letters(&String::from_utf8_lossy(
                &std::fs::read(folder.join(&file)).unwrap(),
            ));
            for game in &games {
                assert!(!text.contains(&letters(game)), "{file} names {game}");
            }
        }
    }
}
