//! Guessed props in their surroundings, and the pickups that are drawn.

use crate::geometry::assert_spans;
use dotbsp_manifest::Layer;
use dotbsp_manifest::coverage::Kind;
use dotbsp_manifest::space::Bounds;
use dotbsp_tests::{Converted, ROOM, Sandbox, compile, room_with};

/// A room with a wall across it at X = 0, and a doorway in that from Y = -40 to 40, 120 high.
fn with_doorway(rest: &str) -> Converted {
    let wall = "{ box = [-4, -256, 0, 4, 256, 256], texture = 'brick/wall', less = [[-4, -40, 0, 4, 40, 120]] }";
    Sandbox::default().convert(&compile(&format!("world = [{ROOM}, {wall}]\n{rest}")))
}

fn bounds_of(map: &Converted, node: &str) -> Bounds {
    Bounds::around(map.triangles(node, Layer::Prop).into_iter().flatten()).expect(node)
}

#[test]
fn a_door_spans_its_opening_whichever_way_its_model_faces() {
    for yaw in [0, 90, 180] {
        let map = with_doorway(&format!(
            "entities = [{{ class = 'prop_door_rotating', model = 'models/new/door7.mdl', at = [0, -40, 60], angles = '0 {yaw} 0' }}]"
        ));
        let Bounds(low, high) = bounds_of(&map, "entity_1");
        let span = [low.y, high.y, low.z, high.z].map(f32::round);
        assert!(
            span == [-40.0, 40.0, 0.0, 120.0] && high.x - low.x < 12.0,
            "{yaw}: {low} {high}"
        );
    }
}

#[test]
fn the_pieces_of_a_fence_meet() {
    let piece = |x: i32| format!("{{ model = 'models/new/fence3.mdl', at = [{x}, 0, 52] }}");
    let pieces = [-96, 0, 96].map(piece).join(",");
    let map = Sandbox::default().convert(&room_with(&format!("props = [{pieces}]")));
    let Bounds(low, high) = bounds_of(&map, "static_prop_1");
    assert!(
        [low.x, high.x].map(f32::round) == [-48.0, 48.0] && high.y < 4.0,
        "{low} {high}"
    );
}

#[test]
fn a_car_stands_on_the_ground_wherever_its_origin_is() {
    for height in [0, 18, 34] {
        let car = format!("props = [{{ model = 'models/new/car009.mdl', at = [0, 0, {height}] }}]");
        let map = Sandbox::default().convert(&room_with(&car));
        let lowest = bounds_of(&map, "static_prop_0").0.z;
        assert!(lowest.abs() < 1.0, "{height}: {lowest}");
    }
}

#[test]
fn a_guess_that_would_plug_a_doorway_or_hold_a_spawn_is_not_solid() {
    let map = with_doorway(
        "props = [{ model = 'models/a/fridge.mdl', at = [0, 0, 0] }, { model = 'models/a/fridge.mdl', at = [128, 128, 0] }, { model = 'models/a/fridge.mdl', at = [-128, 0, 0] }]
        entities = [{ class = 'info_player_start', at = [-110, 0, 0] }]",
    );
    let solid = map.manifest.static_props.iter().map(|it| it.prop.solid);
    assert_eq!(Vec::from_iter(solid), [false, true, false]);
}

#[test]
fn a_rows_own_glb_stands_on_the_floor_and_heeds_its_anchor() {
    let sandbox = Sandbox::default();
    sandbox.write("games/default/box.glb", dotbsp_tests::art::box_glb());
    let table = "match\tglb\tanchor\tauthor\tlicence\n*floats*\tbox.glb\t\tA\tCC0\n*hangs*\tbox.glb\ttop\tA\tCC0\n";
    sandbox.write("games/default/rules/models.tsv", table);
    let map = sandbox.convert(&room_with(
        "props = [{ model = 'models/floats.mdl', at = [0, 0, 14] }, { model = 'models/hangs.mdl', at = [100, 0, 200] }]",
    ));
    let triangles = |node: &str| map.triangles(node, Layer::Prop);
    assert_spans(
        &triangles("static_prop_0"),
        [-10.0, -20.0, 0.0],
        [10.0, 20.0, 30.0],
    );
    assert_spans(
        &triangles("static_prop_1"),
        [90.0, -20.0, 170.0],
        [110.0, 20.0, 200.0],
    );
}

#[test]
fn pickups_are_drawn_by_their_class_row_or_their_own_key() {
    let sandbox = Sandbox::default();
    let row = "match\ttreatment\tmodel\tmodel_key\nmy_coin\tpickup\tmodels/a/barrel.mdl\tlooks\n";
    sandbox.write("games/default/rules/classes.tsv", row);
    let map = sandbox.convert(&room_with(
        "entities = [{ class = 'weapon_ak47', at = [0, 0, 8] }, { class = 'item_healthkit', at = [50, 0, 8] },
          { class = 'my_coin', at = [100, 0, 8] }, { class = 'my_coin', at = [150, 0, 8], looks = 'models/zzz.mdl' }]",
    ));
    let models = (1..=4).map(|index| {
        assert!(bounds_of(&map, &format!("entity_{index}")).size().length() > 10.0);
        let prop = map.manifest.entities[index].prop.unwrap();
        assert!(!prop.solid && !prop.rigid);
        map.manifest.models[prop.model as usize].path.as_str()
    });
    assert_eq!(
        Vec::from_iter(models)[2..],
        ["models/a/barrel.mdl", "models/zzz.mdl"]
    );
    assert_eq!(map.coverage.missing(Kind::Models), ["models/zzz.mdl"]);
}
