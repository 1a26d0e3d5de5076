//! Where something is and how it is turned. The quaternion arithmetic is spelled
//! out so that no platform's vector unit can change a result.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A place and a turn, in the map's units and axes: X forward, Y left, Z up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The place.
    pub origin: Vec3,
    /// A unit quaternion, `[x, y, z, w]`.
    rotation: [f32; 4],
}

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

impl Default for Pose {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Pose {
    /// `angles` are pitch, yaw and roll in degrees. Positive pitch looks down.
    pub fn new(origin: Vec3, angles: Vec3) -> Self {
        let half = |angle: f32| {
            if angle == 0.0 {
                (0.0, 1.0)
            } else {
                libm::sincosf((angle % 360.0).to_radians() / 2.0)
            }
        };
        let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(half);
        let rotation = multiply(
            multiply([0.0, 0.0, sy, cy], [0.0, sp, 0.0, cp]),
            [sr, 0.0, 0.0, cr],
        );
        Self { origin, rotation }
    }

    /// Not turned.
    pub const fn at(origin: Vec3) -> Self {
        Self {
            origin,
            rotation: UNTURNED,
        }
    }

    /// With a unit quaternion, `[x, y, z, w]`.
    pub const fn turned(origin: Vec3, rotation: [f32; 4]) -> Self {
        Self { origin, rotation }
    }

    /// Turned the same way, somewhere else.
    #[must_use]
    pub fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// Its turn as a unit quaternion, `[x, y, z, w]`.
    pub fn rotation(&self) -> [f32; 4] {
        self.rotation
    }

    /// Whether it is turned at all.
    pub fn is_turned(&self) -> bool {
        self.rotation[..3] != [0.0; 3]
    }

    /// Its turn as pitch, yaw and roll.
    pub fn angles(&self) -> Vec3 {
        let [forward, left, up] = Vec3::AXES.map(|axis| self.turn(axis));
        let degrees = |y: f32, x: f32| libm::atan2f(y, x).to_degrees();
        match forward.truncate().length() {
            level @ 1e-3.. => Vec3::new(
                degrees(-forward.z, level),
                degrees(forward.y, forward.x),
                degrees(left.z, up.z),
            ),
            level => Vec3::new(degrees(-forward.z, level), degrees(-left.x, left.y), 0.0),
        }
    }

    /// A direction of this pose's own, as seen from outside it.
    pub fn turn(&self, direction: Vec3) -> Vec3 {
        let [x, y, z, w] = self.rotation;
        let axis = Vec3::new(x, y, z);
        let twice = 2.0 * axis.cross(direction);
        direction + w * twice + axis.cross(twice)
    }

    /// The way that it faces.
    pub fn forward(&self) -> Vec3 {
        self.turn(Vec3::X)
    }

    /// A pose that is given relative to this one, as seen from outside it.
    pub fn place(&self, inner: &Self) -> Self {
        let rotation = multiply(self.rotation, inner.rotation);
        let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        Self {
            origin: self.origin + self.turn(inner.origin),
            rotation: rotation.map(|part| part / length),
        }
    }

    /// This pose as seen from `outer`: the inverse of [`place`](Self::place).
    pub fn relative_to(&self, outer: &Self) -> Self {
        let [x, y, z, w] = outer.rotation;
        let back = Self {
            origin: Vec3::ZERO,
            rotation: [-x, -y, -z, w],
        };
        back.place(&Self {
            origin: self.origin - outer.origin,
            ..*self
        })
    }
}

/// The way that pitch, yaw and roll face.
pub fn direction(angles: Vec3) -> Vec3 {
    let exact = |part: f32| if part.abs() < 1e-6 { 0.0 } else { part };
    Pose::new(Vec3::ZERO, angles)
        .forward()
        .map(exact)
        .normalize_or(Vec3::X)
}

/// The pitch and yaw that face this way.
pub fn facing(direction: Vec3) -> Vec3 {
    let pitch = libm::atan2f(-direction.z, direction.truncate().length());
    Vec3::new(
        pitch.to_degrees(),
        libm::atan2f(direction.y, direction.x).to_degrees(),
        0.0,
    )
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
    use glam::vec3;

    #[test]
    fn angles_follow_the_engine_and_placing_can_be_undone() {
        let rounded = |vector: Vec3| ((vector * 100.0).round() / 100.0).to_array();
        let turned = Pose::new(Vec3::ZERO, vec3(30.0, 90.0, 45.0));
        assert_eq!(
            (rounded(turned.forward()), rounded(turned.angles())),
            ([0.0, 0.87, -0.5], [30.0, 90.0, 45.0])
        );
        let outer = Pose::new(vec3(10.0, 0.0, 0.0), vec3(0.0, 90.0, 0.0));
        let inner = Pose::new(vec3(1.0, 2.0, 3.0), vec3(90.0, 0.0, 0.0));
        assert_eq!(rounded(outer.place(&inner).origin), [8.0, 1.0, 3.0]);
        let back = outer.place(&inner).relative_to(&outer);
        assert_eq!(
            (rounded(back.origin), rounded(back.forward())),
            ([1.0, 2.0, 3.0], [0.0, 0.0, -1.0])
        );
    }
}
