//! Faces: their corners, texture coordinates and triangles.

use super::directory::{Directory, Lump};
use super::flags::surface;
use super::records::{self, TexInfo};
use super::{Bsp, span};
use crate::Result;
use glam::{Vec2, Vec3, Vec4};
use std::borrow::Cow;

/// A triangle with less area than this, in square units, is a line.
const NO_AREA: f32 = 1e-4;

#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub(super) bsp: &'a Bsp<'a>,
    pub(super) record: &'a records::Face,
    pub index: usize,
}

/// A corner of a face or a point of a displacement, in its model's space.
#[derive(Debug, Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// In repeats of the texture; `v` runs downward.
    pub uv: Vec2,
    /// In luxels from the centre of the first one.
    pub luxel: Vec2,
    /// How much of a displacement's second texture shows, 0 to 1.
    pub blend: f32,
}

impl Bsp<'_> {
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face<'_>> {
        (0..self.faces.len()).map(|index| self.face(index))
    }

    /// # Panics
    /// If `index` did not come from this map.
    pub fn face(&self, index: usize) -> Face<'_> {
        let record = &self.faces[index];
        Face {
            bsp: self,
            record,
            index,
        }
    }

    pub fn faces_of(&self, model: usize) -> impl Iterator<Item = Face<'_>> {
        let model = &self.models[model];
        span(model.first_face, model.face_count).map(|index| self.face(index))
    }
}

impl<'a> Face<'a> {
    /// The face's own plane already points frontward, whatever its `side` says.
    pub fn plane(&self) -> &'a records::Plane {
        &self.bsp.planes[usize::from(self.record.plane)]
    }

    /// An index into [`Bsp::textures`].
    pub fn texture(&self) -> Option<usize> {
        self.bsp.texture_of(self.record.texinfo)
    }

    pub fn flags(&self) -> u32 {
        self.texinfo().map_or(surface::NODRAW, |info| info.flags)
    }

    /// False for sky, nodraw, trigger, hint and skip.
    pub fn is_visible(&self) -> bool {
        self.flags() & surface::UNSEEN == 0 && self.texture().is_some()
    }

    /// Clockwise, seen from the front.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + use<'a> {
        let bsp = self.bsp;
        span(self.record.first_edge, self.record.edge_count).map(move |at| {
            let surfedge = bsp.surfedges[at];
            let edge = bsp.edges[surfedge.unsigned_abs() as usize];
            bsp.vertices[usize::from(edge[usize::from(surfedge < 0)])]
        })
    }

    /// Replaces `vertices` and `triangles` with what is drawn: the polygon, or the
    /// terrain that stands in for it. Triangles run counter-clockwise and have area.
    pub fn triangulate(&self, vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
        self.triangulate_bare(vertices, triangles);
        if self.displacement().is_some() {
            return;
        }
        let flat = self.plane().normal.normalize_or(Vec3::Z);
        for (at, vertex) in vertices.iter_mut().enumerate() {
            vertex.normal = self.corner_normal(at, flat);
            vertex.uv = self.uv(vertex.position);
            vertex.luxel = self.luxel(vertex.position);
        }
    }

    /// As [`Self::triangulate`] and quicker, but a polygon's vertices get only their positions.
    pub fn triangulate_bare(&self, vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
        vertices.clear();
        triangles.clear();
        if let Some(displacement) = self.displacement() {
            displacement.triangulate(vertices, triangles);
        } else {
            vertices.extend(self.corners().map(|position| Vertex {
                position,
                ..Vertex::default()
            }));
            self.polygon_triangles(triangles);
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|at| vertices[at as usize].position);
            (b - a).cross(c - a).length() > 2.0 * NO_AREA
        });
    }

    pub(super) fn uv(&self, point: Vec3) -> Vec2 {
        self.texinfo().map_or(Vec2::ZERO, |info| {
            project(&info.texture_axes, point) / self.texture_size()
        })
    }

    /// How many map units one repeat of the texture covers, across and down.
    pub fn repeat_size(&self) -> Option<Vec2> {
        let texels_per_unit = self
            .texinfo()?
            .texture_axes
            .map(|axis| Vec4::from(axis).truncate().length());
        let size = self.texture_size() / Vec2::from(texels_per_unit);
        if size.is_finite() && size.min_element() > 0.0 {
            Some(size)
        } else {
            None
        }
    }

    /// A texture that the compiler could not find has no size.
    fn texture_size(&self) -> Vec2 {
        let size = self
            .texture()
            .map_or([0; 2], |texture| self.bsp.textures[texture].size);
        size.map(|side| if side > 0 { side as f32 } else { 128.0 })
            .into()
    }

    fn luxel(&self, point: Vec3) -> Vec2 {
        let mins = Vec2::from(self.record.luxel_mins.map(|min| min as f32));
        self.texinfo().map_or(Vec2::ZERO, |info| {
            project(&info.lightmap_axes, point) - mins
        })
    }

    fn texinfo(&self) -> Option<&'a TexInfo> {
        self.bsp
            .texinfo
            .get(usize::try_from(self.record.texinfo).ok()?)
    }

    fn corner_normal(&self, corner: usize, flat: Vec3) -> Vec3 {
        let smooth = self
            .bsp
            .normals
            .get(self.index, corner)
            .and_then(Vec3::try_normalize);
        smooth
            .filter(|smooth| smooth.dot(flat) > 0.5)
            .unwrap_or(flat)
    }

    /// The compiler's own triangulation, which closes cracks, or else a fan.
    fn polygon_triangles(&self, triangles: &mut Vec<[u32; 3]>) {
        let corners = u32::from(self.record.edge_count);
        let own = span(
            self.record.first_primitive,
            self.record.primitive_count & 0x7fff,
        );
        if let Some([primitive]) = self.bsp.primitives.get(own)
            && primitive.kind == 0
            && primitive.vertex_count == 0
            && let Some(indices) = self
                .bsp
                .primitive_indices
                .get(span(primitive.first_index, primitive.index_count))
            && indices.len() as u32 + 6 == 3 * corners
            && indices.iter().all(|&index| u32::from(index) < corners)
        {
            let listed = indices.as_chunks().0.iter();
            triangles.extend(listed.map(|&[a, b, c]| [a, c, b].map(u32::from)));
        } else {
            triangles.extend((2..corners).map(|last| [0, last, last - 1]));
        }
    }
}

fn project(axes: &[[f32; 4]; 2], point: Vec3) -> Vec2 {
    let projected = Vec2::from(axes.map(|axis| Vec4::from(axis).dot(point.extend(1.0))));
    if projected.is_finite() {
        projected
    } else {
        Vec2::ZERO
    }
}

/// Smooth normals: one index for each corner, running through all the faces.
pub(super) struct Normals<'a> {
    directions: Cow<'a, [Vec3]>,
    indices: Cow<'a, [u16]>,
    /// Empty if the indices do not fit the faces.
    first_corners: Vec<usize>,
}

impl<'a> Normals<'a> {
    pub fn read(directory: &Directory<'a>, faces: &[records::Face]) -> Result<Self> {
        let indices = directory.records::<u16>(Lump::NormalIndices)?;
        let mut corners = 0;
        let mut first_corners = Vec::with_capacity(faces.len());
        for face in faces {
            first_corners.push(corners);
            corners += usize::from(face.edge_count);
        }
        if corners != indices.len() {
            first_corners.clear();
        }
        Ok(Self {
            directions: directory.records(Lump::Normals)?,
            indices,
            first_corners,
        })
    }

    fn get(&self, face: usize, corner: usize) -> Option<Vec3> {
        let index = self.indices[self.first_corners.get(face)? + corner];
        self.directions.get(usize::from(index)).copied()
    }
}
