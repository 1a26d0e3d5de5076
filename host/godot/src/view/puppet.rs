//! A prop that plays a sequence: an original by its rig, and a stand-in by making way.

use super::meshes::EntityMesh;
use crate::space::{Space, direction};
use dotbsp_manifest::Rig;
use dotbsp_world::kinds::effects::Animation;
use glam::{Quat, Vec3};
use godot::classes::{Skeleton3D, Skin};
use godot::prelude::*;
use std::rc::Rc;

const BONE: usize = Rig::NUMBERS_PER_BONE;
/// The share of its height that is left of a stand-in that has opened.
const RETRACTED: f32 = 0.04;

pub struct Puppet {
    rig: Option<(Rc<Rig>, Gd<Skeleton3D>)>,
    /// The height of the model's top, in metres.
    top: f32,
    space: Space,
    /// With the second at which it began.
    playing: Option<(Animation, f64)>,
    /// From 0 to 1: now, and as the sequence began.
    opening: f32,
    first_opening: f32,
}

pub fn bone_count(rig: &Rig) -> usize {
    let first_frame = rig.sequences.values().flatten().next();
    first_frame.map_or(0, |frame| frame.len() / BONE)
}

impl Puppet {
    /// `top` is in map units.
    pub fn new(
        node: &mut Gd<Node3D>,
        meshes: &mut [EntityMesh],
        rig: Option<Rc<Rig>>,
        top: f32,
        space: Space,
    ) -> Self {
        let rig = rig.map(|rig| {
            let skeleton = add_skeleton(node, meshes, bone_count(&rig));
            (rig, skeleton)
        });
        Self {
            rig,
            top: top * space.metres_per_unit,
            space,
            playing: None,
            opening: 0.0,
            first_opening: 0.0,
        }
    }

    pub fn play(&mut self, animation: Animation, since: f64) {
        self.first_opening = self.opening;
        self.playing = Some((animation, since));
    }

    pub fn update(&mut self, meshes: &mut [EntityMesh], seconds: f64) {
        let Some((animation, since)) = &self.playing else {
            return;
        };
        let passes = (seconds - since).max(0.0) as f32 * animation.rate / animation.seconds;
        let played = animation.from + if passes.is_finite() { passes } else { 1.0 };
        let share = if animation.loops {
            played.rem_euclid(1.0)
        } else {
            played.clamp(0.0, 1.0)
        };
        if let Some((rig, skeleton)) = &mut self.rig
            && let Some(frames) = rig.sequences.get(&animation.sequence)
        {
            return show_frame(skeleton, frames, share, &self.space);
        }
        let way = f32::from(animation.is_open) - self.first_opening;
        let opening = self.first_opening + way * played.clamp(0.0, 1.0);
        if std::mem::replace(&mut self.opening, opening) != opening {
            let height = 1.0 + (RETRACTED - 1.0) * opening;
            let basis = Basis::from_scale(Vector3::new(1.0, height, 1.0));
            let squeeze = Transform3D::new(basis, Vector3::UP * self.top * (1.0 - height));
            meshes.iter_mut().for_each(|mesh| mesh.deform(squeeze));
        }
    }
}

/// Each bone moves the model's vertices from where they are, so none has a parent or a rest.
fn add_skeleton(node: &mut Gd<Node3D>, meshes: &mut [EntityMesh], bones: usize) -> Gd<Skeleton3D> {
    const NAME: &str = "Skeleton";
    let mut skeleton = Skeleton3D::new_alloc();
    let mut skin = Skin::new_gd();
    for bone in 0..bones as i32 {
        skeleton.add_bone(&bone.to_string());
        skin.add_bind(bone, Transform3D::IDENTITY);
    }
    skeleton.set_name(NAME);
    node.add_child(&skeleton);
    for mesh in meshes {
        mesh.node.set_skin(&skin);
        mesh.node.set_skeleton_path(&format!("../{NAME}"));
    }
    skeleton
}

fn show_frame(skeleton: &mut Gd<Skeleton3D>, frames: &[Vec<f32>], share: f32, space: &Space) {
    let frame = share * frames.len().saturating_sub(1) as f32;
    let Some(before) = frames.get(frame as usize) else {
        return;
    };
    let after = frames.get(frame as usize + 1).unwrap_or(before);
    let [before, after] = [before, after].map(|frame| frame.as_chunks::<BONE>().0);
    for (bone, (from, to)) in (0..skeleton.get_bone_count()).zip(before.iter().zip(after)) {
        let shift = Vec3::from_slice(from).lerp(Vec3::from_slice(to), frame.fract());
        let turn = Quat::from_slice(&from[3..]).lerp(Quat::from_slice(&to[3..]), frame.fract());
        if shift.is_finite() && turn.is_finite() {
            let axis = direction(turn.xyz());
            skeleton.set_bone_pose_position(bone, space.vector(shift));
            skeleton.set_bone_pose_rotation(bone, Quaternion::new(axis.x, axis.y, axis.z, turn.w));
        }
    }
}
