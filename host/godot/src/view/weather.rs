//! Rain, snow and ash around the game's camera.

use super::sprites::card_material;
use crate::space::{colour, vector};
use dotbsp_manifest::space::{from_gltf, to_gltf};
use dotbsp_manifest::{Manifest, Precipitation};
use glam::Vec3;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{BoxMesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

pub struct Weather {
    all: Vec<(Precipitation, Gd<MultiMesh>)>,
    folder: Gd<Node3D>,
    metres_per_unit: f32,
}

impl Weather {
    pub fn new(manifest: &Manifest, mut folder: Gd<Node3D>) -> Self {
        let mut all = Vec::new();
        for weather in &manifest.environment.precipitation {
            let look = weather.kind.look();
            let mut drop = BoxMesh::new_gd();
            let size = Vector3::new(look.width, look.length, look.width);
            drop.set_size(size * manifest.metres_per_unit);
            drop.set_material(&card_material(colour(look.colour).with_alpha(look.alpha)));
            let mut drops = MultiMesh::new_gd();
            drops.set_transform_format(TransformFormat::TRANSFORM_3D);
            drops.set_mesh(&drop);
            let mut node = MultiMeshInstance3D::new_alloc();
            node.set_multimesh(&drops);
            node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            folder.add_child(&node);
            all.push((weather.clone(), drops));
        }
        Self {
            all,
            folder,
            metres_per_unit: manifest.metres_per_unit,
        }
    }

    pub fn follow_camera(&mut self, seconds: f64) {
        let screen = self.folder.get_viewport();
        let Some(camera) = screen.and_then(|screen| screen.get_camera_3d()) else {
            return;
        };
        let eyes = self.folder.to_local(camera.get_global_position());
        let eyes = from_gltf(Vec3::from(eyes.to_array())) / self.metres_per_unit;
        for (weather, drops) in &mut self.all {
            let places = weather.drops(eyes, seconds);
            if drops.get_instance_count() < places.len() as i32 {
                drops.set_instance_count(places.len().next_power_of_two() as i32);
            }
            drops.set_visible_instance_count(places.len() as i32);
            for (number, place) in (0..).zip(places) {
                let place = vector(to_gltf(place) * self.metres_per_unit);
                drops.set_instance_transform(number, Transform3D::IDENTITY.translated(place));
            }
        }
    }
}
