//! What a game can ask of space, and put into it: sweeps, sight, paths, barriers and blocking.

use dotbsp_tests::Sandbox;
use dotbsp_tests::flags::{self, BLUE, RED, body, hold, join, wait, walk};
use dotbsp_world::component::{Gait, Waypoint};
use dotbsp_world::{Buttons, Command, EntityId, Navigation, Pose, Services, Vec3, World, plain};

const HULL: [Vec3; 2] = [Vec3::new(-16.0, -16.0, 0.0), Vec3::new(16.0, 16.0, 72.0)];
/// A closed yard, cut in two by a wall at x = 200 with one gap, from y = 100 to 200.
const YARD: &str = "world -116 -216 0 -100 216 300
world 500 -216 0 516 216 300
world -100 -216 0 500 -200 300
world -100 200 0 500 216 300
world 200 -200 0 216 100 300";
const GAP: &str = "200 100 0 216 200";
const ACROSS: Vec3 = Vec3::new(400.0, 0.0, 0.0);

/// Steers a body from each waypoint to the next, and tells whether it has come to the last.
fn follow(world: &mut World, player: EntityId, path: &[Waypoint]) -> bool {
    path.iter().all(|waypoint| {
        (0..1000).any(|tick| {
            let way = waypoint.place - body(world, player).origin;
            let buttons = match waypoint.gait {
                Gait::Crouch => Buttons::CROUCH,
                Gait::Jump if tick % 50 < 4 => Buttons::JUMP,
                Gait::Jump if tick % 50 < 40 => Buttons::CROUCH,
                _ => Buttons::NONE,
            };
            let opens = Buttons::USE.when(waypoint.obstacle.is_some() && tick % 200 == 0);
            let command = Command {
                forward: 1.0,
                look: Some([0.0, way.y.atan2(way.x).to_degrees()]),
                buttons: buttons | opens,
                ..Command::default()
            };
            world.command(player, command);
            world.advance(1);
            way.truncate().length() < 8.0
        })
    })
}

#[test]
fn a_hull_stops_at_a_wall_or_a_body_that_a_line_would_miss() {
    let mut world = flags::world("world 200 10 0 216 100 100");
    let from = Vec3::Z;
    let wall = world.sweep_hull(from, from + ACROSS, HULL, &[]).unwrap();
    assert!((wall.point.x - 184.0).abs() < 0.1);
    assert_eq!((wall.entity, wall.normal), (None, Vec3::NEG_X));
    assert!(world.sweep_hull(from, from - ACROSS, HULL, &[]).is_none());

    let bob = join(&mut world, "Bob", BLUE, [100.0, -20.0]);
    let met = |ignore| world.sweep_hull(from, from + ACROSS, HULL, ignore);
    assert_eq!(met(&[]).unwrap().entity, Some(bob));
    assert_eq!(met(&[bob]).unwrap().entity, None);
}

#[test]
fn sight_passes_glass_clips_and_bodies_but_not_walls_or_shut_doors() {
    let mut world = flags::world(
        "world 100 -20 0 108 20 100 metal/plate
world 100 80 0 108 120 100 window
world 100 180 0 108 220 100 tools/toolsplayerclip
func_door door | box 100 280 0 108 320 100 metal/plate | movedir -90 0 0 | wait -1",
    );
    join(&mut world, "Bob", BLUE, [100.0, 400.0]);
    let views = |world: &World| {
        [0.0, 100.0, 200.0, 300.0, 400.0]
            .map(|y| world.has_sight(Vec3::new(0.0, y, 50.0), Vec3::new(200.0, y, 50.0)))
    };
    assert_eq!(views(&world), [false, true, true, false, true]);
    world.send_input("door", "Open", "", None);
    wait(&mut world, 2.0);
    assert_eq!(views(&world), [false, true, true, true, true]);
}

#[test]
fn a_body_can_follow_a_path_round_a_wall_under_a_beam_and_over_a_kerb() {
    for (obstacle, gait) in [
        (String::new(), Gait::Walk),
        ("world 200 100 50 216 200 300".into(), Gait::Crouch),
        (format!("world {GAP} 40"), Gait::Jump),
    ] {
        let mut world = flags::world(&format!("{YARD}\n{obstacle}"));
        let ann = join(&mut world, "Ann", RED, [0.0, 0.0]);
        let path = world.find_path(Vec3::Z, ACROSS, Some(ann), &[]).unwrap();
        assert!(
            path.iter().any(|waypoint| waypoint.gait == gait),
            "{path:?}"
        );
        assert!(follow(&mut world, ann, &path), "{path:?}");
        assert!(body(&world, ann).origin.distance(ACROSS) < 64.0);
    }
}

#[test]
fn a_path_names_the_door_in_its_way_and_there_is_none_through_a_wall() {
    let world = flags::world(&format!("{YARD}\nfunc_door door | box {GAP} 300"));
    let door = world.find("door")[0];
    let path = world.find_path(Vec3::Z, ACROSS, None, &[]).unwrap();
    assert!(path.iter().any(|waypoint| waypoint.obstacle == Some(door)));
    assert_eq!(world.find_path(Vec3::Z, ACROSS, None, &[door]), None);

    let world = flags::world(&format!("{YARD}\nworld {GAP} 300"));
    assert_eq!(world.find_path(Vec3::Z, ACROSS, None, &[]), None);
}

#[test]
#[ignore = "needs the shared real maps"]
fn on_real_maps_a_body_can_follow_the_paths_to_the_other_spawns() {
    for name in [
        "prop-hunt/ph_office",
        "hide-n-seek/hns_legends",
        "zombie-zone/zm_lila_panic_371",
    ] {
        let sandbox = Sandbox::default();
        crate::real_courses::store(&sandbox, "maps/real", name);
        let mut world = sandbox.regen(name).world(0);
        // Alone, the player is held by no round.
        let player = dotbsp_play::seat_person(&mut world, "", "");
        wait(&mut world, 1.0);
        let start = body(&world, player).origin;
        let spawns = world.spawns(None);
        assert!(spawns.len() > 8);
        for goal in spawns.iter().step_by(4).map(|spawn| spawn.origin) {
            let path = world.find_path(start, goal, Some(player), &[]).unwrap();
            let mut trial = world.fork(plain::callables());
            assert!(follow(&mut trial, player, &path), "{name} {goal}");
        }
    }
}

#[test]
fn a_volume_is_a_wall_to_one_side_alone() {
    let gate = format!("trigger_multiple gate | box {GAP} 300 | spawnflags 1");
    let mut world = flags::world(&format!("{YARD}\n{gate}"));
    for (side, passes) in [(RED, true), (BLUE, false)] {
        let player = join(&mut world, "", side, [0.0, 150.0]);
        let path = world.find_path(Vec3::Z, ACROSS, Some(player), &[]);
        walk(&mut world, player, 0.0, 1.5);
        let is_through = body(&world, player).origin.x > 216.0;
        assert_eq!((is_through, path.is_some()), (passes, passes));
    }
}

#[test]
fn players_pass_through_each_other_until_the_game_has_them_block() {
    for is_blocking in [false, true] {
        let mut world = flags::world("");
        let [ann, bob] = [0.0, 100.0].map(|x| join(&mut world, "", RED, [x, 0.0]));
        for player in [ann, bob] {
            world.set_blocking(player, is_blocking);
        }
        walk(&mut world, ann, 0.0, 1.0);
        assert_eq!(body(&world, ann).origin.x < 68.1, is_blocking);

        world.respawn(ann, Pose::at(Vec3::new(100.0, 0.0, 100.0)));
        hold(&mut world, ann, Buttons::NONE, 1.0);
        assert_eq!(body(&world, ann).origin.z > 50.0, is_blocking);
    }
}

#[test]
fn two_who_block_and_share_a_spawn_can_walk_apart() {
    let mut world = flags::world("");
    let [ann, bob] = [(); 2].map(|()| join(&mut world, "", RED, [0.0, 0.0]));
    for player in [ann, bob] {
        world.set_blocking(player, true);
    }
    walk(&mut world, ann, 0.0, 1.0);
    assert!(body(&world, ann).origin.x > 150.0);
}

#[test]
fn a_change_of_side_changes_the_team_that_filters_test() {
    let mut world = flags::world(
        "filter_activator_team blues | filterteam 3
trigger_hurt | box 100 -200 0 200 200 100 | spawnflags 1 | damage 1000 | filtername blues",
    );
    for (side, survives) in [(RED, true), (BLUE, false)] {
        let player = join(&mut world, "", side, [0.0, 0.0]);
        walk(&mut world, player, 0.0, 1.5);
        assert_eq!(body(&world, player).is_alive, survives);
    }
}
