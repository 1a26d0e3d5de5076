//! Where the picture is taken from, and the ray behind each pixel.

use crate::Options;
use crate::scene::Scene;
use dotbsp_manifest::Treatment;
use dotbsp_manifest::space::{Bounds, rotation};
use glam::{Quat, Vec2, Vec3};
use parry3d::query::Ray;

pub(crate) const EYE_HEIGHT: f32 = 64.0;
/// Above a spawn's feet: over doors and furniture, and under most ceilings.
const CUT_HEIGHT: f32 = 100.0;
/// Steep enough to read as a plan, and tilted enough to show the walls.
const ABOVE_PITCH: f32 = 62.0;

#[derive(Debug, Clone, Copy)]
pub enum View {
    /// The first spawn, or from above if the map has none.
    Usual,
    /// Of the views from the spawns, that which shows the most.
    Widest,
    /// Counted from 0, in the map's order.
    Spawn(usize),
    Camera {
        origin: Vec3,
        angles: Vec3,
    },
    /// Without what lies higher than `cut`, which by default is just over the spawns.
    Above {
        cut: Option<f32>,
    },
}

pub(crate) struct Camera {
    pub origin: Vec3,
    pub orientation: Quat,
    centre: Vec2,
    /// How many units one pixel covers. In a perspective view, that is at a distance of 1.
    pixel_size: f32,
    /// Set for a plan, the parallel view from above: the height at which roofs are cut away.
    pub cut: Option<f32>,
}

impl Camera {
    pub fn new(scene: &Scene, options: &Options) -> Result<Self, String> {
        let entities = scene.manifest.entities.iter();
        let spawns: Vec<_> = entities
            .filter(|entity| entity.treatment == Treatment::Spawn)
            .collect();
        let size = Vec2::from(options.size.map(|side| side as f32));
        let eye = |origin, angles| Self {
            origin,
            orientation: rotation(angles),
            centre: size / 2.0,
            pixel_size: 2.0 * libm::tanf(options.field_of_view.to_radians() / 2.0) / size.x,
            cut: None,
        };
        let at_spawn = |number: usize| {
            spawns.get(number).map(|spawn| {
                eye(
                    spawn.origin + Vec3::Z * EYE_HEIGHT,
                    Vec3::Y * spawn.angles.y,
                )
            })
        };
        let above = |cut: Option<f32>| {
            let usual = quantile(
                spawns
                    .iter()
                    .map(|spawn| spawn.origin.z + CUT_HEIGHT)
                    .collect(),
                0.5,
            );
            let followed: Vec<Vec3> = options.paths.paths.concat();
            let over_path = quantile(
                followed.iter().map(|point| point.z + CUT_HEIGHT).collect(),
                0.9,
            );
            Self::plan(
                scene,
                size,
                cut.or(over_path).or(usual).unwrap_or(f32::MAX),
                &followed,
            )
        };
        match options.view {
            View::Usual | View::Widest => {
                if options.paths.paths.is_empty()
                    && let Some(camera) = at_spawn(0)
                {
                    Ok(camera)
                } else {
                    Ok(above(None))
                }
            }
            View::Spawn(number) => at_spawn(number).ok_or(format!(
                "there is no spawn {number}: the map has {}, counted from 0",
                spawns.len()
            )),
            View::Camera { origin, angles } => Ok(eye(origin, angles)),
            View::Above { cut } => Ok(above(cut)),
        }
    }

    /// The view from above. It frames the paths if there are any, and otherwise most of the
    /// vertices rather than the map's bounds, so that an ocean does not shrink its island to a dot.
    fn plan(scene: &Scene, size: Vec2, cut: f32, followed: &[Vec3]) -> Self {
        let corners = || {
            scene
                .world
                .triangles
                .iter()
                .filter(|triangle| triangle.source.is_some())
                .flat_map(|triangle| triangle.corners)
        };
        let seen_with = |yaw: f32| {
            let orientation = rotation(Vec3::new(ABOVE_PITCH, yaw, 0.0));
            let points: Vec<Vec3> = corners()
                .map(|corner| orientation.inverse() * corner)
                .collect();
            let edge = |share| {
                Vec3::from([0, 1, 2].map(|axis| {
                    quantile(points.iter().map(|point| point[axis]).collect(), share).unwrap_or(0.0)
                }))
            };
            let around_path =
                Bounds::around(followed.iter().map(|&point| orientation.inverse() * point));
            let frame = around_path.map_or(Bounds(edge(0.015), edge(0.985)), |bounds| {
                bounds.grown(2.0 * CUT_HEIGHT)
            });
            let pixel_size = (Vec2::new(frame.size().y, frame.size().z).max(Vec2::ONE) * 1.12
                / size)
                .max_element();
            let nearest = Bounds::around(points).unwrap_or_default().0.x;
            Self {
                origin: orientation * frame.centre().with_x(nearest - 1.0),
                orientation,
                centre: size / 2.0,
                pixel_size,
                cut: Some(cut),
            }
        };
        let [north, east] = [90.0, 0.0].map(seen_with);
        if north.pixel_size <= east.pixel_size {
            north
        } else {
            east
        }
    }

    pub fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (self.centre - pixel) * self.pixel_size;
        match self.cut {
            Some(_) => Ray::new(
                self.origin + self.orientation * Vec3::new(0.0, offset.x, offset.y),
                self.orientation * Vec3::X,
            ),
            None => Ray::new(
                self.origin,
                (self.orientation * Vec3::new(1.0, offset.x, offset.y)).normalize(),
            ),
        }
    }

    /// Where a point shows; `None` if it is behind the camera.
    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.orientation.inverse() * (point - self.origin);
        if seen.x > 1.0 || self.cut.is_some() {
            Some(self.centre - Vec2::new(seen.y, seen.z) / self.footprint(seen.x))
        } else {
            None
        }
    }

    /// How many units one pixel covers at this distance.
    pub fn footprint(&self, distance: f32) -> f32 {
        if self.cut.is_some() {
            self.pixel_size
        } else {
            self.pixel_size * distance
        }
    }
}

pub(crate) fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let at = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(at, f32::total_cmp).1)
}
