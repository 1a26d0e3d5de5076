//! Reads a map's files through Godot's file access. All that can fail does so here, before a node is made.

use dotbsp_manifest::glb::{Geometry, Glb, MaterialImages};
use dotbsp_manifest::{Manifest, MaterialExtras, NodeExtras, Plain, Rig, SurfaceKind, document};
use glam::{Mat4, Vec3};
use gltf::material::AlphaMode;
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use image::RgbaImage;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::rc::Rc;

pub struct Source {
    pub manifest: Manifest,
    /// The manifest's.
    pub folder: GString,
    pub nodes: Vec<Placed>,
    /// These three are numbered as in the glb. A primitive comes with its material's number.
    pub meshes: Vec<Vec<(Geometry, usize)>>,
    pub materials: Vec<Finish>,
    pub images: Vec<RgbaImage>,
    /// These two are by the manifest's name for each file: the sky's and the sprites' images, and the sounds.
    pub pictures: BTreeMap<String, RgbaImage>,
    pub sounds: BTreeMap<String, PackedByteArray>,
    /// By the index of their model.
    pub rigs: BTreeMap<u32, Rc<Rig>>,
}

/// A node that has a mesh.
pub struct Placed {
    pub mesh: usize,
    /// In the map, or in its 3D skybox before that is enlarged.
    pub transform: Mat4,
    pub extras: NodeExtras,
}

#[derive(Clone)]
pub struct Finish {
    pub look: Plain,
    pub extras: MaterialExtras,
    pub images: MaterialImages,
    /// The images of its frames or skins.
    pub frames: Vec<usize>,
    pub roughness: f32,
    pub metal: f32,
    pub repeat: [f32; 2],
    pub is_two_sided: bool,
}

/// Why a map was not loaded.
pub struct Refusal {
    pub code: Error,
    pub message: String,
}

impl Refusal {
    pub fn new(code: Error, path: &str, cause: impl Display) -> Self {
        Self {
            code,
            message: format!("{path}: {cause}"),
        }
    }

    fn corrupt(path: &str, cause: impl Display) -> Self {
        Self::new(Error::ERR_FILE_CORRUPT, path, cause)
    }
}

impl Source {
    pub fn read(path: &str) -> Result<Self, Refusal> {
        let manifest: Manifest = document::parse(read(path)?.as_slice())
            .map_err(|cause| Refusal::corrupt(path, cause))?;
        let folder = GString::from(path).get_base_dir();
        let beside = |name: &str| folder.path_join(name).simplify_path().to_string();
        let glb_path = beside(&manifest.glb);
        let bytes = read(&glb_path)?;
        let damaged = |cause: String| Refusal::corrupt(&glb_path, cause);
        let glb = Glb::parse(bytes.as_slice()).map_err(damaged)?;

        let primitive = |primitive: gltf::Primitive| {
            let material = primitive.material().index();
            let material = material.ok_or("a mesh has no material".to_owned())?;
            Ok((glb.geometry(&primitive)?, material))
        };
        let meshes = glb.document().meshes();
        let meshes = meshes.map(|mesh| mesh.primitives().map(primitive).collect());
        let images = glb.document().images().map(|image| {
            match &glb.document().as_json().images[image.index()].uri {
                Some(name) => decode(&beside(name), read(&beside(name))?.as_slice()),
                None => decode(&glb_path, glb.image(&image).unwrap_or_default()),
            }
        });
        let sounds = manifest.sounds.iter().filter_map(|it| it.file.as_ref());
        let sounds = sounds.map(|name| Ok((name.clone(), read(&beside(name))?)));
        let environment = &manifest.environment;
        let panorama = environment.sky.panorama.iter().map(|it| &it.image);
        let pictures = environment.sprites.iter().map(|it| &it.image);
        let pictures = BTreeSet::from_iter(pictures.chain(panorama));
        let pictures = pictures.into_iter().map(|name| {
            let path = beside(name);
            Ok((name.clone(), decode(&path, read(&path)?.as_slice())?))
        });
        let materials = glb.document().materials();
        let mut rigs = BTreeMap::new();
        for (index, model) in (0..).zip(&manifest.models) {
            if let Some(path) = model.rig.as_deref().map(beside) {
                let rig = document::parse(read(&path)?.as_slice())
                    .map_err(|cause| Refusal::corrupt(&path, cause))?;
                rigs.insert(index, Rc::new(rig));
            }
        }
        Ok(Self {
            rigs,
            pictures: pictures.collect::<Result<_, _>>()?,
            nodes: nodes(&glb),
            meshes: meshes.collect::<Result<_, _>>().map_err(damaged)?,
            materials: materials.map(|material| finish(&glb, material)).collect(),
            images: images.collect::<Result<_, _>>()?,
            sounds: sounds.collect::<Result<_, _>>()?,
            manifest,
            folder,
        })
    }

    /// The index of the model that a node shows, if it is a prop's.
    pub fn model_of(&self, node: &Placed) -> Option<u32> {
        let NodeExtras {
            entity,
            static_prop,
            model,
            ..
        } = node.extras;
        let placed = || Some(self.manifest.static_props.get(static_prop? as usize)?.prop);
        let of_entity = || self.manifest.entities.get(entity? as usize)?.prop;
        model.or_else(|| Some(placed().or_else(of_entity)?.model))
    }
}

fn read(path: &str) -> Result<PackedByteArray, Refusal> {
    let file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        let code = FileAccess::get_open_error();
        let cause = godot::global::error_string(code.ord().into());
        let advice = "a map needs its whole folder, and `_stand_ins` two folders up";
        Refusal::new(code, path, format_args!("{cause}; {advice}"))
    })?;
    Ok(file.clone().get_buffer(file.get_length() as i64))
}

fn decode(path: &str, bytes: &[u8]) -> Result<RgbaImage, Refusal> {
    let image = image::load_from_memory(bytes).map_err(|cause| Refusal::corrupt(path, cause))?;
    Ok(image.into_rgba8())
}

fn nodes(glb: &Glb) -> Vec<Placed> {
    let placed = glb.nodes().into_iter().filter_map(|placed| {
        Some(Placed {
            mesh: placed.node.mesh()?.index(),
            transform: Mat4::from_cols_array_2d(&placed.node.transform().matrix()),
            extras: placed.extras,
        })
    });
    placed.collect()
}

fn finish(glb: &Glb, material: gltf::Material) -> Finish {
    let extras = Glb::material_extras(&material);
    let pbr = material.pbr_metallic_roughness();
    let [red, green, blue, alpha] = pbr.base_color_factor();
    let texture = pbr.base_color_texture();
    let transform = texture.as_ref().and_then(|it| it.texture_transform());
    let images = MaterialImages::of(&material);
    Finish {
        look: Plain {
            tint: Vec3::new(red, green, blue),
            alpha,
            kind: match material.alpha_mode() {
                _ if extras.additive => SurfaceKind::Additive,
                AlphaMode::Opaque => SurfaceKind::Opaque,
                AlphaMode::Mask => SurfaceKind::AlphaTest,
                AlphaMode::Blend => SurfaceKind::Translucent,
            },
            emissive: material.emissive_factor() != [0.0; 3] && images.emission.is_none(),
        },
        images,
        frames: Vec::from_iter(extras.frames.iter().filter_map(|&it| glb.image_of(it))),
        roughness: pbr.roughness_factor(),
        metal: pbr.metallic_factor(),
        extras,
        repeat: transform.map_or([1.0; 2], |transform| transform.scale()),
        is_two_sided: material.double_sided(),
    }
}
