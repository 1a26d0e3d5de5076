//! The map's sprites: a picture under each one's node, while its effect is on.

use super::number_in;
use super::paint::texture_of;
use crate::source::Source;
use dotbsp_manifest::Sprite;
use dotbsp_world::kinds::effects;
use godot::classes::base_material_3d::{
    BillboardMode, BlendMode, ShadingMode, TextureParam, Transparency,
};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{ImageTexture, MeshInstance3D, QuadMesh, StandardMaterial3D};
use godot::prelude::*;
use std::collections::BTreeMap;

const NAME: &str = "Sprite";

pub struct Sprites {
    /// By the entity's index in the manifest.
    all: BTreeMap<u32, Sprite>,
    textures: BTreeMap<String, Option<Gd<ImageTexture>>>,
    metres_per_unit: f32,
}

impl Sprites {
    pub fn new(source: &Source) -> Self {
        let sprites = &source.manifest.environment.sprites;
        let mut textures = BTreeMap::new();
        for sprite in sprites {
            let texture = textures.entry(sprite.image.clone());
            texture.or_insert_with(|| texture_of(&source.pictures[&sprite.image]));
        }
        Self {
            all: sprites.iter().map(|it| (it.entity, it.clone())).collect(),
            textures,
            metres_per_unit: source.manifest.metres_per_unit,
        }
    }

    pub fn show(&self, source: u32, parent: &mut Gd<Node3D>, on: bool, now: &effects::Sprite) {
        let Some(sprite) = self.all.get(&source) else {
            return;
        };
        let mut node = parent.try_get_node_as(NAME).unwrap_or_else(|| {
            let mut node = MeshInstance3D::new_alloc();
            node.set_name(NAME);
            node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            parent.add_child(&node);
            node
        });
        let [red, green, blue, alpha] = now.colour.unwrap_or([255; 4]);
        let mut material = card_material(Color::from_rgba8(red, green, blue, alpha));
        material.set_billboard_mode(BillboardMode::ENABLED);
        material.set_texture(TextureParam::ALBEDO, self.textures[&sprite.image].as_ref());
        if sprite.additive {
            material.set_blend_mode(BlendMode::ADD);
        }
        let size = Vector2::from_array(sprite.size) * Sprite::scale_for(number_in(&now.scale));
        let mut card = QuadMesh::new_gd();
        card.set_size(size * self.metres_per_unit);
        // A little towards the eye, or the wall that a lamp hangs on would cut its glow.
        card.set_center_offset(Vector3::BACK * (size.x * 0.3).min(12.0) * self.metres_per_unit);
        card.set_material(&material);
        node.set_mesh(&card);
        node.set_visible(on);
    }
}

/// See-through, and untouched by light.
pub fn card_material(colour: Color) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_albedo(colour);
    material
}
