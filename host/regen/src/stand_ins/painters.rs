//! The generated textures. Each tiles, and is grey from afar; a material's tint gives it its colour.

use super::canvas::{Patch, Spot};
use super::noise::{ramp, ripple};

/// Leaves room above the mean for highlights.
const MEAN: f32 = 0.65;

/// For a pixel, gives a shade near 1, or an opacity.
type Painter = fn(Spot) -> f32;

/// What is taken out of a stand-in that has no holes of its own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cut {
    None,
    /// Holes all over, as in a hedge or a grille.
    Holes,
    /// All around one figure, as of a tree or of some words.
    Outline,
}

impl Cut {
    /// Of its file's name.
    pub(super) fn ending(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Holes => "-cut",
            Self::Outline => "-outline",
        }
    }
}

/// The mean of the image as linear light, which a tint must allow for.
pub(super) fn mean(id: &str) -> f32 {
    match id {
        "flat" | "halo" => 1.0,
        "snow" | "light" | "plaster" | "marble" | "ceiling" | "glass" | "cloud" => 0.87,
        // The gaps between leaves are dark, so the leaves need more room above the mean.
        "leaves" => 0.5,
        _ => MEAN,
    }
}

pub(super) fn has_holes(id: &str) -> bool {
    opacity(id, Cut::None).is_some()
}

/// How much warmer and cooler its blotches are, and how much warmer its lighter parts.
pub(super) fn hue(id: &str) -> (f32, f32) {
    match id {
        "flat" | "halo" => (0.0, 0.0),
        // Under a red tint, cooler mortar comes out grey.
        "brick" => (0.08, -0.5),
        "grass" | "leaves" | "tuft" => (0.3, 0.3),
        "lava" => (0.1, -0.4),
        "wood" | "crate" | "door" | "bark" | "roof" => (0.1, -0.2),
        "rock" | "stone" | "gravel" | "dirt" | "corrugated" | "metal" | "plate" => (0.12, 0.12),
        _ => (0.04, 0.08),
    }
}

/// 1 if its lighter parts stand out, and -1 if they lie deeper, as mortar does.
pub(super) fn height_of_light(id: &str) -> f32 {
    match id {
        "brick" | "ice" | "lava" | "grid" => -1.0,
        _ => 1.0,
    }
}

pub(super) fn shade(id: &str) -> Painter {
    match id {
        "brick" => |at| {
            with_joints(at.bricks([4, 12], 0.5), 0.007, 1.45, 0.25)
                + 0.2 * at.rough([16, 16], 1)
                + 0.07 * at.grain()
        },
        "block" => |at| {
            with_joints(at.bricks([1, 1], 0.0), 0.02, 0.7, 0.0)
                + 0.22 * at.bricks([8, 8], 0.0).shade
        },
        "concrete" => |at| {
            with_joints(at.bricks([1, 1], 0.0), 0.004, 0.75, 0.0)
                + 0.22 * at.rough([4, 4], 2)
                + 0.09 * at.grain()
        },
        "asphalt" => |at| 1.0 + 0.15 * at.rough([3, 3], 3) + 0.3 * at.grain(),
        "plaster" => |at| 1.0 + 0.1 * at.rough([4, 3], 4) + 0.03 * at.grain(),
        "wallpaper" => |at| {
            1.0 + 0.1 * ramp(ripple(at.x * 6.0), -0.2, 0.2)
                + 0.08 * ripple(at.x * 12.0) * ripple(at.y * 8.0)
        },
        "ceiling" => {
            |at| with_joints(at.bricks([2, 2], 0.0), 0.012, 0.55, 0.03) + 0.08 * at.grain()
        }
        "wood" => |at| planks(at, 8),
        "bark" => |at| 1.0 + 0.7 * at.rough([16, 2], 5),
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
            with_joints(at.bricks([2, 3], 0.0), 0.07, 1.2, 0.0) * framed(at, 0.02, 1.6)
                + 0.25 * at.rough([24, 2], 6)
        },
        "metal" => |at| {
            with_joints(at.bricks([2, 2], 0.0), 0.005, 0.5, 0.1)
                + 0.12 * at.rough([24, 2], 7)
                + 0.12 * at.rough([3, 3], 8)
        },
        "corrugated" => |at| 1.0 + 0.3 * ripple(at.x * 8.0) + 0.2 * at.rough([8, 2], 9),
        "plate" => |at| {
            0.9 + 0.45 * ramp((ripple(at.x * 4.0) * ripple(at.y * 4.0)).abs(), 0.6, 0.8)
                + 0.15 * at.rough([4, 4], 10)
        },
        "grate" | "ladder" => |at| 1.0 + 0.25 * at.rough([8, 8], 11),
        "tile" => {
            |at| with_joints(at.bricks([4, 4], 0.0), 0.008, 0.5, 0.1) + 0.06 * at.rough([8, 8], 12)
        }
        "marble" => |at| {
            with_joints(at.bricks([2, 2], 0.0), 0.003, 0.6, 0.04)
                - 0.25 * ramp(at.rough([3, 3], 13).abs(), 0.06, 0.0)
        },
        "roof" => |at| {
            with_joints(at.bricks([8, 8], 0.5), 0.005, 0.5, 0.2)
                * (0.6 + 0.7 * (at.y * 8.0).fract())
        },
        "carpet" => |at| 1.0 + 0.2 * at.grain() + 0.1 * at.rough([8, 8], 14),
        "grass" => |at| 1.0 + 0.35 * at.rough([4, 4], 15) + 0.4 * at.smooth([224, 64], 16),
        "leaves" => {
            |at| with_joints(at.cells(14, 17), 0.008, 0.35, 0.4) + 0.3 * at.rough([4, 4], 18)
        }
        "dirt" => |at| 1.0 + 0.4 * at.rough([5, 5], 19) + 0.2 * at.grain(),
        "gravel" => |at| with_joints(at.cells(22, 20), 0.005, 0.45, 0.35),
        "sand" => |at| {
            1.0 + 0.07 * ripple(at.y * 9.0 + at.rough([3, 3], 21) + 2.0)
                + 0.12 * at.rough([4, 4], 22)
                + 0.1 * at.grain()
        },
        "rock" => |at| {
            with_joints(warped(at, 0.06, [4, 4], 23).cells(4, 24), 0.004, 0.7, 0.15)
                + 0.5 * at.rough([4, 8], 25)
                + 0.1 * at.grain()
        },
        "stone" => |at| {
            with_joints(
                warped(at, 0.008, [8, 8], 26).bricks([4, 6], 0.5),
                0.009,
                0.45,
                0.25,
            ) + 0.3 * at.rough([8, 8], 27)
                + 0.06 * at.grain()
        },
        "snow" => |at| 1.0 + 0.1 * at.rough([4, 4], 28) + 0.03 * at.grain(),
        "ice" => |at| with_joints(at.cells(3, 29), 0.003, 1.45, 0.1) + 0.2 * at.rough([3, 3], 30),
        "water" => |at| {
            0.9 + 0.45 * ramp(at.rough([5, 9], 31).abs(), 0.14, 0.0) + 0.15 * at.rough([2, 2], 32)
        },
        "slime" => |at| 1.0 + 0.6 * warped(at, 0.1, [3, 3], 33).rough([4, 4], 34),
        "lava" => |at| {
            1.5 - 1.0 * ramp(warped(at, 0.04, [4, 4], 35).cells(5, 36).edge, 0.0, 0.05)
                + 0.3 * at.rough([8, 8], 37)
        },
        "glass" => |at| 1.0 + 0.06 * ripple((at.x + at.y) * 2.0) + 0.04 * at.rough([2, 2], 38),
        "facade" => |at| {
            let (window, panes) = (at.bricks([3, 2], 0.0), at.bricks([6, 4], 0.0));
            let wall = with_joints(at.bricks([18, 36], 0.5), 0.002, 0.8, 0.06);
            let glass = 0.3 + 0.12 * window.shade + 0.08 * at.smooth([3, 9], 46);
            match window.edge {
                ..0.078 => wall + 0.15 * at.rough([6, 6], 39),
                ..0.088 => 1.25,
                _ if panes.edge < 0.004 => 1.1,
                _ => glass,
            }
        },
        "rubber" => |at| 1.0 + 0.08 * at.rough([6, 6], 40) + 0.05 * at.grain(),
        "hazard" => |at| 0.3 + 1.2 * ramp(ripple((at.x + at.y) * 2.0), -0.1, 0.1),
        "console" => |at| {
            with_joints(at.bricks([2, 3], 0.0), 0.03, 1.3, 0.0)
                + 0.5
                    * at.bricks([12, 9], 0.0).shade
                    * ramp(at.bricks([2, 3], 0.0).edge, 0.05, 0.06)
        },
        "light" => |at| with_joints(at.bricks([2, 1], 0.0), 0.02, 0.6, 0.0),
        "grid" => |at| {
            with_joints(at.bricks([4, 4], 0.0), 0.003, 1.3, 0.0)
                * with_joints(at.bricks([1, 1], 0.0), 0.008, 1.3, 0.0)
        },
        "glow" => |at| 1.0 + 0.4 * at.rough([2, 6], 41),
        "sign" => |at| framed(at, 0.05, 1.8) * (1.0 - 0.55 * lettering(at)),
        "scrawl" | "stain" => |at| 1.0 + 0.4 * at.rough([5, 5], 42),
        "cloud" => |at| 1.0 + 0.1 * at.rough([4, 4], 46),
        "tuft" => |at| 1.4 - 0.8 * at.y + 0.3 * at.smooth([48, 2], 47),
        "halo" => |at| 1.02 - 0.05 * at.distance_from_middle(),
        _ => |_| 1.0,
    }
}

pub(super) fn opacity(id: &str, cut: Cut) -> Option<Painter> {
    Some(match (id, cut) {
        ("grate", _) => |at| ramp(at.bricks([6, 6], 0.0).edge, 0.022, 0.016),
        ("ladder", _) => |at| f32::from((at.x - 0.5).abs() > 0.4 || (at.y * 4.0).fract() < 0.16),
        ("scrawl", _) => |at| {
            ramp(at.smooth([5, 4], 43).abs(), 0.16, 0.08)
                * ramp(at.distance_from_middle(), 0.48, 0.36)
        },
        ("stain", _) => |at| {
            ramp(
                at.distance_from_middle() + 0.2 * at.rough([5, 5], 44),
                0.4,
                0.1,
            )
        },
        ("cloud", _) => |at| {
            ramp(
                at.distance_from_middle() + 0.25 * at.rough([4, 4], 46),
                0.36,
                0.1,
            )
        },
        ("halo", _) => |at| (1.0 - 2.0 * at.distance_from_middle()).max(0.0).powi(3),
        ("tuft", _) => blades,
        (_, Cut::None) => return None,
        ("leaves" | "grass" | "dirt" | "rock", Cut::Holes) => |at| {
            ramp(
                at.cells(9, 5).edge + 0.02 * at.rough([3, 3], 6),
                0.004,
                0.01,
            )
        },
        (_, Cut::Holes) => |at| ramp(at.bricks([8, 8], 0.0).edge, 0.028, 0.022),
        ("grass", Cut::Outline) => blades,
        ("leaves" | "bark", Cut::Outline) => |at| {
            let crown = ramp(
                at.distance_from_middle() + 0.16 * at.rough([8, 8], 48),
                0.41,
                0.39,
            );
            crown.max(f32::from(at.y > 0.5 && (at.x - 0.5).abs() < 0.025))
        },
        (_, Cut::Outline) => lettering,
    })
}

/// Patches that each have their own shade, between joints of another.
#[inline(always)]
fn with_joints(patch: Patch, joint_width: f32, joint_shade: f32, variety: f32) -> f32 {
    let own = 1.0 + variety * patch.shade;
    joint_shade + (own - joint_shade) * ramp(patch.edge, joint_width * 0.6, joint_width * 1.4)
}

/// A spot that noise has moved by up to so far.
#[inline(always)]
fn warped(at: Spot<'_>, most: f32, bumps: [usize; 2], seed: usize) -> Spot<'_> {
    let shift = most * at.rough(bumps, seed);
    at.shifted(shift, shift)
}

/// 1 in a border of this width, and `inside` within it, with a dark line between.
#[inline(always)]
fn framed(at: Spot, width: f32, inside: f32) -> f32 {
    let edge = at.bricks([1, 1], 0.0).edge;
    (if edge < width { 1.0 } else { inside })
        * (0.5 + 0.5 * ramp((edge - width).abs(), 0.004, 0.012))
}

#[inline(always)]
fn planks(at: Spot, count: i32) -> f32 {
    let plank = at.bricks([1, count], 0.37);
    let fibres = at.shifted(plank.shade, 0.0).rough([2, 32], 45);
    with_joints(plank, 0.004, 0.35, 0.2) + 0.35 * fibres
}

/// Rows of bars that read as text from a distance.
fn lettering(at: Spot) -> f32 {
    let is_in_the_middle = (at.x - 0.5).abs() < 0.34 && (at.y - 0.5).abs() < 0.3;
    let is_on_a_line = (0.25..0.75).contains(&(at.y * 5.0).fract());
    f32::from(is_in_the_middle && is_on_a_line && at.bricks([12, 5], 0.0).shade > -0.6)
}

/// Blades of grass that fan out from the foot of the image.
fn blades(at: Spot) -> f32 {
    let height = 1.0 - at.y;
    let across = (at.x - 0.5) / (0.55 + 0.45 * height);
    let blade = at.shifted(across + 0.5 - at.x, 0.0).bricks([13, 1], 0.0);
    let length = (0.75 + 0.25 * blade.shade) * (1.0 - 1.6 * across * across);
    f32::from(across.abs() < 0.5 && blade.edge * 26.0 > height / length)
}
