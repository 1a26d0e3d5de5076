//! Crouching takes time on the ground. In the air it is instant, and moves the feet.

use super::{Step, hull};
use crate::collide::Mask;
use dotbsp_manifest::{Mechanics, Movement};
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

/// Keeps a time that is a whole number of ticks from taking one more through rounding.
const SLACK: f64 = 1e-6;

/// How far the feet rise when a body crouches in the air.
pub fn air_crouch_lift(profile: &Movement, mechanics: &Mechanics) -> f64 {
    (profile.height - profile.crouched_height) * mechanics.air_crouch_lift
}

impl Step<'_> {
    pub(super) fn crouch_or_stand(&mut self) {
        let is_key_down = self.holds(Buttons::CROUCH);
        if !is_key_down && !self.body.is_crouching() {
            return;
        }
        let was_low = self.is_crouched_on_ground();
        let has_key_moved = is_key_down != self.body.held.has(Buttons::CROUCH);
        let lags = self.mechanics.crouch_lags;
        let elapsed = if has_key_moved && lags {
            0.0
        } else {
            self.seconds
        };
        if is_key_down {
            self.crouch(elapsed);
        } else {
            self.stand(elapsed);
        }
        let is_low = if lags {
            was_low
        } else {
            self.is_crouched_on_ground()
        };
        if is_low || self.mechanics.crouch_slows_at_once {
            self.speed_share = self.mechanics.crouch_speed;
        }
    }

    fn is_crouched_on_ground(&self) -> bool {
        self.body.is_crouched && self.body.ground.is_some()
    }

    fn crouch(&mut self, elapsed: f64) {
        if self.body.is_crouched {
            self.body.crouch = 1.0;
            return;
        }
        let progress = elapsed / self.profile.crouch_time.max(SLACK);
        // It counts as crouching from the first tick, before any time has passed.
        self.body.crouch = (self.body.crouch + progress).max(f64::EPSILON);
        if self.body.ground.is_none() || self.body.crouch >= 1.0 - SLACK {
            self.body.origin += self.lift();
            self.body.crouch = 1.0;
            self.body.is_crouched = true;
            self.find_ground();
        }
    }

    /// As in the original, standing up in the air lowers the feet even if the crouch
    /// began on the ground and was never finished.
    fn stand(&mut self, elapsed: f64) {
        let standing = hull(self.profile, false).moved(self.body.origin);
        let drop = -self.lift();
        let in_the_way = self.near.sweep(&standing, drop, Mask::PLAYER).piece;
        if in_the_way.is_some() {
            if self.body.is_crouched {
                self.body.crouch = 1.0;
            }
            return;
        }
        self.body.crouch -= elapsed / self.profile.stand_time.max(SLACK);
        if self.body.ground.is_none() || self.body.crouch <= SLACK {
            self.body.origin += drop;
            self.body.crouch = 0.0;
            self.body.is_crouched = false;
            self.find_ground();
        }
    }

    /// How the feet would move if it crouched now.
    fn lift(&self) -> DVec3 {
        match self.body.ground {
            None => DVec3::Z * air_crouch_lift(self.profile, self.mechanics),
            Some(_) => DVec3::ZERO,
        }
    }
}
