//! Draws where bodies went over a finished picture: green at the start, red at the end.
//! A path that the real engine recorded is a wider blue line under them.

use crate::camera::Camera;
use dotbsp_manifest::Paths;
use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};

/// A longer step is a teleport, and is dotted.
const LONGEST_STEP: f32 = 100.0;
/// In pixels.
const DOT_SPACING: usize = 12;
const ABOVE_FEET: f32 = 8.0;
const OUTLINE: Rgb<u8> = Rgb([0, 0, 0]);
const RECORDED: Rgb<u8> = Rgb([40, 130, 255]);

pub(crate) fn draw(picture: &mut RgbImage, camera: &Camera, paths: &Paths) {
    if let Some(path) = paths.recorded.and_then(|index| paths.paths.get(index)) {
        draw_line(picture, camera, path, 4, |_| RECORDED);
    }
    for (index, path) in paths.paths.iter().enumerate() {
        if Some(index) != paths.recorded {
            // A dark line under the bright one shows it on any ground.
            draw_line(picture, camera, path, 2, |_| OUTLINE);
            draw_line(picture, camera, path, 1, green_to_red);
        }
    }
}

fn green_to_red(share: f32) -> Rgb<u8> {
    Rgb([2.0 * share, 2.0 - 2.0 * share, 0.1].map(|part| (part.min(1.0) * 255.0) as u8))
}

/// `colour` is given how far along the path a step is, from 0 to 1.
fn draw_line(
    picture: &mut RgbImage,
    camera: &Camera,
    path: &[Vec3],
    radius: i64,
    colour: fn(f32) -> Rgb<u8>,
) {
    let most_dots = picture.width().max(picture.height()) as f32 * 2.0;
    let pixel = |point: Vec3| camera.pixel_of(point + Vec3::Z * ABOVE_FEET);
    for (index, step) in path.windows(2).enumerate() {
        let (Some(from), Some(to)) = (pixel(step[0]), pixel(step[1])) else {
            continue;
        };
        let colour = colour(index as f32 / path.len() as f32);
        let dots = from.distance(to).min(most_dots).ceil() as usize;
        let is_teleport = step[0].distance(step[1]) > LONGEST_STEP;
        let spacing = if is_teleport { DOT_SPACING } else { 1 };
        for dot in (0..=dots).step_by(spacing) {
            let centre = from.lerp(to, dot as f32 / dots.max(1) as f32);
            stamp(picture, centre, radius, colour);
        }
    }
}

/// Fills a square, as far as it lies in the picture.
fn stamp(picture: &mut RgbImage, centre: Vec2, radius: i64, colour: Rgb<u8>) {
    let span = |middle: f32| {
        (middle as i64).saturating_sub(radius)..=(middle as i64).saturating_add(radius)
    };
    for x in span(centre.x) {
        for y in span(centre.y) {
            if let (Ok(x), Ok(y)) = (u32::try_from(x), u32::try_from(y))
                && let Some(pixel) = picture.get_pixel_mut_checked(x, y)
            {
                *pixel = colour;
            }
        }
    }
}
