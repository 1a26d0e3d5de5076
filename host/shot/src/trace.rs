//! The light along one ray: through glass and decals to a wall, or out to the sky.

use crate::camera::Camera;
use crate::paint::Spot;
use crate::scene::{Scene, Space, Triangle};
use dotbsp_manifest::{Fog, VERTEX_LIGHT};
use glam::{Vec2, Vec3, Vec4};
use parry3d::query::Ray;
use std::f32::consts::{PI, TAU};

/// The most see-through surfaces that one ray passes.
const MAX_LAYERS: usize = 32;
/// How far past a surface the search goes on.
const STEP: f32 = 0.02;
/// What a plan shows where the map has nothing.
pub(crate) const BACKDROP: Vec3 = Vec3::new(0.006, 0.007, 0.009);

/// `sky_share` multiplies the light of the sky.
pub(crate) fn light(scene: &Scene, camera: &Camera, pixel: Vec2, sky_share: f32) -> Vec3 {
    let environment = &scene.manifest.environment;
    let mut path = Path {
        scene,
        camera,
        ray: camera.ray(pixel),
        light: Vec3::ZERO,
        remaining: 1.0,
    };
    let beyond = if let Some(cut) = camera.cut {
        // The ray starts at the cut. If it meets nothing below, then what stands above is not a
        // roof, so it is cast again from the top.
        path.trace(
            &scene.world,
            ((cut - path.ray.origin.z) / path.ray.dir.z).max(0.0),
            None,
        );
        if path.remaining == 1.0 {
            path.trace(&scene.world, 0.0, None);
        }
        BACKDROP
    } else {
        path.trace(&scene.world, 0.0, environment.fog.as_ref());
        path.trace(
            &scene.skybox,
            0.0,
            environment
                .skybox
                .as_ref()
                .and_then(|skybox| skybox.fog.as_ref()),
        );
        sky(scene, path.ray.dir) * sky_share
    };
    path.light + beyond * path.remaining
}

/// To the first surface; `None` if that is the sky, or there is none.
pub(crate) fn distance_seen(space: &Space, ray: &Ray) -> Option<f32> {
    let distance_to = |index: u32, _| {
        let hit = intersect(ray, &space.triangles[index as usize])?;
        (hit.distance > 0.0).then_some(hit.distance)
    };
    let (index, distance) = space.tree.cast_ray(ray, f32::MAX, distance_to)?;
    space.triangles[index as usize].source.map(|_| distance)
}

fn sky(scene: &Scene, way: Vec3) -> Vec3 {
    let sky = &scene.manifest.environment.sky;
    let height = (way.z * 1.6).clamp(0.0, 1.0).sqrt();
    let towards = sky.sun.map_or(0.0, |sun| sun.dot(way).max(0.0));
    let disc = ((towards - 0.9994) / 0.0002).clamp(0.0, 1.0);
    let behind = sky.horizon.lerp(sky.zenith, height) + sky.horizon * 0.6 * towards.powi(48);
    let behind = behind.lerp(Vec3::new(1.0, 0.96, 0.85), disc);
    let Some((image, panorama)) = scene.panorama.as_ref().zip(sky.panorama.as_ref()) else {
        return behind;
    };
    // The image repeats, so its two poles are kept apart.
    let down = (libm::acosf(way.z) / PI).clamp(0.002, 0.998);
    let texel = image.sample(Vec2::new(0.5 - libm::atan2f(way.y, way.x) / TAU, down), 0.0);
    behind.lerp(texel.truncate() * panorama.tint, texel.w)
}

struct Path<'a> {
    scene: &'a Scene,
    camera: &'a Camera,
    ray: Ray,
    light: Vec3,
    /// The share of what lies further on that still shows.
    remaining: f32,
}

struct Hit {
    distance: f32,
    /// The point's barycentric coordinates: the weight of each corner.
    weights: Vec3,
}

impl Path<'_> {
    /// Gathers light from `start` on, until the ray is stopped, leaves through the sky, or meets nothing.
    fn trace(&mut self, space: &Space, mut start: f32, fog: Option<&Fog>) {
        for _ in 0..MAX_LAYERS {
            if self.remaining < 0.01 {
                self.remaining = 0.0;
                return;
            }
            let distance_to = |index: u32, _| {
                let hit = intersect(&self.ray, &space.triangles[index as usize])?;
                if hit.distance > start {
                    Some(hit.distance)
                } else {
                    None
                }
            };
            let Some((index, distance)) = space.tree.cast_ray(&self.ray, f32::MAX, distance_to)
            else {
                return;
            };
            let triangle = &space.triangles[index as usize];
            match (triangle.source, intersect(&self.ray, triangle)) {
                (Some(source), Some(hit)) => self.gather(triangle, source, &hit, fog),
                _ if self.camera.cut.is_none() => return,
                _ => {}
            }
            start = distance + STEP.max(distance * 1e-6);
        }
    }

    fn gather(
        &mut self,
        triangle: &Triangle,
        (piece, number): (u32, u32),
        hit: &Hit,
        fog: Option<&Fog>,
    ) {
        let scene = self.scene;
        let piece = &scene.pieces[piece as usize];
        let vertices = piece.geometry.triangles[number as usize];
        let corners_of = |values: &[Vec2]| {
            if values.is_empty() {
                None
            } else {
                Some(vertices.map(|at| values[at]))
            }
        };
        let mix = |[a, b, c]: [Vec2; 3]| a * hit.weights.x + b * hit.weights.y + c * hit.weights.z;

        let [a, b, c] = triangle.corners;
        let across = (b - a).cross(c - a);
        let normal = across.normalize_or(Vec3::Z);
        let uvs = corners_of(&piece.geometry.uvs).unwrap_or_default();
        let uv_per_unit =
            ((uvs[1] - uvs[0]).perp_dot(uvs[2] - uvs[0]).abs() / across.length()).sqrt();
        let facing = normal.dot(self.ray.dir).abs();
        let spot = Spot {
            textures: &scene.textures,
            uv: mix(uvs),
            footprint: self.camera.footprint(hit.distance) * uv_per_unit / facing.max(0.02).sqrt(),
            facing,
        };
        let colours = vertices.map(|at| piece.geometry.colours.get(at).unwrap_or(&Vec4::ONE));
        let vertex_colour: Vec4 = (0..3).map(|at| colours[at] * hit.weights[at]).sum();

        let paint = &scene.paints[piece.paint];
        let baked = scene
            .lightmap
            .as_ref()
            .zip(scene.manifest.lightmap.as_ref())
            .zip(corners_of(&piece.geometry.light_uvs));
        let light = match baked {
            Some(((atlas, lightmap), uvs)) => {
                atlas.sample(mix(uvs), 0.0).truncate() * lightmap.intensity
            }
            None if paint.has_vertex_light => vertex_colour.truncate() * VERTEX_LIGHT,
            None => {
                piece
                    .light
                    .unwrap_or(Vec3::splat(if scene.lightmap.is_some() {
                        0.5
                    } else {
                        1.0
                    }))
                    * relief(normal)
            }
        };

        let mut colour = paint.shade(&spot, light);
        if let Some(second) = piece.second_paint {
            colour = colour.lerp(scene.paints[second].shade(&spot, light), vertex_colour.w);
        }
        let shown = colour.truncate();
        let alpha = if paint.is_opaque { 1.0 } else { colour.w };
        let (haze, density) = haze(fog, hit.distance);
        if paint.is_additive {
            self.light += shown * (1.0 - density) * alpha * self.remaining;
        } else {
            self.light += shown.lerp(haze, density) * alpha * self.remaining;
            self.remaining *= 1.0 - alpha;
        }
    }
}

/// Shading from a fixed direction, so that things without baked light still show their form.
fn relief(normal: Vec3) -> f32 {
    0.68 + 0.32 * normal.dot(Vec3::new(0.48, 0.32, 0.82))
}

/// The fog's colour and how much of it lies before this distance. The engine squares the share.
fn haze(fog: Option<&Fog>, distance: f32) -> (Vec3, f32) {
    match fog {
        Some(fog) if fog.on && fog.end > fog.start => {
            let share = ((distance - fog.start) / (fog.end - fog.start))
                .max(0.0)
                .min(fog.max_density);
            (fog.colour, share * share)
        }
        _ => (Vec3::ZERO, 0.0),
    }
}

/// The Möller–Trumbore test. Parry's own has no back-face culling, and leaves cracks
/// where the compiler's faces meet in a T; this one is a little generous instead.
fn intersect(ray: &Ray, triangle: &Triangle) -> Option<Hit> {
    const MARGIN: f32 = 1e-4;
    let [a, b, c] = triangle.corners;
    let edge_ab = b - a;
    let edge_ac = c - a;
    let dir_cross_ac = ray.dir.cross(edge_ac);
    let determinant = edge_ab.dot(dir_cross_ac);
    if determinant == 0.0 || (determinant < 0.0 && !triangle.two_sided) {
        return None;
    }
    let from_a = ray.origin - a;
    let from_cross_ab = from_a.cross(edge_ab);
    let u = from_a.dot(dir_cross_ac) / determinant;
    let v = ray.dir.dot(from_cross_ab) / determinant;
    let distance = edge_ac.dot(from_cross_ab) / determinant;
    let weights = Vec3::new(1.0 - u - v, u, v);
    if weights.min_element() >= -MARGIN {
        Some(Hit { distance, weights })
    } else {
        None
    }
}
