//! Displacements: terrain grids that stand in for a four-cornered face.

use super::directory::{Directory, Lump};
use super::records::{DispInfo, DispVertex};
use super::{Bsp, Face, Vertex, span};
use crate::Result;
use glam::{Vec2, Vec3};
use std::borrow::Cow;

/// Old maps keep another number in the flags field; this bit says that it holds flags.
const HAS_FLAGS: u32 = 0x8000_0000;
const MULTI_BLEND: u32 = 0x4000_0000;
const NO_HULL_COLLISION: u32 = 0x4;
const TRIANGLE_REMOVED: u16 = 0x20;

#[derive(Clone, Copy)]
pub struct Displacement<'a> {
    face: Face<'a>,
    pub info: &'a DispInfo,
    pub index: usize,
}

impl Bsp<'_> {
    pub fn displacements(&self) -> impl Iterator<Item = Displacement<'_>> {
        self.terrain
            .info
            .iter()
            .enumerate()
            .filter(|(_, info)| info.power > 0)
            .map(|(index, info)| Displacement {
                face: self.face(info.face.into()),
                info,
                index,
            })
    }
}

impl<'a> Face<'a> {
    pub fn displacement(&self) -> Option<Displacement<'a>> {
        let index = usize::try_from(self.record.displacement).ok()?;
        let info = &self.bsp.terrain.info[index];
        Some(Displacement {
            face: *self,
            info,
            index,
        })
    }
}

impl<'a> Displacement<'a> {
    pub fn face(&self) -> Face<'a> {
        self.face
    }

    pub fn vertices(&self) -> &'a [DispVertex] {
        &self.face.bsp.terrain.vertices[span(self.info.first_vertex, vertex_count(self.info))]
    }

    /// One tag for each triangle; empty in the oldest maps.
    pub fn triangle_tags(&self) -> &'a [u16] {
        let tags = span(self.info.first_triangle, 2u32 << (2 * self.info.power));
        self.face.bsp.terrain.tags.get(tags).unwrap_or_default()
    }

    /// Four-way blend weights and colours for each vertex, where the map has them.
    pub fn multi_blend(&self) -> &'a [[f32; 20]] {
        let terrain = &self.face.bsp.terrain;
        if !has_flag(self.info, MULTI_BLEND) {
            return &[];
        }
        let earlier = terrain.info[..self.index]
            .iter()
            .filter(|info| has_flag(info, MULTI_BLEND));
        let own = span(
            earlier.map(vertex_count).sum::<u32>(),
            vertex_count(self.info),
        );
        terrain.multi_blend.get(own).unwrap_or_default()
    }

    pub fn blocks_players(&self) -> bool {
        self.info.contents & super::flags::contents::PLAYER_SOLID != 0
            && !has_flag(self.info, NO_HULL_COLLISION)
    }

    /// The base face's corners, starting with the one that the grid starts at.
    pub fn corners(&self) -> [Vec3; 4] {
        let mut listed = self.face.corners();
        let mut corners: [Vec3; 4] = std::array::from_fn(|_| listed.next().unwrap_or_default());
        let distance = |at: &usize| corners[*at].distance_squared(self.info.start);
        let nearest = (0..4).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        corners.rotate_left(nearest.unwrap_or(0));
        corners
    }

    pub(super) fn triangulate(&self, vertices: &mut Vec<Vertex>, triangles: &mut Vec<[u32; 3]>) {
        let cells = 1u32 << self.info.power;
        let width = cells + 1;
        let [c0, c1, c2, c3] = self.corners();
        let luxels = Vec2::from(self.face.record.luxel_size.map(|size| size as f32));
        vertices.extend((0..).zip(self.vertices()).map(|(at, vertex): (u32, _)| {
            let step = Vec2::new((at % width) as f32, (at / width) as f32) / cells as f32;
            let flat = c0.lerp(c1, step.y).lerp(c3.lerp(c2, step.y), step.x);
            Vertex {
                position: flat + vertex.direction * vertex.distance,
                normal: Vec3::ZERO,
                uv: self.face.uv(flat),
                luxel: luxels * step,
                blend: if vertex.alpha > 0.0 {
                    (vertex.alpha / 255.0).min(1.0)
                } else {
                    0.0
                },
            }
        }));

        // The diagonal alternates from cell to cell.
        let cell = |k: u32| match k % 2 {
            0 => [[k, k + width + 1, k + width], [k, k + 1, k + width + 1]],
            _ => [[k, k + 1, k + width], [k + 1, k + width + 1, k + width]],
        };
        let grid = (0..cells * cells).flat_map(|at| cell(at / cells * width + at % cells));
        let tags = self.triangle_tags().iter().chain(std::iter::repeat(&0));
        triangles.extend(
            grid.zip(tags)
                .filter(|(_, tag)| *tag & TRIANGLE_REMOVED == 0)
                .map(|(triangle, _)| triangle),
        );

        for triangle in triangles.iter() {
            let [a, b, c] = triangle.map(|at| vertices[at as usize].position);
            for &at in triangle {
                vertices[at as usize].normal += (b - a).cross(c - a);
            }
        }
        for vertex in vertices {
            vertex.normal = vertex.normal.normalize_or(Vec3::Z);
        }
    }
}

pub(super) struct Lumps<'a> {
    pub info: Cow<'a, [DispInfo]>,
    pub vertices: Cow<'a, [DispVertex]>,
    tags: Cow<'a, [u16]>,
    multi_blend: Cow<'a, [[f32; 20]]>,
}

impl<'a> Lumps<'a> {
    pub fn read(directory: &Directory<'a>) -> Result<Self> {
        Ok(Self {
            info: directory.records(Lump::DispInfo)?,
            vertices: directory.records(Lump::DispVertices)?,
            tags: directory.records(Lump::DispTriangles)?,
            // Branches without four-way blends use this lump for other things.
            multi_blend: directory.records(Lump::DispMultiBlend).unwrap_or_default(),
        })
    }
}

fn has_flag(info: &DispInfo, flag: u32) -> bool {
    info.flags & HAS_FLAGS != 0 && info.flags & flag != 0
}

fn vertex_count(info: &DispInfo) -> u32 {
    ((1u32 << info.power) + 1).pow(2)
}
