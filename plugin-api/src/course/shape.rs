//! Whether a route looks like a course: long, hard, and past most of the obstacles.

use super::Reading;
use super::ground::STEP;
use super::obstacles::ObstacleKind;
use super::search::{Step, Way};

/// No course is shorter.
pub(super) const SHORTEST_COURSE: f32 = 768.0;
/// Where nothing in the map's logic marks the end, the route must have this many jumps over danger,
const LEAST_JUMPS: usize = 6;
/// or else this many jumps that land higher, and gain this much height.
const LEAST_CLIMBS: usize = 12;
const LEAST_HEIGHT: f32 = 512.0;
/// It must also lead past this share of the obstacles.
const LEAST_ALONG: f32 = 0.6;

/// Whether the route to a place is a course by its shape alone.
pub(super) fn is_plain_course(reading: &Reading, way: &Way) -> bool {
    let obstacles = &reading.obstacles;
    if way.guessed > obstacles.guessed() || way.length < SHORTEST_COURSE {
        return false;
    }
    let route = reading.runners.route(way);
    let is_hard = match obstacles.kind {
        ObstacleKind::Traps => return obstacles.ways.len() >= 3,
        ObstacleKind::JumpsOverDanger => {
            route
                .iter()
                .filter(|way| matches!(way.step, Step::Leap(Some(_))))
                .count()
                >= LEAST_JUMPS
        }
        ObstacleKind::Jumps => false,
    };
    (is_hard || (is_a_climb(reading, &route) && !reading.has_teams_apart()))
        && obstacles.share_along(&reading.survey, &route) >= LEAST_ALONG
}

/// Whether the route to a place has many jumps, or many climbs.
pub(super) fn takes_skill(reading: &Reading, way: &Way) -> bool {
    let route = reading.runners.route(way);
    let jumps = route.iter().filter(|way| matches!(way.step, Step::Leap(_)));
    jumps.count() >= 2 * LEAST_CLIMBS || is_a_climb(reading, &route)
}

pub(super) fn is_a_climb(reading: &Reading, route: &[&Way]) -> bool {
    let floor = |way: &Way| reading.survey.ground.regions[way.region].floor;
    let mut rises = Vec::new();
    for pair in route.windows(2) {
        let rise = floor(pair[1])[0].z - floor(pair[0])[1].z;
        let least = match pair[1].step {
            Step::Leap(_) => 0.0,
            Step::Walk => STEP,
            _ => continue,
        };
        if rise > least {
            rises.push(rise);
        }
    }
    rises.len() >= LEAST_CLIMBS && rises.iter().sum::<f32>() >= LEAST_HEIGHT
}
