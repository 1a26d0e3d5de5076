//! Who knows what, and when.

use super::SPAWNS;
use dotbsp_tests::Lobby;
use dotbsp_world::{Buttons, EntityId, Services};

/// Two traitors and two innocents, in play.
fn four(entities: &str) -> (Lobby, [EntityId; 2], [EntityId; 2]) {
    let settings = "prepare_seconds = 1\nplayers_per_traitor = 2";
    let mut lobby = Lobby::new("murder-mystery", &format!("{SPAWNS}{entities}"), settings);
    lobby.join(["Ann", "Bob", "Cy", "Di"]);
    lobby.until("playing");
    let [traitors, innocents] =
        ["traitor", "innocent"].map(|role| lobby.with("role", role).try_into().unwrap());
    (lobby, traitors, innocents)
}

#[test]
fn traitors_know_each_other_and_the_rest_learn_at_the_end() {
    let (mut lobby, traitors, innocents) = four("");
    let ally = lobby.world.player_name(traitors[1]);
    lobby.shows(traitors[0], &format!("{ally} | Traitor"));
    lobby.shows(traitors[0], "marker: Traitor");
    lobby.hides(innocents[0], "Traitor");
    let sent = format!(
        "{:?}",
        Vec::from_iter(lobby.client(innocents[0]).facts(Some(traitors[1])))
    );
    assert!(!sent.contains("traitor"), "{sent}");

    for innocent in innocents {
        lobby.world.kill_body(innocent, None);
    }
    lobby.until("over");
    lobby.shows(innocents[0], "The traitors win: The traitors were ");
    lobby.shows(innocents[0], &format!("{ally} | Traitor"));
}

#[test]
fn a_button_is_shown_with_its_description_to_traitors_alone() {
    let (mut lobby, [traitor, _], [innocent, _]) =
        four("ttt_traitor_button switch | at 300 50 60 | description Flood the cellar | wait -1");
    for player in [traitor, innocent] {
        lobby.face_point(player, lobby.place(lobby.named("switch")));
    }
    lobby.shows(traitor, "marker: Flood the cellar");
    lobby.shows(traitor, "Press E: Flood the cellar");
    lobby.hides(innocent, "Flood the cellar");
    lobby.press(traitor, Buttons::USE);
    lobby.hides(traitor, "marker: Flood the cellar");
}

#[test]
fn a_death_is_secret_until_its_body_is_identified() {
    let (mut lobby, [traitor, other], [victim, finder]) = four("");
    lobby.put(victim, [0.0, -900.0]);
    lobby.put(traitor, [50.0, -900.0]);
    lobby.attack(traitor, victim, 3.0);
    lobby.put(traitor, [900.0, -900.0]);
    let name = lobby.world.player_name(victim);
    assert!(!lobby.is_alive(victim));
    lobby.shows(finder, &format!("{name} | Unknown"));

    let body = lobby.named("body");
    assert!(lobby.client(finder).things()[&body].appearance.is_some());
    lobby.put(finder, [-60.0, -900.0]);
    lobby.face_point(finder, lobby.place(body));
    lobby.shows(finder, "Press E to identify this body");
    lobby.press(finder, Buttons::USE);
    let finding = format!("found the body of {name}, who was innocent, killed with a crowbar");
    lobby.shows(other, &finding);
    lobby.shows(finder, &format!("{name} | Innocent, dead"));
}

#[test]
fn loot_is_seen_and_one_who_has_a_loaded_gun_leaves_another_lying() {
    let (mut lobby, _, [innocent, _]) = four(
        "ttt_random_weapon any | at 0 -300 8\nweapon_zm_shotgun gun | at 0 -400 8\nttt_random_ammo box | at 0 -500 8",
    );
    for name in ["any", "gun", "box"] {
        let item = lobby.named(name);
        let seen = &lobby.client(innocent).things()[&item];
        assert!(seen.model.is_some() && seen.is_visible, "{name}");
    }
    lobby.put(innocent, [0.0, -400.0]);
    lobby.put(innocent, [0.0, -300.0]);
    let are_there = ["gun", "any"].map(|name| lobby.world.is_enabled(lobby.named(name)));
    assert_eq!(are_there, [false, true]);
}
