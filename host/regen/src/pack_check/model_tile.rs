//! A small picture of a model, from before it and a little to its left.

use super::sheet::TILE;
use crate::props::ModelGeometry;
use crate::srgb;
use crate::stand_ins::StandIns;
use dotbsp_manifest::space::{Bounds, linear, rotation};
use glam::{Vec2, Vec3};
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};

/// It is drawn twice as large and then shrunk, to smooth its edges.
const SIDE: u32 = 2 * TILE;
const BACKDROP: Rgba<u8> = Rgba([120, 128, 140, 255]);

pub(super) fn draw(model: &ModelGeometry, stand_ins: &StandIns) -> RgbaImage {
    let view = rotation(Vec3::new(20.0, 205.0, 0.0)).inverse();
    let seen = Bounds::around(model.bounds.corners().map(|it| view * it)).unwrap_or_default();
    let scale = 0.94 * SIDE as f32 / seen.size().y.max(seen.size().z);
    // Right, down, and away from the viewer.
    let project = |point: Vec3| {
        let from_middle = (view * point - seen.centre()) * scale;
        (SIDE as f32 / 2.0 - Vec2::new(from_middle.y, from_middle.z)).extend(from_middle.x)
    };
    let mut picture = RgbaImage::from_pixel(SIDE, SIDE, BACKDROP);
    let mut depths = vec![f32::MAX; (SIDE * SIDE) as usize];
    for (finish, mesh) in &model.parts {
        let bytes = finish.image.as_ref().and_then(|path| stand_ins.bytes(path));
        let image = bytes.and_then(|it| Some(image::load_from_memory(&it).ok()?.into_rgba8()));
        for corners in mesh.corners() {
            let places = corners.map(|corner| project(corner.position));
            let light = 0.6 + 0.4 * corners[0].normal.dot(Vec3::new(0.6, 0.2, 0.77));
            for (x, y, weights) in pixels_in(places.map(Vec3::truncate)) {
                let depth = weights.dot(Vec3::from(places.map(|place| place.z)));
                let nearest = &mut depths[(y * SIDE + x) as usize];
                if depth < *nearest {
                    *nearest = depth;
                    let uv: Vec2 = (0..3).map(|at| corners[at].uv * weights[at]).sum();
                    let colour = image.as_ref().map_or(Vec3::ONE, |it| texel(it, uv));
                    let [red, green, blue] =
                        (colour * finish.tint * light).to_array().map(srgb::byte);
                    picture[(x, y)] = Rgba([red, green, blue, 255]);
                }
            }
        }
    }
    resize(&picture, TILE, TILE, FilterType::Triangle)
}

/// Each with the weight of every corner there.
fn pixels_in([a, b, c]: [Vec2; 3]) -> impl Iterator<Item = (u32, u32, Vec3)> {
    let low = a.min(b).min(c).as_uvec2();
    let high = a.max(b).max(c).as_uvec2().min(glam::UVec2::splat(SIDE - 1));
    let pixels = (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (x, y)));
    pixels.filter_map(move |(x, y)| {
        let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32, y as f32) - 0.5);
        let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = areas / areas.element_sum();
        weights.cmpge(Vec3::ZERO).all().then_some((x, y, weights))
    })
}

fn texel(image: &RgbaImage, uv: Vec2) -> Vec3 {
    let (width, height) = image.dimensions();
    let at = (uv - uv.floor()) * Vec2::new(width as f32, height as f32);
    let [red, green, blue, _] = image[(at.x as u32 % width, at.y as u32 % height)].0;
    linear([red, green, blue])
}
