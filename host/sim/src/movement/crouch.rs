//! Crouching takes time on the ground. In the air it is instant, and moves the feet.

use super::{Step, hull};
use crate::collide::Mask;
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

impl Step<'_> {
    pub(super) fn crouch_or_stand(&mut self) {
        let (profile, is_airborne) = (self.profile, self.body.ground.is_none());
        let lift = DVec3::Z
            * if is_airborne {
                profile.height - profile.crouched_height
            } else {
                0.0
            };
        let pace = |seconds: f64| {
            if is_airborne {
                1.0
            } else {
                self.seconds / seconds.max(1e-9)
            }
        };
        let (down, up) = (pace(profile.crouch_time), pace(profile.stand_time));
        if self.holds(Buttons::CROUCH) {
            self.body.crouch = (self.body.crouch + down).min(1.0);
            if self.body.crouch == 1.0 && !std::mem::replace(&mut self.body.is_crouched, true) {
                self.body.origin += lift;
            }
        } else if self.body.is_crouched
            && self
                .near
                .overlap(
                    &hull(profile, false).moved(self.body.origin - lift),
                    Mask::PLAYER,
                )
                .is_some()
        {
            self.body.crouch = 1.0;
        } else {
            self.body.crouch = (self.body.crouch - up).max(0.0);
            if self.body.crouch == 0.0 && std::mem::take(&mut self.body.is_crouched) {
                self.body.origin -= lift;
            }
        }
    }
}
