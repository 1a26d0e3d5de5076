//! The square that a texture is painted on. Its noise tiles, and each kind is worked out once for all pixels.

use super::noise::hash;
use glam::{IVec2, Vec2};
use std::cell::OnceCell;

pub(super) const SIDE: usize = 512;
const SEEDS: usize = 64;

/// A seed stands for one field, so a painter must always ask for it with the same counts.
pub(super) struct Canvas {
    fields: [OnceCell<Vec<f32>>; SEEDS],
    cells: [OnceCell<Vec<Patch>>; SEEDS],
}

/// One pixel, and its place in the unit square.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub x: f32,
    pub y: f32,
    pixel: usize,
    canvas: &'a Canvas,
}

/// One patch of a pattern of bricks, tiles or stones.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    /// Its own number from -1 to 1.
    pub shade: f32,
    /// The distance to its nearest joint, in widths of the image.
    pub edge: f32,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            fields: std::array::from_fn(|_| OnceCell::new()),
            cells: std::array::from_fn(|_| OnceCell::new()),
        }
    }

    /// A value for each pixel, row by row.
    pub fn paint(&self, painter: impl Fn(Spot) -> f32) -> Vec<f32> {
        let mut values = vec![0.0; SIDE * SIDE];
        for (pixel, value) in values.iter_mut().enumerate() {
            *value = painter(self.spot(pixel));
        }
        values
    }

    #[inline(always)]
    fn spot(&self, pixel: usize) -> Spot<'_> {
        Spot {
            x: ((pixel % SIDE) as f32 + 0.5) / SIDE as f32,
            y: ((pixel / SIDE) as f32 + 0.5) / SIDE as f32,
            pixel,
            canvas: self,
        }
    }
}

impl Spot<'_> {
    /// Noise from -1 to 1, with this many bumps across and down.
    #[inline(always)]
    pub fn smooth(self, bumps: [usize; 2], seed: usize) -> f32 {
        self.canvas.fields[seed].get_or_init(|| field(bumps, seed, &[1.0]))[self.pixel]
    }

    /// As [`Self::smooth`], with ever finer bumps on those.
    #[inline(always)]
    pub fn rough(self, bumps: [usize; 2], seed: usize) -> f32 {
        self.canvas.fields[seed].get_or_init(|| rough_field(bumps, seed))[self.pixel]
    }

    /// Specks of two or three pixels, from -1 to 1.
    #[inline(always)]
    pub fn grain(self) -> f32 {
        1.3 * self.smooth([224, 224], 0)
    }

    /// Irregular cells around scattered points.
    #[inline(always)]
    pub fn cells(self, count: usize, seed: usize) -> Patch {
        self.canvas.cells[seed].get_or_init(|| cells(count, seed as u32))[self.pixel]
    }

    /// Rows of rectangles; each row is shifted by `stagger` of a rectangle.
    #[inline(always)]
    pub fn bricks(self, [across, down]: [i32; 2], stagger: f32) -> Patch {
        let y = self.y * down as f32;
        let row = y as i32;
        let x = self.x * across as f32 + row as f32 * stagger;
        let column = x as i32;
        let (inside_x, inside_y) = (x - column as f32, y - row as f32);
        let edge_x = (0.5 - (inside_x - 0.5).abs()) / across as f32;
        let edge_y = (0.5 - (inside_y - 0.5).abs()) / down as f32;
        Patch {
            shade: hash(IVec2::new(column % across, row), 77) * 2.0 - 1.0,
            edge: if edge_x < edge_y { edge_x } else { edge_y },
        }
    }

    /// The spot that lies so far right and down, in widths of the image.
    #[inline(always)]
    pub fn shifted(self, right: f32, down: f32) -> Self {
        let along = |at: f32| ((at + 8.0) * SIDE as f32) as usize % SIDE;
        let pixel = along(self.y + down) * SIDE + along(self.x + right);
        self.canvas.spot(pixel)
    }

    pub fn distance_from_middle(self) -> f32 {
        Vec2::new(self.x - 0.5, self.y - 0.5).length()
    }
}

pub(super) fn rough_field(bumps: [usize; 2], seed: usize) -> Vec<f32> {
    field(bumps, seed, &[0.5, 0.3, 0.2, 0.14, 0.1, 0.07])
}

/// Each weight is that of noise with twice the bumps of the one before.
fn field(bumps: [usize; 2], seed: usize, weights: &[f32]) -> Vec<f32> {
    let mut values = vec![0.0; SIDE * SIDE];
    for (octave, &weight) in weights.iter().enumerate() {
        let [across, down] = bumps.map(|count| count << octave);
        if across.max(down) > SIDE / 2 {
            break;
        }
        let lines = (0..down).map(|row| line(across, row, (seed + 100 * octave) as u32, weight));
        let lines = Vec::from_iter(lines);
        for (y, values) in values.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            let (row, share) = between(y, down);
            let (above, below) = (&lines[row], &lines[(row + 1) % down]);
            let quads = values.as_chunks_mut::<4>().0.iter_mut();
            for (quad, (above, below)) in quads.zip(above.iter().zip(below)) {
                *quad = (glam::Vec4::from(*quad) + above.lerp(*below, share)).into();
            }
        }
    }
    values
}

/// One row of the lattice at every pixel across, four at a time.
fn line(bumps: usize, row: usize, seed: u32, weight: f32) -> Vec<glam::Vec4> {
    let height = |column: usize| {
        let cell = IVec2::new((column % bumps) as i32, row as i32);
        (hash(cell, seed) * 2.0 - 1.0) * weight
    };
    let heights = Vec::from_iter((0..=bumps).map(height));
    let at = |x: usize| {
        let (column, share) = between(x, bumps);
        heights[column] + (heights[column + 1] - heights[column]) * share
    };
    let quads = (0..SIDE).step_by(4);
    Vec::from_iter(quads.map(|x| glam::Vec4::new(at(x), at(x + 1), at(x + 2), at(x + 3))))
}

/// The cell of the lattice that a pixel is in, and its eased share of the way across that.
#[inline(always)]
fn between(pixel: usize, cells: usize) -> (usize, f32) {
    let inside = (pixel * cells % SIDE) as f32 / SIDE as f32;
    (pixel * cells / SIDE, inside * inside * (3.0 - 2.0 * inside))
}

fn cells(count: usize, seed: u32) -> Vec<Patch> {
    // Each cell's point and shade, with a border of the cells that wrap around.
    let width = count + 2;
    let points = Vec::from_iter((0..width * width).map(|at| {
        let cell = IVec2::new((at % width) as i32, (at / width) as i32) - 1;
        let wrapped = cell.rem_euclid(IVec2::splat(count as i32));
        let [x, y, shade] = [0, 1, 2].map(|part| hash(wrapped, seed + part));
        (cell.x as f32 + x, cell.y as f32 + y, shade * 2.0 - 1.0)
    }));
    let patch = |pixel: usize| {
        let x = (pixel % SIDE * count) as f32 / SIDE as f32;
        let y = (pixel / SIDE * count) as f32 / SIDE as f32;
        let (mut nearest, mut second, mut shade) = (f32::MAX, f32::MAX, 0.0);
        for row in y as usize..y as usize + 3 {
            for point in &points[row * width + x as usize..][..3] {
                let squared = (point.0 - x) * (point.0 - x) + (point.1 - y) * (point.1 - y);
                if squared < nearest {
                    (nearest, second, shade) = (squared, nearest, point.2);
                } else if squared < second {
                    second = squared;
                }
            }
        }
        let edge = (second.sqrt() - nearest.sqrt()) / (2 * count) as f32;
        Patch { shade, edge }
    };
    (0..SIDE * SIDE).map(patch).collect()
}
