//! Swimming, and hopping out at a ledge.

use super::{Step, WALKABLE};
use crate::collide::{Aabb, Mask};
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

const SINKING: f64 = 60.0;
const LEDGE_REACH: f64 = 24.0;
const HOP_SPEED: f64 = 256.0;

impl Step<'_> {
    pub(super) fn find_water(&mut self) {
        let at = |point: DVec3| self.near.overlap(&Aabb::point(point), Mask::LIQUID);
        let feet = at(self.body.origin + DVec3::Z);
        let above = [self.hull().centre(), self.body.eyes(self.profile)];
        self.body.water_level =
            feet.map_or(0, |_| 1 + above.into_iter().map_while(at).count() as u8);
        self.body.is_in_slime = feet.is_some_and(|piece| piece.mask.meets(Mask::SLIME));
    }

    /// Carries on a hop, and says whether there is one.
    pub(super) fn hop(&mut self) -> bool {
        let Some((left, velocity)) = self.body.hop else {
            return false;
        };
        self.body.hop = (left > self.seconds && self.body.water_level > 0)
            .then_some((left - self.seconds, velocity));
        self.body.velocity = velocity.with_z(self.body.velocity.z);
        self.slide();
        self.find_water();
        true
    }

    pub(super) fn swim(&mut self) {
        if self.body.water_level == 2 {
            self.start_hop();
        }
        let top_speed = self.run_speed();
        let mut wish = self.wish(self.forward) * top_speed;
        if self.holds(Buttons::JUMP) {
            if self.body.hop.is_none() {
                self.set_ground(None);
                self.body.velocity.z = if self.body.is_in_slime { 80.0 } else { 100.0 };
            }
            wish.z += top_speed;
        } else if wish == DVec3::ZERO {
            wish.z -= SINKING;
        } else {
            wish.z += (f64::from(self.command.forward) * self.forward.z * 2.0).clamp(0.0, 1.0)
                * top_speed;
        }
        let (direction, wished) = wish.normalize_and_length();
        let wished = wished.min(top_speed) * 0.8;

        self.body.velocity *= (1.0 - self.profile.friction * self.seconds).max(0.0);
        let lacking = wished - self.body.velocity.length();
        self.body.velocity += direction
            * (self.profile.accelerate * wished * self.seconds)
                .min(lacking)
                .max(0.0);
        self.carried(if self.body.ground.is_some() {
            Self::slide_or_step
        } else {
            Self::slide
        });
    }

    /// There must be a wall at the waist, room above the eyes, and a floor under that.
    fn start_hop(&mut self) {
        if self.body.velocity.z < -180.0 || self.body.velocity.dot(self.ahead) < 0.0 {
            return;
        }
        let (hull, onward) = (self.hull(), self.ahead * LEDGE_REACH);
        let wall = self
            .near
            .sweep(&hull.moved(DVec3::Z * hull.half().z), onward, Mask::PLAYER);
        let over = self.body.eyes(self.profile) - self.body.origin + DVec3::Z * 8.0;
        let has_room = || {
            self.near
                .sweep(&hull.moved(over), onward, Mask::PLAYER)
                .piece
                .is_none()
        };
        let has_floor = || {
            self.near
                .sweep(&hull.moved(over + onward), -over, Mask::PLAYER)
                .normal
                .z
                >= WALKABLE
        };
        if wall.piece.is_some() && has_room() && has_floor() {
            self.body.velocity.z = HOP_SPEED;
            self.body.hop = Some((2.0, wall.normal * -50.0));
        }
    }
}
