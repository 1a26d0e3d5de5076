//! Services, called from a real plugin library: `tests/fixtures/specimen.rs`.

use dotbsp_plugin::component::{Global, GlobalState};
use dotbsp_tests::{Sandbox, cases};
use dotbsp_world::{Players, Services, Value, World};

/// A map, written as in `tests/cases`, in which the class `info_echo` is the specimen's `Echo`.
fn specimen_world(entities: &str) -> World {
    let sandbox = Sandbox::default();
    sandbox.install(&["specimen"]);
    sandbox.store("specimen/m", &cases::map(entities));
    sandbox.regen("specimen/m").world(0)
}

#[test]
fn a_plugin_reads_a_global_and_the_gravity() {
    let mut world = specimen_world("info_echo e");
    let global = Global {
        state: GlobalState::On,
        counter: 9,
    };
    world.set_global("g", global);
    world.send_input("e", "Report", "", None);
    world.advance(1);
    assert_eq!(world.fact(None, "counter"), Value::Int(9));
    assert_eq!(world.fact(None, "gravity"), Value::Float(800.0));
}

#[test]
fn a_plugin_reads_the_version_of_the_map_and_makes_an_entity_soft() {
    let mut world = specimen_world(
        "version 21\ninfo_echo e\nfunc_door target | box 0 0 0 8 8 8 | spawnflags 4",
    );
    world.send_input("e", "Soften", "", None);
    world.advance(1);
    assert_eq!(world.fact(None, "version"), Value::Int(21));
    let target = world.entity(world.find("target")[0]).unwrap();
    assert_eq!(target.push_back(), Some(0.5));
}

#[test]
fn a_plugin_that_adds_to_a_secret_leaves_it_secret() {
    let mut world = specimen_world("info_echo e");
    let player = world.add_spectator(0);
    world.set_secret(player, "credits", 2.into());
    world.send_input("e", "Pay", "", Some(player));
    world.advance(1);
    let (_, credits) = world.facts(Some(player)).next().unwrap();
    assert_eq!((&credits.value, credits.is_secret), (&Value::Int(3), true));
}
