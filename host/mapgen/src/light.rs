//! Bakes direct light from lamps, sun and sky, with shadows from the world's brushes.

use crate::brush::Brush;
use crate::description::{Description, Entity};
use crate::walls::Walls;
use bytemuck::Zeroable;
use dotbsp_formats::bsp::records::WorldLight;
use dotbsp_formats::number;
use glam::{DVec3, EulerRot, Quat, Vec3};

const POINT: i32 = 1;
const SUN: i32 = 3;
const SKY: i32 = 5;
const SKY_RAYS: u8 = 24;
/// Stands in for bounced light: this share of each light reaches everything near it.
const BOUNCE: f32 = 0.3;

pub(crate) struct Lamps<'a> {
    /// Each light, with the entity that it comes from.
    lights: Vec<(usize, WorldLight)>,
    walls: Walls<'a>,
}

impl<'a> Lamps<'a> {
    /// Named lamps can be switched, and get a style each.
    pub fn new(map: &Description, world: &'a [Brush]) -> Self {
        let mut lights = Vec::new();
        let mut styles = 32..;
        for (index, entity) in map.entities.iter().enumerate() {
            let light = |kind, key| WorldLight {
                origin: entity.at.unwrap_or_default(),
                intensity: brightness(entity, key),
                kind,
                texinfo: -1,
                ..WorldLight::zeroed()
            };
            if entity.class == "light" {
                let style = entity
                    .name
                    .as_ref()
                    .and_then(|_| styles.next())
                    .unwrap_or(0);
                let lamp = light(POINT, "_light");
                lights.push((
                    index,
                    WorldLight {
                        intensity: lamp.intensity * 1e4,
                        attenuation: Vec3::Z,
                        style,
                        ..lamp
                    },
                ));
            } else if entity.class == "light_environment" {
                let [pitch, yaw] =
                    number::floats(entity.text("angles").unwrap_or("-90 0")).map(f32::to_radians);
                let direction = Quat::from_euler(EulerRot::ZYX, yaw, -pitch, 0.0) * Vec3::X;
                lights.extend([
                    (
                        index,
                        WorldLight {
                            direction,
                            ..light(SUN, "_light")
                        },
                    ),
                    (index, light(SKY, "_ambient")),
                ]);
            }
        }
        Self {
            lights,
            walls: Walls::among(world),
        }
    }

    pub fn records(&self) -> Vec<WorldLight> {
        self.lights.iter().map(|(_, light)| *light).collect()
    }

    pub fn style_of(&self, entity: usize) -> Option<i32> {
        self.lights
            .iter()
            .find(|(index, light)| *index == entity && light.style != 0)
            .map(|(_, light)| light.style)
    }

    /// Style 0 and each other style that reaches the points; nothing in a map without lights.
    pub fn pages(&self, points: &[Vec3], width: usize, normal: Vec3) -> Vec<(u8, Vec<[u8; 4]>)> {
        let mut styles: Vec<i32> = self
            .lights
            .iter()
            .flat_map(|(_, light)| [0, light.style])
            .collect();
        styles.sort_unstable();
        styles.dedup();
        let page = |style: i32| {
            let lights = self
                .lights
                .iter()
                .map(|(_, light)| light)
                .filter(|light| light.style == style);
            let luxels = points.iter().map(|&point| {
                if self
                    .walls
                    .around(point.as_dvec3())
                    .any(|wall| wall.holds(point.as_dvec3(), 0.0))
                {
                    return None;
                }
                let arriving = lights
                    .clone()
                    .map(|light| self.arriving(light, point, normal));
                Some(arriving.sum())
            });
            let luxels = smoothed(&luxels.collect::<Vec<_>>(), width);
            if style == 0 || luxels.iter().any(|light| light.max_element() > 0.01) {
                Some((style as u8, luxels.into_iter().map(encode).collect()))
            } else {
                None
            }
        };
        styles.into_iter().filter_map(page).take(4).collect()
    }

    fn arriving(&self, light: &WorldLight, point: Vec3, normal: Vec3) -> Vec3 {
        let from_sky = |way: Vec3| {
            let facing = normal.dot(way);
            let sees_sky = || {
                self.first_wall(point, way)
                    .is_none_or(|(_, wall)| wall.is_sky)
            };
            if facing > 0.0 && sees_sky() {
                facing
            } else {
                0.0
            }
        };
        light.intensity
            * match light.kind {
                SUN => from_sky(-light.direction),
                SKY => {
                    BOUNCE
                        + (0..SKY_RAYS).map(sky_direction).map(from_sky).sum::<f32>() * 2.0
                            / f32::from(SKY_RAYS)
                }
                _ => {
                    let (way, distance) = (light.origin - point).normalize_and_length();
                    let is_seen = self
                        .first_wall(point, way)
                        .is_none_or(|(wall, _)| wall > distance.into());
                    f32::from(is_seen) * (normal.dot(way).max(0.0) + BOUNCE)
                        / (distance * distance).max(4096.0)
                }
            }
    }

    fn first_wall(&self, from: Vec3, way: Vec3) -> Option<(f64, &Brush<'a>)> {
        let walls = self.walls.along(from, way);
        let hits = walls.filter_map(|wall| Some((entry(wall, from.into(), way.into())?, wall)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// Bytes in the engine's gamma as linear light.
pub(crate) fn linear(colour: Vec3) -> Vec3 {
    (colour / 255.0).powf(2.2)
}

fn brightness(entity: &Entity, key: &str) -> Vec3 {
    let [r, g, b, brightness] = number::floats(entity.text(key).unwrap_or("255 255 255 200"));
    linear(Vec3::new(r, g, b)) * brightness / 255.0
}

/// Evenly spread over the upper half of the sphere.
fn sky_direction(ray: u8) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let height = (f32::from(ray) + 0.5) / f32::from(SKY_RAYS);
    (glam::Vec2::from_angle(f32::from(ray) * GOLDEN_ANGLE) * (1.0 - height * height).sqrt())
        .extend(height)
}

/// How far along the ray the brush begins.
fn entry(brush: &Brush, from: DVec3, way: DVec3) -> Option<f64> {
    let mut enter = 0.0_f64;
    let mut leave = f64::MAX;
    for (plane, _) in &brush.sides {
        let height = plane.height(from);
        let rate = plane.normal.dot(way);
        if rate < 0.0 {
            enter = enter.max(-height / rate);
        } else if height > 0.0 {
            return None;
        } else if rate > 0.0 {
            leave = leave.min(-height / rate);
        }
    }
    if enter < leave { Some(enter) } else { None }
}

/// Softens shadows, and gives luxels inside walls their neighbours' light. The
/// outer luxels are only blended along the edge, so that faces that meet still agree.
fn smoothed(luxels: &[Option<Vec3>], width: usize) -> Vec<Vec3> {
    let height = luxels.len() / width;
    let blend = |at: usize| {
        let is_in_wall = luxels[at].is_none();
        let span = |at: usize, count: usize| {
            if (at > 0 && at + 1 < count) || is_in_wall {
                at.saturating_sub(1)..count.min(at + 2)
            } else {
                at..at + 1
            }
        };
        let columns = span(at % width, width);
        let rows = span(at / width, height);
        let near: Vec<Vec3> = rows
            .flat_map(|y| columns.clone().filter_map(move |x| luxels[y * width + x]))
            .chain(luxels[at])
            .collect();
        near.iter().sum::<Vec3>() / near.len().max(1) as f32
    };
    (0..luxels.len()).map(blend).collect()
}

/// As `r, g, b, exponent`.
fn encode(light: Vec3) -> [u8; 4] {
    let exponent = (-20..20)
        .find(|&exponent| light.max_element() <= 2f32.powi(exponent))
        .unwrap_or(20);
    let [r, g, b] = (light / 2f32.powi(exponent) * 255.0)
        .round()
        .to_array()
        .map(|channel| channel as u8);
    [r, g, b, exponent as u8]
}
