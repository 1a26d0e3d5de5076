//! Geometry. Lengths are in map units, with X forward, Y left and Z up.

use crate::status::{Error, Result};
use dotbsp_world::{Pose, Vec3};

/// As angles, it is pitch, yaw and roll in degrees. Positive pitch looks down.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct DotbspVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A unit quaternion. In an argument, four zeros stand for no turn.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspQuaternion {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspPose {
    pub origin: DotbspVec3,
    pub rotation: DotbspQuaternion,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct DotbspBox {
    pub low: DotbspVec3,
    pub high: DotbspVec3,
}

/// How far the squared length of a unit quaternion may be from 1.
const UNIT_TOLERANCE: f32 = 1e-2;

pub(crate) fn finite(number: f32, name: &str) -> Result<f32> {
    if !number.is_finite() {
        return Err(Error::argument(name, "is not finite"));
    }
    Ok(number)
}

impl DotbspVec3 {
    pub(crate) fn read(self, name: &str) -> Result<Vec3> {
        let [x, y, z] = [self.x, self.y, self.z].map(|part| finite(part, name));
        Ok(Vec3::new(x?, y?, z?))
    }
}

impl DotbspPose {
    pub(crate) fn read(self) -> Result<Pose> {
        let origin = self.origin.read("origin")?;
        let DotbspQuaternion { x, y, z, w } = self.rotation;
        if [x, y, z, w] == [0.0; 4] {
            return Ok(Pose::at(origin));
        }
        let squared_length = finite(x * x + y * y + z * z + w * w, "rotation")?;
        if (squared_length - 1.0).abs() > UNIT_TOLERANCE {
            return Err(Error::argument("rotation", "is not a unit quaternion"));
        }
        Ok(Pose::turned(origin, [x, y, z, w]))
    }
}

impl From<Vec3> for DotbspVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Pose> for DotbspPose {
    fn from(pose: Pose) -> Self {
        let [x, y, z, w] = pose.rotation();
        Self {
            origin: pose.origin.into(),
            rotation: DotbspQuaternion { x, y, z, w },
        }
    }
}

impl From<[Vec3; 2]> for DotbspBox {
    fn from([low, high]: [Vec3; 2]) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }
}
