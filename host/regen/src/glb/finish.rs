//! How a primitive is drawn, and the glTF material that says so.

use crate::stand_ins::StandIns;
use dotbsp_manifest::space::linear;
use dotbsp_manifest::{
    Layer, Look, Material, MaterialExtras, Plain, Render, RenderMode, SurfaceKind,
};
use dotbsp_rules::library::Texture;
use glam::Vec3;
use gltf::json::extensions::texture::{
    Info as InfoExtensions, TextureTransform, TextureTransformScale,
};
use gltf::json::material::{
    AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finish {
    pub name: String,
    pub image: Option<String>,
    /// Kept out of the vertices, so that changing a stand-in changes no geometry.
    pub repeat: [f32; 2],
    pub tint: Vec3,
    pub alpha: f32,
    pub kind: SurfaceKind,
    pub two_sided: bool,
    pub emissive: bool,
    pub reflective: bool,
    pub layer: Layer,
    /// An index into the manifest's materials.
    pub material: Option<u32>,
    pub plain: Option<Plain>,
}

impl Default for Finish {
    fn default() -> Self {
        Self {
            name: String::new(),
            image: None,
            repeat: [1.0; 2],
            tint: Vec3::ONE,
            alpha: 1.0,
            kind: SurfaceKind::Opaque,
            two_sided: false,
            emissive: false,
            reflective: false,
            layer: Layer::Prop,
            material: None,
            plain: None,
        }
    }
}

impl Finish {
    pub fn of_material(index: u32, material: &Material, look: &Look, layer: Layer) -> Self {
        let is_laid_over = layer != Layer::Surface && material.kind == SurfaceKind::Opaque;
        Self {
            name: material.name.clone(),
            image: Some(look.image.clone()),
            repeat: look.repeat,
            tint: look.tint,
            alpha: material.alpha,
            kind: if is_laid_over {
                SurfaceKind::Translucent
            } else {
                material.kind
            },
            two_sided: material.two_sided,
            emissive: material.emissive,
            reflective: material.reflective,
            layer,
            material: Some(index),
            plain: None,
        }
    }

    /// For a part of a generated model.
    pub fn of_stand_in(texture: &'static Texture, colour: Vec3, stand_ins: &mut StandIns) -> Self {
        let image = stand_ins.image(texture, false);
        Self {
            name: texture.id.clone(),
            tint: image.tint_for(colour),
            image: Some(image.path),
            alpha: if texture.kind == SurfaceKind::Opaque {
                1.0
            } else {
                texture.alpha.unwrap_or(1.0)
            },
            kind: texture.kind,
            emissive: texture.id == "light",
            ..Self::default()
        }
    }

    /// Applies an entity's render mode, colour and alpha.
    pub fn rendered(mut self, render: &Render) -> Self {
        let plain = self.look();
        let alpha = f32::from(render.alpha) / 255.0;
        self.tint *= linear(render.colour);
        if !render.visible {
            // Fully transparent, for viewers that cannot hide a node.
            self.kind = SurfaceKind::Translucent;
            self.alpha = 0.0;
        } else if render.mode == RenderMode::Additive {
            self.kind = SurfaceKind::Additive;
            self.alpha *= alpha;
        } else if render.mode == RenderMode::Translucent && alpha < 1.0 {
            self.kind = self.kind.max(SurfaceKind::Translucent);
            self.alpha *= alpha;
        }
        self.plain = if plain == self.look() {
            None
        } else {
            Some(plain)
        };
        self
    }

    fn look(&self) -> Plain {
        Plain {
            tint: self.tint,
            alpha: self.alpha,
            kind: self.kind,
            emissive: self.emissive,
        }
    }

    pub(super) fn to_gltf(&self, texture: Option<Index<json::Texture>>) -> json::Material {
        let scaled = if self.repeat == [1.0; 2] {
            None
        } else {
            Some(InfoExtensions {
                texture_transform: Some(TextureTransform {
                    scale: TextureTransformScale(self.repeat),
                    // The library would write `None` as null, which glTF forbids.
                    tex_coord: Some(0),
                    ..Default::default()
                }),
                ..Default::default()
            })
        };
        let info = texture.map(|index| json::texture::Info {
            index,
            tex_coord: 0,
            extensions: scaled,
            extras: None,
        });
        let glows = self.emissive || self.kind == SurfaceKind::Additive;
        json::Material {
            name: Some(self.name.clone()),
            alpha_mode: Valid(match self.kind {
                SurfaceKind::Opaque => AlphaMode::Opaque,
                SurfaceKind::AlphaTest => AlphaMode::Mask,
                SurfaceKind::Translucent | SurfaceKind::Additive => AlphaMode::Blend,
            }),
            double_sided: self.two_sided,
            emissive_factor: EmissiveFactor(if glows { self.tint.into() } else { [0.0; 3] }),
            emissive_texture: if glows { info.clone() } else { None },
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(self.tint.extend(self.alpha).into()),
                base_color_texture: info,
                metallic_factor: StrengthFactor(0.0),
                roughness_factor: StrengthFactor(if self.reflective { 0.25 } else { 0.9 }),
                ..Default::default()
            },
            extras: super::extras(&MaterialExtras {
                material: self.material,
                layer: self.layer,
                additive: self.kind == SurfaceKind::Additive,
                plain: self.plain,
            }),
            ..Default::default()
        }
    }
}
