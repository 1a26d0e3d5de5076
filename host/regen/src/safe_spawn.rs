//! A place to start for a map that has no spawn: on its largest floor that has room and no trap.

use crate::map::Map;
use crate::mesh::{Mesh, cross};
use dotbsp_manifest::space::{Bounds, pose};
use dotbsp_manifest::{GENERIC_SPAWN, HullKind, Inferred, Manifest, RolePlace, Treatment};
use dotbsp_rules::game::{Need, Role};
use glam::{Affine3A, Vec3, Vec4};

/// Around a standing player's feet.
const BODY: Bounds = Bounds(Vec3::new(-16.0, -16.0, 0.0), Vec3::new(16.0, 16.0, 72.0));
/// The least `z` of a floor's normal.
const LEVEL: f32 = 0.9;
/// Each is tested against every hull.
const FLOORS_TRIED: usize = 256;
const TRAPS: [&str; 3] = ["hurt_volume", "teleport_volume", "push_volume"];

pub(crate) fn add_if_needed(map: &Map, wanted: &[Role], manifest: &mut Manifest) {
    if map.entities_of(Treatment::Spawn).any(|it| !it.in_skybox) {
        return;
    }
    let Some(origin) = floors(map).into_iter().find(|&it| has_room(manifest, it)) else {
        return;
    };
    let of_sides = wanted.iter().filter(|role| role.need == Need::Spawn);
    for role in of_sides
        .map(|role| role.name.as_str())
        .chain([GENERIC_SPAWN])
    {
        if manifest.roles.iter().all(|place| place.role != role) {
            manifest.roles.push(RolePlace {
                role: role.to_owned(),
                entity: None,
                origin,
                angles: Vec3::ZERO,
                bounds: None,
                borrowed: role != GENERIC_SPAWN,
                inferred: Some(Inferred {
                    plugin: "dotbsp".to_owned(),
                    evidence: "the map has no spawn, and this is its largest free floor".to_owned(),
                }),
            });
        }
    }
}

/// Places just over the world's level triangles, the largest first.
fn floors(map: &Map) -> Vec<Vec3> {
    let (mut floors, mut mesh) = (Vec::new(), Mesh::default());
    let faces = map.bsp.faces_of(0).filter(|face| face.is_visible());
    for face in faces.filter(|face| !map.face_in_skybox(&map.placements[0], face)) {
        face.triangulate(&mut mesh.vertices, &mut mesh.triangles);
        for corners in mesh.corners().map(|it| it.map(|corner| corner.position)) {
            let across = cross(corners);
            let up = across.normalize_or_zero();
            if up.z >= LEVEL {
                // On a slope, the body rests on the corner that is furthest uphill.
                let lift = 1.0 + (up.abs().with_z(0.0)).dot(BODY.1) / up.z;
                floors.push((
                    across.length(),
                    corners.iter().sum::<Vec3>() / 3.0 + Vec3::Z * lift,
                ));
            }
        }
    }
    floors.sort_by(|a, b| b.0.total_cmp(&a.0));
    floors
        .into_iter()
        .map(|(_, place)| place)
        .take(FLOORS_TRIED)
        .collect()
}

fn has_room(manifest: &Manifest, feet: Vec3) -> bool {
    let body = Bounds(feet + BODY.0, feet + BODY.1);
    let meets = |model: u32, pose: Affine3A, is_a_trap: bool| {
        let body = body.moved(pose.inverse());
        let hulls = manifest.brush_models[model as usize].hulls.iter();
        let mut hulls = hulls.filter(|it| is_a_trap || it.solid || it.kind == HullKind::Water);
        hulls.any(|hull| {
            hull.planes
                .iter()
                .all(|&plane| reaches_behind(&body, plane.into()))
        })
    };
    let meets_an_entity = manifest.entities.iter().any(|entity| {
        let is_a_trap = TRAPS.contains(&entity.component.as_str());
        let pose = pose(entity.origin, entity.angles);
        entity
            .brush_model
            .is_some_and(|model| meets(model, pose, is_a_trap))
    });
    let fixed = manifest
        .static_props
        .iter()
        .map(|it| (it.prop, it.origin, it.angles));
    let loose = manifest
        .entities
        .iter()
        .filter_map(|it| Some((it.prop?, it.origin, it.angles)));
    let meets_a_prop = fixed.chain(loose).any(|(prop, origin, angles)| {
        let placed = pose(origin, angles) * Affine3A::from_scale(prop.scale);
        prop.solid
            && manifest.models[prop.model as usize]
                .bounds
                .moved(placed)
                .touches(&body)
    });
    !(meets(0, Affine3A::IDENTITY, false) || meets_an_entity || meets_a_prop)
}

fn reaches_behind(bounds: &Bounds, plane: Vec4) -> bool {
    let normal = plane.truncate();
    normal.dot(bounds.centre()) - normal.abs().dot(bounds.size() / 2.0) < plane.w
}
