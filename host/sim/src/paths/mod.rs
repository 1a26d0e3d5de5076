//! The service `find_path`: an A* search over [`steps`] on a grid, among the solids as they now stand.
//!
//! It is for characters that must decide within a tick, and so knows only walking, jumping, ladders
//! and water. The bot that proves a course has a slower navigator of its own, which rehearses.

mod steps;
mod terrain;

pub(crate) use steps::StepCache;

use crate::Sim;
use crate::budget::PATH_PLACES;
use dotbsp_plugin::component::{EntityId, Gait, Waypoint};
use foldhash::HashMap;
use glam::{IVec3, Vec3};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use steps::{CELL, Step, Walker};

/// A path ends this near to its goal.
const NEAR: f32 = 48.0;
/// Multiplies the distance that is left. The search is many times quicker, and a path at most this much longer.
const HASTE: f32 = 1.3;

/// A place that the search has come to.
struct Visit {
    step: Step,
    /// From the start.
    cost: f32,
    previous: Option<usize>,
}

pub(crate) fn find_path(
    sim: &Sim,
    from: Vec3,
    to: Vec3,
    player: Option<EntityId>,
    avoid: &[EntityId],
) -> Option<Vec<Waypoint>> {
    let walker = Walker::new(sim, player, avoid);
    let mut visits = vec![Visit {
        step: walker.first_step(from)?,
        cost: 0.0,
        previous: None,
    }];
    let distance_left = |place: Vec3| walker.nearest_point(place, to).distance(to);
    // For each cell, its cheapest visit. The table is only looked up, so its order decides nothing.
    let mut best = HashMap::<IVec3, usize>::default();
    // The bits of a float that is not negative sort as it does.
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    let mut searched = 0;
    while let Some(Reverse((_, at))) = open.pop() {
        let (place, cost) = (visits[at].step.place, visits[at].cost);
        if *best.entry(cell_of(place)).or_insert(at) != at {
            continue;
        }
        if distance_left(place) <= NEAR && walker.is_in_the_open(place, to) {
            return Some(waypoints(&visits, at));
        }
        searched += 1;
        if searched > PATH_PLACES {
            return None;
        }
        for &step in walker.steps_from(place).iter() {
            let cost = cost + step.cost;
            let known = best.get(&cell_of(step.place));
            if known.is_some_and(|&known| visits[known].cost <= cost + CELL) {
                continue;
            }
            let estimate = cost + HASTE * distance_left(step.place);
            best.insert(cell_of(step.place), visits.len());
            open.push(Reverse((estimate.to_bits(), visits.len())));
            let previous = Some(at);
            visits.push(Visit {
                step,
                cost,
                previous,
            });
        }
    }
    None
}

fn cell_of(place: Vec3) -> IVec3 {
    (place / CELL).round().as_ivec3()
}

/// From the start to a visit. Plain steps in one direction become one.
fn waypoints(visits: &[Visit], last: usize) -> Vec<Waypoint> {
    let back = std::iter::successors(Some(last), |&at| visits[at].previous);
    let mut path: Vec<Waypoint> = Vec::new();
    for at in Vec::from_iter(back).into_iter().rev() {
        let step = visits[at].step;
        let is_plain = |gait, obstacle: Option<EntityId>| gait == Gait::Walk && obstacle.is_none();
        if let [.., before, last] = &path[..]
            && is_plain(last.gait, last.obstacle)
            && is_plain(step.gait, step.obstacle)
        {
            let way = (last.place - before.place).normalize_or_zero();
            if way.abs_diff_eq((step.place - last.place).normalize_or_zero(), 1e-3) {
                path.pop();
            }
        }
        let mut waypoint = Waypoint::default();
        waypoint.place = step.place;
        waypoint.gait = step.gait;
        waypoint.obstacle = step.obstacle;
        path.push(waypoint);
    }
    path
}
