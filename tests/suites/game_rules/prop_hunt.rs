//! Disguises, wrong guesses and taunts.

use super::SPAWNS;
use dotbsp_tests::{Lobby, Peer, flags, room_with};
use dotbsp_world::component::{Appearance, WornProp};
use dotbsp_world::replicate::Record;
use dotbsp_world::{Buttons, EntityId, Vec3};

const BUCKET: &str = "prop_physics bucket | at 0 -300 0 | model models/bucket.mdl | spawnflags 8";

fn sides(lobby: &mut Lobby) -> [EntityId; 2] {
    lobby.join(["Ann", "Bob"]);
    ["hunters", "props"].map(|side| lobby.with("side", side)[0])
}

fn worn(lobby: &mut Lobby, viewer: EntityId, player: EntityId) -> WornProp {
    match &lobby.client(viewer).things()[&player].appearance {
        Some(Appearance::Prop(worn)) => worn.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_worn_prop_is_what_a_hunter_sees_and_hits_and_it_can_be_held_still() {
    let mut lobby = Lobby::new(
        "prop-hunt",
        &format!("{SPAWNS}{BUCKET}"),
        "hide_seconds = 3",
    );
    let [hunter, prop] = sides(&mut lobby);
    lobby.put(prop, [0.0, -350.0]);
    lobby.face(prop, lobby.named("bucket"));
    lobby.press(prop, Buttons::USE);
    assert!(!lobby.client(hunter).things().contains_key(&prop));
    lobby.shows(hunter, "You cannot see or move");
    lobby.until("playing");
    assert_eq!(worn(&mut lobby, hunter, prop).model, "models/bucket.mdl");

    flags::look(&mut lobby.world, prop, 0.0, 30.0);
    lobby.press(prop, Buttons::ATTACK2);
    flags::look(&mut lobby.world, prop, 0.0, 120.0);
    assert_eq!(worn(&mut lobby, hunter, prop).yaw, Some(30.0));
    lobby.press(prop, Buttons::ATTACK2);
    assert_eq!(worn(&mut lobby, hunter, prop).yaw, None);

    lobby.put(hunter, [200.0, -350.0]);
    let health = lobby.health(prop);
    lobby.face_point(hunter, lobby.place(prop) + Vec3::Z * 50.0);
    lobby.press(hunter, Buttons::ATTACK);
    assert_eq!(lobby.health(prop), health);
    lobby.attack(hunter, prop, 1.0);
    assert_eq!(lobby.fact("winner"), "hunters");
}

#[test]
fn a_wrong_guess_costs_what_the_setting_says() {
    let settings = "hide_seconds = 1\nwrong_guess_damage = 12";
    let mut lobby = Lobby::new("prop-hunt", &format!("{SPAWNS}{BUCKET}"), settings);
    let [hunter, _] = sides(&mut lobby);
    lobby.until("playing");
    lobby.put(hunter, [100.0, -300.0]);
    lobby.attack(hunter, lobby.named("bucket"), 0.0);
    assert_eq!(lobby.health(hunter), 88);
    lobby.shows(hunter, "That was only a prop");
}

#[test]
fn a_silent_prop_is_made_to_taunt() {
    let settings = "hide_seconds = 1\ntaunt_seconds = 4";
    let mut lobby = Lobby::new("prop-hunt", &format!("{SPAWNS}{BUCKET}"), settings);
    let [hunter, _] = sides(&mut lobby);
    lobby.until("playing");
    let mut ears = Peer::join(&mut lobby.world, Some(hunter));
    lobby.wait(9.0);
    let is_a_taunt = |record: &&Record| format!("{record:?}").contains("dotbsp/whistle");
    assert_eq!(ears.hear().iter().filter(is_a_taunt).count(), 2);
}

#[test]
fn on_a_map_with_no_loose_props_the_static_ones_are_worn_and_cost_a_guess() {
    let map = room_with(
        "props = [{ model = 'models/props_c17/oildrum001.mdl', at = [0, 60, 0] }]
entities = [
  { class = 'info_player_counterterrorist', at = [-200, 60, 1] },
  { class = 'info_player_terrorist', at = [0, 0, 1] },
]",
    );
    let mut lobby = Lobby::on("prop-hunt", &map, "hide_seconds = 1");
    let [hunter, prop] = sides(&mut lobby);
    let drum = Vec3::new(0.0, 60.0, 30.0);
    lobby.face_point(prop, drum);
    lobby.shows(prop, "Press E to become this");
    lobby.press(prop, Buttons::USE);
    lobby.until("playing");
    assert!(worn(&mut lobby, hunter, prop).model.contains("oildrum"));
    lobby.face_point(hunter, drum);
    lobby.press(hunter, Buttons::ATTACK);
    assert_eq!(lobby.health(hunter), 95);
}
