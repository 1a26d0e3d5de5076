//! Light, sky, fog and sprites.

use crate::Precipitation;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Light {
    pub kind: LightKind,
    pub entity: Option<u32>,
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    /// The way the light travels.
    #[schemars(with = "[f32; 3]")]
    pub direction: Vec3,
    /// Its brightest channel is 1.
    #[schemars(with = "[f32; 3]")]
    pub colour: Vec3,
    /// The light that arrives 100 units away; 1 shows a surface in its own colour.
    pub brightness: f32,
    /// Constant, linear and quadratic fall-off.
    #[schemars(with = "[f32; 3]")]
    pub attenuation: Vec3,
    /// A spot's inner and outer half-angle, in degrees.
    pub cone: Option<[f32; 2]>,
    pub style: u8,
    pub on: bool,
    /// The lightmap already holds its light.
    pub baked: bool,
    pub skybox: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
    Spot,
    Sun,
}

/// The baked light: one atlas, which the glb's second UV set points into.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Lightmap {
    /// The glb image that holds the light as the map starts.
    pub image: u32,
    pub size: [u32; 2],
    /// Multiplies the image after sRGB decoding.
    pub intensity: f32,
    /// Faces that a switchable light reaches lie in the atlas's top rows, and
    /// each style has an image of those rows. To switch, add up the ones that are on.
    pub styles: Vec<LightStyle>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LightStyle {
    pub style: u8,
    pub image: u32,
    pub on: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Environment {
    pub sun: Option<Sun>,
    pub sky: Sky,
    pub skybox: Option<Skybox>,
    pub fog: Option<Fog>,
    pub tonemap: Option<Tonemap>,
    pub colour_corrections: Vec<ColourCorrection>,
    pub probes: Vec<Probe>,
    pub projected_lights: Vec<ProjectedLight>,
    pub wind: Option<Wind>,
    pub precipitation: Vec<Precipitation>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sprites: Vec<Sprite>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sun {
    /// The way the light travels.
    #[schemars(with = "[f32; 3]")]
    pub direction: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub light: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub ambient: Vec3,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sky {
    pub name: String,
    #[schemars(with = "[f32; 3]")]
    pub zenith: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub horizon: Vec3,
    /// The polygons through which the sky shows, counter-clockwise. They hide
    /// whatever else of the map lies behind them.
    #[schemars(with = "Vec<Vec<[f32; 3]>>")]
    pub openings: Vec<Vec<Vec3>>,
    /// The way to the sun or the moon, if its disc is to be drawn on the two colours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub sun: Option<Vec3>,
    /// It lies over the two colours and the sun, as far as its alpha says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub panorama: Option<Panorama>,
}

/// A picture of all directions. Its middle is +X, a quarter from its left is +Y, and its top is overhead.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Panorama {
    pub image: String,
    /// Multiplies the image.
    #[schemars(with = "[f32; 3]")]
    pub tint: Vec3,
}

/// A point `p` of the 3D skybox appears at `(p - origin) * scale`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Skybox {
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    pub scale: f32,
    pub fog: Option<Fog>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Fog {
    pub entity: u32,
    pub on: bool,
    #[schemars(with = "[f32; 3]")]
    pub colour: Vec3,
    pub start: f32,
    pub end: f32,
    pub max_density: f32,
}

/// The limits that the map sets on automatic exposure.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Tonemap {
    pub entity: u32,
    pub exposure_min: Option<f32>,
    pub exposure_max: Option<f32>,
    pub bloom: Option<f32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ColourCorrection {
    pub entity: u32,
    pub on: bool,
    /// The name of the author's look-up table, which is not shipped.
    pub table: String,
    pub weight: f32,
    /// The distances between which it fades; negative is everywhere.
    pub falloff: [f32; 2],
}

/// Where the author sampled reflections.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Probe {
    #[schemars(with = "[f32; 3]")]
    pub origin: Vec3,
    pub pixels: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProjectedLight {
    pub entity: u32,
    pub on: bool,
    #[schemars(with = "[f32; 3]")]
    pub direction: Vec3,
    #[schemars(with = "[f32; 3]")]
    pub light: Vec3,
    pub field_of_view: f32,
    pub range: [f32; 2],
    pub shadows: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Wind {
    pub entity: u32,
    #[schemars(with = "[f32; 3]")]
    pub direction: Vec3,
    pub speed: [f32; 2],
    pub gusts: [f32; 2],
}

/// A picture that faces the viewer, while its entity's `sprite` effect is on.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Sprite {
    pub entity: u32,
    pub image: String,
    /// Its width and height at a `scale` of 1.
    pub size: [f32; 2],
    /// Adds its light to what lies behind.
    pub additive: bool,
    /// These four are as the map starts.
    pub on: bool,
    pub scale: f32,
    #[schemars(with = "[f32; 3]")]
    pub colour: Vec3,
    pub alpha: f32,
}

impl Sprite {
    /// From its key, where 0 is the usual size.
    pub fn scale_for(key: Option<f32>) -> f32 {
        key.filter(|&scale| scale > 0.0)
            .map_or(1.0, |scale| scale.min(64.0))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rope {
    pub entity: u32,
    pub width: f32,
    /// The line as it hangs.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub points: Vec<Vec3>,
}
