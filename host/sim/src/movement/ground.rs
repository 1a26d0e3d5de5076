//! Whether a body stands on anything, and what landing and leaving do to it.

use super::{Ground, Step, WALKABLE};
use crate::collide::{Aabb, Mask, SKIN, Sweep};
use dotbsp_manifest::{FallDamage, Landing};
use dotbsp_plugin::component::Buttons;
use glam::DVec3;

/// A floor within reach of the feet.
pub(super) struct Floor {
    pub ground: Ground,
    normal: DVec3,
    /// How far the body could be lowered on to it.
    gap: f64,
    /// The body rests on something steep, and has this floor under one corner.
    is_under_corner: bool,
}

impl Ground {
    /// What a sweep has hit, if that is a floor.
    pub(super) fn hit_by(sweep: &Sweep) -> Option<Self> {
        let piece = sweep.piece?;
        (sweep.normal.z >= WALKABLE).then_some(Self {
            entity: piece.owner,
            grip: piece.grip,
            velocity: piece.velocity,
        })
    }
}

impl Step<'_> {
    /// Lands the body, keeps it on the ground or takes it off. Also finds its water level.
    pub(super) fn find_ground(&mut self) {
        self.find_water();
        self.moved.floor_gap = 0.0;
        let floor = self.floor_below();
        self.body.is_slipping = floor.is_none() && !self.is_rising() && self.body.velocity.z > 0.0;
        let Some(floor) = floor else {
            self.set_ground(None);
            return;
        };
        let is_landing = self.body.ground.is_none();
        if is_landing && !self.try_to_land(&floor) {
            return;
        }
        let closes_gap = match self.mechanics.landing {
            Landing::Flush => true,
            Landing::Settling => !is_landing,
            _ => false,
        };
        if closes_gap && self.body.velocity.z <= 0.0 && self.body.water_level < 2 {
            self.body.origin.z -= floor.gap;
        } else {
            self.moved.floor_gap = floor.gap;
        }
        self.bump(floor.ground.entity);
        self.set_ground(Some(floor.ground));
    }

    /// A body that was put down at rest, as at a spawn, is set on the floor. The original leaves it hovering.
    pub(super) fn land_after_teleport(&mut self) {
        if self.body.velocity == DVec3::ZERO
            && let Some(floor) = self.floor_below()
        {
            self.body.origin.z -= floor.gap;
        }
        self.find_ground();
    }

    pub(super) fn floor_below(&self) -> Option<Floor> {
        if self.is_rising() {
            return None;
        }
        let hull = self.hull();
        let down = DVec3::NEG_Z * self.mechanics.ground_reach;
        let whole = self.sweep(down);
        whole.piece?;
        if let Some(ground) = Ground::hit_by(&whole) {
            return Some(Floor {
                ground,
                normal: whole.normal,
                gap: self.mechanics.ground_reach * whole.share,
                is_under_corner: false,
            });
        }
        let corners = [
            hull.low,
            hull.high,
            hull.low.with_x(hull.high.x),
            hull.high.with_x(hull.low.x),
        ];
        corners.into_iter().find_map(|corner| {
            let quarter =
                Aabb::around([hull.centre().with_z(hull.high.z), corner.with_z(hull.low.z)]);
            let sweep = self.near.sweep(&quarter, down, Mask::PLAYER);
            Some(Floor {
                ground: Ground::hit_by(&sweep)?,
                normal: sweep.normal,
                gap: 0.0,
                is_under_corner: true,
            })
        })
    }

    /// A body that leaves moving ground takes its speed along, and one that lands gives the level part
    /// back. The upward part is added either way, which is why a fast lift throws whoever lands on it.
    pub(super) fn set_ground(&mut self, ground: Option<Ground>) {
        let mut gained = match (self.body.ground, ground) {
            (Some(left), None) => left.velocity.as_dvec3(),
            (None, Some(reached)) => reached.velocity.as_dvec3() * DVec3::new(-1.0, -1.0, 1.0),
            _ => DVec3::ZERO,
        };
        if !self.mechanics.sinking_slows_jump {
            gained.z = gained.z.max(0.0);
        }
        self.body.velocity += gained.with_z(0.0);
        if gained.z != 0.0 {
            // It becomes the body's own in the next tick.
            self.body.base_velocity.z = gained.z;
        }
        self.body.ground = ground;
        if ground.is_some() {
            self.body.velocity.z = 0.0;
        }
    }

    /// Follows slopes and stairs down.
    pub(super) fn stay_on_ground(&mut self) {
        /// The look for the floor starts this far up, in case the feet are too close to it.
        const HEAD_START: f64 = 2.0;
        let risen = HEAD_START * self.sweep(DVec3::Z * HEAD_START).share;
        let depth = risen + self.profile.step + 2.0 * SKIN;
        let raised = self.hull().moved(DVec3::Z * risen);
        let floor = self.near.sweep(&raised, DVec3::NEG_Z * depth, Mask::PLAYER);
        let correction = risen - depth * floor.share;
        // The original makes no correction that is too small to send over the network.
        if floor.normal.z >= WALKABLE && !floor.is_stuck && correction.abs() > SKIN / 2.0 {
            self.body.origin.z += correction;
        }
    }

    /// With the edge fix, a body that struck a floor and slid off it in the same tick can still jump from it.
    pub(super) fn catch_edge(&mut self) {
        if self.mechanics.edge_fix
            && self.body.ground.is_none()
            && self.will_auto_jump()
            && !self.is_rising()
            && let Some((ground, _)) = self.struck_floor
        {
            self.set_ground(Some(ground));
        }
    }

    /// What a landing at this downward speed costs.
    pub(super) fn fall_damage(&self, ground: Ground, fall_speed: f64) -> f64 {
        let safe = self.profile.safe_fall_speed;
        let fatal = self.profile.fatal_fall_speed;
        // Ground that sinks softens the landing.
        let speed = fall_speed + f64::from(ground.velocity.z).min(0.0);
        if speed <= safe || self.body.water_level > 0 {
            return 0.0;
        }
        match self.mechanics.fall_damage {
            FallDamage::Excess => (speed - safe) * 100.0 / (fatal - safe),
            FallDamage::Proportional => speed * self.profile.health / fatal,
            _ => 0.0,
        }
    }

    /// It goes up too fast to be on the ground, or climbs a ladder.
    fn is_rising(&self) -> bool {
        let of_ground = self.body.ground.map_or(0.0, |ground| ground.velocity.z);
        self.body.velocity.z - f64::from(of_ground.max(0.0)) > self.mechanics.rise_speed
            || (self.body.hold.is_some() && self.body.velocity.z > 0.0)
    }

    fn will_auto_jump(&self) -> bool {
        self.profile.auto_jump && self.holds(Buttons::JUMP)
    }

    /// Applies the edge and slope fixes to a body that has come within reach of a floor. Both look at what
    /// the next tick would bring if it did not land. Returns false if it is to stay in the air.
    fn try_to_land(&mut self, floor: &Floor) -> bool {
        let falling = self.body.velocity - DVec3::Z * self.half_tick_of_gravity();
        let sliding = falling.reject_from_normalized(floor.normal);
        if self.mechanics.edge_fix
            && !self.will_auto_jump()
            && self.would_slide_off(floor, falling, sliding)
        {
            return false;
        }
        if self.mechanics.slope_fix {
            if floor.is_under_corner || sliding.z > self.mechanics.rise_speed {
                return false;
            }
            if sliding.truncate().length() > self.body.velocity.truncate().length() {
                self.body.velocity = sliding;
            }
        }
        true
    }

    /// Whether it would miss the floor in the next tick, or be past its edge after a tick's slide.
    fn would_slide_off(&self, floor: &Floor, falling: DVec3, sliding: DVec3) -> bool {
        let origin = self.body.origin;
        let contact = if floor.gap > 1e-6 {
            let fall = self.sweep(falling * self.seconds);
            if fall.piece.is_none() {
                return true;
            }
            origin + falling * self.seconds * fall.share
        } else {
            self.struck_floor.map_or(origin, |(_, feet)| feet)
        };
        let slide = contact + sliding * self.seconds - origin;
        let slid = self.hull().moved(slide * self.sweep(slide).share);
        let down = DVec3::NEG_Z * self.mechanics.ground_reach;
        self.near.sweep(&slid, down, Mask::PLAYER).piece.is_none()
    }
}
