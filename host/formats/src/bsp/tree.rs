//! The space-partition tree: which leaf holds a point, which model owns a brush.

use super::directory::{Directory, Lump};
use super::records::{Leaf, OldLeaf};
use super::{Bsp, span};
use crate::Result;
use glam::Vec3;
use std::borrow::Cow;

impl Bsp<'_> {
    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The world's leaf at `point`; `None` only if the tree runs in a circle.
    pub fn leaf_at(&self, point: Vec3) -> Option<&Leaf> {
        self.leaf_of(0, point)
    }

    /// The same for any model, in its own space.
    pub fn leaf_of(&self, model: usize, point: Vec3) -> Option<&Leaf> {
        let mut at = self.models[model].head_node;
        for _ in 0..=self.nodes.len() {
            let Ok(node) = usize::try_from(at) else {
                return Some(&self.leaves[!at as usize]);
            };
            let node = &self.nodes[node];
            let plane = &self.planes[node.plane as usize];
            at = node.children[usize::from(plane.normal.dot(point) < plane.distance)];
        }
        None
    }

    pub fn faces_in(&self, leaf: &Leaf) -> impl Iterator<Item = usize> {
        listed(&self.leaf_faces, leaf.first_face, leaf.face_count)
    }

    pub fn brushes_in(&self, leaf: &Leaf) -> impl Iterator<Item = usize> {
        listed(&self.leaf_brushes, leaf.first_brush, leaf.brush_count)
    }

    /// For each brush, the model in whose leaves it lies.
    pub(super) fn find_brush_models(&self) -> Vec<Option<u32>> {
        let mut owners = vec![None; self.brushes.len()];
        let mut seen_nodes = vec![false; self.nodes.len()];
        let mut seen_leaves = vec![false; self.leaves.len()];
        for (model, record) in self.models.iter().enumerate() {
            let mut pending = vec![record.head_node];
            while let Some(at) = pending.pop() {
                if let Ok(node) = usize::try_from(at) {
                    if !seen_nodes[node] {
                        seen_nodes[node] = true;
                        pending.extend(self.nodes[node].children);
                    }
                    continue;
                }
                // A negative child is the bitwise complement of a leaf's index.
                let leaf = !at as usize;
                if !seen_leaves[leaf] {
                    seen_leaves[leaf] = true;
                    for brush in self.brushes_in(&self.leaves[leaf]) {
                        owners[brush].get_or_insert(model as u32);
                    }
                }
            }
        }
        owners
    }
}

pub(super) fn read_leaves<'a>(directory: &Directory<'a>) -> Result<Cow<'a, [Leaf]>> {
    if directory.entry(Lump::Leaves).version != 0 {
        return directory.records(Lump::Leaves);
    }
    let leaves = directory.records::<OldLeaf>(Lump::Leaves)?;
    Ok(leaves.iter().map(|old| old.leaf).collect())
}

fn listed(list: &[u16], first: u16, count: u16) -> impl Iterator<Item = usize> {
    let items = list.get(span(first, count)).unwrap_or_default();
    items.iter().map(|&item| item.into())
}
