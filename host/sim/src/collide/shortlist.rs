//! The leaves of a tree that lie in one box. A body asks about nearly the same place several times in
//! each tick, and a short list answers that much sooner than the tree.

use super::{Aabb, Region};
use glam::{DVec3, Vec3A};
use parry3d::partitioning::Bvh;

/// How much wider than needed the list is made, on each side. A runner crosses that in 17 ticks.
const MARGIN: f64 = 64.0;

#[derive(Default)]
pub(crate) struct Shortlist {
    /// `None` until it is made, and once the tree has changed there.
    covered: Option<Corners>,
    /// In rising order, each with its box in the tree.
    leaves: Vec<(Corners, u32)>,
}

/// A box as the tree keeps it.
#[derive(Clone, Copy)]
struct Corners(Vec3A, Vec3A);

impl Shortlist {
    /// Lists the leaves around a box, unless it has them already.
    pub fn cover(&mut self, tree: &Bvh, bounds: Aabb) {
        if self.covers(bounds.to_tree().into()) {
            return;
        }
        let wider = bounds.grown(DVec3::splat(MARGIN)).to_tree();
        let with_box = |leaf| Some((tree.leaf_node(leaf)?.aabb().into(), leaf));
        self.leaves.clear();
        self.leaves
            .extend(tree.intersect_aabb(&wider).filter_map(with_box));
        self.leaves.sort_unstable_by_key(|&(_, leaf)| leaf);
        self.covered = Some(wider.into());
    }

    /// Call it when the tree gets a leaf within these bounds. One that has left needs no call, if
    /// the caller checks what it is given.
    pub fn forget_if_near(&mut self, bounds: Aabb) {
        let bounds = bounds.to_tree().into();
        self.covered.take_if(|covered| covered.touches(bounds));
    }

    /// Visits the same leaves as [`Region::leaves`] gives. The list is used if it covers the region.
    pub fn each_leaf(&self, tree: &Bvh, region: &Region, mut visit: impl FnMut(u32)) {
        if let Region::Box(bounds) = region
            && let wanted = bounds.to_tree().into()
            && self.covers(wanted)
        {
            for &(corners, leaf) in &self.leaves {
                if corners.touches(wanted) {
                    visit(leaf);
                }
            }
        } else {
            region.leaves(tree).into_iter().for_each(visit);
        }
    }

    fn covers(&self, Corners(low, high): Corners) -> bool {
        self.covered
            .is_some_and(|own| (own.0.cmple(low) & high.cmple(own.1)).all())
    }
}

impl Corners {
    fn touches(self, other: Self) -> bool {
        (self.0.cmple(other.1) & other.0.cmple(self.1)).all()
    }
}

impl From<parry3d::bounding_volume::Aabb> for Corners {
    fn from(aabb: parry3d::bounding_volume::Aabb) -> Self {
        Self(aabb.mins.into(), aabb.maxs.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use parry3d::partitioning::BvhBuildStrategy;

    fn cube(x: f64, half: f64) -> Aabb {
        Aabb::point(DVec3::X * x).grown(DVec3::splat(half))
    }

    fn listed(list: &Shortlist, tree: &Bvh, bounds: Aabb) -> Vec<u32> {
        let mut found = Vec::new();
        list.each_leaf(tree, &Region::Box(bounds), |leaf| found.push(leaf));
        found
    }

    #[test]
    fn it_gives_what_the_tree_gives_inside_and_outside_of_its_box() {
        let boxes = Vec::from_iter((0..100).map(|at| cube(f64::from(at * 37 % 100) * 10.0, 4.0)));
        let boxes = Vec::from_iter(boxes.into_iter().map(Aabb::to_tree));
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        let mut list = Shortlist::default();
        list.cover(&tree, cube(500.0, 20.0));
        for x in 0..1000 {
            let bounds = cube(f64::from(x), 15.0);
            let wanted = Region::Box(bounds).leaves(&tree);
            assert_eq!(listed(&list, &tree, bounds), wanted, "at {x}");
        }
    }

    #[test]
    fn a_leaf_that_comes_near_is_found() {
        let mut tree = Bvh::new();
        let mut list = Shortlist::default();
        list.cover(&tree, cube(0.0, 20.0));
        tree.insert(cube(70.0, 4.0).to_tree(), 7);
        list.forget_if_near(cube(70.0, 4.0));
        assert_eq!(listed(&list, &tree, cube(60.0, 10.0)), [7]);
    }
}
