//! The eight games, through their library files: each sample's playthrough, and probes of each rule.

use dotbsp_manifest::Layer;
use dotbsp_tests::{Sandbox, cases, checkout, read_json, sample, samples};
use dotbsp_world::{Pose, Services};
use std::collections::BTreeSet;

/// Plays steps on a small map, written as in `tests/cases`. Each body is a name, or `name:spawn_role`.
#[track_caller]
pub fn probe(game: &str, map: &str, bodies: &str, steps: &str) {
    let sandbox = Sandbox::default();
    sandbox.adopt(game);
    sandbox.store(&format!("{game}/probe"), &cases::map(map));
    let bodies = bodies.split(' ').map(|body| match body.split_once(':') {
        Some((name, role)) => format!("[[body]]\nname = '{name}'\nspawn = '{role}'\n"),
        None => format!("[[body]]\nname = '{body}'\n"),
    });
    let steps = steps
        .lines()
        .flat_map(|line| line.split(';'))
        .map(str::trim)
        .filter(|step| !step.is_empty());
    // A step with no key is an expectation.
    let steps = steps.map(|step| {
        if step.contains(" = ") {
            format!("{{ {step} }},\n")
        } else {
            format!("{{ expect = '{step}' }},\n")
        }
    });
    let route = format!(
        "probe = true\n{}[[segment]]\nsteps = [\n{}]",
        String::from_iter(bodies),
        String::from_iter(steps)
    );
    sandbox.write(&format!("games/{game}/routes/probe.toml"), route);
    sandbox
        .run(&format!("play games/{game}/routes/probe.toml"))
        .succeeds();
}

#[test]
fn each_game_is_played_to_its_win_as_its_golden_says() {
    let games = BTreeSet::from_iter(samples().into_iter().map(|(game, name)| {
        let (sandbox, route) = (Sandbox::default(), format!("games/{game}/routes/{name}"));
        sandbox.adopt(&game);
        sandbox.store(&format!("{game}/{name}"), &sample(&name));
        sandbox
            .run(&format!("play {route}.toml --seed 0"))
            .succeeds()
            .prints("as in the golden trace");
        let golden = read_json(&checkout().join(format!("{route}.golden.json")));
        let last = golden["runs"]["0"].as_array().unwrap().last().unwrap();
        assert_eq!(last["changes"]["game"]["phase"], "over", "{name}");
        assert!(!sandbox.text(&format!("{route}.toml")).contains("probe"));
        game
    }));
    assert_eq!(games.len(), 9);
}

#[test]
fn the_first_round_fires_on_multi_new_round_in_the_games_that_restart_before_play() {
    let map = cases::map(
        "info_player_start\nlogic_auto | OnMultiNewMap map,Kill | OnMultiNewRound round,Kill\ninfo_target map\ninfo_target round",
    );
    for (game, setting, does_fire) in [
        ("deathrun", "", true),
        ("deathrun", "restarts_before_play = false", false),
        ("g2gfast", "", false),
        ("g2gfast", "restarts_before_play = true", true),
    ] {
        let sandbox = Sandbox::default();
        sandbox.install(&[game]);
        sandbox.write(&format!("games/{game}/game.toml"), setting);
        sandbox.store(&format!("{game}/m"), &map);
        let mut world = sandbox.regen(&format!("{game}/m")).world(0);
        world.advance(20);
        assert!(world.find("map").is_empty());
        assert_eq!(
            world.find("round").is_empty(),
            does_fire,
            "{game} {setting}"
        );
    }
}

#[test]
fn wipeout_has_checkpoints_knock_back_and_a_finish_order() {
    let map = "info_player_terrorist | at 0 0 1\ninfo_player_terrorist | at 0 100 1
        trigger_multiple checkpoint | box 200 -32 0 264 32 64 | spawnflags 1
        trigger_once finish | box 600 -32 0 664 32 64 | spawnflags 1
        point_hurt club | at -40 0 30 | Damage 10 | DamageRadius 100 | DamageType 128 | DamageTarget !activator";
    let steps = "fire = 'club:Hurt'; wait = 0.3; p.health == 90; p.origin != 0 0 0.03; p.velocity != 0 0 0; wait = 1
        body = 'q', press = 'attack', at = 'p'; p.health == 90; p.velocity != 0 0 0
        put = [210, 0, 1]; wait = 0.1; put = [400, 0, 1]; fire = '!activator:SetHealth:0'; p.alive == false
        wait = 2.5; p.origin == 232 0 0; p.falls == 1
        body = 'q', put = [630, 0, 1]; wait = 1; q.place == 1; q.time > 4; game.phase == playing; finish.exists == false
        put = [630, 0, 1]; wait = 0.1; p.place == 2; game.winner == q
        wait = 10.1; game.round == 1; game.phase == playing";
    probe("wipeout", map, "p q", steps);
}

#[test]
fn a_lone_finisher_wins_after_the_last_call() {
    let map = "info_player_terrorist | at 0 0 1\ntrigger_once finish | box 600 -32 0 664 32 64 | spawnflags 1";
    probe(
        "wipeout",
        map,
        "p q",
        "put = [630, 0, 1]; wait = 29; game.phase == playing; wait = 2; game.winner == p",
    );
}

const SIDES: &str = "info_player_terrorist | at 0 0 1\ninfo_player_counterterrorist | at 300 0 1\n";

#[test]
fn only_claws_infect_and_only_humans_mend_or_pick_up() {
    let map = format!(
        "{SIDES}func_breakable planks | box 100 100 0 108 164 64 | material 1 | health 10\nweapon_ak47 gun | at 0 -200 16"
    );
    let steps = "z.health == 400; press = 'forward', hold = 1; z.origin == 0 0 0.03; wait_until = 'game.phase == playing'
        press = 'attack', at = 'h'; h.side == humans; wait = 0.5
        press = 'attack', at = 'planks'; planks.strength == 363; planks.health == 10; wait = 0.5
        put = [60, 132, 1]; press = 'attack', at = 'planks'; planks.strength == 338
        press = 'use', at = 'planks'; planks.strength == 338
        body = 'h', put = [150, 132, 1]; body = 'h', press = 'use', at = 'planks'; planks.strength == 363
        put = [0, -200, 1]; wait = 0.1; gun.enabled == true
        fire = '!activator:SetHealth:0'; wait = 5.5; z.alive == true; z.health == 400
        wait = 240; game.winner == humans";
    probe("zombie-zone", &map, "z:zombie_spawn h:human_spawn", steps);
}

#[test]
fn hiders_and_props_win_on_the_clock_and_no_tag_goes_through_a_wall() {
    let map = format!("{SIDES}world 100 -64 0 104 64 128");
    let steps =
        "wait_until = 'game.phase == playing'; put = [83, 0, 1]; body = 's', put = [121, 0, 1]
        wait = 179; h.side == hiders; game.phase == playing; wait = 2; game.winner == hiders";
    probe("hide-n-seek", &map, "h:hider_spawn s:seeker_spawn", steps);
    probe(
        "prop-hunt",
        &map,
        "p:prop_spawn h:hunter_spawn",
        "wait = 262; game.winner == props",
    );
}

#[test]
fn a_worn_prop_gives_its_size_and_a_huge_one_cannot_be_worn() {
    let map = format!(
        "{SIDES}prop_physics bucket | at 0 50 0 | model models/bucket.mdl
        prop_physics huge | at 0 -100 0 | model models/crate.mdl | modelscale 3
        world -200 -64 24 -100 64 128\ninfo_target beyond | at -300 0 10
        trigger_once past | box -300 -64 0 -250 64 64 | spawnflags 1"
    );
    let steps = "press = 'use', at = 'huge'; p.health == 100; event:hint.count == 1
        press = 'forward', at = 'beyond', hold = 2; past.exists == true; put = [0, 0, 1]
        press = 'use', at = 'bucket'; p.size == [16 16 20]
        body = 'h', press = 'attack', at = 'p'; p.health == 20
        press = 'forward', at = 'beyond', hold = 2; past.exists == false";
    probe("prop-hunt", &map, "p:prop_spawn h:hunter_spawn", steps);
}

#[test]
fn secret_roles_follow_the_seed() {
    let sandbox = Sandbox::default();
    sandbox.adopt("murder-mystery");
    sandbox.store("murder-mystery/manor", &sample("manor"));
    let converted = sandbox.regen("murder-mystery/manor");
    let roles = |seed: u64| {
        let mut world = converted.world(seed);
        (0..8).for_each(|_| _ = world.add_body(0, Pose::default()));
        world.advance(700);
        let roles = world.players().iter().map(|&player| {
            world
                .facts(Some(player))
                .find(|(name, _)| *name == "role")
                .unwrap()
                .1
        });
        String::from_iter(
            roles
                .inspect(|role| assert!(role.is_secret))
                .map(|role| role.value.to_string().remove(0)),
        )
    };
    let dealt = BTreeSet::from_iter((0..10).map(roles));
    assert!(dealt.len() > 5 && dealt.contains(&roles(3)), "{dealt:?}");
    assert!(
        dealt
            .iter()
            .all(|roles| ['t', 'd', 'i'].map(|role| roles.matches(role).count()) == [2, 1, 5])
    );
}

#[test]
fn a_map_can_hear_of_the_round_test_a_role_and_end_it() {
    let map = "info_player_start | at 0 0 1\ninfo_player_start | at 0 200 1
        ttt_random_weapon | at 0 900 16
        ttt_map_settings | cbar_buttons 0 | plymodel models/suit.mdl | RoundPreparation heard,Add,10,0,-1 | RoundStart heard,Add,100,0,-1 | RoundEnd heard,Add,,0,-1
        math_counter heard\nmath_counter pressed
        ttt_traitor_button switch | at 300 0 60 | wait 5 | spawnflags 2048 | UsableRange 400 | OnPressed pressed,Add,1,0,-1
        ttt_logic_role test | Role 0 | OnPass win,InnocentWin,,0,-1 | OnFail note,Display,,0,-1
        ttt_game_text note | receive 4 | message psst\nttt_win win
        func_door door | box -60 -32 0 -50 32 100 | spawnflags 2048
        func_button button | box -16 -60 40 16 -50 80 | spawnflags 3073";
    let steps = "heard.value == 10; game.player_model == models/suit.mdl; wait = 10; heard.value == 110; p.role == traitor
        press = 'use', at = 'switch'; event:refused.last == why=not ready; fire = 'switch:Unlock'
        press = 'use', at = 'switch'; press = 'use', at = 'switch'; pressed.value == 1
        wait = 5; put = [-200, 0, 1]; press = 'use', at = 'switch'; event:refused.last == why=out of range
        put = [0, 0, 1]; press = 'use', at = 'switch'; pressed.value == 2
        press = 'attack', at = 'door'; door.locked == false; press = 'attack', at = 'button'; button.locked == true
        fire = 'test:TestActivator'; event:text.count == 1; game.phase == playing
        body = 'q', fire = 'test:TestActivator'; game.winner == innocents; heard.value == 113";
    probe("murder-mystery", map, "p q", steps);
}

#[test]
fn regen_lists_what_each_deathrun_button_does() {
    let sandbox = Sandbox::default();
    sandbox.adopt("deathrun");
    sandbox.store("deathrun/hall", &sample("crusher_hall"));
    let ran = sandbox
        .run("regen deathrun/hall --out out")
        .prints(": trap: Open crusher (func_door) after 0.2 s");
    ran.prints("trap: Disable trapdoor (func_brush), Enable trapdoor (func_brush) after 3.0 s");
    assert_eq!(sandbox.output("deathrun/hall").manifest.notes.len(), 2);

    sandbox
        .run("regen deathrun/hall --out out --accept")
        .succeeds();
    sandbox.store(
        "deathrun/hall",
        &cases::map(&format!(
            "{SIDES}func_button b | box 0 50 0 8 58 8 | OnPressed lamp,TurnOn,,0,-1\nlight lamp"
        )),
    );
    let ran = sandbox
        .run("regen deathrun/hall --out out --ratchet")
        .exits(3, "unsuited rose from 0 to 2");
    ran.prints("no trap: TurnOn lamp (light)")
        .prints("does not suit the game: it has no finish")
        .prints("does not suit the game: no button sets off a trap");
    probe(
        "deathrun",
        SIDES,
        "r p:activator_spawn",
        "press = 'attack', at = 'p'; p.health == 100; fire = '!activator:SetHealth:0'; wait = 0.1; game.winner == activator",
    );
}

#[test]
fn the_sandbox_has_a_prop_limit_a_clean_up_and_scripts() {
    let map = "info_player_start | at 0 0 1\nprop_physics can | at 50 0 0 | model models/bucket.mdl\ninfo_target sky | at 0 500 500
        lua_run tidy | Code game.CleanUpMap()\nlua_run smite | Code ACTIVATOR:Kill()\nlua_run slow | Code ACTIVATOR:SetWalkSpeed(0)";
    let again = "press = 'attack2', at = 'sky'; wait = 0.5\n".repeat(16);
    let steps = format!(
        "press = 'use', at = 'can'; {again} bot.props == 16; event:refused.count == 1; spawned_prop#16.owner == bot
        fire = 'tidy:RunCode'; game.round == 1; event:refused.count == 1; can.exists == true; wait = 1
        fire = 'slow:RunCode'; press = 'forward', hold = 1; bot.origin == 0 0 0.03
        fire = 'smite:RunCode'; bot.alive == false; wait = 1.1; bot.alive == true"
    );
    probe("playground", map, "bot", &steps);
}

#[test]
fn a_climb_is_timed_between_its_buttons_and_falls_do_not_hurt() {
    let map = "info_player_start | at 0 0 1
        func_button climb_startbutton | box 40 -16 40 48 16 80 | spawnflags 1025 | wait 0.1
        func_button climb_endbutton | box -48 -16 40 -40 16 80 | spawnflags 1025 | wait 0.1";
    let steps =
        "press = 'use', at = 'end'; wait = 1; game.phase == playing; event:finished.exists == false
        press = 'use', at = 'start'; put = [0, 0, 900]; wait = 3; bot.health == 100
        press = 'use', at = 'end'; wait = 0.1; bot.best > 3; bot.best < 3.1; game.winner == bot
        press = 'jump', hold = 1.2; bot.origin != 0 0 0.03";
    probe("g2gfast", map, "bot", steps);
}

#[test]
fn no_stand_in_sound_or_role_edit_moves_a_timed_map() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    sandbox.store("g2gfast/m", &sample("three_stages"));
    let regen = || {
        let converted = sandbox.regen("g2gfast/m");
        let manifest = &converted.manifest;
        assert!(
            manifest.lightmap.is_some()
                && manifest.movement.auto_jump
                && manifest.movement.air_accelerate == 1000.0
        );
        assert!(
            manifest
                .entities
                .iter()
                .filter_map(|entity| entity.prop)
                .all(|prop| !prop.solid)
        );
        let collision = serde_json::to_vec(&(&manifest.brush_models, &manifest.terrain)).unwrap();
        let drawn = converted.triangles("world", Layer::Surface);
        assert!(!drawn.is_empty());
        let drawn = Vec::from_iter(
            drawn
                .concat()
                .into_iter()
                .map(|corner| corner.to_array().map(f32::to_bits)),
        );
        (
            (collision, drawn),
            sandbox.read("out/g2gfast/m/m.manifest.json"),
            converted.glb,
        )
    };
    let first = regen();
    assert!(first == regen());
    let edits = [
        ("textures", "match\tstand_in\nconcrete/*\twood\n"),
        ("models", "match\tshape\tsize\n*barrel*\tbox\t100 100 100\n"),
        ("sounds", "match\tstand_in\nambient/*\thum\n"),
        ("roles", "match\trole\ntrigger_teleport\tstage\n"),
    ];
    let mut last = first.1;
    for (table, rows) in edits {
        sandbox.write(&format!("games/g2gfast/rules/{table}.tsv"), rows);
        let (geometry, manifest, _) = regen();
        assert!(
            geometry == first.0 && std::mem::replace(&mut last, manifest) != last,
            "{table}"
        );
    }
}
