//! A stretch of floor, and the boxes that cover it.

use super::ground::{STANDING_HEIGHT, STEP, gap_between};
use super::search::Way;
use super::{Reading, obstacles::SLACK};
use crate::regions::RegionKind;
use glam::Vec3;

/// It bounds the work on broken ground.
const MOST_REGIONS: usize = 96;
/// A region overhangs its floor. With this much taken off, a player who falls short touches nothing.
const INSET: f32 = 16.0;
const MOST_BOXES: usize = 4;

/// Floor that can be walked without a jump, and that lies no earlier in the course than where it began.
pub(super) struct Patch {
    /// The largest first.
    floors: Vec<[Vec3; 2]>,
}

impl Patch {
    /// It spreads at most `radius` from the region in which a way ends.
    pub fn around(reading: &Reading, way: &Way, radius: f32) -> Self {
        let ground = &reading.survey.ground;
        let first = &ground.regions[way.region];
        let mut members = vec![way.region];
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            next += 1;
            let [low, high] = ground.regions[member].floor;
            for exit in ground.exits(member) {
                let region = &ground.regions[exit.to];
                let is_a_step =
                    region.floor[0].z <= high.z + STEP && low.z <= region.floor[1].z + STEP;
                let is_no_earlier = |other: &Way| other.length >= way.length - SLACK;
                if region.kind == RegionKind::Floor
                    && region.entity == first.entity
                    && is_a_step
                    && gap_between(first.floor, region.floor) <= radius
                    && members.len() < MOST_REGIONS
                    && reading.runners.to(exit.to).is_some_and(is_no_earlier)
                    && !members.contains(&exit.to)
                {
                    members.push(exit.to);
                }
            }
        }
        let mut floors = Vec::from_iter(members.iter().map(|&member| ground.regions[member].floor));
        while join_two(&mut floors) {}
        floors.sort_by(|a, b| area(b).total_cmp(&area(a)));
        Self { floors }
    }

    /// Whether it is a platform or a room, and not a block, a ledge or the top of a wall.
    pub fn is_roomy(&self) -> bool {
        let is_wide = |[low, high]: &[Vec3; 2]| (high - low).truncate().min_element() >= 80.0;
        self.floors.iter().any(is_wide)
            && self.floors.iter().map(area).sum::<f32>() >= 144.0 * 144.0
    }

    pub fn boxes(&self) -> Vec<[Vec3; 2]> {
        let largest = area(&self.floors[0]);
        let large = self
            .floors
            .iter()
            .take(MOST_BOXES)
            .filter(|floor| area(floor) >= largest / 4.0);
        Vec::from_iter(large.map(|&[low, high]| {
            let inset = ((high - low) / 2.0 - 4.0)
                .min(Vec3::splat(INSET))
                .with_z(0.0);
            [
                (low + inset).floor(),
                (high - inset + Vec3::Z * STANDING_HEIGHT).ceil(),
            ]
        }))
    }
}

fn area([low, high]: &[Vec3; 2]) -> f32 {
    (high - low).truncate().element_product()
}

/// Replaces two floors that make one rectangle with that. Returns false if no two do.
fn join_two(floors: &mut Vec<[Vec3; 2]>) -> bool {
    for second in 1..floors.len() {
        for first in 0..second {
            let [a, b] = [floors[first], floors[second]];
            let both = [a[0].min(b[0]), a[1].max(b[1])];
            if area(&both) == area(&a) + area(&b) && both[1].z - both[0].z <= STANDING_HEIGHT {
                floors[first] = both;
                floors.remove(second);
                return true;
            }
        }
    }
    false
}
