//! Control points: who owns each, who may take it, and the win by owning all.

use crate::Objectives;
use crate::team::Team;
use crate::wiring::{act, component, fire, is_on, named_by, number, readable};
use dotbsp_plugin::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Point {
    pub entity: EntityId,
    pub owner: Option<Team>,
    first_owner: Option<Team>,
    pub is_locked: bool,
    /// The seconds of play until it is unlocked.
    pub unlocks_in: Option<f32>,
    /// It belongs to this round's stage.
    pub is_active: bool,
}

component!(ControlPoint = "control_point",
    keys: ["point_default_owner", "point_index", "point_start_locked", "point_printname", "point_dom_rate", "team_previouspoint_*", "StartDisabled"],
    outputs: ["OnCapTeam*", "OnCapReset", "OnOwnerChangedToTeam*", "OnRoundStartOwnedByTeam*", "OnUnlocked"],
    inputs: [
        Input::int("SetOwner", |_, cx, team| act(cx, |game, world, me| game.give_point(world, me, Team::numbered(team)))),
        Input::int("SetLocked", |_, cx, lock| act(cx, |game, world, me| game.lock_point(world, me, lock > 0, None))),
        Input::float("SetUnlockTime", |_, cx, seconds| act(cx, |game, world, me| game.lock_point(world, me, seconds > 0.0, Some(seconds)))),
        Input::void("ShowModel", |_, cx| cx.world.set_visible(cx.me, true)),
        Input::void("HideModel", |_, cx| cx.world.set_visible(cx.me, false)),
        Input::ENABLE,
        Input::DISABLE,
    ]
);

component!(Master = "point_master",
    keys: ["cpm_restrict_team_cap_win", "switch_teams", "StartDisabled"],
    outputs: ["OnWonByTeam*"],
    inputs: [
        Input::int("SetWinner", |_, cx, team| act(cx, |game, world, me| game.end_by_map(world, me, Team::numbered(team)))),
        Input::ENABLE,
        Input::DISABLE,
    ]
);

component!(Stage = "stage",
    keys: ["cpr_priority", "cpr_cp_names", "cpr_restrict_team_cap_win", "StartDisabled"],
    outputs: ["OnStart", "OnEnd", "OnWonByTeam*"],
    inputs: [Input::ENABLE, Input::DISABLE]
);

impl Point {
    pub fn name(&self, world: &dyn World) -> String {
        readable(world.key(self.entity, "point_printname"))
            .unwrap_or("the point")
            .to_owned()
    }
}

/// The parts of a map that are played one after another, each as a round.
fn stages(world: &dyn World) -> Vec<EntityId> {
    let mut stages = world.of_class("team_control_point_round");
    stages.retain(|&it| world.is_enabled(it));
    stages.sort_by_key(|&it| -number(world, it, "cpr_priority", 0.0) as i32);
    stages
}

fn is_of_stage(world: &dyn World, point: EntityId, stage: EntityId) -> bool {
    let mut names = world.key(stage, "cpr_cp_names").split_whitespace();
    names.any(|it| it.eq_ignore_ascii_case(world.name(point)))
}

impl Objectives {
    pub fn stage_entity(&self, world: &dyn World) -> Option<EntityId> {
        stages(world).get(self.stages_won.len()).copied()
    }

    /// The points of the stages that have been won stay with their winners.
    pub fn set_up_points(&mut self, world: &mut dyn World) {
        let mut entities = world.of_class("team_control_point");
        entities.sort_by_key(|&it| number(world, it, "point_index", 0.0) as i32);
        let (stages, stage) = (stages(world), self.stage_entity(world));
        let point = |entity| {
            let first_owner =
                Team::numbered(number(world, entity, "point_default_owner", 0.0) as i32);
            let mut won = stages.iter().zip(&self.stages_won);
            let won = won.rfind(|(stage, _)| is_of_stage(world, entity, **stage));
            Point {
                entity,
                owner: won.map(|(_, &team)| team).or(first_owner),
                first_owner,
                is_locked: is_on(world, entity, "point_start_locked"),
                unlocks_in: None,
                is_active: stage.is_none_or(|it| is_of_stage(world, entity, it)),
            }
        };
        self.points = entities.into_iter().map(point).collect();
        for point in &self.points {
            if let Some(team) = point.owner {
                fire(world, point.entity, &team.output("OnRoundStartOwnedByTeam"));
            }
        }
        if let Some(stage) = stage {
            fire(world, stage, "OnStart");
        }
        self.show_owners(world);
    }

    pub fn point(&self, entity: EntityId) -> Option<&Point> {
        self.points.iter().find(|it| it.entity == entity)
    }

    pub fn tick_points(&mut self, world: &mut dyn World) {
        for at in 0..self.points.len() {
            let point = &mut self.points[at];
            point.unlocks_in = point.unlocks_in.map(|it| it - world.tick_length());
            if point.unlocks_in.is_some_and(|it| it <= 0.0) {
                let entity = point.entity;
                self.lock_point(world, entity, false, None);
            }
        }
    }

    pub fn lock_point(
        &mut self,
        world: &mut dyn World,
        entity: EntityId,
        is_locked: bool,
        seconds: Option<f32>,
    ) {
        if let Some(point) = self.points.iter_mut().find(|it| it.entity == entity) {
            if point.is_locked && !is_locked {
                fire(world, entity, "OnUnlocked");
            }
            (point.is_locked, point.unlocks_in) = (is_locked, seconds.filter(|_| is_locked));
        }
    }

    /// A point names those that a team must hold first. If it names none, it must lie beside one of theirs,
    /// unless they started with none.
    pub fn may_take(&self, world: &dyn World, entity: EntityId, team: Team) -> bool {
        let Some(at) = self.points.iter().position(|it| it.entity == entity) else {
            return false;
        };
        let point = &self.points[at];
        if point.is_locked
            || !point.is_active
            || point.owner == Some(team)
            || !world.is_enabled(entity)
        {
            return false;
        }
        let key = |number| format!("team_previouspoint_{}_{number}", team.number());
        let needed =
            Vec::from_iter((0..3).filter_map(|it| self.point(named_by(world, entity, &key(it))?)));
        if !needed.is_empty() {
            return needed
                .iter()
                .all(|it| it.entity == entity || it.owner == Some(team));
        }
        let mut beside = self.points.iter().take(at + 2).skip(at.saturating_sub(1));
        beside.any(|it| it.owner == Some(team))
            || point.first_owner == Some(team)
            || self.points.iter().all(|it| it.first_owner != Some(team))
    }

    pub fn give_point(&mut self, world: &mut dyn World, entity: EntityId, owner: Option<Team>) {
        let Some(point) = self
            .points
            .iter_mut()
            .find(|it| it.entity == entity && it.owner != owner)
        else {
            return;
        };
        point.owner = owner;
        let name = point.name(world);
        self.show_owners(world);
        let Some(team) = owner else {
            return fire(world, entity, "OnCapReset");
        };
        fire(world, entity, &team.output("OnCapTeam"));
        fire(world, entity, &team.output("OnOwnerChangedToTeam"));
        world.feed(
            Audience::All,
            format!("{} has taken {name}", team.faction().member),
        );
        if self
            .points
            .iter()
            .all(|it| !it.is_active || it.owner == owner)
        {
            self.win_by_points(world, team);
        }
    }

    fn win_by_points(&mut self, world: &mut dyn World, team: Team) {
        let masters = world.of_class("team_control_point_master");
        let Some(master) = masters.into_iter().find(|&it| world.is_enabled(it)) else {
            return;
        };
        let stage = self.stage_entity(world);
        // 1 bars every team.
        let barred = match stage {
            Some(stage) => number(world, stage, "cpr_restrict_team_cap_win", 0.0),
            None => number(world, master, "cpm_restrict_team_cap_win", 0.0),
        };
        let has_other_rules = self.hill.is_some() || self.rules.score_limit.is_some();
        if [1, team.number()].contains(&(barred as i32)) || has_other_rules {
            return;
        }
        let won = [&self.stages_won[..], &[team]].concat();
        if !self.end(
            world,
            Some(team),
            Reason::Objective,
            "They hold every point.",
        ) {
            return;
        }
        if won.len() < stages(world).len() {
            self.stages_won = won;
        } else {
            self.swaps_teams = is_on(world, master, "switch_teams");
        }
    }

    /// Colours each point, and opens the spawns that go with its owner or with this stage.
    fn show_owners(&self, world: &mut dyn World) {
        for point in &self.points {
            let [red, green, blue] = point.owner.map_or([255; 3], |it| it.faction().colour);
            world.set_key(
                point.entity,
                "rendercolor",
                &format!("{red} {green} {blue}"),
            );
            let owner = point
                .owner
                .map_or(Value::None, |it| it.faction().name.into());
            world.set_fact(Some(point.entity), "owner", owner);
        }
        let stage = self.stage_entity(world);
        for spawn in world.of_class("info_player_teamspawn") {
            let team = Team::of(world, spawn);
            let key = if team == Some(Team(0)) {
                "round_redspawn"
            } else {
                "round_bluespawn"
            };
            let by_point = named_by(world, spawn, "controlpoint").and_then(|it| self.point(it));
            let by_stage = named_by(world, spawn, key).map(|it| Some(it) == stage);
            if let Some(is_open) = by_stage.or(by_point.map(|it| it.owner == team)) {
                world.set_enabled(spawn, is_open);
            }
        }
    }
}
