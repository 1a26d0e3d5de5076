//! What each team reads on the screen: its goal, the clocks, the scores, and a marker on each objective.

use crate::Objectives;
use crate::settings::pacing;
use crate::team::Team;
use crate::zones::serves;
use dotbsp_plugin::game;
use dotbsp_plugin::prelude::*;

const WHITE: [u8; 3] = [235; 3];

impl Objectives {
    pub fn show_hud(&self, world: &mut dyn World) {
        let teams = Team::in_play(world);
        for &team in &teams {
            let faction = team.faction();
            let goal = self.goal(world, team);
            let briefing = game::Objectives {
                warm_up: "Look around the map.",
                preparing: &goal,
                playing: &goal,
            };
            self.referee.brief(
                world,
                faction,
                Identity::new(faction.identity, faction.colour),
                briefing,
            );
            self.show_score(world, team);
            self.mark_points(world, team);
            self.mark_flags(world, team);
        }
        self.show_clocks(world, &teams);
        self.referee
            .show_scores(world, Audience::All, "Team", |world, player| {
                let faction = Team::of(world, player).map(Team::faction);
                faction.map_or((WHITE, String::new()), |it| {
                    (it.colour, it.member.to_owned())
                })
            });
    }

    fn goal(&self, world: &dyn World, team: Team) -> String {
        let can_capture = self
            .areas
            .iter()
            .any(|it| self.may_capture(world, it, team));
        let has_a_cart = !world.of_class("team_train_watcher").is_empty();
        let usual = if self.hill.is_some() {
            "Take the hill, and hold it until your clock runs out."
        } else if has_a_cart && can_capture {
            "Stand by the cart to push it to the end of its track."
        } else if has_a_cart {
            "Keep the others from the cart until the time is up."
        } else if self.rules.is_arena {
            "Be the last team alive, or take the point once it opens."
        } else if self.flags.iter().any(|it| it.is_for(world, team)) {
            "Fetch the flag, and bring it to your goal."
        } else if !self.points.is_empty() {
            "Stand on a point to take it, and defend those that you hold."
        } else {
            "Beat the other team."
        };
        self.rules.goals[team.0].clone().unwrap_or(usual.to_owned())
    }

    fn show_score(&self, world: &mut dyn World, team: Team) {
        let (score, faction) = (self.rules.scores[team.0], team.faction());
        world.set_fact(None, &format!("{}_score", faction.name), score.into());
        if self.rules.score_limit.is_some() || !self.flags.is_empty() || score > 0 {
            let mut counter = Counter::new(faction.member, score);
            counter.total = Some(self.rules.score_limit.unwrap_or(self.rules.capture_limit))
                .filter(|&it| it > 0);
            world.show(Audience::All, &format!("score {}", team.0), counter);
        }
    }

    /// The map's own clocks take the place of the round's.
    fn show_clocks(&self, world: &mut dyn World, teams: &[Team]) {
        let (round, now, pacing) = (&self.referee.round, world.time(), pacing(world));
        let reading = |left: f32, runs: bool| {
            if runs && left > 0.0 && round.is_playing() {
                // Rounded, so that a clock that runs on is not sent again.
                Reading::Until(((now + f64::from(left)) * 4.0).round() / 4.0)
            } else {
                Reading::Stopped(left)
            }
        };
        let is_shown = |entity| world.is_enabled(entity) && world.key(entity, "show_in_hud") != "0";
        match self
            .timers
            .iter()
            .rfind(|it| is_shown(it.entity))
            .filter(|_| round.is_playing())
        {
            Some(timer) => {
                let label = match timer.left {
                    _ if timer.is_setting_up => "Set-up ends in",
                    0.0 if !timer.is_finished => "Overtime",
                    _ => "Time left",
                };
                world.show(
                    Audience::All,
                    "clock",
                    Clock::new(label, reading(timer.left, !timer.is_paused)),
                );
            }
            None if self.hill.is_some() && round.is_playing() => world.hide(Audience::All, "clock"),
            None => round.show_clock(world, pacing, "The round begins in"),
        }
        if let Some(hill) = &self.hill {
            for &team in teams {
                let clock = Clock::new(
                    team.faction().member,
                    reading(hill.left[team.0], hill.running == Some(team)),
                );
                world.show(Audience::All, &format!("hill {}", team.0), clock);
            }
        }
    }

    fn mark_points(&self, world: &mut dyn World, team: Team) {
        for area in &self.areas {
            let point = area.point(world).and_then(|it| self.point(it));
            let point = point.filter(|it| it.is_active && world.is_enabled(area.entity));
            let marker = point.zip(world.middle(area.entity)).map(|(point, middle)| {
                let is_a_cart = world.parent(area.entity).is_some();
                let mut label = match point.unlocks_in {
                    Some(seconds) => format!("Opens in {:.0} s", seconds.ceil()),
                    None if self.may_capture(world, area, team) => {
                        if is_a_cart { "Push" } else { "Take" }.to_owned()
                    }
                    None if point.owner == Some(team) => "Defend".to_owned(),
                    None => "Locked".to_owned(),
                };
                match area.taker {
                    _ if area.count < 0 => label += ": blocked",
                    Some(taker) if !is_a_cart => {
                        label +=
                            &format!(": {} {:.0}%", taker.faction().name, 100.0 * area.progress)
                    }
                    _ => {}
                }
                Marker::at(
                    middle,
                    label,
                    point.owner.map_or(WHITE, |it| it.faction().colour),
                )
                .into()
            });
            world.set_hud(
                team.faction().into(),
                &format!("area {}", area.entity.0),
                marker,
            );
        }
    }

    fn mark_flags(&self, world: &mut dyn World, team: Team) {
        let is_ours = |world: &dyn World, carrier: Option<EntityId>| {
            carrier.is_some_and(|it| Team::of(world, it) == Some(team))
        };
        for flag in &self.flags {
            let label = match flag.carrier {
                _ if is_ours(world, flag.carrier) => "Escort",
                Some(_) => "Stop them",
                None if flag.is_for(world, team) => "Fetch",
                None => "Defend",
            };
            let colour = Team::of(world, flag.entity).map_or(WHITE, |it| it.faction().colour);
            let marker = world
                .is_enabled(flag.entity)
                .then(|| Marker::above(flag.entity, 88.0, label, colour).into());
            world.set_hud(
                team.faction().into(),
                &format!("flag {}", flag.entity.0),
                marker,
            );
        }
        let has_a_flag = self.flags.iter().any(|it| is_ours(world, it.carrier));
        for zone in world.of_class("func_capturezone") {
            let middle = world
                .middle(zone)
                .filter(|_| has_a_flag && serves(world, zone, Some(team)));
            let marker =
                middle.map(|it| Marker::at(it, "Bring it here", team.faction().colour).into());
            world.set_hud(team.faction().into(), &format!("goal {}", zone.0), marker);
        }
    }
}
