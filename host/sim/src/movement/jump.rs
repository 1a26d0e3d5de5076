//! Jumping from the ground, and the fatigue that it leaves.

use super::Step;
use dotbsp_manifest::CrouchedJump;
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

/// A jump takes this share of a body's vigour.
const JUMP_COST: f64 = 0.25;
/// The share that comes back in a second.
const RECOVERY: f64 = 0.19;
/// Fatigue slows a walking body as if it were applied this often in a second.
const FATIGUE_RATE: f64 = 70.0;

impl Step<'_> {
    pub(super) fn jump(&mut self) {
        let crouched_jump = self.mechanics.crouched_jump;
        if !self.holds(Buttons::JUMP)
            || self.body.has_jumped
            || (self.body.is_crouched && crouched_jump == CrouchedJump::Refused)
        {
            return;
        }
        // A press in the air is used up too.
        self.body.has_jumped = true;
        if self.body.ground.is_none() {
            return;
        }
        // A server that jumps automatically also lifts the penalties that are meant to stop hopping.
        let has_penalties = !self.profile.auto_jump;
        if has_penalties && self.mechanics.jump_speed_cap > 0.0 {
            let cap = self.mechanics.jump_speed_cap * self.run_speed();
            self.body.velocity = self.body.velocity.clamp_length_max(cap);
        }
        self.set_ground(None);

        if self.body.is_crouching() && crouched_jump != CrouchedJump::Same {
            self.body.velocity.z = self.profile.jump_speed;
        } else {
            self.body.velocity.z += self.profile.jump_speed;
        }
        if has_penalties && self.mechanics.jump_fatigue {
            self.body.velocity.z *= self.vigour();
            self.body.fatigue = JUMP_COST / RECOVERY;
        }
        self.fall();
        if self.mechanics.jump_lift > 0.0 {
            self.lift_off_floor();
        }
    }

    pub(super) fn slow_by_fatigue(&mut self) {
        if self.body.fatigue > 0.0 {
            self.body.velocity *= libm::pow(self.vigour(), self.seconds * FATIGUE_RATE);
        }
    }

    /// 1 for a rested body.
    fn vigour(&self) -> f64 {
        1.0 - self.body.fatigue * RECOVERY
    }

    /// Puts the feet `jump_lift` above the floor, if there is room.
    fn lift_off_floor(&mut self) {
        let down = DVec3::NEG_Z * (self.mechanics.ground_reach + 0.1);
        let floor = self.sweep(down);
        if floor.piece.is_none() || floor.is_stuck {
            return;
        }
        let shift = down * floor.share + DVec3::Z * self.mechanics.jump_lift;
        if self.sweep(shift).piece.is_none() {
            self.body.origin += shift;
        }
    }
}
