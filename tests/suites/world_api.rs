//! What a program relies on in `dotbsp-world` and the SDK's shortcuts.

use dotbsp_tests::{Sandbox, cases};
use dotbsp_world::{Fact, Players, Services, Settings, Value, World, plain};

fn unhandled(world: &World) -> Vec<&str> {
    world.unhandled().map(|item| item.what).collect()
}

#[test]
fn a_map_that_is_loaded_without_its_plugins_runs_and_says_so() {
    let sandbox = Sandbox::default();
    sandbox.adopt("playground");
    sandbox.store("playground/m", &cases::map("info_player_start | at 0 0 1"));
    let map = sandbox.regen("playground/m");

    let mut world =
        dotbsp_world::load(map.path(), Settings::default(), plain::callables()).unwrap();
    world.advance(5);
    assert_eq!(world.now().0, 5);
    assert_eq!(unhandled(&world), ["plugin physics", "plugin playground"]);
    assert_eq!(unhandled(&map.world(0)), [""; 0]);
}

#[test]
fn adding_to_a_secret_leaves_it_secret() {
    let sandbox = Sandbox::default();
    let mut world = sandbox.convert(&cases::map("")).world(0);
    let player = world.add_spectator(0);
    world.set_secret(player, "credits", 2.into());
    for name in ["credits", "score"] {
        (&mut world as &mut dyn Services).add_to_fact(Some(player), name, 3);
    }
    let fact = |value, is_secret| Fact {
        value: Value::Int(value),
        is_secret,
    };
    assert_eq!(
        Vec::from_iter(world.facts(Some(player))),
        [("credits", &fact(5, true)), ("score", &fact(3, false))]
    );
}
