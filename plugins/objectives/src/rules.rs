//! What a map says about the rules: respawn times, goals, scores, arena rounds and wins.

use crate::team::Team;
use crate::wiring::{act, component, fire, is_on, number, readable};
use crate::{Objectives, settings};
use dotbsp_plugin::prelude::*;

/// How often a held point scores, where points score.
const SCORE_EVERY: f32 = 5.0;

/// Each list is by team.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rules {
    pub respawn_seconds: [f32; 4],
    pub goals: [Option<String>; 4],
    pub scores: [i32; 4],
    /// `None` unless the map has rules for a score. Then flags do not win by themselves.
    pub score_limit: Option<i32>,
    /// 0 for no limit.
    pub capture_limit: i32,
    /// The dead stay out.
    pub is_arena: bool,
    /// The seconds of play until an arena's points open.
    opens_in: Option<f32>,
    is_drawn_by_time: bool,
}

component!(GameRules = "game_rules",
    keys: [],
    outputs: ["OnWonByTeam*", "OnStateEnterPreRound", "OnStateExitPreRound", "OnStateEnterRoundRunning"],
    inputs: [
        Input::float("SetRedTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[0] = seconds)),
        Input::float("SetBlueTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[1] = seconds)),
        Input::float("SetGreenTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[2] = seconds)),
        Input::float("SetYellowTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[3] = seconds)),
        Input::float("AddRedTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[0] += seconds)),
        Input::float("AddBlueTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[1] += seconds)),
        Input::float("AddGreenTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[2] += seconds)),
        Input::float("AddYellowTeamRespawnWaveTime", |_, cx, seconds| change(cx, |it| it.respawn_seconds[3] += seconds)),
        Input::text("SetRedTeamGoalString", set_goal::<0>),
        Input::text("SetBlueTeamGoalString", set_goal::<1>),
        Input::text("SetGreenTeamGoalString", set_goal::<2>),
        Input::text("SetYellowTeamGoalString", set_goal::<3>),
        Input::int("SetRedTeamRole", set_role::<0>),
        Input::int("SetBlueTeamRole", set_role::<1>),
        Input::int("SetGreenTeamRole", set_role::<2>),
        Input::int("SetYellowTeamRole", set_role::<3>),
        Input::void("SetRedKothClockActive", run_clock::<0>),
        Input::void("SetBlueKothClockActive", run_clock::<1>),
        Input::void("SetGreenKothClockActive", run_clock::<2>),
        Input::void("SetYellowKothClockActive", run_clock::<3>),
        Input::int("AddRedTeamScore", add_score::<Self, 0>),
        Input::int("AddBlueTeamScore", add_score::<Self, 1>),
        Input::int("AddGreenTeamScore", add_score::<Self, 2>),
        Input::int("AddYellowTeamScore", add_score::<Self, 3>),
        Input::bool("SetStalemateOnTimelimit", |_, cx, is_drawn| change(cx, |it| it.is_drawn_by_time = is_drawn)),
    ]
);

component!(ScoreRules = "score_rules",
    keys: ["point_limit", "min_points", "win_on_limit", "kills_give_points"],
    outputs: ["OnPointLimit*"],
    inputs: [
        Input::int("AddRedPoints", add_score::<Self, 0>),
        Input::int("AddBluePoints", add_score::<Self, 1>),
        Input::int("AddGreenPoints", add_score::<Self, 2>),
        Input::int("AddYellowPoints", add_score::<Self, 3>),
        Input::int("SetRedPoints", set_score::<0>),
        Input::int("SetBluePoints", set_score::<1>),
        Input::int("SetGreenPoints", set_score::<2>),
        Input::int("SetYellowPoints", set_score::<3>),
        Input::void("ScoreRedPoints", |it, cx| add_score::<Self, 0>(it, cx, 1)),
        Input::void("ScoreBluePoints", |it, cx| add_score::<Self, 1>(it, cx, 1)),
    ]
);

component!(ArenaRules = "arena_rules", keys: ["CapEnableDelay"], outputs: ["OnArenaRoundStart", "OnCapEnabled"], inputs: []);

component!(RoundWin = "round_win",
    keys: ["switch_teams"],
    outputs: ["OnRoundWin"],
    inputs: [Input::void("RoundWin", |_, cx| {
        let winner = Team::of(cx.world, cx.me);
act(cx, |game, world, me| game.end_by_map(world, me, winner));
        cx.fire("OnRoundWin");
    })]
);

fn change(cx: &mut Context, change: impl FnOnce(&mut Rules)) {
    act(cx, |game, _, _| change(&mut game.rules));
}

fn set_goal<const TEAM: usize>(_: &mut GameRules, cx: &mut Context, text: &str) {
    change(cx, |rules| {
        rules.goals[TEAM] = readable(text).map(str::to_owned)
    });
}

/// It gives a goal to a team that has none. Defenders wait twice as long as usual to respawn, or no attack would get through.
fn set_role<const TEAM: usize>(_: &mut GameRules, cx: &mut Context, role: i32) {
    let usual = settings::RESPAWN_SECONDS.get(cx.world);
    change(cx, |rules| {
        if role == 1 && rules.respawn_seconds[TEAM] == usual {
            rules.respawn_seconds[TEAM] *= 2.0;
        }
    });
    let goal = match role {
        1 => "Defend until the time is up.",
        2 => "Attack, and take what is marked before the time is up.",
        _ => return,
    };
    change(cx, |rules| {
        _ = rules.goals[TEAM].get_or_insert(goal.to_owned())
    });
}

fn run_clock<const TEAM: usize>(_: &mut GameRules, cx: &mut Context) {
    act(cx, |game, _, _| {
        game.hill
            .as_mut()
            .map(|hill| hill.running = Some(Team(TEAM)))
    });
}

fn add_score<C, const TEAM: usize>(_: &mut C, cx: &mut Context, points: i32) {
    act(cx, |game, world, _| {
        game.add_score(world, Team(TEAM), points)
    });
}

fn set_score<const TEAM: usize>(it: &mut ScoreRules, cx: &mut Context, points: i32) {
    change(cx, |rules| rules.scores[TEAM] = 0);
    add_score::<_, TEAM>(it, cx, points);
}

fn score_rules(world: &dyn World) -> Option<EntityId> {
    let classes = ["tf_logic_domination", "tf_logic_player_destruction"];
    classes.into_iter().flat_map(|it| world.of_class(it)).next()
}

impl Objectives {
    pub fn set_up_rules(&mut self, world: &mut dyn World) {
        let arena = world.of_class("tf_logic_arena").first().copied();
        let delay = arena.map(|it| number(world, it, "CapEnableDelay", 0.0));
        let limit = |it| {
            number(
                world,
                it,
                "point_limit",
                number(world, it, "min_points", 100.0),
            ) as i32
        };
        self.rules = Rules {
            respawn_seconds: [settings::RESPAWN_SECONDS.get(world); 4],
            score_limit: score_rules(world).map(limit),
            capture_limit: settings::CAPTURES.get(world),
            is_arena: arena.is_some(),
            opens_in: delay.map(|it| if it > 0.0 { it } else { 60.0 }),
            ..Rules::default()
        };
        if let Some(seconds) = self.rules.opens_in {
            self.lock_all_points(world, seconds);
        }
    }

    pub fn tick_rules(&mut self, world: &mut dyn World) {
        self.rules.opens_in = self.rules.opens_in.map(|it| it - world.tick_length());
        if self.rules.opens_in.take_if(|it| *it <= 0.0).is_some() {
            world.fire_on_class("tf_logic_arena", "OnCapEnabled", Value::None);
        }
        if self.rules.score_limit.is_some() && self.referee.round.is_every(world, SCORE_EVERY) {
            for point in self.points.clone() {
                if let Some(team) = point.owner {
                    let points = number(world, point.entity, "point_dom_rate", 1.0);
                    self.add_score(world, team, points as i32);
                }
            }
        }
        if self.rules.is_arena {
            let mut standing = Team::ALL
                .into_iter()
                .filter(|it| !it.faction().living(world).is_empty());
            if let (last, None) = (standing.next(), standing.next()) {
                self.end(world, last, Reason::Elimination, "No other team is left.");
            }
        }
    }

    pub fn score_kill(&mut self, world: &mut dyn World, victim: EntityId) {
        let scores = score_rules(world).is_some_and(|it| is_on(world, it, "kills_give_points"));
        if let Some(team) = world
            .killer(victim)
            .and_then(|it| Team::of(world, it))
            .filter(|_| scores)
        {
            self.add_score(world, team, 1);
        }
    }

    pub fn add_score(&mut self, world: &mut dyn World, team: Team, points: i32) {
        let before = self.rules.scores[team.0];
        let score = before.saturating_add(points).max(0);
        self.rules.scores[team.0] = score;
        let limit = self.rules.score_limit.unwrap_or(self.rules.capture_limit);
        if limit <= 0 || score < limit || before >= limit {
            return;
        }
        let rules = score_rules(world);
        if let Some(rules) = rules {
            fire(world, rules, "OnPointLimitAny");
            fire(
                world,
                rules,
                &format!("OnPointLimit{}", team.faction().member),
            );
        }
        if rules.is_none_or(|it| number(world, it, "win_on_limit", 1.0) != 0.0) {
            self.end(
                world,
                Some(team),
                Reason::Objective,
                &format!("They have scored {limit}."),
            );
        }
    }

    /// The team with the highest score wins, or else that with the most points.
    pub fn end_by_time(&mut self, world: &mut dyn World) {
        let held = |team| {
            self.points
                .iter()
                .filter(|it| it.owner == Some(team))
                .count()
        };
        let mut ranks = Team::ALL.map(|team| ((self.rules.scores[team.0], held(team)), team));
        ranks.sort();
        let [.., (second, _), (first, leader)] = ranks;
        let winner = (first > second && !self.rules.is_drawn_by_time).then_some(leader);
        self.end(world, winner, Reason::Time, "The time is up.");
    }

    /// For an entity of the map that names the winner.
    pub fn end_by_map(&mut self, world: &mut dyn World, entity: EntityId, winner: Option<Team>) {
        let (reason, why) = if self.timers.iter().any(|it| it.is_finished) {
            (Reason::Time, "The time is up.")
        } else {
            (Reason::Objective, "The map has decided it.")
        };
        if self.end(world, winner, reason, why) {
            self.swaps_teams = is_on(world, entity, "switch_teams");
        }
    }

    /// Returns false if no round was being played.
    pub fn end(
        &mut self,
        world: &mut dyn World,
        winner: Option<Team>,
        reason: Reason,
        why: &str,
    ) -> bool {
        let has_ended = match winner {
            Some(team) => self.referee.win(world, team.faction(), reason, why),
            None => self.referee.draw(world, reason, why),
        };
        if !has_ended {
            return false;
        }
        let stage = self.stage_entity(world);
        self.stages_won.clear();
        if let Some(stage) = stage {
            fire(world, stage, "OnEnd");
        }
        if let Some(team) = winner {
            let told = [
                world.of_class("tf_gamerules"),
                world.of_class("team_control_point_master"),
            ];
            for entity in told.concat().into_iter().chain(stage) {
                fire(world, entity, &team.output("OnWonByTeam"));
            }
        }
        true
    }
}
