//! The share of the source's solid volume that the manifest's hulls fill, by sampling points.

use super::{Part, share};
use crate::map::Map;
use dotbsp_formats::bsp::Brush;
use dotbsp_formats::bsp::flags::contents;
use dotbsp_manifest::space::{Bounds, pose};
use dotbsp_manifest::{Hull, Manifest};
use foldhash::HashMap;
use glam::{Affine3A, Vec3, Vec4};

/// Where points lie along each side of a brush's box. The ends show a hull that is a little too small.
const SHARES: [f32; 4] = [0.02, 0.31, 0.67, 0.98];
const GRID: usize = SHARES.len().pow(3);
const POINTS: usize = GRID + 6;
/// In units. A point this near a side says nothing, and one this far outside the box must be free.
const MARGIN: f32 = 0.05;
const OUTSIDE: f32 = 1.0;

/// The truth at a point comes from the planes of the brushes that the map's tree leads to.
pub(super) fn measure(map: &Map, parts: &[Part], manifest: &Manifest) -> f64 {
    let written = solid_hulls(manifest);
    let mut owners = HashMap::default();
    for part in parts {
        owners.entry(part.model).or_insert(part);
    }
    let (mut found, mut total) = (0.0, 0.0);
    for brush in map
        .bsp
        .brushes()
        .filter(|it| it.contents() & contents::PLAYER_SOLID != 0)
    {
        let owner = brush.model().and_then(|model| owners.get(&model));
        let (Some(part), Some(bounds)) = (owner.filter(|it| it.is_solid), box_of(&brush)) else {
            continue;
        };
        if part.model == 0 && map.skybox.as_ref().is_some_and(|it| it.holds(bounds)) {
            continue;
        }
        let planes = brush.sides().iter().map(|side| brush.plane(side));
        let planes = Vec::from_iter(planes.map(|plane| plane.normal.extend(plane.distance)));
        let hull = written
            .get(&brush.index)
            .map(|(hull, pose)| (*hull, pose.inverse() * part.pose));
        let [solid, agreed, too_much] = compare(&planes, bounds, hull);
        let each = f64::from(bounds.size().element_product()) / GRID as f64;
        total += each * solid as f64;
        found += each * agreed.saturating_sub(too_much) as f64;
    }
    share(found, total)
}

/// By the brush that each claims to be, with its place in the world.
fn solid_hulls(manifest: &Manifest) -> HashMap<usize, (&Hull, Affine3A)> {
    let mut poses = HashMap::from_iter([(0, Affine3A::IDENTITY)]);
    for entity in &manifest.entities {
        if let Some(model) = entity.brush_model {
            poses
                .entry(model)
                .or_insert(pose(entity.origin, entity.angles));
        }
    }
    let mut hulls = HashMap::default();
    for (model, brushes) in (0..).zip(&manifest.brush_models) {
        let solid = brushes.hulls.iter().filter(|hull| hull.solid);
        hulls.extend(
            solid.filter_map(|hull| Some((hull.brush as usize, (hull, *poses.get(&model)?)))),
        );
    }
    hulls
}

/// From the six planes along the axes that the compiler gives every brush.
fn box_of(brush: &Brush) -> Option<Bounds> {
    let reach = |way: Vec3| {
        let planes = brush.sides().iter().map(|side| brush.plane(side));
        planes
            .filter(|it| it.normal == way)
            .map(|it| it.distance)
            .reduce(f32::min)
    };
    let corner = |sign: f32| {
        let [x, y, z] = Vec3::AXES.map(|axis| reach(axis * sign));
        Some(Vec3::new(x?, y?, z?) * sign)
    };
    let bounds = Bounds(corner(-1.0)?, corner(1.0)?);
    (bounds.size().min_element() > 0.0 && bounds.size().is_finite()).then_some(bounds)
}

/// Counts the points in the brush, those of them that the hull holds too, and those that only the hull holds.
fn compare(planes: &[Vec4], bounds: Bounds, hull: Option<(&Hull, Affine3A)>) -> [usize; 3] {
    let points = Points::around(bounds);
    let outside = points.distances_outside(planes.iter().copied());
    let solid = outside.iter().filter(|&&it| it < -MARGIN).count();
    let Some((hull, into_hull)) = hull else {
        return [solid, 0, 0];
    };
    let points = points.moved(into_hull);
    let outside_hull = points.distances_outside(hull.planes.iter().map(|&it| it.into()));
    // A client may build the hull from its corners and not from its planes.
    let corners = Bounds::around(hull.points.iter().copied());
    let is_among_corners = |point| corners.is_some_and(|it| it.touches(&Bounds(point, point)));
    let (mut agreed, mut too_much) = (0, 0);
    for at in (0..POINTS).filter(|&at| outside_hull[at] <= 0.0) {
        agreed += usize::from(outside[at] < -MARGIN && is_among_corners(points.get(at)));
        too_much += usize::from(outside[at] > MARGIN);
    }
    [solid, agreed, too_much]
}

/// A list for each axis, so that several points are measured with one instruction.
struct Points([[f32; POINTS]; 3]);

impl Points {
    /// A grid in the box, and one point beyond each of its sides.
    fn around(bounds: Bounds) -> Self {
        let (size, centre) = (bounds.size(), bounds.centre());
        Self([0, 1, 2].map(|axis| {
            let stride = SHARES.len().pow(axis as u32);
            let mut list = [centre[axis]; POINTS];
            for (at, place) in list[..GRID].iter_mut().enumerate() {
                *place = bounds.0[axis] + size[axis] * SHARES[at / stride % SHARES.len()];
            }
            list[GRID + 2 * axis] -= size[axis] / 2.0 + OUTSIDE;
            list[GRID + 2 * axis + 1] += size[axis] / 2.0 + OUTSIDE;
            list
        }))
    }

    fn get(&self, at: usize) -> Vec3 {
        Vec3::new(self.0[0][at], self.0[1][at], self.0[2][at])
    }

    fn moved(mut self, by: Affine3A) -> Self {
        if by != Affine3A::IDENTITY {
            for at in 0..POINTS {
                let point = by.transform_point3(self.get(at));
                [self.0[0][at], self.0[1][at], self.0[2][at]] = point.to_array();
            }
        }
        self
    }

    /// Below 0 for a point that is inside all the planes.
    fn distances_outside(&self, planes: impl Iterator<Item = Vec4>) -> [f32; POINTS] {
        let [x, y, z] = &self.0;
        let mut distances = [f32::MIN; POINTS];
        for plane in planes {
            for (at, most) in distances.iter_mut().enumerate() {
                *most = most.max((plane.x * x[at] + plane.z * z[at]) + (plane.y * y[at] - plane.w));
            }
        }
        distances
    }
}
