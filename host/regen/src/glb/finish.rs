//! How a primitive is drawn, and the glTF material that says so.

use crate::stand_ins::{Cut, StandIns};
use dotbsp_manifest::space::linear;
use dotbsp_manifest::{
    Layer, Look, Material, MaterialExtras, Plain, Render, RenderMode, SurfaceKind, SurfaceMaps,
};
use dotbsp_rules::library::Texture;
use dotbsp_rules::pack::Packs;
use glam::Vec3;
use gltf::json::extensions::texture::{
    Info as InfoExtensions, TextureTransform, TextureTransformScale,
};
use gltf::json::material::{
    AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

/// The roughness of a material that reflects, and of any other that has no image for it.
const REFLECTIVE: f32 = 0.25;
const MATT: f32 = 0.9;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Finish {
    pub name: String,
    pub image: Option<String>,
    pub maps: SurfaceMaps,
    pub frames: Vec<String>,
    pub frame_rate: Option<f32>,
    /// Kept out of the vertices, so that changing a stand-in changes no geometry.
    pub repeat: [f32; 2],
    pub tint: Vec3,
    pub alpha: f32,
    pub kind: SurfaceKind,
    pub two_sided: bool,
    pub emissive: bool,
    /// Multiplies that of its image; `None` is the usual one.
    pub roughness: Option<f32>,
    pub vertex_light: bool,
    pub rank: u8,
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
            maps: SurfaceMaps::default(),
            frames: Vec::new(),
            frame_rate: None,
            repeat: [1.0; 2],
            tint: Vec3::ONE,
            alpha: 1.0,
            kind: SurfaceKind::Opaque,
            two_sided: false,
            emissive: false,
            roughness: None,
            vertex_light: false,
            rank: 0,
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
            alpha: material.alpha,
            kind: if is_laid_over {
                SurfaceKind::Translucent
            } else {
                material.kind
            },
            two_sided: material.two_sided,
            emissive: material.emissive,
            roughness: material.reflective.then_some(REFLECTIVE),
            layer,
            material: Some(index),
            ..Self::of_look(&material.name, look)
        }
    }

    pub fn of_look(name: &str, look: &Look) -> Self {
        Self {
            name: name.to_owned(),
            image: Some(look.image.clone()),
            maps: look.maps.clone(),
            frames: look.frames.clone(),
            frame_rate: look.frame_rate,
            repeat: look.repeat,
            tint: look.tint,
            ..Self::default()
        }
    }

    /// For a part of a generated model.
    pub fn of_stand_in(
        packs: &Packs,
        texture: &'static Texture,
        colour: Vec3,
        stand_ins: &mut StandIns,
    ) -> crate::Result<Self> {
        let chosen = stand_ins.choose(packs, "", texture, Cut::None, colour)?;
        Ok(Self {
            name: texture.id.clone(),
            tint: chosen.tint,
            image: Some(chosen.image.path),
            maps: chosen.image.maps,
            alpha: if texture.kind == SurfaceKind::Opaque {
                1.0
            } else {
                texture.alpha.unwrap_or(1.0)
            },
            kind: texture.kind,
            emissive: texture.id == "light",
            ..Self::default()
        })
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

    /// `texture_of` gives the glb's texture for an image's path.
    pub(super) fn to_gltf(
        &self,
        mut texture_of: impl FnMut(&str) -> Index<json::Texture>,
    ) -> json::Material {
        let transform = (self.repeat != [1.0; 2]).then(|| TextureTransform {
            scale: TextureTransformScale(self.repeat),
            // The library would write `None` as null, which glTF forbids.
            tex_coord: Some(0),
            ..Default::default()
        });
        let frames = Vec::from_iter(self.frames.iter().map(|it| texture_of(it).value() as u32));
        let maps = &self.maps;
        let images = [&self.image, &maps.normal, &maps.roughness, &maps.emission];
        let [colour, normal, roughness, emission] = images.map(|path| {
            Some(json::texture::Info {
                index: texture_of(path.as_ref()?),
                tex_coord: 0,
                extensions: transform.clone().map(|transform| InfoExtensions {
                    texture_transform: Some(transform),
                    ..Default::default()
                }),
                extras: None,
            })
        });
        let (glow, emissive_texture) = match emission {
            Some(mask) => (Vec3::ONE, Some(mask)),
            None if self.emissive || self.kind == SurfaceKind::Additive => {
                (self.tint, colour.clone())
            }
            None => (Vec3::ZERO, None),
        };
        let usual_roughness = if roughness.is_some() { 1.0 } else { MATT };
        json::Material {
            name: Some(self.name.clone()),
            alpha_mode: Valid(match self.kind {
                SurfaceKind::Opaque => AlphaMode::Opaque,
                SurfaceKind::AlphaTest => AlphaMode::Mask,
                SurfaceKind::Translucent | SurfaceKind::Additive => AlphaMode::Blend,
            }),
            double_sided: self.two_sided,
            emissive_factor: EmissiveFactor(glow.into()),
            emissive_texture,
            normal_texture: normal.map(normal_texture),
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(self.tint.extend(self.alpha).into()),
                base_color_texture: colour,
                metallic_factor: StrengthFactor(maps.metal),
                roughness_factor: StrengthFactor(self.roughness.unwrap_or(usual_roughness)),
                metallic_roughness_texture: roughness,
                ..Default::default()
            },
            extras: super::extras(&MaterialExtras {
                material: self.material,
                layer: self.layer,
                additive: self.kind == SurfaceKind::Additive,
                plain: self.plain,
                frames,
                frame_rate: self.frame_rate,
                vertex_light: self.vertex_light,
                rank: self.rank,
            }),
            ..Default::default()
        }
    }
}

/// The library has no field for the transform of this kind of texture.
fn normal_texture(info: json::texture::Info) -> json::material::NormalTexture {
    let extensions = info.extensions.and_then(|it| serde_json::to_value(it).ok());
    json::material::NormalTexture {
        index: info.index,
        scale: 1.0,
        tex_coord: 0,
        extensions: extensions.and_then(|it| serde_json::from_value(it).ok()),
        extras: None,
    }
}
