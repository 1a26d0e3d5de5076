//! `dotbsp serve` for players: what it refuses them, how it seats them, and when its clock runs.

use dotbsp_tests::{Client, Sandbox, Served, cases, flags, read_json, sample};
use dotbsp_world::component::HudItem;
use dotbsp_world::kinds::events::Chat;
use std::time::Duration;

const WALK: &str = r#"{"input": {"forward": 1}}"#;
const CROUCH: &str = r#"{"input": {"buttons": 2}}"#;
/// Whoever is at the spawn 4 s after the round began is killed.
const SPAWN_KILLER: &str = "info_player_counterterrorist | at 0 0 1
info_player_terrorist | at 0 100 1
logic_auto | OnMapSpawn killer,Enable,,4,-1
trigger_hurt killer | box -200 -200 0 200 200 100 | spawnflags 1 | damage 1000 | StartDisabled 1";

fn serve(game: &str, map: &dotbsp_mapgen::MapFile) -> (Sandbox, Served) {
    let (sandbox, name) = (Sandbox::default(), format!("{game}/m"));
    sandbox.adopt(game);
    sandbox.store(&name, map);
    let served = Served::start(&sandbox, &sandbox.regen(&name).path(), "--play");
    (sandbox, served)
}

fn is_in_phase(phase: &str) -> impl Fn(&Client) -> bool {
    move |client| client.fact(None, "phase").as_deref() == Some(phase)
}

#[test]
fn a_player_is_refused_every_tool_of_a_designer() {
    let (sandbox, map) = flags::convert("");
    let served = Served::start(&sandbox, &map.path(), "--play");
    let mut client = served.join();
    let round = client.replica.round();
    for request in [
        r#"{"pause": true}"#,
        r#""step""#,
        r#""restart""#,
        r#""respawn""#,
        r#"{"land": [0, 0, 900]}"#,
        r#"{"inspect": 1}"#,
        r#"{"find": "*"}"#,
        r#"{"log": true}"#,
    ] {
        client.ask(request);
        assert!(client.until("refused").to_string().contains("designer"));
    }
    let ticks = [(); 2].map(|()| client.until("alive").as_u64());
    assert!(ticks[0] < ticks[1]);
    assert_eq!(client.replica.round(), round);
    assert!(client.replica.pose(client.player, 0.0).unwrap().origin.z < 2.0);
}

#[test]
fn each_newcomer_gets_their_own_greeting_once() {
    let (sandbox, map) = flags::convert("");
    let served = Served::start(&sandbox, &map.path(), "--play");
    for mut page in [served.join(), served.join()] {
        page.until("alive");
        assert_eq!(page.events("hint").len(), 1);
    }
}

#[test]
fn the_terminal_is_told_once_of_what_a_running_map_could_not_do() {
    let (sandbox, map) = flags::convert(
        "logic_timer | RefireTime 0.1 | OnTimer sign,Juggle\nfunc_brush sign | box 0 0 0 8 8 8",
    );
    let mut served = Served::start(&sandbox, &map.path(), "--play");
    let mut page = served.join();
    while page.until("alive").as_u64() < Some(250) {}
    served.process.kill().unwrap();
    assert_eq!(
        served
            .ended()
            .stderr
            .to_lowercase()
            .matches("juggle")
            .count(),
        1
    );
}

#[test]
fn a_second_page_gets_the_other_side_and_the_game_answers_a_wish_to_respawn() {
    let (_sandbox, served) = serve("deathrun", &sample("crusher_hall"));
    let mut pages = [served.join(), served.join()];
    for page in &mut pages {
        page.until_it(is_in_phase("playing"));
    }
    let [one, other] = pages.each_ref().map(|it| it.fact(Some(it.player), "side"));
    assert!(one.is_some() && other.is_some() && one != other);
    assert!(pages[0].events("round_over").is_empty());

    pages[0].ask(r#""ask_respawn""#);
    pages[0].until_it(|page| format!("{:?}", page.events("hint")).contains("cannot respawn"));
}

#[test]
fn the_clock_waits_for_a_first_player_and_for_a_newcomer_in_danger() {
    let (_sandbox, served) = serve("wipeout", &cases::map(SPAWN_KILLER));
    std::thread::sleep(Duration::from_millis(300));
    let mut newcomer = served.join();
    assert_eq!(newcomer.clock, 0);
    while newcomer.until("clock")["is_held"] != true {}
    let ticks = [(); 2].map(|()| newcomer.until("alive"));
    assert_eq!(ticks[0], ticks[1]);

    newcomer.ask(WALK);
    let is_away = |it: &Client| {
        let pose = it.replica.pose(it.player, it.replica.tick().0 as f64);
        pose.unwrap().origin.x > 1500.0
    };
    newcomer.until_it(is_away);
    assert!(newcomer.events("died").is_empty());
}

#[test]
fn a_lone_player_who_dies_while_waiting_comes_back_to_a_fresh_map() {
    let (_sandbox, served) = serve("deathrun", &cases::map(SPAWN_KILLER));
    let mut player = served.join();
    player.ask(CROUCH);
    player.until_it(|it| !it.events("died").is_empty());
    let round = player.replica.round();
    player.until_it(|it| it.replica.round() > round && it.body().is_alive);
    player.ask(WALK);
    let revived = player.replica.tick().0;
    player.until_it(|it| it.replica.tick().0 > revived + 400);
    assert_eq!(
        (player.body().health, player.events("died").len()),
        (100, 1)
    );
}

#[test]
fn names_outlast_those_who_leave_and_a_reload_gets_its_seat_back() {
    let (sandbox, map) = flags::convert("");
    let served = Served::start(&sandbox, &map.path(), "--play");
    let [mut first, mut second, ann] =
        ["ticket=1", "ticket=2", "ticket=3&name=Ann"].map(|it| served.join_as(it));
    first.ask(r#""leave""#);
    second.until_it(|it| !it.replica.things().contains_key(&first.player));
    second.ask(r#"{"say": "hello"}"#);
    second.until_it(|it| !it.events("chat").is_empty());
    let chat = second.events("chat")[0].read::<Chat>().unwrap();
    assert_eq!(
        (chat.by, chat.name.as_deref()),
        (Some(second.player), Some("Player 2"))
    );

    let reloaded = served.join_as("ticket=3&name=Ann");
    assert_eq!(reloaded.player, ann.player);
    assert_eq!(reloaded.replica.name(reloaded.player), Some("Ann"));
    assert!(ann.dropped().contains("another tab"));
}

#[test]
fn what_a_game_keeps_outlasts_the_server_and_a_run_starts_without_it() {
    let (sandbox, map) = flags::convert(
        "info_target stand | at 100 -900 0\ninfo_target stand | at 100 900 0
trigger_multiple home | box 300 -2000 0 400 2000 128 | spawnflags 1",
    );
    let captures = |client: &Client| {
        client.replica.hud().find_map(|(_, item)| match item {
            HudItem::Counter(counter) if counter.value > 0 => Some(counter.value),
            _ => None,
        })
    };
    for (secret, expected) in [("a", 1), ("a", 2), ("b", 1)] {
        let served = Served::start(&sandbox, &map.path(), "--play --kept kept");
        let mut player = served.join_as(&format!("secret={secret}"));
        player.ask(WALK);
        player.until_it(|it| captures(it).is_some());
        assert_eq!(captures(&player), Some(expected));
        player.until("alive");
    }
    let file = sandbox.path("kept/flags/m.json");
    assert_eq!(read_json(&file)["values"].as_object().unwrap().len(), 2);
    assert!(dotbsp_world::Services::kept_keys(&map.world(0), "").is_empty());

    sandbox.write("kept/flags/m.json", "{");
    let serve = "serve out/flags/m/m.manifest.json --kept kept";
    sandbox.run(serve).exits(1, "kept/flags/m.json");
    assert_eq!(sandbox.text("kept/flags/m.json"), "{");
}
