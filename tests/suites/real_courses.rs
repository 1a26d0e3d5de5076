//! The finishes that are inferred for real courses, with no rows or zones of their own.

use dotbsp_manifest::space::Bounds;
use dotbsp_tests::{Converted, Ran, Sandbox, shared};
use dotbsp_world::{Motion, Pose, Services, Space, Vec3};

/// Each course, its folder under `maps`, and a box around the area in which it ends. The boxes are
/// model-labelled, from the maps' entities and from pictures.
pub const COURSES: &str = include_str!("../cases/finishes.tsv");
const ARENAS: [&str; 9] = [
    "real g2gfast/surf_machine4",
    "real g2gfast/surf_ski_2",
    "more g2gfast/surf_the_hole",
    "real wipeout/glassfun",
    "real wipeout/mg_big_city",
    "real wipeout/mg_ski_mountain_xmas",
    "more wipeout/arena_factory_a1",
    "more wipeout/fy_mario_quick",
    "more wipeout/soccer_cps_mini",
];

/// Stores a shared map as `GAME/MAP`, with the checkout's folder of that game.
pub fn store(sandbox: &Sandbox, folder: &str, name: &str) {
    let (game, map) = name.split_once('/').unwrap();
    sandbox.adopt(game);
    let plain = format!("{}/{map}.bsp", shared(folder));
    let file = if std::fs::exists(&plain).unwrap() {
        plain
    } else {
        plain + ".bz2"
    };
    let credit = ["--author", "A", "--page", "P"];
    Ran::of(sandbox.command(&[&["store", &file, "--game", game], &credit[..]].concat())).succeeds();
}

pub fn convert(sandbox: &Sandbox, folder: &str, name: &str) -> Converted {
    store(sandbox, folder, name);
    sandbox.regen(name)
}

fn finishes(map: &Converted) -> Vec<Bounds> {
    let places = map.manifest.roles.iter();
    let places = places.filter(|place| matches!(place.role.as_str(), "finish" | "end"));
    places.map(|place| place.bounds.unwrap()).collect()
}

fn lies_in(inner: &Bounds, outer: &Bounds) -> bool {
    outer.0.cmple(inner.0).all() && inner.1.cmple(outer.1).all()
}

/// Whether somebody finishes once the players are put there, and not before. A button is not pressed.
fn is_finished_at(map: &Converted, finish: &Bounds) -> bool {
    let mut world = map.world(0);
    let players = [(); 2].map(|()| world.add_body(0, Pose::default()));
    world.advance(100);
    assert!(!world.events().contains_key("finished"));
    let (origin, angles) = (finish.centre().with_z(finish.0.z + 2.0), None);
    for player in players {
        world.apply_motion(player, Motion::Teleport { origin, angles });
    }
    world.advance(10);
    world.events().contains_key("finished")
}

#[test]
#[ignore = "needs the shared real maps"]
fn real_courses_get_their_finish() {
    let mut wrong = Vec::new();
    for row in COURSES.lines().skip(1) {
        let [name, folder, low, high, _] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}");
        };
        let [low, high] = [low, high].map(dotbsp_formats::number::vector);
        let sandbox = Sandbox::default();
        let map = convert(&sandbox, &format!("maps/{folder}"), name);
        let found = finishes(&map);
        if found.is_empty() || !found.iter().all(|it| lies_in(it, &Bounds(low, high))) {
            wrong.push(format!("{name}: {found:?}"));
        } else if !name.contains("/kz_") && !is_finished_at(&map, &found[0]) {
            wrong.push(format!("{name}: nobody finishes at {:?}", found[0]));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs the shared real maps and zones"]
fn an_inferred_end_lies_in_the_public_zone() {
    for map in ["bhop_eazy", "bhop_jump_extended"] {
        let (sandbox, name) = (Sandbox::default(), format!("g2gfast/{map}"));
        let inferred = finishes(&convert(&sandbox, "maps/real", &name));
        let zones = std::fs::read(shared(&format!("zones/{map}.json"))).unwrap();
        sandbox.write(&format!("games/g2gfast/zones/{map}.json"), zones);
        let public = finishes(&sandbox.regen(&name));
        assert_ne!(inferred, public);
        // A zone begins just above its floor.
        let is_inside = |it: &Bounds| lies_in(it, &public[0].grown(2.0));
        assert!(
            !inferred.is_empty() && inferred.iter().all(is_inside),
            "{inferred:?}"
        );
    }
}

#[test]
#[ignore = "needs the shared real maps"]
fn real_arenas_get_no_finish() {
    for (folder, name) in ARENAS.map(|arena| arena.split_once(' ').unwrap()) {
        let sandbox = Sandbox::default();
        let map = convert(&sandbox, &format!("maps/{folder}"), name);
        let is_said = map
            .coverage
            .unsuited
            .iter()
            .any(|why| why.contains("it is an arena"));
        // An arena suits wipeout, which plays it until one is left standing.
        assert_eq!(is_said, name.starts_with("g2gfast/"), "{name}");
        assert!(finishes(&map).is_empty(), "{name}");
    }
}

#[test]
#[ignore = "needs the shared real maps and zones"]
fn a_slide_is_a_race_by_its_own_row_or_by_its_public_zones() {
    let sandbox = Sandbox::default();
    store(&sandbox, "maps/real", "wipeout/SlideRace_City");
    let own = finishes(&sandbox.regen("wipeout/sliderace_city"));
    std::fs::remove_dir_all(sandbox.path("games/wipeout/maps")).unwrap();
    let zones = std::fs::read(shared("zones/sliderace_city.json")).unwrap();
    sandbox.write("games/wipeout/zones/sliderace_city.json", zones);
    let map = sandbox.regen("wipeout/sliderace_city");
    let public = finishes(&map);
    assert!(lies_in(&own[0], &public[0]) && is_finished_at(&map, &public[0]));
}

#[test]
#[ignore = "needs the shared recordings"]
fn each_door_of_a_staged_surf_map_carries_a_fast_body_to_its_partner() {
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "recordings/paired", "g2gfast/surf_kitsune_mom");
    let mut world = map.world(0);
    let player = world.add_body(0, Pose::default());
    world.advance(10);
    let doors = world.of_class("linked_portal_door");
    assert_eq!(doors.len(), 18);
    for door in doors {
        let partner = world.find(world.key(door, "partnername"))[0];
        let [entry, exit] = [door, partner].map(|end| world.pose(end).unwrap());
        let origin = entry.origin + entry.forward() * 60.0 - Vec3::Z * 60.0;
        let angles = None;
        world.apply_motion(player, Motion::Teleport { origin, angles });
        world.apply_motion(player, Motion::Velocity(entry.forward() * -1000.0));
        world.advance(8);
        let body = world.body(player).unwrap();
        let name = world.name(door);
        assert!(
            body.origin.distance(exit.origin) < 160.0,
            "{name}: {body:?}"
        );
        assert!(
            body.velocity.dot(exit.forward()) > 999.0,
            "{name}: {body:?}"
        );
    }
}
