//! `dotbsp shot`, judged by its pixels.

use dotbsp_tests::art::middle_hue;
use dotbsp_tests::{Sandbox, compile, room_with};

#[test]
fn a_wall_shows_behind_glass_and_not_behind_the_same_brush_made_opaque() {
    let sandbox = Sandbox::default();
    let middle = |wall: [u8; 3]| {
        sandbox.convert(&room_with(&format!(
            "textures = {{ 'brick/wall' = {{ colour = {wall:?} }}, 'glass/pane' = {{ kind = 'translucent' }} }}
            entities = [
              {{ class = 'info_player_start', at = [-128, 0, 0] }},
              {{ class = 'func_breakable', brushes = [{{ box = [0, -64, 0, 4, 64, 128], texture = 'glass/pane' }}] }},
            ]"
        )));
        sandbox.shot("").get_pixel(32, 24).0.map(i32::from)
    };
    let (red, green) = (middle([200, 0, 0]), middle([0, 200, 0]));
    assert!(
        red[0] > red[1] + 50 && green[1] > green[0] + 50,
        "{red:?} {green:?}"
    );

    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\tkind\nglass/pane\topaque\n",
    );
    let (red, green) = (middle([200, 0, 0]), middle([0, 200, 0]));
    assert!(red == green && red[0] > 50, "{red:?} {green:?}");
}

#[test]
fn the_underside_of_a_lintel_is_wall_though_the_rooms_ceiling_is_sky() {
    let sandbox = Sandbox::default();
    sandbox.convert(&compile(
        "world = [{ room = [-128, -128, 0, 128, 128, 256], texture = 'red', down = 'tools/toolsskybox', less = [[128, -32, 0, 160, 32, 100]] }]
        textures = { red = { colour = [200, 0, 0] } }",
    ));
    let above = |x: i32| middle_hue(&sandbox.shot(&format!("--camera {x},0,90,-90,0")));
    assert_eq!([above(0), above(136)], ['b', 'r']);
}

#[test]
fn each_view_shows_what_it_should() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "games/default/rules/models.tsv",
        "match\tsize\tcolour\n*\t64 64 90\t#00c000\n",
    );
    sandbox.convert(&compile(
        "world = [
          { box = [-256, -256, -16, 256, 256, 0], texture = 'red' },
          { box = [-256, -256, 200, 256, 256, 216], texture = 'green' },
        ]
        textures = { red = { colour = [200, 0, 0] }, green = { colour = [0, 200, 0] } }
        props = [{ model = 'models/a.mdl', at = [200, 200, 0] }]
        entities = [{ class = 'info_player_start', at = [0, 200, 0] }, { class = 'info_player_start', at = [0, 200, 0], angles = '0 180 0' }]",
    ));
    let views = [
        ("", 'g'),
        ("--spawn 1", 'b'),
        ("--camera -10,0,64,90,0", 'r'),
        ("--camera 0,0,64,-90,0", 'g'),
        ("--above", 'r'),
        ("--above --cut 999", 'g'),
    ];
    for (view, hue) in views {
        assert_eq!(middle_hue(&sandbox.shot(view)), hue, "{view}");
    }
    sandbox
        .run("shot out/default/m/m.manifest.json --out a.png --spawn 2")
        .exits(1, "there is no spawn 2: the map has 2");
    sandbox
        .run("shot out/default/m/m.coverage.json --out a.png")
        .exits(1, "m.coverage.json: this is a dot-bsp-coverage file");
}

#[test]
fn baked_light_and_texture_show() {
    let sandbox = Sandbox::default();
    sandbox.convert(&room_with(
        "entities = [{ class = 'light', at = [200, 200, 64], _light = '255 255 255 400' }]",
    ));
    let picture = sandbox.shot("--camera 0,0,64,0,0");
    let brightness = |x: u32| {
        (16..24)
            .map(|y| u32::from(picture.get_pixel(x, y)[0]))
            .sum::<u32>()
    };
    assert!(brightness(12) > 2 * brightness(52));

    let close = sandbox.shot("--camera 240,0,128,0,0");
    let column: Vec<u8> = (0..48).map(|y| close.get_pixel(32, y)[0]).collect();
    assert!(
        column
            .windows(2)
            .filter(|pair| pair[0].abs_diff(pair[1]) > 2)
            .count()
            >= 4,
        "no mortar lines: {column:?}"
    );
}
