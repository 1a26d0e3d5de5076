//! Zombies, guns, supplies and barricades.

use super::SPAWNS;
use dotbsp_tests::{Lobby, flags};
use dotbsp_world::component::{Appearance, Posture};
use dotbsp_world::{Buttons, EntityId, Services, Weapons};

/// A zombie and two humans, in play.
fn three(entities: &str) -> (Lobby, [EntityId; 3]) {
    let entities = format!("{SPAWNS}{entities}");
    let mut lobby = Lobby::new("zombie-zone", &entities, "prepare_seconds = 1");
    lobby.join(["Ann", "Bob", "Cy"]);
    lobby.until("playing");
    let [zombies, humans] = ["zombies", "humans"].map(|side| lobby.with("side", side));
    (lobby, [zombies[0], humans[0], humans[1]])
}

fn is_hunched(lobby: &mut Lobby, viewer: EntityId, player: EntityId) -> bool {
    let looks = &lobby.client(viewer).things()[&player].appearance;
    matches!(looks, Some(Appearance::Character(it)) if it.posture == Posture::Hunched)
}

#[test]
fn a_zombie_looks_and_runs_differently_and_a_shot_throws_it_back() {
    let (mut lobby, [zombie, human, other]) = three("");
    assert!(is_hunched(&mut lobby, human, zombie) && !is_hunched(&mut lobby, human, other));
    let [by_zombie, by_human] = [zombie, human].map(|player| {
        let from = lobby.place(player);
        flags::walk(&mut lobby.world, player, -90.0, 2.0);
        lobby.place(player).distance(from)
    });
    assert!(by_zombie > by_human + 50.0, "{by_zombie} {by_human}");

    lobby.put(zombie, [0.0, -900.0]);
    lobby.put(human, [200.0, -900.0]);
    lobby.attack(human, zombie, 0.0);
    lobby.wait(1.0);
    assert!(lobby.health(zombie) < 400 && lobby.place(zombie).x < -5.0);
}

#[test]
fn the_infected_change_side_and_team_and_everyone_is_told() {
    let (mut lobby, [zombie, human, other]) = three("");
    assert_ne!(lobby.world.team(human), lobby.world.team(zombie));
    lobby.put(zombie, [0.0, -900.0]);
    lobby.put(human, [50.0, -900.0]);
    lobby.attack(zombie, human, 0.0);
    lobby.wait(0.3);
    assert_eq!(lobby.fact_of(human, "side"), "zombies");
    assert_eq!(lobby.world.team(human), lobby.world.team(zombie));
    assert!(is_hunched(&mut lobby, other, human));
    let [biter, bitten] = [zombie, human].map(|it| lobby.world.player_name(it));
    lobby.shows(other, &format!("{biter} infected {bitten}"));
    lobby.shows(other, "Humans left: 1");
    lobby.shows(human, "You are a zombie");
}

#[test]
fn supplies_are_seen_and_do_what_they_look_like() {
    let (mut lobby, [zombie, human, _]) = three(
        "weapon_m3 gun | at 0 -300 8\nitem_ammo_357 box | at 0 -500 8\nitem_healthkit kit | at 0 -700 8",
    );
    for name in ["gun", "box", "kit"] {
        let (item, drawn) = (lobby.named(name), lobby.map.entity(name).prop);
        assert!(
            drawn.is_some() && lobby.client(human).things()[&item].is_visible,
            "{name}"
        );
    }
    lobby.put(zombie, [0.0, -300.0]);
    lobby.put(zombie, [900.0, -300.0]);
    lobby.put(human, [0.0, -300.0]);
    let loadout = lobby.world.loadout(human);
    assert_eq!(loadout.in_hand().unwrap().name, "shotgun");
    lobby.put(human, [0.0, -500.0]);
    assert!(lobby.world.loadout(human).shots_left() > loadout.shots_left());
    lobby.world.set_health(human, 50, 100);
    lobby.put(human, [0.0, -700.0]);
    assert_eq!(lobby.health(human), 75);
}

#[test]
fn a_barricade_shows_its_state_in_its_prompt_and_its_colour() {
    let (mut lobby, [zombie, human, _]) =
        three("func_breakable planks | box 100 -332 0 108 -268 96 | material 1 | health 10");
    let planks = lobby.named("planks");
    let green = |lobby: &mut Lobby| lobby.client(human).things()[&planks].colour[1];
    lobby.put(zombie, [60.0, -300.0]);
    lobby.put(human, [150.0, -300.0]);
    lobby.face(human, planks);
    lobby.shows(human, "Barricade: 100% strong");
    assert_eq!(green(&mut lobby), 255);
    lobby.attack(zombie, planks, 3.0);
    lobby.shows(human, "% strong. Press E to mend it");
    let worn = green(&mut lobby);
    lobby.press(human, Buttons::USE);
    assert!(worn < 200 && green(&mut lobby) > worn);
}
