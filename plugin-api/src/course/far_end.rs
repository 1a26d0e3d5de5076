//! The finish of a course that nothing marks, found by its shape.

use super::Reading;
use super::clues::{Clue, is_doorway};
use super::finish::{Finish, how_far};
use super::obstacles::{ObstacleKind, SLACK};
use super::patch::Patch;
use super::search::{Step, Way};
use super::shape::{is_a_climb, is_plain_course};
use super::survey::is_teleport;
use crate::inference::InferredPlace;
use crate::regions::RegionKind;

/// A stretch of a course has at least this many jumps over danger. Fewer are a stroll along the top of a wall.
const STRETCH: usize = 3;
/// A teleport this near to the last platform belongs to it.
const NEAR: f32 = 768.0;
/// The share of the obstacles that must come before the far end.
const LEAST_SHARE: f32 = 0.8;

/// The farthest roomy floor after the last trap, or at the top of a climb.
pub(super) fn farthest_floor(reading: &Reading) -> Option<Finish> {
    let obstacles = &reading.obstacles;
    let guessed = obstacles.guessed();
    let mut ends = Vec::from_iter(
        reading
            .runners
            .all()
            .filter(|way| way.guessed <= guessed && !way.is_aside),
    );
    ends.retain(|way| obstacles.share_before(way) >= 0.95);
    // There must be room beyond the last trap, or the finish would lie in front of it.
    if obstacles.kind == ObstacleKind::Traps {
        let last = obstacles.ways.iter().rfind(|way| way.guessed <= guessed)?;
        ends.retain(|way| way.length > last.length + SLACK && is_by_a_late_trap(reading, way));
    }
    ends.sort_by(|a, b| b.length.total_cmp(&a.length));
    let (way, patch) = ends
        .into_iter()
        .find_map(|way| Some((way, platform(reading, way)?)))?;
    let what = if obstacles.kind == ObstacleKind::Traps {
        "it is the far end of the course, past the last trap"
    } else if climb_goes_on(reading, way) {
        return None;
    } else {
        "it is the top of the climb"
    };
    is_plain_course(reading, way).then(|| finish(reading, way, &patch, what))
}

/// The platform on which the last stretch of jumps ends, or the room to which a teleport there leads.
/// With a prize, it is the last stretch before that.
pub(super) fn after_the_last_jump(reading: &Reading, prize: Option<&Clue>) -> Option<Finish> {
    let mut landings = match prize {
        Some(prize) => reading.runners.route(&prize.way),
        None => Vec::from_iter(&reading.obstacles.ways),
    };
    landings
        .retain(|way| is_over_danger(way) && reading.obstacles.share_before(way) >= LEAST_SHARE);
    let mut ends = landings
        .into_iter()
        .rev()
        .filter(|way| ends_a_stretch(reading, way))
        .peekable();
    let last = *ends.peek()?;
    // The last landing may be a block beside the platform, or one from which the runner goes on otherwise.
    let near_the_last = ends.take_while(|way| way.length >= last.length - NEAR);
    let mut ends = near_the_last.chain(soon_after(reading, last));
    let (way, patch) = ends.find_map(|way| Some((way, platform(reading, way)?)))?;
    let goes_on = match prize {
        Some(prize) => prize.way.length > way.length + 2.0 * NEAR,
        None => has_a_later_stage(reading, way),
    };
    if goes_on || !is_plain_course(reading, way) {
        return None;
    }
    let prize = prize.map_or(String::new(), |prize| {
        format!(
            ", after which {} {}",
            prize.subject(reading),
            prize.evidence
        )
    });
    Some(match room_beyond(reading, way) {
        Some((way, room)) => finish(
            reading,
            way,
            &room,
            &format!("a teleport leads there from the last platform{prize}"),
        ),
        None => finish(
            reading,
            way,
            &patch,
            &format!("it is the last platform{prize}"),
        ),
    })
}

/// Whether the course goes on after a platform by other means than jumps over danger: by a climb, or
/// by a stage, such as one of surf ramps, in which a teleport sends those who fail back to it.
fn has_a_later_stage(reading: &Reading, platform: &Way) -> bool {
    let (survey, runners) = (&reading.survey, &reading.runners);
    let is_later = |way: &&Way| !way.is_aside && way.length > platform.length + SLACK;
    let catches_those_who_fail = |way: &Way| {
        let region = &survey.ground.regions[way.region];
        let teleport = region
            .entity
            .filter(|_| region.kind == RegionKind::Teleport);
        let Some(teleport) = teleport.filter(|&it| !is_doorway(&survey.map.entities[it])) else {
            return false;
        };
        let Some(back) = reading.arrival(teleport, way) else {
            return false;
        };
        back.step != Step::Teleport(teleport)
            && back.length >= platform.length - SLACK
            && back.length < way.length
    };
    let later = || runners.all().filter(is_later);
    let sure = later().filter(|way| way.guessed <= platform.guessed);
    let climbs_on = sure
        .max_by(|a, b| a.length.total_cmp(&b.length))
        .is_some_and(|farthest| {
            let route = runners.route(farthest);
            is_a_climb(reading, &Vec::from_iter(route.into_iter().filter(is_later)))
        });
    climbs_on || later().any(catches_those_who_fail)
}

/// The ways that go on from one, for a short distance. The shortest come first.
fn soon_after<'a>(reading: &'a Reading, last: &Way) -> Vec<&'a Way> {
    let mut ways = Vec::from_iter(reading.runners.all().filter(|way| {
        (last.length..=last.length + NEAR).contains(&way.length)
            && !way.is_aside
            && reading
                .runners
                .route(way)
                .iter()
                .any(|on| on.region == last.region)
    }));
    ways.sort_by(|a, b| a.length.total_cmp(&b.length));
    ways
}

/// A way that runs back under the course, or along its walls, grows long too.
fn is_by_a_late_trap(reading: &Reading, way: &Way) -> bool {
    let middle = |way: &Way| reading.survey.ground.regions[way.region].middle();
    let distance = |trap: &Way| middle(trap).distance(middle(way));
    let traps = reading.obstacles.ways.iter();
    let nearest = traps.min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.is_some_and(|trap| reading.obstacles.share_before(trap) >= 0.95)
}

fn is_over_danger(way: &Way) -> bool {
    matches!(way.step, Step::Leap(Some(_)))
}

fn ends_a_stretch(reading: &Reading, way: &Way) -> bool {
    let back = reading.runners.route(way).into_iter().rev();
    let unbroken = back.take_while(|way| matches!(way.step, Step::Walk | Step::Leap(_)));
    unbroken.filter(|way| is_over_danger(way)).count() >= STRETCH
}

/// Whether a guess leads much higher, so that the graph has only lost the way.
fn climb_goes_on(reading: &Reading, top: &Way) -> bool {
    let regions = reading.survey.ground.regions;
    let height = regions[top.region].floor[1].z;
    let higher = reading.runners.all().filter(|way| {
        let region = &regions[way.region];
        region.kind == RegionKind::Floor
            && matches!(way.step, Step::Leap(_))
            && region.floor[0].z > height + 128.0
    });
    higher.count() * 10 > reading.obstacles.ways.len()
}

fn platform(reading: &Reading, way: &Way) -> Option<Patch> {
    let region = &reading.survey.ground.regions[way.region];
    let is_firm = region.kind == RegionKind::Floor && region.entity.is_none();
    is_firm
        .then(|| Patch::around(reading, way, NEAR))
        .filter(Patch::is_roomy)
}

fn room_beyond<'a>(reading: &'a Reading, last: &Way) -> Option<(&'a Way, Patch)> {
    let is_beyond = |way: &&Way| {
        let is_by_doorway =
            matches!(way.step, Step::Teleport(by) if is_teleport(&reading.survey.map.entities[by]));
        is_by_doorway
            && !way.is_aside
            && way.guessed <= last.guessed
            && (way.length - last.length).abs() <= NEAR
    };
    let arrivals = reading.runners.all().filter(is_beyond);
    let arrivals = Vec::from_iter(arrivals.filter(|way| way.length >= last.length - NEAR / 3.0));
    // Of several teleports, a runner may take any.
    let [way] = arrivals[..] else { return None };
    Some((way, platform(reading, way)?))
}

fn finish(reading: &Reading, way: &Way, patch: &Patch, what: &str) -> Finish {
    let evidence = format!("{what}; {}", how_far(reading, way));
    let boxes = patch.boxes().into_iter();
    Finish {
        way: *way,
        places: Vec::from_iter(boxes.map(|it| (InferredPlace::Box(it), evidence.clone()))),
    }
}
