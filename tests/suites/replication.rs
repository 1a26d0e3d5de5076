//! Replication with no transport: what peers are told, and what it costs.

use dotbsp_tests::{Converted, Peer, Sandbox, room_with, sample, samples, stir, wander};
use dotbsp_world::replicate::{PacketError, Record, Replica};
use dotbsp_world::{EntityId, Players, Pose, RenderMode, Services, Value, Vec3, World, plain};
use std::sync::mpsc::channel;

/// Against the world itself, and not against what it believes that it has sent.
#[track_caller]
fn assert_mirrors(replica: &Replica, world: &World, viewer: EntityId) {
    let (entities, tick) = (world.entities(), world.now().0);
    assert!(replica.things().keys().eq(entities.iter().map(|e| &e.id)));
    for entity in &entities {
        let (thing, name) = (&replica.things()[&entity.id], entity.label());
        let pose = replica.pose(entity.id, tick as f64).unwrap();
        for corner in [Vec3::ZERO, Vec3::X * 64.0, Vec3::Y * 64.0] {
            let [seen, real] = [pose, entity.pose].map(|pose| pose.place(&Pose::at(corner)).origin);
            let slack = 0.05 + real.length() * 1e-6;
            assert!(seen.distance(real) < slack, "{tick} {name}: {seen} {real}");
        }
        let is_drawn = entity.is_visible && entity.render_mode() != RenderMode::None;
        assert!(
            thing.body.is_some() || thing.is_visible == is_drawn,
            "{name}"
        );
        assert_eq!(
            (thing.colour, thing.solidity, thing.frame, thing.source),
            (entity.colour, entity.solidity, entity.frame, entity.source)
        );
    }
    for subject in entities.iter().map(|e| Some(e.id)).chain([None]) {
        let known = world
            .facts(subject)
            .filter(|(_, fact)| !fact.is_secret || subject == Some(viewer));
        assert!(replica.facts(subject).eq(known.map(|(n, f)| (n, &f.value))));
    }
}

/// Bodies wander, outputs are raised at random, the round restarts, and a peer joins at every tick.
fn joiners_agree(map: &Converted, ticks: u64) {
    let mut world = map.world(1);
    let spawns = world.spawns(None).into_iter().cycle().take(3);
    let bodies = Vec::from_iter(spawns.map(|spawn| world.add_body(2, spawn)));
    let mut first = Peer::join(&mut world, Some(bodies[0]));
    let mut records = 0;
    for tick in 0..ticks {
        wander(&mut world, &bodies);
        if tick % 5 == 0 {
            stir(&mut world, bodies[1]);
        }
        if tick == ticks * 2 / 3 {
            world.restart_round();
        }
        world.advance(1);
        records += first.hear().len();
        assert_mirrors(&first.replica, &world, bodies[0]);
        let late = Peer::join(&mut world, Some(bodies[0]));
        world.remove_peer(late.id);
        assert!(late.replica == first.replica, "{} {tick}", map.manifest.map);
    }
    assert!(records as u64 > ticks, "{}", map.manifest.map);
}

#[test]
fn a_peer_that_joins_at_any_tick_agrees_on_the_samples() {
    for (game, name) in samples() {
        let (sandbox, id) = (Sandbox::default(), format!("{game}/{name}"));
        sandbox.adopt(&game);
        sandbox.store(&id, &sample(&name));
        joiners_agree(&sandbox.regen(&id), 1500);
    }
}

#[test]
#[ignore = "needs the shared real maps"]
fn a_peer_that_joins_at_any_tick_agrees_on_the_five_real_maps_with_most_links() {
    let sandbox = crate::real_maps::converted();
    let mut maps = Vec::from_iter(sandbox.stored_names().iter().map(|id| sandbox.output(id)));
    maps.sort_by_key(|map| std::cmp::Reverse(map.coverage.links.total));
    maps[..5].iter().for_each(|map| joiners_agree(map, 2000));
}

fn small(entities: &str) -> (Sandbox, Converted) {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(&format!("entities = [{entities}]")));
    (sandbox, map)
}

const BLOCK: &str = "brushes = [{ box = [100, -8, 0, 164, 8, 64], texture = 'metal/plate' }]";

#[test]
fn steady_motion_and_an_idle_map_cost_nothing() {
    let (_sandbox, map) = small(&format!(
        "{{ class = 'func_rotating', name = 'fan', spawnflags = 1, maxspeed = 90, at = [132, 0, 0], {BLOCK} }},
         {{ class = 'func_brush', parentname = 'fan', {BLOCK} }},
         {{ class = 'func_movelinear', name = 'lift', movedir = '-90 0 0', movedistance = 150, speed = 50, {BLOCK} }},
         {{ class = 'logic_timer', RefireTime = 0.1, OnTimer = ['sum,Add,1,0,-1', 'gate,Toggle,,0,-1'] }},
         {{ class = 'math_counter', name = 'sum' }}, {{ class = 'logic_relay', name = 'gate' }}"
    ));
    let mut world = map.world(0);
    let player = world.add_body(0, Pose::at(Vec3::new(-100.0, 0.0, 1.0)));
    world.advance(400);
    let mut peer = Peer::join(&mut world, Some(player));
    world.advance(1000);
    assert_eq!(peer.inbox.try_iter().count(), 0);
    assert!(world.entity(world.find("fan")[0]).unwrap().run.is_some());

    world.send_input("lift", "Open", "", None);
    let mut records = Vec::new();
    for _ in 0..300 {
        world.advance(1);
        records.extend(peer.hear());
        assert_mirrors(&peer.replica, &world, player);
    }
    assert!(
        matches!(records[..], [Record::Moving(..), Record::Placed(..)]),
        "{records:?}"
    );
}

#[test]
fn a_joiner_learns_of_effects_and_sounds_even_after_a_restore() {
    let (_sandbox, map) = small(
        "{ class = 'env_steam', name = 'it', InitialState = 1 },
         { class = 'ambient_generic', name = 'it', message = 'hum.wav', health = 10 }",
    );
    let mut world = map.world(0);
    world.advance(7);
    world.send_input("it", "TurnOff", "", None);
    world.advance(7);
    let (blueprint, components) = (world.blueprint().clone(), map.plugins().components());
    let saved = world.save().unwrap();
    let mut world = World::restore(blueprint, components, &saved, plain::callables()).unwrap();
    let peer = Peer::join(&mut world, None);
    let effects = peer.replica.things().values().flat_map(|it| &it.effects);
    assert_eq!(
        Vec::from_iter(effects.map(|it| (it.effect.kind.as_str(), it.effect.on, it.since.0))),
        [("steam", false, 7), ("sound", true, 0)]
    );
}

#[test]
fn secrets_and_private_events_reach_only_their_player() {
    let (_sandbox, map) = small("{ class = 'game_text', name = 'note', message = 'psst' }");
    let mut world = map.world(0);
    let players = [(); 2].map(|()| world.add_spectator(0));
    let mut peers = players.map(|player| Peer::join(&mut world, Some(player)));
    let mut heard = |world: &mut World| {
        world.advance(1);
        peers.each_mut().map(|peer| peer.hear().len())
    };
    world.set_secret(players[0], "role", "traitor".into());
    assert_eq!(heard(&mut world), [1, 0]);
    world.set_fact(Some(players[0]), "role", "traitor".into());
    assert_eq!(heard(&mut world), [0, 1]);
    world.set_secret(players[0], "role", Value::Int(2));
    world.send_input("note", "Display", "", Some(players[0]));
    assert_eq!(heard(&mut world), [2, 1]);
    assert_eq!(peers[1].replica.facts(Some(players[0])).count(), 0);
}

#[test]
fn a_bad_packet_is_refused_by_name_and_changes_nothing() {
    let (_sandbox, map) = small("{ class = 'info_target' }");
    let (mut world, (outbox, inbox)) = (map.world(0), channel());
    world.add_peer(None, move |bytes| outbox.send(bytes.to_vec()).unwrap());
    world.add_spectator(0);
    world.replicate();
    let [mut snapshot, change] = [(); 2].map(|()| inbox.try_recv().unwrap());

    let mut replica = Replica::default();
    assert_eq!(replica.apply(&change), Err(PacketError::NoSnapshot));
    for length in 0..snapshot.len() {
        let cut = replica.apply(&snapshot[..length]);
        assert!(matches!(cut, Err(PacketError::Damaged(_))));
    }
    let name = snapshot.windows(11).position(|it| it == b"replication");
    snapshot[name.unwrap() + 11] = 2;
    assert_eq!(replica.apply(&snapshot), Err(PacketError::Newer(2)));
    assert_eq!(replica, Replica::default());
}
