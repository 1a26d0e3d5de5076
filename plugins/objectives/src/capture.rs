//! Capture areas: standing in one takes its point, or pushes its cart.

use crate::Objectives;
use crate::team::Team;
use crate::wiring::{act, component, fire, fire_by, named_by, number};
use crate::zones::{admit_players, note_touch};
use dotbsp_plugin::prelude::*;

/// The seconds in which a whole capture is lost again while nobody is there.
const DECAY_SECONDS: f32 = 90.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Area {
    pub entity: EntityId,
    pub taker: Option<Team>,
    /// From 0 to 1.
    pub progress: f32,
    /// How many of the takers are in it; -1 while they are blocked.
    pub count: i32,
}

component!(CaptureArea = "capture_area",
    keys: ["area_cap_point", "area_time_to_cap", "team_cancap_*", "team_numcap_*", "team_startcap_*", "spawnflags"],
    outputs: ["OnCapTeam*", "OnStartTeam*", "OnBreakTeam*", "OnStartCap", "OnBreakCap", "OnEndCap", "OnNumCappersChanged", "OnNumCappersChanged2"],
    inputs: [
        Input::void("CaptureCurrentCP", |_, cx| act(cx, |game, world, me| {
            if let Some(at) = game.areas.iter().position(|it| it.entity == me) {
                game.complete(world, at);
            }
        })),
        Input::text("SetControlPoint", |_, cx, name| cx.world.set_key(cx.me, "area_cap_point", name)),
        // Such as `2 0`: a team, and whether it can.
        Input::text("SetTeamCanCap", |_, cx, text| {
            if let Some((team @ ("2" | "3" | "4" | "5"), can)) = text.split_once(' ') {
                cx.world.set_key(cx.me, &format!("team_cancap_{team}"), can);
            }
        }),
    ],
    const WRAPS: Option<&str> = Some("plain_volume");

    fn prepare(cx: &mut Context) {
        admit_players(cx);
    }

    fn touched(&mut self, cx: &mut Context, contact: Contact) {
        note_touch(cx, contact);
    }
);

impl Area {
    pub fn all(world: &dyn World) -> Vec<Self> {
        let entities = [
            world.of_class("trigger_capture_area"),
            world.of_class("trigger_timer_door"),
        ];
        let area = |entity| Self {
            entity,
            taker: None,
            progress: 0.0,
            count: 0,
        };
        entities.concat().into_iter().map(area).collect()
    }

    pub fn point(&self, world: &dyn World) -> Option<EntityId> {
        named_by(world, self.entity, "area_cap_point")
    }

    fn of_team(&self, world: &dyn World, stem: &str, team: Team) -> f32 {
        number(world, self.entity, &format!("{stem}{}", team.number()), 1.0)
    }

    fn break_off(&mut self, world: &mut dyn World) {
        self.progress = 0.0;
        if let Some(team) = self.taker.take() {
            fire(world, self.entity, &team.output("OnBreakTeam"));
            fire(world, self.entity, "OnBreakCap");
        }
    }

    fn set_count(&mut self, world: &mut dyn World, count: i32) {
        if std::mem::replace(&mut self.count, count) != count {
            fire_by(
                world,
                self.entity,
                "OnNumCappersChanged",
                count.max(0).into(),
                self.entity,
            );
            fire_by(
                world,
                self.entity,
                "OnNumCappersChanged2",
                count.into(),
                self.entity,
            );
        }
    }
}

impl Objectives {
    pub fn may_capture(&self, world: &dyn World, area: &Area, team: Team) -> bool {
        world.is_enabled(area.entity)
            && area.of_team(world, "team_cancap_", team) != 0.0
            && area
                .point(world)
                .is_some_and(|point| self.may_take(world, point, team))
    }

    /// A capture that has begun holds the end of a clock off.
    pub fn is_contested(&self) -> bool {
        self.areas
            .iter()
            .any(|area| area.count != 0 || area.progress > 0.01)
    }

    pub fn tick_areas(&mut self, world: &mut dyn World) {
        for at in 0..self.areas.len() {
            let mut area = self.areas[at].clone();
            self.advance_area(world, &mut area);
            let is_complete = area.progress >= 1.0;
            self.areas[at] = area;
            if is_complete {
                self.complete(world, at);
            }
        }
    }

    /// Each further player adds less than the one before, and anyone of another team blocks them all.
    fn advance_area(&self, world: &mut dyn World, area: &mut Area) {
        let living = self
            .zones
            .players_in(area.entity)
            .filter(|&it| world.is_living(it));
        let present = Vec::from_iter(living.filter_map(|it| Team::of(world, it)));
        if area
            .taker
            .is_some_and(|team| !self.may_capture(world, area, team))
        {
            area.break_off(world);
        }
        let count_of = |team| present.iter().filter(|&&it| it == team).count();
        let can_start = |&team: &Team| {
            self.may_capture(world, area, team)
                && count_of(team) as f32 >= area.of_team(world, "team_startcap_", team)
        };
        let Some(team) = present.iter().copied().find(can_start) else {
            area.progress -= world.tick_length() / DECAY_SECONDS;
            if area.progress <= 0.0 {
                area.break_off(world);
            }
            return area.set_count(world, 0);
        };
        let count = count_of(team);
        if count < present.len() {
            return area.set_count(world, -1);
        }
        let each = number(world, area.entity, "area_time_to_cap", 5.0);
        let seconds = 2.0 * each * area.of_team(world, "team_numcap_", team).max(1.0);
        let rate: f32 = (1..=count).map(|it| 1.0 / it as f32).sum();
        let step = rate * world.tick_length() / seconds.max(0.01);
        if area.taker.is_some_and(|taker| taker != team) {
            area.progress -= step;
            if area.progress <= 0.0 {
                area.break_off(world);
            }
            return;
        }
        if area.taker.replace(team).is_none() {
            fire(world, area.entity, &team.output("OnStartTeam"));
            fire(world, area.entity, "OnStartCap");
        }
        area.progress += step;
        area.set_count(world, count as i32);
    }

    /// A cart may reach its point just after its pushers have let go. Then the one team that can take it does.
    fn complete(&mut self, world: &mut dyn World, at: usize) {
        let area = &self.areas[at];
        let able = Team::in_play(world)
            .into_iter()
            .find(|&it| self.may_capture(world, area, it));
        let (entity, Some(team), Some(point)) =
            (area.entity, area.taker.or(able), area.point(world))
        else {
            return;
        };
        (self.areas[at].taker, self.areas[at].progress) = (None, 0.0);
        fire(world, entity, &team.output("OnCapTeam"));
        fire(world, entity, "OnEndCap");
        for player in self
            .zones
            .players_in(entity)
            .filter(|&it| Team::of(world, it) == Some(team))
        {
            self.referee.scores.add(player, 2);
        }
        self.give_point(world, point, Some(team));
    }
}
