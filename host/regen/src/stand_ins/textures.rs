//! A generated texture's three images, from its painter's shades.

use super::canvas::{Canvas, SIDE, rough_field};
use super::painters::{self, Cut};
use super::png;
use crate::srgb;
use dotbsp_rules::library::Texture;
use glam::Vec3A;
use image::{GrayImage, RgbImage, RgbaImage};
use std::sync::LazyLock;

/// Broad blotches that are warmer or cooler, which all textures share.
static BLOTCHES: LazyLock<Vec<f32>> = LazyLock::new(|| rough_field([3, 3], 60));

pub(super) struct Shades {
    texture: &'static Texture,
    /// For each pixel, a number near 1.
    shades: Vec<f32>,
}

impl Shades {
    pub fn paint(texture: &'static Texture) -> Self {
        let shades = Canvas::new().paint(painters::shade(&texture.id));
        Self { texture, shades }
    }

    /// Each channel has the same mean, so that a tint alone decides its colour from afar.
    pub fn colour_png(&self, cut: Cut) -> Vec<u8> {
        let id = self.texture.id.as_str();
        let (blotchiness, warmth_of_light) = painters::hue(id);
        let blotches = &BLOTCHES[..];
        let colour = |pixel: usize| {
            let shade = self.shades[pixel];
            let warmth = blotchiness * blotches[pixel] + warmth_of_light * (shade - 1.0);
            (Vec3A::new(1.0, 0.2, -1.0) * warmth + 1.0) * shade
        };
        let samples = (0..SIDE * SIDE).step_by(7);
        let mean = samples.clone().map(colour).sum::<Vec3A>() / samples.len() as f32;
        let gain = painters::mean(id) / mean;
        let mut image = RgbImage::new(SIDE as u32, SIDE as u32);
        let encode = srgb::encoder();
        for (at, pixel) in image.as_chunks_mut().0.iter_mut().enumerate() {
            let light = colour(at) * gain;
            *pixel = [encode(light.x), encode(light.y), encode(light.z)];
        }
        let Some(opacity) = painters::opacity(id, cut) else {
            return png(&image);
        };
        let mut with_alpha = RgbaImage::new(SIDE as u32, SIDE as u32);
        let parts = image.pixels().zip(Canvas::new().paint(opacity));
        for (pixel, (colour, alpha)) in with_alpha.pixels_mut().zip(parts) {
            pixel.0 = [colour[0], colour[1], colour[2], (alpha * 255.0 + 0.5) as u8];
        }
        png(&with_alpha)
    }

    /// The shades are taken for heights.
    pub fn normals(&self) -> RgbImage {
        let depth = self.texture.depth * painters::height_of_light(&self.texture.id);
        let rows = self.shades.as_chunks::<SIDE>().0;
        let mut image = RgbImage::new(SIDE as u32, SIDE as u32);
        let pixels = image.as_chunks_mut::<3>().0.as_chunks_mut::<SIDE>().0;
        for (y, pixels) in pixels.iter_mut().enumerate() {
            let [above, row, below] = [SIDE - 1, 0, 1].map(|step| &rows[(y + step) % SIDE]);
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let across = (row[(x + SIDE - 1) % SIDE] - row[(x + 1) % SIDE]) * depth;
                let up = (below[x] - above[x]) * depth;
                let scale = 127.0 / (across * across + up * up + 1.0).sqrt();
                let byte = |part: f32| (part * scale + 128.0) as u8;
                *pixel = [byte(across), byte(up), byte(1.0)];
            }
        }
        image
    }

    /// What is dark or deep is rougher.
    pub fn roughness(&self) -> GrayImage {
        let mut image = GrayImage::new(SIDE as u32, SIDE as u32);
        let (usual, slope) = (self.texture.roughness * 255.0, 100.0);
        for (pixel, shade) in image.iter_mut().zip(&self.shades) {
            *pixel = (usual + slope * (1.0 - shade)) as u8 | 3;
        }
        image
    }
}
