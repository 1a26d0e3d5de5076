//! A map as a course: the runners' ways, the obstacles along them, and what kind of map it is.

use super::obstacles::{Activator, ObstacleKind, Obstacles};
use super::search::{Way, Ways};
use super::survey::Survey;
use super::{Course, clues, ground, shape};
use crate::map::{Entity, Map};
use crate::regions::Regions;
use glam::Vec3;

/// Two teams whose nearest spawns are farther apart than this are meant to fight.
const APART: f32 = 768.0;
/// By the length of the longest way in it.
const LARGEST_ARENA: f32 = 8192.0;

/// All that is known of a map before its finish is looked for.
pub(super) struct Reading<'a> {
    pub survey: Survey<'a>,
    /// The runners' team, if their spawns are all of one.
    pub team: Option<i32>,
    pub runners: Ways,
    pub activator: Option<Activator>,
    pub obstacles: Obstacles,
}

impl<'a> Reading<'a> {
    pub fn new(course: &Course, map: &'a Map, regions: &'a Regions) -> Self {
        let survey = Survey::new(map, regions);
        let (spawns, team) = spawns_of(&survey, course.spawn);
        let runners = Ways::from(&survey, &spawns, team, true);
        let activator = course.activator.filter(|role| map.has(role)).map(|role| {
            let (spawns, team) = spawns_of(&survey, role);
            Activator::new(&survey, &spawns, team, &runners)
        });
        let obstacles = match &activator {
            Some(activator) => Obstacles::traps(&survey, &runners, activator),
            None => Obstacles::jumps(&survey, &runners),
        };
        Self {
            survey,
            team,
            runners,
            activator,
            obstacles,
        }
    }

    /// The length of the longest way with no guess in it.
    pub fn farthest_sure(&self) -> f32 {
        let sure = self.runners.all().filter(|way| way.guessed == 0.0);
        sure.map(|way| way.length).fold(0.0, f32::max)
    }

    fn takes_skill(&self) -> bool {
        let last = self.obstacles.ways.last();
        last.is_some_and(|last| shape::takes_skill(self, last))
    }

    fn is_small(&self) -> bool {
        self.runners.all().all(|way| way.length < LARGEST_ARENA)
    }

    /// Whether the way to the last obstacle leads past most of the others.
    fn has_one_way(&self) -> bool {
        let last = self.obstacles.ways.last();
        last.is_some_and(|last| shape::is_plain_course(self, last))
    }

    pub fn has_teams_apart(&self) -> bool {
        let spawns = |team: i32| {
            let entities = self.survey.map.entities.iter();
            let own = entities.filter(move |entity| team_of(entity) == Some(team));
            Vec::from_iter(own.map(|entity| entity.pose.origin))
        };
        let (ones, others) = (spawns(2), spawns(3));
        let is_apart = |one: &Vec3| others.iter().all(|other| one.distance(*other) > APART);
        !ones.is_empty() && !others.is_empty() && ones.iter().all(is_apart)
    }

    /// The runners' way to where a teleport leads, if it is touched at the end of `way`.
    pub fn arrival(&self, teleport: usize, way: &Way) -> Option<&Way> {
        let from = self.survey.ground.regions[way.region].middle();
        self.runners.to(self.survey.landing(teleport, from)?)
    }

    /// Around where a teleport puts a runner. Its floor is there, so the dead can come back to it.
    pub fn arrival_box(&self, teleport: usize, way: &Way) -> [Vec3; 2] {
        let regions = self.survey.ground.regions;
        let from = regions[way.previous.unwrap_or(way.region)].middle();
        let at = self.survey.arrival(teleport, from).unwrap_or(from).round();
        [
            at - Vec3::new(48.0, 48.0, 0.0),
            at + Vec3::new(48.0, 48.0, ground::STANDING_HEIGHT),
        ]
    }

    pub fn why_no_finish(&self) -> String {
        let guns = self
            .survey
            .map
            .entities
            .iter()
            .filter(|entity| clues::is_gun(entity))
            .count();
        let has_traps =
            self.obstacles.kind == ObstacleKind::Traps && self.obstacles.ways.len() >= 3;
        if self.runners.all().next().is_none() {
            "no floor was found at its spawns".into()
        } else if has_traps {
            "the runners find no duel, weapons, teleport or room after the last trap".into()
        } else if self.has_teams_apart() {
            "it is an arena, in which two teams spawn apart and nothing marks an end".into()
        } else if guns >= 4 && !self.has_one_way() {
            format!("it is an arena with {guns} guns, in which nothing marks an end")
        } else if self.is_small() && !self.has_one_way() && !self.takes_skill() {
            "it is an arena, in which no way leads far from the spawns and nothing marks an end"
                .into()
        } else {
            "nothing marks an end, and no one way leads past its obstacles".into()
        }
    }
}

/// The regions in which a role's spawns stand, and their team if they have just one.
fn spawns_of(survey: &Survey, role: &str) -> (Vec<usize>, Option<i32>) {
    let places = || survey.map.with_role(role);
    let mut teams = places().map(|place| team_of(&survey.map.entities[place.entity?]));
    let first = teams.next().flatten();
    let team = first.filter(|_| teams.all(|team| team == first));
    let regions = places().filter_map(|place| survey.ground.under(place.origin));
    (regions.collect(), team)
}

fn team_of(spawn: &Entity) -> Option<i32> {
    match spawn.class.as_str() {
        "info_player_terrorist" => Some(2),
        "info_player_counterterrorist" => Some(3),
        "info_player_teamspawn" => Some(spawn.float("TeamNum") as i32).filter(|&team| team > 1),
        _ => None,
    }
}
