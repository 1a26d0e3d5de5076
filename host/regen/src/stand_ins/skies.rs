//! The generated clouds and stars, each a white panorama whose alpha lays it over a sky's colours.

use super::canvas::{SIDE, rough_field};
use super::noise::{hash, ramp};
use glam::{IVec2, Vec2, Vec3};
use image::{GrayAlphaImage, LumaA};
use std::f32::consts::{PI, TAU};

#[derive(Debug, Clone, Copy)]
pub(crate) enum SkyLayer {
    Clouds,
    Overcast,
    Stars,
}

/// The direction of a pixel of a panorama that is so wide.
pub(crate) fn direction_at(x: u32, y: u32, width: u32) -> Vec3 {
    let yaw = (0.5 - (x as f32 + 0.5) / width as f32) * TAU;
    let (sin, cos) = libm::sincosf((y as f32 + 0.5) / width as f32 * TAU);
    (Vec2::from_angle(yaw) * sin).extend(cos)
}

pub(super) fn paint(layer: SkyLayer) -> GrayAlphaImage {
    match layer {
        SkyLayer::Clouds => clouds(0.05),
        SkyLayer::Overcast => clouds(-0.4),
        SkyLayer::Stars => stars(),
    }
}

/// They lie on a flattened dome, wherever the noise is above `threshold`.
fn clouds(threshold: f32) -> GrayAlphaImage {
    const WIDTH: u32 = 1024;
    let noise = rough_field([6, 6], 61);
    let yaws = Vec::from_iter((0..WIDTH).map(|x| direction_at(x, WIDTH / 4, WIDTH).truncate()));
    let mut image = GrayAlphaImage::from_pixel(WIDTH, WIDTH / 2, LumaA([255, 0]));
    for (y, row) in (0..WIDTH / 4).zip(image.rows_mut()) {
        let way = direction_at(0, y, WIDTH);
        let reach = way.truncate().length() / (way.z + 0.25) * 0.25 * SIDE as f32;
        for (pixel, yaw) in row.zip(&yaws) {
            let thickness = sample(&noise, *yaw * reach) - threshold;
            let alpha = ramp(thickness, 0.0, 0.4) * ramp(way.z, 0.0, 0.2);
            let shade = 1.0 - 0.22 * ramp(thickness, 0.25, 0.9);
            *pixel = LumaA([(shade * 255.0) as u8, (alpha * 240.0) as u8]);
        }
    }
    image
}

fn sample(field: &[f32], at: Vec2) -> f32 {
    let at = at + 4.0 * SIDE as f32;
    let (x, y) = (at.x as usize, at.y as usize);
    let value = |x: usize, y: usize| field[y % SIDE * SIDE + x % SIDE];
    let row = |y| value(x, y) + (value(x + 1, y) - value(x, y)) * (at.x - x as f32);
    row(y) + (row(y + 1) - row(y)) * (at.y - y as f32)
}

fn stars() -> GrayAlphaImage {
    const WIDTH: u32 = 2048;
    let mut image = GrayAlphaImage::from_pixel(WIDTH, WIDTH / 2, LumaA([255, 0]));
    for number in 0..3000 {
        let [across, height, size] = [0, 1, 2].map(|part| hash(IVec2::new(number, part), 62));
        let down = libm::acosf(height * 1.96 - 0.98) / PI;
        let (x, y) = (across * WIDTH as f32, down * (WIDTH / 2) as f32);
        image[(x as u32, y as u32)][1] = (12.0 + 243.0 * size.powi(6)) as u8;
    }
    image
}
