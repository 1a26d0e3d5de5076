//! Measures a written glb and manifest by reading them back against the source.

use crate::hulls::{self, PlacedBrush};
use crate::map::Map;
use crate::mesh::{Mesh, cross};
use crate::stand_ins::StandIns;
use crate::surfaces::Surfaces;
use crate::{Error, Job, Result};
use dotbsp_formats::convex;
use dotbsp_manifest::coverage::Geometry;
use dotbsp_manifest::glb::Glb;
use dotbsp_manifest::space::{from_gltf, pose};
use dotbsp_manifest::{Hull, Layer, Manifest, document};
use foldhash::HashMap;
use glam::{Affine3A, IVec3, Vec3};
use gltf::material::AlphaMode;
use std::collections::BTreeSet;

/// How far from its place a corner may lie, in map units.
const TOLERANCE: f32 = 0.05;
/// The grid on which triangles are filed by their centres.
const CELL: f32 = 8.0;

pub struct Measured {
    pub geometry: Geometry,
    /// Materials that should be see-through and are written opaque.
    pub glass_opaque: BTreeSet<String>,
}

/// Measures any glb and manifest against the job's source.
pub fn outputs(job: &Job, glb: &[u8], manifest: &[u8]) -> Result<Measured> {
    crate::with_map(job, |map| {
        read_back(
            map,
            &Surfaces::new(map, &mut StandIns::default())?,
            glb,
            manifest,
        )
    })
}

pub(crate) fn read_back(
    map: &Map,
    surfaces: &Surfaces,
    glb: &[u8],
    manifest: &[u8],
) -> Result<Measured> {
    let glb = Glb::parse(glb).map_err(Error::ReadBack)?;
    let manifest: Manifest =
        document::parse(manifest).map_err(|error| Error::ReadBack(error.to_string()))?;
    Ok(Measured {
        geometry: Geometry {
            drawn: drawn(map, surfaces, Written::read(map, &glb)?),
            solid: solid(map, surfaces, &manifest),
        },
        glass_opaque: glass_opaque(surfaces, &glb),
    })
}

/// The share that was found, to six places. It is 1 if there was nothing to find.
fn share(found: f64, total: f64) -> f64 {
    if total > 0.0 {
        (found / total * 1e6).round() / 1e6
    } else {
        1.0
    }
}

/// A face's area comes from its polygon, so a triangulation that loses part of it shows.
fn drawn(map: &Map, surfaces: &Surfaces, mut written: Written) -> f64 {
    let mut found = 0.0;
    let mut total = 0.0;
    let mut mesh = Mesh::default();
    for placement in map
        .placements
        .iter()
        .filter(|placement| placement.is_drawn())
    {
        for face in map
            .bsp
            .faces_of(placement.model)
            .filter(|face| surfaces.drawn_with(face).is_some())
        {
            let in_skybox = map.face_in_skybox(placement, &face);
            face.triangulate(&mut mesh.vertices, &mut mesh.triangles);
            let mut of_triangles = 0.0;
            let mut present = 0.0;
            for corners in mesh.corners() {
                let corners =
                    corners.map(|corner| placement.pose.transform_point3(corner.position));
                let area = f64::from(cross(corners).length()) / 2.0;
                of_triangles += area;
                if written.take(corners, in_skybox) {
                    present += area;
                }
            }
            let area = match face.displacement() {
                Some(_) => of_triangles,
                None => convex::area(
                    &face
                        .corners()
                        .map(|corner| corner.as_dvec3())
                        .collect::<Vec<_>>(),
                ),
            };
            total += area;
            found += present.min(area);
        }
    }
    share(found, total)
}

/// The glb's surface triangles, back in the map's space.
#[derive(Default)]
struct Written {
    /// A linked list for each grid cell: the cell holds the index of its last triangle, and each
    /// triangle the index of the one before it.
    cells: HashMap<(IVec3, bool), usize>,
    triangles: Vec<(Option<[Vec3; 3]>, Option<usize>)>,
}

impl Written {
    fn read(map: &Map, glb: &Glb) -> Result<Self> {
        let mut written = Self::default();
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
                let mut geometry = glb.geometry(&primitive).map_err(Error::ReadBack)?;
                for point in &mut geometry.positions {
                    *point = back.transform_point3(
                        from_gltf(placed.transform.transform_point3(*point)) / map.metres_per_unit,
                    );
                }
                for triangle in geometry.triangles {
                    let corners = triangle.map(|at| geometry.positions[at]);
                    let before = written.cells.insert(
                        (cell(corners, 0.0), placed.extras.skybox),
                        written.triangles.len(),
                    );
                    written.triangles.push((Some(corners), before));
                }
            }
        }
        Ok(written)
    }

    /// Finds a triangle that faces the same way, and uses it up.
    fn take(&mut self, wanted: [Vec3; 3], in_skybox: bool) -> bool {
        let is_same = |corners: &mut [Vec3; 3]| {
            (0..3).any(|turn| {
                (0..3).all(|at| corners[(at + turn) % 3].abs_diff_eq(wanted[at], TOLERANCE))
            })
        };
        let low = cell(wanted, -TOLERANCE);
        let high = cell(wanted, TOLERANCE);
        let near = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        for cell in near {
            let mut next = self.cells.get(&(cell, in_skybox)).copied();
            while let Some((corners, before)) = next.map(|at| &mut self.triangles[at]) {
                if corners.take_if(is_same).is_some() {
                    return true;
                }
                next = *before;
            }
        }
        false
    }
}

/// The grid cell of a triangle's centre. The grid is offset by an odd amount, because surfaces
/// lie on round numbers and would otherwise fall on the borders between cells.
fn cell([a, b, c]: [Vec3; 3], shift: f32) -> IVec3 {
    (((a + b + c) / 3.0 + shift + 0.37) / CELL)
        .floor()
        .as_ivec3()
}

/// A brush counts when a solid hull has the same corners in the world, and no plane that cuts it.
fn solid(map: &Map, surfaces: &Surfaces, manifest: &Manifest) -> f64 {
    let mut poses = HashMap::from_iter([(0, Affine3A::IDENTITY)]);
    for entity in &manifest.entities {
        if let Some(model) = entity.brush_model {
            poses
                .entry(model)
                .or_insert(pose(entity.origin, entity.angles));
        }
    }
    let mut written = HashMap::default();
    for (model, brushes) in (0..).zip(&manifest.brush_models) {
        let solid = brushes.hulls.iter().filter(|hull| hull.solid);
        written.extend(
            solid.filter_map(|hull| Some((hull.brush as usize, (hull, *poses.get(&model)?)))),
        );
    }
    let mut found = 0.0;
    let mut total = 0.0;
    for placed in hulls::placed_brushes(map, surfaces).filter(|placed| placed.solid) {
        let volume = placed.shape.volume();
        total += volume;
        if written
            .get(&placed.brush.index)
            .is_some_and(|&(hull, pose)| is_same_solid(&placed, hull, pose))
        {
            found += volume;
        }
    }
    share(found, total)
}

fn is_same_solid(placed: &PlacedBrush, hull: &Hull, pose: Affine3A) -> bool {
    /// The compiler itself lets a bevel plane cut this deep.
    const BEVEL_DEPTH: f32 = 0.2;
    let into_hull = pose.inverse() * placed.placement.pose;
    let is_kept = |&corner: &Vec3| {
        let corner = into_hull.transform_point3(corner);
        let is_inside = |&[x, y, z, distance]: &[f32; 4]| {
            Vec3::new(x, y, z).dot(corner) <= distance + BEVEL_DEPTH
        };
        hull.points
            .iter()
            .any(|point| point.abs_diff_eq(corner, TOLERANCE))
            && hull.planes.iter().all(is_inside)
    };
    hull.planes.len() >= placed.shape.sides.len() && placed.points.iter().all(is_kept)
}

fn glass_opaque(surfaces: &Surfaces, glb: &Glb) -> BTreeSet<String> {
    let opaque = glb.document().materials().filter_map(|written| {
        let extras = Glb::material_extras(&written);
        if extras.layer != Layer::Surface {
            return None;
        }
        let surface = surfaces.iter().nth(extras.material? as usize)?;
        let is_faded =
            written.pbr_metallic_roughness().base_color_factor()[3] < 1.0 || extras.additive;
        let is_see_through = match written.alpha_mode() {
            AlphaMode::Opaque => false,
            AlphaMode::Mask => surface.has_holes,
            AlphaMode::Blend => surface.has_holes || is_faded,
        };
        if surface.should_be_see_through && !is_see_through {
            Some(surface.material.name.clone())
        } else {
            None
        }
    });
    opaque.collect()
}
