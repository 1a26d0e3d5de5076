//! A manifest and its glb as triangles to cast rays at, in the map's own space.

use crate::Error;
use crate::texture::Texture;
use dotbsp_manifest::glb::{Geometry, Glb, PlacedNode};
use dotbsp_manifest::space::{Bounds, from_gltf};
use dotbsp_manifest::{Layer, Manifest, document};
use glam::{Vec2, Vec3, Vec4};
use gltf::material::AlphaMode;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use std::path::Path;

pub(crate) struct Scene {
    pub manifest: Manifest,
    pub world: Space,
    pub skybox: Space,
    pub pieces: Vec<Piece>,
    pub paints: Vec<Paint>,
    /// By the glb's image number; `None` for images that no material uses.
    pub textures: Vec<Option<Texture>>,
    pub lightmap: Option<Texture>,
}

/// Triangles and the tree that finds them.
#[derive(Default)]
pub(crate) struct Space {
    pub triangles: Vec<Triangle>,
    pub tree: Bvh,
}

pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    /// The piece and its triangle; `None` for an opening to the sky.
    pub source: Option<(u32, u32)>,
    pub two_sided: bool,
}

/// One placed primitive.
pub(crate) struct Piece {
    pub geometry: Geometry,
    pub paint: usize,
    /// Terrain's second texture, which `geometry.alphas` fades in.
    pub second_paint: Option<usize>,
    /// For a prop: the baked light around it.
    pub light: Option<Vec3>,
}

/// A glb material.
pub(crate) struct Paint {
    pub image: Option<usize>,
    pub repeat: Vec2,
    pub colour: Vec4,
    pub glow: Vec3,
    pub is_opaque: bool,
    pub is_additive: bool,
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self, Error> {
        let manifest: Manifest = document::read(path)?;
        let glb_path = path.with_file_name(&manifest.glb);
        let bytes = std::fs::read(&glb_path).map_err(|error| Error::at(&glb_path, error))?;
        let glb = Glb::parse(&bytes).map_err(|cause| Error::at(&glb_path, cause))?;
        let paints: Vec<Paint> = glb
            .document()
            .materials()
            .map(|material| paint(&material))
            .collect();

        let images: Vec<_> = glb.document().images().collect();
        let load = |image: &gltf::Image| decode(&glb, image, &glb_path);
        let is_used = |image: &gltf::Image| {
            paints
                .iter()
                .any(|paint| paint.image == Some(image.index()))
        };
        let textures = images.par_iter().map(|image| {
            if !is_used(image) {
                return Ok(None);
            }
            Ok(Some(Texture::with_mipmaps(load(image)?)))
        });
        let atlas = manifest
            .lightmap
            .as_ref()
            .and_then(|lightmap| images.get(lightmap.image as usize));

        let mut scene = Self {
            textures: textures.collect::<Result<_, Error>>()?,
            lightmap: atlas.map(load).transpose()?.map(Texture::without_mipmaps),
            manifest,
            world: Space::default(),
            skybox: Space::default(),
            pieces: Vec::new(),
            paints,
        };
        for placed in glb.nodes().iter().filter(|placed| !placed.extras.hidden) {
            scene
                .add_node(&glb, placed)
                .map_err(|cause| Error::at(&glb_path, cause))?;
        }
        for opening in &scene.manifest.environment.sky.openings {
            let fan = (2..opening.len()).map(|last| [opening[0], opening[last - 1], opening[last]]);
            scene.world.triangles.extend(fan.map(|corners| Triangle {
                corners,
                source: None,
                two_sided: false,
            }));
        }
        rayon::join(|| scene.world.build_tree(), || scene.skybox.build_tree());
        Ok(scene)
    }

    fn add_node(&mut self, glb: &Glb, placed: &PlacedNode) -> Result<(), String> {
        let manifest = &self.manifest;
        let static_prop = placed
            .extras
            .static_prop
            .and_then(|index| manifest.static_props.get(index as usize))
            .map(|static_prop| static_prop.prop);
        let prop =
            static_prop.or_else(|| manifest.entities.get(placed.extras.entity? as usize)?.prop);
        let space = if placed.extras.skybox {
            &mut self.skybox
        } else {
            &mut self.world
        };

        for primitive in placed.node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let material = primitive.material();
            let Some(paint) = material.index() else {
                continue;
            };
            let mut geometry = glb.geometry(&primitive)?;
            // A blend repeats the triangles of the primitive before it.
            if Glb::material_extras(&material).layer == Layer::Blend {
                if let Some(under) = self.pieces.last_mut()
                    && under.geometry.positions.len() == geometry.alphas.len()
                {
                    under.second_paint = Some(paint);
                    under.geometry.alphas = geometry.alphas;
                }
                continue;
            }
            for point in &mut geometry.positions {
                *point =
                    from_gltf(placed.transform.transform_point3(*point)) / manifest.metres_per_unit;
            }
            space
                .triangles
                .extend(
                    (0..)
                        .zip(&geometry.triangles)
                        .map(|(number, triangle)| Triangle {
                            corners: triangle.map(|at| geometry.positions[at]),
                            source: Some((self.pieces.len() as u32, number)),
                            two_sided: material.double_sided(),
                        }),
                );
            self.pieces.push(Piece {
                geometry,
                paint,
                second_paint: None,
                light: prop.and_then(|prop| prop.light),
            });
        }
        Ok(())
    }
}

impl Space {
    fn build_tree(&mut self) {
        self.triangles
            .retain(|triangle| triangle.corners.iter().all(|corner| corner.is_finite()));
        let boxes = self.triangles.iter().map(|triangle| {
            let Bounds(mins, maxs) = Bounds::around(triangle.corners)
                .unwrap_or_default()
                .grown(0.01);
            Aabb::new(mins, maxs)
        });
        self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
    }
}

fn paint(material: &gltf::Material) -> Paint {
    let surface = material.pbr_metallic_roughness();
    let info = surface.base_color_texture();
    Paint {
        image: info.as_ref().map(|info| info.texture().source().index()),
        repeat: info
            .and_then(|info| Some(info.texture_transform()?.scale().into()))
            .unwrap_or(Vec2::ONE),
        colour: surface.base_color_factor().into(),
        glow: material.emissive_factor().into(),
        is_opaque: material.alpha_mode() == AlphaMode::Opaque,
        is_additive: Glb::material_extras(material).additive,
    }
}

/// From inside the glb, or from the shared file that it names.
fn decode(glb: &Glb, image: &gltf::Image, glb_path: &Path) -> Result<image::RgbaImage, Error> {
    let uri = glb.document().as_json().images[image.index()].uri.as_ref();
    let path = uri.map_or(glb_path.to_owned(), |uri| glb_path.with_file_name(uri));
    let decoded = match glb.image(image) {
        Some(bytes) => image::load_from_memory(bytes),
        None => image::open(&path),
    };
    Ok(decoded
        .map_err(|error| Error::at(&path, error))?
        .into_rgba8())
}
