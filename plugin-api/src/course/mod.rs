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
mod reading;
mod search;
mod shape;
mod survey;
mod wiring;
mod words;

use crate::inference::{Inferences, InferredPlace};
use crate::map::{Entity, Map};
use crate::regions::Regions;
use glam::Vec3;
use obstacles::SLACK;
use reading::Reading;
use search::{Step, Way};
use survey::is_button;
use words::Meanings;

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
