//! Races, and the last one standing.

use super::SPAWNS;
use dotbsp_tests::Lobby;

const COURSE: &str = "info_player_terrorist | at 0 0 1
info_player_terrorist | at 0 100 1
trigger_multiple checkpoint | box 200 -32 0 264 32 64 | spawnflags 1
trigger_multiple finish | box 600 -32 0 664 32 64 | spawnflags 1
";

#[test]
fn a_race_shows_a_clock_checkpoints_and_places() {
    let mut lobby = Lobby::new("wipeout", COURSE, "");
    let [ann, bob] = lobby.join(["Ann", "Bob"]);
    lobby.shows(bob, "Your time: Since");
    lobby.shows(bob, "Checkpoint: 0 of 1");
    lobby.put(bob, [230.0, 0.0]);
    lobby.shows(bob, "Checkpoint: 1 of 1");
    lobby.shows(bob, "Place: 1 of 2");
    lobby.shows(ann, "Place: 2 of 2");
    lobby.put(ann, [630.0, 0.0]);
    lobby.shows(ann, "Your time: Stopped");
    lobby.shows(bob, "Place: 2 of 2");
    lobby.shows(bob, "Ann finished in 0:00");
}

#[test]
fn a_new_round_starts_at_the_start_and_not_at_the_last_checkpoint() {
    let mut lobby = Lobby::new("wipeout", COURSE, "");
    let [ann] = lobby.join(["Ann"]);
    lobby.put(ann, [230.0, 0.0]);
    lobby.world.kill_body(ann, None);
    lobby.wait(2.5);
    assert_eq!(lobby.place(ann).x, 232.0);
    lobby.put(ann, [630.0, 0.0]);
    assert_eq!(lobby.fact("winner"), "Ann");
    lobby.until("playing");
    assert_eq!(lobby.place(ann).x, 0.0);
    lobby.world.kill_body(ann, None);
    lobby.wait(2.5);
    assert_eq!((lobby.is_alive(ann), lobby.place(ann).x), (true, 0.0));
}

#[test]
fn a_runner_who_comes_back_into_a_hazard_has_time_to_leave_it() {
    let hazard = "logic_auto | OnMapSpawn killer,Enable,,2,-1
trigger_hurt killer | box -100 -100 0 100 200 100 | spawnflags 1 | damage 1000 | StartDisabled 1";
    let mut lobby = Lobby::new("wipeout", &format!("{COURSE}{hazard}"), "");
    let [ann] = lobby.join(["Ann"]);
    lobby.wait(15.0);
    assert_eq!(lobby.fact_of(ann, "falls"), "1");
    lobby.wait(6.0);
    assert_eq!(lobby.fact_of(ann, "falls"), "2");
}

#[test]
fn with_no_finish_the_last_one_standing_wins() {
    let mut lobby = Lobby::new("wipeout", SPAWNS, "sudden_death_seconds = 5");
    assert!(lobby.map.coverage.unsuited.is_empty());
    let [ann, bob, cy] = lobby.join(["Ann", "Bob", "Cy"]);
    lobby.until("playing");
    lobby.shows(ann, "Be the last one standing");
    lobby.world.kill_body(cy, None);
    lobby.put(ann, [0.0, -300.0]);
    lobby.put(bob, [100.0, -300.0]);
    lobby.attack(ann, bob, 0.0);
    lobby.wait(5.0);
    assert_eq!(lobby.health(bob), 100);
    assert!(lobby.place(bob).x > 150.0);
    assert!(!lobby.is_alive(cy));
    lobby.shows(cy, "Still standing: 2");

    lobby.shows(ann, "Sudden death");
    lobby.attack(ann, bob, 0.0);
    assert!(lobby.health(bob) < 100);
    lobby.world.kill_body(bob, None);
    lobby.wait(0.1);
    assert_eq!(lobby.fact("winner"), "Ann");
}
