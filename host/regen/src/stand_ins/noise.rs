//! Noise that tiles over the unit square and is the same on every machine.

use glam::{IVec2, Vec2};

/// A number from 0 to 1 for each pair of integers and seed.
pub(super) fn hash(cell: IVec2, seed: u32) -> f32 {
    let mut bits = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_add(1).wrapping_mul(0xC2B2_AE3D);
    for _ in 0..2 {
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Rounds down without calling the maths library, which would take most of a painter's time.
fn floor(at: Vec2) -> IVec2 {
    let cut = at.as_ivec2();
    cut - IVec2::from(at.cmplt(cut.as_vec2()))
}

/// Wraps a cell into the period. Most are inside it already, and skip the division.
fn wrap(cell: IVec2, period: IVec2) -> IVec2 {
    let along = |cell: i32, period: i32| {
        if (0..period).contains(&cell) {
            cell
        } else {
            cell.rem_euclid(period)
        }
    };
    IVec2::new(along(cell.x, period.x), along(cell.y, period.y))
}

/// Smooth noise from -1 to 1, with this many bumps across and down.
#[inline(always)]
pub(super) fn smooth(at: Vec2, bumps: [i32; 2], seed: u32) -> f32 {
    let period = IVec2::from(bumps);
    let scaled = at * period.as_vec2();
    let cell = floor(scaled);
    let inside = scaled - cell.as_vec2();
    let eased = inside * inside * (3.0 - 2.0 * inside);
    let ends = [wrap(cell, period), wrap(cell + 1, period)];
    let corner = |x: usize, y: usize| hash(IVec2::new(ends[x].x, ends[y].y), seed);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * eased.x;
    (row(0) + (row(1) - row(0)) * eased.y) * 2.0 - 1.0
}

/// Four octaves of [`smooth`].
pub(super) fn rough(at: Vec2, bumps: [i32; 2], seed: u32) -> f32 {
    let octave = |(step, weight): (u32, f32)| {
        smooth(at, bumps.map(|count| count << step), seed + step) * weight
    };
    (0..).zip([0.5, 0.3, 0.2, 0.14]).map(octave).sum()
}

/// One patch of a pattern of bricks, tiles or stones.
pub(super) struct Patch {
    /// Its own number from -1 to 1.
    pub shade: f32,
    /// The distance to its nearest joint, in widths of the image.
    pub edge: f32,
}

/// Rows of rectangles; each row is shifted by `stagger` of a rectangle.
pub(super) fn bricks(at: Vec2, counts: [i32; 2], stagger: f32) -> Patch {
    let period = IVec2::from(counts);
    let mut scaled = at * period.as_vec2();
    scaled.x += wrap(floor(scaled), period).y as f32 * stagger;
    let inside = scaled - floor(scaled).as_vec2();
    Patch {
        shade: hash(wrap(floor(scaled), period), 77) * 2.0 - 1.0,
        edge: (inside.min(1.0 - inside) / period.as_vec2()).min_element(),
    }
}

/// Irregular cells around scattered points.
pub(super) fn cells(at: Vec2, count: i32, seed: u32) -> Patch {
    let scaled = at * count as f32;
    let mut nearest = f32::MAX;
    let mut second = f32::MAX;
    let mut shade = 0.0;
    for step in 0..9 {
        let cell = floor(scaled) + IVec2::new(step % 3 - 1, step / 3 - 1);
        let wrapped = wrap(cell, IVec2::splat(count));
        let distance = scaled
            .distance(cell.as_vec2() + Vec2::new(hash(wrapped, seed), hash(wrapped, seed + 1)));
        second = second.min(distance.max(nearest));
        if distance < nearest {
            nearest = distance;
            shade = hash(wrapped, seed + 2) * 2.0 - 1.0;
        }
    }
    Patch {
        shade,
        edge: (second - nearest) / (2 * count) as f32,
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// A sine wave with one period from 0 to 1.
pub(super) fn wave(phase: f32) -> f32 {
    libm::sinf(phase.fract() * std::f32::consts::TAU)
}
