//! Swimming, and jumping out of water at a ledge.

use super::{Step, WALKABLE};
use crate::collide::{Aabb, Mask};
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

/// The downward speed that an idle swimmer wishes for.
const SINKING: f64 = 60.0;
const LEDGE_REACH: f64 = 24.0;
const WATER_JUMP_SPEED: f64 = 256.0;

impl Step<'_> {
    pub(super) fn find_water(&mut self) {
        let liquid_at = |point: DVec3| self.near.overlap(&Aabb::point(point), Mask::LIQUID);
        let at_feet = liquid_at(self.body.origin + DVec3::Z);
        self.body.water_level = if at_feet.is_none() {
            0
        } else if liquid_at(self.hull().centre()).is_none() {
            1
        } else if liquid_at(self.body.eyes(self.profile)).is_none() {
            2
        } else {
            3
        };
        self.body.is_in_slime = at_feet.is_some_and(|piece| piece.mask.meets(Mask::SLIME));
    }

    /// Continues a jump out of water. Returns false if none is under way.
    pub(super) fn continue_water_jump(&mut self) -> bool {
        let Some((seconds_left, velocity)) = self.body.hop else {
            return false;
        };
        let goes_on = seconds_left > self.seconds && self.body.water_level > 0;
        self.body.hop = goes_on.then_some((seconds_left - self.seconds, velocity));
        self.body.velocity = velocity.with_z(self.body.velocity.z);
        self.slide();
        self.find_water();
        true
    }

    pub(super) fn swim(&mut self) {
        if self.body.water_level == 2 {
            self.start_water_jump();
        }
        let top_speed = self.run_speed();
        let mut wish = self.wish(self.forward()) * top_speed;
        if self.mechanics.crouch_slows_at_once {
            wish *= self.speed_share;
        }
        if self.holds(Buttons::JUMP) {
            if self.body.hop.is_none() {
                self.set_ground(None);
                self.body.velocity.z = if self.body.is_in_slime { 80.0 } else { 100.0 };
            }
            wish.z += top_speed;
        } else if wish == DVec3::ZERO {
            wish.z -= SINKING;
        } else {
            // Swimming upward is made easier than the view alone would make it.
            let upward = f64::from(self.command.forward) * self.forward().z * 2.0;
            wish.z += upward.clamp(0.0, 1.0) * top_speed;
        }
        let (direction, wished) = wish.normalize_and_length();
        let wished = wished.min(top_speed) * 0.8;

        self.body.velocity *= (1.0 - self.profile.friction * self.seconds).max(0.0);
        let lacking = wished - self.body.velocity.length();
        let gain = self.profile.accelerate * wished * self.seconds;
        self.body.velocity += direction * gain.min(lacking).max(0.0);
        if self.body.ground.is_some() {
            self.with_base_velocity(Self::slide_or_step);
        } else {
            self.with_base_velocity(Self::slide);
        }
    }

    /// Starts one if there is a wall at the waist, room above the eyes, and a floor under that.
    fn start_water_jump(&mut self) {
        if self.body.velocity.z < -180.0 || self.body.velocity.dot(self.ahead) < 0.0 {
            return;
        }
        let hull = self.hull();
        let onward = self.ahead * LEDGE_REACH;
        let sweep_from = |offset, by| self.near.sweep(&hull.moved(offset), by, Mask::PLAYER);
        let wall = sweep_from(DVec3::Z * hull.half().z, onward);
        let over_eyes = self.body.eyes(self.profile) - self.body.origin + DVec3::Z * 8.0;
        if wall.piece.is_some()
            && sweep_from(over_eyes, onward).piece.is_none()
            && sweep_from(over_eyes + onward, -over_eyes).normal.z >= WALKABLE
        {
            self.body.velocity.z = WATER_JUMP_SPEED;
            self.body.hop = Some((2.0, wall.normal * -50.0));
        }
    }
}
