//! A glb material, and what it makes of the light that falls on it. The page and Godot do the same.

use crate::texture::Texture;
use dotbsp_manifest::glb::{Glb, MaterialImages};
use glam::{Vec2, Vec3, Vec4};
use gltf::material::AlphaMode;

/// Baked light has no direction, so a normal map is lit from this one, in its own space.
const OVER_THE_SHOULDER: Vec3 = Vec3::new(-0.35, 0.45, 0.82);

#[derive(Default)]
pub(crate) struct Paint {
    pub images: MaterialImages,
    pub repeat: Vec2,
    pub colour: Vec4,
    pub glow: Vec3,
    pub roughness: f32,
    pub metal: f32,
    pub is_opaque: bool,
    pub is_additive: bool,
    pub has_vertex_light: bool,
}

/// One point of a surface.
pub(crate) struct Spot<'a> {
    pub textures: &'a [Option<Texture>],
    pub uv: Vec2,
    /// How much of the original texture's width one pixel covers.
    pub footprint: f32,
    /// 1 if it is seen head on, and 0 edge on.
    pub facing: f32,
}

impl Paint {
    pub fn of(material: &gltf::Material) -> Self {
        let surface = material.pbr_metallic_roughness();
        let info = surface.base_color_texture();
        let extras = Glb::material_extras(material);
        Self {
            images: MaterialImages::of(material),
            repeat: info
                .and_then(|info| Some(info.texture_transform()?.scale().into()))
                .unwrap_or(Vec2::ONE),
            colour: surface.base_color_factor().into(),
            glow: material.emissive_factor().into(),
            roughness: surface.roughness_factor(),
            metal: surface.metallic_factor(),
            is_opaque: material.alpha_mode() == AlphaMode::Opaque,
            is_additive: extras.additive,
            has_vertex_light: extras.vertex_light,
        }
    }

    /// The light that leaves the spot, and its alpha.
    pub fn shade(&self, spot: &Spot, light: Vec3) -> Vec4 {
        let uv = spot.uv * self.repeat;
        let footprint = spot.footprint * self.repeat.element_product().abs().sqrt();
        let texture = |image: Option<usize>| spot.textures[image?].as_ref();
        let colours = |image| Some(texture(image)?.sample(uv, footprint));
        let numbers = |image| Some(texture(image)?.sample_numbers(uv, footprint));

        let texel = colours(self.images.colour).unwrap_or(Vec4::ONE);
        let colour = texel * self.colour;
        let bump = numbers(self.images.normal).map_or(1.0, |normal| {
            let lit = (normal.truncate() * 2.0 - 1.0).dot(OVER_THE_SHOULDER);
            (lit / OVER_THE_SHOULDER.z).max(0.2)
        });
        let finish = numbers(self.images.roughness).unwrap_or(Vec4::ONE);
        let gloss = 1.0 - finish.y * self.roughness;
        let facing = (spot.facing + 0.5 * (bump - 1.0)).clamp(0.0, 1.0);
        let sheen = gloss * gloss * (0.04 * facing.powi(12) + 0.3 * (1.0 - facing).powi(4));
        let sheen = sheen * Vec3::ONE.lerp(6.0 * colour.truncate(), finish.z * self.metal);

        let lit = (colour.truncate() * bump + sheen) * light;
        let shown = match colours(self.images.emission) {
            Some(emission) => lit + emission.truncate() * self.glow,
            None => lit.max(texel.truncate() * self.glow),
        };
        shown.extend(colour.w)
    }
}
