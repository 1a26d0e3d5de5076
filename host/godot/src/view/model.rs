//! `DotMapModel`: one of the manifest's models, which takes its light from the floor wherever it goes.

use super::floors::Floors;
use crate::space::{Space, vector};
use dotbsp_manifest::RenderMode;
use glam::Vec3;
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use std::rc::Rc;

/// In map units: it is lit again once it has gone this far, by the floor around a point so far above it.
const RELIGHT_DISTANCE: f32 = 8.0;
const PROBE_HEIGHT: f32 = 12.0;
const PROBE_REACH: f32 = 20.0;

#[derive(GodotClass)]
#[class(no_init, base = Node3D)]
pub struct DotMapModel {
    base: Base<Node3D>,
    /// It is never darker than this, from 0 to 1.
    #[var]
    least_light: f32,
    lighting: Lighting,
    materials: Vec<Gd<ShaderMaterial>>,
    lit_at: Option<Vec3>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ModelLook {
    pub colour: [u8; 4],
    pub mode: RenderMode,
    pub skin: i32,
}

#[derive(Clone)]
pub struct Lighting {
    pub floors: Rc<Floors>,
    /// The map's own node.
    pub root: Gd<Node3D>,
    pub metres_per_unit: f32,
}

impl DotMapModel {
    /// The materials must be its own.
    pub fn new(lighting: Lighting, materials: Vec<Gd<ShaderMaterial>>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            base,
            least_light: 0.0,
            lighting,
            materials,
            lit_at: None,
        })
    }
}

#[godot_api]
impl INode3D for DotMapModel {
    fn process(&mut self, _: f64) {
        let Lighting { floors, root, .. } = &self.lighting;
        if !root.is_instance_valid() || !root.is_inside_tree() {
            return;
        }
        let space = Space {
            metres_per_unit: self.lighting.metres_per_unit,
            placed: root.get_global_transform(),
        };
        let place = space.map_point(self.base().get_global_position());
        if let Some(lit_at) = self.lit_at
            && lit_at.distance(place) < RELIGHT_DISTANCE
        {
            return;
        }
        self.lit_at = Some(place);
        let light = floors.light_around(place + Vec3::Z * PROBE_HEIGHT, PROBE_REACH);
        let light = vector(light.max(Vec3::splat(self.least_light))).to_variant();
        for material in &mut self.materials {
            material.set_shader_parameter("around", &light);
        }
    }
}
