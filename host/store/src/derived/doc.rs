//! `doc.json`: the editor-level map, as far as a compiled file gives it back,
//! with nothing replaced, filtered or rounded.

use crate::MapHash;
use dotbsp_formats::assets::{self, Kind};
use dotbsp_formats::bsp::records::ByteOrder;
use dotbsp_formats::bsp::{self, Bsp, Overlay, StaticProp};
use dotbsp_formats::entities::{self, Link};
use dotbsp_formats::vmt;
use dotbsp_manifest::document::Document;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize, JsonSchema)]
pub(super) struct Doc<'a> {
    #[schemars(with = "String")]
    sha256: &'a MapHash,
    bsp_version: u32,
    revision: i32,
    byte_order: ByteOrder,
    entities: Vec<Entity<'a>>,
    /// `[x, y, z, distance]`.
    planes: Vec<[f32; 4]>,
    texinfo: Vec<TexInfo<'a>>,
    brushes: Vec<Brush>,
    brush_models: Vec<BrushModel>,
    displacements: Vec<Displacement<'a>>,
    static_props: &'a [StaticProp],
    overlays: Vec<Projected<'a>>,
    water_overlays: Vec<Projected<'a>>,
    decals: Vec<Decal<'a>>,
    cubemaps: Vec<Cubemap>,
    world_lights: Vec<WorldLight>,
    clusters: u32,
    materials: Vec<Material<'a>>,
    models: Vec<Asset<'a>>,
    sounds: Vec<Asset<'a>>,
    soundscapes: Vec<Asset<'a>>,
    warnings: &'a [String],
}

impl Document for Doc<'_> {
    const FORMAT: &'static str = "dot-bsp-source";
    const VERSION: u32 = 1;
}

#[derive(Serialize, JsonSchema)]
struct Entity<'a> {
    index: usize,
    classname: &'a str,
    targetname: Option<&'a str>,
    parentname: Option<&'a str>,
    pairs: Vec<(&'a str, &'a str)>,
    outputs: Vec<Link<'a>>,
    /// The exact bytes in hexadecimal, when they are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    raw: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct TexInfo<'a> {
    texture: Option<&'a str>,
    /// `[x, y, z, shift]` in texels; the scale is 1 over the axis's length.
    texture_axes: [[f32; 4]; 2],
    lightmap_axes: [[f32; 4]; 2],
    flags: u32,
}

#[derive(Serialize, JsonSchema)]
struct Brush {
    model: Option<usize>,
    entity: Option<usize>,
    contents: u32,
    sides: Vec<Side>,
}

#[derive(Serialize, JsonSchema)]
struct Side {
    plane: u16,
    texinfo: i16,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bevel: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    thin: bool,
}

#[derive(Serialize, JsonSchema)]
struct BrushModel {
    entity: Option<usize>,
    #[schemars(with = "[f32; 3]")]
    mins: Vec3,
    #[schemars(with = "[f32; 3]")]
    maxs: Vec3,
    #[schemars(with = "[f32; 3]")]
    origin: Vec3,
    faces: u32,
}

#[derive(Serialize, JsonSchema)]
struct Displacement<'a> {
    face: usize,
    texture: Option<&'a str>,
    power: u32,
    #[schemars(with = "[f32; 3]")]
    start: Vec3,
    /// The base face, from the start corner on.
    #[schemars(with = "[[f32; 3]; 4]")]
    corners: [Vec3; 4],
    flags: u32,
    contents: u32,
    smoothing_angle: f32,
    /// `[x, y, z, distance]`: the direction and length of each offset.
    vertices: Vec<[f32; 4]>,
    alphas: Vec<f32>,
    triangle_tags: &'a [u16],
    multi_blend: &'a [[f32; 20]],
}

#[derive(Serialize, JsonSchema)]
struct Projected<'a> {
    material: Option<&'a str>,
    #[serde(flatten)]
    overlay: &'a Overlay,
}

#[derive(Serialize, JsonSchema)]
struct Decal<'a> {
    entity: usize,
    material: &'a str,
    #[schemars(with = "[f32; 3]")]
    origin: Vec3,
}

#[derive(Serialize, JsonSchema)]
struct Cubemap {
    origin: [i32; 3],
    size: u8,
}

#[derive(Serialize, JsonSchema)]
struct WorldLight {
    #[serde(flatten)]
    record: bsp::records::WorldLight,
    #[schemars(with = "Option<[f32; 3]>")]
    shadow_offset: Option<Vec3>,
}

#[derive(Serialize, JsonSchema)]
struct Material<'a> {
    name: &'a str,
    /// What the compiler recorded; materials that only entities name have neither.
    #[schemars(with = "Option<[f32; 3]>")]
    reflectivity: Option<Vec3>,
    size: Option<[i32; 2]>,
    /// The packed `.vmt`.
    text: Option<String>,
    /// The files that it and the materials behind its patches name.
    dependencies: Vec<String>,
    named_by: Vec<Place<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Asset<'a> {
    path: &'a str,
    named_by: Vec<Place<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Place<'a> {
    Entity { entity: usize, key: &'a str },
    StaticProp { static_prop: usize },
}

type Mentions<'a> = BTreeMap<&'a str, Vec<Place<'a>>>;

impl<'a> Doc<'a> {
    pub fn new(
        bsp: &'a Bsp,
        entities: &'a [entities::Entity],
        owners: &[Option<usize>],
        sha256: &'a MapHash,
    ) -> Self {
        let name =
            |texture: Option<usize>| texture.map(|texture| bsp.textures()[texture].name.as_str());
        let projected = |overlays: &'a [Overlay]| {
            let one = |overlay: &'a Overlay| Projected {
                material: name(bsp.texture_of(overlay.texinfo)),
                overlay,
            };
            overlays.iter().map(one).collect()
        };
        let texinfo = bsp.texinfo().iter().map(|info| TexInfo {
            texture: name(usize::try_from(info.texdata).ok()),
            texture_axes: info.texture_axes,
            lightmap_axes: info.lightmap_axes,
            flags: info.flags,
        });
        let brush_models = bsp
            .models()
            .iter()
            .zip(owners)
            .map(|(model, &entity)| BrushModel {
                entity,
                mins: model.mins,
                maxs: model.maxs,
                origin: model.origin,
                faces: model.face_count,
            });
        let cubemaps = bsp.cubemaps().iter().map(|cubemap| Cubemap {
            origin: cubemap.position,
            size: cubemap.size,
        });
        let lights = bsp.world_lights().iter().map(|light| WorldLight {
            record: light.record,
            shadow_offset: light.shadow_offset,
        });

        let [mut models, sounds, soundscapes, materials_named] = mentions(entities);
        for (static_prop, prop) in bsp.static_props().iter().enumerate() {
            models
                .entry(&prop.model)
                .or_default()
                .push(Place::StaticProp { static_prop });
        }
        let assets = |named: Mentions<'a>| {
            named
                .into_iter()
                .map(|(path, named_by)| Asset { path, named_by })
                .collect()
        };

        Self {
            sha256,
            bsp_version: bsp.version(),
            revision: bsp.revision(),
            byte_order: bsp.byte_order(),
            entities: entities.iter().enumerate().map(entity).collect(),
            planes: bsp
                .planes()
                .iter()
                .map(|plane| plane.normal.extend(plane.distance).into())
                .collect(),
            texinfo: texinfo.collect(),
            brushes: bsp.brushes().map(|source| brush(source, owners)).collect(),
            brush_models: brush_models.collect(),
            displacements: bsp
                .displacements()
                .map(|source| displacement(source, name(source.face().texture())))
                .collect(),
            static_props: bsp.static_props(),
            overlays: projected(bsp.overlays()),
            water_overlays: projected(bsp.water_overlays()),
            decals: entities.iter().enumerate().filter_map(decal).collect(),
            cubemaps: cubemaps.collect(),
            world_lights: lights.collect(),
            clusters: bsp.clusters(),
            materials: materials(bsp, materials_named),
            models: assets(models),
            sounds: assets(sounds),
            soundscapes: assets(soundscapes),
            warnings: bsp.warnings(),
        }
    }
}

fn entity<'a>((index, source): (usize, &'a entities::Entity)) -> Entity<'a> {
    Entity {
        index,
        classname: source.class(),
        targetname: source.get("targetname"),
        parentname: source.get("parentname"),
        pairs: source
            .pairs
            .iter()
            .map(|pair| (&*pair.key, &*pair.value))
            .collect(),
        outputs: source.links().collect(),
        raw: if str::from_utf8(source.raw).is_ok() {
            None
        } else {
            Some(hex::encode(source.raw))
        },
    }
}

fn brush(source: bsp::Brush, owners: &[Option<usize>]) -> Brush {
    let sides = source.sides().iter().map(|side| Side {
        plane: side.plane,
        texinfo: side.texinfo,
        bevel: side.is_bevel(),
        thin: side.is_thin(),
    });
    Brush {
        model: source.model(),
        entity: source.model().and_then(|model| owners[model]),
        contents: source.contents(),
        sides: sides.collect(),
    }
}

fn displacement<'a>(source: bsp::Displacement<'a>, texture: Option<&'a str>) -> Displacement<'a> {
    let vertices = source.vertices().iter();
    Displacement {
        face: source.face().index,
        texture,
        power: source.info.power,
        start: source.info.start,
        corners: source.corners(),
        flags: source.info.flags,
        contents: source.info.contents,
        smoothing_angle: source.info.smoothing_angle,
        alphas: vertices.clone().map(|vertex| vertex.alpha).collect(),
        vertices: vertices
            .map(|vertex| vertex.direction.extend(vertex.distance).into())
            .collect(),
        triangle_tags: source.triangle_tags(),
        multi_blend: source.multi_blend(),
    }
}

fn decal<'a>((entity, source): (usize, &'a entities::Entity)) -> Option<Decal<'a>> {
    if !matches!(source.class(), "infodecal" | "info_projecteddecal") {
        return None;
    }
    Some(Decal {
        entity,
        material: source.get("texture").unwrap_or_default(),
        origin: source.origin(),
    })
}

/// The models, sounds, soundscapes and materials that entities name.
fn mentions<'a>(entities: &'a [entities::Entity]) -> [Mentions<'a>; 4] {
    let [mut models, mut sounds, mut soundscapes, mut materials] = <[Mentions; 4]>::default();
    for (entity, source) in entities.iter().enumerate() {
        for assets::Mention { kind, path, key } in assets::mentions(source) {
            let list = match kind {
                Kind::Model => &mut models,
                Kind::Sound => &mut sounds,
                Kind::Soundscape => &mut soundscapes,
                Kind::Material => &mut materials,
            };
            list.entry(path)
                .or_default()
                .push(Place::Entity { entity, key });
        }
    }
    [models, sounds, soundscapes, materials]
}

/// The compiler's textures in their order, then those that only entities name.
fn materials<'a>(bsp: &'a Bsp, mut named: Mentions<'a>) -> Vec<Material<'a>> {
    let packed = |path: &str| Some(bsp.pak().find(path)?.bytes().ok()?.into_owned());
    let material = |name: &'a str, texture: Option<&bsp::Texture>, named_by| Material {
        name,
        reflectivity: texture.map(|texture| texture.reflectivity),
        size: texture.map(|texture| texture.size),
        text: packed(&vmt::path(name)).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        dependencies: vmt::Material::load(name, &mut { packed }).dependencies(),
        named_by,
    };
    let compiled = bsp.textures().iter().map(|texture| {
        material(
            &texture.name,
            Some(texture),
            named.remove(texture.name.as_str()).unwrap_or_default(),
        )
    });
    let mut materials: Vec<_> = compiled.collect();
    materials.extend(
        named
            .into_iter()
            .map(|(name, named_by)| material(name, None, named_by)),
    );
    materials
}
