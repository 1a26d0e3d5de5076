//! The floors of the world and their baked light. What moves is lit as regen lights a prop, so that a
//! disguise does not stand out.

use crate::source::Source;
use dotbsp_manifest::space::{from_gltf, linear, luminance};
use glam::{IVec2, Vec2, Vec3};
use image::RgbaImage;
use std::cell::OnceCell;
use std::collections::HashMap;

/// The width of a cell of the index, in map units.
const CELL: f32 = 256.0;
/// No map has a floor farther out, in cells.
const OUTERMOST: i32 = 128;
/// How far below a point a floor is looked for.
const DEPTH: f32 = 512.0;
const UNKNOWN: Vec3 = Vec3::splat(0.5);

pub struct Floors {
    all: Vec<Floor>,
    /// The atlas and its intensity. `None` if the map has no baked light.
    light: Option<(RgbaImage, f32)>,
    /// It is built when first needed.
    cells: OnceCell<HashMap<IVec2, Vec<usize>>>,
}

struct Floor {
    corners: [Vec3; 3],
    /// Each corner's place in the atlas.
    luxels: [Vec2; 3],
}

impl Floors {
    pub fn new(source: &Source) -> Self {
        let manifest = &source.manifest;
        let mut all = Vec::new();
        for node in &source.nodes {
            if node.extras.entity.is_some() || node.extras.skybox {
                continue;
            }
            let in_map = |point: Vec3| {
                from_gltf(node.transform.transform_point3(point)) / manifest.metres_per_unit
            };
            let primitives = source.meshes[node.mesh].iter();
            for (geometry, _) in primitives.filter(|(it, _)| !it.light_uvs.is_empty()) {
                for triangle in &geometry.triangles {
                    let corners @ [a, b, c] = triangle.map(|at| in_map(geometry.positions[at]));
                    if (b - a).cross(c - a).normalize_or_zero().z > 0.01 {
                        let luxels = triangle.map(|at| geometry.light_uvs[at]);
                        all.push(Floor { corners, luxels });
                    }
                }
            }
        }
        let light = manifest.lightmap.as_ref().and_then(|lightmap| {
            let atlas = source.images.get(lightmap.image as usize)?;
            Some((atlas.clone(), lightmap.intensity))
        });
        Self {
            all,
            light,
            cells: OnceCell::new(),
        }
    }

    /// The brightest of the floor under a point and so far to each side of it.
    pub fn light_around(&self, point: Vec3, reach: f32) -> Vec3 {
        let Some((atlas, intensity)) = &self.light else {
            return Vec3::ONE;
        };
        let size = Vec2::new(atlas.width() as f32, atlas.height() as f32);
        let sides = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];
        let samples = sides.into_iter().filter_map(|side| {
            let pixel = (self.luxel_below(point + side * reach)? * size).as_uvec2();
            let [red, green, blue, _] = atlas.get_pixel_checked(pixel.x, pixel.y)?.0;
            Some(linear([red, green, blue]) * *intensity)
        });
        let brightest = samples.max_by(|a, b| luminance(*a).total_cmp(&luminance(*b)));
        brightest.unwrap_or(UNKNOWN)
    }

    fn luxel_below(&self, point: Vec3) -> Option<Vec2> {
        let near = self.cells.get_or_init(|| self.index()).get(&cell(point))?;
        let under = near.iter().filter_map(|&at| self.all[at].under(point));
        let highest = under.max_by(|a, b| a.0.total_cmp(&b.0));
        highest.map(|(_, luxel)| luxel)
    }

    fn index(&self) -> HashMap<IVec2, Vec<usize>> {
        let mut cells = HashMap::<_, Vec<_>>::new();
        for (at, floor) in self.all.iter().enumerate() {
            let [a, b, c] = floor.corners;
            let (low, high) = (cell(a.min(b).min(c)), cell(a.max(b).max(c)));
            for x in low.x..=high.x {
                for y in low.y..=high.y {
                    cells.entry(IVec2::new(x, y)).or_default().push(at);
                }
            }
        }
        cells
    }
}

impl Floor {
    /// Its height and its place in the atlas, if it lies under the point.
    fn under(&self, point: Vec3) -> Option<(f32, Vec2)> {
        let [a, b, c] = self.corners.map(|corner| (corner - point).truncate());
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let shares = areas / areas.element_sum();
        let height = shares.dot(self.corners.map(|corner| corner.z).into());
        let is_under = shares.min_element() >= 0.0 && (0.0..DEPTH).contains(&(point.z - height));
        let [a, b, c] = self.luxels;
        is_under.then(|| (height, a * shares.x + b * shares.y + c * shares.z))
    }
}

fn cell(point: Vec3) -> IVec2 {
    let cell = (point.truncate() / CELL).floor().as_ivec2();
    cell.clamp(IVec2::splat(-OUTERMOST), IVec2::splat(OUTERMOST))
}
