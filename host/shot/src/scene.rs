//! A manifest and its glb as triangles to cast rays at, in the map's own space.

use crate::Error;
use crate::paint::Paint;
use crate::texture::Texture;
use dotbsp_manifest::glb::{Geometry, Glb, PlacedNode};
use dotbsp_manifest::space::{Bounds, from_gltf};
use dotbsp_manifest::{Layer, Manifest, document};
use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use std::path::Path;

/// In map units: how far each rank of coplanar faces lies before the one below.
const LIFT: f32 = 0.03;

pub(crate) struct Scene {
    pub manifest: Manifest,
    pub world: Space,
    pub skybox: Space,
    pub pieces: Vec<Piece>,
    pub paints: Vec<Paint>,
    /// By the glb's image number; `None` for images that no material uses.
    pub textures: Vec<Option<Texture>>,
    pub lightmap: Option<Texture>,
    pub panorama: Option<Texture>,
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
    /// Terrain's second texture, which the alpha of `geometry.colours` fades in.
    pub second_paint: Option<usize>,
    /// For a prop: the baked light around it.
    pub light: Option<Vec3>,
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
            .map(|material| Paint::of(&material))
            .collect();

        let images: Vec<_> = glb.document().images().collect();
        let load = |image: &gltf::Image| decode(&glb, image, &glb_path);
        let is_used = |image: &gltf::Image| {
            paints
                .iter()
                .any(|paint| paint.images.all().any(|it| it == image.index()))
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

        let panorama = manifest.environment.sky.panorama.as_ref();
        let panorama = panorama.map(|it| open_image(&path.with_file_name(&it.image)));

        let mut scene = Self {
            panorama: panorama.transpose()?.map(Texture::without_mipmaps),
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
        Ok(scene)
    }

    /// Call it once all triangles are there.
    pub fn build_trees(&mut self) {
        rayon::join(|| self.world.build_tree(), || self.skybox.build_tree());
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
            let extras = Glb::material_extras(&material);
            if extras.layer == Layer::Blend {
                if let Some(under) = self.pieces.last_mut()
                    && under.geometry.positions.len() == geometry.colours.len()
                {
                    under.second_paint = Some(paint);
                    under.geometry.colours = geometry.colours;
                }
                continue;
            }
            for point in &mut geometry.positions {
                *point =
                    from_gltf(placed.transform.transform_point3(*point)) / manifest.metres_per_unit;
            }
            for (number, triangle) in (0..).zip(&geometry.triangles) {
                let corners @ [a, b, c] = triangle.map(|at| geometry.positions[at]);
                let lift = (b - a).cross(c - a).normalize_or_zero() * f32::from(extras.rank) * LIFT;
                space.triangles.push(Triangle {
                    corners: corners.map(|corner| corner + lift),
                    source: Some((self.pieces.len() as u32, number)),
                    two_sided: material.double_sided(),
                });
            }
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

pub(crate) fn open_image(path: &Path) -> Result<image::RgbaImage, Error> {
    let decoded = image::open(path).map_err(|error| Error::at(path, error))?;
    Ok(decoded.into_rgba8())
}

/// From inside the glb, or from the shared file that it names.
fn decode(glb: &Glb, image: &gltf::Image, glb_path: &Path) -> Result<image::RgbaImage, Error> {
    if let Some(uri) = &glb.document().as_json().images[image.index()].uri {
        return open_image(&glb_path.with_file_name(uri));
    }
    let decoded = image::load_from_memory(glb.image(image).unwrap_or_default());
    Ok(decoded
        .map_err(|error| Error::at(glb_path, error))?
        .into_rgba8())
}
