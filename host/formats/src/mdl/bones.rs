//! Where a model's bind pose stands. The compiler leaves it as the artist made it, most often turned by
//! a quarter, and has each animation turn the root bone back.

use super::fields::Fields;
use crate::Result;
use glam::{Affine3A, EulerRot, Mat3, Quat, Vec3};
use half::f16;

const BONE_SIZE: usize = 216;

/// Flags of one bone's animation: how its position and its rotation are stored.
const POSITION_IN_HALVES: u8 = 0x01;
const ROTATION_IN_48_BITS: u8 = 0x02;
const POSITION_BY_FRAME: u8 = 0x04;
const ROTATION_BY_FRAME: u8 = 0x08;
const ROTATION_IN_64_BITS: u8 = 0x20;

/// Each bone's name, and the step from its space to that of the bind pose.
pub(super) fn bind_poses(file: Fields) -> Result<Vec<(String, Affine3A)>> {
    let bones = file.list(156, BONE_SIZE)?.into_iter();
    bones
        .map(|bone| Ok((bone.follow(0)?.name(), into_bone(bone)?.inverse())))
        .collect()
}

/// The step from the bind pose to where the first frame of the first sequence puts the root bone.
/// `None` if the file does not have that frame.
pub(super) fn stance(file: Fields) -> Option<Affine3A> {
    let root = *file.list(156, BONE_SIZE).ok()?.first()?;
    let placed = first_frame(root, first_animation(file).ok()??).ok()?;
    let stance = placed * into_bone(root).ok()?;
    let is_rigid = (stance.matrix3.determinant() - 1.0).abs() < 0.01;
    (is_rigid && stance.translation.length() < super::FARTHEST).then_some(stance)
}

fn into_bone(bone: Fields) -> Result<Affine3A> {
    let rows = bone.read::<[[f32; 4]; 3]>(96)?;
    let turn = Mat3::from_cols_array_2d(&rows.map(|[x, y, z, _]| [x, y, z])).transpose();
    let shift = rows.map(|row| row[3]).into();
    Ok(Affine3A::from_mat3_translation(turn, shift))
}

/// The record of the root bone in it.
fn first_animation(file: Fields<'_>) -> Result<Option<Fields<'_>>> {
    /// It adds to another animation, has no data, or is stored a frame at a time.
    const OF_ANOTHER_FORM: u32 = 0x04 | 0x20 | 0x40;
    let Some(&sequence) = file.list(188, 212)?.first() else {
        return Ok(None);
    };
    let number = usize::from(sequence.follow(60)?.read::<u16>(0)?);
    let Some(&animation) = file.list(180, 100)?.get(number) else {
        return Ok(None);
    };
    let is_in_sections = animation.number(84)? != 0;
    let place = if is_in_sections {
        animation.follow(80)?
    } else {
        animation.skip(52)
    };
    let is_in_this_file = place.number(0)? == 0;
    if !is_in_this_file || animation.read::<u32>(12)? & OF_ANOTHER_FORM != 0 {
        return Ok(None);
    }
    let record = animation.skip(place.number(4)?);
    Ok((record.read::<u8>(0)? == 0).then_some(record))
}

fn first_frame(bone: Fields, record: Fields) -> Result<Affine3A> {
    let flags = record.read::<u8>(1)?;
    let data = record.skip(4);
    let (rotation, size) = if flags & ROTATION_IN_48_BITS != 0 {
        let [x, y, z] = data.read::<[u16; 3]>(0)?;
        let parts = Vec3::new(x.into(), y.into(), (z << 1).into());
        (quaternion(parts / 32768.0 - 1.0, z >> 15 != 0), 6)
    } else if flags & ROTATION_IN_64_BITS != 0 {
        let bits = u64::from_le_bytes(data.read(0)?);
        let parts = Vec3::from([0, 21, 42].map(|from| (bits >> from & 0x1f_ffff) as f32));
        (quaternion(parts / 1_048_576.0 - 1.0, bits >> 63 != 0), 8)
    } else if flags & ROTATION_BY_FRAME != 0 {
        let angles = bone.read::<Vec3>(60)? + first_values(data)? * bone.read::<Vec3>(84)?;
        let rotation = Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
        (rotation, 6)
    } else {
        (Quat::from_array(bone.read(44)?), 0)
    };
    let data = data.skip(size);
    let position = if flags & POSITION_IN_HALVES != 0 {
        let halves = data.read::<[u16; 3]>(0)?;
        halves.map(|bits| f16::from_bits(bits).to_f32()).into()
    } else if flags & POSITION_BY_FRAME != 0 {
        bone.read::<Vec3>(32)? + first_values(data)? * bone.read::<Vec3>(72)?
    } else {
        bone.read(32)?
    };
    Ok(Affine3A::from_rotation_translation(rotation, position))
}

/// Only three of its parts are stored, with the sign of the fourth.
fn quaternion(parts: Vec3, is_negative: bool) -> Quat {
    let fourth = (1.0 - parts.length_squared()).max(0.0).sqrt();
    Quat::from_vec4(parts.extend(if is_negative { -fourth } else { fourth }))
}

/// Each axis has an offset to its runs of values, or 0. A run begins with two counts.
fn first_values(offsets: Fields) -> Result<Vec3> {
    let value = |axis: usize| match offsets.read::<u16>(2 * axis)? {
        0 => Ok(0.0),
        offset => offsets.read::<i16>(usize::from(offset) + 2).map(f32::from),
    };
    Ok(Vec3::new(value(0)?, value(1)?, value(2)?))
}
