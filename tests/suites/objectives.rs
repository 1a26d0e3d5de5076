//! The game `objectives`, by the rules that Team Fortress's definitions give its entities.

use dotbsp_tests::{Sandbox, cases};
use dotbsp_world::{
    Buttons, Command, EntityId, Motion, Players, Pose, Services, Space, Vec3, World,
};

const SPAWNS: &str = "info_player_teamspawn | TeamNum 2 | at -1000 0 0\ninfo_player_teamspawn | TeamNum 3 | at 1000 0 0";
const POINT: &str = "team_control_point p | at 0 0 0
trigger_capture_area area | box -64 -64 0 64 64 99 | area_cap_point p | area_time_to_cap 1";

struct Match {
    world: World,
    red: EntityId,
    blue: EntityId,
}

impl Match {
    /// Play has just begun.
    fn on(entities: &str) -> Self {
        let sandbox = Sandbox::default();
        sandbox.adopt_with(
            "objectives",
            "prepare_seconds = 0\npause_seconds = 1\nrespawn_seconds = 2",
        );
        sandbox.store(
            "objectives/m",
            &cases::map(&format!("{SPAWNS}\n{entities}")),
        );
        let mut world = sandbox.regen("objectives/m").world(0);
        world.start_trace();
        let [red, blue] =
            ["red_spawn", "blue_spawn"].map(|role| world.add_body_as(role, 0, Pose::default()));
        world.advance(3);
        Self { world, red, blue }
    }

    fn wait(&mut self, seconds: f32) {
        self.world.advance((seconds / 0.015).round() as u64);
        assert_eq!(
            (self.world.fault(), self.world.unhandled().next()),
            (None, None)
        );
    }

    fn stand(&mut self, player: EntityId, x: f32, seconds: f32) {
        self.world.apply_motion(
            player,
            Motion::Teleport {
                origin: Vec3::X * x,
                angles: None,
            },
        );
        self.wait(seconds);
    }

    fn send(&mut self, line: &str) {
        let words = Vec::from_iter(line.splitn(3, ' '));
        self.world
            .send_input(words[0], words[1], words.get(2).unwrap_or(&""), None);
        self.wait(0.03);
    }

    /// Of the game, or of an entity.
    fn fact(&self, name: &str) -> String {
        let (subject, name) = name.split_once('.').map_or((None, name), |(of, name)| {
            (Some(self.world.find(of)[0]), name)
        });
        self.world.fact(subject, name).to_string()
    }

    /// The outputs that have had a link since the last call.
    fn heard(&mut self) -> String {
        let outputs = self
            .world
            .take_trace()
            .into_iter()
            .filter_map(|line| line.output);
        Vec::from_iter(outputs.filter(|it| !it.is_empty())).join(" ")
    }
}

#[test]
fn a_point_takes_twice_its_time_is_blocked_by_an_enemy_and_wins_as_the_last() {
    let mut game = Match::on(&format!(
        "{POINT} | OnStartTeam1 >A | OnCapTeam1 >A\nteam_control_point_master | OnWonByTeam1 >A"
    ));
    game.stand(game.red, 0.0, 1.5);
    game.stand(game.blue, 30.0, 3.0);
    assert_eq!(
        (game.heard(), game.fact("p.owner")),
        ("OnStartTeam1".into(), String::new())
    );
    game.stand(game.blue, 500.0, 0.4);
    assert_eq!(game.fact("p.owner"), "");
    game.wait(0.2);
    assert_eq!(
        [game.heard(), game.fact("p.owner"), game.fact("winner")],
        ["OnCapTeam1 OnWonByTeam1", "red", "red"]
    );
}

#[test]
fn a_point_waits_for_its_previous_point_its_lock_and_the_set_up_time() {
    let mut game = Match::on(
        "team_control_point first | point_default_owner 2\nteam_control_point p | point_default_owner 2 | point_start_locked 1 | team_previouspoint_3_0 first | OnUnlocked >A
trigger_capture_area | box -64 -64 0 64 64 99 | area_cap_point p | area_time_to_cap 0.1
team_round_timer t | setup_length 1 | OnSetupFinished >A",
    );
    game.stand(game.blue, 0.0, 2.0);
    game.send("p SetUnlockTime 1");
    game.wait(2.0);
    assert_eq!(
        [game.heard(), game.fact("p.owner")],
        ["OnSetupFinished OnUnlocked", "red"]
    );
    game.send("first SetOwner 3");
    game.wait(0.3);
    assert_eq!(game.fact("p.owner"), "blue");
}

#[test]
fn a_timer_warns_pauses_takes_more_time_and_has_the_defenders_win_and_change_sides() {
    let mut game = Match::on(
        "team_round_timer t | timer_length 3 | max_length 4 | On1SecRemain >A | OnFinished w,RoundWin,,0,-1
game_round_win w | TeamNum 2 | switch_teams 1 | OnRoundWin >A",
    );
    game.send("t AddTime 99");
    game.send("t Pause");
    game.wait(9.0);
    game.send("t Resume");
    game.wait(3.5);
    assert_eq!(game.heard(), "On1SecRemain");
    game.wait(0.6);
    assert_eq!(
        [game.heard(), game.fact("winner")],
        ["OnFinished OnRoundWin", "red"]
    );
    game.wait(1.5);
    assert_eq!([game.red, game.blue].map(|it| game.world.team(it)), [3, 2]);
}

#[test]
fn a_hill_is_won_by_its_holders_clock_but_not_while_it_is_contested() {
    let mut game = Match::on(&format!(
        "{POINT} | OnCapTeam1 r,SetRedKothClockActive,,0,-1\nteam_control_point_master\ntf_gamerules r\ntf_logic_koth | timer_length 2 | unlock_point 1"
    ));
    game.stand(game.red, 0.0, 2.9);
    assert_eq!(game.fact("p.owner"), "");
    game.wait(0.3);
    game.stand(game.blue, 30.0, 5.0);
    assert_eq!([game.fact("p.owner"), game.fact("winner")], ["red", ""]);
    game.stand(game.blue, 500.0, 0.1);
    assert_eq!(game.fact("winner"), "red");
}

#[test]
fn a_flag_is_taken_by_the_enemy_dropped_returned_and_captured() {
    let mut game = Match::on(
        "item_teamflag f | TeamNum 3 | at 500 0 8 | ReturnTime 1 | OnPickup >A | OnDrop >A | OnReturn >A | OnCapture >A
func_capturezone | TeamNum 2 | box -564 -64 0 -436 64 99\nfunc_flagdetectionzone | box -64 -64 0 64 64 99 | OnStartTouchFlag >A
point_servercommand console",
    );
    game.send("console Command tf_flag_caps_per_round 1");
    game.stand(game.blue, 500.0, 0.1);
    assert_eq!(game.heard(), "");
    game.stand(game.red, 500.0, 0.1);
    game.stand(game.red, 0.0, 0.1);
    game.world.kill_body(game.red, None);
    game.wait(2.5);
    assert_eq!(game.heard(), "OnPickup OnStartTouchFlag OnDrop OnReturn");
    game.stand(game.red, 500.0, 0.1);
    game.stand(game.red, -500.0, 0.1);
    assert_eq!(
        [game.heard(), game.fact("winner")],
        ["OnPickup OnCapture", "red"]
    );
}

#[test]
fn a_cart_rolls_while_it_is_pushed_recedes_when_left_and_takes_its_point() {
    let mut game = Match::on(
        "func_tracktrain cart | box -8 92 8 8 108 24 wall | at 0 100 16 | target start | startspeed 200 | ManualSpeedChanges 1 | ManualAccelSpeed 999 | ManualDecelSpeed 999 | spawnflags 514
path_track start | at 0 100 16 | target end\npath_track end | at 400 100 16 | OnPass area,CaptureCurrentCP,,0,-1
team_control_point p | point_default_owner 2\nteam_control_point_master
trigger_capture_area area | box -500 -64 0 500 64 99 | parentname cart | area_cap_point p | area_time_to_cap 99999 | team_cancap_2 0 | OnNumCappersChanged2 w,SetNumTrainCappers,,0,-1
team_train_watcher w | train cart | handle_train_movement 1 | train_can_recede 1 | train_recede_time 1 | OnTrainStartRecede >A",
    );
    let place = |game: &Match| {
        game.world
            .pose(game.world.find("cart")[0])
            .unwrap()
            .origin
            .x
    };
    game.stand(game.blue, 0.0, 2.0);
    game.stand(game.blue, 2000.0, 0.9);
    let furthest = place(&game);
    assert!((200.0..240.0).contains(&furthest), "{furthest}");
    game.wait(2.0);
    assert!(place(&game) < furthest - 20.0 && game.heard().contains("OnTrainStartRecede"));
    game.stand(game.blue, 200.0, 2.5);
    assert_eq!(game.fact("winner"), "blue");
}

#[test]
fn in_an_arena_the_dead_stay_out_and_the_last_of_four_teams_wins() {
    let mut game = Match::on(
        "tf_logic_arena | CapEnableDelay 1 | OnArenaRoundStart >A | OnCapEnabled >A
info_player_teamspawn | TeamNum 4 | at 0 900 0\ninfo_player_teamspawn | TeamNum 5 | at 0 -900 0",
    );
    let others = [(); 2].map(|()| game.world.add_body(0, Pose::default()));
    assert_eq!(
        others.map(|it| (game.world.team(it), game.world.body(it).unwrap().is_alive)),
        [(4, false), (5, false)]
    );
    game.world.restart_round();
    game.wait(0.1);
    game.heard();
    for player in [game.red, game.blue] {
        game.world.kill_body(player, None);
    }
    game.wait(5.0);
    assert_eq!([game.heard(), game.fact("winner")], ["OnCapEnabled", ""]);
    game.world.kill_body(others[0], None);
    game.wait(0.1);
    assert_eq!(game.fact("winner"), "yellow");
}

#[test]
fn a_respawn_room_bars_enemies_resupplies_its_team_and_has_its_own_respawn_time() {
    let mut game = Match::on(
        "func_respawnroom room | TeamNum 2 | box 100 -64 0 300 64 99\nfunc_respawnroomvisualizer | respawnroomname room | box 100 -64 0 108 64 99
func_regenerate | TeamNum 2 | box 200 -64 0 900 64 99\ntf_gamerules r",
    );
    for player in [game.red, game.blue] {
        game.world.set_health(player, 10, 150);
        game.stand(player, 0.0, 0.1);
        game.world.command(
            player,
            Command {
                forward: 1.0,
                look: Some([0.0; 2]),
                ..Command::default()
            },
        );
    }
    game.wait(1.0);
    let [red, blue] = [game.red, game.blue].map(|it| game.world.body(it).unwrap());
    assert!(red.origin.x > 200.0 && blue.origin.x < 100.0);
    assert_eq!([red.health, blue.health], [150, 10]);

    game.send("r SetBlueTeamRespawnWaveTime 5");
    [game.red, game.blue]
        .into_iter()
        .for_each(|it| game.world.kill_body(it, None));
    game.wait(4.0);
    assert_eq!(
        [game.red, game.blue].map(|it| game.world.body(it).unwrap().is_alive),
        [true, false]
    );
}

#[test]
fn held_points_score_up_to_a_limit_and_stages_follow_one_another() {
    let mut game = Match::on(&format!(
        "{POINT}\nteam_control_point_master\ntf_logic_domination d | point_limit 3"
    ));
    game.send("d AddRedPoints 2");
    game.stand(game.red, 0.0, 4.0);
    assert_eq!([game.fact("p.owner"), game.fact("winner")], ["red", ""]);
    game.wait(1.1);
    assert_eq!(game.fact("winner"), "red");

    let mut game = Match::on(&format!(
        "{POINT}\nteam_control_point q\nteam_control_point_master
team_control_point_round | cpr_priority 2 | cpr_cp_names p | OnEnd >A\nteam_control_point_round | cpr_priority 1 | cpr_cp_names q | OnStart >A"
    ));
    game.stand(game.blue, 0.0, 3.5);
    assert_eq!(
        [game.heard(), game.fact("p.owner"), game.fact("phase")],
        ["OnEnd OnStart", "blue", "playing"]
    );
}

#[test]
fn a_player_can_jump_on_their_own_rocket() {
    let mut game = Match::on("");
    for buttons in [
        Buttons::weapon(1),
        Buttons::NONE,
        Buttons::ATTACK | Buttons::JUMP,
    ] {
        game.world.command(
            game.red,
            Command {
                look: Some([89.0, 0.0]),
                buttons,
                ..Command::default()
            },
        );
        game.wait(0.7);
    }
    let body = game.world.body(game.red).unwrap();
    assert!(body.origin.z > 140.0 && body.health > 75, "{body:?}");
}
