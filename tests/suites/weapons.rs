//! The rows of a game's table `weapons` in its players' hands, and what the game hears of damage.

use dotbsp_tests::flags::{self, BLUE, RED, body, hold, join, look, wait, walk};
use dotbsp_tests::kinds::check;
use dotbsp_tests::{Peer, Sandbox, cases};
use dotbsp_world::replicate::Record;
use dotbsp_world::{
    Buttons, Call, Command, EntityId, Players, Pose, Services, Value, Vec3, Weapons, World,
};

/// Ann, with a weapon ready in her hand, looks at Bob from so far.
fn duel(entities: &str, weapon: &str, distance: f32) -> (World, EntityId, EntityId) {
    let mut world = flags::world(entities);
    let ann = join(&mut world, "Ann", RED, [0.0, 0.0]);
    let bob = join(&mut world, "Bob", BLUE, [distance, 0.0]);
    assert!(world.give_weapon(ann, weapon));
    wait(&mut world, 0.5);
    (world, ann, bob)
}

fn carried(world: &World, player: EntityId) -> Vec<String> {
    let weapons = world.loadout(player).weapons.into_iter();
    weapons.map(|weapon| weapon.name).collect()
}

fn ammunition(world: &World, player: EntityId) -> (u32, u32) {
    let loadout = world.loadout(player);
    let weapon = loadout.in_hand().unwrap();
    (weapon.loaded.unwrap(), weapon.reserve.unwrap())
}

#[test]
fn a_gun_keeps_its_rate_empties_reloads_and_runs_dry() {
    let (mut world, ann, bob) = duel("", "pistol", 300.0);
    hold(&mut world, ann, Buttons::ATTACK, 0.3);
    assert_eq!(
        (body(&world, bob).health, ammunition(&world, ann)),
        (80, (1, 4))
    );

    hold(&mut world, ann, Buttons::RELOAD, 0.1);
    hold(&mut world, ann, Buttons::ATTACK, 0.7);
    assert!(world.loadout(ann).is_reloading);
    wait(&mut world, 0.3);
    assert_eq!(
        (body(&world, bob).health, ammunition(&world, ann)),
        (80, (3, 2))
    );

    hold(&mut world, ann, Buttons::ATTACK, 10.0);
    assert_eq!(
        (body(&world, bob).health, ammunition(&world, ann)),
        (30, (0, 0))
    );
}

#[test]
fn the_game_hears_of_a_shot_with_its_weapon_point_and_normal_and_clients_see_it() {
    let (mut world, ann, bob) = duel("", "pistol", 300.0);
    let [mut shooter, mut victim] = [ann, bob].map(|it| Peer::join(&mut world, Some(it)));
    hold(&mut world, ann, Buttons::ATTACK, 0.0);
    let facts = ["victim", "weapon", "normal", "instigator"].map(|name| world.fact(None, name));
    let normal = Value::Vector(Vec3::NEG_X);
    assert_eq!(
        facts,
        [
            Value::Entity(bob),
            "pistol".into(),
            normal,
            Value::Entity(ann)
        ]
    );
    let point = world.fact(None, "point").as_vector().unwrap();
    assert!(
        point.distance(body(&world, ann).eyes + Vec3::X * 284.0) < 0.5,
        "{point}"
    );

    let kinds = |peer: &mut Peer| {
        Vec::from_iter(peer.hear().into_iter().filter_map(|record| match record {
            Record::Effect(_, it) | Record::PassingEffect(_, it) => {
                check(&Call::Effect(it.effect.clone())).unwrap();
                Some(it.effect.kind.clone())
            }
            _ => None,
        }))
    };
    let seen_by_all = ["attack", "sound", "tracer", "hit_mark"];
    assert_eq!(kinds(&mut victim), seen_by_all);
    assert_eq!(
        kinds(&mut shooter),
        [&seen_by_all[..], &["hit_confirmed"]].concat()
    );
    assert_eq!(
        victim.replica.things()[&ann].weapon.as_deref(),
        Some("pistol")
    );
}

#[test]
fn a_knife_reaches_only_so_far_and_the_feed_tells_of_the_kill() {
    let (mut world, ann, bob) = duel("", "knife", 120.0);
    hold(&mut world, ann, Buttons::ATTACK, 1.0);
    assert_eq!(body(&world, bob).health, 100);
    walk(&mut world, ann, 0.0, 0.25);
    hold(&mut world, ann, Buttons::ATTACK, 1.6);
    assert!(!body(&world, bob).is_alive);
    assert!(
        world.events()["feed"]
            .1
            .contains("Ann killed Bob with the knife")
    );
}

#[test]
fn a_weapon_with_no_row_is_refused_and_listed() {
    let (mut world, ann, _) = duel("", "knife", 100.0);
    assert!(!world.give_weapon(ann, "shotgnu"));
    assert_eq!(world.unhandled().next().unwrap().what, "weapon shotgnu");
}

#[test]
fn pellets_add_up_and_knock_back() {
    let (mut world, ann, bob) = duel("", "shotgun", 100.0);
    hold(&mut world, ann, Buttons::ATTACK, 0.0);
    assert_eq!(body(&world, bob).health, 68);
    assert!(body(&world, bob).velocity.x > 200.0);
}

#[test]
fn a_rocket_flies_and_its_blast_falls_off_and_stops_at_walls() {
    let walls = "world 600 -400 0 616 400 200\nworld 400 -60 0 600 -50 200";
    let (mut world, ann, far) = duel(walls, "launcher", -300.0);
    let near = join(&mut world, "Cy", BLUE, [560.0, 96.0]);
    let shielded = join(&mut world, "Di", BLUE, [560.0, -96.0]);
    hold(&mut world, ann, Buttons::ATTACK, 0.2);
    let rocket = world.of_class("launcher_projectile")[0];
    assert_eq!(body(&world, near).health, 100);
    let peer = Peer::join(&mut world, None);
    let model = peer.replica.things()[&rocket].model.as_deref();
    assert_eq!(model, Some("models/dotbsp/rocket.mdl"));

    wait(&mut world, 0.5);
    assert!(world.entity(rocket).is_none());
    // The nearest corner is 83 units from the blast, which reaches 160.
    let healths = [near, shielded, far].map(|player| body(&world, player).health);
    assert_eq!(healths, [62, 100, 100]);
}

#[test]
fn the_maps_weapons_and_equipment_are_the_tables_rows() {
    let mut world = flags::world(
        "weapon_m3 | at 100 0 8\nweapon_glock | at 200 0 8
game_player_equip kit | spawnflags 1 | weapon_rpg 1 | weapon_knife 1\nplayer_weaponstrip strip",
    );
    let ann = join(&mut world, "Ann", RED, [0.0, 0.0]);
    walk(&mut world, ann, 0.0, 1.2);
    assert_eq!(carried(&world, ann), ["shotgun", "pistol"]);
    hold(&mut world, ann, Buttons::weapon(0), 0.0);
    assert_eq!(world.loadout(ann).in_hand().unwrap().name, "shotgun");

    world.send_input("strip", "Strip", "", Some(ann));
    world.send_input("kit", "Use", "", Some(ann));
    world.advance(2);
    let mut kit = carried(&world, ann);
    kit.sort();
    assert_eq!(kit, ["knife", "launcher"]);
    Players::respawn(&mut world, ann, None);
    assert!(carried(&world, ann).is_empty());
}

#[test]
fn a_dropped_weapon_keeps_its_ammunition_for_whoever_picks_it_up() {
    let (mut world, ann, bob) = duel("", "pistol", 400.0);
    world.set_ammunition(ann, "pistol", 2, 1);
    hold(&mut world, ann, Buttons::DROP, 2.0);
    assert!(carried(&world, ann).is_empty());
    walk(&mut world, bob, 180.0, 1.5);
    assert_eq!(ammunition(&world, bob), (2, 1));
}

#[test]
fn the_game_can_leave_a_weapon_where_it_is() {
    let mut world = flags::world("info_target stand | at 60 0 0\nweapon_m3 gun | at 200 0 8");
    let carrier = join(&mut world, "Ann", RED, [0.0, 0.0]);
    walk(&mut world, carrier, 0.0, 1.5);
    assert!(body(&world, carrier).origin.x > 260.0);
    assert_eq!(
        (carried(&world, carrier).len(), world.find("gun").len()),
        (0, 1)
    );
}

#[test]
fn the_game_sees_damage_to_things_and_can_lessen_or_stop_it() {
    for (armour, shots) in [("1", Some(1)), ("0.4", Some(3)), ("0", None)] {
        let pane =
            format!("func_breakable pane | box 100 -32 0 104 32 128 | health 5 | armour {armour}");
        let (mut world, ann, _) = duel(&pane, "pistol", -200.0);
        let pane = world.find("pane")[0];
        let broken_by = (1..=3).find(|_| {
            hold(&mut world, ann, Buttons::ATTACK, 0.0);
            wait(&mut world, 0.3);
            world.entity(pane).is_none_or(|pane| !pane.is_solid())
        });
        assert_eq!(broken_by, shots);
        assert_eq!(world.fact(None, "victim"), Value::Entity(pane));
    }
}

#[test]
fn whoever_set_off_a_trap_is_behind_its_damage() {
    let (mut world, ann, bob) = duel(
        "func_button | box 40 -8 56 44 8 72 | spawnflags 1025 | OnPressed >relay@0.3
logic_relay relay | OnTrigger spikes,Enable,,0.2,-1
trigger_hurt spikes | box 450 -50 0 550 50 100 | spawnflags 1 | damage 1000 | StartDisabled 1",
        "knife",
        500.0,
    );
    look(&mut world, ann, 0.0, 0.0);
    hold(&mut world, ann, Buttons::USE, 1.5);
    assert!(!body(&world, bob).is_alive);
    assert_eq!(world.fact(None, "instigator"), Value::Entity(ann));
    assert!(
        world.events()["feed"]
            .1
            .contains("Ann killed Bob with a trap")
    );
}

#[test]
fn a_level_shot_of_the_profiles_gun_meets_a_standing_body() {
    let sandbox = Sandbox::default();
    sandbox.adopt("g2gfast");
    sandbox.store("g2gfast/m", &cases::map("info_player_start | at 0 0 1"));
    let mut world = sandbox.regen("g2gfast/m").world(0);
    let [shooter, other] = [0.0, 200.0].map(|x| {
        let player = world.add_body(0, Pose::default());
        world.respawn(player, Pose::at(Vec3::new(x, 0.0, 0.5)));
        player
    });
    world.advance(10);
    let command = Command {
        buttons: Buttons::ATTACK,
        look: Some([0.0, 0.0]),
        ..Command::default()
    };
    world.command(shooter, command);
    world.advance(2);
    let report = world.last_damage(other).unwrap();
    assert_eq!(report.damage.attacker, Some(shooter));
    assert!(world.loadout(shooter).weapons.is_empty());
}
