//! Draws where bodies went over a finished picture: green at the start, red at the end.

use crate::camera::Camera;
use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};

/// A longer step is a teleport, and is dotted.
const LONGEST_STEP: f32 = 100.0;
const ABOVE_FEET: f32 = 8.0;

pub(crate) fn draw(picture: &mut RgbImage, camera: &Camera, path: &[Vec3]) {
    let longest = picture.width().max(picture.height()) as f32 * 2.0;
    let pixel = |point: Vec3| camera.pixel_of(point + Vec3::Z * ABOVE_FEET);
    // A dark line under the bright one shows it on any ground.
    for (radius, brightness) in [(2, 0.0), (1, 255.0)] {
        for (at, pair) in path.windows(2).enumerate() {
            let Some((from, to)) = pixel(pair[0]).zip(pixel(pair[1])) else {
                continue;
            };
            let share = at as f32 / path.len() as f32;
            let colour = Rgb([2.0 * share, 2.0 - 2.0 * share, 0.1]
                .map(|part| (part.min(1.0) * brightness) as u8));
            let (dots, gap) = (
                from.distance(to).min(longest).ceil() as usize,
                if pair[0].distance(pair[1]) > LONGEST_STEP {
                    12
                } else {
                    1
                },
            );
            for dot in (0..=dots).step_by(gap) {
                stamp(
                    picture,
                    from.lerp(to, dot as f32 / dots.max(1) as f32),
                    radius,
                    colour,
                );
            }
        }
    }
}

fn stamp(picture: &mut RgbImage, centre: Vec2, radius: i64, colour: Rgb<u8>) {
    let span = |middle: f32| {
        (middle as i64).saturating_sub(radius)..=(middle as i64).saturating_add(radius)
    };
    for (x, y) in span(centre.x).flat_map(|x| span(centre.y).map(move |y| (x, y))) {
        if let Some(pixel) = u32::try_from(x)
            .ok()
            .zip(u32::try_from(y).ok())
            .and_then(|(x, y)| picture.get_pixel_mut_checked(x, y))
        {
            *pixel = colour;
        }
    }
}
