//! Faces of brush entities that lie in the plane of another face, and would flicker against it.

use crate::drawn::Drawn;
use crate::map::Map;
use crate::mesh::cross;
use dotbsp_manifest::space::Bounds;
use foldhash::HashMap;
use glam::{IVec3, Vec3};

/// Each rank lifts a face so many units. With the highest, that is still too little to be seen or measured.
const LIFT: f32 = 0.01;
const HIGHEST_RANK: u8 = 4;
/// Faces must overlap by more than this, in units.
const MARGIN: f32 = 0.1;
/// A face is compared with no more of those before it in its plane.
const MOST_COMPARED: usize = 512;

/// A flat face, in the world.
struct Flat {
    placement: usize,
    face: usize,
    bounds: Bounds,
}

/// Gives each face that lies on earlier ones a rank above theirs, and lifts it by that. The world comes first.
pub(crate) fn separate(map: &Map, drawn: &mut Drawn) {
    let mut planes = HashMap::<(IVec3, i32), (Vec3, Vec<Flat>)>::default();
    // The entities come first here, as only their planes matter.
    for (at, placement) in map.placements.iter().enumerate().rev() {
        if !placement.is_drawn() {
            continue;
        }
        for face in drawn.numbers_of(placement.model) {
            let own = &drawn.faces[face];
            let Some(corner) = own.mesh.vertices.first() else {
                continue;
            };
            let normal = placement.pose.transform_vector3(corner.normal);
            let distance = normal.dot(placement.pose.transform_point3(corner.position));
            let key = (
                (normal * 200.0).round().as_ivec3(),
                (distance * 16.0).round() as i32,
            );
            let is_of_interest = at > 0 || planes.contains_key(&key);
            if is_of_interest && map.bsp.face(own.index).displacement().is_none() {
                let (_, flats) = planes.entry(key).or_insert((normal, Vec::new()));
                flats.push(Flat {
                    placement: at,
                    face,
                    bounds: own.bounds.moved(placement.pose),
                });
            }
        }
    }
    let mut pairs = Vec::new();
    for (normal, flats) in planes.values_mut() {
        pairs.extend(overlapping(map, drawn, *normal, flats));
    }
    pairs.sort_unstable();
    for (upper, lower) in pairs {
        let above = (drawn.faces[lower].rank + 1).min(HIGHEST_RANK);
        drawn.faces[upper].rank = drawn.faces[upper].rank.max(above);
    }
    for face in drawn.faces.iter_mut().filter(|face| face.rank > 0) {
        for vertex in &mut face.mesh.vertices {
            vertex.position += vertex.normal * LIFT * f32::from(face.rank);
        }
    }
}

/// Each pair of faces of two placements, the later face first. It sweeps along the plane.
fn overlapping(map: &Map, drawn: &Drawn, normal: Vec3, flats: &mut [Flat]) -> Vec<(usize, usize)> {
    let axis = normal.abs().min_position();
    flats.sort_by(|a, b| a.bounds.0[axis].total_cmp(&b.bounds.0[axis]));
    let triangles = |flat: &Flat| {
        let pose = map.placements[flat.placement].pose;
        let corners = drawn.faces[flat.face].mesh.positions();
        corners.map(move |corners| corners.map(|it| pose.transform_point3(it)))
    };
    let (mut pairs, mut open) = (Vec::new(), Vec::<&Flat>::new());
    for flat in flats.iter() {
        open.retain(|other| other.bounds.1[axis] > flat.bounds.0[axis] + MARGIN);
        for other in &open {
            if other.placement != flat.placement
                && other.face != flat.face
                && other.bounds.grown(MARGIN).touches(&flat.bounds)
                && triangles(flat).any(|a| triangles(other).any(|b| overlap(a, b)))
            {
                pairs.push((flat.face.max(other.face), flat.face.min(other.face)));
            }
        }
        if open.len() < MOST_COMPARED {
            open.push(flat);
        }
    }
    pairs
}

/// For two triangles in one plane: whether no edge of either has all of the other outside it.
fn overlap(a: [Vec3; 3], b: [Vec3; 3]) -> bool {
    let is_parted = |own: [Vec3; 3], other: [Vec3; 3]| {
        (0..3).any(|at| {
            let inward = cross(own).cross(own[(at + 1) % 3] - own[at]);
            let inward = inward.normalize_or_zero();
            other.iter().all(|&it| inward.dot(it - own[at]) < MARGIN)
        })
    };
    !is_parted(a, b) && !is_parted(b, a)
}
