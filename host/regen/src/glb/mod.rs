//! Writes glTF 2.0, in metres with Y up, from parts that are given in the map's own space.

mod buffers;
mod finish;
mod punctual;

pub(crate) use buffers::MeshAccessors;
pub(crate) use finish::Finish;

use crate::lightmap::INTENSITY;
use crate::mesh::Mesh;
use crate::{Error, Result};
use buffers::Buffers;
use dotbsp_manifest::glb::LIGHTMAP_EXTENSION;
use dotbsp_manifest::space::to_gltf;
use dotbsp_manifest::{Layer, NodeExtras};
use glam::{Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Root};
use std::collections::BTreeMap;

const VISIBILITY_EXTENSION: &str = "KHR_node_visibility";

pub(crate) type NodeId = Index<json::Node>;
pub(crate) type MeshId = Index<json::Mesh>;

pub(crate) struct Writer {
    root: Root,
    buffers: Buffers,
    metres_per_unit: f32,
    finishes: Vec<Finish>,
    textures: BTreeMap<String, Index<json::Texture>>,
    lightmap: Option<Index<json::Texture>>,
    top: Vec<NodeId>,
}

pub(crate) struct Node {
    pub name: String,
    pub parent: Option<NodeId>,
    pub origin: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub mesh: Option<MeshId>,
    pub extras: NodeExtras,
}

impl Node {
    pub fn new(name: impl Into<String>, parent: Option<NodeId>) -> Self {
        Self {
            name: name.into(),
            parent,
            origin: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            mesh: None,
            extras: NodeExtras::default(),
        }
    }
}

impl Writer {
    pub fn new(metres_per_unit: f32) -> Self {
        Self {
            root: Root::default(),
            buffers: Buffers::default(),
            metres_per_unit,
            finishes: Vec::new(),
            textures: BTreeMap::new(),
            lightmap: None,
            top: Vec::new(),
        }
    }

    /// Embeds a PNG and returns its number among the images.
    pub fn add_image(&mut self, name: String, png: Vec<u8>) -> u32 {
        let view = self.buffers.add_view(&mut self.root, png);
        let mime_type = Some(json::image::MimeType("image/png".into()));
        let image = json::Image {
            buffer_view: Some(view),
            mime_type,
            name: Some(name),
            uri: None,
            extensions: None,
            extras: None,
        };
        self.root.push(image).value() as u32
    }

    /// From here on, every surface and decal is lit by this image.
    pub fn use_lightmap(&mut self, image: u32) {
        let sampler = self.root.push(Sampler {
            mag_filter: Some(Valid(MagFilter::Linear)),
            min_filter: Some(Valid(MinFilter::Linear)),
            wrap_s: Valid(WrappingMode::ClampToEdge),
            wrap_t: Valid(WrappingMode::ClampToEdge),
            ..Sampler::default()
        });
        self.lightmap = Some(self.add_texture(Index::new(image), Some(sampler)));
        self.declare_extension(LIGHTMAP_EXTENSION);
    }

    pub fn store(&mut self, mesh: &Mesh, layer: Layer) -> MeshAccessors {
        let is_lit = self.lightmap.is_some() && layer != Layer::Prop;
        self.buffers
            .add_mesh(&mut self.root, mesh, self.metres_per_unit, is_lit)
    }

    /// A stored mesh with the baked light at each of its vertices.
    pub fn lit(&mut self, stored: MeshAccessors, light: &[Vec3]) -> MeshAccessors {
        MeshAccessors {
            colours: Some(self.buffers.add_light(&mut self.root, light)),
            ..stored
        }
    }

    /// `None` for no parts: glTF has no empty mesh.
    pub fn add_mesh(&mut self, name: &str, parts: Vec<(Finish, MeshAccessors)>) -> Option<MeshId> {
        let shown = parts.into_iter().filter(|(finish, accessors)| {
            finish.layer != Layer::Blend || accessors.colours.is_some()
        });
        let primitives: Vec<_> = shown
            .map(|(finish, accessors)| self.primitive(finish, accessors))
            .collect();
        let mesh = json::Mesh {
            name: Some(name.to_owned()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        };
        if mesh.primitives.is_empty() {
            return None;
        }
        Some(self.root.push(mesh))
    }

    pub fn add_node(&mut self, node: Node) -> NodeId {
        let rotation = node.rotation.normalize();
        let axis = to_gltf(rotation.xyz()) + 0.0;
        let mut written = json::Node {
            name: Some(node.name),
            mesh: node.mesh,
            extras: extras(&node.extras),
            ..json::Node::default()
        };
        if node.origin != Vec3::ZERO {
            written.translation = Some((to_gltf(node.origin) * self.metres_per_unit).into());
        }
        if axis != Vec3::ZERO {
            written.rotation = Some(json::scene::UnitQuaternion(axis.extend(rotation.w).into()));
        }
        if node.scale != Vec3::ONE {
            written.scale = Some(to_gltf(node.scale).abs().into());
        }
        if node.extras.hidden {
            let others = &mut written.extensions.get_or_insert_default().others;
            others.insert(
                VISIBILITY_EXTENSION.into(),
                serde_json::json!({ "visible": false }),
            );
            self.declare_extension(VISIBILITY_EXTENSION);
        }
        let id = self.root.push(written);
        match node.parent {
            Some(parent) => self.root.nodes[parent.value()]
                .children
                .get_or_insert_default()
                .push(id),
            None => self.top.push(id),
        }
        id
    }

    pub fn finish(mut self, name: &str, copyright: String) -> Result<Vec<u8>> {
        let scene = json::Scene {
            name: Some(name.to_owned()),
            nodes: self.top,
            extensions: None,
            extras: None,
        };
        self.root.scene = Some(self.root.push(scene));
        self.root.asset.generator = Some("dotbsp".into());
        self.root.asset.copyright = Some(copyright);
        self.root.asset.extras =
            extras(&serde_json::json!({ "format": "dot-bsp-glb", "version": 1 }));
        let data = self.buffers.finish(&mut self.root);
        let text = self
            .root
            .to_vec()
            .map_err(|error| Error::ReadBack(error.to_string()))?;
        if u32::try_from(data.len() + text.len() + 64).is_err() {
            return Err(Error::TooLarge(
                "its glb would pass the format's limit of 4 GiB".into(),
            ));
        }
        let glb = gltf::Glb {
            // The length is worked out when it is written.
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: text.into(),
            bin: if data.is_empty() {
                None
            } else {
                Some(data.into())
            },
        };
        glb.to_vec()
            .map_err(|error| Error::ReadBack(error.to_string()))
    }

    fn primitive(&mut self, finish: Finish, accessors: MeshAccessors) -> Primitive {
        let colours = if finish.layer == Layer::Blend || finish.vertex_light {
            accessors.colours
        } else {
            None
        };
        let attributes = [
            (Semantic::Positions, Some(accessors.positions)),
            (Semantic::Normals, Some(accessors.normals)),
            (Semantic::TexCoords(0), Some(accessors.uvs)),
            (Semantic::TexCoords(1), accessors.light_uvs),
            (Semantic::Colors(0), colours),
        ];
        Primitive {
            attributes: attributes
                .into_iter()
                .filter_map(|(semantic, accessor)| Some((Valid(semantic), accessor?)))
                .collect(),
            indices: Some(accessors.indices),
            material: Some(self.material(finish)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: accessors
                .rig_part
                .and_then(|it| extras(&serde_json::json!({ "rig_part": it }))),
        }
    }

    fn material(&mut self, finish: Finish) -> Index<json::Material> {
        if let Some(known) = self.finishes.iter().position(|known| *known == finish) {
            return Index::new(known as u32);
        }
        let mut material = finish.to_gltf(|uri| self.outside_texture(uri));
        if let Some(lightmap) = self.lightmap
            && finish.layer != Layer::Prop
        {
            let named =
                serde_json::json!({ "index": lightmap, "texCoord": 1, "intensity": INTENSITY });
            material
                .extensions
                .get_or_insert_default()
                .others
                .insert(LIGHTMAP_EXTENSION.into(), named);
        }
        if finish.repeat != [1.0; 2] {
            self.declare_extension("KHR_texture_transform");
        }
        self.finishes.push(finish);
        self.root.push(material)
    }

    fn outside_texture(&mut self, uri: &str) -> Index<json::Texture> {
        if let Some(&known) = self.textures.get(uri) {
            return known;
        }
        let image = json::Image {
            uri: Some(uri.to_owned()),
            buffer_view: None,
            mime_type: None,
            name: None,
            extensions: None,
            extras: None,
        };
        let image = self.root.push(image);
        let texture = self.add_texture(image, None);
        self.textures.insert(uri.to_owned(), texture);
        texture
    }

    fn add_texture(
        &mut self,
        source: Index<json::Image>,
        sampler: Option<Index<Sampler>>,
    ) -> Index<json::Texture> {
        self.root.push(json::Texture {
            source,
            sampler,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    fn declare_extension(&mut self, extension: &str) {
        if !self
            .root
            .extensions_used
            .iter()
            .any(|used| used == extension)
        {
            self.root.extensions_used.push(extension.to_owned());
        }
    }
}

fn extras(value: &impl serde::Serialize) -> json::Extras {
    serde_json::value::to_raw_value(value)
        .ok()
        .filter(|raw| raw.get() != "{}")
}
