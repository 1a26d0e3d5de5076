//! The tree of boxes behind the index.

use crate::collide::{Aabb, Region};
use parry3d::partitioning::{Bvh, BvhLeafUpdateStatus, BvhWorkspace};

/// How far an entity may move before its place in the tree is renewed.
const SLACK: f32 = 16.0;
/// In a tree with fewer leaves, finding a new place costs no more than keeping the old one.
const FEWEST_TO_CARRY: usize = 64;

/// The methods that change it return about how many nodes they have visited.
#[derive(Clone, Default)]
pub(super) struct Tree {
    boxes: Bvh,
    /// How often a leaf has been moved in place since the branches were last tightened.
    stretches: usize,
}

impl Tree {
    /// Gives a slot the best place for its new bounds.
    pub fn place(&mut self, slot: u32, bounds: Aabb) -> usize {
        let boxes = &mut self.boxes;
        match boxes.reinsert_or_update_with_change_detection(bounds.to_tree(), slot, SLACK) {
            BvhLeafUpdateStatus::Unchanged => 1,
            _ => 1 + boxes.leaf_count().max(1).ilog2() as usize,
        }
    }

    /// For a slot that has moved with its parent. Its neighbours in the tree have most likely moved
    /// with it, so it stays among them, and the branches above it stretch. They are tightened so
    /// seldom that the cost for each slot does not grow with their number.
    pub fn carry(&mut self, slot: u32, bounds: Aabb) -> usize {
        let leaves = self.boxes.leaf_count() as usize;
        if leaves < FEWEST_TO_CARRY {
            return self.place(slot, bounds);
        }
        let boxes = &mut self.boxes;
        let status = boxes.insert_with_change_detection(bounds.to_tree(), slot, SLACK);
        self.stretches += usize::from(status == BvhLeafUpdateStatus::UpdatedInPlace);
        if self.stretches < 2 * leaves {
            return 1;
        }
        self.stretches = 0;
        let mut workspace = BvhWorkspace::default();
        boxes.optimize_incremental(&mut workspace);
        boxes.refit(&mut workspace);
        leaves
    }

    pub fn remove(&mut self, slot: u32) {
        self.boxes.remove(slot);
    }

    /// The slots whose boxes, with their slack, touch a region.
    pub fn slots_in(&self, region: &Region) -> Vec<u32> {
        region.leaves(&self.boxes)
    }
}
