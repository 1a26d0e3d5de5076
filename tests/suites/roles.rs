//! Places with a role in a running map: when a game hears that a player has entered one.

use dotbsp_tests::{Converted, Sandbox, cases};
use dotbsp_world::{EntityId, Motion, Players, Pose, SnapshotError, Value, Vec3, World, plain};

const START: &str = "info_player_terrorist | at 0 0 1\n";
const FINISH: &str = "finish | box 600 -32 0 664 32 64 | spawnflags 1";
const AT_FINISH: Vec3 = Vec3::new(630.0, 0.0, 1.0);

/// A wipeout map, in which the entity `finish` has that role.
fn race(sandbox: &Sandbox, entities: &str) -> Converted {
    sandbox.adopt("wipeout");
    let row = r#"{"roles": [{"match": "info_target[targetname=^finish$]", "role": "finish"}]}"#;
    sandbox.write("games/wipeout/maps/m.json", row);
    sandbox.store("wipeout/m", &cases::map(&format!("{START}{entities}")));
    sandbox.regen("wipeout/m")
}

fn with_players<const N: usize>(map: &Converted) -> (World, [EntityId; N]) {
    let mut world = map.world(0);
    let players = [(); N].map(|()| world.add_body(0, Pose::default()));
    world.advance(10);
    (world, players)
}

/// Puts a player somewhere, and returns whether that made them finish.
fn finishes_at(world: &mut World, player: EntityId, origin: Vec3) -> bool {
    let angles = None;
    world.apply_motion(player, Motion::Teleport { origin, angles });
    world.advance(20);
    world.fact(Some(player), "place") != Value::None
}

#[test]
fn a_role_goes_with_its_entity_when_that_is_removed_or_moved() {
    let trigger = format!("trigger_multiple {FINISH}");
    for (entity, input, param) in [
        (trigger.as_str(), "Kill", ""),
        (&trigger, "AddOutput", "origin 0 2000 0"),
        (&format!("trigger_once {FINISH}"), "Kill", ""),
        ("info_target finish | at 630 0 0", "Kill", ""),
    ] {
        let sandbox = Sandbox::default();
        let (mut world, [player]) = with_players(&race(&sandbox, entity));
        let mut untouched = world.fork(plain::callables());
        assert!(finishes_at(&mut untouched, player, AT_FINISH), "{entity}");

        world.send_input("finish", input, param, None);
        world.advance(2);
        assert!(
            !finishes_at(&mut world, player, AT_FINISH),
            "{entity}: {input}"
        );
    }
}

#[test]
fn a_role_in_a_template_begins_when_it_is_spawned() {
    let sandbox = Sandbox::default();
    let entities = format!("trigger_multiple {FINISH}\npoint_template t | Template01 finish");
    let (mut world, [player]) = with_players(&race(&sandbox, &entities));
    assert!(!finishes_at(&mut world, player, AT_FINISH));
    world.send_input("t", "ForceSpawn", "", None);
    assert!(finishes_at(&mut world, player, AT_FINISH));
}

#[test]
fn a_trigger_that_has_fired_once_keeps_its_role_for_that_round() {
    let sandbox = Sandbox::default();
    let map = race(
        &sandbox,
        &format!("trigger_once {FINISH} | OnTrigger !self,Kill"),
    );
    let (mut world, [first, second, third]) = with_players(&map);
    assert!(finishes_at(&mut world, first, AT_FINISH));

    let (blueprint, components) = (world.blueprint().clone(), map.plugins().components());
    let saved = world.save().unwrap();
    let mut world = World::restore(blueprint, components, &saved, plain::callables()).unwrap();
    assert!(finishes_at(&mut world, second, AT_FINISH));

    world.restart_round();
    world.send_input("finish", "Kill", "", None);
    world.advance(10);
    assert!(!finishes_at(&mut world, third, AT_FINISH));
}

#[test]
fn a_save_is_refused_after_its_roles_have_been_edited() {
    let sandbox = Sandbox::default();
    let before = race(&sandbox, "info_target finish | at 630 0 0");
    let (mut world, [player, _]) = with_players(&before);
    assert!(finishes_at(&mut world, player, AT_FINISH));
    let saved = world.save().unwrap();

    sandbox.write("games/wipeout/maps/m.json", "{}");
    let after = sandbox.regen("wipeout/m");
    let (blueprint, components) = (
        after.world(0).blueprint().clone(),
        after.plugins().components(),
    );
    let restored = World::restore(blueprint, components, &saved, plain::callables());
    let error = restored.map(|mut world| world.advance(2)).err();
    assert_eq!(error, Some(SnapshotError::OtherMap));
}
