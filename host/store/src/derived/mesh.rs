//! `mesh.json` and `mesh.bin`: the drawn faces and the hulls, with the source's
//! texture names, in the map's own units.

use dotbsp_formats::bsp::Bsp;
use dotbsp_manifest::document::Document;
use serde::Serialize;
use std::collections::BTreeMap;

const DATA_HEADER: &[u8; 16] = b"dot-bsp-mesh\x01\0\0\0";

#[derive(Serialize)]
pub(super) struct Mesh<'a> {
    surfaces: Vec<Surface<'a>>,
    hulls: Vec<Hull>,
}

impl Document for Mesh<'_> {
    const FORMAT: &'static str = "dot-bsp-mesh";
    const VERSION: u32 = 1;
}

/// The faces of one brush model that share a texture.
#[derive(Serialize)]
struct Surface<'a> {
    model: usize,
    entity: Option<usize>,
    texture: &'a str,
    /// Eight floats each: position, normal, UV.
    vertices: Span,
    /// Three 32-bit indices each, counter-clockwise.
    triangles: Span,
}

#[derive(Serialize)]
struct Hull {
    brush: usize,
    model: Option<usize>,
    contents: u32,
    /// Three floats each.
    points: Span,
}

/// A run of items in `mesh.bin`.
#[derive(Serialize)]
struct Span {
    offset: usize,
    count: usize,
}

impl<'a> Mesh<'a> {
    pub fn new(bsp: &'a Bsp, owners: &[Option<usize>]) -> (Self, Vec<u8>) {
        let mut data = DATA_HEADER.to_vec();
        let mut surfaces = Vec::new();
        let mut corners = Vec::new();
        let mut triangles = Vec::new();
        for (model, &entity) in owners.iter().enumerate() {
            let mut groups = BTreeMap::<usize, (Vec<[f32; 8]>, Vec<[u32; 3]>)>::new();
            for face in bsp.faces_of(model).filter(|face| face.is_visible()) {
                let (all_corners, all_triangles) =
                    groups.entry(face.texture().unwrap_or(0)).or_default();
                face.triangulate(&mut corners, &mut triangles);
                all_triangles.extend(
                    triangles
                        .iter()
                        .map(|triangle| triangle.map(|at| at + all_corners.len() as u32)),
                );
                all_corners.extend(corners.iter().map(|corner| {
                    let [x, y, z] = corner.position.to_array();
                    let normal = corner.normal;
                    [
                        x,
                        y,
                        z,
                        normal.x,
                        normal.y,
                        normal.z,
                        corner.uv.x,
                        corner.uv.y,
                    ]
                }));
            }
            surfaces.extend(
                groups
                    .iter()
                    .map(|(&texture, (vertices, triangles))| Surface {
                        model,
                        entity,
                        texture: &bsp.textures()[texture].name,
                        vertices: append(&mut data, vertices),
                        triangles: append(&mut data, triangles),
                    }),
            );
        }
        let hulls = bsp.brushes().map(|brush| {
            let points: Vec<_> = brush
                .shape()
                .corners()
                .iter()
                .map(|corner| corner.as_vec3())
                .collect();
            Hull {
                brush: brush.index,
                model: brush.model(),
                contents: brush.contents(),
                points: append(&mut data, &points),
            }
        });
        let hulls = hulls.collect();
        (Self { surfaces, hulls }, data)
    }
}

/// Appends items that are made of 32-bit words, little-endian.
fn append<T: bytemuck::Pod>(data: &mut Vec<u8>, items: &[T]) -> Span {
    let offset = data.len();
    data.extend(
        bytemuck::cast_slice::<T, u32>(items)
            .iter()
            .flat_map(|word| word.to_le_bytes()),
    );
    Span {
        offset,
        count: items.len(),
    }
}
