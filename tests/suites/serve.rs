//! `dotbsp serve` over real sockets: two peers, and the server's guards.

use dotbsp_tests::{Client, Converted, Sandbox, Served, room_with};
use dotbsp_world::replicate::Record;
use dotbsp_world::{Buttons, Command, Services};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::TcpStream;

pub const BUTTON_ROOM: &str = "entities = [
  { class = 'info_player_start', at = [0, 0, 1] },
  { class = 'func_button', spawnflags = 1025, OnPressed = ['door,Open,,0.1,-1', 'lamp,Color,255 0 0,0.4,-1', 'glass,Break,,0.7,-1'], brushes = [{ box = [40, -8, 56, 44, 8, 72], texture = 'metal/plate' }] },
  { class = 'func_door', name = 'door', movedir = '-90 0 0', speed = 100, wait = -1, noise1 = 'doors/slide.wav', brushes = [{ box = [100, -32, 0, 108, 32, 100], texture = 'metal/plate' }] },
  { class = 'func_brush', name = 'lamp', brushes = [{ box = [100, 64, 0, 108, 96, 32], texture = 'metal/plate' }] },
  { class = 'func_breakable', name = 'glass', material = 0, health = 10, brushes = [{ box = [100, -128, 0, 102, -64, 64], texture = 'glass/pane' }] },
]";

fn serve(description: &str, flags: &str) -> (Sandbox, Converted, Served) {
    let sandbox = Sandbox::default();
    let map = sandbox.convert(&room_with(description));
    let served = Served::start(&sandbox, &map.path(), flags);
    (sandbox, map, served)
}

/// The status, and all of the answer.
fn get(served: &Served, path: &str, headers: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(&served.host).unwrap();
    write!(
        stream,
        "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n"
    )
    .unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    let answer = String::from_utf8_lossy(&answer).into_owned();
    (answer[9..12].parse().unwrap(), answer)
}

#[test]
fn two_peers_see_door_brush_and_glass_at_the_authoritys_tick() {
    let (_sandbox, map, served) = serve(BUTTON_ROOM, "--paused");
    let mut peers = [served.join(), served.join()];
    // The same run, in this process, says when each thing happens.
    let mut twin = map.world(0);
    let [presser, _] = [(); 2].map(|()| twin.add_body(0, twin.spawns(None)[0]));
    let [door, lamp, glass] = ["door", "lamp", "glass"].map(|name| twin.find(name)[0]);
    let buttons = Buttons::USE;
    twin.command(
        presser,
        Command {
            buttons,
            ..Command::default()
        },
    );
    peers[0].ask(r#"{"input": {"buttons": 4}}"#);

    let mut broken_at = None;
    for tick in 1..=90 {
        twin.advance(1);
        peers[0].step();
        let is_whole = twin.entity(glass).is_some_and(|glass| glass.is_visible);
        broken_at = broken_at.or((!is_whole).then_some(tick));
        for peer in &mut peers {
            peer.until_tick(tick);
            let (things, real) = (peer.replica.things(), |id| twin.entity(id).unwrap());
            assert_eq!(peer.replica.pose(door, tick as f64), Some(real(door).pose));
            assert_eq!(things[&lamp].colour, real(lamp).colour);
            assert_eq!(things.get(&glass).is_some_and(|it| it.is_visible), is_whole);
        }
    }
    for peer in &peers {
        let is_shatter = |record: &Record| matches!(record, Record::Effect(_, it) if it.effect.kind == "shatter");
        let shattered = peer
            .packets
            .iter()
            .find(|it| it.records.iter().any(is_shatter));
        assert_eq!(Some(shattered.unwrap().tick.0), broken_at);
        assert!(peer.replica.pose(door, 90.0).unwrap().origin.z > 90.0);
        assert_eq!(peer.replica.things()[&lamp].colour, [255, 0, 0, 255]);
        let bodies = peer.replica.things().values().filter_map(|it| it.body);
        assert_eq!(bodies.count(), 2);
    }
    assert!(peers[0].replica == peers[1].replica);

    let [mut stayer, leaver] = peers;
    let gone = leaver.player;
    drop(leaver);
    stayer.ask(r#"{"pause": false}"#);
    while stayer.replica.things().contains_key(&gone) {
        stayer.hear().unwrap();
    }
}

#[test]
fn a_tap_between_two_ticks_counts_and_a_stale_look_does_not() {
    let (_sandbox, _, served) = serve(BUTTON_ROOM, "--paused");
    let mut client = served.join();
    client.ask(r#"{"log": true}"#);
    client.ask(r#"{"input": {"buttons": 4, "look": [0, 180], "turns": 0}}"#);
    client.ask(r#"{"input": {}}"#);
    client.ask("\"step\"");
    let line = &client.until("log")["lines"][0];
    assert_eq!([&line["class"], &line["input"]], ["func_button", "Use"]);
}

#[test]
fn the_look_of_a_rider_counts_though_the_rotor_has_turned_it_since() {
    let entities = "entities = [
  { class = 'info_player_start', at = [0, 0, 9] },
  { class = 'func_rotating', spawnflags = 1, maxspeed = 20, brushes = [{ box = [-24, -24, 0, 24, 24, 8], texture = 'metal/plate' }] },
  { class = 'func_button', spawnflags = 1025, brushes = [{ box = [-54, -16, 56, -50, 16, 88], texture = 'metal/plate' }] },
]";
    let (_sandbox, _, served) = serve(entities, "--paused");
    let mut client = served.join();
    for _ in 0..30 {
        client.step();
    }
    client.ask(r#"{"log": true}"#);
    client.ask(r#"{"input": {"buttons": 4, "look": [0, 180], "turns": 1, "carried": 0}}"#);
    client.ask("\"step\"");
    let line = &client.until("log")["lines"][0];
    assert_eq!([&line["class"], &line["input"]], ["func_button", "Use"]);
    client.ask("\"step\"");
    let carried = client.until("carried").as_f64().unwrap();
    assert!((4.0..7.0).contains(&carried), "{carried}");
}

/// A name that is also a class hides that class, and `!caller` is the entity itself.
#[test]
fn the_inspector_gets_links_as_the_map_delivers_them() {
    let entities = "entities = [
  { class = 'logic_relay', name = 'source', OnTrigger = ['math_counter,Add,1,0,-1', '!caller,Disable,,0,-1', 'logic_c*,PickRandom,,0,-1', 'nobody,Kill,,0,-1'] },
  { class = 'info_target', name = 'math_counter' },
  { class = 'math_counter', name = 'hidden' },
  { class = 'logic_case', name = 'by_class' },
  { class = 'logic_auto', OnMapSpawn = 'by_class,AddOutput,targetname renamed,0,-1' },
]";
    let (_sandbox, map, served) = serve(entities, "--paused");
    let mut client = served.join();
    let mut find = |text: &str| {
        client.ask(&json!({ "find": text }).to_string());
        client.until("found")["entities"].clone()
    };
    let [source, namesake, hidden, by_class] =
        ["SOURCE", "math_counter", "hidden", "by_class"].map(|name| find(name)[0].clone());
    assert_eq!(find("math_counter"), json!([namesake, hidden]));
    assert_eq!(find("nobody"), json!([]));

    let mut inspect = |id: &Value| {
        client.ask(&json!({ "inspect": id }).to_string());
        client.until("inspection")
    };
    let inspection = inspect(&source);
    let outputs = inspection["outputs"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(outputs.map(|output| &output["receiver"])),
        [&namesake, &source, &by_class, &Value::Null]
    );
    let index = |class: &str| {
        map.manifest
            .entities
            .iter()
            .position(|it| it.classname == class)
    };
    let [relay, auto] = ["logic_relay", "logic_auto"].map(index);
    assert_eq!(inspection["senders"], json!([[relay, 1]]));
    assert_eq!(inspect(&namesake)["senders"], json!([[relay, 0]]));
    assert_eq!(inspect(&hidden)["senders"], json!([]));
    assert_eq!(
        inspect(&by_class)["senders"],
        json!([[relay, 2], [auto, 0]])
    );

    // An entity is found by the name that it has now, and by the one that it started with.
    for _ in 0..30 {
        client.step();
    }
    for name in ["renamed", "by_class"] {
        client.ask(&json!({ "find": name }).to_string());
        assert_eq!(
            client.until("found")["entities"],
            json!([by_class]),
            "{name}"
        );
    }
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let (_sandbox, _, served) = serve(BUTTON_ROOM, "--allow-host studio.test");
    assert!(served.host.starts_with("127.0.0.1:"));
    let own = format!("Host: {}", served.host);
    for (headers, status) in [
        (own.clone(), 200),
        ("Host: LOCALHOST:9".into(), 200),
        ("Host: studio.test".into(), 200),
        (format!("{own}\r\nOrigin: http://{}", served.host), 200),
        ("Host: other.test".into(), 403),
        ("Host: localhost.other.test".into(), 403),
        ("Host: 192.0.2.1".into(), 403),
        ("Accept: */*".into(), 403),
        (format!("{own}\r\nOrigin: http://other.test"), 403),
        (format!("{own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(get(&served, "/", &headers).0, status, "{headers}");
        assert_eq!(get(&served, "/socket", &headers).0 == 403, status == 403);
    }
    assert!(get(&served, "/", &own).1.contains("default-src 'self'"));
}

#[test]
fn only_the_maps_own_files_are_served() {
    let (sandbox, map, served) = serve(BUTTON_ROOM, "");
    sandbox.write("out/default/m/private.png", "private");
    let status = |name: &str| {
        let path = format!("/map/{}", name.replace('/', "%2F"));
        get(&served, &path, "Host: localhost").0
    };
    let image = &map.material("metal/plate").look.as_ref().unwrap().image;
    let sound = map.manifest.sounds[0].file.as_ref().unwrap();
    assert_eq!(
        ["manifest", "coverage", "m.glb", image, sound].map(status),
        [200; 5]
    );
    assert_eq!(
        ["private.png", "../m/m.glb", "../../../m.bsp"].map(status),
        [404; 3]
    );

    // Nor can a manifest lead elsewhere.
    sandbox.write("private.wav", "private");
    let manifest = sandbox.text("out/default/m/m.manifest.json");
    for name in ["../../../private.wav", "CREDITS.md"] {
        sandbox.write(
            "out/default/m/m.manifest.json",
            manifest.replace(sound, name),
        );
        sandbox
            .run("serve out/default/m/m.manifest.json")
            .exits(1, &format!("m.manifest.json: it names \"{name}\""));
    }
}

#[test]
fn a_client_that_breaks_a_limit_is_dropped_and_the_others_play_on() {
    let (_sandbox, _, served) = serve(BUTTON_ROOM, "--paused");
    let mut good = served.join();
    let offend = |messages: &[&str]| {
        let mut client = served.join();
        for &message in messages {
            _ = client.socket.write(message.into());
        }
        _ = client.socket.flush();
        client.dropped()
    };
    assert!(offend(&[&format!("{{\"say\": \"{}\"}}", "a".repeat(2100))]).contains("too long"));
    assert!(offend(&["\"fly\""]).contains("means nothing"));
    assert!(offend(&[r#"{"log": false}"#; 100_000]).contains("1000 messages a second"));

    let others = Vec::from_iter((1..64).map(|_| served.join()));
    assert!(served.connect().dropped().contains("full"));
    drop(others);
    good.step();
    assert_eq!(good.clock, 1);
}

#[test]
fn a_client_that_stops_reading_is_dropped_and_stalls_nothing() {
    let noisy = format!(
        "entities = [{{ class = 'logic_timer', RefireTime = 0.01, OnTimer = [{}] }},
         {{ class = 'game_text', name = 'shout', spawnflags = 1, message = '{}' }}]",
        "'shout,Display,,0,-1',".repeat(100),
        "a".repeat(900)
    );
    let (_sandbox, _, mut served) = serve(&noisy, "--paused");
    let (mut good, slow): (Client, Client) = (served.join(), served.join());
    good.step();
    while good.replica.things().contains_key(&slow.player) {
        assert!(good.bytes < 200 << 20, "the slow client is never dropped");
        good.packets.clear();
        good.step();
    }
    served.process.kill().unwrap();
    assert!(served.ended().stderr.contains("it did not keep up"));
}
