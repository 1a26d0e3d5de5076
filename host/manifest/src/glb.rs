//! Reading a glb: a map's, or a model that a game supplies.

use crate::{MaterialExtras, NodeExtras};
use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::{Accessor, Semantic};
use serde::de::DeserializeOwned;

/// The material extension that names the lightmap, as the Hubs tools spell it.
pub const LIGHTMAP_EXTENSION: &str = "MOZ_lightmap";

pub struct Glb<'a> {
    document: gltf::Document,
    data: std::borrow::Cow<'a, [u8]>,
}

/// A node, with the transform and flags that it inherits from its ancestors.
pub struct PlacedNode<'a> {
    pub node: gltf::Node<'a>,
    pub transform: Mat4,
    /// `hidden` and `skybox` are inherited.
    pub extras: NodeExtras,
}

/// One primitive's triangles. An attribute is either empty or as long as `positions`.
#[derive(Default)]
pub struct Geometry {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub light_uvs: Vec<Vec2>,
    pub colours: Vec<Vec4>,
    pub triangles: Vec<[usize; 3]>,
    /// Its place among the [weights](crate::Rig::weights) of its model's rig.
    pub rig_part: Option<usize>,
}

/// The numbers of a material's images.
#[derive(Debug, Clone, Copy, Default)]
pub struct MaterialImages {
    pub colour: Option<usize>,
    pub normal: Option<usize>,
    pub roughness: Option<usize>,
    /// Only if it is another than the colour's. With the same, all of the material glows.
    pub emission: Option<usize>,
}

impl MaterialImages {
    pub fn of(material: &gltf::Material) -> Self {
        let number = |info: gltf::texture::Info| info.texture().source().index();
        let surface = material.pbr_metallic_roughness();
        let colour = surface.base_color_texture().map(number);
        let normal = material.normal_texture();
        let emission = material.emissive_texture().map(number);
        Self {
            colour,
            normal: normal.map(|it| it.texture().source().index()),
            roughness: surface.metallic_roughness_texture().map(number),
            emission: emission.filter(|&image| Some(image) != colour),
        }
    }

    pub fn all(self) -> impl Iterator<Item = usize> {
        let all = [self.colour, self.normal, self.roughness, self.emission];
        all.into_iter().flatten()
    }
}

impl<'a> Glb<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        const HEADER_SIZE: u32 = 12;
        let invalid = |error: gltf::Error| format!("not a valid glb: {error}");
        let length = bytes
            .get(8..)
            .and_then(<[u8]>::first_chunk)
            .map(|length| u32::from_le_bytes(*length));
        if length.is_none_or(|length| length < HEADER_SIZE) {
            return Err("not a valid glb: it has no header".into());
        }
        let container = gltf::Glb::from_slice(bytes).map_err(invalid)?;
        let root =
            gltf::json::Root::from_slice(&container.json).map_err(|error| invalid(error.into()))?;
        // The `gltf` crate's validator would panic on an accessor index that is out of range.
        let mut attributes = root
            .meshes
            .iter()
            .flat_map(|mesh| &mesh.primitives)
            .flat_map(|primitive| primitive.attributes.values());
        if attributes.any(|accessor| accessor.value() >= root.accessors.len()) {
            return Err("not a valid glb: a mesh names an accessor that is not there".into());
        }
        Ok(Self {
            document: gltf::Document::from_json(root).map_err(invalid)?,
            data: container.bin.unwrap_or_default(),
        })
    }

    pub fn document(&self) -> &gltf::Document {
        &self.document
    }

    /// Every node of the scene once, parents first.
    pub fn nodes(&self) -> Vec<PlacedNode<'_>> {
        let scene = self
            .document
            .default_scene()
            .or(self.document.scenes().next());
        let mut seen = vec![false; self.document.nodes().len()];
        let mut pending: std::collections::VecDeque<_> = scene
            .iter()
            .flat_map(gltf::Scene::nodes)
            .map(|node| (node, Mat4::IDENTITY, NodeExtras::default()))
            .collect();
        let mut placed = Vec::new();
        while let Some((node, above, inherited)) = pending.pop_front() {
            if seen[node.index()] {
                continue;
            }
            seen[node.index()] = true;
            let transform = above * Mat4::from_cols_array_2d(&node.transform().matrix());
            let mut extras: NodeExtras = read_extras(node.extras());
            extras.hidden |= inherited.hidden;
            extras.skybox |= inherited.skybox;
            pending.extend(
                node.children()
                    .map(|child| (child, transform, extras.clone())),
            );
            placed.push(PlacedNode {
                node,
                transform,
                extras,
            });
        }
        placed
    }

    /// Reads a primitive's triangles. A primitive of points or lines gives none.
    pub fn geometry(&self, primitive: &gltf::Primitive) -> Result<Geometry, String> {
        let bare = self.bare_geometry(primitive)?;
        let count = bare.positions.len();
        if count == 0 {
            return Ok(bare);
        }
        let reader = primitive.reader(|buffer| self.bytes_of(&buffer));
        let uvs = |set| {
            let uvs = reader.read_tex_coords(set);
            one_per_vertex(uvs.map(|it| it.into_f32().map(Vec2::from)), count)
        };
        let (normals, colours) = (reader.read_normals(), reader.read_colors(0));
        Ok(Geometry {
            normals: one_per_vertex(normals.map(|it| it.map(Vec3::from)), count),
            rig_part: read_extras::<PrimitiveExtras>(primitive.extras()).rig_part,
            uvs: uvs(0),
            light_uvs: uvs(1),
            colours: one_per_vertex(colours.map(|it| it.into_rgba_f32().map(Vec4::from)), count),
            ..bare
        })
    }

    /// As [`Self::geometry`], with only the positions and the triangles.
    pub fn bare_geometry(&self, primitive: &gltf::Primitive) -> Result<Geometry, String> {
        if primitive.mode() != gltf::mesh::Mode::Triangles {
            return Ok(Geometry::default());
        }
        let has_form = |(semantic, accessor): (Semantic, Accessor)| {
            let form = (accessor.dimensions(), accessor.data_type());
            accessor.count() > 0
                && match semantic {
                    Semantic::Positions | Semantic::Normals => {
                        form == (Dimensions::Vec3, DataType::F32)
                    }
                    Semantic::TexCoords(_) => matches!(
                        form,
                        (
                            Dimensions::Vec2,
                            DataType::F32 | DataType::U8 | DataType::U16
                        )
                    ),
                    Semantic::Colors(_) => matches!(
                        form,
                        (
                            Dimensions::Vec3 | Dimensions::Vec4,
                            DataType::F32 | DataType::U8 | DataType::U16
                        )
                    ),
                    _ => true,
                }
        };
        let is_index_list = |list: Accessor| {
            list.count() > 0
                && matches!(
                    (list.dimensions(), list.data_type()),
                    (
                        Dimensions::Scalar,
                        DataType::U8 | DataType::U16 | DataType::U32
                    )
                )
        };
        if !primitive.attributes().all(has_form) || !primitive.indices().is_none_or(is_index_list) {
            return Err("a mesh has data of a type that plain glTF does not allow".into());
        }

        let attributes = primitive.attributes().map(|(_, accessor)| accessor);
        if !attributes
            .chain(primitive.indices())
            .all(|it| lies_in_its_views(&it))
        {
            return Err("a mesh has data that overlaps itself or lies outside its buffer".into());
        }

        let reader = primitive.reader(|buffer| self.bytes_of(&buffer));
        let positions: Vec<Vec3> = reader
            .read_positions()
            .ok_or("a mesh's data is not inside the file")?
            .map(Vec3::from)
            .collect();
        let indices: Vec<usize> = match reader.read_indices() {
            Some(indices) => indices.into_u32().map(|index| index as usize).collect(),
            None => (0..positions.len()).collect(),
        };
        if indices.iter().any(|&index| index >= positions.len()) {
            return Err("a mesh names a vertex that is not there".into());
        }
        Ok(Geometry {
            triangles: indices.as_chunks().0.to_vec(),
            positions,
            ..Geometry::default()
        })
    }

    fn bytes_of(&self, buffer: &gltf::Buffer) -> Option<&[u8]> {
        (buffer.index() == 0).then_some(&self.data)
    }

    /// The encoded bytes of an image that is inside the file.
    pub fn image(&self, image: &gltf::Image) -> Option<&[u8]> {
        let view = self.document.as_json().images[image.index()].buffer_view?;
        let view = self.document.views().nth(view.value())?;
        self.data.get(view.offset()..)?.get(..view.length())
    }

    /// The number of the image of a texture that [`MaterialExtras::frames`] names.
    pub fn image_of(&self, texture: u32) -> Option<usize> {
        let texture = self.document.as_json().textures.get(texture as usize)?;
        Some(texture.source.value())
    }

    pub fn material_extras(material: &gltf::Material) -> MaterialExtras {
        read_extras(material.extras())
    }
}

#[derive(Default, serde::Deserialize)]
struct PrimitiveExtras {
    rig_part: Option<usize>,
}

fn one_per_vertex<T>(values: Option<impl Iterator<Item = T>>, count: usize) -> Vec<T> {
    values
        .map(Vec::from_iter)
        .filter(|values| values.len() == count)
        .unwrap_or_default()
}

/// The `gltf` crate's reader panics on a stride that is too short, and on a count that overflows.
fn lies_in_its_views(accessor: &Accessor) -> bool {
    /// A sparse accessor needs no view, and could then claim any count.
    const MOST_ITEMS: usize = 1 << 24;
    let fits = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let end =
            (count.checked_sub(1)?.checked_mul(stride)?).checked_add(offset.checked_add(size)?)?;
        view.offset().checked_add(view.length())?;
        Some(stride >= size && end <= view.length())
    };
    let (count, size) = (accessor.count(), accessor.size());
    let mut parts = Vec::from_iter(
        accessor
            .view()
            .map(|it| fits(it, accessor.offset(), count, size)),
    );
    if let Some(sparse) = accessor.sparse() {
        let (indices, values) = (sparse.indices(), sparse.values());
        let index_size = indices.index_type().size();
        parts.push(fits(
            indices.view(),
            indices.offset(),
            sparse.count(),
            index_size,
        ));
        parts.push(fits(values.view(), values.offset(), sparse.count(), size));
    }
    count <= MOST_ITEMS && parts.iter().all(|&part| part == Some(true))
}

/// Extras in another program's form read as the default.
fn read_extras<T: DeserializeOwned + Default>(extras: &gltf::json::Extras) -> T {
    extras
        .as_ref()
        .and_then(|raw| serde_json::from_str(raw.get()).ok())
        .unwrap_or_default()
}
