//! Times, records, the ghost, saved places and free practice.

use dotbsp_tests::{Lobby, flags};
use dotbsp_world::{Buttons, EntityId, KeptFile};

const SPAWN: &str = "info_player_start | at 0 0 1\n";
const ZONES: &str = "trigger_multiple zone_start | box -64 -64 0 64 64 100 | spawnflags 1
trigger_multiple stage_2_start | box 400 -64 0 432 64 100 | spawnflags 1
trigger_multiple zone_end | box 800 -64 0 1200 64 100 | spawnflags 1";
const BUTTONS: &str =
    "func_button climb_startbutton | box 40 -16 40 48 16 80 | spawnflags 1025 | wait 0.1
func_button climb_endbutton | box 40 984 40 48 1016 80 | spawnflags 1025 | wait 0.1";

fn alone(entities: &str) -> (Lobby, EntityId) {
    let mut lobby = Lobby::new("g2gfast", &format!("{SPAWN}{entities}"), "");
    let [ann] = lobby.join(["Ann"]);
    (lobby, ann)
}

#[test]
fn a_run_shows_its_time_speed_and_splits_and_can_be_started_again() {
    let (mut lobby, ann) = alone(ZONES);
    lobby.shows(ann, "Your run: Stopped(0.0)");
    flags::walk(&mut lobby.world, ann, 0.0, 2.2);
    lobby.shows(ann, "Your run: Since");
    lobby.shows(ann, "Speed: 2");
    lobby.shows(ann, "Split 1: Stopped(1.");
    assert!(lobby.world.ask_to_respawn(ann));
    lobby.wait(0.5);
    assert_eq!(lobby.place(ann).x, 0.0);
    lobby.shows(ann, "Your run: Stopped(0.0)");
    lobby.hides(ann, "Split");
}

#[test]
fn a_record_outlasts_its_world_and_its_ghost_races_the_next_runner() {
    let (mut lobby, ann) = alone(ZONES);
    let file = lobby.sandbox.path("kept.json");
    let mut kept = KeptFile::load(&file, &mut lobby.world).unwrap();
    flags::walk(&mut lobby.world, ann, 0.0, 4.0);
    lobby.shows(ann, "a new record");
    kept.update(&lobby.world).unwrap();

    let mut lobby = Lobby::new("g2gfast", &format!("{SPAWN}{ZONES}"), "");
    KeptFile::load(&file, &mut lobby.world).unwrap();
    let [bob, cy] = lobby.join(["Bob", "Cy"]);
    lobby.shows(bob, "Record, by Ann: Stopped(2.");
    lobby.hides(bob, "Your best");
    lobby.put(bob, [100.0, 0.0]);
    lobby.wait(1.7);
    let ghost = lobby.named("ghost");
    assert!((500.0..650.0).contains(&lobby.place(ghost).x));
    assert!(lobby.client(bob).things().contains_key(&ghost));
    assert!(!lobby.client(cy).things().contains_key(&ghost));
    flags::walk(&mut lobby.world, bob, 0.0, 3.5);
    lobby.wait(0.3);
    lobby.shows(bob, "their best");
    lobby.shows(bob, "Record, by Ann");
}

#[test]
fn a_climber_goes_back_to_a_saved_place_and_a_runner_has_none() {
    let (mut lobby, ann) = alone(BUTTONS);
    lobby.shows(ann, "Save this place");
    lobby.put(ann, [0.0, 990.0]);
    lobby.press(ann, Buttons::choice(0));
    lobby.put(ann, [0.0, 0.0]);
    lobby.face(ann, lobby.named("climb_startbutton"));
    lobby.press(ann, Buttons::USE);
    lobby.press(ann, Buttons::choice(1));
    lobby.shows(ann, "You have saved no place in this run");

    lobby.put(ann, [0.0, 500.0]);
    lobby.press(ann, Buttons::choice(0));
    lobby.put(ann, [0.0, 100.0]);
    lobby.press(ann, Buttons::choice(1));
    assert_eq!(lobby.place(ann).y, 500.0);
    lobby.shows(ann, "Your run: Since");

    let (mut lobby, ann) = alone(ZONES);
    lobby.hides(ann, "Save this place");
}

#[test]
fn a_map_with_no_end_is_free_practice() {
    let (mut lobby, ann) = alone("");
    lobby.shows(ann, "Free practice");
    lobby.shows(ann, "Save this place");
    lobby.shows(ann, "Speed: 0");
    lobby.hides(ann, "Your run");
}
