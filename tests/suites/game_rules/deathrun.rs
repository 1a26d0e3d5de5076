//! The activator, their traps, and the duel.

use dotbsp_tests::Lobby;
use dotbsp_world::{Buttons, EntityId, Services, Weapons};

const COURSE: &str = "info_player_counterterrorist | at 0 0 1
info_player_counterterrorist | at 0 100 1
info_player_terrorist | at 0 900 1
func_button fire | box 40 884 40 48 916 80 | spawnflags 1025 | wait -1 | OnPressed flames,Enable,,0.5,-1
trigger_hurt flames | box 400 -50 0 500 50 100 | spawnflags 1 | damage 1000 | StartDisabled 1
func_button drop | box -48 884 40 -40 916 80 | spawnflags 1025 | wait -1 | OnPressed floor,Disable,,0,-1
func_brush floor | box 800 -50 200 900 50 208
trigger_hurt pit | box 800 -50 0 900 50 20 | spawnflags 1 | damage 1000
trigger_multiple finish | box 2000 -50 0 2100 50 100 | spawnflags 1
";
/// A button past the finish arms whoever presses it, and fetches the activator.
const DUEL: &str = "func_button knives | box 2140 -16 40 2148 16 80 | spawnflags 1025 | OnPressed equip,Use,,0,-1 | OnPressed fetch,Enable,,0,-1
game_player_equip equip | spawnflags 1 | weapon_knife 1
trigger_teleport fetch | box -100 800 0 100 1000 100 | spawnflags 1 | target arena | StartDisabled 1
info_teleport_destination arena | at 2100 -50 1";

fn two(entities: &str, settings: &str) -> (Lobby, EntityId, EntityId) {
    let mut lobby = Lobby::new("deathrun", entities, settings);
    lobby.join(["Ann", "Bob"]);
    lobby.until("playing");
    let [activator, runner] = ["activator", "runners"].map(|side| lobby.with("side", side)[0]);
    (lobby, activator, runner)
}

#[test]
fn everyone_is_the_activator_in_turn() {
    let mut lobby = Lobby::new("deathrun", COURSE, "pause_seconds = 1");
    let mut players = lobby.join(["Ann", "Bob", "Cy"]);
    let mut turns = [(); 3].map(|()| {
        lobby.until("playing");
        let [activator] = lobby.with("side", "activator")[..] else {
            panic!("there is not one activator");
        };
        assert_eq!(lobby.place(activator).y, 900.0);
        lobby.put(lobby.with("side", "runners")[0], [2050.0, 0.0]);
        assert_eq!(lobby.fact("winner"), "runners");
        activator
    });
    turns.sort();
    players.sort();
    assert_eq!(turns, players);
}

#[test]
fn the_activator_reads_what_a_button_does_and_is_credited_with_its_kill() {
    let (mut lobby, activator, runner) = two(COURSE, "");
    let button = lobby.named("fire");
    lobby.face(activator, button);
    lobby.shows(activator, "Press E: this ");
    lobby.shows(activator, "after 0.5 s");
    lobby.shows(activator, "marker: Its trap");
    lobby.hides(runner, "marker: Its trap");
    lobby.put(runner, [450.0, 0.0]);
    lobby.press(activator, Buttons::USE);
    lobby.wait(1.0);
    let [killer, victim] = [activator, runner].map(|it| lobby.world.player_name(it));
    lobby.shows(runner, &format!("{killer} killed {victim}"));
    assert_eq!(lobby.fact("winner"), "activator");
}

#[test]
fn a_fall_into_a_pit_is_the_activators_kill_only_after_a_press() {
    for presses in [false, true] {
        let (mut lobby, activator, runner) = two(COURSE, "");
        if presses {
            lobby.face(activator, lobby.named("drop"));
            lobby.press(activator, Buttons::USE);
        }
        lobby.put(runner, [850.0, 0.0]);
        assert!(!lobby.is_alive(runner));
        assert_eq!(lobby.screen(runner).contains(" killed "), presses);
    }
}

#[test]
fn a_duel_follows_the_finish_and_is_won_with_the_maps_knife() {
    let (mut lobby, activator, runner) = two(&format!("{COURSE}{DUEL}"), "");
    lobby.put(runner, [2090.0, 0.0]);
    assert_eq!(lobby.fact("phase"), "playing");
    lobby.shows(runner, "Choose a duel");
    lobby.shows(activator, "The duel ends in");
    lobby.attack(runner, activator, 1.0);
    assert_eq!(lobby.health(activator), 100);

    lobby.face(runner, lobby.named("knives"));
    lobby.press(runner, Buttons::USE);
    lobby.wait(0.5);
    assert_eq!(lobby.world.loadout(runner).in_hand().unwrap().name, "knife");
    lobby.attack(runner, activator, 0.0);
    assert_eq!(lobby.health(activator), 60);
    lobby.attack(runner, activator, 2.0);
    assert_eq!(lobby.fact("winner"), "runners");
}

#[test]
fn a_duel_that_nobody_fights_goes_to_the_runner_and_one_who_dies_in_it_has_lost() {
    for (dies, winner) in [(false, "runners"), (true, "activator")] {
        let (mut lobby, _, runner) = two(&format!("{COURSE}{DUEL}"), "duel_seconds = 5");
        lobby.put(runner, [2050.0, 0.0]);
        if dies {
            lobby.world.kill_body(runner, None);
        }
        lobby.wait(5.5);
        assert_eq!(lobby.fact("winner"), winner);
    }
}
