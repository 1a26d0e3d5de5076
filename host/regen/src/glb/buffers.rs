//! The glb's binary chunk: one stream for each size of element, then the images.

use crate::mesh::Mesh;
use dotbsp_manifest::VERTEX_LIGHT;
use dotbsp_manifest::space::{Bounds, to_gltf};
use glam::Vec3;
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Stride, Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};

#[derive(Clone, Copy)]
enum Stream {
    Triples,
    Pairs,
    Colours,
    FineColours,
    Indices,
}

#[derive(Default)]
pub(super) struct Buffers {
    /// Each buffer view's bytes.
    views: Vec<Vec<u8>>,
    streams: [Option<Index<View>>; 5],
}

/// The accessors of one mesh.
#[derive(Clone)]
pub(crate) struct MeshAccessors {
    pub(super) positions: Index<Accessor>,
    pub(super) normals: Index<Accessor>,
    pub(super) uvs: Index<Accessor>,
    pub(super) light_uvs: Option<Index<Accessor>>,
    /// White, with terrain's second texture in alpha; or a prop's baked light.
    pub(super) colours: Option<Index<Accessor>>,
    pub(super) indices: Index<Accessor>,
    /// Its number among the parts of its model's rig.
    pub rig_part: Option<usize>,
}

impl Buffers {
    pub fn add_mesh(
        &mut self,
        root: &mut Root,
        mesh: &Mesh,
        metres_per_unit: f32,
        is_lit: bool,
    ) -> MeshAccessors {
        let vertices = || mesh.vertices.iter();
        let places = || vertices().map(|vertex| to_gltf(vertex.position) * metres_per_unit);
        let positions = self.floats(root, Stream::Triples, places().map(Into::<[f32; 3]>::into));
        let Bounds(mins, maxs) = Bounds::around(places()).unwrap_or_default();
        let accessor = &mut root.accessors[positions.value()];
        accessor.min = Some(mins.to_array().into());
        accessor.max = Some(maxs.to_array().into());

        let colours =
            vertices().map(|vertex| [255, 255, 255, (vertex.blend * 255.0).round() as u8]);
        let indices = mesh
            .triangles
            .as_flattened()
            .iter()
            .map(|index| index.to_le_bytes());
        let normals = self.floats(
            root,
            Stream::Triples,
            vertices().map(|vertex| to_gltf(vertex.normal).to_array()),
        );
        let uvs = self.floats(
            root,
            Stream::Pairs,
            vertices().map(|vertex| vertex.uv.to_array()),
        );
        let light_uvs = if is_lit {
            Some(self.floats(
                root,
                Stream::Pairs,
                vertices().map(|vertex| vertex.luxel.to_array()),
            ))
        } else {
            None
        };
        let blend = if vertices().any(|vertex| vertex.blend > 0.0) {
            Some(self.words(root, Stream::Colours, colours))
        } else {
            None
        };
        let indices = self.words(root, Stream::Indices, indices);
        MeshAccessors {
            positions,
            normals,
            uvs,
            light_uvs,
            colours: blend,
            rig_part: None,
            indices,
        }
    }

    pub fn add_light(&mut self, root: &mut Root, light: &[Vec3]) -> Index<Accessor> {
        let words = light.iter().flat_map(|light| {
            let shares = light.extend(VERTEX_LIGHT) / VERTEX_LIGHT * f32::from(u16::MAX);
            bytemuck::cast::<_, [[u8; 4]; 2]>(shares.to_array().map(|it| (it as u16).to_le_bytes()))
        });
        self.words(root, Stream::FineColours, words)
    }

    pub fn add_view(&mut self, root: &mut Root, bytes: Vec<u8>) -> Index<View> {
        self.views.push(bytes);
        root.push(View {
            buffer: Index::new(0),
            byte_length: 0usize.into(),
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        })
    }

    /// Joins the views into one buffer, and records the offset and length of each.
    pub fn finish(self, root: &mut Root) -> Vec<u8> {
        let mut data = Vec::with_capacity(self.views.iter().map(|bytes| bytes.len() + 3).sum());
        for (view, bytes) in root.buffer_views.iter_mut().zip(self.views) {
            view.byte_offset = Some(data.len().into());
            view.byte_length = bytes.len().into();
            data.extend(bytes);
            data.resize(data.len().next_multiple_of(4), 0);
        }
        if !data.is_empty() {
            root.push(gltf::json::Buffer {
                byte_length: data.len().into(),
                name: None,
                uri: None,
                extensions: None,
                extras: None,
            });
        }
        data
    }

    fn floats<const N: usize>(
        &mut self,
        root: &mut Root,
        stream: Stream,
        items: impl Iterator<Item = [f32; N]>,
    ) -> Index<Accessor> {
        self.words(root, stream, items.flatten().map(f32::to_le_bytes))
    }

    fn words(
        &mut self,
        root: &mut Root,
        stream: Stream,
        words: impl Iterator<Item = [u8; 4]>,
    ) -> Index<Accessor> {
        let (size, form, component) = match stream {
            Stream::Triples => (12, Type::Vec3, ComponentType::F32),
            Stream::Pairs => (8, Type::Vec2, ComponentType::F32),
            Stream::Colours => (4, Type::Vec4, ComponentType::U8),
            Stream::FineColours => (8, Type::Vec4, ComponentType::U16),
            Stream::Indices => (4, Type::Scalar, ComponentType::U32),
        };
        let view = self.streams[stream as usize].unwrap_or_else(|| {
            let index = self.add_view(root, Vec::new());
            let view = &mut root.buffer_views[index.value()];
            if matches!(stream, Stream::Indices) {
                view.target = Some(Valid(Target::ElementArrayBuffer));
            } else {
                view.target = Some(Valid(Target::ArrayBuffer));
                view.byte_stride = Some(Stride(size));
            }
            index
        });
        self.streams[stream as usize] = Some(view);

        let bytes = &mut self.views[view.value()];
        let offset = bytes.len();
        words.for_each(|word| bytes.extend_from_slice(&word));
        root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: Some(offset.into()),
            count: ((bytes.len() - offset) / size).into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(form),
            normalized: matches!(stream, Stream::Colours | Stream::FineColours),
            min: None,
            max: None,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }
}
