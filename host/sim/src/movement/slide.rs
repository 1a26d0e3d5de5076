//! Moving by the velocity: along walls and slopes, and up steps.

use super::{Step, WALKABLE};
use crate::collide::{Mask, Sweep};
use glam::DVec3;

const BUMPS: usize = 4;
/// The highest lip between two faces of a slope that a body passes over.
const SEAM: f64 = 0.25;

impl<'a> Step<'a> {
    pub(super) fn sweep(&self, by: DVec3) -> Sweep<'a> {
        self.near.sweep(&self.hull(), by, Mask::PLAYER)
    }

    /// Moves as far as it can, and says what stopped it.
    pub(super) fn go(&mut self, by: DVec3) -> Sweep<'a> {
        let sweep = self.sweep(by);
        self.body.origin += by * sweep.share;
        sweep
    }

    /// Runs a move with the base velocity added, and takes that off again.
    pub(super) fn carried(&mut self, travel: impl FnOnce(&mut Self)) {
        self.body.velocity += self.body.base_velocity;
        travel(self);
        self.body.velocity -= self.body.base_velocity;
    }

    pub(super) fn slide(&mut self) {
        let (intended, mut left) = (self.body.velocity, self.seconds);
        let (mut planes, mut count, mut arriving) = ([DVec3::ZERO; BUMPS], 0, intended);
        let mut slope = self.body.slope.take();
        for _ in 0..BUMPS {
            let by = self.body.velocity * left;
            let sweep = self.go_over_seams(by, slope);
            if sweep.piece.is_none() {
                return;
            }
            self.bump(&sweep);
            if sweep.share > 0.0 {
                (count, arriving) = (0, self.body.velocity);
            }
            left -= left * sweep.share;
            planes[count] = sweep.normal;
            count += 1;
            (slope, self.body.slope) = (Some(sweep.normal), Some(sweep.normal));

            self.body.velocity = along(&planes[..count], arriving);
            // A body that is turned back would shake in a corner.
            if sweep.is_stuck || self.body.velocity.dot(intended) <= 0.0 {
                self.body.velocity = DVec3::ZERO;
                return;
            }
        }
    }

    /// Slides, or steps up and slides, whichever gets farther.
    pub(super) fn slide_or_step(&mut self) {
        let start = *self.body;
        self.slide();
        let below = std::mem::replace(self.body, start);

        let risen = self.profile.step * self.go(DVec3::Z * self.profile.step).share;
        self.slide();
        let landing = self.go(DVec3::NEG_Z * (risen + crate::collide::SKIN));
        let travelled = |origin: DVec3| (origin - start.origin).truncate().length_squared();
        if landing.normal.z < WALKABLE || travelled(below.origin) > travelled(self.body.origin) {
            *self.body = below;
        } else {
            self.body.velocity.z = below.velocity.z;
        }
    }

    pub(super) fn bump(&mut self, sweep: &Sweep) {
        let owner = sweep.piece.and_then(|piece| piece.owner);
        if let Some(owner) =
            owner.filter(|&owner| self.moved.bumped.iter().all(|(known, _)| *known != owner))
        {
            self.moved.bumped.push((owner, self.body.velocity.length()));
        }
    }

    /// Brushes that make one slope seldom share a plane exactly, and the edge of the next would
    /// stop a body dead. So a move that meets something new is tried again a little off the slope.
    fn go_over_seams(&mut self, by: DVec3, slope: Option<DVec3>) -> Sweep<'a> {
        let mut sweep = self.sweep(by);
        if let Some(slope) =
            slope.filter(|slope| sweep.piece.is_some() && sweep.normal.dot(*slope) < 0.98)
        {
            let off = slope * SEAM * self.sweep(slope * SEAM).share;
            let again = self.near.sweep(&self.hull().moved(off), by, Mask::PLAYER);
            if again.piece.is_none() || again.normal.dot(slope) >= 0.98 {
                self.body.origin += off;
                sweep = again;
            }
        }
        self.body.origin += by * sweep.share;
        sweep
    }
}

/// What is left of a velocity that may enter none of the planes.
fn along(planes: &[DVec3], velocity: DVec3) -> DVec3 {
    let is_clear = |velocity: &DVec3| planes.iter().all(|plane| velocity.dot(*plane) >= -1e-9);
    let on_one = planes
        .iter()
        .map(|&plane| velocity - plane * velocity.dot(plane));
    let pairs = planes
        .iter()
        .enumerate()
        .flat_map(|(at, a)| planes[..at].iter().map(|b| a.cross(*b)));
    let in_crease = pairs
        .filter_map(DVec3::try_normalize)
        .map(|crease| crease * crease.dot(velocity));
    on_one.chain(in_crease).find(is_clear).unwrap_or_default()
}
