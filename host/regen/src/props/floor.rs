//! Uses the floor under a prop to estimate the light around it and the height of its origin.

use super::Placed;
use crate::drawn::Drawn;
use crate::lightmap::Atlas;
use crate::mesh::cross;
use dotbsp_manifest::space::{Bounds, luminance};
use glam::{Vec2, Vec3};

/// How far below a prop its floor is looked for.
const DEPTH: f32 = 1024.0;
/// Authors sink props into the ground a little.
const SUNK: f32 = 4.0;

/// How high above the floor the origin of a model's upright props usually stands, in the model's units.
pub(super) fn usual_clearance(drawn: &Drawn, props: &[&Placed]) -> Option<f32> {
    let upright = props.iter().filter(|prop| prop.is_upright());
    let clearances = upright.filter_map(|prop| {
        let origin = Vec3::from(prop.pose.translation);
        let (height, _) = below(drawn, origin + Vec3::Z * SUNK)?;
        Some((origin.z - height).max(0.0) / prop.scale.z)
    });
    let mut clearances: Vec<f32> = clearances.collect();
    clearances.sort_by(f32::total_cmp);
    // The lower quartile rather than the median, as some props are stacked on others.
    clearances.get(clearances.len() / 4).copied()
}

/// The brightest of the floor under and beside a prop: straight below lies its own shadow.
pub(super) fn light_around(drawn: &Drawn, atlas: &Atlas, bounds: Bounds) -> Option<Vec3> {
    let reach = bounds.size().truncate() / 2.0 + 8.0;
    let beside = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
        .map(|way| bounds.centre() + (way * reach).extend(SUNK));
    let samples = beside
        .into_iter()
        .filter_map(|point| below(drawn, point))
        .map(|(_, luxel)| atlas.sample(luxel));
    samples.max_by(|a, b| luminance(*a).total_cmp(&luminance(*b)))
}

/// The height of the first floor below a point, and that spot's place in the atlas.
fn below(drawn: &Drawn, point: Vec3) -> Option<(f32, Vec2)> {
    let triangles = drawn
        .near(0, Bounds(point - Vec3::Z * DEPTH, point))
        .flat_map(|face| face.mesh.corners());
    let hits = triangles.filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.position);
        let whole = cross([a, b, c]).z;
        let faces_up = whole > 0.01;
        if !faces_up {
            return None;
        }
        let shares = Vec3::new(
            cross([point, b, c]).z,
            cross([a, point, c]).z,
            cross([a, b, point]).z,
        ) / whole;
        let height = shares.dot(Vec3::new(a.z, b.z, c.z));
        let luxel =
            corners[0].luxel * shares.x + corners[1].luxel * shares.y + corners[2].luxel * shares.z;
        if shares.min_element() >= 0.0 && height <= point.z {
            Some((height, luxel))
        } else {
            None
        }
    });
    hits.max_by(|a, b| a.0.total_cmp(&b.0))
}
