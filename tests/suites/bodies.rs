//! A body on the sample courses.

use dotbsp_tests::cases::{self, Stage};
use dotbsp_tests::{blueprint, sample};
use dotbsp_world::{BodyState, Pose, Report, Services, Space, Vec3};

/// Performs the steps on a sample, and gives P's state after each of so many ticks.
fn follow(stage: &mut Stage, steps: &[&str], ticks: usize) -> Vec<BodyState> {
    steps.iter().for_each(|step| stage.perform(step));
    let player = stage.world.find("P")[0];
    let state = |_| {
        stage.tick();
        stage.world.body(player).unwrap()
    };
    (0..ticks).map(state).collect()
}

fn stage(name: &str) -> Stage {
    Stage::new(blueprint(&sample(name)))
}

#[test]
fn it_climbs_the_ladder_to_the_gallery() {
    let states = follow(
        &mut stage("foundry_run"),
        &["P put 1780 0 1", "P do forward"],
        140,
    );
    let last = states.last().unwrap();
    assert!(
        states.iter().any(|state| state.is_on_ladder)
            && last.is_on_ground
            && last.origin.z.round() == 160.0,
        "{last:?}"
    );
}

#[test]
fn a_body_that_the_game_moves_gets_an_impulse_out_of_a_multiplayer_prop() {
    let map =
        cases::map("prop_physics_multiplayer | at 100 0 20 | model models/wood_crate001a.mdl");
    let mut world = Stage::new(blueprint(&map)).world;
    let player = world.add_player(0, Pose::default());
    let mut speed_after_report_at = |x: f32| {
        let report = Report {
            origin: Vec3::new(x, 0.0, 0.1),
            velocity: Vec3::X * 200.0,
            ..Report::default()
        };
        world.report_body(player, report);
        world.advance(1);
        world.body(player).unwrap().velocity.x
    };
    assert_eq!(speed_after_report_at(60.0), 200.0);
    assert!(speed_after_report_at(70.0) < 0.0);
}

#[test]
fn it_swims_the_pool() {
    let states = follow(
        &mut stage("garden_dash"),
        &["P put 680 0 -100", "P do -20 0 forward"],
        190,
    );
    let last = states.last().unwrap();
    assert!(
        states[5].water_level == 3
            && !states[30].is_on_ground
            && last.origin.x > 960.0
            && last.water_level == 0,
        "{last:?}"
    );
}

#[test]
fn it_rides_the_platform_over_the_pit() {
    let last = follow(&mut stage("garden_dash"), &["P put 1984 0 1"], 300)
        .pop()
        .unwrap();
    assert_eq!(last.origin.round().to_array(), [2368.0, 0.0, 0.0]);
}

#[test]
fn the_door_opens_by_its_button_and_crushes_whoever_stays_under_it() {
    let mut stage = stage("foundry_run");
    follow(&mut stage, &["P put 720 72 1", "P do use"], 80);
    let states = follow(&mut stage, &["P put 780 0 1", "P do"], 300);
    assert_eq!((states[240].health, states[299].is_alive), (100, false));
}

#[test]
fn the_lava_room_hurts_from_three_seconds_to_six_and_at_no_other_tick() {
    let mut stage = stage("foundry_run");
    let player = stage.world.find("P")[0];
    stage.world.set_health(player, 10_000, 10_000);
    follow(&mut stage, &["P put 968 0 3"], 1);
    let health = follow(&mut stage, &["P put 1200 0 3"], 800)
        .into_iter()
        .map(|state| state.health);
    let health: Vec<_> = [10_000].into_iter().chain(health).collect();
    let hurt: Vec<_> = (1..health.len())
        .filter(|&tick| health[tick] < health[tick - 1])
        .collect();
    assert_eq!(hurt, [201, 234, 267, 300, 333, 366, 399]);
}

#[test]
fn a_row_makes_a_material_climbable_on_the_sides_that_have_it() {
    let sandbox = dotbsp_tests::Sandbox::default();
    sandbox.write(
        "games/default/rules/materials.tsv",
        "match\tclimbable\nivy\tyes\n",
    );
    let map = dotbsp_tests::compile(
        "world = [
            { box = [-512, -512, -16, 512, 4096, 0], texture = 'concrete/floor' },
            { box = [100, -64, 0, 300, 64, 300], texture = 'ivy', up = 'brick/wall' },
            { box = [100, 136, 0, 300, 264, 300], texture = 'brick/wall', up = 'ivy' },
        ]",
    );
    let mut stage = Stage::new(std::sync::Arc::new(sandbox.convert(&map).manifest.into()));
    for (start, is_ladder) in [("P put 70 0 0", true), ("P put 70 200 0", false)] {
        let states = follow(&mut stage, &[start, "P do forward"], 30);
        assert_eq!(states[29].is_on_ladder, is_ladder, "{start}");
    }
}
