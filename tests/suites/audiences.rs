//! Who is sent what: the HUD, menus, facts, events, name tags and bodies.

use dotbsp_plugin::game::Side;
use dotbsp_tests::flags::{self, BLUE, RED, hold, join, look, walk};
use dotbsp_tests::{Peer, Sandbox, sample, samples};
use dotbsp_world::component::{Appearance, Audience, HudItem, Reading, Spectating};
use dotbsp_world::kinds::events::{Chat, Feed};
use dotbsp_world::replicate::Record;
use dotbsp_world::{
    Buttons, Call, EntityId, Event, Hud, Looks, Players, Pose, Services, Value, Vec3, Weapons,
    World,
};

/// Ann and Al are red, and Bob is blue. Each has a client.
struct Trio {
    world: World,
    players: [EntityId; 3],
    peers: [Peer; 3],
}

impl Trio {
    fn on(entities: &str) -> Self {
        let mut world = flags::world(entities);
        let players = [("Ann", RED, 0.0), ("Al", RED, 100.0), ("Bob", BLUE, 200.0)]
            .map(|(name, side, y)| join(&mut world, name, side, [0.0, y]));
        let peers = players.map(|player| Peer::join(&mut world, Some(player)));
        Self {
            world,
            players,
            peers,
        }
    }

    /// What each client has been sent, up to the end of one more tick.
    fn hear(&mut self) -> [Vec<Record>; 3] {
        self.world.advance(1);
        self.peers.each_mut().map(Peer::hear)
    }

    fn each<T>(&mut self, read: impl Fn(&Peer) -> T) -> [T; 3] {
        self.hear();
        self.peers.each_ref().map(read)
    }

    /// Whether each client is next sent anything in which this text stands.
    fn are_sent(&mut self, text: &str) -> [bool; 3] {
        self.hear()
            .map(|records| format!("{records:?}").contains(text))
    }
}

fn reds() -> Audience {
    Audience::Side("red".into())
}

fn objective(peer: &Peer) -> String {
    match peer.replica.hud().find(|(key, _)| *key == "objective") {
        Some((_, HudItem::Objective(text))) => text.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_player_gets_their_own_item_else_their_sides_else_that_for_all() {
    let mut trio = Trio::on("");
    let [ann, _, bob] = trio.players;
    for (audience, text) in [(reds(), "Defend"), (ann.into(), "Lead")] {
        let item = Some(HudItem::Objective(text.into()));
        trio.world.set_hud(audience, "objective", item);
    }
    assert_eq!(trio.each(objective), ["Lead", "Defend", "Take it"]);

    trio.world.set_hud(ann.into(), "objective", None);
    trio.world.set_fact(Some(bob), "side", "red".into());
    assert_eq!(trio.each(objective), ["Defend"; 3]);

    let same = Some(HudItem::Objective("Defend".into()));
    trio.world.set_hud(reds(), "objective", same);
    assert_eq!(trio.are_sent("Hud"), [false; 3]);
    trio.world.restart_round();
    assert_eq!(trio.each(objective), ["Take it"; 3]);
}

#[test]
fn every_game_tells_each_player_what_to_do_and_how_long_is_left() {
    for (game, name) in samples() {
        let (sandbox, id) = (Sandbox::default(), format!("{game}/{name}"));
        sandbox.adopt(&game);
        sandbox.store(&id, &sample(&name));
        let mut world = sandbox.regen(&id).world(0);
        let players = [(); 2].map(|()| dotbsp_play::seat_person(&mut world, "", ""));
        flags::wait(&mut world, 1.0);
        for player in players {
            let peer = Peer::join(&mut world, Some(player));
            assert!(objective(&peer).ends_with('.'), "{id}");
            let counts_down = peer.replica.hud().any(|(_, item)| {
                matches!(item, HudItem::Clock(clock) if matches!(clock.reading, Reading::Until(end) if end > 2.0))
            });
            assert!(counts_down, "{id}");
        }
    }
}

#[test]
fn a_marker_is_sent_only_to_its_side() {
    let mut trio = Trio::on("info_target stand | at 500 0 0");
    let has_marker = |peer: &Peer| peer.replica.hud().any(|(key, _)| key == "flag");
    assert_eq!(trio.each(has_marker), [true, true, false]);
}

#[test]
fn an_event_has_a_subject_and_an_audience() {
    let mut trio = Trio::on("");
    let about_bob = Event::of(Some(trio.players[2]), Feed::new("spotted".into()));
    for (event, expected) in [
        (about_bob.clone(), [false, false, true]),
        (about_bob.clone().to(reds()), [true, true, false]),
        (about_bob.clone().to(Audience::All), [true; 3]),
        (about_bob.to(Audience::Nobody), [false; 3]),
    ] {
        trio.world.call(Call::Event(event));
        assert_eq!(trio.are_sent("spotted"), expected);
    }
}

#[test]
fn a_secret_side_is_known_to_its_members_alone_and_forgotten_by_one_who_leaves_it() {
    const TRAITORS: Side = Side {
        name: "traitors",
        spawn: "red_spawn",
    };
    let mut trio = Trio::on("");
    let [ann, _, bob] = trio.players;
    TRAITORS.enlist_secretly(&mut trio.world, ann);
    assert_eq!(trio.are_sent("traitors"), [true, false, false]);
    TRAITORS.enlist_secretly(&mut trio.world, bob);
    let knows = |peer: &Peer| {
        peer.replica
            .facts(Some(ann))
            .any(|(name, _)| name == "side")
    };
    assert_eq!(trio.each(knows), [true, false, true]);
    trio.world.set_fact(Some(bob), "side", "blue".into());
    assert_eq!(trio.each(knows), [true, false, false]);
}

#[test]
fn a_hidden_name_is_not_sent_and_chat_does_not_point_at_its_body() {
    let mut trio = Trio::on("");
    let ann = trio.players[0];
    trio.world.set_name_seen_by(ann, reds());
    let tags = trio.each(|peer| peer.replica.name(ann).is_some());
    assert_eq!(tags, [true, true, false]);
    trio.world.set_player_name(ann, "Zed");
    assert_eq!(trio.are_sent("Zed"), [true, true, false]);

    let chat = Chat::new("here".into()).by(ann).name("Zed".into());
    trio.world.call(Call::Event(Event::of(None, chat)));
    let speakers = trio.hear().map(|records| {
        let mut chats = records.into_iter().filter_map(|record| match record {
            Record::Event(event) => event.read::<Chat>(),
            _ => None,
        });
        chats.next().unwrap().by
    });
    assert_eq!(speakers, [Some(ann), Some(ann), None]);
}

#[test]
fn nothing_is_sent_of_an_unseen_player_or_what_they_carry_until_they_are_seen_again() {
    let mut trio = Trio::on("info_target stand | at 60 0 0");
    let ann = trio.players[0];
    let flag = trio.world.find("flag")[0];
    walk(&mut trio.world, ann, 0.0, 0.5);
    trio.world.give_weapon(ann, "pistol");
    let knows = |peer: &Peer| [ann, flag].map(|id| peer.replica.things().contains_key(&id));
    trio.world.set_seen_by(ann, reds());
    assert_eq!(trio.each(knows), [[true; 2], [true; 2], [false; 2]]);
    walk(&mut trio.world, ann, 0.0, 0.5);
    hold(&mut trio.world, ann, Buttons::ATTACK, 0.1);
    assert_eq!(trio.are_sent(&format!("{ann:?}")), [true, true, false]);

    trio.world.set_seen_by(ann, Audience::All);
    assert_eq!(trio.each(knows), [[true; 2]; 3]);
    trio.world.set_appearance(ann, Appearance::Unseen);
    assert_eq!(trio.each(knows), [[true; 2], [false; 2], [false; 2]]);
}

#[test]
fn a_blind_player_is_told_why_and_is_sent_no_other_player() {
    let mut trio = Trio::on("");
    let bob = trio.players[2];
    let bodies = |peer: &Peer| {
        peer.replica
            .things()
            .values()
            .flat_map(|it| it.body)
            .count()
    };
    trio.world.set_blind(bob, Some("Count to ten."));
    assert_eq!(trio.each(bodies), [3, 3, 1]);
    assert_eq!(
        trio.peers[2].replica.own().blind.as_deref(),
        Some("Count to ten.")
    );
    Players::respawn(&mut trio.world, bob, None);
    assert_eq!(trio.each(bodies), [3; 3]);
}

#[test]
fn the_dead_follow_the_living_of_an_audience_in_turn() {
    let mut trio = Trio::on("");
    let [ann, al, bob] = trio.players;
    trio.world.kill_body(bob, None);
    trio.world
        .set_spectating(bob, Some(Spectating::Following(reds())));
    for expected in [ann, al, ann] {
        let watched = trio.each(|peer| peer.replica.own().watching);
        assert_eq!(watched, [None, None, Some(expected)]);
        hold(&mut trio.world, bob, Buttons::ATTACK, 0.0);
    }
    trio.world.kill_body(al, None);
    assert_eq!(trio.each(|peer| peer.replica.own().watching)[2], Some(ann));
}

#[test]
fn a_prompt_shows_while_its_entity_is_under_the_crosshair() {
    let mut trio = Trio::on("func_button lever | box 40 -8 56 44 300 72 | spawnflags 1025");
    let lever = trio.world.find("lever")[0];
    trio.world.set_prompt(lever, reds(), Some("Pull"));
    look(&mut trio.world, trio.players[1], 0.0, 180.0);
    let prompts = trio.each(|peer| peer.replica.own().prompt.clone());
    assert_eq!(prompts, [Some("Pull".into()), None, None]);
}

#[test]
fn a_menu_takes_one_answer_that_it_offers() {
    let mut world = flags::world("");
    let player = world.add_named_body("", "", 0, Pose::at(Vec3::Z));
    hold(&mut world, player, Buttons::choice(2), 0.1);
    let peer = Peer::join(&mut world, Some(player));
    assert_eq!(
        peer.replica.own().menu.as_ref().unwrap().choices,
        ["Red", "Blue"]
    );
    for choice in [BLUE, RED] {
        hold(&mut world, player, Buttons::choice(choice), 0.1);
        assert_eq!(world.fact(Some(player), "side"), Value::from("blue"));
        assert_eq!(world.menu(player), None);
    }
}

#[test]
fn a_route_answers_a_menu_and_wields_a_weapon() {
    let sandbox = flags::sandbox(
        "weapon_m3 | at 100 -900 8\nweapon_knife | at 200 -900 8
func_breakable pane | box 500 -1000 0 504 -800 128 | health 10",
    );
    let steps = "{ choose = 'Blue' }, { expect = 'bot.side == blue' }, { travel = [260, -900, 0] },
        { wield = 'shotgun' }, { wait = 0.5 }, { press = 'attack', at = 'pane' }, { expect = 'game.weapon == shotgun' }";
    let route = "games/flags/routes/m.toml";
    sandbox.write(route, format!("[[segment]]\nsteps = [{steps}]"));
    sandbox.run(&format!("play {route}")).succeeds();
}

#[test]
fn names_are_clean_and_distinct_and_outlast_those_who_leave() {
    let mut world = flags::world("");
    let wanted = ["", "Ann", "ann", " A\u{1b}l\n", ""];
    let players = wanted.map(|name| world.add_named_body("same", name, 0, Pose::default()));
    world.remove_player(players[0]);
    let names = Vec::from_iter(players[1..].iter().map(|&it| world.player_name(it)));
    assert_eq!(names, ["Ann", "ann (2)", "A l", "Player 5"]);
    assert_ne!(world.player_id(players[1]), world.player_id(players[2]));
}
