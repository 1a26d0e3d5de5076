//! The `physics` plugin: rigid things, joints and drives, and that they are saved exactly.

use dotbsp_tests::{Converted, Sandbox};
use dotbsp_world::{Command, Damage, Pose, Services, Space, Vec3, World, plain};

const SECOND: u64 = 67;
const BLOCK: &str = "func_physbox block | box 100 -16 200 132 16 232 | at 116 0 216";

fn converted(map: &str) -> (Sandbox, Converted) {
    let sandbox = Sandbox::default();
    let converted = sandbox.convert_with("physics", map);
    (sandbox, converted)
}

fn world(map: &str) -> World {
    converted(map).1.world(0)
}

/// Sends `target:Input[:param]`, if one is given, runs, and says where the entity `block` then is.
fn after(world: &mut World, input: &str, seconds: f32) -> Pose {
    if let [target, input, rest @ ..] = &Vec::from_iter(input.split(':'))[..] {
        world.send_input(target, input, &rest.concat(), None);
    }
    world.advance((seconds * SECOND as f32) as u64);
    assert_eq!((world.fault(), world.unhandled().next()), (None, None));
    world.pose(world.find("block")[0]).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3], within: f32) {
    assert!(
        found.distance(expected.into()) <= within,
        "{found} is not within {within} of {expected:?}"
    );
}

#[test]
fn a_frozen_box_falls_when_told_rests_on_a_breakable_and_falls_again_when_that_goes() {
    let mut world = world(&format!(
        "{BLOCK} | spawnflags 32768 | OnMotionEnabled heard,Kill,,0,-1\ninfo_target heard\nfunc_breakable shelf | box 50 -64 90 200 64 100"
    ));
    assert_near(after(&mut world, "", 1.0).origin, [116.0, 0.0, 216.0], 0.0);
    assert_near(
        after(&mut world, "block:EnableMotion", 6.0).origin,
        [116.0, 0.0, 116.0],
        1.0,
    );
    assert!(world.find("heard").is_empty());
    assert_near(
        after(&mut world, "shelf:Break", 3.0).origin,
        [116.0, 0.0, 16.0],
        1.0,
    );
}

#[test]
fn damage_frees_a_box_only_once_its_health_is_below_the_threshold() {
    let mut world = world(&format!(
        "{BLOCK} | health 100 | material 1 | damagetoenablemotion 50"
    ));
    let hit = Damage {
        victim: world.find("block")[0],
        amount: 30.0,
        kind: Damage::GENERIC,
        attacker: None,
    };
    world.hurt(hit);
    assert_near(after(&mut world, "", 1.0).origin, [116.0, 0.0, 216.0], 0.0);
    world.hurt(hit);
    // It bounces a little aside as it lands.
    let landed = after(&mut world, "", 3.0).origin;
    assert!((landed.z - 16.0).abs() < 0.1, "{landed}");
}

#[test]
fn a_player_who_runs_into_a_multiplayer_prop_or_physbox_pushes_it_away() {
    for map in [
        "prop_physics_multiplayer block | at 100 0 0 | model models/barrel.mdl",
        "func_physbox_multiplayer block | box 84 -16 0 116 16 32 | at 100 0 16",
    ] {
        let mut world = world(map);
        let player = world.add_body(0, Pose::at(Vec3::Z));
        world.command(
            player,
            Command {
                forward: 1.0,
                ..Command::default()
            },
        );
        let pushed_to = after(&mut world, "", 2.0).origin;
        assert!(pushed_to.x > 130.0, "{map}: {pushed_to}");
    }
}

#[test]
fn a_prop_at_rest_is_moved_by_a_player_a_shot_a_door_and_a_push() {
    let map = "prop_physics block | at 100 0 0 | model models/barrel.mdl
        func_door ram | box 60 -100 0 140 -60 60 | movedir 0 90 0 | speed 50 | lip -60 | wait -1
        trigger_push wind | box 0 -200 0 400 200 100 | pushdir 0 180 0 | speed 600 | spawnflags 8 | StartDisabled 1";
    let start = world(map);
    let fresh = || start.fork(plain::callables());
    assert_near(after(&mut fresh(), "", 2.0).origin, [100.0, 0.0, 0.0], 0.0);
    assert!(after(&mut fresh(), "ram:Open", 3.0).origin.y > 40.0);
    assert!(after(&mut fresh(), "wind:Enable", 1.0).origin.x < 50.0);

    let mut world = fresh();
    let player = world.add_body(0, Pose::at(Vec3::Z));
    let mut shot = world.fork(plain::callables());
    shot.hurt(Damage {
        victim: shot.find("block")[0],
        amount: 50.0,
        kind: Damage::BULLET,
        attacker: Some(player),
    });
    assert!(after(&mut shot, "", 1.0).origin.x > 110.0);
    world.command(
        player,
        Command {
            forward: 1.0,
            ..Command::default()
        },
    );
    assert!(after(&mut world, "", 2.0).origin.x > 160.0);
}

#[test]
fn a_hinge_swings_in_its_plane_and_a_ball_socket_keeps_its_length() {
    let pivot = Vec3::new(16.0, 0.0, 216.0);
    let mut hinged = world(&format!(
        "{BLOCK}\nphys_hinge joint | at 16 0 216 | attach1 block | hingeaxis 16 10 216
        phys_thruster | at 116 0 216 | angles 0 90 0 | attach1 block | force 300 | spawnflags 19"
    ));
    let swung = after(&mut hinged, "", 0.6).origin;
    assert!(
        (swung.distance(pivot) - 100.0).abs() < 2.0 && swung.z < 150.0 && swung.y.abs() < 1.0,
        "{swung}"
    );
    let held = after(&mut hinged, "joint:SetHingeFriction:100000", 0.3).origin;
    assert_near(after(&mut hinged, "", 0.5).origin, held.into(), 8.0);

    let mut socketed = world(&format!(
        "{BLOCK}\nphys_ballsocket joint | at 16 0 216 | attach1 block
        phys_thruster | at 116 0 216 | angles 0 90 0 | attach1 block | force 300 | spawnflags 19"
    ));
    let swung = after(&mut socketed, "", 0.6).origin;
    assert!(
        (swung.distance(pivot) - 100.0).abs() < 2.0 && swung.y > 20.0,
        "{swung}"
    );
    assert!(after(&mut socketed, "joint:TurnOff", 2.0).origin.z < 40.0);
}

#[test]
fn a_weld_holds_until_it_is_broken_or_overloaded() {
    let weld = |limit: u32| {
        world(&format!(
            "{BLOCK}\nphys_constraint joint | at 116 0 232 | attach1 block | forcelimit {limit} | OnBreak heard,Kill,,0,-1\ninfo_target heard"
        ))
    };
    let mut strong = weld(1000);
    assert_near(after(&mut strong, "", 1.0).origin, [116.0, 0.0, 216.0], 1.0);
    assert!(
        after(&mut strong, "joint:Break", 2.0).origin.z < 20.0 && strong.find("heard").is_empty()
    );
    assert!(after(&mut weld(1), "", 2.0).origin.z < 20.0);
}

#[test]
fn a_motor_turns_at_its_speed() {
    let mut world = world(&format!(
        "{BLOCK}\nphys_motor motor | at 116 0 216 | attach1 block | axis 116 0 300 | speed 45 | spawnflags 4"
    ));
    assert_near(after(&mut world, "", 1.0).angles(), [0.0; 3], 1.0);
    let turned = after(&mut world, "motor:TurnOn", 1.0);
    assert_near(turned.angles(), [0.0, 45.0, 0.0], 3.0);
    assert_near(turned.origin, [116.0, 0.0, 216.0], 1.0);
    assert_near(
        after(&mut world, "motor:SetSpeed:-90", 1.0).angles(),
        [0.0, -45.0, 0.0],
        6.0,
    );
}

#[test]
fn a_thruster_lifts_a_rider_and_tips_over_what_is_not_kept_upright() {
    let map = |flags: u32| {
        format!(
            "func_physbox block | box -64 -64 0 64 64 16 | at 0 0 8
        phys_thruster lift | at 10 0 8 | angles -90 0 0 | attach1 block | force 1000 | spawnflags 22
        phys_keepupright | at 0 0 8 | attach1 block | angularlimit 150 | spawnflags {flags}"
        )
    };
    let mut level = world(&map(0));
    let rider = level.add_body(0, Pose::at(Vec3::Z * 18.0));
    after(&mut level, "", 0.5);
    let risen = after(&mut level, "lift:Activate", 1.0);
    assert!(
        (80.0..120.0).contains(&risen.origin.z) && risen.turn(Vec3::Z).z > 0.99,
        "{risen:?}"
    );
    assert!(level.body(rider).unwrap().origin.z > risen.origin.z);
    assert!(after(&mut level, "lift:Deactivate", 3.0).origin.z < 10.0);
    assert!(
        after(&mut world(&map(1)), "lift:Activate", 0.8)
            .turn(Vec3::Z)
            .z
            < 0.9
    );
}

#[test]
fn a_pile_that_is_saved_or_forked_in_mid_fall_lands_exactly_the_same() {
    let boxes = (1..12).map(|at| {
        format!(
            "\nfunc_physbox | box {0} -16 {1} {2} 16 {3}",
            90 + at * 3,
            200 + at * 40,
            122 + at * 3,
            232 + at * 40
        )
    });
    let (_sandbox, converted) = converted(&format!(
        "{BLOCK}{}\nphys_ballsocket | at 116 40 216 | attach1 block",
        String::from_iter(boxes)
    ));
    let (mut carried, components) = (converted.world(0), converted.plugins().components());
    let mut copies = Vec::new();
    for _ in 0..6 {
        copies.push(carried.fork(plain::callables()));
        copies.push(
            World::restore(
                carried.blueprint().clone(),
                components.clone(),
                &carried.save().unwrap(),
                plain::callables(),
            )
            .unwrap(),
        );
        copies
            .iter_mut()
            .chain([&mut carried])
            .for_each(|world| world.advance(SECOND / 2));
    }
    let poses = |world: &World| Vec::from_iter(world.entities().iter().map(|entity| entity.pose));
    assert_ne!(poses(&carried), poses(&converted.world(0)));
    copies
        .iter()
        .for_each(|copy| assert_eq!(poses(copy), poses(&carried)));
}

#[test]
fn a_spring_stretches_by_the_weight_over_its_constant_and_can_be_shortened() {
    let mut world = world(&format!(
        "{BLOCK} | massScale 1\nphys_spring s | at 116 0 316 | springaxis 116 0 216 | attach2 block | constant 500 | damping 200"
    ));
    let mass = world
        .physical_shape(world.find("block")[0])
        .unwrap()
        .mass
        .unwrap_or(16.384);
    let rest = 216.0 - mass * 800.0 / 500.0;
    assert_near(after(&mut world, "", 6.0).origin, [116.0, 0.0, rest], 3.0);
    assert_near(
        after(&mut world, "s:SetSpringLength:50", 6.0).origin,
        [116.0, 0.0, rest + 50.0],
        3.0,
    );
}

#[test]
fn a_slider_keeps_to_its_axis_and_a_length_constraint_to_its_length() {
    let mut sliding = world(&format!(
        "{BLOCK}\nphys_slideconstraint s | at 116 0 216 | slideaxis 116 100 216 | attach2 block | spawnflags 2"
    ));
    assert_near(
        after(&mut sliding, "", 1.0).origin,
        [116.0, 0.0, 216.0],
        0.5,
    );
    assert_near(
        after(&mut sliding, "s:SetVelocity:200", 2.0).origin,
        [116.0, 100.0, 216.0],
        2.0,
    );

    let mut hanging = world(&format!(
        "{BLOCK}\nphys_lengthconstraint l | at 116 0 316 | attachpoint 116 0 216 | attach2 block | addlength 40"
    ));
    assert_near(
        after(&mut hanging, "", 3.0).origin,
        [116.0, 0.0, 176.0],
        1.0,
    );
    assert_near(
        after(&mut hanging, "l:Break", 3.0).origin,
        [116.0, 0.0, 16.0],
        1.0,
    );
}

#[test]
fn a_torque_spins_its_object() {
    let mut world = world(&format!(
        "{BLOCK}\nphys_ballsocket | at 116 0 216 | attach1 block\nphys_torque t | at 116 0 216 | axis 116 0 300 | attach1 block | force 90"
    ));
    assert!((40.0..47.0).contains(&after(&mut world, "t:Activate", 1.0).angles().y));
}

#[test]
fn a_falling_thing_breaks_what_it_hits_hard_and_not_what_it_lies_on() {
    let mut world = world(&format!(
        "{BLOCK}\nfunc_breakable pane | box 50 -64 40 200 64 44 | health 5
func_physbox resting | box 300 -16 44 332 16 76 | at 316 0 60\nfunc_breakable shelf | box 250 -64 40 400 64 44 | health 5"
    ));
    assert_near(after(&mut world, "", 4.0).origin, [116.0, 0.0, 16.0], 2.0);
    assert_eq!(["pane", "shelf"].map(|it| world.find(it).len()), [0, 1]);
}

#[test]
fn what_is_denser_than_water_sinks() {
    let pool = "world 0 -200 0 300 200 150 water";
    let height = |scale: u32| {
        after(
            &mut world(&format!("{BLOCK} | massScale {scale}\n{pool}")),
            "",
            10.0,
        )
        .origin
        .z
    };
    assert!(height(1) > 130.0 && height(100) < 18.0);
}

#[test]
fn a_prop_that_hangs_in_the_air_settles_unless_it_waits_for_the_maps_logic() {
    let height = |keys: &str| {
        after(
            &mut world(&format!(
                "prop_physics block | model models/crate.mdl | at 0 0 30{keys}"
            )),
            "",
            3.0,
        )
        .origin
        .z
    };
    assert!(height("") < 1.0);
    assert_eq!(height(" | spawnflags 1"), 30.0);
}
