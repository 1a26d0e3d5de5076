//! The model that a plugin has given an entity, in place of its own meshes.

use super::meshes::{Meshes, is_drawn};
use super::model::{DotMapModel, ModelLook};
use dotbsp_world::replicate::EntityState;
use godot::prelude::*;

pub struct GivenModel {
    pub path: String,
    /// What the node was made with.
    look: Option<ModelLook>,
    node: Option<Gd<DotMapModel>>,
}

impl GivenModel {
    pub fn new(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            look: None,
            node: None,
        }
    }

    pub fn refresh(&mut self, state: &EntityState, meshes: &mut Meshes, parent: &mut Gd<Node3D>) {
        let look = ModelLook {
            colour: state.colour,
            mode: state.mode,
            skin: state.frame,
        };
        if self.look.replace(look) != Some(look) {
            self.clear();
            self.node = meshes.make_model(&self.path, look);
            if let Some(node) = &self.node {
                parent.add_child(node);
            }
        }
        if let Some(node) = &mut self.node {
            node.set_visible(is_drawn(state));
        }
    }

    pub fn clear(&mut self) {
        if let Some(mut node) = self.node.take() {
            node.queue_free();
        }
    }
}
