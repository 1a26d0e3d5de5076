//! Joining late, leaving and reloading decide no round, and leave none hanging.

use super::SPAWNS;
use dotbsp_tests::Lobby;
use dotbsp_world::Services;

/// Each game of sides, the fact that tells them apart, and its value for the smaller one.
const OF_SIDES: [[&str; 3]; 5] = [
    ["deathrun", "side", "activator"],
    ["zombie-zone", "side", "zombies"],
    ["murder-mystery", "role", "traitor"],
    ["prop-hunt", "side", "hunters"],
    ["hide-n-seek", "side", "seekers"],
];

#[test]
fn a_lone_player_warms_up_until_another_comes() {
    let games = OF_SIDES.map(|[game, ..]| game);
    for game in games.into_iter().chain(["wipeout"]) {
        let mut lobby = Lobby::new(game, SPAWNS, "");
        let [ann] = lobby.join(["Ann"]);
        lobby.world.kill_body(ann, None);
        lobby.wait(30.0);
        assert!(lobby.is_alive(ann) && !lobby.world.is_frozen(ann), "{game}");
        lobby.shows(ann, "Waiting for another player");
        lobby.join(["Bob"]);
        lobby.until("playing");
        lobby.hides(ann, "Waiting for another player");
    }
}

#[test]
fn a_round_is_called_off_when_one_side_has_left_and_the_next_has_both() {
    for [game, fact, few] in OF_SIDES {
        let mut lobby = Lobby::new(game, SPAWNS, "");
        lobby.join(["Ann", "Bob", "Cy"]);
        lobby.until("playing");
        lobby.leave(lobby.with(fact, few)[0]);
        assert_eq!(lobby.fact("winner"), "nobody", "{game}");
        let stayer = lobby.world.players()[0];
        lobby.shows(stayer, "The round is called off");
        lobby.until("playing");
        assert_eq!(lobby.with(fact, few).len(), 1, "{game}");

        let other = *lobby
            .world
            .players()
            .iter()
            .find(|&&it| it != stayer)
            .unwrap();
        lobby.leave(other);
        lobby.until("waiting");
        assert!(lobby.is_alive(stayer), "{game}");
    }
}

#[test]
fn a_latecomer_joins_the_chasers_or_watches_until_the_next_round() {
    for [game, fact, few] in OF_SIDES {
        let mut lobby = Lobby::new(game, SPAWNS, "");
        let early = lobby.join(["Ann", "Bob"]);
        lobby.until("playing");
        lobby.wait(11.0);
        let [late] = lobby.join(["Cy"]);
        let chases = matches!(game, "zombie-zone" | "hide-n-seek");
        assert_eq!(lobby.is_alive(late), chases, "{game}");
        assert_eq!(lobby.fact_of(late, fact) == few, chases, "{game}");
        if !chases {
            lobby.shows(late, "You play from the next round on");
        }
        assert_eq!(lobby.fact("phase"), "playing", "{game}");

        // Whoever watches keeps no round going.
        let prey = early.into_iter().find(|&it| lobby.fact_of(it, fact) != few);
        lobby.world.kill_body(prey.unwrap(), None);
        lobby.wait(0.3);
        assert!(lobby.fact("winner").starts_with(few), "{game}");
        lobby.until("playing");
        assert!(lobby.is_alive(late), "{game}");
    }
}

#[test]
fn a_reloaded_round_keeps_its_screens_and_its_scores() {
    for [game, fact, few] in OF_SIDES {
        let mut lobby = Lobby::new(game, SPAWNS, "");
        let players = lobby.join(["Ann", "Bob"]);
        for _ in 0..2 {
            lobby.until("playing");
            lobby.wait(6.0);
            let before = players.map(|player| lobby.screen(player));
            lobby.reload();
            lobby.wait(0.3);
            assert_eq!(players.map(|player| lobby.screen(player)), before, "{game}");
            let prey = players
                .into_iter()
                .find(|&it| lobby.fact_of(it, fact) != few);
            lobby.world.kill_body(prey.unwrap(), None);
            lobby.until("over");
        }
        let winner = lobby.fact("winner");
        lobby.shows(players[0], &format!("Rounds won: {winner} 2"));
    }
}
