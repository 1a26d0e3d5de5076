//! Weighs the clues against the obstacles, and names the finish.

use super::Reading;
use super::clues::{self, Clue, ClueKind};
use super::far_end;
use super::obstacles::{ObstacleKind, SLACK};
use super::patch::Patch;
use super::search::{Step, Way};
use super::shape::{SHORTEST_COURSE, is_plain_course, takes_skill};
use super::survey::{is_button, is_volume};
use super::words::Meanings;
use crate::inference::InferredPlace;
use crate::regions::RegionKind;

/// A clue with a share of the obstacles behind it that is this much smaller than another's is not the end.
const NEARLY: f32 = 0.07;

/// How far a finish spreads around a clue that is no trigger.
const PATCH_RADIUS: f32 = 192.0;

pub(super) struct Finish {
    pub way: Way,
    pub places: Vec<(InferredPlace, String)>,
}

pub(super) fn find(reading: &Reading, can_be_a_button: bool) -> Option<Finish> {
    let mut clues = clues::gather(reading);
    clues.retain(|clue| is_late_enough(reading, clue) && is_believable(reading, clue));
    // What lies beyond a choice of duels or of bonuses comes after the course.
    let choices = clues
        .iter()
        .filter(|clue| matches!(clue.kind, ClueKind::Choice | ClueKind::Hub));
    let choices = Vec::from_iter(choices.filter_map(|clue| clue.entity));
    clues.retain(|clue| {
        let is_by_choice =
            |way: &&Way| matches!(way.step, Step::Teleport(by) if choices.contains(&by));
        !reading.runners.route(&clue.way).iter().any(is_by_choice)
    });
    let (firm, weak): (Vec<_>, Vec<_>) = clues.iter().partition(|clue| clue.kind <= ClueKind::Hub);
    let best = earliest_of_the_last(reading, weak);
    if let Some(firm) = earliest_of_the_last(reading, firm)
        && !best.is_some_and(|weak| has_traps_between(reading, firm, weak))
    {
        return Some(at_clue(reading, firm, &clues, can_be_a_button));
    }
    let at_best = || Some(at_clue(reading, best?, &clues, can_be_a_button));
    let is_a_button = best.is_some_and(|best| best.kind == ClueKind::TimerButton);
    if reading.obstacles.kind == ObstacleKind::JumpsOverDanger && !is_a_button {
        far_end::after_the_last_jump(reading, best).or_else(at_best)
    } else {
        at_best().or_else(|| far_end::farthest_floor(reading))
    }
}

/// Whether a firm clue only ends a part of a deathrun. A choice of duels ends it all, even if
/// the duels have traps of their own.
fn has_traps_between(reading: &Reading, firm: &Clue, weak: &Clue) -> bool {
    let share = |clue: &Clue| reading.obstacles.share_before(&clue.way);
    reading.obstacles.kind == ObstacleKind::Traps
        && firm.kind != ClueKind::Choice
        && share(weak) > share(firm) + NEARLY
}

fn is_late_enough(reading: &Reading, clue: &Clue) -> bool {
    let obstacles = &reading.obstacles;
    let least_share = match clue.kind {
        // A way through a window or a secret can make the end seem early.
        ClueKind::Choice if reading.activator.is_some() => 0.3,
        ClueKind::StopsClock => 0.5,
        ClueKind::Choice
        | ClueKind::Duel
        | ClueKind::Announcement
        | ClueKind::NamedEnd
        | ClueKind::Hub => 0.75,
        ClueKind::NamedLast | ClueKind::TimerButton if obstacles.kind != ObstacleKind::Traps => {
            0.95
        }
        _ => 0.8,
    };
    // A map with no obstacles that the graph can see, such as a surf map, goes by length alone.
    let is_late = if obstacles.ways.is_empty() {
        clue.way.length >= least_share * reading.farthest_sure()
    } else {
        obstacles.share_before(&clue.way) >= least_share
    };
    is_late && clue.way.length >= SHORTEST_COURSE
}

/// Arenas have goals, winners and rooms of teleports too. So off a plain course, a clue must be
/// unmistakable, and the map must not be made for a fight.
fn is_believable(reading: &Reading, clue: &Clue) -> bool {
    if clue.kind == ClueKind::TimerButton {
        return takes_skill(reading, &clue.way) && !reading.has_teams_apart();
    }
    let is_unmistakable = match (clue.kind, clue.entity) {
        (ClueKind::NamedEnd, Some(number)) => {
            Meanings::of(&reading.survey.map.entities[number].name).is_plain
        }
        (ClueKind::Choice, _) => reading.activator.is_some(),
        (kind, _) => kind < ClueKind::Hub,
    };
    let is_for_a_fight = reading.activator.is_none() && reading.has_teams_apart();
    clue.kind == ClueKind::StopsClock
        || (is_unmistakable && !is_for_a_fight)
        || is_plain_course(reading, &clue.way)
}

/// Of the clues with the most obstacles behind them, the one that a runner comes to first.
fn earliest_of_the_last<'a>(reading: &Reading, mut clues: Vec<&'a Clue>) -> Option<&'a Clue> {
    let share = |clue: &Clue| reading.obstacles.share_before(&clue.way);
    let most = clues.iter().map(|clue| share(clue)).fold(0.0, f32::max);
    clues.retain(|clue| share(clue) >= most - NEARLY);
    let first = clues
        .iter()
        .map(|clue| clue.way.length)
        .fold(f32::MAX, f32::min);
    clues.retain(|clue| clue.way.length <= first + SLACK);
    clues.into_iter().min_by_key(|clue| clue.kind)
}

fn at_clue(reading: &Reading, best: &Clue, clues: &[Clue], can_be_a_button: bool) -> Finish {
    // A runner takes just one of a choice, so each is a finish.
    let is_like_it = |clue: &&Clue| {
        clue.kind == best.kind
            && clue.kind <= ClueKind::Duel
            && clue.way.length <= best.way.length + 4.0 * SLACK
    };
    let mut chosen = Vec::from_iter(clues.iter().filter(is_like_it));
    if chosen.is_empty() {
        chosen.push(best);
    }
    let mut places = Vec::new();
    for clue in chosen {
        let mut reasons = vec![clue.evidence.clone()];
        let others = clues
            .iter()
            .filter(|other| other.entity == clue.entity && other.kind != clue.kind);
        reasons.extend(others.map(|other| other.evidence.clone()));
        let evidence = format!(
            "{} {}; {}",
            clue.subject(reading),
            reasons.join(", "),
            how_far(reading, &clue.way)
        );
        for place in places_of(reading, clue, can_be_a_button) {
            if places.iter().all(|(known, _)| *known != place) {
                places.push((place, evidence.clone()));
            }
        }
    }
    Finish {
        way: best.way,
        places,
    }
}

/// A trigger is a place itself. For anything else, it is the floor there.
fn places_of(reading: &Reading, clue: &Clue, can_be_a_button: bool) -> Vec<InferredPlace> {
    if let Some(number) = clue.entity
        && clue.kind != ClueKind::Hub
    {
        let entity = &reading.survey.map.entities[number];
        let is_free = reading
            .survey
            .map
            .places
            .iter()
            .all(|place| place.entity != Some(number));
        if is_free && (is_volume(entity) || (is_button(entity) && can_be_a_button)) {
            return vec![InferredPlace::Entity(number)];
        }
    }
    let regions = reading.survey.ground.regions;
    let is_floor = |way: &&Way| regions[way.region].kind == RegionKind::Floor;
    // Those who arrive in the air drop onto a floor; one who is in a teleport has just left one.
    let below = reading
        .runners
        .all()
        .filter(|way| way.previous == Some(clue.way.region));
    let floor = if regions[clue.way.region].kind == RegionKind::Air {
        below
            .filter(is_floor)
            .min_by(|a, b| a.length.total_cmp(&b.length))
    } else {
        reading.runners.route(&clue.way).into_iter().rfind(is_floor)
    };
    let boxes = Patch::around(reading, floor.unwrap_or(&clue.way), PATCH_RADIUS).boxes();
    boxes.into_iter().map(InferredPlace::Box).collect()
}

pub(super) fn how_far(reading: &Reading, way: &Way) -> String {
    let obstacles = &reading.obstacles;
    let length = format!("it is {:.0} units along the course", way.length);
    if obstacles.ways.is_empty() {
        return length;
    }
    let share = 100.0 * obstacles.share_before(way);
    format!("{length}, after {share:.0}% of its {}", obstacles.name())
}
