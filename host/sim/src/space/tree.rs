//! The tree of boxes behind the index.

use crate::collide::{Aabb, Region, Shortlist};
use glam::DVec3;
use parry3d::partitioning::{Bvh, BvhLeafUpdateStatus, BvhWorkspace};

/// How far an entity may move before its place in the tree is renewed.
const SLACK: f32 = 16.0;
/// In a tree with fewer leaves, finding a new place costs no more than keeping the old one.
const FEWEST_TO_CARRY: usize = 64;

#[derive(Clone, Default)]
pub(super) struct Tree {
    boxes: Bvh,
    /// How often a leaf has been moved in place since the branches were last tightened.
    stretches: usize,
}

/// What moving a slot has done to the tree.
pub(super) struct Update {
    /// About how many nodes were visited.
    pub visited: usize,
    /// Around the slot's box, if it has got a new one.
    pub new_box: Option<Aabb>,
}

impl Tree {
    /// Gives a slot the best place for its new bounds.
    pub fn place(&mut self, slot: u32, bounds: Aabb) -> Update {
        let boxes = &mut self.boxes;
        let status = boxes.reinsert_or_update_with_change_detection(bounds.to_tree(), slot, SLACK);
        let visited = match status {
            BvhLeafUpdateStatus::Unchanged => 1,
            _ => 1 + boxes.leaf_count().max(1).ilog2() as usize,
        };
        Update::new(status, bounds, visited)
    }

    /// For a slot that has moved with its parent. Its neighbours in the tree have most likely moved
    /// with it, so it stays among them, and the branches above it stretch. They are tightened so
    /// seldom that the cost for each slot does not grow with their number.
    pub fn carry(&mut self, slot: u32, bounds: Aabb) -> Update {
        let leaves = self.boxes.leaf_count() as usize;
        if leaves < FEWEST_TO_CARRY {
            return self.place(slot, bounds);
        }
        let boxes = &mut self.boxes;
        let status = boxes.insert_with_change_detection(bounds.to_tree(), slot, SLACK);
        self.stretches += usize::from(status == BvhLeafUpdateStatus::UpdatedInPlace);
        if self.stretches < 2 * leaves {
            return Update::new(status, bounds, 1);
        }
        self.stretches = 0;
        let mut workspace = BvhWorkspace::default();
        boxes.optimize_incremental(&mut workspace);
        boxes.refit(&mut workspace);
        Update::new(status, bounds, leaves)
    }

    pub fn remove(&mut self, slot: u32) {
        self.boxes.remove(slot);
    }

    pub fn cover(&self, list: &mut Shortlist, bounds: Aabb) {
        list.cover(&self.boxes, bounds);
    }

    /// Visits the slots whose boxes, with their slack, touch a region, and maybe some that once did.
    pub fn each_slot(&self, region: &Region, list: &Shortlist, visit: impl FnMut(u32)) {
        list.each_leaf(&self.boxes, region, visit);
    }
}

impl Update {
    fn new(status: BvhLeafUpdateStatus, bounds: Aabb, visited: usize) -> Self {
        let with_slack = || bounds.grown(DVec3::splat(f64::from(SLACK) + 1.0));
        Self {
            visited,
            new_box: (status != BvhLeafUpdateStatus::Unchanged).then(with_slack),
        }
    }
}
