//! Blind seekers, tags and the late hint.

use super::SPAWNS;
use dotbsp_tests::{Lobby, flags};
use dotbsp_world::{EntityId, Services};

/// A seeker and two hiders, while these hide.
fn three(settings: &str) -> (Lobby, [EntityId; 3]) {
    let mut lobby = Lobby::new("hide-n-seek", SPAWNS, settings);
    lobby.join(["Ann", "Bob", "Cy"]);
    let [seekers, hiders] = ["seekers", "hiders"].map(|side| lobby.with("side", side));
    (lobby, [seekers[0], hiders[0], hiders[1]])
}

#[test]
fn a_seeker_is_blind_and_held_until_released_and_never_gets_a_hiders_name() {
    let (mut lobby, [seeker, hider, other]) = three("hide_seconds = 3");
    let start = lobby.place(seeker);
    flags::walk(&mut lobby.world, seeker, 0.0, 1.0);
    assert_eq!(lobby.place(seeker), start);
    lobby.shows(seeker, "You cannot see or move");
    assert!(!lobby.client(seeker).things().contains_key(&hider));

    lobby.until("playing");
    lobby.hides(seeker, "You cannot see or move");
    assert!(lobby.client(seeker).things().contains_key(&hider));
    assert_eq!(lobby.client(seeker).name(hider), None);
    assert!(lobby.client(other).name(hider).is_some());
}

#[test]
fn the_tagged_seek_too() {
    let (mut lobby, [seeker, hider, other]) = three("hide_seconds = 1");
    lobby.until("playing");
    lobby.put(hider, [0.0, -900.0]);
    lobby.put(seeker, [40.0, -900.0]);
    lobby.shows(hider, "You are a seeker");
    let [catcher, caught] = [seeker, hider].map(|it| lobby.world.player_name(it));
    lobby.shows(other, &format!("{catcher} caught {caught}"));
    lobby.put(other, [-40.0, -900.0]);
    assert_eq!(lobby.fact("winner"), "seekers");
    assert_eq!(lobby.fact_of(hider, "tags"), "1");
}

#[test]
fn seekers_get_a_hint_late_in_the_round() {
    let (mut lobby, [seeker, hider, _]) =
        three("hide_seconds = 1\nseek_seconds = 20\nhint_seconds = 5");
    lobby.until("playing");
    lobby.wait(14.0);
    lobby.hides(seeker, "marker");
    lobby.wait(1.5);
    lobby.shows(seeker, "marker: A hider is near here");
    lobby.shows(hider, "The seekers now know roughly where you are");
    lobby.hides(hider, "marker");
}
