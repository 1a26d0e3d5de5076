//! The data-driven behaviour cases of `tests/cases`.

use dotbsp_tests::cases::check;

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
#[should_panic(expected = "the log is")]
fn a_case_fails_on_a_line_that_it_does_not_expect() {
    check("## wrong\nlogic_relay r | OnTrigger >A | OnTrigger >B\n@ 0 fire r Trigger\n= 0 B\n");
}
