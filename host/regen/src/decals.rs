//! Overlays and decals, cut to the faces that they lie on.

use crate::Result;
use crate::drawn::{Drawn, DrawnFace};
use crate::map::{Map, MapEntity};
use crate::mesh::{Mesh, cross};
use crate::stand_ins::StandIns;
use crate::surfaces::Surfaces;
use dotbsp_formats::bsp::flags::surface;
use dotbsp_formats::bsp::{Overlay, Vertex};
use dotbsp_formats::convex::clip_by;
use dotbsp_manifest::Treatment;
use dotbsp_manifest::space::Bounds;
use glam::{Vec2, Vec3};

/// How far a decal floats above its face, so that the two do not flicker.
const LIFT: f32 = 0.2;
/// How far from its entity the engine looks for a decal's faces.
const REACH: f32 = 5.0;

pub(crate) struct Decal {
    /// An index into the map's placements; the mesh is in that one's space.
    pub placement: usize,
    pub material: u32,
    pub mesh: Mesh,
    pub in_skybox: bool,
    /// A named decal on the world is hidden until this entity is sent an input.
    pub waits_for: Option<u32>,
}

/// A picture's corners and texture coordinates, projected along `normal`.
struct Projection {
    corners: [(Vec3, Vec2); 4],
    normal: Vec3,
    lift: f32,
}

pub(crate) fn project(
    map: &Map,
    drawn: &Drawn,
    surfaces: &mut Surfaces,
    stand_ins: &mut StandIns,
) -> Result<Vec<Decal>> {
    let mut decals = Vec::new();
    for overlay in map.bsp.overlays().iter().chain(map.bsp.water_overlays()) {
        if let Some(texture) = map.bsp.texture_of(overlay.texinfo) {
            place_overlay(
                map,
                drawn,
                overlay,
                surfaces.of_texture(texture),
                &mut decals,
            );
        }
    }
    for entity in map.entities_of(Treatment::Decal) {
        if let Some(texture) = entity.keys.filled("texture") {
            let material = surfaces.for_decal(texture, stand_ins)?;
            place_decal(
                map,
                drawn,
                entity,
                material,
                surfaces[material].decal_size,
                &mut decals,
            );
        }
    }
    decals.retain(|decal| {
        !decal.mesh.triangles.is_empty() && surfaces[decal.material].material.look.is_some()
    });
    Ok(decals)
}

fn place_overlay(
    map: &Map,
    drawn: &Drawn,
    overlay: &Overlay,
    material: u32,
    decals: &mut Vec<Decal>,
) {
    let projection = Projection {
        corners: overlay.quad(),
        normal: overlay.normal.normalize_or_zero(),
        lift: LIFT * (1.0 + f32::from(overlay.draw_order) / 4.0),
    };
    if !projection
        .corners
        .iter()
        .all(|(position, uv)| position.is_finite() && uv.is_finite())
    {
        return;
    }
    for &index in &overlay.faces {
        let found = map
            .placements
            .iter()
            .enumerate()
            .find_map(|(at, placement)| {
                let faces = drawn.of_model(placement.model);
                Some((
                    at,
                    &faces[faces
                        .binary_search_by_key(&(index as usize), |face| face.index)
                        .ok()?],
                ))
            });
        if let Some((placement, face)) = found {
            // An overlay is given in the world, even when its face belongs to an entity.
            let inward = map.placements[placement].pose.inverse();
            let local = Projection {
                corners: projection
                    .corners
                    .map(|(position, uv)| (inward.transform_point3(position), uv)),
                normal: inward.transform_vector3(projection.normal),
                ..projection
            };
            decals.push(Decal {
                placement,
                material,
                mesh: local.onto(face),
                in_skybox: face.in_skybox,
                waits_for: None,
            });
        }
    }
}

fn place_decal(
    map: &Map,
    drawn: &Drawn,
    entity: &MapEntity,
    material: u32,
    size: Vec2,
    decals: &mut Vec<Decal>,
) {
    for (at, placement) in map.placements.iter().enumerate() {
        let is_on_world = at == 0;
        let centre = placement.pose.inverse().transform_point3(entity.origin);
        let point = Bounds(centre, centre);
        if drawn
            .near(placement.model, point.grown(REACH))
            .next()
            .is_none()
        {
            continue;
        }
        for face in drawn.near(placement.model, point.grown(size.length() / 2.0)) {
            let source = map.bsp.face(face.index);
            let plane = source.plane();
            let is_near = match source.displacement() {
                Some(_) => face.bounds.touches(&point.grown(REACH)),
                None => (plane.normal.dot(centre) - plane.distance).abs() < REACH,
            };
            if is_near && source.flags() & (surface::NO_DECALS | surface::WARP) == 0 {
                decals.push(Decal {
                    placement: at,
                    material,
                    mesh: Projection::upright(centre, plane.normal, size).onto(face),
                    in_skybox: face.in_skybox,
                    waits_for: if entity.name().is_some() && is_on_world {
                        Some(entity.index)
                    } else {
                        None
                    },
                });
            }
        }
    }
}

impl Projection {
    /// A decal has no rotation of its own: it stands upright on a wall, and runs along X on a floor.
    fn upright(centre: Vec3, normal: Vec3, size: Vec2) -> Self {
        let is_floor = normal.z.abs() > std::f32::consts::FRAC_1_SQRT_2;
        let across = if is_floor {
            Vec3::X.reject_from(normal)
        } else {
            Vec3::Z.cross(normal)
        }
        .normalize_or_zero();
        let down = across.cross(normal);
        let corner = |u: f32, v: f32| {
            (
                centre + across * size.x * (u - 0.5) + down * size.y * (v - 0.5),
                Vec2::new(u, v),
            )
        };
        Self {
            corners: [
                corner(0.0, 0.0),
                corner(0.0, 1.0),
                corner(1.0, 1.0),
                corner(1.0, 0.0),
            ],
            normal,
            lift: LIFT * 2.0,
        }
    }

    /// The parts of the face's triangles that lie under the picture. They keep the face's baked light.
    fn onto(&self, face: &DrawnFace) -> Mesh {
        let mut mesh = Mesh::default();
        for half in [[0, 1, 2], [0, 2, 3]] {
            let corners = half.map(|at| self.corners[at].0);
            let whole = cross(corners).dot(self.normal);
            if whole.abs() < 1e-3 {
                continue;
            }
            // A corner's barycentric weight at a point, seen along the normal; negative outside.
            let share = |corner: usize, point: Vec3| {
                cross([point, corners[(corner + 1) % 3], corners[(corner + 2) % 3]])
                    .dot(self.normal)
                    / whole
            };
            for triangle in face.mesh.corners() {
                let mut polygon = triangle.to_vec();
                for corner in 0..3 {
                    clip_by(
                        &mut polygon,
                        |vertex| f64::from(-share(corner, vertex.position)),
                        mix,
                    );
                }
                mesh.add_polygon(polygon.into_iter().map(|vertex| {
                    Vertex {
                        position: vertex.position + vertex.normal * self.lift,
                        uv: (0..3)
                            .map(|corner| {
                                self.corners[half[corner]].1 * share(corner, vertex.position)
                            })
                            .sum(),
                        ..vertex
                    }
                }));
            }
        }
        mesh
    }
}

fn mix(from: &Vertex, to: &Vertex, share: f64) -> Vertex {
    let share = share as f32;
    Vertex {
        position: from.position.lerp(to.position, share),
        normal: from.normal.lerp(to.normal, share).normalize_or(from.normal),
        luxel: from.luxel.lerp(to.luxel, share),
        ..*from
    }
}
