//! Things that a game makes, attaches and throws, and that all it shows is saved, forked and replicated.

use dotbsp_tests::flags::{self, BLUE, RED, body, hold, join, origin, wait, walk};
use dotbsp_tests::{Peer, wander};
use dotbsp_world::component::{Appearance, WornProp};
use dotbsp_world::{
    Buttons, Looks, Players, Pose, Services, Things, Value, Vec3, Weapons, World, plain,
};

const FLAG: &str = "models/dotbsp/flag.mdl";
const FIELD: &str = "info_target stand | at 200 0 0
trigger_multiple home | box 600 -64 0 700 64 128 | spawnflags 1";

#[test]
fn a_declared_model_is_prepared_and_reaches_a_client() {
    let (_sandbox, map) = flags::convert(FIELD);
    let mut world = map.world(0);
    world.advance(1);
    let flag = world.find("flag")[0];
    let peer = Peer::join(&mut world, None);
    let thing = &peer.replica.things()[&flag];
    assert_eq!(
        (thing.model.as_deref(), thing.is_visible),
        (Some(FLAG), true)
    );
    assert_eq!(peer.replica.pose(flag, 1.0).unwrap().origin.x, 200.0);

    let place = map.manifest.models.iter().position(|it| it.path == FLAG);
    let node = format!("prepared_model_{}", place.unwrap());
    let scene = gltf::Gltf::from_slice(&map.glb).unwrap();
    let mut nodes = scene.nodes().filter(|it| it.name() == Some(&node));
    assert!(nodes.next().unwrap().mesh().is_some());
    assert_eq!(world.unhandled().count(), 0);
}

#[test]
fn a_model_that_nobody_declared_is_refused_and_listed() {
    let mut world = flags::world(FIELD);
    world.advance(1);
    let flag = world.find("flag")[0];
    assert!(!world.set_model(flag, "models/nowhere.mdl"));
    assert_eq!(world.model(flag).as_deref(), Some(FLAG));
    assert!(format!("{:?}", Vec::from_iter(world.unhandled())).contains("models/nowhere.mdl"));
}

#[test]
fn a_spawned_entity_runs_its_classes_component_with_its_links_until_the_round_ends() {
    let mut world = flags::world("func_brush sign | box 0 0 0 8 8 8");
    let keys = [
        ("targetname", "count"),
        ("max", "2"),
        ("OnHitMax", "sign,Kill,,0,-1"),
    ];
    let counter = world.spawn_entity("math_counter", &keys, Pose::default());
    for signs in [1, 0] {
        world.send_input("count", "Add", "1", None);
        world.advance(3);
        assert_eq!(world.find("sign").len(), signs);
    }
    world.restart_round();
    assert!(world.entity(counter.unwrap()).is_none());
}

#[test]
fn the_key_rendercolor_tints_a_spawned_thing() {
    let mut world = flags::world("");
    let keys = [("model", FLAG), ("rendercolor", "200 0 0")];
    let flag = world.spawn_entity("info_target", &keys, Pose::default());
    let peer = Peer::join(&mut world, None);
    assert_eq!(
        peer.replica.things()[&flag.unwrap()].colour,
        [200, 0, 0, 255]
    );
}

#[test]
fn a_flag_rides_on_its_carrier_and_is_thrown_in_an_arc_to_the_floor() {
    let mut world = flags::world(FIELD);
    let player = join(&mut world, "Ann", RED, [0.0, 0.0]);
    let flag = world.find("flag")[0];
    walk(&mut world, player, 0.0, 1.2);
    wait(&mut world, 1.0);
    let feet = body(&world, player).origin;
    assert!(feet.x > 250.0);
    assert!(origin(&world, flag).distance(feet + Vec3::Z * 40.0) < 0.1);

    hold(&mut world, player, Buttons::ATTACK2, 0.2);
    assert!(origin(&world, flag).z > 55.0);
    wait(&mut world, 2.0);
    // From 40 units up, at 300 forward and 200 up, under a gravity of 800.
    let landed = origin(&world, flag) - feet;
    assert!(
        (landed.x - 196.0).abs() < 8.0 && landed.z.abs() < 1.0,
        "{landed}"
    );
    assert_eq!(
        world.fact(None, "struck"),
        Value::Vector(origin(&world, flag))
    );
}

#[test]
fn a_likeness_has_the_props_model_and_colour() {
    let mut world = flags::world(
        "prop_dynamic crate | at 100 0 0 | model models/props_junk/wood_crate001a.mdl | rendercolor 200 10 10",
    );
    let player = join(&mut world, "Ann", RED, [0.0, 0.0]);
    let worn = world.likeness(world.find("crate")[0]).unwrap();
    let mut expected = WornProp::new("models/props_junk/wood_crate001a.mdl");
    expected.colour = [200, 10, 10];
    assert_eq!(worn, expected);
    world.set_appearance(player, worn.into());
    world.advance(1);
    let peer = Peer::join(&mut world, None);
    let seen = &peer.replica.things()[&player].appearance;
    assert_eq!(*seen, Some(Appearance::Prop(expected)));
}

#[test]
fn a_match_is_the_same_in_a_fork_after_a_save_and_for_a_client_that_joins_late() {
    let (_sandbox, map) = flags::convert(FIELD);
    let mut world = map.world(3);
    let players = [("Ann", RED, 150.0), ("Bob", BLUE, 300.0)]
        .map(|(name, side, x)| join(&mut world, name, side, [x, 0.0]));
    let undecided = world.add_named_body("", "Cy", 0, Pose::at(Vec3::new(0.0, 300.0, 1.0)));
    world.give_weapon(players[0], "launcher");
    world.give_weapon(players[1], "shotgun");
    world.set_blind(undecided, Some("Choose first."));
    world.keep("best", 12.into());
    let viewers = [players[0], undecided];
    let mut early = viewers.map(|viewer| Peer::join(&mut world, Some(viewer)));
    let mut most_things = 0;
    for _ in 0..6 {
        let mut fork = world.fork(plain::callables());
        let components = map.plugins().components();
        let blueprint = world.blueprint().clone();
        let saved = world.save().unwrap();
        let mut restored =
            World::restore(blueprint, components, &saved, plain::callables()).unwrap();
        for _ in 0..100 {
            for twin in [&mut world, &mut fork, &mut restored] {
                wander(twin, &players);
                twin.advance(1);
            }
            for (peer, viewer) in early.iter_mut().zip(viewers) {
                peer.hear();
                let late = Peer::join(&mut world, Some(viewer));
                world.remove_peer(late.id);
                assert!(late.replica == peer.replica, "{:?}", world.now());
            }
            let rockets = world.of_class("launcher_projectile").len();
            most_things = most_things.max(rockets);
        }
        for twin in [&mut fork, &mut restored] {
            assert!(twin.save().unwrap() == world.save().unwrap());
            assert!(Peer::join(twin, Some(undecided)).replica == early[1].replica);
            assert_eq!(twin.kept("best"), Value::Int(12));
        }
    }
    assert!(most_things > 0);
    assert!(early[1].replica.own().menu.is_some());
}
