//! What a runner must get past: an activator's traps, or else jumps. They measure how much of the
//! course lies before a place.

use super::search::{Step, Way, Ways};
use super::survey::{Survey, bounds, is_button};
use crate::regions::RegionKind;
use glam::Vec3;
use std::collections::BTreeSet;

/// How far from a trap the runners may pass.
const TRAP_REACH: Vec3 = Vec3::new(48.0, 48.0, 128.0);
/// Two ways whose lengths differ by less than this end at much the same stage of the course.
pub(super) const SLACK: f32 = 256.0;
/// An obstacle that is farther than this from a route is not on it.
const BESIDE: f32 = 768.0;
/// Fewer jumps over danger than this do not make a course.
const LEAST_JUMPS: usize = 8;
/// A block of a course stands at most this high above the teleport or the hazard under it.
const BLOCK_HEIGHT: f32 = 192.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ObstacleKind {
    Traps,
    JumpsOverDanger,
    Jumps,
}

pub(super) struct Obstacles {
    pub kind: ObstacleKind,
    /// The runners' way to each, the shortest first.
    pub ways: Vec<Way>,
}

/// The player who sets the traps off.
pub(super) struct Activator {
    pub team: Option<i32>,
    pub ways: Ways,
    /// The buttons that they can press.
    pub buttons: BTreeSet<usize>,
    /// The regions of their spawns, and those in front of their buttons.
    pub posts: BTreeSet<usize>,
}

impl Activator {
    pub fn new(survey: &Survey, spawns: &[usize], team: Option<i32>, runners: &Ways) -> Self {
        let ways = Ways::from(survey, spawns, team, false);
        let mut buttons = BTreeSet::new();
        let mut posts = BTreeSet::from_iter(spawns.iter().copied());
        for (button, _) in survey.entities().filter(|(_, entity)| is_button(entity)) {
            let spots = survey.spots(button);
            // In some maps the activator can walk on into the course, and to its buttons.
            if let Some(way) = ways.to_any(spots)
                && runners
                    .to_any(spots)
                    .is_none_or(|other| other.guessed > 0.0 || other.length > way.length)
            {
                buttons.insert(button);
                posts.insert(way.region);
            }
        }
        Self {
            team,
            ways,
            buttons,
            posts,
        }
    }
}

impl Obstacles {
    /// A trap is what a button does to a place that the runners come to before they come to the button.
    pub fn traps(survey: &Survey, runners: &Ways, activator: &Activator) -> Self {
        let mut ways = Vec::new();
        for (button, _) in survey.entities().filter(|(_, entity)| is_button(entity)) {
            let spots = survey.spots(button);
            let mut struck = struck_by(survey, button);
            // A button often changes something beside it too, to show that it is spent.
            if let Some(post) = activator.ways.to_any(spots) {
                let is_beside = |way: &Way| (way.length - post.length).abs() < 2.0 * SLACK;
                struck.retain(|&region| !activator.ways.to(region).is_some_and(is_beside));
            }
            let Some(way) = runners.to_any(&struck) else {
                continue;
            };
            let comes_later = |to_button: &Way| {
                to_button.guessed > way.guessed || to_button.length > way.length + 4.0 * SLACK
            };
            if activator.buttons.contains(&button) || runners.to_any(spots).is_none_or(comes_later)
            {
                ways.push(*way);
            }
        }
        Self::sorted(ObstacleKind::Traps, ways)
    }

    /// The landings of jumps. Those that only a guess leads to count if they look like blocks of a course.
    pub fn jumps(survey: &Survey, runners: &Ways) -> Self {
        let regions = survey.ground.regions;
        let landings = runners.all().filter(|way| {
            let can_stand = matches!(
                regions[way.region].kind,
                RegionKind::Floor | RegionKind::Door
            );
            can_stand && matches!(way.step, Step::Leap(_)) && !way.is_aside
        });
        let landings = Vec::from_iter(landings.copied());
        let over_danger = Vec::from_iter(landings.iter().copied().filter(|way| {
            let Step::Leap(Some(danger)) = way.step else {
                return false;
            };
            let height = regions[way.region].floor[0].z - regions[danger].floor[0].z;
            way.guessed == 0.0 || height <= BLOCK_HEIGHT
        }));
        if over_danger.len() >= LEAST_JUMPS {
            return Self::sorted(ObstacleKind::JumpsOverDanger, over_danger);
        }
        let sure = landings.into_iter().filter(|way| way.guessed == 0.0);
        Self::sorted(ObstacleKind::Jumps, sure.collect())
    }

    fn sorted(kind: ObstacleKind, mut ways: Vec<Way>) -> Self {
        ways.sort_by(|a, b| a.length.total_cmp(&b.length));
        Self { kind, ways }
    }

    /// The share of them, from 0 to 1, that a runner can come to before the end of a way.
    pub fn share_before(&self, way: &Way) -> f32 {
        let before = self
            .ways
            .partition_point(|it| it.length <= way.length + SLACK);
        before as f32 / self.ways.len().max(1) as f32
    }

    /// The share of them that lie along a route. It is small where a map has many ways to go.
    pub fn share_along(&self, survey: &Survey, route: &[&Way]) -> f32 {
        let middle = |way: &Way| survey.ground.regions[way.region].middle();
        let points = Vec::from_iter(route.iter().map(|way| middle(way)));
        let along = self.ways.iter().filter(|way| {
            let at = middle(way);
            points
                .iter()
                .any(|point| point.distance_squared(at) < BESIDE * BESIDE)
        });
        along.count() as f32 / self.ways.len().max(1) as f32
    }

    /// How much has to be guessed to get past all of them but one, which may lie off the course.
    pub fn guessed(&self) -> f32 {
        let mut guessed = Vec::from_iter(self.ways.iter().map(|way| way.guessed));
        guessed.sort_by(f32::total_cmp);
        guessed.into_iter().nth_back(1).unwrap_or(0.0)
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            ObstacleKind::Traps => "traps",
            ObstacleKind::JumpsOverDanger => "jumps over a teleport or a hazard",
            ObstacleKind::Jumps => "jumps",
        }
    }
}

/// The regions around all that a button moves, breaks or switches on.
fn struck_by(survey: &Survey, button: usize) -> Vec<usize> {
    let effects = survey.wiring.effects(button).iter();
    let receivers = BTreeSet::from_iter(effects.filter_map(|effect| effect.receiver));
    let mut regions = Vec::new();
    for number in receivers {
        let entity = &survey.map.entities[number];
        let has_substance = entity.bulk.is_some() || entity.component == "explosion";
        if has_substance && !is_button(entity) {
            let [low, high] = bounds(entity);
            regions.extend(
                survey
                    .ground
                    .touching([low - TRAP_REACH, high + TRAP_REACH]),
            );
        }
    }
    regions
}
