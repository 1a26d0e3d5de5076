//! On the ground and in the air: gravity, jumping, friction, acceleration and landing.

use super::{Ground, Step, WALKABLE};
use crate::collide::{Aabb, Mask, SKIN, Sweep};
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

/// In the air, the most speed that can be gained along the wished direction.
const AIR_CONTROL: f64 = 30.0;
const GROUND_REACH: f64 = 2.0;
/// A body that rises faster than this is not on the ground.
const RISING: f64 = 140.0;

impl Step<'_> {
    pub(super) fn walk_or_swim(&mut self) {
        let falling = if self.body.ground.is_none() {
            -self.body.velocity.z
        } else {
            0.0
        };
        self.find_water();
        if self.body.water_level < 2 {
            self.fall();
            self.body.velocity.z += std::mem::take(&mut self.body.base_velocity.z) * self.seconds;
        }
        if self.hop() {
            return;
        }
        if self.body.water_level >= 2 {
            self.swim();
            self.find_ground();
        } else {
            self.jump();
            if self.body.ground.is_some() {
                self.walk()
            } else {
                self.fly()
            }
            self.find_ground();
            if self.body.water_level < 2 {
                self.fall();
            }
        }
        if self.body.ground.is_some() {
            self.body.velocity.z = 0.0;
            let (safe, fatal) = (self.profile.safe_fall_speed, self.profile.fatal_fall_speed);
            if self.body.water_level == 0 && falling > safe {
                self.moved.fall_damage = (falling - safe) * 100.0 / (fatal - safe);
            }
        }
    }

    /// Stepping off a platform keeps its speed, and landing on one gives that back.
    pub(super) fn set_ground(&mut self, ground: Option<Ground>) {
        let level = |ground: Ground| ground.velocity.with_z(0.0).as_dvec3();
        match (std::mem::replace(&mut self.body.ground, ground), ground) {
            (Some(left), None) => self.body.velocity += level(left),
            (None, Some(reached)) => self.body.velocity -= level(reached),
            _ => {}
        }
    }

    pub(super) fn find_ground(&mut self) {
        self.find_water();
        let (hull, down) = (self.hull(), DVec3::NEG_Z * GROUND_REACH);
        let carried = self
            .body
            .ground
            .map_or(0.0, |ground| f64::from(ground.velocity.z).max(0.0));
        let is_rising = self.body.velocity.z - carried > RISING
            || (self.body.hold.is_some() && self.body.velocity.z > 0.0);
        let is_floor = |sweep: &Sweep| sweep.normal.z >= WALKABLE;
        let below = (!is_rising)
            .then(|| self.sweep(down))
            .filter(|sweep| sweep.piece.is_some());
        // Beside a steep face, a quarter of the hull may still stand on a floor.
        let quarter = |corner: DVec3| {
            Aabb::around([hull.centre().with_z(hull.high.z), corner.with_z(hull.low.z)])
        };
        let corners = [
            hull.low,
            hull.high,
            hull.low.with_x(hull.high.x),
            hull.high.with_x(hull.low.x),
        ];
        let quarters = corners
            .into_iter()
            .map(|corner| self.near.sweep(&quarter(corner), down, Mask::PLAYER));
        let floor = below.and_then(|whole| [whole].into_iter().chain(quarters).find(is_floor));

        self.body.is_slipping = floor.is_none() && !is_rising && self.body.velocity.z > 0.0;
        // The original leaves a body hanging within reach of the floor, above any thin volume there.
        if let Some(below) = below.filter(|below| {
            is_floor(below) && self.body.velocity.z <= 0.0 && self.body.water_level < 2
        }) {
            self.body.origin += down * below.share;
        }
        if let Some(floor) = &floor {
            self.bump(floor);
        }
        self.set_ground(floor.and_then(|floor| floor.piece).map(|piece| Ground {
            entity: piece.owner,
            grip: piece.grip,
            velocity: piece.velocity,
        }));
    }

    /// Half of a tick's gravity comes before the move, and half after.
    fn fall(&mut self) {
        let scale = if self.body.gravity == 0.0 {
            1.0
        } else {
            self.body.gravity
        };
        self.body.velocity.z -= scale * self.profile.gravity * self.seconds / 2.0;
        self.limit_speed();
    }

    fn jump(&mut self) {
        if !self.holds(Buttons::JUMP)
            || std::mem::replace(&mut self.body.has_jumped, true)
            || self.body.ground.is_none()
        {
            return;
        }
        self.set_ground(None);
        self.body.velocity.z = self.profile.jump_speed
            + if self.body.crouch > 0.0 {
                0.0
            } else {
                self.body.velocity.z
            };
        self.fall();
    }

    fn walk(&mut self) {
        let grip = self
            .body
            .ground
            .map_or(1.0, |ground| f64::from(ground.grip));
        self.body.velocity.z = 0.0;
        let speed = self.body.velocity.length();
        if speed >= 0.1 {
            let lost =
                speed.max(self.profile.stop_speed) * self.profile.friction * grip * self.seconds;
            self.body.velocity *= (speed - lost).max(0.0) / speed;
        }
        let top_speed = self.run_speed() / if self.body.is_crouched { 3.0 } else { 1.0 };
        self.accelerate(top_speed, f64::MAX, self.profile.accelerate * grip);
        self.carried(|step| {
            if step.body.velocity.length() < 1.0 {
                step.body.velocity = DVec3::ZERO;
                return;
            }
            let by = step.body.velocity.with_z(0.0) * step.seconds;
            match step.sweep(by).piece {
                None => step.body.origin += by,
                Some(_) => step.slide_or_step(),
            }
            step.stay_on_ground();
        });
    }

    fn fly(&mut self) {
        let grip = if self.body.is_slipping { 0.25 } else { 1.0 };
        self.accelerate(
            self.run_speed(),
            AIR_CONTROL,
            self.profile.air_accelerate * grip,
        );
        self.carried(Self::slide);
    }

    /// The cap limits the speed reached, and not the rate at which it is gained.
    fn accelerate(&mut self, top_speed: f64, cap: f64, rate: f64) {
        let (direction, share) = self.wish(self.ahead).normalize_and_length();
        let wished = share.min(1.0) * top_speed;
        let lacking = wished.min(cap) - self.body.velocity.dot(direction);
        self.body.velocity += direction * (rate * wished * self.seconds).min(lacking).max(0.0);
    }

    /// Follows slopes and stairs down.
    fn stay_on_ground(&mut self) {
        let risen = DVec3::Z * GROUND_REACH * self.sweep(DVec3::Z * GROUND_REACH).share;
        let down = -risen - DVec3::Z * (self.profile.step + 2.0 * SKIN);
        let floor = self
            .near
            .sweep(&self.hull().moved(risen), down, Mask::PLAYER);
        if floor.normal.z >= WALKABLE && !floor.is_stuck {
            self.body.origin += risen + down * floor.share;
        }
    }
}
