//! Boxes, angles, and the step between a map's space and glTF's.

use glam::{Affine3A, EulerRot, Quat, Vec3, Vec3A};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A box along the axes: `[mins, maxs]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "[[f32; 3]; 2]")]
pub struct Bounds(pub Vec3, pub Vec3);

impl Bounds {
    /// `None` for no points.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let boxes = points.into_iter().map(|point| Self(point, point));
        boxes.reduce(|a, b| Self(a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn size(&self) -> Vec3 {
        self.1 - self.0
    }

    pub fn centre(&self) -> Vec3 {
        self.0.midpoint(self.1)
    }

    pub fn grown(&self, margin: f32) -> Self {
        Self(self.0 - margin, self.1 + margin)
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let (low, high) = (Vec3A::from(self.0), Vec3A::from(self.1));
        (low.cmple(other.1.into()) & high.cmpge(other.0.into())).all()
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            Vec3::select(
                glam::BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0),
                self.1,
                self.0,
            )
        })
    }

    /// The box around this one after it has been moved.
    pub fn moved(&self, pose: Affine3A) -> Self {
        Self::around(self.corners().map(|corner| pose.transform_point3(corner))).unwrap_or(*self)
    }
}

/// The rotation that pitch, yaw and roll describe. Positive pitch looks down.
pub fn rotation(angles: Vec3) -> Quat {
    let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll)
}

pub fn pose(origin: Vec3, angles: Vec3) -> Affine3A {
    Affine3A::from_rotation_translation(rotation(angles), origin)
}

/// A direction in glTF's axes, where Y is up. Multiply a position by the scale too.
pub fn to_gltf(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.z, 0.0 - vector.y)
}

pub fn from_gltf(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0 - vector.z, vector.y)
}

/// Converts linear light to sRGB, from 0 to 1.
pub fn to_srgb(linear: f32) -> f32 {
    match linear {
        ..=0.003_130_8 => 12.92 * linear.max(0.0),
        _ => 1.055 * libm::powf(linear.min(1.0), 1.0 / 2.4) - 0.055,
    }
}

/// Converts an sRGB byte, from an image or a colour key, to linear light.
pub fn from_srgb(byte: u8) -> f32 {
    match f32::from(byte) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => libm::powf((high + 0.055) / 1.055, 2.4),
    }
}

pub fn linear(colour: [u8; 3]) -> Vec3 {
    colour.map(from_srgb).into()
}

/// How bright a linear colour looks.
pub fn luminance(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}
