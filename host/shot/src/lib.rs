//! A picture of a regenerated map, made by casting rays at its glb. No GPU is used.

mod camera;
mod floating;
mod paint;
mod paths;
mod scene;
mod texture;
mod trace;
mod widest;

pub use camera::View;

use camera::Camera;
use dotbsp_manifest::space::{luminance, to_srgb};
use dotbsp_manifest::{Paths, document};
use glam::{UVec2, Vec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;
use scene::Scene;
use std::path::{Path, PathBuf};

/// Neighbours that differ by more than this, in sRGB from 0 to 1, lie on an edge.
const EDGE: f32 = 0.08;
/// The most of an exposure that adapts which the sky gets.
const MOST_FOR_THE_SKY: f32 = 1.3;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Manifest(#[from] document::Error),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    fn at(path: &Path, cause: impl ToString) -> Self {
        Self::File {
            path: path.into(),
            cause: cause.to_string(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    pub view: View,
    pub size: [u32; 2],
    /// Across the picture, in degrees.
    pub field_of_view: f32,
    /// Multiplies the light. `None` adapts to the view, as the original does.
    pub exposure: Option<f32>,
    /// Lines to draw over it, through walls too. A view from above frames them.
    pub paths: Paths,
}

pub fn render(manifest: &Path, options: &Options) -> Result<RgbImage, Error> {
    let mut scene = Scene::load(manifest)?;
    let mut options = options.clone();
    if matches!(options.view, View::Widest) {
        scene.build_trees();
        options.view = widest::view(&scene);
    }
    let camera = Camera::new(&scene, &options).map_err(|cause| Error::at(manifest, cause))?;
    floating::add(&mut scene, &camera, manifest)?;
    scene.build_trees();
    let [width, height] = options.size.map(|side| side as usize);
    let exposure = options
        .exposure
        .unwrap_or_else(|| auto_exposure(&scene, &camera, options.size));
    // An eye that has adapted to the shade would see a white sky, which says nothing of the map.
    let sky_share = match options.exposure {
        Some(_) => 1.0,
        None => (MOST_FOR_THE_SKY / exposure).min(1.0),
    };
    let sample = |pixel: usize, offset: Vec2| {
        let at = Vec2::new((pixel % width) as f32, (pixel / width) as f32) + 0.5 + offset;
        tone_map(trace::light(&scene, &camera, at, sky_share) * exposure)
    };
    let first: Vec<Vec3> = (0..width * height)
        .into_par_iter()
        .map(|pixel| sample(pixel, Vec2::ZERO))
        .collect();

    // Only edges get more rays: textures are already filtered.
    let smooth = |pixel: usize| {
        let neighbours = [pixel + 1, pixel + width]
            .into_iter()
            .filter_map(|other| first.get(other));
        if neighbours
            .into_iter()
            .all(|other| other.abs_diff_eq(first[pixel], EDGE))
        {
            return first[pixel];
        }
        let around = [
            Vec2::new(0.4, 0.15),
            Vec2::new(-0.15, 0.4),
            Vec2::new(-0.3, -0.3),
        ];
        (first[pixel]
            + around
                .into_iter()
                .map(|offset| sample(pixel, offset))
                .sum::<Vec3>())
            / 4.0
    };
    let bytes = (0..first.len()).into_par_iter().flat_map_iter(|pixel| {
        smooth(pixel)
            .to_array()
            .map(|channel| (channel * 255.0).round() as u8)
    });
    let mut picture = RgbImage::from_raw(width as u32, height as u32, bytes.collect())
        .expect("three bytes were made for each pixel");
    paths::draw(&mut picture, &camera, &options.paths);
    Ok(picture)
}

/// Brings the brighter part of the view towards a comfortable level. The limits
/// keep a dark place dark.
fn auto_exposure(scene: &Scene, camera: &Camera, size: [u32; 2]) -> f32 {
    const SAMPLES: u32 = 32;
    const COMFORTABLE: f32 = 0.25;
    let step = UVec2::from(size).as_vec2() / SAMPLES as f32;
    let pixels = (0..SAMPLES * SAMPLES)
        .map(|at| (UVec2::new(at % SAMPLES, at / SAMPLES).as_vec2() + 0.5) * step);
    let lights = pixels
        .map(|pixel| trace::light(scene, camera, pixel, 1.0))
        .filter(|light| *light != trace::BACKDROP);
    let bright = camera::quantile(lights.map(luminance).collect(), 0.85);
    bright.map_or(1.0, |bright| {
        (COMFORTABLE / bright.max(1e-6)).clamp(0.75, 6.0)
    })
}

/// Linear light to sRGB. Bright light rolls off instead of clipping.
fn tone_map(light: Vec3) -> Vec3 {
    const KNEE: f32 = 0.6;
    let roll_off = |channel: f32| {
        let over = channel - KNEE;
        if over > 0.0 {
            KNEE + (1.0 - KNEE) * over / (over + 1.0 - KNEE)
        } else {
            channel
        }
    };
    light.map(|channel| to_srgb(roll_off(channel)))
}
