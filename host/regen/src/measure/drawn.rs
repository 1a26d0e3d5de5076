//! The share of the source's visible area that the glb has.

use super::{Part, share};
use crate::map::Map;
use crate::mesh::{Mesh, cross};
use crate::surfaces::Surfaces;
use crate::{Error, Result};
use dotbsp_formats::bsp::Face;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::convex;
use dotbsp_manifest::Layer;
use dotbsp_manifest::glb::Glb;
use dotbsp_manifest::space::from_gltf;
use foldhash::{HashMap, HashMapExt};
use glam::{Affine3A, IVec3, Vec3};

/// How far from its place a corner may lie, in map units.
const TOLERANCE: f32 = 0.05;
/// The grid on which triangles are filed by their centres.
const CELL: f32 = 8.0;

/// A face's area comes from its polygon, so a triangulation that loses part of it shows.
pub(super) fn measure(map: &Map, surfaces: &Surfaces, parts: &[Part], glb: &Glb) -> Result<f64> {
    let mut written = Written::read(map, glb)?;
    let is_a_tool = Vec::from_iter(surfaces.iter().map(|it| is_a_tool(map, &it.material.name)));
    let is_seen = |face: &Face| {
        let is_of_a_tool = |texture| is_a_tool[surfaces.of_texture(texture) as usize];
        face.flags() & surface::UNSEEN == 0 && !face.texture().is_none_or(is_of_a_tool)
    };
    let (mut found, mut total) = (0.0, 0.0);
    let (mut mesh, mut polygon) = (Mesh::default(), Vec::new());
    for part in parts.iter().filter(|part| part.is_seen) {
        for face in map.bsp.faces_of(part.model).filter(is_seen) {
            face.triangulate_bare(&mut mesh.vertices, &mut mesh.triangles);
            let mut of_triangles = 0.0;
            let mut present = 0.0;
            for corners in mesh.positions() {
                let corners = corners.map(|corner| part.pose.transform_point3(corner));
                let area = f64::from(cross(corners).length()) / 2.0;
                of_triangles += area;
                if written.take(corners) {
                    present += area;
                }
            }
            let area = match face.displacement() {
                Some(_) => of_triangles,
                None => {
                    polygon.clear();
                    polygon.extend(face.corners().map(|corner| corner.as_dvec3()));
                    convex::area(&polygon)
                }
            };
            total += area;
            found += present.min(area);
        }
    }
    Ok(share(found, total))
}

/// Whether the engine draws nothing for a material, as its record or a default row says.
fn is_a_tool(map: &Map, name: &str) -> bool {
    let rule = map.rules.defaults().material(name, "");
    let is_by_row = rule.is_some_and(|it| it.row.nodraw == Some(true) || it.row.sky == Some(true));
    is_by_row || map.records.material(name).is_on("$no_draw")
}

/// The glb's surface triangles, back in the map's space.
struct Written {
    /// `None` once it has been found.
    triangles: Vec<Option<[Vec3; 3]>>,
    /// A linked list for each grid cell: the cell holds the index of its last triangle, and
    /// `before` that of the one before each.
    cells: HashMap<IVec3, u32>,
    before: Vec<Option<u32>>,
}

impl Written {
    fn read(map: &Map, glb: &Glb) -> Result<Self> {
        let mut triangles = Vec::new();
        let shrink = map
            .skybox
            .as_ref()
            .map_or(Affine3A::IDENTITY, |skybox| skybox.enlargement().inverse());
        for placed in glb.nodes() {
            let back = if placed.extras.skybox {
                shrink
            } else {
                Affine3A::IDENTITY
            };
            let primitives = placed
                .node
                .mesh()
                .into_iter()
                .flat_map(|mesh| mesh.primitives());
            for primitive in primitives.filter(|primitive| {
                Glb::material_extras(&primitive.material()).layer == Layer::Surface
            }) {
                let mut geometry = glb.bare_geometry(&primitive).map_err(Error::ReadBack)?;
                for point in &mut geometry.positions {
                    *point = back.transform_point3(
                        from_gltf(placed.transform.transform_point3(*point)) / map.metres_per_unit,
                    );
                }
                let corners = |triangle: &[usize; 3]| triangle.map(|at| geometry.positions[at]);
                triangles.extend(geometry.triangles.iter().map(corners).map(Some));
            }
        }
        let mut cells = HashMap::with_capacity(triangles.len());
        let numbered = (0..).zip(triangles.iter().flatten());
        let before = numbered.map(|(at, &corners)| cells.insert(cell(centre(corners)), at));
        Ok(Self {
            before: before.collect(),
            cells,
            triangles,
        })
    }

    /// Finds a triangle that faces the same way, and uses it up.
    fn take(&mut self, wanted: [Vec3; 3]) -> bool {
        let is_same = |corners: &mut [Vec3; 3]| {
            (0..3).any(|turn| {
                (0..3).all(|at| corners[(at + turn) % 3].abs_diff_eq(wanted[at], TOLERANCE))
            })
        };
        let centre = centre(wanted);
        let (low, high) = (cell(centre - TOLERANCE), cell(centre + TOLERANCE));
        let near = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        for cell in near {
            let mut next = self.cells.get(&cell).copied();
            while let Some(at) = next {
                if self.triangles[at as usize].take_if(is_same).is_some() {
                    return true;
                }
                next = self.before[at as usize];
            }
        }
        false
    }
}

fn centre([a, b, c]: [Vec3; 3]) -> Vec3 {
    (a + b + c) / 3.0
}

/// The grid is offset by an odd amount, because surfaces lie on round numbers and would otherwise
/// fall on the borders between cells.
fn cell(point: Vec3) -> IVec3 {
    ((point + 0.37) / CELL).as_ivec3()
}
