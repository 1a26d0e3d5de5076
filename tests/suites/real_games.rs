//! The eight games on their real maps, through their library files.

use crate::real_maps::converted;
use dotbsp_plugin::component::facing;
use dotbsp_tests::{Converted, Sandbox, wander};
use dotbsp_world::{
    Buttons, Command, EntityId, Motion, Players, Pose, Services, Space, Vec3, World, plain,
};

const SECOND: u64 = 67;

fn of_game(sandbox: &Sandbox, start: &str) -> Vec<Converted> {
    let names = sandbox
        .stored_names()
        .into_iter()
        .filter(|name| name.starts_with(start) && !name.starts_with("default/"));
    names.map(|name| sandbox.output(&name)).collect()
}

fn fact(world: &World, subject: Option<EntityId>, name: &str) -> String {
    world.fact(subject, name).to_string()
}

fn put(world: &mut World, player: EntityId, origin: Vec3) {
    world.apply_motion(
        player,
        Motion::Teleport {
            origin,
            angles: None,
        },
    );
    world.apply_motion(player, Motion::Velocity(Vec3::ZERO));
}

fn middle(world: &World, entity: EntityId) -> Vec3 {
    (world as &dyn Services).middle(entity).unwrap()
}

fn hold(world: &mut World, player: EntityId, buttons: Buttons, at: EntityId, ticks: u64) {
    let view = facing(middle(world, at) - world.body(player).unwrap().eyes);
    world.command(
        player,
        Command {
            look: Some([view.x, view.y]),
            buttons,
            ..Command::default()
        },
    );
    world.advance(ticks);
    world.command(player, Command::default());
    world.advance(1);
}

/// The places around an entity, at its foot, from which a body would see it.
fn around(world: &World, entity: EntityId) -> Vec<Vec3> {
    let [low, high] = world.bounds(entity).unwrap();
    let out = (high - low) / 2.0 + 24.0;
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y]
        .map(|way| (low.midpoint(high) + way * out).with_z(low.z.min(high.z - 56.0)));
    sides.to_vec()
}

fn with_sides(converted: &Converted, roles: [&str; 2]) -> (World, [EntityId; 2]) {
    let mut world = converted.world(0);
    let players = roles.map(|role| world.add_body_as(role, 0, Pose::default()));
    while fact(&world, None, "phase") != "playing" {
        world.advance(SECOND);
    }
    (world, players)
}

/// One suite, as converting the maps takes longer than any of its parts.
#[test]
#[ignore = "needs the shared real maps"]
fn the_games_run_on_their_real_maps() {
    let sandbox = converted();
    nine_links_in_ten_are_implemented(&sandbox);
    an_activator_kills_a_runner_with_a_trap(&sandbox);
    a_zombie_breaks_a_barricade(&sandbox);
    a_traitor_button_refuses_an_innocent(&sandbox);
    a_vehicle_flies_under_game_ui(&sandbox);
    of_game(&sandbox, "").iter().for_each(a_round_begins);
}

fn nine_links_in_ten_are_implemented(sandbox: &Sandbox) {
    let links = Vec::from_iter(
        of_game(sandbox, "")
            .into_iter()
            .map(|converted| converted.coverage.links),
    );
    let [resolved, implemented] = links.iter().fold([0, 0], |[resolved, implemented], links| {
        [resolved + links.resolved, implemented + links.implemented]
    });
    assert!(
        links.len() == 41 && implemented * 10 >= resolved * 9,
        "{implemented} of {resolved}"
    );
}

/// Four players start at the game's spawns, and wander for a while.
fn a_round_begins(converted: &Converted) {
    let (map, mut world) = (&converted.manifest.map, converted.world(0));
    let players = [(); 4].map(|()| world.add_body(0, Pose::at(Vec3::splat(20_000.0))));
    for player in players {
        let spawn = world.spawn_of(player).unwrap().origin;
        assert!(
            converted
                .manifest
                .roles
                .iter()
                .any(|place| place.role != "spawn" && place.origin.distance(spawn) < 1.0),
            "{map}: {spawn}"
        );
    }
    while world.now().0 < 40 * SECOND {
        let is_alive = |player: &EntityId| world.body(*player).unwrap().is_alive;
        let living = Vec::from_iter(players.into_iter().filter(is_alive));
        wander(&mut world, &living);
        world.advance(1);
    }
    assert_eq!(world.fault(), None, "{map}");
    assert_ne!(fact(&world, None, "phase"), "waiting", "{map}");
}

/// The runner stands in a hurt volume that is off. Without the press, they live.
fn an_activator_kills_a_runner_with_a_trap(sandbox: &Sandbox) {
    let (mut world, [runner, activator]) = with_sides(
        &sandbox.output("deathrun/deathrun_sahara_v2"),
        ["runner_spawn", "activator_spawn"],
    );
    let [button, trap] = ["Button1", "trap5_hurt1"].map(|name| world.find(name)[0]);
    assert!(fact(&world, Some(button), "does").contains("Enable trap5_hurt1"));
    let inside = middle(&world, trap);
    put(&mut world, runner, inside);
    let outcomes = [Buttons::NONE, Buttons::USE].map(|key| {
        around(&world, button).into_iter().any(|spot| {
            let mut world = world.fork(plain::callables());
            put(&mut world, activator, spot);
            world.advance(SECOND);
            hold(&mut world, activator, key, button, 1);
            world.advance(7 * SECOND);
            !world.body(runner).unwrap().is_alive && fact(&world, None, "winner") == "activator"
        })
    });
    assert_eq!(outcomes, [false, true]);
}

fn a_zombie_breaks_a_barricade(sandbox: &Sandbox) {
    for map in ["zm_lila_panic_371", "zm_resident_evil_fixed"] {
        let (world, [zombie, _]) = with_sides(
            &sandbox.output(&format!("zombie-zone/{map}")),
            ["zombie_spawn", "human_spawn"],
        );
        let barricades = world
            .sites("barricade")
            .into_iter()
            .filter_map(|site| site.entity)
            .take(5);
        let mut tries = barricades.flat_map(|barricade| {
            around(&world, barricade)
                .into_iter()
                .map(move |spot| (barricade, spot))
        });
        let breaks = tries.any(|(barricade, spot)| {
            let mut world = world.fork(plain::callables());
            put(&mut world, zombie, spot);
            world.advance(SECOND);
            hold(&mut world, zombie, Buttons::ATTACK, barricade, 10 * SECOND);
            !world.is_alive(barricade) && world.events().contains_key("barricade_broken")
        });
        assert!(breaks, "{map}");
    }
}

fn a_traitor_button_refuses_an_innocent(sandbox: &Sandbox) {
    let (world, players) = with_sides(
        &sandbox.output("murder-mystery/ttt_lightsout_v3_b2"),
        ["player_spawn"; 2],
    );
    let button = world.sites("traitor_button")[0].entity.unwrap();
    let mut outcomes = players.map(|player| {
        let mut world = world.fork(plain::callables());
        world.start_trace();
        hold(&mut world, player, Buttons::USE, button, 1);
        let has_fired = world
            .take_trace()
            .iter()
            .any(|line| line.output.as_deref() == Some("OnPressed"));
        let refusal = world.events().get("refused").map_or("", |(_, why)| why);
        format!(
            "{} {has_fired} {refusal}",
            fact(&world, Some(player), "role")
        )
    });
    outcomes.sort();
    assert_eq!(
        outcomes,
        ["innocent false why=not a traitor", "traitor true "]
    );
}

/// The pilot stands on the glider, takes its controls, and flies off with it.
fn a_vehicle_flies_under_game_ui(sandbox: &Sandbox) {
    let mut world = sandbox.output("wipeout/mg_big_city").world(0);
    let (pilot, glider) = (
        world.add_body(0, Pose::default()),
        world.find("Gleiter_phys")[0],
    );
    world.advance(5 * SECOND);
    let above = middle(&world, glider).with_z(world.bounds(glider).unwrap()[1][2] + 2.0);
    put(&mut world, pilot, above);
    world.advance(SECOND);
    // One button starts the engine, which nearly carries its weight, and one hands over the controls.
    for target in ["phys_thruster_zero_01", "steuerung_gleiter_01"] {
        let starts = |&button: &EntityId| {
            world
                .links(button)
                .iter()
                .any(|link| link.target == target && link.input == "Activate")
        };
        let button = world
            .of_class("func_button")
            .into_iter()
            .find(starts)
            .unwrap();
        world.use_entity(pilot, button);
    }
    world.advance(4 * SECOND);
    let start = middle(&world, glider);
    let [idle, flown] = [(0.0, Buttons::NONE), (1.0, Buttons::ATTACK)].map(|(forward, buttons)| {
        let mut world = world.fork(plain::callables());
        world.command(
            pilot,
            Command {
                forward,
                buttons,
                ..Command::default()
            },
        );
        world.advance(2 * SECOND);
        [
            middle(&world, glider).distance(start),
            world
                .body(pilot)
                .unwrap()
                .origin
                .distance(middle(&world, glider)),
        ]
    });
    assert!(
        idle[0] < 5.0 && flown[0] > 100.0 && flown[1] < 150.0,
        "{idle:?} {flown:?}"
    );
}
