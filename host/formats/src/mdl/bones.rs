//! Where a model's bind pose stands. The compiler leaves it as the artist made it, most often turned by
//! a quarter, and has each animation turn the root bone back.

use super::animation;
use super::fields::Fields;
use crate::Result;
use glam::{Affine3A, Mat3};

const BONE_SIZE: usize = 216;
/// The engine's own limit.
const MOST_BONES: usize = 256;

pub(super) fn list(file: Fields) -> Result<Vec<Fields>> {
    file.short_list(156, BONE_SIZE, MOST_BONES, "bones")
}

/// Each bone's name, and the step from its space to that of the bind pose.
pub(super) fn bind_poses(file: Fields) -> Result<Vec<(String, Affine3A)>> {
    let bones = list(file)?.into_iter();
    bones
        .map(|bone| Ok((bone.follow(0)?.name(), into_bone(bone)?.inverse())))
        .collect()
}

/// The step from the bind pose to where the first frame of the first sequence puts the root bone.
/// `None` if the file does not have that frame.
pub(super) fn stance(file: Fields) -> Option<Affine3A> {
    let root = *list(file).ok()?.first()?;
    let sequence = *animation::list(file).ok()?.first()?;
    let placed = *animation::own_poses(file, sequence, 0).ok()??.first()?;
    let stance = placed * into_bone(root).ok()?;
    let is_rigid = (stance.matrix3.determinant() - 1.0).abs() < 0.01;
    (is_rigid && stance.translation.length() < super::FARTHEST).then_some(stance)
}

pub(super) fn into_bone(bone: Fields) -> Result<Affine3A> {
    let rows = bone.read::<[[f32; 4]; 3]>(96)?;
    let turn = Mat3::from_cols_array_2d(&rows.map(|[x, y, z, _]| [x, y, z])).transpose();
    let shift = rows.map(|row| row[3]).into();
    Ok(Affine3A::from_mat3_translation(turn, shift))
}
