//! On the ground and in the air: gravity, friction and acceleration.

use super::Step;
use glam::DVec3;

/// In the air, the most speed that can be gained along the wished direction.
pub const AIR_CONTROL: f64 = 30.0;

impl Step<'_> {
    /// Moves a body that is not on a ladder. `fall_speed` is how fast it was falling when the tick began.
    pub(super) fn walk_or_swim(&mut self, fall_speed: f64) {
        self.find_water();
        if self.body.water_level < 2 {
            self.fall();
            // The upward part of a push is an acceleration.
            self.body.velocity.z += self.body.base_velocity.z * self.seconds;
            self.body.base_velocity.z = 0.0;
        }
        if self.continue_water_jump() {
            return;
        }
        if self.body.water_level >= 2 {
            self.swim();
            self.find_ground();
        } else {
            self.jump();
            if self.body.ground.is_some() {
                self.walk();
            } else {
                self.fly();
            }
            self.find_ground();
            self.catch_edge();
            if self.body.water_level < 2 {
                self.fall();
            }
        }
        if let Some(ground) = self.body.ground {
            self.body.velocity.z = 0.0;
            self.moved.fall_damage = self.fall_damage(ground, fall_speed);
        }
    }

    /// Half of a tick's gravity comes before the move, and half after.
    pub(super) fn fall(&mut self) {
        self.body.velocity.z -= self.half_tick_of_gravity();
        self.limit_speed();
    }

    pub(super) fn half_tick_of_gravity(&self) -> f64 {
        self.body.gravity_under(self.profile) * self.seconds / 2.0
    }

    fn walk(&mut self) {
        let grip = self.body.ground.map_or(1.0, |ground| ground.grip.into());
        self.body.velocity.z = 0.0;
        self.apply_friction(grip);
        self.slow_by_fatigue();
        self.accelerate(f64::MAX, self.profile.accelerate * grip);
        self.cap_ground_speed();
        self.with_base_velocity(|step| {
            if step.body.velocity.length() < 1.0 {
                step.body.velocity = DVec3::ZERO;
                return;
            }
            let by = step.body.velocity.with_z(0.0) * step.seconds;
            if step.sweep(by).piece.is_none() {
                step.body.origin += by;
            } else {
                step.slide_or_step();
            }
            step.stay_on_ground();
        });
    }

    fn fly(&mut self) {
        let grip = if self.body.is_slipping { 0.25 } else { 1.0 };
        self.accelerate(AIR_CONTROL, self.profile.air_accelerate * grip);
        self.with_base_velocity(Self::slide);
    }

    fn apply_friction(&mut self, grip: f64) {
        let speed = self.body.velocity.length();
        if speed >= 0.1 {
            let lost =
                speed.max(self.profile.stop_speed) * self.profile.friction * grip * self.seconds;
            self.body.velocity *= (speed - lost).max(0.0) / speed;
        }
    }

    /// The cap limits the speed reached, and not the rate at which it is gained.
    fn accelerate(&mut self, cap: f64, rate: f64) {
        let (direction, keys) = self.wish(self.ahead).normalize_and_length();
        let wished = keys.min(1.0) * self.run_speed() * self.speed_share;
        let lacking = wished.min(cap) - self.body.velocity.dot(direction);
        self.body.velocity += direction * (rate * wished * self.seconds).min(lacking).max(0.0);
    }

    fn cap_ground_speed(&mut self) {
        /// A slower body is not held back when it walks backwards.
        const SLOW: f64 = 100.0;
        if self.mechanics.caps_ground_speed {
            self.body.velocity = self.body.velocity.clamp_length_max(self.run_speed());
        }
        if self.mechanics.back_speed < 1.0 && self.body.velocity.length() > SLOW {
            let backwards = -self.body.velocity.dot(self.ahead);
            let excess = backwards - self.mechanics.back_speed * self.run_speed();
            self.body.velocity += self.ahead * excess.max(0.0);
        }
    }
}
