//! The world's faces around a prop, in the prop's own space, to measure the room that it has.

use super::Placed;
use crate::drawn::Drawn;
use dotbsp_manifest::space::Bounds;
use glam::{Affine3A, Vec3};

/// A face this little behind a point is still met, as authors put origins into walls.
const BEHIND: f32 = 1.0;

pub(super) struct Walls {
    /// Each after a box that every ray which meets it passes through.
    triangles: Vec<(Bounds, [Vec3; 3])>,
    reach: f32,
}

impl Walls {
    /// Those that a ray of so many units from near its origin can meet.
    pub fn around(drawn: &Drawn, prop: &Placed, reach: f32) -> Self {
        let pose = prop.pose * Affine3A::from_scale(prop.scale);
        let around = Bounds(Vec3::ZERO, Vec3::ZERO).grown(reach).moved(pose);
        let inward = pose.inverse();
        let corners = drawn.near(0, around).flat_map(|face| face.mesh.positions());
        let triangles = corners.map(|corners| {
            let [a, b, c] = corners.map(|corner| inward.transform_point3(corner));
            let bounds = Bounds(a.min(b).min(c), a.max(b).max(c));
            (
                bounds.grown(1.0 + bounds.size().max_element() / 100.0),
                [a, b, c],
            )
        });
        Self {
            triangles: triangles.collect(),
            reach,
        }
    }

    /// How far it is from a point to the first face, along one of the three axes or against it.
    pub fn room(&self, from: Vec3, way: Vec3) -> Option<f32> {
        let axis = way.abs().max_position();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (start, end) = (from - way * BEHIND, from + way * self.reach);
        let ray = Bounds(start.min(end), start.max(end));
        let near = self.triangles.iter().filter(|(own, _)| own.touches(&ray));
        let hits = near.filter_map(|(_, corners)| {
            let [a, b, c] = corners.map(|corner| corner - from);
            let area = |p: Vec3, q: Vec3| (p[u] * q[v] - p[v] * q[u]) * -way[axis];
            let shares = Vec3::new(area(b, c), area(c, a), area(a, b));
            let whole = shares.element_sum();
            let is_met = whole > 0.01 && shares.min_element() >= -1e-4 * whole;
            is_met.then(|| shares.dot(Vec3::new(a[axis], b[axis], c[axis])) / whole * way[axis])
        });
        let ahead = hits.filter(|distance| (-BEHIND..self.reach).contains(distance));
        ahead.min_by(f32::total_cmp)
    }

    pub fn has_room(&self, from: Vec3, way: Vec3, length: f32) -> bool {
        self.room(from, way).is_none_or(|room| room >= length)
    }
}
