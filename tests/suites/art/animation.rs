//! Real models' sequences: their times in the sim, and their poses in the page and in Godot.

use crate::browser::drive;
use dotbsp_formats::bsp::Bsp;
use dotbsp_tests::{Sandbox, Served, read_json, room_with, shared};
use dotbsp_world::Services;
use std::io::Read;

/// A button that is pushed into its stone in 61 frames, and the files that go with it.
fn button() -> Vec<(String, Vec<u8>)> {
    let (file, mut bytes) = (
        std::fs::File::open(shared("maps/real/kz_woodstock_v2.bsp.bz2")).unwrap(),
        Vec::new(),
    );
    bzip2::read::BzDecoder::new(file)
        .read_to_end(&mut bytes)
        .unwrap();
    let bsp = Bsp::read(&bytes).unwrap();
    let own = bsp
        .pak()
        .entries()
        .iter()
        .filter(|it| it.name.contains("stone_button"));
    own.map(|it| (it.name.clone(), it.bytes().unwrap().into_owned()))
        .collect()
}

fn room_with_button() -> Sandbox {
    let mut map = room_with(
        "entities = [{ class = 'info_player_start', at = [0, 0, 0.03125] },
  { class = 'prop_dynamic', name = 'button', model = 'models/kzmod/buttons/stone_button.mdl', at = [70, 26, 60], angles = '0 140 0' },
  { class = 'prop_dynamic', name = 'gate', model = 'models/a/gate_door.mdl', at = [150, -80, 0] },
  { class = 'env_screenoverlay', name = 'notice', OverlayName1 = 'overlays/wrong_way', OverlayTime1 = -1 },
  { class = 'env_tonemap_controller', name = 'tone' },
  { class = 'func_button', spawnflags = 1025, brushes = [{ box = [40, -20, 40, 44, 20, 90], texture = 'tools/toolsnodraw' }],
    OnPressed = ['button,SetAnimation,button_press,0,1', 'button,SetPlaybackRate,0,0.5,1', 'gate,SetAnimation,open,0,1'] },
  { class = 'trigger_multiple', spawnflags = 1, brushes = [{ box = [-256, -256, 0, -40, 256, 200], texture = 'tools/toolstrigger' }],
    OnStartTouch = ['notice,StartOverlays,,0,1', 'tone,SetBloomScale,1,0,1', 'tone,SetAutoExposureMin,2,0,1'] }]",
    );
    map.pak.extend(button());
    let sandbox = Sandbox::default();
    sandbox.store_with_permission(&map);
    sandbox.run("fleet --out out --art author").succeeds();
    sandbox
}

#[test]
#[ignore = "needs the shared real maps, Godot and xvfb-run"]
fn godot_plays_a_models_own_sequence() {
    let sandbox = room_with_button();
    sandbox.add_godot_project();
    sandbox.draw_in_godot("animate", "sequence");
}

#[test]
#[ignore = "needs the shared real maps, Chromium, and `npm ci --prefix tests/browser`"]
fn the_page_shows_a_models_own_sequence_an_opening_stand_in_an_overlay_and_exposure() {
    let sandbox = room_with_button();
    let converted = sandbox.output("default/m");
    let model = converted
        .manifest
        .models
        .iter()
        .find(|it| it.rig.is_some())
        .unwrap();
    let world = converted.world(0);
    let press = dotbsp_plugin::component::Things::animation(
        &world,
        world.find("button")[0],
        "button_press",
    )
    .unwrap();
    assert!(
        !press.loops && (press.seconds - 2.0).abs() < 0.01,
        "{press:?}"
    );

    // Only the second bone moves, and it goes a few units in.
    let rig = read_json(&converted.folder.join(model.rig.as_ref().unwrap()));
    let frames: Vec<Vec<f32>> =
        serde_json::from_value(rig["sequences"]["button_press"].clone()).unwrap();
    let travel = |bone: usize| {
        let place = |frame: &[f32]| glam::Vec3::from_slice(&frame[7 * bone..]);
        frames
            .iter()
            .map(|it| place(it).distance(place(&frames[0])))
            .fold(0.0, f32::max)
    };
    assert!(
        frames.len() == 61 && travel(0) < 0.01 && (1.0..16.0).contains(&travel(1)),
        "{}",
        travel(1)
    );

    let served = Served::start(&sandbox, &converted.path(), "--play");
    drive("animation.js", &[served.address()]);
}
