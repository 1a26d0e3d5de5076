//! Where something is and how it is turned. The arithmetic is spelled out so
//! that no platform's vector unit or maths library can change a result.

use serde::{Deserialize, Serialize};
use std::array::from_fn;

/// A place and a turn, in the map's units and axes: X forward, Y left, Z up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The place.
    pub origin: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    rotation: [f32; 4],
}

impl Default for Pose {
    fn default() -> Self {
        Self::new([0.0; 3], [0.0; 3])
    }
}

impl Pose {
    /// `angles` are pitch, yaw and roll in degrees. Positive pitch looks down.
    pub fn new(origin: [f32; 3], angles: [f32; 3]) -> Self {
        let [(sp, cp), (sy, cy), (sr, cr)] =
            angles.map(|angle| libm::sincosf(angle.to_radians() / 2.0));
        let rotation = multiply(
            multiply([0.0, 0.0, sy, cy], [0.0, sp, 0.0, cp]),
            [sr, 0.0, 0.0, cr],
        );
        Self { origin, rotation }
    }

    /// A direction of this pose's own, as seen from outside it.
    pub fn turn(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let [x, y, z, _] = multiply(
            multiply(self.rotation, [x, y, z, 0.0]),
            conjugate(self.rotation),
        );
        [x, y, z]
    }

    /// The way that it faces.
    pub fn forward(&self) -> [f32; 3] {
        self.turn([1.0, 0.0, 0.0])
    }

    /// A pose that is given relative to this one, as seen from outside it.
    pub fn place(&self, inner: &Self) -> Self {
        let (offset, rotation) = (
            self.turn(inner.origin),
            multiply(self.rotation, inner.rotation),
        );
        let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        Self {
            origin: from_fn(|axis| self.origin[axis] + offset[axis]),
            rotation: rotation.map(|part| part / length),
        }
    }

    /// This pose as seen from `outer`: the inverse of [`place`](Self::place).
    pub fn relative_to(&self, outer: &Self) -> Self {
        let back = Self {
            origin: [0.0; 3],
            rotation: conjugate(outer.rotation),
        };
        back.place(&Self {
            origin: from_fn(|axis| self.origin[axis] - outer.origin[axis]),
            ..*self
        })
    }
}

fn conjugate([x, y, z, w]: [f32; 4]) -> [f32; 4] {
    [-x, -y, -z, w]
}

fn multiply([ax, ay, az, aw]: [f32; 4], [bx, by, bz, bw]: [f32; 4]) -> [f32; 4] {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_follow_the_engine_and_placing_can_be_undone() {
        let rounded = |vector: [f32; 3]| vector.map(|part| (part * 100.0).round() / 100.0);
        assert_eq!(
            rounded(Pose::new([0.0; 3], [30.0, 90.0, 45.0]).forward()),
            [0.0, 0.87, -0.5]
        );
        let (outer, inner) = (
            Pose::new([10.0, 0.0, 0.0], [0.0, 90.0, 0.0]),
            Pose::new([1.0, 2.0, 3.0], [90.0, 0.0, 0.0]),
        );
        assert_eq!(rounded(outer.place(&inner).origin), [8.0, 1.0, 3.0]);
        let back = outer.place(&inner).relative_to(&outer);
        assert_eq!(
            (rounded(back.origin), rounded(back.forward())),
            (inner.origin, [0.0, 0.0, -1.0])
        );
    }
}
