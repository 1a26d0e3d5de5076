//! Inferring the start, the stages and the finish of a course that no row describes.

use dotbsp_manifest::RolePlace;
use dotbsp_tests::{Converted, Sandbox, compile};
use dotbsp_world::{Motion, Players, Pose, Space, Vec3};

const RUNNER: &str = "{ class = 'info_player_counterterrorist', at = [64, 0, 1] },";
const ACTIVATOR: &str = "{ class = 'info_player_terrorist', at = [64, 320, 1] },";
/// The runners' corridor is 4,096 units long. The activator's lies beside it, and a sealed room beyond that.
const CORRIDORS: &str = "
    { room = [0, -128, 0, 4096, 128, 256], texture = 'brick/wall' },
    { room = [0, 256, 0, 3072, 384, 256], texture = 'brick/wall' },
    { room = [0, 1024, 0, 1024, 1536, 256], texture = 'brick/wall' },";

/// A trigger across the runners' corridor, 64 units deep.
fn trigger(class: &str, x: i32, keys: &str) -> String {
    let brush = format!("box = [{x}, -128, 0, {}, 128, 128]", x + 64);
    format!(
        "{{ class = '{class}', spawnflags = 1, {keys}, brushes = [{{ {brush}, texture = 'tools/toolstrigger' }}] }},"
    )
}

/// A teleport in the end wall of the runners' corridor, with its destination in the sealed room.
fn doorway(name: &str, y: i32, links: &str) -> String {
    let brush = format!("box = [4064, {y}, 0, 4096, {}, 96]", y + 48);
    format!(
        "{{ class = 'trigger_teleport', name = '{name}', target = 'to_{name}', spawnflags = 1, OnStartTouch = [{links}],
            brushes = [{{ {brush}, texture = 'tools/toolstrigger' }}] }},
         {{ class = 'info_teleport_destination', name = 'to_{name}', at = [{}, 1280, 1] }},",
        512 + 3 * y
    )
}

/// The corridors, with four traps between X = 600 and 2,500.
fn deathrun(more: &str) -> String {
    let mut entities = format!("{RUNNER}{ACTIVATOR}{more}");
    for x in [600, 1200, 1800, 2400] {
        let keys = format!("name = 'trap{x}', damage = 999, StartDisabled = 1");
        entities += &trigger("trigger_hurt", x, &keys);
        entities += &format!(
            "{{ class = 'func_button', spawnflags = 1025, OnPressed = 'trap{x},Enable,,0,-1',
                brushes = [{{ box = [{x}, 256, 48, {}, 260, 64], texture = 'metal/plate' }}] }},",
            x + 16
        );
    }
    format!("world = [{CORRIDORS}]\nentities = [{entities}]")
}

/// Two stages of eight blocks over a teleport back, joined by a teleport on. The last platform
/// begins at X = 1,984, Y = 1,024.
fn hops(more: &str) -> String {
    let (mut world, mut entities) = (String::new(), format!("{RUNNER}{more}"));
    for y in [0, 1024] {
        let block = |from: i32, to: i32, half: i32| {
            let (low, high) = (y - half, y + half);
            format!("{{ box = [{from}, {low}, -64, {to}, {high}, 0], texture = 'brick/wall' }},")
        };
        let (low, high) = (y - 128, y + 128);
        world +=
            &format!("{{ room = [0, {low}, -64, 2304, {high}, 256], texture = 'brick/wall' }},");
        world += &(block(0, 256, 128) + &block(1984, 2304, 128));
        for x in (0..8).map(|count| 416 + 192 * count) {
            world += &block(x, x + 64, 32);
        }
        entities += &format!(
            "{{ class = 'info_teleport_destination', name = 'd{y}', at = [64, {y}, 1] }},
             {{ class = 'trigger_teleport', target = 'd{y}', spawnflags = 1,
                brushes = [{{ box = [256, {low}, -64, 1984, {high}, -48], texture = 'tools/toolstrigger' }}] }},"
        );
    }
    entities += &trigger("trigger_teleport", 2240, "target = 'd1024'");
    format!("world = [{world}]\nentities = [{entities}]")
}

fn convert(sandbox: &Sandbox, game: &str, description: &str) -> Converted {
    sandbox.adopt(game);
    sandbox.store(&format!("{game}/m"), &compile(description));
    sandbox.regen(&format!("{game}/m"))
}

fn places<'a>(map: &'a Converted, role: &str) -> Vec<&'a RolePlace> {
    let places = map.manifest.roles.iter();
    places.filter(|place| place.role == role).collect()
}

/// Checks that a role was inferred for this reason, and that all its places lie between two X.
#[track_caller]
fn assert_inferred(map: &Converted, role: &str, evidence: &str, [from, to]: [f32; 2]) {
    let places = places(map, role);
    assert!(
        !places.is_empty(),
        "{evidence}: {:?}",
        map.coverage.unsuited
    );
    for place in places {
        let (bounds, inferred) = (place.bounds.unwrap(), place.inferred.as_ref().unwrap());
        assert!(inferred.evidence.contains(evidence), "{place:?}");
        assert!(from <= bounds.0.x && bounds.1.x <= to, "{place:?}");
    }
}

#[track_caller]
fn assert_no_finish(map: &Converted, reason: &str) {
    assert!(places(map, "finish").is_empty() && places(map, "end").is_empty());
    let unsuited = &map.coverage.unsuited;
    assert!(
        unsuited.iter().any(|why| why.contains(reason)),
        "{unsuited:?}"
    );
}

#[test]
fn each_kind_of_evidence_marks_the_finish_of_a_deathrun() {
    let over_the_activator = |class: &str, keys: &str| {
        let brush = "box = [0, 256, 0, 3072, 384, 128], texture = 'tools/toolstrigger'";
        trigger("trigger_once", 3400, "OnTrigger = 'it,Enable,,0,-1'")
            + &format!(
                "{{ class = '{class}', name = 'it', spawnflags = 1, StartDisabled = 1, {keys}, brushes = [{{ {brush} }}] }},
                 {{ class = 'info_target', name = 'cell', at = [64, 1280, 1] }},"
            )
    };
    let choice = doorway("a", -96, "'b,Disable,,0,-1'") + &doorway("b", 48, "'a,Disable,,0,-1'");
    let hub = doorway("a", -120, "") + &doorway("b", -24, "") + &doorway("c", 72, "");
    let say = trigger(
        "trigger_once",
        3400,
        "OnTrigger = 'console,Command,say Wir haben gewonnen!,0,-1'",
    ) + "{ class = 'point_servercommand', name = 'console' },";
    let equip = trigger("trigger_once", 3400, "OnTrigger = 'kit,Use,,0,-1'")
        + "{ class = 'game_player_equip', name = 'kit', spawnflags = 1 },";
    let gun = "{ class = 'weapon_ak47', at = [3500, 0, 8] },".to_owned();
    let at_the_trigger = [3390.0, 3470.0];
    for (entities, evidence, between) in [
        (choice, "choose a duel", [4060.0, 4100.0]),
        (hub, "room of teleports to 3 places", [3400.0, 4100.0]),
        (
            over_the_activator("trigger_teleport", "target = 'cell'"),
            "moves the activator",
            at_the_trigger,
        ),
        (
            over_the_activator("trigger_hurt", "damage = 999"),
            "kills the activator",
            at_the_trigger,
        ),
        (say, "announces a winner", at_the_trigger),
        (equip, "gives weapons", at_the_trigger),
        (
            trigger("trigger_once", 3400, "name = 'ZielZone'"),
            "named as an end",
            at_the_trigger,
        ),
        (gun, "as a prize", [3000.0, 4000.0]),
        (
            doorway("a", 0, ""),
            "teleports the runners on",
            [4060.0, 4100.0],
        ),
        (String::new(), "far end", [2600.0, 4100.0]),
    ] {
        let sandbox = Sandbox::default();
        let map = convert(&sandbox, "deathrun", &deathrun(&entities));
        assert_inferred(&map, "finish", evidence, between);
    }
}

#[test]
fn a_course_that_leads_into_the_activators_corridor_ends_there() {
    let door = "less = [[2900, 112, 0, 3028, 272, 128]], texture";
    let passage = "{ room = [2900, 144, 0, 3028, 240, 128], less = [[2900, 112, 0, 3028, 272, 128]], texture = 'brick/wall' },";
    let joined = CORRIDORS.replacen("texture", door, 2) + passage;
    let sandbox = Sandbox::default();
    let map = convert(
        &sandbox,
        "deathrun",
        &deathrun("").replace(CORRIDORS, &joined),
    );
    assert_inferred(&map, "finish", "activator's corridor", [2000.0, 3072.0]);
    assert!(
        places(&map, "finish")
            .iter()
            .all(|place| place.origin.y > 256.0)
    );
}

#[test]
fn what_only_looks_like_an_end_is_passed_over() {
    let decoys = [
        trigger("trigger_multiple", 3000, "name = 'window_trap'"),
        trigger("trigger_multiple", 2800, "name = 'stage2_end'"),
        trigger("trigger_multiple", 900, "name = 'end'"),
        "{ class = 'weapon_ak47', at = [1000, 0, 8] }, { class = 'weapon_ak47', at = [2900, 320, 8] },".into(),
        trigger("trigger_teleport", 4032, "name = 'end_tp', target = 'back'"),
        "{ class = 'info_teleport_destination', name = 'back', at = [300, 0, 1] },".into(),
    ];
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "deathrun", &deathrun(&decoys.concat()));
    assert_inferred(&map, "finish", "far end", [3000.0, 4032.0]);
}

#[test]
fn a_name_does_not_end_a_deathrun_that_has_a_trap_and_a_prize_to_come() {
    let early = trigger("trigger_multiple", 1950, "name = 'end'");
    let gun = "{ class = 'weapon_ak47', at = [3500, 0, 8] },";
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "deathrun", &deathrun(&(early + gun)));
    assert_inferred(&map, "finish", "as a prize", [3000.0, 4000.0]);
}

#[test]
fn a_runner_wins_at_an_inferred_finish() {
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "deathrun", &deathrun(&doorway("a", 0, "")));
    let mut world = map.world(0);
    let players = [(); 2].map(|()| world.add_body(0, Pose::default()));
    world.advance(20);
    let is_a_runner = |&player: &_| world.body(player).unwrap().origin.y < 128.0;
    let runner = players.into_iter().find(is_a_runner).unwrap();
    assert_eq!(world.fact(None, "winner").to_string(), "");
    let (origin, angles) = (Vec3::new(4070.0, 24.0, 1.0), None);
    world.apply_motion(runner, Motion::Teleport { origin, angles });
    world.advance(2);
    assert_eq!(world.fact(None, "winner").to_string(), "runners");
}

#[test]
fn a_teleport_on_begins_a_stage_and_the_last_platform_is_the_end() {
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "g2gfast", &hops(""));
    assert_inferred(&map, "start", "spawn there", [0.0, 128.0]);
    assert_inferred(&map, "stage_2", "teleports the runners on", [0.0, 128.0]);
    // A runner who hits the platform's side has not finished.
    assert_inferred(&map, "end", "last platform", [1984.0, 2304.0]);
    for role in ["stage", "end"] {
        let across = Vec::from_iter(places(&map, role).iter().map(|place| place.origin.y));
        assert_eq!(across, [1024.0], "{role}");
    }
}

#[test]
fn a_platform_is_no_end_if_a_stage_without_jumps_follows() {
    let slide = "{ room = [0, 2048, 0, 4096, 2560, 256], texture = 'brick/wall' },";
    let more = "{ class = 'info_teleport_destination', name = 'slide', at = [64, 2100, 1] },
        { class = 'trigger_teleport', target = 'slide', spawnflags = 1, brushes = [{ box = [2240, 896, 0, 2304, 1152, 128], texture = 'tools/toolstrigger' }] },
        { class = 'trigger_teleport', target = 'slide', spawnflags = 1, brushes = [{ box = [1024, 2200, 0, 3072, 2560, 16], texture = 'tools/toolstrigger' }] },";
    let longer = hops(more).replacen("world = [", &format!("world = [{slide}"), 1);
    let sandbox = Sandbox::default();
    assert_no_finish(
        &convert(&sandbox, "g2gfast", &longer),
        "nothing marks an end",
    );
}

#[test]
fn a_ladder_behind_a_thin_wall_is_no_way_up() {
    // The gun lies on a shelf after the last trap, and the ladder is on one side or the other of a pane.
    for (ladder, evidence) in [([3396, 3400], "as a prize"), ([3401, 3405], "far end")] {
        let [from, to] = ladder;
        let shelf = format!(
            "{{ box = [3400, -128, 0, 3401, 128, 160], texture = 'glass/pane' }},
             {{ box = [3400, -128, 160, 4096, 128, 176], texture = 'brick/wall' }},
             {{ box = [{from}, -16, 0, {to}, 16, 160], texture = 'tools/toolsinvisibleladder' }},"
        );
        let course = deathrun("{ class = 'weapon_ak47', at = [3900, 0, 184] },");
        let course = course.replace(CORRIDORS, &format!("{CORRIDORS}{shelf}"));
        let sandbox = Sandbox::default();
        let map = convert(&sandbox, "deathrun", &course);
        assert_inferred(&map, "finish", evidence, [2500.0, 4096.0]);
    }
}

/// Ledges that rise by 48 units, to a platform from X = 3,200.
fn climb(more: &str) -> String {
    let mut world = "{ room = [0, -128, 0, 3520, 128, 1024], texture = 'brick/wall' },
        { box = [3200, -128, 704, 3520, 128, 720], texture = 'brick/wall' },"
        .to_owned();
    for step in 1..15 {
        let (x, z) = (320 + 192 * step, 48 * step);
        world += &format!(
            "{{ box = [{x}, -32, {}, {}, 32, {z}], texture = 'brick/wall' }},",
            z - 16,
            x + 96
        );
    }
    format!("world = [{world}]\nentities = [{RUNNER}{more}]")
}

#[test]
fn a_climb_ends_at_its_top_or_at_the_button_that_stops_its_clock() {
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "g2gfast", &climb(""));
    assert_inferred(&map, "end", "top of the climb", [3200.0, 3520.0]);

    let unsealed = climb("").replace(
        "room = [0, -128, 0, 3520, 128, 1024]",
        "box = [0, -128, -16, 3520, 128, 0]",
    );
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "g2gfast", &unsealed);
    assert_inferred(&map, "end", "top of the climb", [3190.0, 3530.0]);

    let timed = climb(
        "{ class = 'logic_timer', name = 't', StartDisabled = 1, RefireTime = 1 },
         { class = 'func_button', name = 'inicio', OnPressed = 't,Enable,,0,-1', brushes = [{ box = [0, 0, 48, 4, 16, 64], texture = 'metal/plate' }] },
         { class = 'func_button', OnPressed = 't,Disable,,0,-1', brushes = [{ box = [3516, 0, 768, 3520, 16, 784], texture = 'metal/plate' }] },",
    );
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "g2gfast", &timed);
    assert_inferred(&map, "start", "named as a start", [-2.0, 6.0]);
    assert_inferred(&map, "end", "stops a clock", [3510.0, 3522.0]);

    let sandbox = Sandbox::default();
    let map = convert(
        &sandbox,
        "g2gfast",
        &timed.replace("name = 't'", "name = 'u'"),
    );
    assert_inferred(
        &map,
        "end",
        "button at the top of a climb",
        [3510.0, 3522.0],
    );
}

#[test]
fn an_arena_gets_no_finish_and_is_said_to_be_one() {
    let goal = trigger("trigger_multiple", 4000, "name = 'ziel'");
    let other_team = "{ class = 'info_player_terrorist', at = [3900, 0, 1] },";
    let arena = format!("world = [{CORRIDORS}]\nentities = [{RUNNER}{other_team}{goal}]");
    let sandbox = Sandbox::default();
    assert_no_finish(&convert(&sandbox, "g2gfast", &arena), "it is an arena");
    let explained = sandbox.run("explain g2gfast/m end");
    explained.succeeds().prints("it is an arena");

    // There it is played until one is left standing.
    let map = convert(&sandbox, "wipeout", &arena);
    assert!(places(&map, "finish").is_empty() && map.coverage.unsuited.is_empty());
}

#[test]
fn a_deathrun_with_no_finish_says_what_it_lacks() {
    // It ends in a wall right after its last trap.
    let short = deathrun("").replace("0, 4096, 128, 256]", "0, 2480, 128, 256]");
    let sandbox = Sandbox::default();
    let map = convert(&sandbox, "deathrun", &short);
    assert_no_finish(&map, "it has no finish");
    assert_no_finish(&map, "after the last trap");
}

#[test]
fn explain_prints_the_evidence_and_a_row_or_a_zone_overrules_it() {
    let sandbox = Sandbox::default();
    convert(&sandbox, "g2gfast", &hops(""));
    let explained = sandbox.run("explain g2gfast/m end").succeeds();
    explained.prints("inferred by the plugin g2gfast: it is the last platform");
    for (folder, text) in [
        (
            "maps",
            r#"{"roles": [{"box": [[500, 0, 0], [564, 64, 64]], "role": "end"}]}"#,
        ),
        (
            "zones",
            r#"[{"type": "end", "point_a": [500, 0, 0], "point_b": [564, 64, 64]}]"#,
        ),
    ] {
        let file = format!("games/g2gfast/{folder}/m.json");
        sandbox.write(&file, text);
        let map = sandbox.regen("g2gfast/m");
        let [end] = places(&map, "end")[..] else {
            panic!("{:?}", map.manifest.roles);
        };
        assert!(end.inferred.is_none() && end.origin.x == 532.0);
        sandbox
            .run("explain g2gfast/m end")
            .succeeds()
            .prints("map tier");
        std::fs::remove_file(sandbox.path(&file)).unwrap();
    }
}
