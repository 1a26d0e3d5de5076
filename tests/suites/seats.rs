//! A client's predicted body against its seat on a server, over a line with a delay.

use dotbsp_seats::{Input, Prediction, Request, Seat, Update};
use dotbsp_sim::predict::Mirror;
use dotbsp_tests::{blueprint, room_with};
use dotbsp_world::component::Audience;
use dotbsp_world::replicate::Replica;
use dotbsp_world::{
    BodyState, Buttons, EntityId, Motion, Navigation, Players, Pose, Services, Settings, Space,
    Vec3, World, plain,
};
use std::collections::VecDeque;

const RUN: Input = Input {
    forward: 1.0,
    side: 0.0,
    turn: [0.0; 2],
    buttons: Buttons::NONE,
};
const STILL: Input = Input {
    forward: 0.0,
    ..RUN
};
/// Each way.
const DELAY: usize = 4;

struct Line {
    world: World,
    player: EntityId,
    seat: Seat,
    replica: Replica,
    mirror: Mirror,
    prediction: Prediction,
    /// What each tick has sent, oldest first.
    requests: VecDeque<Vec<Vec<u8>>>,
    updates: VecDeque<Vec<u8>>,
    largest_correction: f32,
}

impl Line {
    /// The player stands at x = -200 and faces along x, and the line has settled.
    fn new(entities: &str) -> Self {
        let map = blueprint(&room_with(&format!("entities = [{entities}]")));
        let (components, settings) = (dotbsp_world::components(), Settings::default());
        let mut world = World::new(map.clone(), components, settings, plain::callables());
        let player = world.add_body(2, Pose::at(Vec3::new(-200.0, 0.0, 0.1)));
        let mut line = Self {
            seat: Seat::remote(&mut world, player),
            world,
            player,
            replica: Replica::default(),
            mirror: dotbsp_seats::mirror(map),
            prediction: Prediction::default(),
            requests: VecDeque::new(),
            updates: VecDeque::new(),
            largest_correction: 0.0,
        };
        line.mirror.set_player(player);
        line.play(STILL, 30);
        line
    }

    /// Returns the largest correction meanwhile.
    fn play(&mut self, input: Input, ticks: usize) -> f32 {
        for _ in 0..ticks {
            self.send(&[input]);
            self.serve();
        }
        std::mem::take(&mut self.largest_correction)
    }

    fn send(&mut self, inputs: &[Input]) {
        let taken = inputs.iter().filter(|&&input| self.prediction.act(input));
        let requests = taken.map(|&input| Request::Input(input).to_bytes());
        self.requests.push_back(requests.collect());
    }

    fn serve(&mut self) {
        if self.requests.len() > DELAY {
            for bytes in self.requests.pop_front().unwrap() {
                let request = Request::from_bytes(&bytes).unwrap();
                self.seat.take(&mut self.world, request);
            }
        }
        self.seat.command(&mut self.world);
        self.world.advance(1);
        let update = self.seat.update(&mut self.world).unwrap();
        self.updates.push_back(update.to_bytes());
        if self.updates.len() > DELAY {
            let update = Update::from_bytes(&self.updates.pop_front().unwrap()).unwrap();
            for bytes in &update.packets {
                let packet = self.replica.apply(bytes).unwrap();
                self.mirror.take(&packet, &self.replica);
            }
            let moved = self.prediction.correct(update, &mut self.mirror);
            self.largest_correction = self.largest_correction.max(moved.length());
        }
    }

    fn predicted(&self) -> BodyState {
        self.prediction.body().unwrap()
    }

    fn real(&self) -> BodyState {
        self.world.body(self.player).unwrap()
    }

    fn named(&self, name: &str) -> EntityId {
        self.world.find(name)[0]
    }
}

fn volume(class: &str, keys: &str) -> String {
    format!(
        "{{ class = '{class}', spawnflags = 1, {keys}, brushes = [{{ box = [-100, -64, 0, -60, 64, 100], texture = 'tools/toolstrigger' }}] }},
        {{ class = 'info_teleport_destination', name = 'there', at = [100, -200, 1], angles = '0 90 0' }},"
    )
}

#[test]
fn a_body_answers_at_once_and_ends_where_the_server_has_it() {
    let mut line = Line::new("");
    line.play(RUN, 3);
    assert!(line.predicted().origin.x > -200.0 && line.real().origin.x == -200.0);
    let hop = Input {
        side: 1.0,
        turn: [0.3, -2.0],
        buttons: Buttons::JUMP | Buttons::CROUCH,
        ..RUN
    };
    for input in [RUN, hop, RUN, hop, STILL, STILL] {
        assert_eq!(line.play(input, 50), 0.0);
    }
    let (predicted, real) = (line.predicted(), line.real());
    assert_eq!((predicted.origin, predicted.view), (real.origin, real.view));
    assert!((real.view.y + 200.0).abs() < 0.01, "{real:?}");
}

#[test]
fn teleports_pushes_and_launch_pads_are_foreseen() {
    let team = "{ class = 'filter_activator_team', name = 'reds', filterteam = 2 },
        { class = 'filter_activator_team', name = 'blues', filterteam = 3 },";
    let outcome = |class: &str, keys: &str| {
        let mut line = Line::new(&(volume(class, keys) + team));
        assert_eq!(line.play(RUN, 55), 0.0, "{class} {keys}");
        line.real().origin
    };
    assert!(outcome("trigger_teleport", "target = 'there'").y < -40.0);
    assert!(outcome("trigger_teleport", "target = 'there', filtername = 'reds'").y < -40.0);
    assert!(outcome("trigger_teleport", "target = 'there', filtername = 'blues'").y == 0.0);
    assert!(outcome("trigger_teleport", "target = 'there', StartDisabled = 1").y == 0.0);
    assert!(outcome("trigger_push", "pushdir = '0 90 0', speed = 200").y > 30.0);
    assert!(outcome("trigger_catapult", "launchDirection = '-60 0 0'").z > 30.0);
}

#[test]
fn a_teleport_behind_a_filter_that_the_client_cannot_judge_comes_from_the_server() {
    for (health, is_taken) in [(50, true), (500, false)] {
        let teleport = volume("trigger_teleport", "target = 'there', filtername = 'fit'");
        let filter = format!("{{ class = 'filter_health', name = 'fit', health = {health} }}");
        let mut line = Line::new(&(teleport + &filter));
        let looking_down = Input {
            turn: [0.5, 0.0],
            ..RUN
        };
        assert_eq!(line.play(looking_down, 60) > 100.0, is_taken);
        assert_eq!(line.play(STILL, 60), 0.0);
        // The inputs that were under way have not undone the teleport's turn.
        assert_eq!(line.predicted().view.y, if is_taken { 90.0 } else { 0.0 });
        assert_eq!(line.predicted().origin, line.real().origin);
    }
}

#[test]
fn a_rider_is_carried_on_the_client_as_on_the_server() {
    let mut line = Line::new(
        "{ class = 'func_movelinear', name = 'ferry', movedir = '0 0 0', movedistance = 300, speed = 100, brushes = [{ box = [-160, -64, 0, -60, 64, 8], texture = 'metal/plate' }] }",
    );
    line.play(RUN, 20);
    line.play(STILL, 60);
    line.world.send_input("ferry", "Open", "", None);
    assert!(line.play(STILL, 20) > 1.0, "its start cannot be foreseen");
    let before = line.real().origin.x;
    assert!(line.play(STILL, 100) < 0.01);
    assert!((line.real().origin.x - before - 150.0).abs() < 1.0);
    assert!(line.predicted().origin.x > line.real().origin.x + 5.0);
}

#[test]
fn what_stops_the_body_on_the_server_stops_it_on_the_client() {
    let wall = "{ class = 'func_brush', name = 'wall', brushes = [{ box = [-100, -64, 0, -90, 64, 100], texture = 'metal/plate' }] }";
    let reach = |prepare: &dyn Fn(&mut Line)| {
        let mut line = Line::new(wall);
        prepare(&mut line);
        line.play(STILL, 20);
        assert_eq!(line.play(RUN, 70), 0.0);
        line.real().origin.x.round()
    };
    let bar = |line: &mut Line, players: Audience| {
        line.world.set_solid_to(line.named("wall"), Some(players));
    };
    assert_eq!(reach(&|_| {}), -116.0);
    assert_eq!(reach(&|line| line.world.restart_round()), -116.0);
    assert_eq!(reach(&|line| bar(line, Audience::All)), -116.0);
    assert!(reach(&|line| bar(line, Audience::Side("others".into()))) > 0.0);
    assert!(reach(&|line| line.world.send_input("wall", "Disable", "", None)) > 0.0);
    assert!(reach(&|line| line.world.kill(line.named("wall"))) > 0.0);
    let shrink = |line: &mut Line| line.world.set_size(line.player, 8.0, 8.0);
    assert_eq!(reach(&shrink), -104.0);
    let freeze = |line: &mut Line| line.world.apply_motion(line.player, Motion::Freeze(true));
    assert_eq!(reach(&freeze), -200.0);
    let block = |line: &mut Line| {
        let other = line
            .world
            .add_body(0, Pose::at(Vec3::new(-140.0, 0.0, 0.1)));
        for player in [line.player, other] {
            line.world.set_blocking(player, true);
        }
    };
    assert_eq!(reach(&block), -172.0);
}

#[test]
fn a_flood_of_inputs_or_wild_numbers_buy_no_speed() {
    let distance = |input: Input, copies: usize| {
        let mut line = Line::new("");
        for _ in 0..40 {
            for _ in 0..copies {
                line.seat.take(&mut line.world, Request::Input(input));
            }
            line.seat.command(&mut line.world);
            line.world.advance(1);
        }
        line.real().origin.x + 200.0
    };
    let wild = Input {
        forward: 1e30,
        side: f32::NAN,
        turn: [f32::INFINITY, f32::NAN],
        ..RUN
    };
    let honest = distance(RUN, 1);
    assert!(honest > 100.0);
    assert_eq!(distance(RUN, 10), honest);
    assert_eq!(distance(wild, 1), honest);
}

#[test]
fn the_backlog_grows_to_fit_jitter_and_the_client_slows_once_that_has_passed() {
    let mut line = Line::new("");
    let circle = Input {
        turn: [0.0, 4.0],
        ..RUN
    };
    let mut play_in_bursts = |bursts: usize| {
        for _ in 0..bursts {
            for tick in 0..12 {
                line.send(&[circle; 12][..if tick == 11 { 12 } else { 0 }]);
                line.serve();
            }
        }
        std::mem::take(&mut line.largest_correction)
    };
    play_in_bursts(4);
    assert_eq!(play_in_bursts(20), 0.0);
    assert_eq!(line.prediction.pace(), 1.0);
    line.send(&[circle; 12]);
    line.serve();
    line.play(circle, 150);
    assert!(line.prediction.pace() < 0.95);
}

#[test]
fn a_damaged_or_overlong_request_is_refused_and_chat_is_cut_and_paced() {
    let error = |bytes: &[u8]| Request::from_bytes(bytes).unwrap_err().to_string();
    assert!(error(b"\x93junk").contains("not a message"));
    assert!(error(&Request::Say("a".repeat(5000)).to_bytes()).contains("limit of 2048"));

    let mut line = Line::new("");
    for text in ["b\n".repeat(300), "again".into()] {
        line.seat.take(&mut line.world, Request::Say(text));
    }
    let (count, last) = &line.world.events()["chat"];
    assert_eq!(
        (*count, last.contains(&format!("={} ", "b".repeat(200)))),
        (1, true)
    );
}
