//! Infers the start, the stages and the finish of a course, for [`Plugin::infer`](crate::Plugin::infer).
//!
//! ```
//! use dotbsp_plugin::{course::Course, inference::Inferences, map::Map, regions::Regions};
//!
//! fn infer(map: &Map, regions: &Regions, inferences: &mut Inferences) {
//!     let course = Course::new("runner_spawn", "finish").stage("checkpoint");
//!     course.infer(map, regions, inferences);
//! }
//! ```

mod clues;
mod far_end;
mod finish;
mod ground;
mod obstacles;
mod patch;
mod search;
mod survey;
mod wiring;
mod words;

use crate::inference::{Inferences, InferredPlace};
use crate::map::{Entity, Map};
use crate::regions::Regions;
use glam::Vec3;
use obstacles::{Activator, ObstacleKind, Obstacles, SLACK};
use search::{Step, Way, Ways};
use survey::{Survey, is_button};
use words::Meanings;

/// Two teams whose nearest spawns are farther apart than this are meant to fight.
const APART: f32 = 768.0;
/// By the length of the longest way in it.
const LARGEST_ARENA: f32 = 8192.0;
/// Spawns that spread wider than this are no starting line.
const WIDEST_START: f32 = 1536.0;
/// How far a start reaches around the spawns.
const START_MARGIN: Vec3 = Vec3::new(24.0, 24.0, 0.0);

/// A game's names for the roles of a course.
#[derive(Debug, Clone, Copy)]
pub struct Course<'a> {
    spawn: &'a str,
    finish: &'a str,
    start: Option<&'a str>,
    stage: Option<&'a str>,
    activator: Option<&'a str>,
    takes_buttons: bool,
}

/// All that is known of a map before its finish is looked for.
struct Reading<'a> {
    survey: Survey<'a>,
    /// The runners' team, if their spawns are all of one.
    team: Option<i32>,
    runners: Ways,
    activator: Option<Activator>,
    obstacles: Obstacles,
}

impl<'a> Course<'a> {
    /// The roles of the runners' spawns, which rows must give, and of the finish.
    pub const fn new(spawn: &'a str, finish: &'a str) -> Self {
        Self {
            spawn,
            finish,
            start: None,
            stage: None,
            activator: None,
            takes_buttons: false,
        }
    }

    /// Also infers a start: a box around the spawns.
    #[must_use]
    pub const fn start(mut self, role: &'a str) -> Self {
        self.start = Some(role);
        self
    }

    /// Also infers stages: where each teleport on the way to the finish leads. The first of them
    /// has the role `stage_2` as well, and so on.
    #[must_use]
    pub const fn stage(mut self, role: &'a str) -> Self {
        self.stage = Some(role);
        self
    }

    /// For a game in which a player with this spawn sets off traps. Those then measure the course.
    #[must_use]
    pub const fn activator(mut self, spawn: &'a str) -> Self {
        self.activator = Some(spawn);
        self
    }

    /// For a game in which pressing a button can start and end a run. Otherwise the floor in front of it does.
    #[must_use]
    pub const fn buttons(mut self) -> Self {
        self.takes_buttons = true;
        self
    }

    /// Adds the roles that the map lacks, or else the reason why it has no finish.
    pub fn infer(&self, map: &Map, regions: &Regions, inferences: &mut Inferences) {
        if !map.has(self.finish) {
            let reading = &Reading::new(self, map, regions);
            let Some(finish) = finish::find(reading, self.takes_buttons) else {
                let (role, why) = (self.finish, reading.why_no_finish());
                let advice = "give that role to an entity or a box";
                inferences
                    .unsuited
                    .push(format!("it has no {role}: {why}; {advice}"));
                return;
            };
            for (place, evidence) in &finish.places {
                inferences.add(self.finish, *place, evidence);
            }
            if let Some(role) = self.stage
                && !map.has(role)
            {
                add_stages(reading, &finish.way, role, inferences);
            }
        }
        if let Some(role) = self.start
            && !map.has(role)
        {
            self.add_start(map, role, inferences);
        }
    }

    /// A run that cannot start cannot end, so a start is only what every runner leaves or presses.
    fn add_start(&self, map: &Map, role: &str, inferences: &mut Inferences) {
        let spawns = || map.with_role(self.spawn).map(|place| place.origin);
        let (Some(low), Some(high)) = (spawns().reduce(Vec3::min), spawns().reduce(Vec3::max))
        else {
            return;
        };
        let is_start_button = |entity: &Entity| {
            let name = Meanings::of(&entity.name);
            let is_near = entity.pose.origin.distance(low.midpoint(high)) < WIDEST_START;
            is_button(entity) && name.has("start") && !name.is_of_a_part() && is_near
        };
        let ends_by_button = inferences.roles.iter().any(|inferred| {
            matches!(inferred.place, InferredPlace::Entity(end) if is_button(&map.entities[end]))
        });
        if ends_by_button && let Some(button) = map.entities.iter().position(is_start_button) {
            let evidence = format!(
                "{} is named as a start, and is near the spawns",
                map.entities[button].name
            );
            inferences.add(role, InferredPlace::Entity(button), &evidence);
        } else if (high - low).max_element() <= WIDEST_START {
            let top = high + START_MARGIN + Vec3::Z * ground::STANDING_HEIGHT;
            let place = InferredPlace::Box([low - START_MARGIN, top]);
            inferences.add(role, place, "the runners spawn there");
        }
    }
}

fn add_stages(reading: &Reading, finish: &Way, role: &str, inferences: &mut Inferences) {
    let mut number = 1;
    let mut last_length = 0.0;
    for way in reading.runners.route(finish) {
        // A teleport out of the spawn, or into the room of the finish, begins no stage.
        if let Step::Teleport(teleport) = way.step
            && way.length > last_length + 3.0 * SLACK
            && way.length < finish.length - 3.0 * SLACK
        {
            number += 1;
            last_length = way.length;
            let label = reading.survey.map.entities[teleport].label();
            let evidence = format!(
                "{label} teleports the runners on, {:.0} units along the course",
                way.length
            );
            let place = InferredPlace::Box(reading.arrival_box(teleport, way));
            inferences.add(role, place, &evidence);
            inferences.add(&format!("stage_{number}"), place, &evidence);
        }
    }
}

impl<'a> Reading<'a> {
    fn new(course: &Course, map: &'a Map, regions: &'a Regions) -> Self {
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
    fn farthest_sure(&self) -> f32 {
        let sure = self.runners.all().filter(|way| way.guessed == 0.0);
        sure.map(|way| way.length).fold(0.0, f32::max)
    }

    fn takes_skill(&self) -> bool {
        let last = self.obstacles.ways.last();
        last.is_some_and(|last| finish::takes_skill(self, last))
    }

    fn is_small(&self) -> bool {
        self.runners.all().all(|way| way.length < LARGEST_ARENA)
    }

    /// Whether the way to the last obstacle leads past most of the others.
    fn has_one_way(&self) -> bool {
        let last = self.obstacles.ways.last();
        last.is_some_and(|last| finish::is_plain_course(self, last))
    }

    fn has_teams_apart(&self) -> bool {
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
    fn arrival(&self, teleport: usize, way: &Way) -> Option<&Way> {
        let ground = &self.survey.ground;
        let at = self
            .survey
            .arrival(teleport, ground.regions[way.region].middle())?;
        self.runners.to(ground.under(at)?)
    }

    /// Around where a teleport puts a runner. Its floor is there, so the dead can come back to it.
    fn arrival_box(&self, teleport: usize, way: &Way) -> [Vec3; 2] {
        let regions = self.survey.ground.regions;
        let from = regions[way.previous.unwrap_or(way.region)].middle();
        let at = self.survey.arrival(teleport, from).unwrap_or(from).round();
        [
            at - Vec3::new(48.0, 48.0, 0.0),
            at + Vec3::new(48.0, 48.0, ground::STANDING_HEIGHT),
        ]
    }

    fn why_no_finish(&self) -> String {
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
