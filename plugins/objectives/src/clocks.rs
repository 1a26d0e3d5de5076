//! The map's round timers, and the clock that each team has on a hill.

use crate::Objectives;
use crate::team::Team;
use crate::wiring::{act, component, fire, is_on, number};
use dotbsp_plugin::prelude::*;

const WARNINGS: [(f32, &str); 12] = [
    (300.0, "On5MinRemain"),
    (240.0, "On4MinRemain"),
    (180.0, "On3MinRemain"),
    (120.0, "On2MinRemain"),
    (60.0, "On1MinRemain"),
    (30.0, "On30SecRemain"),
    (10.0, "On10SecRemain"),
    (5.0, "On5SecRemain"),
    (4.0, "On4SecRemain"),
    (3.0, "On3SecRemain"),
    (2.0, "On2SecRemain"),
    (1.0, "On1SecRemain"),
];

#[derive(Clone, Serialize, Deserialize)]
pub struct Timer {
    pub entity: EntityId,
    /// Of the set-up while that lasts, and then of the round.
    pub left: f32,
    pub is_setting_up: bool,
    pub is_paused: bool,
    pub is_finished: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Hill {
    /// For each team.
    pub left: [f32; 4],
    pub running: Option<Team>,
}

component!(RoundTimer = "round_timer",
    keys: ["timer_length", "setup_length", "max_length", "start_paused", "show_in_hud", "StartDisabled"],
    outputs: [
        "OnRoundStart", "OnSetupStart", "OnSetupFinished", "OnFinished", "On5MinRemain", "On4MinRemain", "On3MinRemain", "On2MinRemain", "On1MinRemain",
        "On30SecRemain", "On10SecRemain", "On5SecRemain", "On4SecRemain", "On3SecRemain", "On2SecRemain", "On1SecRemain",
    ],
    inputs: [
        Input::void("Enable", |_, cx| switch(cx, true)),
        Input::void("Disable", |_, cx| switch(cx, false)),
        Input::void("Pause", |_, cx| change(cx, |timer, _| timer.is_paused = true)),
        Input::void("Resume", |_, cx| change(cx, |timer, _| timer.is_paused = false)),
        Input::void("Restart", |_, cx| change(cx, |timer, world| timer.set(world, timer.length(world)))),
        Input::float("SetTime", |_, cx, seconds| change(cx, |timer, world| timer.set(world, seconds))),
        Input::float("AddTime", add),
        Input::float("RemoveTime", |it, cx, seconds| add(it, cx, -seconds)),
        // Such as `3 120`: the team that has earned it, and the seconds.
        Input::text("AddTeamTime", |it, cx, text| {
            add(it, cx, text.split(' ').nth(1).and_then(|it| it.parse().ok()).unwrap_or(0.0));
        }),
        Input::float("SetMaxTime", |it, cx, seconds| {
            cx.world.set_key(cx.me, "max_length", &seconds.to_string());
            add(it, cx, 0.0);
        }),
        Input::float("SetSetupTime", |_, cx, seconds| change(cx, |timer, _| {
            if timer.is_setting_up {
                timer.left = seconds;
            }
        })),
        Input::int("ShowInHUD", |_, cx, is_shown| cx.world.set_key(cx.me, "show_in_hud", &is_shown.to_string())),
    ]
);

component!(HillRules = "hill_rules",
    keys: ["timer_length", "unlock_point"],
    outputs: [],
    inputs: [
        Input::float("SetRedTimer", |_, cx, seconds| set_hill(cx, 0, |_| seconds)),
        Input::float("SetBlueTimer", |_, cx, seconds| set_hill(cx, 1, |_| seconds)),
        Input::float("SetGreenTimer", |_, cx, seconds| set_hill(cx, 2, |_| seconds)),
        Input::float("SetYellowTimer", |_, cx, seconds| set_hill(cx, 3, |_| seconds)),
        Input::float("AddRedTimer", |_, cx, seconds| set_hill(cx, 0, |left| left + seconds)),
        Input::float("AddBlueTimer", |_, cx, seconds| set_hill(cx, 1, |left| left + seconds)),
        Input::float("AddGreenTimer", |_, cx, seconds| set_hill(cx, 2, |left| left + seconds)),
        Input::float("AddYellowTimer", |_, cx, seconds| set_hill(cx, 3, |left| left + seconds)),
    ]
);

fn change(cx: &mut Context, change: impl FnOnce(&mut Timer, &dyn World)) {
    act(cx, |game, world, me| {
        game.timers
            .iter_mut()
            .find(|it| it.entity == me)
            .map(|timer| change(timer, world))
    });
}

fn switch(cx: &mut Context, is_on: bool) {
    cx.set_enabled(is_on);
    change(cx, |timer, _| timer.is_paused = !is_on);
}

fn add(_: &mut RoundTimer, cx: &mut Context, seconds: f32) {
    change(cx, |timer, world| timer.set(world, timer.left + seconds));
}

fn set_hill(cx: &mut Context, team: usize, seconds: impl FnOnce(f32) -> f32) {
    act(cx, |game, _, _| {
        game.hill
            .as_mut()
            .map(|hill| hill.left[team] = seconds(hill.left[team]))
    });
}

impl Timer {
    fn length(&self, world: &dyn World) -> f32 {
        number(world, self.entity, "timer_length", 600.0)
    }

    fn set(&mut self, world: &dyn World, seconds: f32) {
        let most = number(world, self.entity, "max_length", 0.0);
        self.left = if most > 0.0 {
            seconds.min(most)
        } else {
            seconds
        };
        self.is_finished &= self.left <= 0.0;
    }

    fn tick(&mut self, world: &mut dyn World, is_overtime: bool) {
        let before = self.left;
        self.left = (before - world.tick_length()).max(0.0);
        if self.is_setting_up {
            if self.left == 0.0 {
                self.is_setting_up = false;
                self.set(world, self.length(world));
                fire(world, self.entity, "OnSetupFinished");
            }
            return;
        }
        for (_, output) in WARNINGS
            .iter()
            .filter(|(at, _)| self.left <= *at && *at < before)
        {
            fire(world, self.entity, output);
        }
        if self.left == 0.0 && !is_overtime {
            self.is_finished = true;
            fire(world, self.entity, "OnFinished");
        }
    }
}

impl Objectives {
    pub fn set_up_clocks(&mut self, world: &mut dyn World) {
        let timer = |entity| {
            let setup = number(world, entity, "setup_length", 0.0);
            Timer {
                entity,
                left: if setup > 0.0 {
                    setup
                } else {
                    number(world, entity, "timer_length", 600.0)
                },
                is_setting_up: setup > 0.0,
                is_paused: setup <= 0.0 && is_on(world, entity, "start_paused"),
                is_finished: false,
            }
        };
        self.timers = world
            .of_class("team_round_timer")
            .into_iter()
            .map(timer)
            .collect();
        if let Some(&rules) = world.of_class("tf_logic_koth").first() {
            self.hill = Some(Hill {
                left: [number(world, rules, "timer_length", 180.0); 4],
                running: None,
            });
            let seconds = number(world, rules, "unlock_point", 30.0);
            self.lock_all_points(world, seconds);
        }
    }

    pub fn lock_all_points(&mut self, world: &mut dyn World, seconds: f32) {
        for point in self.points.clone() {
            self.lock_point(world, point.entity, seconds > 0.0, Some(seconds));
        }
    }

    pub fn start_clocks(&self, world: &mut dyn World) {
        for timer in &self.timers {
            fire(world, timer.entity, "OnRoundStart");
            if timer.is_setting_up {
                fire(world, timer.entity, "OnSetupStart");
            }
        }
    }

    /// Nothing can be captured meanwhile.
    pub fn is_setting_up(&self, world: &dyn World) -> bool {
        self.timers
            .iter()
            .any(|it| it.is_setting_up && !it.is_paused && world.is_enabled(it.entity))
    }

    pub fn tick_clocks(&mut self, world: &mut dyn World) {
        let is_overtime = self.is_contested();
        for timer in &mut self.timers {
            if world.is_enabled(timer.entity) && !timer.is_paused && !timer.is_finished {
                timer.tick(world, is_overtime);
            }
        }
        if let Some(hill) = &mut self.hill
            && let Some(team) = hill.running
        {
            hill.left[team.0] = (hill.left[team.0] - world.tick_length()).max(0.0);
            if hill.left[team.0] == 0.0 && !is_overtime {
                self.end(
                    world,
                    Some(team),
                    Reason::Objective,
                    "They have held the hill for long enough.",
                );
            }
        }
    }
}
