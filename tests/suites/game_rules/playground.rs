//! The menu of props, and the grabber.

use dotbsp_tests::{Lobby, flags};
use dotbsp_world::{Buttons, EntityId, Services};

const FIELD: &str = "info_player_start | at 0 0 1\ninfo_player_start | at 0 200 1";

/// A player holds a crate from the menu above their head.
fn holding() -> (Lobby, EntityId, EntityId) {
    let mut lobby = Lobby::new("playground", FIELD, "");
    let [ann] = lobby.join(["Ann"]);
    lobby.press(ann, Buttons::choice(0));
    lobby.wait(1.5);
    let prop = lobby.named("spawned_prop");
    lobby.face(ann, prop);
    lobby.shows(ann, "Click to grab this");
    lobby.press(ann, Buttons::ATTACK);
    flags::look(&mut lobby.world, ann, -45.0, 0.0);
    lobby.wait(1.0);
    assert!(lobby.place(prop).z > 80.0);
    (lobby, ann, prop)
}

#[test]
fn each_prop_of_the_menu_appears_on_a_map_that_has_none_and_undo_takes_the_newest() {
    let mut lobby = Lobby::new("playground", FIELD, "");
    let [ann, bob] = lobby.join(["Ann", "Bob"]);
    lobby.shows(ann, "Crate, Barrel, Ball");
    for choice in 0..8 {
        lobby.put(ann, [choice as f32 * 400.0, -600.0]);
        lobby.press(ann, Buttons::choice(choice));
    }
    let props = lobby.world.find("spawned_prop");
    let seen = lobby.client(bob).things();
    let mut models = Vec::from_iter(props.iter().map(|prop| seen[prop].model.clone().unwrap()));
    models.dedup();
    assert_eq!(models.len(), 8);
    lobby.shows(ann, "Your props: 8 of 16");

    lobby.press(ann, Buttons::DROP);
    assert_eq!(lobby.world.find("spawned_prop"), props[..7]);
    lobby.press(bob, Buttons::DROP);
    lobby.shows(bob, "You have nothing to undo");
}

#[test]
fn a_held_prop_is_dropped_thrown_or_frozen() {
    let [dropped, thrown, frozen] = [Buttons::ATTACK, Buttons::ATTACK2, Buttons::USE].map(|key| {
        let (mut lobby, ann, prop) = holding();
        lobby.press(ann, key);
        lobby.wait(3.0);
        lobby.place(prop)
    });
    assert!(dropped.z < 30.0 && dropped.x < 150.0, "{dropped}");
    assert!(thrown.x > 500.0, "{thrown}");
    assert!(frozen.z > 80.0 && frozen.x < 150.0, "{frozen}");
}

#[test]
fn nobody_grabs_anothers_prop_and_a_leaver_takes_theirs_along() {
    let (mut lobby, ann, prop) = holding();
    lobby.press(ann, Buttons::USE);
    let [bob] = lobby.join(["Bob"]);
    lobby.face(bob, prop);
    lobby.hides(bob, "Click to grab this");
    lobby.leave(ann);
    assert!(!lobby.world.is_alive(prop));
}
