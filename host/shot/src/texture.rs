//! Images in linear light, sampled with bilinear filtering and mipmaps.

use dotbsp_manifest::space::from_srgb;
use glam::{Vec2, Vec4};
use image::{Rgba, RgbaImage};
use std::sync::LazyLock;

pub(crate) struct Texture {
    /// Each half as wide as the one before.
    levels: Vec<RgbaImage>,
}

impl Texture {
    pub fn with_mipmaps(image: RgbaImage) -> Self {
        let halve = |image: &RgbaImage| {
            let width = image.width() / 2;
            let height = image.height() / 2;
            if width == 0 || height == 0 {
                return None;
            }
            let mean = |x: u32, y: u32| {
                let four = [(0, 0), (1, 0), (0, 1), (1, 1)];
                let four = four.map(|(right, down)| image[(2 * x + right, 2 * y + down)]);
                let sum =
                    |channel: usize| four.iter().map(|it| u16::from(it[channel])).sum::<u16>();
                Rgba(std::array::from_fn(|channel| {
                    ((sum(channel) + 2) / 4) as u8
                }))
            };
            Some(RgbaImage::from_fn(width, height, mean))
        };
        Self {
            levels: std::iter::successors(Some(image), halve).collect(),
        }
    }

    /// For the lightmap, whose pages would bleed into each other.
    pub fn without_mipmaps(image: RgbaImage) -> Self {
        Self {
            levels: vec![image],
        }
    }

    /// `footprint` is how much of the image's width one pixel of the picture covers.
    pub fn sample(&self, uv: Vec2, footprint: f32) -> Vec4 {
        static FROM_SRGB: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| from_srgb(byte as u8)));
        self.filter(uv, footprint, &FROM_SRGB)
    }

    /// For an image that holds numbers, such as normals, and not colours.
    pub fn sample_numbers(&self, uv: Vec2, footprint: f32) -> Vec4 {
        static SHARES: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| byte as f32 / 255.0));
        self.filter(uv, footprint, &SHARES)
    }

    fn filter(&self, uv: Vec2, footprint: f32, values: &[f32; 256]) -> Vec4 {
        let level = libm::log2f((footprint * self.levels[0].width() as f32).max(1.0))
            .min((self.levels.len() - 1) as f32);
        let finer = bilinear(&self.levels[level as usize], uv, values);
        match self.levels.get(level as usize + 1) {
            Some(coarser) if level > 0.0 => {
                finer.lerp(bilinear(coarser, uv, values), level.fract())
            }
            _ => finer,
        }
    }
}

/// Samples between four texels. The image repeats beyond its edges.
fn bilinear(image: &RgbaImage, uv: Vec2, linear: &[f32; 256]) -> Vec4 {
    let (width, height) = image.dimensions();
    let size = Vec2::new(width as f32, height as f32);
    let at = (uv - uv.floor()) * size + size - 0.5;
    let x = at.x as u32;
    let y = at.y as u32;
    let texel = |x: u32, y: u32| {
        let [r, g, b, a] = image.get_pixel(x % width, y % height).0;
        Vec4::new(
            linear[usize::from(r)],
            linear[usize::from(g)],
            linear[usize::from(b)],
            f32::from(a) / 255.0,
        )
    };
    let row = |y| texel(x, y).lerp(texel(x.wrapping_add(1), y), at.x - x as f32);
    row(y).lerp(row(y.wrapping_add(1)), at.y - y as f32)
}
