//! Rain, snow and ash, and where their drops are at a given time.

use crate::space::Bounds;
use glam::{UVec3, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Drops fall in a cube of this side around the viewer, and the densest weather has so many.
const REACH: f32 = 700.0;
const MOST_DROPS: f32 = 1600.0;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Precipitation {
    pub entity: u32,
    pub kind: PrecipitationKind,
    /// 0 to 1.
    pub density: f32,
    pub bounds: Bounds,
    /// The bounds of each of its brushes, which authors lay around their roofs. Older manifests lack them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub boxes: Vec<Bounds>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PrecipitationKind {
    Rain,
    Snow,
    Ash,
}

/// How one drop or flake looks and falls, in map units.
pub struct DropLook {
    pub speed: f32,
    pub width: f32,
    pub length: f32,
    pub colour: Vec3,
    pub alpha: f32,
}

impl PrecipitationKind {
    pub fn look(self) -> DropLook {
        let (speed, width, length, grey, alpha) = match self {
            Self::Rain => (600.0, 0.35, 16.0, 0.5, 0.45),
            Self::Snow => (60.0, 1.2, 1.2, 0.9, 0.9),
            Self::Ash => (35.0, 1.0, 1.0, 0.15, 0.9),
        };
        DropLook {
            speed,
            width,
            length,
            colour: Vec3::splat(grey),
            alpha,
        }
    }
}

impl Precipitation {
    /// The middles of the drops around a viewer.
    pub fn drops(&self, eyes: Vec3, seconds: f64) -> Vec<Vec3> {
        if !Bounds(eyes, eyes).grown(REACH).touches(&self.bounds) {
            return Vec::new();
        }
        let fallen = (seconds * f64::from(self.kind.look().speed) % f64::from(REACH)) as f32;
        let (cube, corner) = (Vec3::splat(REACH), eyes - REACH / 2.0);
        let count = MOST_DROPS * self.density.clamp(0.1, 1.0).sqrt();
        let drops = (0..count as u32).map(|number| {
            let start = scatter(number) * REACH - Vec3::Z * fallen;
            corner + (start - corner).rem_euclid(cube)
        });
        let is_inside = |&drop: &Vec3| {
            let holds = |bounds: &Bounds| bounds.touches(&Bounds(drop, drop));
            holds(&self.bounds) && (self.boxes.is_empty() || self.boxes.iter().any(holds))
        };
        drops.filter(is_inside).collect()
    }
}

/// A point of the unit cube that looks random.
fn scatter(number: u32) -> Vec3 {
    let mut bits: UVec3 = UVec3::new(1, 2, 3) + 3 * number;
    for _ in 0..3 {
        bits = (bits ^ (bits >> 15u32)).wrapping_mul(UVec3::splat(0x2C1B_3C6D));
    }
    bits.as_vec3() / u32::MAX as f32
}
