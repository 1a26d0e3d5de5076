//! The data-driven behaviour cases of `tests/cases`.

use dotbsp_tests::Sandbox;
use dotbsp_tests::cases::{self, ASIDE, Stage, check, check_on};
use dotbsp_world::Pose;

/// In a game that lists one plugin and has no rules of its own.
fn check_with(plugin: &str, file: &str) {
    check_on(file, |text| {
        let sandbox = Sandbox::default();
        let mut world = sandbox.convert_with(plugin, text).world(0);
        let bodies = ASIDE.map(|place| world.add_body(2, Pose::at(place)));
        Stage::in_game(world, bodies)
    });
}

#[test]
fn all_forty_reference_cases_hold() {
    let numbers = check(include_str!("../cases/reference.txt"))
        .into_iter()
        .map(|name| name.split(' ').next().unwrap().parse::<u32>().unwrap());
    assert!(numbers.eq(1..=40));
}

#[test]
fn logic_cases_hold() {
    check(include_str!("../cases/logic.txt"));
}

#[test]
fn entities_behave_as_the_source_of_the_engine_says() {
    check(include_str!("../cases/engine-entities.txt"));
}

#[test]
fn the_entities_of_single_games_behave_as_their_definitions_say() {
    check(include_str!("../cases/later-entities.txt"));
}

#[test]
fn movement_cases_hold() {
    check(include_str!("../cases/movement.txt"));
}

#[test]
fn profile_cases_hold() {
    check(include_str!("../cases/profiles.txt"));
}

#[test]
fn round_cases_hold() {
    check(include_str!("../cases/rounds.txt"));
}

#[test]
fn world_cases_hold() {
    check(include_str!("../cases/world.txt"));
}

#[test]
fn physics_cases_hold() {
    check_with("physics", include_str!("../cases/physics.txt"));
}

#[test]
fn npc_cases_hold() {
    check_with("npc", include_str!("../cases/npc.txt"));
}

#[test]
fn objective_cases_hold() {
    check_on(include_str!("../cases/objectives.txt"), |text| {
        let sandbox = Sandbox::default();
        sandbox.adopt_with("objectives", "prepare_seconds = 0\npause_seconds = 60");
        let spawns = "info_player_teamspawn | TeamNum 2 | at -1000 0 0
            info_player_teamspawn | TeamNum 3 | at 1000 0 0";
        sandbox.store("objectives/m", &cases::map(&format!("{spawns}\n{text}")));
        let mut world = sandbox.regen("objectives/m").world(0);
        let bodies =
            ["red_spawn", "blue_spawn"].map(|role| world.add_body_as(role, 0, Pose::default()));
        Stage::in_game(world, bodies)
    });
}

#[test]
#[should_panic(expected = "the log is")]
fn a_case_fails_on_a_line_that_it_does_not_expect() {
    check("## wrong\nlogic_relay r | OnTrigger >A | OnTrigger >B\n@ 0 fire r Trigger\n= 0 B\n");
}
