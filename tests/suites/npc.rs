//! The `npc` plugin: makers, and characters that patrol, hunt and die.

use dotbsp_tests::Sandbox;
use dotbsp_world::{Damage, EntityId, Pose, Services, Space, Vec3, World};

const SECOND: u64 = 67;

fn world(map: &str) -> World {
    let mut world = Sandbox::default().convert_with("npc", map).world(0);
    world.start_trace();
    world
}

fn outputs(world: &mut World) -> Vec<String> {
    world
        .take_trace()
        .into_iter()
        .filter_map(|line| line.output)
        .collect()
}

fn kill(world: &mut World, victim: EntityId) {
    world.hurt(Damage {
        victim,
        amount: 999.0,
        kind: Damage::BULLET,
        attacker: None,
    });
    world.advance(SECOND / 4);
}

#[test]
fn a_makers_characters_go_around_a_fence_and_kill_a_player() {
    let mut world = world(
        "npc_maker m | at 0 0 8 | NPCType npc_fastzombie | MaxNPCCount 2 | MaxLiveChildren 5 | SpawnFrequency 1
world 200 -200 0 216 200 200 tools/toolsplayerclip",
    );
    let player = world.add_body(2, Pose::at(Vec3::X * 400.0));
    let mut widest = 0.0_f32;
    for _ in 0..30 * SECOND {
        world.advance(1);
        let zombies = world.of_class("npc_fastzombie").into_iter();
        widest = zombies
            .map(|it| world.pose(it).unwrap().origin.y.abs())
            .fold(widest, f32::max);
    }
    assert_eq!(world.of_class("npc_fastzombie").len(), 2);
    assert!(
        widest > 200.0 && !world.body(player).unwrap().is_alive,
        "{widest}"
    );
    assert_eq!((world.fault(), world.unhandled().next()), (None, None));
}

#[test]
fn a_template_maker_keeps_to_its_limits_and_tells_of_its_children() {
    let heard = [
        "OnSpawnNPC",
        "OnAllSpawned",
        "OnAllLiveChildrenDead",
        "OnAllSpawnedDead",
    ]
    .map(|it| format!("{it} >A"))
    .join(" | ");
    let mut world = world(&format!(
        "npc_template_maker m | at 500 0 0 | TemplateName z | MaxNPCCount 2 | MaxLiveChildren 1 | SpawnFrequency -1 | StartDisabled 1 | {heard}
npc_zombie z | at 0 0 0 | spawnflags 2048 | OnDeath >B"
    ));
    world.advance(SECOND);
    assert!(world.find("z").is_empty());
    world.send_input("m", "Enable", "", None);
    world.advance(SECOND);
    for expected in [
        &["OnSpawnNPC"][..],
        &[
            "OnDeath",
            "OnAllLiveChildrenDead",
            "OnSpawnNPC",
            "OnAllSpawned",
        ],
    ] {
        let [child] = world.find("z")[..] else {
            panic!("one lives at a time")
        };
        assert_eq!(world.pose(child).unwrap().origin.x, 500.0);
        assert!(
            outputs(&mut world)
                .ends_with(&Vec::from_iter(expected.iter().map(|it| it.to_string())))
        );
        kill(&mut world, child);
    }
    assert_eq!(
        outputs(&mut world),
        ["OnDeath", "OnAllLiveChildrenDead", "OnAllSpawnedDead"]
    );
    assert!(world.find("z").is_empty());
}

#[test]
fn a_friendly_character_walks_its_corners_and_sets_off_triggers_for_characters() {
    let mut world = world(
        "npc_citizen man | at 0 0 40 | target first
path_corner first | at 160 0 16 | target last | OnPass >A
path_corner last | at 160 160 16
trigger_multiple t | box 128 64 0 192 96 64 | spawnflags 2 | OnStartTouch >B",
    );
    let player = world.add_body(2, Pose::at(Vec3::X * -100.0));
    world.advance(6 * SECOND);
    assert_eq!(outputs(&mut world), ["OnPass", "OnStartTouch"]);
    assert!(
        world
            .pose(world.find("man")[0])
            .unwrap()
            .origin
            .distance(Vec3::new(160.0, 160.0, 0.0))
            < 24.0
    );
    assert_eq!(world.body(player).unwrap().health, 100);
}

#[test]
fn a_monster_sets_off_triggers_for_characters_too() {
    let mut world = world(
        "monster_generic man | at 0 0 40 | target last
path_corner last | at 160 0 16
trigger_multiple t | box 64 -32 0 96 32 64 | spawnflags 2 | OnStartTouch >B",
    );
    world.advance(6 * SECOND);
    assert_eq!(outputs(&mut world), ["OnStartTouch"]);
}

#[test]
fn a_character_sees_no_player_through_a_wall_and_can_be_shot() {
    let mut world = world(
        "npc_zombie z | at 0 0 0 | OnFoundEnemy >A | OnDeath >B\nworld 100 -900 0 116 900 200",
    );
    let hidden = world.add_body(2, Pose::at(Vec3::X * 200.0));
    world.advance(2 * SECOND);
    assert_eq!(outputs(&mut world), [""; 0]);
    world.add_body(2, Pose::at(Vec3::X * -600.0));
    world.advance(SECOND);
    let hit = world.trace_line(
        Vec3::new(-300.0, 0.0, 60.0),
        Vec3::new(50.0, 0.0, 60.0),
        &[hidden],
    );
    kill(&mut world, hit.unwrap().entity.unwrap());
    assert_eq!(outputs(&mut world), ["OnFoundEnemy", "OnDeath"]);
}
