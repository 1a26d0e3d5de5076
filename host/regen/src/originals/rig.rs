//! What a client needs to animate an original model. It is a file of its own, which maps share.

use crate::map::Map;
use crate::props::Part;
use crate::stand_ins::StandIns;
use dotbsp_formats::mdl::animation;
use dotbsp_manifest::{Rig, document};
use glam::Affine3A;
use std::collections::BTreeMap;

/// Of all its sequences together. A sequence that would pass either is not animated.
const MOST_FRAMES: usize = 4096;
const MOST_POSES: usize = 1 << 17;

/// Returns the file's path. `None` if no sequence moves the model.
pub(crate) fn write(
    map: &Map,
    path: &str,
    parts: &[Part],
    stand_ins: &mut StandIns,
) -> Option<String> {
    let file = map.originals.file(path)?;
    let (mut sequences, mut frames_left, mut poses_left) =
        (BTreeMap::new(), MOST_FRAMES, MOST_POSES);
    let mut moves = false;
    for (number, sequence) in map
        .originals
        .check(path, animation::sequences(&file.bytes))?
        .into_iter()
        .enumerate()
    {
        let pose = |frame| {
            map.originals
                .check(path, animation::pose(&file.bytes, number, frame))?
        };
        let Some(poses) = pose(0).map(|first| first.len().saturating_mul(sequence.frames)) else {
            continue;
        };
        if sequence.frames > frames_left || poses > poses_left {
            continue;
        }
        (frames_left, poses_left) = (frames_left - sequence.frames, poses_left - poses);
        let Some(frames) = (0..sequence.frames).map(pose).collect::<Option<Vec<_>>>() else {
            continue;
        };
        moves |= frames
            .iter()
            .flatten()
            .any(|it| !it.abs_diff_eq(Affine3A::IDENTITY, 0.01));
        let frames = frames
            .iter()
            .map(|bones| bones.iter().flat_map(numbers).collect());
        sequences.insert(sequence.name, frames.collect());
    }
    let weights = parts.iter().map(|part| {
        let pairs = part.weights.as_flattened().iter();
        pairs
            .flat_map(|&(bone, share)| [bone.into(), rounded(share)])
            .collect()
    });
    let rig = Rig {
        weights: weights.collect(),
        sequences,
    };
    moves.then(|| stand_ins.copy("rigs", &document::compact(&rig), "rig"))
}

fn numbers(step: &Affine3A) -> [f32; 7] {
    let (_, turn, shift) = step.to_scale_rotation_translation();
    [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, turn.w].map(rounded)
}

fn rounded(number: f32) -> f32 {
    if number.is_finite() {
        (number * 1e4).round() / 1e4 + 0.0
    } else {
        0.0
    }
}
