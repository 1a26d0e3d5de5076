//! The page in headless Chromium, driven by the scripts in `tests/browser`.

use dotbsp_play::route::Route;
use dotbsp_play::{COUNTS_PER_DEGREE, Run};
use dotbsp_tests::{Converted, Ran, Sandbox, Served, checkout, room_with, sample};
use dotbsp_world::{Buttons, Space, plain};
use serde_json::{Value, json};
use std::process::Command;

const ROUTE: &str = "games/wipeout/routes/foundry_run.toml";

pub fn drive(script: &str, arguments: &[String]) {
    let mut node = Command::new("node");
    node.arg(checkout().join("tests/browser").join(script));
    node.args(arguments);
    Ran::of(node).succeeds();
}

fn foundry() -> (Sandbox, Converted) {
    let sandbox = Sandbox::default();
    sandbox.adopt("wipeout");
    sandbox.store("wipeout/foundry_run", &sample("foundry_run"));
    let map = sandbox.regen("wipeout/foundry_run");
    (sandbox, map)
}

/// What the bot's hands do in each tick: the keys that are down, and the moves of the mouse in pixels.
fn hands(sandbox: &Sandbox, map: &Converted) -> Vec<Value> {
    let route = Route::parse(&sandbox.read(ROUTE)).unwrap();
    let mut run = Run::start(map.world(0), &route, &plain::callables).unwrap();
    let mut world = run.world.fork(plain::callables());
    let (player, mut ticks) = (
        dotbsp_world::Services::players(&world)[0],
        vec![json!([[], []]); world.now().0 as usize],
    );
    run.play_segment(0).unwrap();
    for (_, _, command) in run.commands {
        let view = world.body(player).unwrap().view;
        let counts = |from: f32, to: f32| ((to - from) * COUNTS_PER_DEGREE).round() as i32;
        let look = command.look.filter(|look| *look != [view.x, view.y]);
        let moves = match look.map(|[pitch, yaw]| [counts(yaw, view.y), counts(view.x, pitch)]) {
            None => vec![],
            // The map has left the view between two counts.
            Some([0, 0]) => vec![[1, 0], [-1, 0]],
            Some([right, down]) => vec![[(right + 1440).rem_euclid(2880) - 1440, down]],
        };
        let keys = [
            ("KeyW", command.forward > 0.0),
            ("KeyS", command.forward < 0.0),
            ("KeyA", command.side < 0.0),
            ("KeyD", command.side > 0.0),
            ("Space", command.buttons.has(Buttons::JUMP)),
            ("KeyC", command.buttons.has(Buttons::CROUCH)),
            ("KeyE", command.buttons.has(Buttons::USE)),
            ("left", command.buttons.has(Buttons::ATTACK)),
        ];
        let down = keys.into_iter().filter(|(_, is_down)| *is_down);
        ticks.push(json!([Vec::from_iter(down.map(|(key, _)| key)), moves]));
        world.command(player, command);
        world.advance(1);
    }
    ticks
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn a_route_played_with_keys_and_mouse_matches_its_golden() {
    let (sandbox, map) = foundry();
    sandbox.write("hands.json", json!(hands(&sandbox, &map)).to_string());
    let mut served = Served::start(&sandbox, &map.path(), &format!("--route {ROUTE}"));
    let hands = sandbox.path("hands.json").display().to_string();
    drive("replay.js", &[served.address(), hands]);
    let ended = served.ended().succeeds();
    ended.prints("1 beat as in the golden trace");
}

#[test]
fn a_route_that_is_not_played_diverges_from_its_golden() {
    let (sandbox, map) = foundry();
    let mut served = Served::start(&sandbox, &map.path(), &format!("--route {ROUTE}"));
    let mut idler = served.join();
    assert!(served.connect().dropped().contains("already has a page"));
    while idler.socket.send("\"step\"".into()).is_ok() && idler.hear().is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    served.ended().exits(3, "diverged at the beat \"finish\"");
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn a_designer_can_check_a_map_and_its_text_stays_text() {
    let sandbox = Sandbox::default();
    let markup = "<img src=x onerror=alert(1)>";
    let map = sandbox.convert(&room_with(&format!(
        "entities = [
  {{ class = 'info_player_start', at = [0, 0, 1] }},
  {{ class = 'light', at = [0, 0, 200], _light = '255 255 255 400' }},
  {{ class = 'func_button', name = '{markup}', spawnflags = 1025, min_use_angle = '{markup}', brushes = [{{ box = [60, -16, 48, 64, 16, 80], texture = 'metal/plate' }}],
    OnPressed = ['!self,Color,255 0 0,0,-1', 'note,Display,,0,-1', 'console,Command,say {markup},0,-1', 'hum,PlaySound,,0,-1'] }},
  {{ class = 'game_text', name = 'note', message = '{markup}', holdtime = 1000, x = 0.1, y = 0.1 }},
  {{ class = 'point_servercommand', name = 'console' }},
  {{ class = 'ambient_generic', name = 'hum', message = 'ambient/machine_hum.wav', health = 10, spawnflags = 17 }},
  {{ class = 'trigger_multiple', brushes = [{{ box = [120, 40, 0, 200, 140, 128], texture = 'tools/toolstrigger' }}] }},
  {{ class = 'func_brush', brushes = [{{ box = [120, -140, 0, 200, -40, 128], texture = 'tools/toolsplayerclip' }}] }},
]"
    )));
    let served = Served::start(&sandbox, &map.path(), "--paused");
    let process = served.process.id().to_string();
    drive("designer.js", &[served.address(), markup.into(), process]);
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn the_inspector_follows_links_as_the_map_does_and_shows_frames() {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(
        "entities = [
  { class = 'info_player_start', at = [0, 0, 1] },
  { class = 'logic_auto', name = 'start', OnMapSpawn = ['func_brush,SetTextureIndex,3,0,-1', '!caller,FireUser1,,0,-1'] },
  { class = 'env_texturetoggle', name = 'func_brush', target = 'sign' },
  { class = 'func_brush', name = 'sign', brushes = [{ box = [120, -40, 0, 128, 40, 96], texture = 'metal/plate' }] },
]",
    ));
    let served = Served::start(&sandbox, &map.path(), "--paused");
    drive("inspector.js", &[served.address()]);
}

#[test]
#[ignore = "needs Chromium, and `npm ci --prefix tests/browser`"]
fn a_designer_can_copy_the_row_that_makes_their_place_the_finish() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    let room = room_with("entities = [{ class = 'info_player_start', at = [100, -20, 0.5] }]");
    sandbox.store("g2gfast/m", &room);
    let served = Served::start(&sandbox, &sandbox.regen("g2gfast/m").path(), "--paused");
    let copied = sandbox.path("copied").display().to_string();
    drive("finish.js", &[served.address(), copied]);

    let rules = format!(r#"{{"roles": [{}]}}"#, sandbox.text("copied"));
    sandbox.write("games/g2gfast/maps/m.json", rules);
    let places = sandbox.regen("g2gfast/m").manifest.roles;
    let end = places.iter().find(|place| place.role == "end").unwrap();
    assert_eq!(end.origin.to_array(), [100.0, -20.0, 0.0]);
}
