//! One primitive of the glb as a Godot mesh.

use super::puppet::bone_count;
use crate::space::vector;
use dotbsp_manifest::Rig;
use dotbsp_manifest::glb::Geometry;
use glam::{Vec2, Vec3, Vec4};
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::prelude::*;

/// Godot's triangles run clockwise.
pub fn array_mesh(geometry: &Geometry, rig: Option<&Rig>) -> Gd<ArrayMesh> {
    let triples = |all: &[Vec3]| PackedVector3Array::from_iter(all.iter().copied().map(vector));
    let pairs =
        |all: &[Vec2]| PackedVector2Array::from_iter(all.iter().map(|it| Vector2::new(it.x, it.y)));
    // Some renderers take a copy's colour only where the mesh has its own.
    let colours = geometry.colours.iter().chain(std::iter::repeat(&Vec4::ONE));
    let colours = colours.map(|it| Color::from_rgba(it.x, it.y, it.z, it.w));
    let colours = PackedColorArray::from_iter(colours.take(geometry.positions.len()));
    let corners = geometry.triangles.iter().flat_map(|&[a, b, c]| [a, c, b]);
    let corners = PackedInt32Array::from_iter(corners.map(|corner| corner as i32));
    let (bones, shares) = skinning(geometry, rig);

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for (kind, values) in [
        (ArrayType::VERTEX, triples(&geometry.positions).to_variant()),
        (ArrayType::NORMAL, triples(&geometry.normals).to_variant()),
        (ArrayType::TEX_UV, pairs(&geometry.uvs).to_variant()),
        (ArrayType::TEX_UV2, pairs(&geometry.light_uvs).to_variant()),
        (ArrayType::COLOR, colours.to_variant()),
        (ArrayType::BONES, bones.to_variant()),
        (ArrayType::WEIGHTS, shares.to_variant()),
        (ArrayType::INDEX, corners.to_variant()),
    ] {
        if values.booleanize() {
            arrays.set(kind.ord() as usize, &values);
        }
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    mesh
}

/// For each vertex, four bones and their shares. Empty unless the rig has them all.
fn skinning(geometry: &Geometry, rig: Option<&Rig>) -> (PackedInt32Array, PackedFloat32Array) {
    let weights = rig.zip(geometry.rig_part);
    let weights = weights.and_then(|(rig, part)| rig.weights.get(part));
    let vertices: &[[f32; 6]] = weights.map_or(&[], |it| it.as_chunks().0);
    let last_bone = rig.map_or(0, bone_count) as i32 - 1;
    if vertices.len() != geometry.positions.len() || last_bone < 0 {
        return Default::default();
    }
    let bone = |number: f32| (number as i32).clamp(0, last_bone);
    let bones = vertices.iter().flat_map(|it| [it[0], it[2], it[4], 0.0]);
    let shares = vertices.iter().flat_map(|it| [it[1], it[3], it[5], 0.0]);
    (bones.map(bone).collect(), shares.collect())
}
