//! Moving by the velocity: along walls and slopes, and up steps.

use super::{Ground, Step, WALKABLE};
use crate::collide::{Mask, SKIN, Sweep};
use dotbsp_plugin::component::EntityId;
use glam::DVec3;

/// How many surfaces a body can run into in one move.
const BUMPS: usize = 4;
/// The highest lip between two faces of a slope that a body passes over.
const SEAM: f64 = 0.25;
/// Two faces belong to one slope if the cosine of the angle between them is at least this.
const SAME_SLOPE: f64 = 0.98;

impl<'a> Step<'a> {
    pub(super) fn sweep(&self, by: DVec3) -> Sweep<'a> {
        self.near.sweep(&self.hull(), by, Mask::PLAYER)
    }

    /// Moves as far as it can, and returns what stopped it.
    pub(super) fn go(&mut self, by: DVec3) -> Sweep<'a> {
        let sweep = self.sweep(by);
        self.body.origin += by * sweep.share;
        sweep
    }

    /// Runs a move with the base velocity added, and takes that off again.
    pub(super) fn with_base_velocity(&mut self, travel: impl FnOnce(&mut Self)) {
        self.body.velocity += self.body.base_velocity;
        travel(self);
        self.body.velocity -= self.body.base_velocity;
    }

    /// Moves for the whole tick, turning along each surface that it meets.
    pub(super) fn slide(&mut self) {
        let intended = self.body.velocity;
        let is_in_air = self.body.ground.is_none() && self.body.hold.is_none();
        let mut seconds_left = self.seconds;
        let mut slope = self.body.slope.take();
        // The surfaces that it has met since it last got anywhere, and its velocity before the first.
        let mut planes = [DVec3::ZERO; BUMPS];
        let mut count = 0;
        let mut arriving = intended;
        for _ in 0..BUMPS {
            let sweep = self.go_over_seams(self.body.velocity * seconds_left, slope);
            let Some(piece) = sweep.piece else {
                return;
            };
            self.bump(piece.owner);
            self.struck_floor = Ground::hit_by(&sweep).map(|ground| (ground, self.body.origin));
            if sweep.share > 0.0 {
                count = 0;
                arriving = self.body.velocity;
            }
            seconds_left -= seconds_left * sweep.share;
            planes[count] = sweep.normal;
            count += 1;
            slope = Some(sweep.normal);
            self.body.slope = slope;

            self.body.velocity = along(&planes[..count], arriving);
            // A body that is turned back would shake in a corner. In the air, one surface alone may turn it back.
            let is_turned_back =
                self.body.velocity.dot(intended) <= 0.0 && !(is_in_air && count == 1);
            if sweep.is_stuck || is_turned_back {
                self.body.velocity = DVec3::ZERO;
                return;
            }
        }
    }

    /// Slides, or steps up and slides, whichever gets farther.
    pub(super) fn slide_or_step(&mut self) {
        let start = *self.body;
        self.slide();
        let slid = std::mem::replace(self.body, start);

        let risen = self.profile.step * self.go(DVec3::Z * self.profile.step).share;
        self.slide();
        let landing = self.go(DVec3::NEG_Z * (risen + SKIN));
        let travelled = |origin: DVec3| (origin - start.origin).truncate().length_squared();
        if landing.normal.z < WALKABLE || travelled(slid.origin) > travelled(self.body.origin) {
            *self.body = slid;
        } else {
            self.body.velocity.z = slid.velocity.z;
        }
        // Only a floor that is struck from the air matters to the edge fix.
        self.struck_floor = None;
    }

    /// Notes that it has run into an entity, once for each. `None` is the world.
    pub(super) fn bump(&mut self, entity: Option<EntityId>) {
        if let Some(entity) = entity
            && self.moved.bumped.iter().all(|(known, _)| *known != entity)
        {
            let speed = self.body.velocity.length();
            self.moved.bumped.push((entity, speed));
        }
    }

    /// Brushes that make one slope seldom share a plane exactly, and the edge of the next would
    /// stop a body dead. So a move that meets something new is tried again a little off the slope.
    fn go_over_seams(&mut self, by: DVec3, slope: Option<DVec3>) -> Sweep<'a> {
        let mut sweep = self.sweep(by);
        if let Some(slope) = slope
            && sweep.piece.is_some()
            && sweep.normal.dot(slope) < SAME_SLOPE
        {
            let off = slope * SEAM * self.sweep(slope * SEAM).share;
            let again = self.near.sweep(&self.hull().moved(off), by, Mask::PLAYER);
            if again.piece.is_none() || again.normal.dot(slope) >= SAME_SLOPE {
                self.body.origin += off;
                sweep = again;
            }
        }
        self.body.origin += by * sweep.share;
        sweep
    }
}

/// What is left of a velocity that may enter none of the planes: its part along one of
/// them, or else along the crease between two, or else nothing.
fn along(planes: &[DVec3], velocity: DVec3) -> DVec3 {
    let is_clear = |velocity: DVec3| planes.iter().all(|plane| velocity.dot(*plane) >= -1e-9);
    for &plane in planes {
        let on_plane = velocity.reject_from_normalized(plane);
        if is_clear(on_plane) {
            return on_plane;
        }
    }
    for (index, plane) in planes.iter().enumerate() {
        for other in &planes[..index] {
            let Some(crease) = plane.cross(*other).try_normalize() else {
                continue;
            };
            let in_crease = velocity.project_onto_normalized(crease);
            if is_clear(in_crease) {
                return in_crease;
            }
        }
    }
    DVec3::ZERO
}
