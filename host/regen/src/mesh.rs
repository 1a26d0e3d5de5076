//! Triangles on their way into the glb, in the map's units and axes.

use dotbsp_formats::bsp::Vertex;
use dotbsp_formats::convex::Convex;
use glam::{Vec2, Vec3};

/// Once the atlas is baked, a vertex's `luxel` is its place in the atlas, 0 to 1.
#[derive(Debug, Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    /// Counter-clockwise.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn append(&mut self, other: &Mesh) {
        let base = self.vertices.len() as u32;
        self.vertices.extend_from_slice(&other.vertices);
        self.triangles.extend(
            other
                .triangles
                .iter()
                .map(|triangle| triangle.map(|at| at + base)),
        );
    }

    /// Adds a convex polygon whose corners run counter-clockwise.
    pub fn add_polygon(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        let end = self.vertices.len() as u32;
        self.triangles
            .extend((first + 2..end).map(|last| [first, last - 1, last]));
    }

    /// Adds a solid's sides; `uv` maps a corner and its side's normal to the texture.
    pub fn add_solid(&mut self, solid: &Convex, uv: impl Fn(Vec3, Vec3) -> Vec2) {
        for side in &solid.sides {
            let normal = side.plane.normal.as_vec3();
            self.add_polygon(side.corners.iter().map(|corner| {
                let position = corner.as_vec3();
                Vertex {
                    position,
                    normal,
                    uv: uv(position, normal),
                    ..Vertex::default()
                }
            }));
        }
    }

    /// The positions of each triangle's corners.
    pub fn positions(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let at = |index: u32| self.vertices[index as usize].position;
        self.triangles
            .iter()
            .map(move |&[a, b, c]| [at(a), at(b), at(c)])
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.triangles
            .iter()
            .map(|triangle| triangle.map(|at| self.vertices[at as usize]))
    }
}

/// A triangle's normal, with a length of twice its area.
pub(crate) fn cross([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}
