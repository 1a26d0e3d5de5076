//! The opaque brushes of a model, indexed so that a point or a ray is tested against few of them.

use crate::brush::Brush;
use glam::{DVec3, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;

/// By how much each box is grown, which covers the rounding to 32 bits.
const MARGIN: f64 = 1.0;

pub(crate) struct Walls<'a> {
    brushes: Vec<&'a Brush<'a>>,
    tree: Bvh,
}

impl<'a> Walls<'a> {
    pub fn among(brushes: &'a [Brush]) -> Self {
        let brushes = Vec::from_iter(brushes.iter().filter(|brush| brush.is_opaque()));
        let boxes = Vec::from_iter(brushes.iter().map(|brush| {
            let (mins, maxs) = brush.bounds;
            Aabb::new(vector(mins - MARGIN), vector(maxs + MARGIN))
        }));
        Self {
            brushes,
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
        }
    }

    /// Those that may hold the point.
    pub fn around(&self, point: DVec3) -> impl Iterator<Item = &'a Brush<'a>> {
        let point = Aabb::new(vector(point), vector(point));
        let leaves = self.tree.leaves(move |node| node.contains_aabb(&point));
        leaves.map(|leaf| self.brushes[leaf as usize])
    }

    /// Those that a ray may meet, in the order of the description.
    pub fn along(&self, from: Vec3, way: Vec3) -> impl Iterator<Item = &'a Brush<'a>> {
        let ray = Ray::new(vector(from.into()), vector(way.into()));
        let leaves = self
            .tree
            .leaves(|node| node.cast_ray(&ray, f32::MAX) < f32::MAX);
        let mut leaves = Vec::from_iter(leaves);
        leaves.sort_unstable();
        leaves.into_iter().map(|leaf| self.brushes[leaf as usize])
    }
}

fn vector(point: DVec3) -> Vector {
    point.as_vec3().to_array().into()
}
