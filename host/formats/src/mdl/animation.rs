//! A model's sequences: their names and times, and where each frame puts its bones.

use super::bones;
use super::fields::Fields;
use crate::Result;
use glam::{Affine3A, EulerRot, Quat, Vec3};
use half::f16;

const SEQUENCE_SIZE: usize = 212;
const MOST_SEQUENCES: usize = 4096;
/// Flags of one bone's animation: how its position and its rotation are stored.
const POSITION_IN_HALVES: u8 = 0x01;
const ROTATION_IN_48_BITS: u8 = 0x02;
const POSITION_BY_FRAME: u8 = 0x04;
const ROTATION_BY_FRAME: u8 = 0x08;
const ROTATION_IN_64_BITS: u8 = 0x20;

#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    /// In lower case.
    pub name: String,
    pub frames: usize,
    pub seconds: f32,
    pub loops: bool,
}

pub fn sequences(mdl: &[u8]) -> Result<Vec<Sequence>> {
    let file = Fields::of(mdl, "the model");
    let describe = |sequence: Fields| {
        let animation = animation_of(file, sequence)?;
        let (rate, frames) = (animation.read::<f32>(8)?, animation.number(16)?);
        let seconds = frames.saturating_sub(1) as f32 / rate;
        Ok(Sequence {
            name: sequence.follow(4)?.name().to_ascii_lowercase(),
            frames,
            seconds: if seconds.is_finite() {
                seconds.max(0.0)
            } else {
                0.0
            },
            loops: sequence.read::<u32>(12)? & 1 != 0,
        })
    };
    list(file)?.into_iter().map(describe).collect()
}

/// For each bone, the step that takes a [`Studio`](super::Studio)'s vertices to where a frame has them.
/// `None` if the frame lies in another file, or has a form that is not read.
pub fn pose(mdl: &[u8], sequence: usize, frame: usize) -> Result<Option<Vec<Affine3A>>> {
    let file = Fields::of(mdl, "the model");
    let sequence = file.follow(192)?.skip(sequence * SEQUENCE_SIZE);
    let Some(mut poses) = own_poses(file, sequence, frame)? else {
        return Ok(None);
    };
    let bones = bones::list(file)?;
    for (at, bone) in bones.iter().enumerate() {
        // A parent comes before its children, and the root has -1.
        if let Some(&parent) = poses[..at].get(bone.number(4)?) {
            poses[at] = parent * poses[at];
        }
    }
    let to_bind_pose = bones::stance(file).unwrap_or_default().inverse();
    let steps = bones.iter().zip(poses);
    let steps = steps.map(|(&bone, pose)| Ok(pose * bones::into_bone(bone)? * to_bind_pose));
    steps.collect::<Result<_>>().map(Some)
}

pub(super) fn list(file: Fields) -> Result<Vec<Fields>> {
    file.short_list(188, SEQUENCE_SIZE, MOST_SEQUENCES, "sequences")
}

/// Of a sequence that blends several animations, the first.
fn animation_of<'a>(file: Fields<'a>, sequence: Fields) -> Result<Fields<'a>> {
    let number = usize::from(sequence.follow(60)?.read::<u16>(0)?);
    if number >= file.number(180)? {
        return Err(file.damaged("has a sequence with no animation"));
    }
    Ok(file.follow(184)?.skip(100 * number))
}

/// Each bone's pose in its parent's space.
pub(super) fn own_poses(
    file: Fields,
    sequence: Fields,
    frame: usize,
) -> Result<Option<Vec<Affine3A>>> {
    /// It adds to another animation, has no data, or is stored a frame at a time.
    const OF_ANOTHER_FORM: u32 = 0x04 | 0x20 | 0x40;
    let animation = animation_of(file, sequence)?;
    let (frames, section) = (animation.number(16)?, animation.number(84)?);
    let (place, frame) = match frame.checked_div(section) {
        None => (animation.skip(52), frame),
        // The last frame of a long animation has a section of its own.
        Some(_) if frames > section && frame + 1 == frames => {
            (animation.follow(80)?.skip(8 * (frames / section + 1)), 0)
        }
        Some(number) => (animation.follow(80)?.skip(8 * number), frame % section),
    };
    let bones = bones::list(file)?;
    let is_in_this_file = place.number(0)? == 0;
    if !is_in_this_file || animation.read::<u32>(12)? & OF_ANOTHER_FORM != 0 {
        return Ok(None);
    }
    let (mut record, mut poses) = (Some(animation.skip(place.number(4)?)), Vec::new());
    for (number, &bone) in bones.iter().enumerate() {
        match record {
            Some(own) if usize::from(own.read::<u8>(0)?) == number => {
                poses.push(bone_pose(bone, own.read(1)?, own.skip(4), frame)?);
                let next = usize::from(own.read::<u16>(2)?);
                record = (next > 0).then(|| own.skip(next));
            }
            _ => poses.push(bone_pose(bone, 0, bone, frame)?),
        }
    }
    Ok(Some(poses))
}

fn bone_pose(bone: Fields, flags: u8, data: Fields, frame: usize) -> Result<Affine3A> {
    let (rotation, size) = if flags & ROTATION_IN_48_BITS != 0 {
        let [x, y, z] = data.read::<[u16; 3]>(0)?;
        let parts = Vec3::new(x.into(), y.into(), (z << 1).into());
        (quaternion(parts / 32768.0 - 1.0, z >> 15 != 0), 6)
    } else if flags & ROTATION_IN_64_BITS != 0 {
        let bits = u64::from_le_bytes(data.read(0)?);
        let parts = Vec3::from([0, 21, 42].map(|from| (bits >> from & 0x1f_ffff) as f32));
        (quaternion(parts / 1_048_576.0 - 1.0, bits >> 63 != 0), 8)
    } else if flags & ROTATION_BY_FRAME != 0 {
        let angles = bone.read::<Vec3>(60)? + values(data, frame)? * bone.read::<Vec3>(84)?;
        (
            Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x),
            6,
        )
    } else {
        (Quat::from_array(bone.read(44)?), 0)
    };
    let data = data.skip(size);
    let position = if flags & POSITION_IN_HALVES != 0 {
        let halves = data.read::<[u16; 3]>(0)?;
        halves.map(|bits| f16::from_bits(bits).to_f32()).into()
    } else if flags & POSITION_BY_FRAME != 0 {
        bone.read::<Vec3>(32)? + values(data, frame)? * bone.read::<Vec3>(72)?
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

/// Each axis has an offset to its runs, or 0. A run says how many values it has and how many frames it
/// covers. Its last value holds for the frames that are left.
fn values(offsets: Fields, frame: usize) -> Result<Vec3> {
    let value = |axis: usize| -> Result<f32> {
        let offset = usize::from(offsets.read::<u16>(2 * axis)?);
        let (mut run, mut frame) = (offsets.skip(offset), frame);
        if offset == 0 {
            return Ok(0.0);
        }
        loop {
            let [stored, covered] = run.read::<[u8; 2]>(0)?.map(usize::from);
            if covered == 0 {
                return Ok(0.0);
            }
            if frame < covered {
                return run.read::<i16>(2 * stored.min(frame + 1)).map(f32::from);
            }
            frame -= covered;
            run = run.skip(2 + 2 * stored);
        }
    };
    Ok(Vec3::new(value(0)?, value(1)?, value(2)?))
}
