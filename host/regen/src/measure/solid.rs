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
        let each = f64::from(bounds.size().element_product()) / SHARES.len().pow(3) as f64;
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
    let corners = hull.and_then(|(hull, _)| Bounds::around(hull.points.iter().copied()));
    let is_in_hull = |point: Vec3| {
        hull.is_some_and(|(hull, into_hull)| {
            let planes = hull.planes.iter().map(|&plane| Vec4::from(plane));
            distance_outside(planes, into_hull.transform_point3(point)) <= 0.0
        })
    };
    // A client may build the hull from its corners and not from its planes.
    let is_among_corners = |point: Vec3| {
        hull.zip(corners).is_some_and(|((_, into_hull), corners)| {
            let point = into_hull.transform_point3(point);
            corners.touches(&Bounds(point, point))
        })
    };
    let grid = SHARES
        .map(|x| SHARES.map(|y| SHARES.map(|z| bounds.0 + bounds.size() * Vec3::new(x, y, z))));
    let beside = Vec3::AXES.map(|axis| {
        let reach = axis * (bounds.size() / 2.0 + OUTSIDE);
        [bounds.centre() - reach, bounds.centre() + reach]
    });
    let [mut solid, mut agreed, mut too_much] = [0; 3];
    for &point in grid
        .as_flattened()
        .as_flattened()
        .iter()
        .chain(beside.as_flattened())
    {
        let outside = distance_outside(planes.iter().copied(), point);
        if outside < -MARGIN {
            solid += 1;
            agreed += usize::from(is_in_hull(point) && is_among_corners(point));
        } else if outside > MARGIN {
            too_much += usize::from(is_in_hull(point));
        }
    }
    [solid, agreed, too_much]
}

/// Below 0 inside all the planes.
fn distance_outside(planes: impl Iterator<Item = Vec4>, point: Vec3) -> f32 {
    let point = point.extend(-1.0);
    planes
        .map(|plane| plane.dot(point))
        .fold(f32::MIN, f32::max)
}
