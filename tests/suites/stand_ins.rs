//! What stands in for textures, models and sounds, generated or the game's own.

use crate::geometry::assert_spans;
use dotbsp_manifest::coverage::Kind;
use dotbsp_manifest::space::{from_srgb, linear};
use dotbsp_manifest::{Collision, FoundBy, Layer, SizedBy};
use dotbsp_tests::{Sandbox, compile, room_with};

#[test]
fn a_texture_resolves_by_table_then_name_then_colour_then_flat() {
    let cases = [
        ("brick/a", [150, 90, 70], "brick", FoundBy::Table),
        ("mine/old_plank", [40, 60, 200], "wood", FoundBy::Name),
        ("mine/a", [84, 110, 52], "grass", FoundBy::Colour),
        ("mine/a", [200, 20, 200], "flat", FoundBy::Flat),
    ];
    let sandbox = Sandbox::default();
    for (name, colour, stand_in, found_by) in cases {
        let converted = sandbox.convert(&compile(&format!("world = [{{ box = [0, 0, 0, 8, 8, 8], texture = '{name}' }}]\ntextures = {{ '{name}' = {{ colour = {colour:?} }} }}")));
        let look = converted.material(name).look.clone().unwrap();
        assert_eq!(
            (look.stand_in.as_str(), look.found_by),
            (stand_in, found_by)
        );
        assert_eq!(
            converted.coverage.missing(Kind::Textures).is_empty(),
            matches!(found_by, FoundBy::Table | FoundBy::Name)
        );

        let image = image::open(converted.folder.join(&look.image))
            .unwrap()
            .into_luma8();
        let mean =
            image.pixels().map(|pixel| from_srgb(pixel[0])).sum::<f32>() / image.len() as f32;
        assert!(
            (look.tint * mean).abs_diff_eq(linear(colour), 0.03),
            "{name}: {}",
            look.tint * mean
        );
    }
}

#[test]
fn a_stand_in_has_its_own_size_and_changes_no_geometry() {
    let sandbox = Sandbox::default();
    let before = sandbox.convert(&room_with(""));
    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\tstand_in\tsize\nbrick/wall\ttile\t32\n",
    );
    let after = sandbox.regen("default/m");
    // The generator repeats a texture every 128 units.
    assert_eq!(
        after.material("brick/wall").look.as_ref().unwrap().repeat,
        [4.0, 4.0]
    );
    assert!(
        before.glb != after.glb
            && gltf::Glb::from_slice(&before.glb).unwrap().bin
                == gltf::Glb::from_slice(&after.glb).unwrap().bin
    );
}

#[test]
fn props_are_sized_by_general_rows_and_stand_on_their_floor() {
    let converted = Sandbox::default().convert(&room_with(
        "props = [{ model = 'models/new/Red_Barrel07.mdl', at = [100, 0, 20] }, { model = 'models/zzz.mdl', at = [0, 100, 128], solid = false }]
        entities = [{ class = 'prop_physics', name = 'p', model = 'models/a/wood_crate9.mdl', at = [-100, 0, 128], modelscale = 2 }]",
    ));
    assert_spans(
        &converted.triangles("static_prop_0", Layer::Prop),
        [85.75, -14.98, 0.0],
        [114.25, 14.98, 46.0],
    );
    assert_spans(
        &converted.triangles("entity_1", Layer::Prop),
        [-140.0, -40.0, 88.0],
        [-60.0, 40.0, 168.0],
    );
    let manifest = &converted.manifest;
    let described = manifest.models.iter().map(|model| {
        (
            model.shape.as_str(),
            model.sized_by,
            model.collision,
            model.breakable.is_some(),
        )
    });
    assert_eq!(
        Vec::from_iter(described),
        [
            ("box", SizedBy::Table, Collision::Box, true),
            ("barrel", SizedBy::Table, Collision::Hull, false),
            ("box", SizedBy::Default, Collision::Box, false)
        ]
    );
    let props = [
        manifest.static_props[0].prop,
        manifest.static_props[1].prop,
        converted.entity("p").prop.unwrap(),
    ];
    assert_eq!(
        props.map(|prop| (prop.solid, prop.rigid)),
        [(true, false), (false, false), (true, true)]
    );
    assert_eq!(converted.coverage.missing(Kind::Models), ["models/zzz.mdl"]);
    assert_eq!(
        (
            converted.coverage.stand_ins.props,
            converted.coverage.stand_ins.props_sized
        ),
        (3, 2)
    );
}

#[test]
fn sounds_get_a_loop_or_a_one_shot_and_music_stays_silent() {
    let sandbox = Sandbox::default();
    let converted = sandbox.convert(&room_with(
        r"entities = [
          { class = 'ambient_generic', message = ')X\y.wav' },
          { class = 'ambient_generic', message = 'x/y.wav', spawnflags = 48 },
          { class = 'ambient_generic', message = '#music/a.wav' },
          { class = 'ambient_generic', message = 'vo/npc/hello.wav' },
        ]",
    ));
    let sounds = converted.manifest.sounds.iter().map(|sound| {
        let seconds = sound.file.as_ref().map(|file| {
            hound::WavReader::open(converted.folder.join(file))
                .unwrap()
                .duration() as f32
                / 22_050.0
        });
        (sound.name.as_str(), sound.looped, seconds)
    });
    assert_eq!(
        Vec::from_iter(sounds),
        [
            ("x/y.wav", true, Some(2.0)),
            ("x/y.wav", false, Some(0.4)),
            ("music/a.wav", true, None),
            ("vo/npc/hello.wav", true, None)
        ]
    );
    assert_eq!(
        converted.manifest.entities[2].sounds,
        [("message".into(), 1)]
    );
    assert_eq!(converted.coverage.missing(Kind::Sounds), ["x/y.wav"]);
}

#[test]
fn a_games_own_files_are_used_and_credited() {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/art/thing.glb", dotbsp_tests::art::box_glb());
    sandbox.write("games/default/art/beep.ogg", "sound");
    image::RgbImage::from_pixel(2, 2, image::Rgb([9, 8, 7]))
        .save(sandbox.path("games/default/art/wall.png"))
        .unwrap();
    sandbox.write(
        "games/default/rules/textures.tsv",
        "match\timage\tauthor\tlicence\nbrick/*\tart\\wall.png\tAnn\tCC0\n",
    );
    sandbox.write(
        "games/default/rules/models.tsv",
        "match\tglb\tscale\tauthor\tlicence\n*\tart/thing.glb\t2\tBo\tCC-BY\n",
    );
    sandbox.write("games/default/rules/sounds.tsv", "match\tfile\tvolume\tradius\tauthor\tlicence\nsound/a.wav\tart/beep.ogg\t0.5\t300\tCy\tMIT\nunused.wav\tart/beep.ogg\t\t\tDi\tMIT\n");

    let converted = sandbox.convert(&room_with("props = [{ model = 'models/a.mdl', at = [100, 0, 0] }]\nentities = [{ class = 'ambient_generic', message = 'a.wav' }]"));
    let copy = |path: &str| std::fs::read(converted.folder.join(path)).unwrap();
    assert_eq!(
        copy(
            &converted
                .material("brick/wall")
                .look
                .as_ref()
                .unwrap()
                .image
        ),
        sandbox.read("games/default/art/wall.png")
    );
    let sound = &converted.manifest.sounds[0];
    assert_eq!(
        (
            copy(sound.file.as_ref().unwrap()),
            sound.volume,
            sound.radius
        ),
        (b"sound".to_vec(), 0.5, Some(300.0))
    );
    assert_spans(
        &converted.triangles("static_prop_0", Layer::Prop),
        [80.0, -40.0, 0.0],
        [120.0, 40.0, 60.0],
    );
    let credits = sandbox.text("out/default/m/CREDITS.md");
    assert!(credits.ends_with("- `art/beep.ogg` by `Cy`, licence `MIT`\n- `art/thing.glb` by `Bo`, licence `CC-BY`\n- `art/wall.png` by `Ann`, licence `CC0`\n"), "{credits}");

    sandbox.write("games/default/art/thing.glb", "not a model");
    sandbox
        .run("fleet --out out")
        .exits(1, "games/default/art/thing.glb: not a valid glb");
}
