//! A glb material as Godot draws it: its images under baked light, as `dotbsp shot` has it.

use super::glow::Glow;
use crate::source::{Finish, Source};
use crate::space::vector;
use dotbsp_manifest::space::linear;
use dotbsp_manifest::{Layer, Plain, RenderMode, SurfaceKind};
use glam::Vec3;
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture, Shader, ShaderMaterial};
use godot::prelude::*;
use image::RgbaImage;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The cache of materials is emptied at this size, because a colour that fades makes one each tick.
const KEPT: usize = 4096;

/// All that decides which material a mesh gets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PaintKey {
    material: usize,
    /// The bits of the baked light around a prop.
    light: [u32; 3],
    is_far: bool,
    /// An entity's colour and mode; `None` keeps the glb's own.
    pub render: Option<([u8; 4], RenderMode)>,
    /// An entity's frame or skin.
    pub frame: Option<usize>,
}

pub struct Paints {
    finishes: Vec<Finish>,
    textures: BTreeMap<usize, Gd<ImageTexture>>,
    shared: Vec<(&'static str, Variant)>,
    has_lightmap: bool,
    /// By the `#define` lines that each was compiled with.
    shaders: BTreeMap<String, Gd<Shader>>,
    made: HashMap<PaintKey, Gd<ShaderMaterial>>,
    /// Those that run through their frames by themselves, each with the glb's number for it.
    animated: Vec<(Gd<ShaderMaterial>, usize)>,
}

impl PaintKey {
    pub fn new(material: usize, light: Vec3, is_far: bool) -> Self {
        Self {
            material,
            light: light.to_array().map(f32::to_bits),
            is_far,
            render: None,
            frame: None,
        }
    }
}

impl Paints {
    pub fn new(source: &Source, glow: &Glow) -> Self {
        let finishes = source.materials.iter();
        let used = finishes.flat_map(|it| it.images.all().chain(it.frames.iter().copied()));
        let textures = BTreeSet::from_iter(used).into_iter();
        let textures = textures.filter_map(|it| Some((it, texture_of(source.images.get(it)?)?)));
        Self {
            finishes: source.materials.clone(),
            textures: textures.collect(),
            animated: Vec::new(),
            shared: glow.uniforms(),
            has_lightmap: source.manifest.lightmap.is_some(),
            shaders: BTreeMap::new(),
            made: HashMap::new(),
        }
    }

    pub fn of(&mut self, key: &PaintKey) -> Gd<ShaderMaterial> {
        if let Some(known) = self.made.get(key) {
            return known.clone();
        }
        if self.made.len() >= KEPT {
            self.made.clear();
        }
        let material = self.make(key);
        self.made.insert(key.clone(), material.clone());
        material
    }

    pub fn animate(&mut self, seconds: f64) {
        self.animated.retain(|(it, _)| it.get_reference_count() > 1);
        for (material, number) in &mut self.animated {
            let Finish { frames, extras, .. } = &self.finishes[*number];
            let frame = (seconds * f64::from(extras.frame_rate.unwrap_or(0.0))) as usize;
            let texture = self.textures.get(&frames[frame % frames.len()]);
            material.set_shader_parameter("image", &texture.cloned().to_variant());
        }
    }

    /// One that nothing else shares.
    pub fn make(&mut self, key: &PaintKey) -> Gd<ShaderMaterial> {
        let finish = &self.finishes[key.material];
        let plain = finish.extras.plain.unwrap_or(finish.look);
        let look = key.render.map_or(finish.look, |it| recoloured(plain, it));
        let layer = finish.extras.layer;
        let kind = look.kind;
        let defined = [
            ("BAKED", self.has_lightmap && layer != Layer::Prop),
            ("TWO_SIDED", finish.is_two_sided),
            ("CUTS_OUT", kind == SurfaceKind::AlphaTest),
            ("BLENDS", kind >= SurfaceKind::Translucent),
            ("ADDS", kind == SurfaceKind::Additive),
            ("VERTEX_LIGHT", finish.extras.vertex_light),
            ("BUMPS", finish.images.normal.is_some()),
        ];
        let defined = defined.into_iter().filter(|(_, is_so)| *is_so);
        let defined = String::from_iter(defined.map(|(name, _)| format!("#define {name}\n")));
        let shader = self.shaders.entry(defined).or_insert_with_key(|defined| {
            shader(
                "spatial",
                &(defined.clone() + include_str!("surface.gdshader")),
            )
        });

        let mut material = material(shader, &self.shared);
        // What lies on a wall is drawn before the glass in front of it.
        material.set_render_priority(match layer {
            Layer::Blend => -2,
            Layer::Decal => -1,
            _ => 0,
        });
        let texture = |image: Option<usize>| {
            let texture = image.and_then(|image| self.textures.get(&image));
            texture.cloned().to_variant()
        };
        let frame = key.frame.and_then(|it| it.checked_rem(finish.frames.len()));
        let image = frame.map(|it| finish.frames[it]).or(finish.images.colour);
        let is_laid_over = matches!(layer, Layer::Blend | Layer::Decal);
        let nearer = f32::from(is_laid_over) * 0.002 + f32::from(finish.extras.rank) * 0.0002;
        let glows = look.emissive || kind == SurfaceKind::Additive;
        for (name, value) in [
            ("image", texture(image)),
            ("normals", texture(finish.images.normal)),
            ("finishes", texture(finish.images.roughness)),
            ("emission", texture(finish.images.emission)),
            ("roughness", finish.roughness.to_variant()),
            ("metal", finish.metal.to_variant()),
            ("nearer", nearer.to_variant()),
            ("repeats", Vector2::from_array(finish.repeat).to_variant()),
            ("tint", vector(look.tint).to_variant()),
            ("alpha", look.alpha.to_variant()),
            ("glow", f32::from(glows).to_variant()),
            (
                "around",
                Vector3::from_array(key.light.map(f32::from_bits)).to_variant(),
            ),
            ("is_far", key.is_far.to_variant()),
        ] {
            material.set_shader_parameter(name, &value);
        }
        if finish.extras.frame_rate.is_some() && !finish.frames.is_empty() {
            self.animated.push((material.clone(), key.material));
        }
        material
    }
}

pub fn shader(kind: &str, code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    let common = include_str!("common.gdshaderinc");
    shader.set_code(&format!("shader_type {kind};\n{common}\n{code}"));
    shader
}

pub fn material(shader: &Gd<Shader>, uniforms: &[(&str, Variant)]) -> Gd<ShaderMaterial> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shader);
    for (name, value) in uniforms {
        material.set_shader_parameter(*name, value);
    }
    material
}

pub fn texture_of(pixels: &RgbaImage) -> Option<Gd<ImageTexture>> {
    let mut image = image_of(pixels);
    image.generate_mipmaps();
    ImageTexture::create_from_image(&image)
}

pub fn image_of(pixels: &RgbaImage) -> Gd<Image> {
    let width = pixels.width() as i32;
    let height = pixels.height() as i32;
    let bytes = PackedByteArray::from(pixels.as_raw().as_slice());
    let mut image = Image::new_gd();
    image.set_data(width, height, false, Format::RGBA8, &bytes);
    image
}

fn recoloured(plain: Plain, ([red, green, blue, alpha], mode): ([u8; 4], RenderMode)) -> Plain {
    let share = match mode {
        RenderMode::Normal => 1.0,
        _ => f32::from(alpha) / 255.0,
    };
    Plain {
        tint: plain.tint * linear([red, green, blue]),
        alpha: plain.alpha * share,
        kind: match mode {
            RenderMode::Additive => SurfaceKind::Additive,
            _ if share < 1.0 => plain.kind.max(SurfaceKind::Translucent),
            _ => plain.kind,
        },
        ..plain
    }
}
