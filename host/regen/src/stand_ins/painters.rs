//! The generated textures. Each is grey and tiles; a material's tint gives it its colour.

use super::noise::{Patch, bricks, cells, hash, ramp, rough, smooth, wave};
use crate::srgb;
use glam::Vec2;
use image::{GrayAlphaImage, LumaA};

const SIDE: u32 = 256;
/// Leaves room above the mean for highlights.
const MEAN: f32 = 0.65;

/// For a point of the unit square, gives a shade near 1, or an opacity.
type Painter = fn(Vec2) -> f32;

/// The mean of the image as linear light, which a tint must allow for.
pub(super) fn mean(id: &str) -> f32 {
    match id {
        "flat" => 1.0,
        "snow" | "light" | "plaster" | "marble" | "ceiling" | "glass" => 0.87,
        _ => MEAN,
    }
}

pub(super) fn has_holes(id: &str) -> bool {
    opacity(id).is_some()
}

pub(super) fn paint(id: &str, is_cut: bool) -> GrayAlphaImage {
    let cut: Painter = match id {
        "leaves" | "grass" | "dirt" | "rock" => |at| {
            ramp(
                cells(at, 9, 5).edge + 0.02 * rough(at, [3, 3], 6),
                0.004,
                0.01,
            )
        },
        _ => |at| ramp(bricks(at, [8, 8], 0.0).edge, 0.028, 0.022),
    };
    let shade = shade(id);
    let opacity = match opacity(id) {
        None if is_cut => Some(cut),
        own => own,
    };
    let points = (0..SIDE * SIDE)
        .map(|at| (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32);
    let shades: Vec<f32> = points.clone().map(|at| shade(at).max(0.02)).collect();
    let gain = mean(id) * shades.len() as f32 / shades.iter().sum::<f32>();

    let mut image = GrayAlphaImage::new(SIDE, SIDE);
    for ((pixel, at), shade) in image.pixels_mut().zip(points).zip(shades) {
        let alpha = opacity.map_or(1.0, |opacity| opacity(at));
        *pixel = LumaA([srgb::byte(shade * gain), (alpha * 255.0 + 0.5) as u8]);
    }
    image
}

fn shade(id: &str) -> Painter {
    match id {
        "brick" => |at| {
            with_joints(bricks(at, [4, 12], 0.5), 0.007, 1.45, 0.25) + 0.2 * rough(at, [16, 16], 1)
        },
        "block" => |at| {
            with_joints(bricks(at, [1, 1], 0.0), 0.02, 0.7, 0.0)
                + 0.22 * bricks(at, [8, 8], 0.0).shade
        },
        "concrete" => |at| {
            with_joints(bricks(at, [1, 1], 0.0), 0.004, 0.75, 0.0)
                + 0.22 * rough(at, [4, 4], 2)
                + 0.09 * grain(at)
        },
        "asphalt" => |at| 1.0 + 0.15 * rough(at, [3, 3], 3) + 0.3 * grain(at),
        "plaster" => |at| 1.0 + 0.1 * rough(at, [4, 3], 4) + 0.03 * grain(at),
        "wallpaper" => |at| {
            1.0 + 0.1 * ramp(wave(at.x * 6.0), -0.2, 0.2)
                + 0.08 * wave(at.x * 12.0) * wave(at.y * 8.0)
        },
        "ceiling" => {
            |at| with_joints(bricks(at, [2, 2], 0.0), 0.012, 0.55, 0.03) + 0.08 * grain(at)
        }
        "wood" => |at| planks(at, 8),
        "bark" => |at| 1.0 + 0.7 * rough(at, [16, 2], 5),
        "crate" => |at| {
            framed(
                at,
                0.12,
                if (at.x - at.y).abs() < 0.08 {
                    1.15
                } else {
                    0.8
                },
            ) * planks(at, 5)
        },
        "door" => |at| {
            with_joints(bricks(at, [2, 3], 0.0), 0.07, 1.2, 0.0) * framed(at, 0.02, 1.6)
                + 0.25 * rough(at, [24, 2], 6)
        },
        "metal" => |at| {
            with_joints(bricks(at, [2, 2], 0.0), 0.005, 0.5, 0.1)
                + 0.12 * rough(at, [24, 2], 7)
                + 0.12 * rough(at, [3, 3], 8)
        },
        "corrugated" => |at| 1.0 + 0.3 * wave(at.x * 8.0) + 0.2 * rough(at, [8, 2], 9),
        "plate" => |at| {
            0.9 + 0.45 * ramp((wave(at.x * 4.0) * wave(at.y * 4.0)).abs(), 0.6, 0.8)
                + 0.15 * rough(at, [4, 4], 10)
        },
        "grate" | "ladder" => |at| 1.0 + 0.25 * rough(at, [8, 8], 11),
        "tile" => |at| {
            with_joints(bricks(at, [4, 4], 0.0), 0.008, 0.5, 0.1) + 0.06 * rough(at, [8, 8], 12)
        },
        "marble" => |at| {
            with_joints(bricks(at, [2, 2], 0.0), 0.003, 0.6, 0.04)
                - 0.25 * ramp(rough(at, [3, 3], 13).abs(), 0.06, 0.0)
        },
        "roof" => |at| {
            with_joints(bricks(at, [8, 8], 0.5), 0.005, 0.5, 0.2)
                * (0.6 + 0.7 * (at.y * 8.0).fract())
        },
        "carpet" => |at| 1.0 + 0.2 * grain(at) + 0.1 * rough(at, [8, 8], 14),
        "grass" => |at| 1.0 + 0.35 * rough(at, [4, 4], 15) + 0.4 * smooth(at, [128, 48], 16),
        "leaves" => {
            |at| with_joints(cells(at, 14, 17), 0.008, 0.35, 0.4) + 0.3 * rough(at, [4, 4], 18)
        }
        "dirt" => |at| 1.0 + 0.4 * rough(at, [5, 5], 19) + 0.2 * grain(at),
        "gravel" => |at| with_joints(cells(at, 22, 20), 0.005, 0.45, 0.35),
        "sand" => |at| {
            1.0 + 0.07 * wave(at.y * 9.0 + rough(at, [3, 3], 21) + 2.0)
                + 0.12 * rough(at, [4, 4], 22)
                + 0.1 * grain(at)
        },
        "rock" => |at| {
            with_joints(
                cells(at + 0.06 * rough(at, [4, 4], 23), 4, 24),
                0.004,
                0.7,
                0.15,
            ) + 0.5 * rough(at, [4, 8], 25)
                + 0.1 * grain(at)
        },
        "stone" => |at| {
            with_joints(
                bricks(at + 0.008 * rough(at, [8, 8], 26), [4, 6], 0.5),
                0.009,
                0.45,
                0.25,
            ) + 0.3 * rough(at, [8, 8], 27)
        },
        "snow" => |at| 1.0 + 0.1 * rough(at, [4, 4], 28) + 0.03 * grain(at),
        "ice" => |at| with_joints(cells(at, 3, 29), 0.003, 1.45, 0.1) + 0.2 * rough(at, [3, 3], 30),
        "water" => |at| {
            0.9 + 0.45 * ramp(rough(at, [5, 9], 31).abs(), 0.14, 0.0) + 0.15 * rough(at, [2, 2], 32)
        },
        "slime" => |at| 1.0 + 0.6 * rough(at + 0.1 * rough(at, [3, 3], 33), [4, 4], 34),
        "lava" => |at| {
            1.5 - 1.0
                * ramp(
                    cells(at + 0.04 * rough(at, [4, 4], 35), 5, 36).edge,
                    0.0,
                    0.05,
                )
                + 0.3 * rough(at, [8, 8], 37)
        },
        "glass" => |at| 1.0 + 0.06 * wave((at.x + at.y) * 2.0) + 0.04 * rough(at, [2, 2], 38),
        "facade" => |at| {
            with_joints(bricks(at, [3, 2], 0.0), 0.085, 3.5, 0.4) * 0.3
                + 0.15 * rough(at, [6, 6], 39)
        },
        "rubber" => |at| 1.0 + 0.08 * rough(at, [6, 6], 40) + 0.05 * grain(at),
        "hazard" => |at| 0.3 + 1.2 * ramp(wave((at.x + at.y) * 2.0), -0.1, 0.1),
        "console" => |at| {
            with_joints(bricks(at, [2, 3], 0.0), 0.03, 1.3, 0.0)
                + 0.5
                    * bricks(at, [12, 9], 0.0).shade
                    * ramp(bricks(at, [2, 3], 0.0).edge, 0.05, 0.06)
        },
        "light" => |at| with_joints(bricks(at, [2, 1], 0.0), 0.02, 0.6, 0.0),
        "grid" => |at| {
            with_joints(bricks(at, [4, 4], 0.0), 0.003, 1.3, 0.0)
                * with_joints(bricks(at, [1, 1], 0.0), 0.008, 1.3, 0.0)
        },
        "glow" => |at| 1.0 + 0.4 * rough(at, [2, 6], 41),
        "sign" => |at| framed(at, 0.05, 1.8) * (1.0 - 0.55 * lettering(at)),
        "scrawl" | "stain" => |at| 1.0 + 0.4 * rough(at, [5, 5], 42),
        _ => |_| 1.0,
    }
}

fn opacity(id: &str) -> Option<Painter> {
    Some(match id {
        "grate" => |at| ramp(bricks(at, [6, 6], 0.0).edge, 0.022, 0.016),
        "ladder" => |at| f32::from((at.x - 0.5).abs() > 0.4 || (at.y * 4.0).fract() < 0.16),
        "scrawl" => |at| {
            ramp(smooth(at, [5, 4], 43).abs(), 0.16, 0.08)
                * ramp(at.distance(Vec2::splat(0.5)), 0.48, 0.36)
        },
        "stain" => |at| {
            ramp(
                at.distance(Vec2::splat(0.5)) + 0.2 * rough(at, [5, 5], 44),
                0.4,
                0.1,
            )
        },
        _ => return None,
    })
}

/// Patches that each have their own shade, between joints of another.
fn with_joints(patch: Patch, joint_width: f32, joint_shade: f32, variety: f32) -> f32 {
    let own = 1.0 + variety * patch.shade;
    joint_shade + (own - joint_shade) * ramp(patch.edge, joint_width * 0.6, joint_width * 1.4)
}

/// 1 in a border of this width, and `inside` within it, with a dark line between.
fn framed(at: Vec2, width: f32, inside: f32) -> f32 {
    let edge = bricks(at, [1, 1], 0.0).edge;
    (if edge < width { 1.0 } else { inside })
        * (0.5 + 0.5 * ramp((edge - width).abs(), 0.004, 0.012))
}

fn planks(at: Vec2, count: i32) -> f32 {
    let plank = bricks(at, [1, count], 0.37);
    let fibres = rough(at + Vec2::X * plank.shade, [2, 32], 45);
    with_joints(plank, 0.004, 0.35, 0.2) + 0.35 * fibres
}

/// Rows of bars that read as text from a distance.
fn lettering(at: Vec2) -> f32 {
    let letter = bricks(at, [12, 5], 0.0);
    f32::from(
        (at - 0.5).abs().cmplt(Vec2::new(0.34, 0.3)).all()
            && letter.shade > -0.6
            && (0.25..0.75).contains(&(at.y * 5.0).fract()),
    )
}

/// A different number from -1 to 1 for each pixel.
fn grain(at: Vec2) -> f32 {
    hash((at * SIDE as f32).as_ivec2(), 99) * 2.0 - 1.0
}
